//! Named places, each as a box of longitude and latitude.

use super::{Bounds, Error, Result};
use crate::text::{lists, terms};

const PLACES: &str = include_str!("places.txt");
/// The most words in a name.
pub(crate) const LONGEST: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub(crate) name: &'static str,
    pub(crate) bounds: Bounds,
}

/// Each line's names, and its numbers.
fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    lists::lines(PLACES).filter_map(|line| line.split_once(": "))
}

/// Each place's usual name.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    rows().filter_map(|(names, _)| names.split('|').next())
}

pub(crate) fn find(wanted: &str) -> Option<Place> {
    let letters = |name: &str| name.chars().filter(|it| it.is_alphanumeric()).collect::<String>();
    let (bare, first) = (letters(wanted), wanted.chars().next()?);
    // "us" is a pronoun.
    let is_it = |name: &str| match name.len() {
        ..4 => name == bare,
        _ => {
            name.starts_with(|it: char| it.eq_ignore_ascii_case(&first))
                && letters(name).to_lowercase() == bare.to_lowercase()
        }
    };
    let (names, numbers) = rows().find(|(names, _)| names.split('|').any(is_it))?;
    let numbers: Vec<f64> = numbers.split(' ').flat_map(str::parse).collect();
    let [west, east, south, north] = numbers[..] else { return None };
    Some(Place { name: names.split('|').next()?, bounds: Bounds { west, east, south, north } })
}

/// Like [`find`], for a word that is known to be meant as a place.
pub(crate) fn named(wanted: &str) -> Result<Place> {
    find(wanted).or_else(|| find(&wanted.to_uppercase())).or_else(|| find(wanted.strip_prefix("the ")?)).ok_or_else(
        || {
            let error = Error::new(format_args!("`{wanted}` is not a known place"));
            match terms::nearest(wanted, names()) {
                Some(near) => error.hint(format_args!("did you mean {near}?")),
                None => error.hint("`zyra data places` lists them, and --bbox takes any box"),
            }
        },
    )
}
