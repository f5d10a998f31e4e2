//! The range of a figure's colour scale, which holds only in the units that it was given in.

use super::Desk;
use super::figure::Figure;
use crate::data::{Variable, units};

pub(super) const LEFT_OUT: &str = "the last range was for other values, so it is left out";

/// One number after `--levels` is a count.
pub(super) fn is_range(option: &str, values: &[String]) -> bool {
    option == "--vmin" || option == "--vmax" || option == "--levels" && values.concat().contains(',')
}

impl Figure {
    pub(super) fn has_range(&self) -> bool {
        self.style.iter().any(|(option, values)| is_range(option, values))
    }

    pub(super) fn drop_range(&mut self) {
        self.style.retain(|option, values| !is_range(option, values));
    }

    /// Its lowest and highest value, if it has both.
    pub(super) fn range(&self) -> Option<[f64; 2]> {
        let texts =
            self.style.iter().filter(|(option, values)| is_range(option, values)).flat_map(|(_, values)| values);
        let mut numbers: Vec<f64> = texts.flat_map(|text| text.split(',')).flat_map(str::parse).collect();
        numbers.sort_by(f64::total_cmp);
        let [low, .., high] = numbers[..] else { return None };
        Some([low, high])
    }

    /// The units that the range seems to be in, if no values of `variable` fall in it when they are in `drawn` units.
    pub(super) fn units_of_range(&self, variable: &Variable, drawn: Option<&String>) -> Option<&'static str> {
        let range = self.range().filter(|_| !variable.is_difference())?;
        units::likelier(drawn.unwrap_or(&variable.units), range)
    }

    /// Keeps the range true, now that it reads other files than `last`: their values are converted to its units, or else
    /// it is given up. Says which.
    pub(super) fn keep_scale(&mut self, last: &Self, desk: &Desk<'_>) -> Option<String> {
        let (old, new) = (desk.dataset(&last.sources)?, desk.dataset(&self.sources)?);
        let (old, new) = (last.variable(&old)?, self.variable(&new)?);
        let is_unknown = old.units.is_empty() || new.units.is_empty();
        if self.selection.units.is_some() || is_unknown || units::are_same(&old.units, &new.units) {
            return None;
        }
        self.style.shift_remove("--units");
        if !self.has_range() {
            return None;
        }
        self.selection.units = units::word(&old.units).filter(|it| new.change_to(it).is_ok()).map(str::to_owned);
        if self.selection.units.is_none() {
            self.drop_range();
            return Some(LEFT_OUT.to_owned());
        }
        Some(format!("{} is converted from {} to {}, which the range is in", new.name, new.units, old.units))
    }
}
