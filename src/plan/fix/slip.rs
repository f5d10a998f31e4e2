//! How likely it is that one word was typed for another.

use super::knowledge;

/// No name that people type by hand is longer.
const LENGTH_LIMIT: usize = 120;
/// Only a word this long keeps its identity through two slips.
const LONG_WORD: usize = 8;

/// The kinds of slip, the likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slip {
    LetterCase,
    Swapped,
    Doubled,
    Dropped,
    NeighbourKey,
    Extra,
    OtherKey,
    Two,
}

impl Slip {
    pub(super) fn between(typed: &str, meant: &str) -> Option<Self> {
        if typed == meant || typed.len().abs_diff(meant.len()) > 2 || typed.len() > LENGTH_LIMIT {
            return None;
        } else if typed.eq_ignore_ascii_case(meant) {
            return Some(Self::LetterCase);
        }
        match strsim::osa_distance(typed, meant) {
            1 => Some(Self::single(&Vec::from_iter(typed.chars()), &Vec::from_iter(meant.chars()))),
            2 if meant.len() >= LONG_WORD => Some(Self::Two),
            _ => None,
        }
    }

    fn single(typed: &[char], meant: &[char]) -> Self {
        let at = typed.iter().zip(meant).take_while(|(one, other)| one == other).count();
        if typed.len() < meant.len() {
            Self::Dropped
        } else if typed.len() > meant.len() {
            if at > 0 && typed[at] == typed[at - 1] { Self::Doubled } else { Self::Extra }
        } else if typed[at + 1..] != meant[at + 1..] {
            Self::Swapped
        } else if are_neighbours(typed[at], meant[at]) {
            Self::NeighbourKey
        } else {
            Self::OtherKey
        }
    }
}

fn are_neighbours(one: char, other: char) -> bool {
    let place = |key| knowledge("keyboard").enumerate().find_map(|(row, keys)| Some((row, keys.find(key)?)));
    let (Some((row, column)), Some((other_row, other_column))) = (place(one), place(other)) else { return false };
    row.abs_diff(other_row) <= 1 && column.abs_diff(other_column) <= 1
}

/// The names that `typed` may be a slip for, the likeliest first.
pub(super) fn near<S: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = S>) -> Vec<(Slip, String)> {
    let with_slip = |name: S| Some((Slip::between(typed, name.as_ref())?, name.as_ref().to_owned()));
    let mut near: Vec<_> = names.into_iter().filter_map(with_slip).collect();
    near.sort();
    near.dedup();
    near
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_slip_is_told_apart() {
        let kinds = ["Push", "psuh", "pussh", "psh", "pusj", "pusxh", "pusa"].map(|typed| Slip::between(typed, "push"));
        assert!(kinds.iter().all(Option::is_some) && kinds.is_sorted_by(|one, next| one < next), "{kinds:?}");
        assert_eq!([Slip::between("pull", "push"), Slip::between("内", "push")], [None, None]);
    }
}
