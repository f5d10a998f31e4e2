//! The variables of a NetCDF or GRIB2 file, in one form.

use std::ops::Range;
use std::sync::Arc;

use super::period::{self, Period};
use super::time::{Calendar, Times};
use super::{Error, Grid, Result, listed, number, units};
use crate::text::terms;

#[derive(Debug)]
pub(crate) struct Dataset {
    pub(crate) format: Format,
    pub(crate) variables: Vec<Variable>,
    /// The names that are no data: axes, their bounds and projections.
    pub(crate) coordinates: Vec<String>,
    /// The header promises values beyond the file's end, which the toolkit would read as zeros.
    pub(super) is_cut_short: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub(crate) enum Format {
    #[strum(to_string = "NetCDF-3")]
    Netcdf3,
    #[strum(to_string = "NetCDF-4")]
    Netcdf4,
    #[strum(to_string = "GRIB2")]
    Grib2,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) long_name: String,
    pub(crate) standard_name: String,
    /// Other names that it goes by, such as NCEP's `TMP`.
    pub(crate) aliases: Vec<String>,
    /// Where a NetCDF-4 file has it, if that is inside a group.
    pub(crate) path: Option<String>,
    pub(crate) units: String,
    /// What the CF conventions' `cell_methods` and `units_metadata` say of its values.
    pub(super) methods: String,
    pub(super) gaps: Gaps,
    /// In the order in which they are stored.
    pub(crate) dimensions: Vec<Dimension>,
    pub(crate) grid: Option<Arc<Grid>>,
    pub(crate) times: Option<Arc<Times>>,
    pub(crate) levels: Option<Arc<Levels>>,
    /// One for each of its times, unless its values hold for an instant.
    pub(crate) periods: Vec<Period>,
    /// It is a component along the grid's own axes, which on a projected grid do not point east and north.
    pub(crate) is_grid_relative: bool,
    /// Where a GRIB2 file has its fields.
    pub(super) records: Vec<Record>,
}

/// How missing values are told from data. The toolkit knows only the first way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Gaps {
    #[default]
    StatedFill,
    ValidRange,
    /// NetCDF's own fill value stands wherever nothing was written.
    DefaultFill,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dimension {
    pub(crate) name: String,
    pub(crate) size: usize,
    pub(crate) axis: Axis,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Axis {
    Time,
    Level,
    Row,
    Column,
    Other,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Levels {
    /// Pressures are in hPa, whatever the file has.
    pub(crate) units: String,
    pub(crate) values: Vec<f64>,
}

/// One field of a GRIB2 file.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub(super) time: usize,
    pub(super) level: usize,
    pub(super) discipline: u8,
    pub(super) sections: Vec<Range<u64>>,
}

impl Dataset {
    /// Refuses a file whose values are not all there.
    pub(crate) fn check_whole(&self) -> Result<()> {
        if self.is_cut_short {
            return Err(
                Error::new("it is cut short, and ends before its last values").hint("download or copy it again")
            );
        }
        Ok(())
    }

    /// The variable with this name, else the only one that has it in another case or as an alias.
    pub(crate) fn variable(&self, name: &str) -> Result<&Variable> {
        let mut alike = self.variables.iter().filter(|variable| variable.answers_to(name));
        let only = alike.next().filter(|_| alike.next().is_none());
        self.variables.iter().find(|variable| variable.name == name).or(only).ok_or_else(|| self.lacks(name))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|variable| variable.name.as_str())
    }

    /// The error for a variable that is not here.
    pub(crate) fn lacks(&self, name: &str) -> Error {
        let wanted = name.to_lowercase();
        let is_meant = |variable: &&Variable| {
            let mut words = terms::words(&variable.long_name).chain(variable.standard_name.split('_'));
            variable.answers_to(name) || words.any(|word| word.to_lowercase() == wanted)
        };
        let mut meant: Vec<_> = self.variables.iter().filter(is_meant).map(|it| it.name.as_str()).collect();
        meant.extend(terms::nearest(name, self.names()).filter(|_| meant.is_empty()));
        let error = Error::new(format_args!("there is no variable `{name}`"));
        match meant[..] {
            [] => error.hint(format_args!("it has {}", listed(self.names()))),
            [only] => error.hint(format_args!("did you mean {only}?")),
            _ => error.hint(format_args!("did you mean one of {}?", listed(meant))),
        }
    }

    /// Whether cfgrib, through which the toolkit converts GRIB2, would fail or leave variables out. It needs one set of
    /// times, one set of levels of each kind, and each parameter on one kind.
    pub(crate) fn is_mixed(&self) -> bool {
        let clash = |one: &Variable, other: &Variable| {
            let levels = one.levels.as_ref().zip(other.levels.as_ref());
            let is_twin = other.name.strip_prefix(&one.name).is_some_and(|rest| rest.starts_with('_'));
            one.times != other.times || is_twin || levels.is_some_and(|(a, b)| a.units == b.units && a != b)
        };
        self.format == Format::Grib2
            && self.variables.iter().any(|one| self.variables.iter().any(|other| clash(one, other)))
    }

    /// The other variables of the same quantity, which lie on other levels or cover other periods.
    pub(crate) fn kin<'a>(&'a self, variable: &'a Variable) -> impl Iterator<Item = &'a Variable> {
        let is_kin = |other: &&Variable| {
            let is_named_alike = !other.aliases.is_empty() && other.aliases == variable.aliases
                || !other.standard_name.is_empty() && other.standard_name == variable.standard_name;
            is_named_alike && other.name != variable.name && other.periods.is_empty() == variable.periods.is_empty()
        };
        self.variables.iter().filter(is_kin)
    }

    /// Each eastward component with its northward one.
    pub(crate) fn vectors(&self) -> Vec<(&Variable, &Variable)> {
        let partner = |east: &Variable| {
            let is_alike = |north: &&Variable| north.dimensions == east.dimensions && north.levels == east.levels;
            self.variables.iter().filter(is_alike).find(|north| east.is_eastward_of(north))
        };
        self.variables.iter().filter_map(|east| Some((east, partner(east)?))).collect()
    }
}

impl Variable {
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.aliases.iter().chain([&self.name]).any(|known| known.eq_ignore_ascii_case(name))
    }

    pub(crate) fn time_count(&self) -> usize {
        self.times.as_ref().map_or(1, |times| times.len())
    }

    pub(crate) fn level_count(&self) -> usize {
        self.levels.as_ref().map_or(1, |levels| levels.values.len())
    }

    /// Whether its levels lie under the ground or the sea.
    pub(crate) fn has_depths(&self) -> bool {
        let is_depth = |it: &Dimension| it.axis == Axis::Level && it.name.to_lowercase().contains("dep");
        self.dimensions.iter().any(is_depth) || self.levels.is_some() && self.long_name.contains(" below ")
    }

    /// Whether it has rows and columns, and so can be drawn as a map.
    pub(crate) fn is_field(&self) -> bool {
        self.dimensions.iter().any(|dimension| dimension.axis == Axis::Column)
    }

    /// Why the toolkit, which draws an array as it is stored, would get it wrong.
    pub(crate) fn obstacle(&self) -> Option<String> {
        let axes: Vec<_> = self.dimensions.iter().map(|dimension| dimension.axis).collect();
        let is_extra = |dimension: &&Dimension| !matches!(dimension.axis, Axis::Row | Axis::Column);
        match self.dimensions.iter().find(is_extra) {
            _ if self.path.is_some() => Some("is inside a group, where the toolkit does not look".to_owned()),
            Some(extra) => Some(format!("has a {} axis, and the toolkit draws only one layer", extra.name)),
            None if axes == [Axis::Column, Axis::Row] => Some("is stored by columns, and would be drawn turned".into()),
            None => {
                let gaps = self.unseen_gaps().filter(|_| self.gaps == Gaps::ValidRange);
                self.grid.as_ref().and_then(|grid| grid.obstacle()).or(gaps).map(str::to_owned)
            }
        }
    }

    /// Why the toolkit may draw missing values as data. The header cannot tell whether there are any.
    pub(crate) fn unseen_gaps(&self) -> Option<&'static str> {
        // A subset would only count the steps of a series whose dates we cannot read.
        let keeps_axes = self.is_field() || self.times.as_ref().is_some_and(|it| it.calendar != Calendar::Undated);
        match self.gaps {
            Gaps::ValidRange => Some("has a valid range, and would be drawn with any values outside it"),
            Gaps::DefaultFill if keeps_axes => Some("states no fill value, and would be drawn with any gaps as data"),
            _ => None,
        }
    }

    /// The long name, else the standard name in words, else the name.
    pub(crate) fn title(&self) -> String {
        let standard = self.standard_name.replace('_', " ");
        [&self.long_name, &standard].into_iter().find(|it| !it.is_empty()).unwrap_or(&self.name).clone()
    }

    /// `text`, and then what its values are accumulated or averaged over, if they are.
    pub(crate) fn with_period(&self, text: &str) -> String {
        period::describe(&self.periods).map_or_else(|| text.to_owned(), |period| format!("{text} {period}"))
    }

    fn is_eastward_of(&self, north: &Self) -> bool {
        const WORDS: [(&str, &str); 4] = [("east", "north"), ("zonal", "meridional"), ("x_", "y_"), ("u", "v")];
        let pairs = |east: &str, north: &str| {
            let (east, north) = (east.to_lowercase(), north.to_lowercase());
            let turned = |(one, other): &(&str, &str)| {
                let mut places = east.match_indices(one).map(|(at, _)| at);
                places.any(|at| format!("{}{other}{}", &east[..at], &east[at + one.len()..]) == north)
            };
            WORDS.iter().any(turned)
        };
        // The names go first, since winds at two heights share their standard names.
        let is_described = |one: &str, other: &str| pairs(one, other) && self.name.len().abs_diff(north.name.len()) < 6;
        self.units == north.units
            && (pairs(&self.name, &north.name)
                || is_described(&self.long_name, &north.long_name)
                || self.long_name.is_empty() && is_described(&self.standard_name, &north.standard_name))
    }
}

impl Levels {
    pub(super) fn new(units: &str, values: Vec<f64>) -> Self {
        match units::change(units, "hPa") {
            Ok(change) => Self { units: "hPa".into(), values: values.into_iter().map(|it| change.apply(it)).collect() },
            Err(_) => Self { units: units.to_owned(), values },
        }
    }

    /// The index of the level that `wanted` names: a number, with or without units.
    pub(crate) fn find(&self, wanted: &str) -> Option<usize> {
        let (digits, unit) = wanted.split_at(wanted.find(char::is_alphabetic).unwrap_or(wanted.len()));
        let value: f64 = digits.trim().parse().ok()?;
        let value = if unit.is_empty() { value } else { units::change(unit, &self.units).ok()?.apply(value) };
        self.values.iter().position(|level| (level - value).abs() <= 5e-5 + 1e-6 * value.abs())
    }

    /// Each as `find` takes it.
    pub(crate) fn labels(&self) -> Vec<String> {
        let units = if matches!(self.units.as_str(), "hPa" | "m") { self.units.as_str() } else { "" };
        self.values.iter().map(|value| format!("{}{units}", number(*value))).collect()
    }
}
