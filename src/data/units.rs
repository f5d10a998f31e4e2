//! Changing units, where a factor and an offset do it.

use super::{Error, Result, listed};
use crate::text::lists;

const UNITS: &str = include_str!("units.txt");
/// Between which values weather lies, in each family's first unit.
const USUAL: [(&str, [f64; 2]); 2] = [("temperature", [150.0, 350.0]), ("pressure", [5_000.0, 120_000.0])];

/// From one unit to another.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Change {
    pub(crate) factor: f64,
    pub(crate) offset: f64,
    /// The symbol of the new unit.
    pub(crate) units: String,
}

struct Unit {
    family: &'static str,
    factor: f64,
    offset: f64,
    names: &'static str,
}

impl Change {
    pub(crate) fn none(units: &str) -> Self {
        Self { factor: 1.0, offset: 0.0, units: units.to_owned() }
    }

    pub(crate) fn apply(&self, value: f64) -> f64 {
        value * self.factor + self.offset
    }
}

impl Unit {
    fn symbol(&self) -> &'static str {
        self.names.split('|').next().unwrap_or_default()
    }
}

fn all() -> impl Iterator<Item = Unit> {
    lists::lines(UNITS).filter_map(|line| {
        let (facts, names) = line.split_once(": ")?;
        let mut facts = facts.split(' ');
        Some(Unit {
            family: facts.next()?,
            factor: facts.next()?.parse().ok()?,
            offset: facts.next()?.parse().ok()?,
            names,
        })
    })
}

fn find(name: &str) -> Option<Unit> {
    let name = name.trim().replace("**", "").replace('^', "");
    all().find(|unit| unit.names.split('|').any(|known| known.eq_ignore_ascii_case(&name)))
}

/// The spelling of the unit called `name` that is one word on a command line.
pub(crate) fn word(name: &str) -> Option<&'static str> {
    find(name)?.names.split('|').find(|known| !known.contains(' '))
}

pub(crate) fn change(from: &str, to: &str) -> Result<Change> {
    let unknown = || {
        Error::new(format_args!("`{to}` is not a known unit"))
            .hint("try degC, degF, hPa, knots, mph, mm, inches or mm/day")
    };
    let target = find(to).ok_or_else(unknown)?;
    let source = match find(from) {
        Some(source) => source,
        None if from.is_empty() => return Err(Error::new("the file does not say what its units are")),
        None => return Err(Error::new(format_args!("its units, {from}, cannot be changed"))),
    };
    if source.family != target.family {
        let others = all().filter(|unit| unit.family == source.family).filter_map(|unit| word(unit.symbol()));
        let message = format!("{from} cannot be changed to {}", target.symbol());
        return Err(Error::new(message).hint(format_args!("choose from {}", listed(others))));
    }
    let (factor, offset) = (source.factor / target.factor, (source.offset - target.offset) / target.factor);
    Ok(Change { factor, offset, units: target.symbol().to_owned() })
}

/// Whether two spellings name one unit.
pub(crate) fn are_same(one: &str, other: &str) -> bool {
    one == other || change(one, other).is_ok_and(|it| (it.factor, it.offset) == (1.0, 0.0))
}

/// The unit in which `range` holds usual values, if it holds none in `units`.
pub(crate) fn likelier(units: &str, range: [f64; 2]) -> Option<&'static str> {
    let given = find(units)?;
    let (_, [least, most]) = USUAL.into_iter().find(|(family, _)| *family == given.family)?;
    let ends = |unit: &Unit| range.map(|value| value * unit.factor + unit.offset);
    let [low, high] = ends(&given);
    let fits = |unit: &Unit| unit.family == given.family && ends(unit).iter().all(|it| (least..=most).contains(it));
    if high < least || low > most { word(all().find(fits)?.symbol()) } else { None }
}
