//! Evidence as named features, and the weights that turn it into a score.

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::text::table;

/// What speaks for or against a candidate. A name may occur twice, and then its amounts add up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Features(Vec<Feature>);

#[derive(Clone, Debug)]
pub(crate) struct Feature {
    pub(crate) name: Cow<'static, str>,
    pub(crate) amount: f32,
}

/// Lines of a name, a tab and a weight, sorted by name. They are searched where they lie, so loading costs nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Weights {
    table: Cow<'static, str>,
    index: OnceLock<Cow<'static, [u8]>>,
}

impl Features {
    /// Records that something is so.
    pub(crate) fn note(&mut self, name: impl Into<Cow<'static, str>>) {
        self.add(name, 1.0);
    }

    pub(crate) fn add(&mut self, name: impl Into<Cow<'static, str>>, amount: f32) {
        if amount != 0.0 {
            self.0.push(Feature { name: name.into(), amount });
        }
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Feature> {
        self.0.iter()
    }
}

impl Weights {
    /// A table that ships, with the index that the build script made of it.
    pub(crate) fn shipped(table: &'static str, index: &'static [u8]) -> Self {
        Self { table: table.into(), index: Cow::Borrowed(index).into() }
    }

    #[cfg(any(test, feature = "fit"))]
    pub(crate) fn from_table(table: impl Into<Cow<'static, str>>) -> Self {
        Self { table: table.into(), index: OnceLock::new() }
    }

    #[cfg(any(test, feature = "fit"))]
    pub(crate) fn table(&self) -> &str {
        &self.table
    }

    pub(crate) fn score(&self, features: &Features) -> f32 {
        features.iter().map(|feature| self.of(&feature.name) * feature.amount).sum()
    }

    /// The weight of a feature; zero for one that was never seen.
    pub(crate) fn of(&self, name: &str) -> f32 {
        self.index().weight(name).unwrap_or_default()
    }

    fn index(&self) -> table::Index<'_> {
        table::Index::new(self.index.get_or_init(|| table::index(&self.table).into()))
    }

    /// The features whose names start with `heading`: the rest of each name, and the weight.
    pub(crate) fn under<'a>(&'a self, heading: &str) -> impl Iterator<Item = (&'a str, f32)> {
        let lines = self.index().rows(&self.table, heading).lines();
        let rows = lines.map_while(move |line| line.strip_prefix(heading)?.split_once('\t'));
        rows.map(|(rest, weight)| (rest, weight.trim().parse().unwrap_or_default()))
    }
}

/// Each score's share of the whole.
pub(crate) fn softmax(scores: &[f32]) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let total: f32 = scores.iter().map(|score| (score - best).exp()).sum();
    scores.iter().map(|score| (score - best).exp() / total).collect()
}

/// The chance that a score stands for, against a score of zero.
pub(crate) fn logistic(score: f32) -> f32 {
    1.0 / (1.0 + (-score).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_weight_of_a_table_is_found_and_no_other() {
        let weights = Weights::from_table("a\t1\na b\t-2.5\nab\t3\nzz\t0.25\n");
        let found = ["a", "a b", "ab", "zz", "", "aa", "z", "zzz"].map(|name| weights.of(name));
        assert_eq!(found, [1.0, -2.5, 3.0, 0.25, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(weights.under("a").collect::<Vec<_>>(), [("", 1.0), (" b", -2.5), ("b", 3.0)]);
    }

    /// The index keeps no names, so two could collide.
    #[test]
    fn each_shipped_weight_is_found_by_its_name() {
        for table in [include_str!("options/weights.tsv"), include_str!("tasks/weights.tsv")] {
            let weights = Weights::from_table(table);
            assert_eq!(weights.under("").find(|&(name, weight)| weights.of(name) != weight), None);
        }
    }
}
