//! NetCDF 3 and 4, read by the CF conventions and by the names that files without them use.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use netcdf_reader::{NcFile, NcFormat, NcGroup, NcMetadataMode, NcOpenOptions, NcType, NcVariable};

use super::dataset::{Axis, Dimension, Gaps};
use super::outline::Outline;
use super::time::{Calendar, Times};
use super::{Bounds, Dataset, Error, Format, Grid, Levels, Result, Variable, units};

/// The longest axis that is read.
const AXIS_LIMIT: u64 = 5_000_000;
/// The most points of a curved grid whose coordinates are read to find its bounds.
const CURVED_LIMIT: u64 = 16_000_000;
const LEVEL_NAMES: [&str; 14] = [
    "lev",
    "level",
    "levels",
    "plev",
    "pressure",
    "pressure_level",
    "isobaric",
    "isobaricinhpa",
    "height",
    "heightaboveground",
    "depth",
    "altitude",
    "z",
    "zlev",
];

/// A variable, and the groups that lead to it, as in `forecast/surface/`.
struct Member<'a> {
    group: String,
    variable: &'a NcVariable,
}

/// Reads the variables of one group, and each axis once, however many of them share it.
struct Reader<'a> {
    file: &'a NcFile,
    /// What may describe them, nearest first, by its name.
    known: IndexMap<&'a str, &'a Member<'a>>,
    grids: HashMap<(&'a str, &'a str), Option<Arc<Grid>>>,
    times: HashMap<&'a str, Arc<Times>>,
    levels: HashMap<&'a str, Arc<Levels>>,
}

pub(super) fn read(path: &Path) -> Result<Dataset> {
    let damaged = |error| Error::new(format_args!("it is not readable NetCDF: {error}"));
    let options = NcOpenOptions { metadata_mode: NcMetadataMode::Lossy, ..NcOpenOptions::default() };
    let file = match NcFile::open_with_options(path, options) {
        // The reader notices missing records itself. A file that is merely unreadable would be left to the toolkit.
        Err(error) if error.to_string().contains("classic header declares") => {
            let (variables, coordinates) = (Vec::new(), Vec::new());
            return Ok(Dataset { format: Format::Netcdf3, variables, coordinates, is_cut_short: true });
        }
        opened => opened.map_err(damaged)?,
    };
    let (root, mut members) = (file.root_group().map_err(damaged)?, Vec::new());
    gather(root, "", &mut members);
    let naming = ["coordinates", "bounds", "climatology", "grid_mapping"];
    let named: Vec<_> = members.iter().flat_map(|it| naming.map(|name| text(it.variable, name))).collect();
    let named: HashSet<_> = named.iter().flat_map(|names| names.split_whitespace()).map(last_name).collect();
    let is_data = |Member { variable, .. }: &&Member<'_>| {
        let is_axis = variable.dimensions.iter().any(|dimension| dimension.name == variable.name);
        let is_position = matches!(axis_of(variable), Axis::Row | Axis::Column);
        let is_number = !matches!(variable.dtype, NcType::Char | NcType::String) && !variable.dimensions.is_empty();
        is_number && !is_axis && !is_position && !named.contains(variable.name.as_str())
    };
    let (data, coordinates): (Vec<_>, Vec<_>) = members.iter().partition(is_data);
    let mut uses = HashMap::<_, usize>::new();
    members.iter().for_each(|it| *uses.entry(it.variable.name.as_str()).or_default() += 1);
    let mut variables = Vec::new();
    for group in data.chunk_by(|one, other| one.group == other.group) {
        let mut reader = Reader::of(&file, &group[0].group, &members, &uses);
        for member in group {
            let mut variable = reader.variable(member.variable)?;
            variable.path = (!member.group.is_empty()).then(|| member.path());
            if uses[variable.name.as_str()] > 1 {
                variable.name = member.path().replace('/', "_");
            }
            variables.push(variable);
        }
    }
    let is_classic = !matches!(file.format(), NcFormat::Nc4 | NcFormat::Nc4Classic);
    Ok(Dataset {
        format: if is_classic { Format::Netcdf3 } else { Format::Netcdf4 },
        is_cut_short: is_classic && classic_length(&root.variables) > path.metadata()?.len(),
        variables,
        coordinates: coordinates.into_iter().map(Member::path).collect(),
    })
}

fn gather<'a>(group: &'a NcGroup, path: &str, members: &mut Vec<Member<'a>>) {
    members.extend(group.variables.iter().map(|variable| Member { group: path.to_owned(), variable }));
    group.groups.iter().for_each(|inner| gather(inner, &format!("{path}{}/", inner.name), members));
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Member<'_> {
    fn path(&self) -> String {
        format!("{}{}", self.group, self.variable.name)
    }
}

/// Where the last value of a NetCDF-3 file ends. Each record holds one slab of every variable on the unlimited axis.
fn classic_length(all: &[NcVariable]) -> u64 {
    let slab = |variable: &NcVariable| {
        let sizes = variable.dimensions.iter().skip(variable.is_record_var.into()).map(|it| it.size);
        sizes.fold(variable.dtype.size().unwrap_or(1) as u64, u64::saturating_mul)
    };
    let slabs: Vec<_> = all.iter().filter(|it| it.is_record_var).map(slab).collect();
    // Slabs are padded to four bytes, unless there is only one.
    let record = match slabs[..] {
        [only] => only,
        _ => slabs.iter().map(|size| size.div_ceil(4).saturating_mul(4)).fold(0, u64::saturating_add),
    };
    let end = |variable: &NcVariable| {
        let earlier = if variable.is_record_var { variable.dimensions.first()?.size.checked_sub(1)? } else { 0 };
        Some(variable.data_offset.saturating_add(record.saturating_mul(earlier)).saturating_add(slab(variable)))
    };
    all.iter().filter_map(end).max().unwrap_or(0)
}

fn text(variable: &NcVariable, name: &str) -> String {
    let found = variable.attributes.iter().find(|attribute| attribute.name == name);
    let text = found.and_then(|attribute| attribute.value.as_string()).unwrap_or_default();
    // cfgrib writes this for a name that it lacks.
    if text == "unknown" { String::new() } else { text.trim_matches(['\0', ' ']).to_owned() }
}

fn gaps_of(variable: &NcVariable) -> Gaps {
    let has = |name: &str| variable.attributes.iter().any(|attribute| attribute.name == name);
    if ["valid_range", "valid_min", "valid_max"].into_iter().any(has) {
        Gaps::ValidRange
    } else if has("_FillValue") {
        Gaps::StatedFill
    } else {
        Gaps::DefaultFill
    }
}

/// `Row` stands for a latitude and `Column` for a longitude.
fn axis_of(variable: &NcVariable) -> Axis {
    let (units, standard) = (text(variable, "units").to_lowercase(), text(variable, "standard_name"));
    let is_degrees = |towards: &str| {
        ["degrees_", "degree_", "degrees", "degree"]
            .iter()
            .any(|it| units.strip_prefix(it).is_some_and(|rest| !rest.is_empty() && towards.starts_with(rest)))
    };
    let name = variable.name.to_lowercase();
    if standard == "latitude" || is_degrees("north") || ["lat", "latitude", "lats", "xlat", "nav_lat"].contains(&&*name)
    {
        Axis::Row
    } else if standard == "longitude"
        || is_degrees("east")
        || ["lon", "longitude", "lons", "xlong", "nav_lon"].contains(&&*name)
    {
        Axis::Column
    } else if units.contains(" since ") {
        Axis::Time
    } else if text(variable, "axis") == "Z"
        || !text(variable, "positive").is_empty()
        || units::change(&units, "hPa").is_ok()
    {
        Axis::Level
    } else {
        axis_called(&name)
    }
}

fn axis_called(name: &str) -> Axis {
    match name.to_lowercase().as_str() {
        "time" | "times" | "t" | "step" | "month" => Axis::Time,
        name if LEVEL_NAMES.contains(&name) => Axis::Level,
        _ => Axis::Other,
    }
}

impl<'a> Reader<'a> {
    /// A group sees its own variables and those of the groups round it. Satellite products keep their positions in a
    /// group beside the data's, so those count too where the file has no others of their name.
    fn of(file: &'a NcFile, group: &str, members: &'a [Member<'a>], uses: &HashMap<&str, usize>) -> Self {
        let is_position =
            |it: &NcVariable| uses[it.name.as_str()] == 1 && matches!(axis_of(it), Axis::Row | Axis::Column);
        let (mut seen, beside): (Vec<_>, Vec<_>) = members.iter().partition(|it| group.starts_with(&it.group));
        seen.sort_by_key(|it| std::cmp::Reverse(it.group.len()));
        let mut known = IndexMap::new();
        for member in seen.into_iter().chain(beside.into_iter().filter(|it| is_position(it.variable))) {
            known.entry(member.variable.name.as_str()).or_insert(member);
        }
        Self { file, known, grids: HashMap::new(), times: HashMap::new(), levels: HashMap::new() }
    }

    fn all(&self) -> impl Iterator<Item = &'a NcVariable> {
        self.known.values().map(|member| member.variable)
    }

    fn path(&self, variable: &NcVariable) -> String {
        self.known[variable.name.as_str()].path()
    }

    fn variable(&mut self, stored: &'a NcVariable) -> Result<Variable> {
        if let Some(long) = stored.dimensions.iter().find(|dimension| dimension.size > 100 * AXIS_LIMIT) {
            return Err(Error::new(format_args!(
                "its axis {} is longer than the limit of {}",
                long.name,
                100 * AXIS_LIMIT
            )));
        }
        let size = |dimension: &netcdf_reader::NcDimension| Dimension {
            name: dimension.name.clone(),
            size: dimension.size as usize,
            axis: Axis::Other,
        };
        let standard_name = text(stored, "standard_name");
        let is_flagged =
            |it: &netcdf_reader::NcAttribute| it.name == "GRIB_uvRelativeToGrid" && it.value.as_f64() == Some(1.0);
        let mut variable = Variable {
            name: stored.name.clone(),
            long_name: ["long_name", "description"]
                .iter()
                .map(|it| text(stored, it))
                .find(|it| !it.is_empty())
                .unwrap_or_default(),
            is_grid_relative: stored.attributes.iter().any(is_flagged)
                || ["x_wind", "y_wind"].contains(&&*standard_name),
            standard_name,
            units: text(stored, "units"),
            methods: ["cell_methods", "units_metadata"].map(|name| text(stored, name)).join(" "),
            gaps: gaps_of(stored),
            dimensions: stored.dimensions.iter().map(size).collect(),
            ..Variable::default()
        };
        self.place(stored, &mut variable);
        self.stack(stored, &mut variable);
        // With no coordinates, the last two axes are taken for rows and columns, as the toolkit takes them.
        let mut unplaced: Vec<_> = variable.dimensions.iter_mut().filter(|it| it.axis == Axis::Other).collect();
        if let ([.., rows, columns], None) = (&mut unplaced[..], &variable.grid) {
            (rows.axis, columns.axis) = (Axis::Row, Axis::Column);
        }
        Ok(variable)
    }

    /// The other variables that vary along none but `stored`'s axes.
    fn beside(&self, stored: &'a NcVariable) -> impl Iterator<Item = &'a NcVariable> {
        let named = text(stored, "coordinates");
        self.all().filter(move |other| {
            let is_named = named.split_whitespace().any(|name| last_name(name) == other.name);
            let is_along = other
                .dimensions
                .iter()
                .all(|its| stored.dimensions.iter().any(|it| (&it.name, it.size) == (&its.name, its.size)));
            is_along && other.name != stored.name && (is_named || !other.dimensions.is_empty())
        })
    }

    fn values(&self, coordinate: &NcVariable, limit: u64) -> Option<Vec<f64>> {
        let count =
            coordinate.dimensions.iter().try_fold(1_u64, |count, dimension| count.checked_mul(dimension.size))?;
        (1..=limit)
            .contains(&count)
            .then(|| self.file.read_variable_unpacked(&self.path(coordinate)).ok())?
            .map(|values| values.into_iter().collect())
    }

    fn place(&mut self, stored: &'a NcVariable, variable: &mut Variable) {
        let find = |axis| {
            self.beside(stored)
                .filter(|it| !it.dimensions.is_empty() && axis_of(it) == axis)
                .min_by_key(|it| it.dimensions.len())
        };
        let Some((latitude, longitude)) = find(Axis::Row).zip(find(Axis::Column)) else { return };
        let (rows, columns) = match (&latitude.dimensions[..], &longitude.dimensions[..]) {
            ([rows], [columns]) if rows.name != columns.name => (rows, columns),
            ([.., rows, columns], [_, _, ..]) => (rows, columns),
            _ => return,
        };
        let key = (latitude.name.as_str(), longitude.name.as_str());
        if !self.grids.contains_key(&key) {
            let grid = match latitude.dimensions.len() {
                1 => self.straight(latitude, longitude),
                _ => Some(self.curved(stored, latitude, longitude, (rows.size as usize, columns.size as usize))),
            };
            self.grids.insert(key, grid.map(Arc::new));
        }
        variable.grid.clone_from(&self.grids[&key]);
        for dimension in &mut variable.dimensions {
            if dimension.name == rows.name {
                dimension.axis = Axis::Row;
            } else if dimension.name == columns.name {
                dimension.axis = Axis::Column;
            }
        }
    }

    fn straight(&self, latitude: &NcVariable, longitude: &NcVariable) -> Option<Grid> {
        let within = |coordinate, limit: f64| {
            self.values(coordinate, AXIS_LIMIT).filter(|all| all.iter().all(|it| it.abs() <= limit))
        };
        Some(Grid::Straight { latitudes: within(latitude, 90.001)?, longitudes: within(longitude, 720.0)? })
    }

    fn curved(
        &self,
        stored: &NcVariable,
        latitude: &NcVariable,
        longitude: &NcVariable,
        (rows, columns): (usize, usize),
    ) -> Grid {
        let mapping =
            self.all().find(|it| it.name == text(stored, "grid_mapping")).map(|it| text(it, "grid_mapping_name"));
        let names = mapping.into_iter().chain([text(stored, "GRIB_gridType"), "curvilinear".to_owned()]);
        let projection = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().replace('_', " ");
        let survey = || {
            let (latitudes, longitudes) = (self.values(latitude, CURVED_LIMIT)?, self.values(longitude, CURVED_LIMIT)?);
            let point = |(row, column): (usize, usize)| {
                Some((*latitudes.get(row * columns + column)?, *longitudes.get(row * columns + column)?))
            };
            let (south, east) = ((0..columns).map(|it| (0, it)), (0..rows).map(|it| (it, columns - 1)));
            let (north, west) = ((0..columns).rev().map(|it| (rows - 1, it)), (0..rows).rev().map(|it| (it, 0)));
            let edge: Vec<_> = south.chain(east).chain(north).chain(west).map(point).collect::<Option<_>>()?;
            let (middle, next) = (point((rows / 2, columns / 2))?, point(((rows / 2).checked_sub(1)?, columns / 2))?);
            let across = ((next.1 - middle.1 + 180.0).rem_euclid(360.0) - 180.0) * middle.0.to_radians().cos();
            Some((edge, Some((next.0 - middle.0).hypot(across)).filter(|it| it.is_finite())))
        };
        let (edge, step) = survey().unwrap_or_default();
        let footprint = Bounds::around(&edge);
        // The edge of a global ocean model's grid is a seam, and encloses nothing.
        let outline = Outline::through(&edge).filter(|_| footprint.is_some_and(|it| !it.circles_globe()));
        let coordinates = Some((self.path(latitude), self.path(longitude)));
        Grid::Curved { projection, footprint, step, outline, coordinates }
    }

    /// Finds the time and the level, each an axis or a single value.
    fn stack(&mut self, stored: &'a NcVariable, variable: &mut Variable) {
        let named = text(stored, "coordinates");
        let is_coordinate = |it: &&NcVariable| {
            it.dimensions.len() < 2
                && (it.is_coordinate_variable() || named.split_whitespace().any(|name| name == it.name))
        };
        let mut coordinates: Vec<_> = self.beside(stored).filter(is_coordinate).collect();
        // An axis goes before a single value, and the time for which a forecast holds before the time it was made.
        coordinates.sort_by_key(|it| (it.dimensions.is_empty(), it.name != "valid_time", it.name != "time"));
        for coordinate in coordinates {
            let along = coordinate.dimensions.first().map(|dimension| dimension.name.as_str());
            let dimension = variable.dimensions.iter_mut().find(|it| Some(it.name.as_str()) == along);
            let axis = axis_of(coordinate);
            if dimension.as_ref().is_some_and(|it| it.axis != Axis::Other) {
                continue;
            } else if axis == Axis::Time && variable.times.is_none() {
                variable.times = self.times(coordinate);
            } else if axis == Axis::Level && variable.levels.is_none() {
                variable.levels = self.levels(coordinate);
            } else {
                continue;
            }
            let is_read = if axis == Axis::Time { variable.times.is_some() } else { variable.levels.is_some() };
            dimension.into_iter().filter(|_| is_read).for_each(|dimension| dimension.axis = axis);
        }
        for dimension in
            variable.dimensions.iter_mut().filter(|it| it.axis == Axis::Other && it.size as u64 <= AXIS_LIMIT)
        {
            match axis_called(&dimension.name) {
                Axis::Time if variable.times.as_ref().is_none_or(|times| times.len() == 1 && dimension.size > 1) => {
                    (dimension.axis, variable.times) = (Axis::Time, Some(Arc::new(Times::undated(dimension.size))));
                }
                Axis::Level if variable.levels.is_none() => {
                    let numbers = (1..=dimension.size).map(|it| it as f64).collect();
                    (dimension.axis, variable.levels) = (Axis::Level, Some(Arc::new(Levels::new("", numbers))));
                }
                _ => {}
            }
        }
    }

    fn times(&mut self, coordinate: &'a NcVariable) -> Option<Arc<Times>> {
        if !self.times.contains_key(coordinate.name.as_str()) {
            let mut times = self.dates(coordinate)?;
            let is_start =
                |it: &&NcVariable| it.name != coordinate.name && text(it, "standard_name") == "forecast_reference_time";
            let start = self.all().find(is_start).and_then(|it| self.dates(it));
            if let Some(start) = start.filter(|it| it.len() == 1 && it.calendar == times.calendar)
                && times.calendar != Calendar::Undated
            {
                times.leads = times.seconds.iter().map(|second| second - start.seconds[0]).collect();
            }
            self.times.insert(&coordinate.name, Arc::new(times));
        }
        self.times.get(coordinate.name.as_str()).cloned()
    }

    fn dates(&self, coordinate: &NcVariable) -> Option<Times> {
        let values = self.values(coordinate, AXIS_LIMIT)?;
        let times = Times::decode(&text(coordinate, "units"), &text(coordinate, "calendar"), &values);
        Some(times.unwrap_or_else(|| Times::undated(values.len())))
    }

    fn levels(&mut self, coordinate: &'a NcVariable) -> Option<Arc<Levels>> {
        if !self.levels.contains_key(coordinate.name.as_str()) {
            let levels = Levels::new(&text(coordinate, "units"), self.values(coordinate, AXIS_LIMIT)?);
            self.levels.insert(&coordinate.name, Arc::new(levels));
        }
        self.levels.get(coordinate.name.as_str()).cloned()
    }
}
