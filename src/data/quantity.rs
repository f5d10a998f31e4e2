//! What kind of number a variable holds, where that changes the arithmetic.

use std::f64::consts::TAU;

use super::units::{self, Change};
use super::{Result, Variable};
use crate::text::lists;

const WORDS: &str = include_str!("quantities.txt");

/// The phrases of one list, each between spaces.
fn phrases(list: &str) -> impl Iterator<Item = String> {
    let lines = lists::lines(WORDS).filter_map(move |line| line.strip_prefix(list)?.strip_prefix(": "));
    lines.flat_map(|line| line.split('|')).map(|phrase| format!(" {phrase} "))
}

impl Variable {
    /// All that the file says of it, as words in lower case between spaces.
    fn description(&self) -> String {
        let all = format!(" {} {} {} {} ", self.name, self.long_name, self.standard_name, self.methods);
        let words = all.to_lowercase().replace(|it: char| !it.is_alphabetic(), " ");
        phrases("no difference").fold(words, |words, phrase| words.replace(&phrase, " "))
    }

    /// Whether it is the gap between two values, as an anomaly or a spread is.
    pub(crate) fn is_difference(&self) -> bool {
        let words = self.description();
        !words.contains(" temperature  on scale ")
            && (words.contains("anom") || phrases("difference").any(|phrase| words.contains(&phrase)))
    }

    /// A full turn in its units, if it is a direction.
    pub(crate) fn full_turn(&self) -> Option<f64> {
        let (words, units) = (self.description(), self.units.to_lowercase());
        if self.is_difference() || !phrases("direction").any(|phrase| words.contains(&phrase)) {
            None
        } else if units.starts_with("rad") {
            Some(TAU)
        } else {
            (units.is_empty() || units.starts_with("deg") || units == "°").then_some(360.0)
        }
    }

    /// A difference of 2 K is one of 2 °C: the scales' zeros cancel.
    pub(crate) fn change_to(&self, units: &str) -> Result<Change> {
        let change = units::change(&self.units, units)?;
        Ok(if self.is_difference() { Change { offset: 0.0, ..change } } else { change })
    }
}
