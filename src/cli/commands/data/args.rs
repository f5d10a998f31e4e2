//! The arguments of `zyra data`.

/// Describe data files, and cut new ones out of them
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra data info hrrr.grib2
  zyra data subset hrrr.grib2 --var t2m --region Colorado --units degC --output colorado.nc")]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// Print the variables, grid and times of a NetCDF or GRIB2 file, a CSV file's columns, or a folder's frames
    #[command(after_help = "Examples:\n  zyra data info model.nc\n  zyra data info frames --json")]
    Info(Info),
    /// Write a NetCDF file with a part of the data, on a grid that the toolkit draws the right way up
    #[command(after_help = "Examples:
  zyra data subset hrrr.grib2 --var t2m --region Colorado --units degC --output colorado.nc
  zyra data subset model.nc --var tas --bbox 170 -150 -20 20 --time 2024-01 --time-mean --output january.nc
  zyra data subset gfs.grib2 --var gh --level 500hPa --output gh500.nc
  zyra data subset co2.csv --output plain.csv    # a table, with commas and no comment lines")]
    Subset(Box<Subset>),
    /// Draw a picture for each time with the toolkit, all on one colour scale, ready for a video
    #[command(after_help = "Examples:
  zyra data frames runs/*.grib2 --var t2m --region Colorado --colorbar --output-dir frames
  zyra data frames model.nc --var uas --var vas --mode vector --output-dir wind")]
    Frames(Box<Frames>),
    /// List the places that --region knows, with their boxes
    #[command(after_help = "Examples:\n  zyra data places\n  zyra data places pacific")]
    Places {
        /// List only the places with this in their name
        name: Option<String>,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

#[derive(Debug, clap::Args)]
pub(super) struct Info {
    /// A NetCDF, GRIB2 or CSV file, or a folder
    pub(super) file: String,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct Part {
    /// NetCDF or GRIB2 files, or folders of them; several are joined along time
    #[arg(required = true)]
    pub(super) files: Vec<String>,
    /// The variable to take; repeat it for several
    #[arg(long, value_name = "NAME")]
    pub(super) var: Vec<String>,
    /// Take only this state, country, continent, ocean or region
    #[arg(long, value_name = "PLACE", conflicts_with = "bbox")]
    pub(super) region: Option<String>,
    /// Take only this box, in degrees; an east below the west crosses the date line
    #[arg(long, num_args = 4, value_names = ["WEST", "EAST", "SOUTH", "NORTH"], allow_negative_numbers = true, action = clap::ArgAction::Set)]
    pub(super) bbox: Vec<f64>,
    /// Take only these times: first, last, a step from 1, 2024-01, 2024-01-31T06, 06:00, jul, the forecast hour +6h, or FROM..TO
    #[arg(long, value_name = "WHEN")]
    pub(super) time: Option<String>,
    /// Take only this level, such as 500hPa
    #[arg(long, allow_hyphen_values = true)]
    pub(super) level: Option<String>,
    /// Change the values to these units, such as degC, hPa, knots or mm/day
    #[arg(long)]
    pub(super) units: Option<String>,
    /// Take the two variables as components, and write their speed
    #[arg(long)]
    pub(super) speed: bool,
}

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("destination").required(true))]
pub(super) struct Subset {
    #[command(flatten)]
    pub(super) part: Part,
    /// Write the mean over the times
    #[arg(long, conflicts_with = "area_mean")]
    pub(super) time_mean: bool,
    /// Write the mean over the area, weighted by latitude: a time series
    #[arg(long)]
    pub(super) area_mean: bool,
    /// The file to write
    #[arg(short, long, value_name = "FILE", group = "destination")]
    pub(super) output: Option<String>,
    /// Cut each file on its own, into this folder
    #[arg(long, value_name = "FOLDER", group = "destination")]
    pub(super) output_dir: Option<String>,
}

#[derive(Debug, clap::Args)]
pub(super) struct Frames {
    #[command(flatten)]
    pub(super) part: Part,
    /// The kind of picture; vector needs two variables
    #[arg(long, value_parser = ["heatmap", "contour", "vector"], default_value = "heatmap")]
    pub(super) mode: String,
    /// The folder for frame_0000.png and so on; the frames of an earlier run there are replaced
    #[arg(long, value_name = "FOLDER")]
    pub(super) output_dir: String,
    #[command(flatten)]
    pub(super) style: Style,
}

/// What goes on to the toolkit, under the same names.
#[derive(Debug, clap::Args, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct Style {
    /// A Matplotlib colour map
    #[arg(long)]
    cmap: Option<String>,
    /// The value at the bottom of the colour scale; otherwise the lowest of all the times
    #[arg(long, allow_negative_numbers = true)]
    vmin: Option<f64>,
    /// The value at the top of the colour scale; otherwise the highest of all the times
    #[arg(long, allow_negative_numbers = true)]
    vmax: Option<f64>,
    /// Add a colour bar
    #[arg(long)]
    colorbar: bool,
    /// The colour bar's label; otherwise the variable's long name
    #[arg(long)]
    label: Option<String>,
    /// Text to print before each frame's time
    #[arg(long)]
    title: Option<String>,
    /// How many contour levels, or the levels with commas between
    #[arg(long, allow_hyphen_values = true)]
    levels: Option<String>,
    /// Fill the areas between contour lines
    #[arg(long)]
    filled: bool,
    /// Draw streamlines instead of arrows
    #[arg(long)]
    streamlines: bool,
    /// The colour of arrows
    #[arg(long)]
    color: Option<String>,
    /// An image to draw the data over
    #[arg(long, value_name = "FILE")]
    basemap: Option<String>,
    /// Width in pixels
    #[arg(long)]
    width: Option<u32>,
    /// Height in pixels
    #[arg(long)]
    height: Option<u32>,
    /// Dots per inch
    #[arg(long)]
    dpi: Option<u32>,
    /// Draw no coastlines
    #[arg(long)]
    no_coastline: bool,
    /// Draw no borders
    #[arg(long)]
    no_borders: bool,
}
