//! Turning named features into scores, with the fitted table.
//!
//! Invariant: an [`Evidence`]'s score is the product of its features with the weights, so whatever decides between two
//! readings can be fitted.

use std::cell::RefCell;
use std::fmt::{Display, Write};
use std::iter::Sum;
use std::ops::{Add, AddAssign};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::manifest::{Command, Manifest};
use crate::planner::score::{Features, Weights};

static FITTED: LazyLock<Weights> = LazyLock::new(|| {
    Weights::shipped(include_str!("weights.tsv"), include_bytes!(concat!(env!("OUT_DIR"), "/options.index")))
});

/// Joins a feature's name to the family in which it counts a second time.
const IN_FAMILY: &str = " @";

/// The parts of the table. They differ only while it is fitted, when each is held back from some requests.
#[derive(Clone, Copy)]
pub(in crate::planner) struct Tables<'a> {
    pub(in crate::planner) weights: &'a Weights,
    /// Which words mean which names, in any program.
    pub(in crate::planner) vocabulary: &'a Weights,
    /// Which words mean which commands and options of one program. With none, every program is a stranger.
    pub(in crate::planner) wording: Option<&'a Weights>,
}

/// How much is known about a command. A feature has a common weight, and another in each family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(in crate::planner) enum Family {
    /// An overlay gives most of its program's commands phrases.
    Phrased,
    /// It has topics: it is a guest among another program's commands.
    Topical,
    /// The table was fitted on many requests for its program.
    Studied,
    /// There is little but its help.
    Bare,
}

/// The table, and the features that one request has looked up in it.
pub(in crate::planner) struct Model<'a> {
    pub(super) tables: Tables<'a>,
    /// Evidence keeps its features, which only fitting needs.
    is_recording: bool,
    seen: RefCell<Seen>,
}

#[derive(Default)]
struct Seen {
    by_name: FxHashMap<String, (usize, f32)>,
    names: Vec<String>,
    spelling: String,
}

/// Weighs the evidence for one command.
#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) family: Family,
    program: &'a str,
}

/// A sum of weighed features.
#[derive(Clone, Debug, Default)]
pub(super) struct Evidence {
    pub(super) score: f32,
    /// Indices into [`Seen::names`], with their amounts.
    features: Vec<(usize, f32)>,
}

impl Tables<'static> {
    pub(in crate::planner) fn fitted() -> Self {
        Self { weights: &FITTED, vocabulary: &FITTED, wording: Some(&FITTED) }
    }
}

impl<'a> Model<'a> {
    pub(in crate::planner) fn new(tables: Tables<'a>, is_recording: bool) -> Self {
        Self { tables, is_recording, seen: RefCell::default() }
    }

    /// The judge of those of the program's commands that have no topics.
    pub(super) fn judge(&'a self, manifest: &'a Manifest) -> Judge<'a> {
        let program = manifest.program();
        let commands =
            || manifest.commands.triggered(|_| false).filter(|command| !command.hidden && !command.subcommand_required);
        let phrased = commands().filter(|command| !command.phrases.is_empty() || !command.topics.is_empty()).count();
        let family = if phrased > 1 && 2 * phrased > commands().count() {
            Family::Phrased
        } else if self.tables.wording.is_some_and(|wording| wording.of(&format!("studied {program}")) > 0.0) {
            Family::Studied
        } else {
            Family::Bare
        };
        Judge { model: self, family, program }
    }

    /// The feature is named by `name` with these texts around it.
    fn weigh(&self, before: &[&str], name: &dyn Display, after: &[&str], amount: f32) -> Evidence {
        if amount == 0.0 {
            return Evidence::default();
        }
        let Seen { by_name, names, spelling } = &mut *self.seen.borrow_mut();
        spelling.clear();
        spelling.extend(before.iter().copied());
        let _ = write!(spelling, "{name}");
        spelling.extend(after.iter().copied());
        let (index, weight) = by_name.get(spelling).copied().unwrap_or_else(|| {
            let found = (names.len(), with_common(spelling).map(|name| self.tables.weights.of(name)).sum());
            names.extend(self.is_recording.then(|| spelling.clone()));
            by_name.insert(spelling.clone(), found);
            found
        });
        Evidence { score: weight * amount, features: Vec::from_iter(self.is_recording.then_some((index, amount))) }
    }

    /// Empty unless the model is recording.
    pub(super) fn features(&self, evidence: &Evidence) -> Features {
        let (seen, mut features) = (self.seen.borrow(), Features::default());
        let mut sorted = evidence.features.clone();
        sorted.sort_by_key(|&(index, _)| index);
        for same in sorted.chunk_by(|(one, _), (other, _)| one == other) {
            let ((index, _), amount) = (same[0], same.iter().map(|(_, amount)| amount).sum());
            with_common(&seen.names[index]).for_each(|name| features.add(name.to_owned(), amount));
        }
        features
    }
}

fn with_common(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once(name).chain(name.rsplit_once(IN_FAMILY).map(|(common, _)| common))
}

impl Family {
    /// Adds a feature under its common name and under this family's.
    pub(super) fn add(self, features: &mut Features, name: &str, amount: f32) {
        features.add(name.to_owned(), amount);
        features.add(format!("{name}{IN_FAMILY}{self}"), amount);
    }

    /// Whether people have written down how its commands are asked for.
    pub(super) fn has_phrases(self) -> bool {
        matches!(self, Self::Phrased | Self::Topical)
    }
}

impl<'a> Judge<'a> {
    pub(super) fn of(self, command: &Command) -> Self {
        if command.topics.is_empty() { self } else { Self { family: Family::Topical, ..self } }
    }

    pub(super) fn weigh(self, name: impl Display, amount: f32) -> Evidence {
        self.model.weigh(&[], &name, &[IN_FAMILY, self.family.into()], amount)
    }

    pub(super) fn note(self, name: impl Display) -> Evidence {
        self.weigh(name, 1.0)
    }

    pub(super) fn when(self, is_so: bool, name: impl Display) -> Evidence {
        self.weigh(name, f32::from(is_so))
    }

    pub(super) fn count(self, name: impl Display, count: usize) -> Evidence {
        self.weigh(name, count as f32)
    }

    /// A feature of a single word or name. These are too many and too rare to tell families apart.
    pub(super) fn word(self, name: impl Display) -> Evidence {
        self.model.weigh(&["word: "], &name, &[], 1.0)
    }

    /// A feature that holds in this program alone.
    pub(super) fn own(self, name: impl Display) -> Evidence {
        self.model.weigh(&["for ", self.program, ": "], &name, &[], f32::from(self.model.tables.wording.is_some()))
    }
}

impl Evidence {
    pub(super) fn times(&self, factor: f32) -> Self {
        let features = self.features.iter().map(|&(index, amount)| (index, amount * factor)).collect();
        Self { score: self.score * factor, features }
    }
}

impl AddAssign<&Evidence> for Evidence {
    fn add_assign(&mut self, other: &Evidence) {
        self.score += other.score;
        self.features.extend_from_slice(&other.features);
    }
}

impl AddAssign for Evidence {
    fn add_assign(&mut self, other: Self) {
        *self += &other;
    }
}

impl Add for Evidence {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl Sum for Evidence {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_the_product_of_its_features_with_the_weights() {
        let weights = Weights::from_table("a\t1\na @bare\t0.5\na @phrased\t9\nfor p: b\t2\nword: c\t-4\n");
        let model = Model::new(Tables { weights: &weights, vocabulary: &weights, wording: Some(&weights) }, true);
        let judge = Judge { model: &model, family: Family::Bare, program: "p" };
        let evidence = judge.weigh("a", 2.0) + judge.own("b") + judge.word("c").times(0.25) + judge.note("a");
        assert_eq!((evidence.score, weights.score(&model.features(&evidence))), (5.5, 5.5));
    }
}
