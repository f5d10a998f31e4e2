//! What data files hold: NetCDF, GRIB2, tables and folders of frames. Also places, units, and what a subset selects.
//!
//! Invariants: only headers and coordinates are read, and nothing is run. A damaged file is an [`Error`], never a panic.

mod cache;
mod choice;
pub(crate) mod cut;
mod dataset;
mod frames;
mod grib;
mod grid;
mod netcdf;
mod outline;
pub(crate) mod period;
pub(crate) mod places;
mod projection;
mod quantity;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod time;
pub(crate) mod toolkit;
pub(crate) mod units;
pub(crate) mod when;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub(crate) use dataset::{Dataset, Format, Levels, Variable};
pub(crate) use frames::Frames;
pub(crate) use grid::{Bounds, Grid, Window};
pub(crate) use table::{Cells, Column, Table, chart_obstacle, plain_copy};

/// What is at a path.
#[derive(Clone, Debug)]
pub(crate) enum Contents {
    Dataset(Arc<Dataset>),
    Table(Table),
    Frames(Frames),
}

/// Why a file cannot be read, or cannot give what is asked of it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Error {
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl std::fmt::Display) -> Self {
        Self { message: message.to_string(), hint: None }
    }

    pub(crate) fn hint(self, hint: impl std::fmt::Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

impl Contents {
    /// Refuses a file whose values are not all there.
    pub(crate) fn whole(self) -> Result<Self> {
        if let Self::Dataset(dataset) = &self {
            dataset.check_whole()?;
        }
        Ok(self)
    }
}

/// Reads a data file or a folder of frames. `cache` is a folder in which what was slow to read may be kept.
pub(crate) fn read(path: &Path, cache: Option<&Path>) -> Result<Contents> {
    if path.metadata()?.is_dir() {
        frames::read(path).map(Contents::Frames)
    } else if is_table(&path.to_string_lossy()) {
        table::read(path).map(Contents::Table)
    } else {
        dataset(path, cache).map(Contents::Dataset)
    }
}

/// Reads a NetCDF or GRIB2 file, whatever it is called: NOAA's are often `gfs.t00z.pgrb2.0p25.f000`.
pub(crate) fn dataset(path: &Path, cache: Option<&Path>) -> Result<Arc<Dataset>> {
    /// A bulletin's heading may stand before the first GRIB message.
    const START: u64 = 512;
    let stamp = cache::Stamp::of(path)?;
    cache::in_memory(&stamp, || {
        let mut start = Vec::new();
        File::open(path)?.take(START).read_to_end(&mut start)?;
        if start.is_empty() {
            Err(Error::new("it is empty"))
        } else if start.starts_with(b"CDF") || start.starts_with(b"\x89HDF") {
            netcdf::read(path)
        } else if grib::find_message(&start).is_some() {
            grib::dataset(cache::on_disk(&stamp, cache, || grib::scan(path))?)
        } else {
            Err(Error::new("it is not NetCDF, GRIB2 or CSV"))
        }
    })
}

pub(crate) fn is_table(name: &str) -> bool {
    has_extension(name, &["csv", "tsv"])
}

/// Whether the name is that of a NetCDF or GRIB2 file.
pub(crate) fn is_gridded(name: &str) -> bool {
    is_netcdf(name) || has_extension(name, &["grib2", "grb2", "grib", "grb", "cdf"])
}

/// The toolkit's plots go by the name.
pub(crate) fn is_netcdf(name: &str) -> bool {
    has_extension(name, &["nc", "nc4"])
}

pub(crate) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| extensions.iter().any(|it| it.eq_ignore_ascii_case(ending)))
}

/// The NetCDF and GRIB2 files directly in `folder`, by name and in order.
pub(crate) fn datasets_in(folder: &Path) -> Vec<String> {
    let mut names = names_in(folder);
    names.retain(|name| is_gridded(name) || name.contains("grb2") && !has_extension(name, &["idx"]));
    names
}

/// A folder stands for its data files, and anything else for itself. `name` is how the user wrote `path`.
pub(crate) fn files_of(name: &str, path: &Path) -> Vec<String> {
    let inside: Vec<_> =
        datasets_in(path).iter().map(|file| format!("{}/{file}", name.trim_end_matches('/'))).collect();
    if inside.is_empty() { vec![name.to_owned()] } else { inside }
}

/// What `name` is likely a slip for, if nothing is at its `path`. `day2.nc` is no slip for `day1.nc`.
pub(crate) fn near_name(name: &str, path: &Path) -> Option<String> {
    let typed = path.file_name()?.to_str().filter(|_| !path.exists())?;
    let digits = |name: &str| name.split('.').next().unwrap_or_default().replace(|it: char| !it.is_ascii_digit(), "");
    let distance = |other: &String| strsim::osa_distance(&other.to_lowercase(), &typed.to_lowercase());
    let has_content = |other: &String| path.with_file_name(other).metadata().is_ok_and(|found| found.len() > 0);
    let near = names_in(path.parent()?)
        .into_iter()
        .filter(|it| distance(it) <= typed.len() / 6 && digits(it) == digits(typed));
    Some(format!(
        "{}{}",
        name.trim_end_matches('/').strip_suffix(typed)?,
        near.filter(has_content).min_by_key(distance)?
    ))
}

/// The visible names in `folder`, in order.
pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    const LIMIT: usize = 200_000;
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(LIMIT);
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

/// A number as people write it: at most four decimals, and no `.0`.
pub(crate) fn number(value: f64) -> String {
    // Adding zero turns -0 into 0.
    ((value * 1e4).round() / 1e4 + 0.0).to_string()
}

/// The first few of `items`, for a message.
pub(crate) fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 12;
    let items: Vec<_> = items.into_iter().collect();
    let shown = items.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if items.len() > SHOWN { format!("{shown} and {} more", items.len() - SHOWN) } else { shown }
}
