//! What each installed program is for, to choose among them.
//!
//! Invariant: building it runs no unknown program. It is a cache: one that cannot be used is made again.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{Installed, cache};
use crate::manifest::{Overlay, Source, shipped};
use crate::sys;
use crate::text::{table, terms};

const FORMAT_VERSION: u32 = 2;
/// Starts the row that says that a program is in the index. No stem has this sign.
const PROGRAM_MARK: char = '=';
/// BM25's k1 and b.
const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.5;
/// Among thousands of programs, the everyday ones are the likelier.
const KNOWN_FACTOR: f32 = 1.2;

/// Sorted rows, which are searched where they lie: one for each program that can be checked, and one for each stem of what
/// is said about them. A stem's row has `NAME/SCORE/` for each program that has it. The first row, with no name, has the
/// number of programs.
#[derive(Debug, Default)]
pub(super) struct Index(String);

/// Inverse document frequency.
fn rarity(programs: usize, holders: usize) -> f32 {
    (1.0 + programs as f32 / (holders as f32 + 0.5)).ln()
}

impl Index {
    pub(super) fn of(installed: &Installed) -> Self {
        let learned = installed.cache().into_iter().flat_map(cache::programs);
        let learned: BTreeSet<_> = learned.filter(|name| !shipped::has(name)).collect();
        let release = concat!(env!("CARGO_PKG_VERSION"), "+", env!("IMPORTER_DIGEST")).to_owned();
        let folders = installed.folders().iter().map(|folder| sys::cache::mark(folder));
        let made_from: Vec<_> = folders.chain([release]).chain(learned.iter().cloned()).collect();
        let stamp = serde_json::json!({ "format_version": FORMAT_VERSION, "made_from": made_from }).to_string() + "\n";
        let path = installed.cache().map(|folder| folder.join("index"));
        if let Some((mut bytes, start)) = path.as_ref().and_then(|path| sys::cache::load(path, &stamp)) {
            bytes.drain(..start);
            return Self(String::from_utf8(bytes).unwrap_or_default());
        }
        let entry = |name: String| {
            let text = describe(&name, learned.contains(&name), installed)?;
            Some((name, stems(&text)))
        };
        let names = installed.names().into_par_iter().filter(|name| !name.contains(char::is_control));
        let index = Self::new(&names.filter_map(entry).collect());
        if let Some(path) = path {
            // If this fails, the index is only made again.
            let _ = sys::cache::store(&path, &stamp, index.0.as_bytes());
        }
        index
    }

    /// Scores each program for each of its stems, by BM25.
    fn new(programs: &BTreeMap<String, BTreeSet<String>>) -> Self {
        let usual_length =
            programs.values().map(|stems| stems.len().max(1)).sum::<usize>() as f32 / programs.len() as f32;
        let mut holders = BTreeMap::<&str, Vec<(&str, usize)>>::new();
        for (name, stems) in programs {
            stems.iter().for_each(|stem| holders.entry(stem).or_default().push((name, stems.len())));
        }
        let mut rows = vec![format!("\t{}\n", programs.len())];
        rows.extend(programs.keys().map(|name| format!("{PROGRAM_MARK}{name}\t\n")));
        for (stem, holders) in &holders {
            let scored = |&(name, length): &(&str, usize)| {
                let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * length as f32 / usual_length);
                format!("{name}/{}/", rarity(programs.len(), holders.len()) * (SATURATION + 1.0) / (1.0 + damping))
            };
            rows.push(format!("{stem}\t{}\n", holders.iter().map(scored).collect::<String>()));
        }
        rows.sort_unstable();
        Self(rows.concat())
    }

    fn row(&self, name: &str) -> Option<&str> {
        table::from_line(&self.0, name).lines().next()?.strip_prefix(name)?.strip_prefix('\t')
    }

    /// Each program that has `stem`, with its score for that.
    fn holders(&self, stem: &str) -> impl Iterator<Item = (&str, f32)> + use<'_> {
        let mut fields = self.row(stem).unwrap_or_default().split('/');
        std::iter::from_fn(move || Some((fields.next()?, fields.next()?.parse().ok()?)))
    }

    /// The programs that share a word with `request`, best first. A program's name counts as a word of its own, and so
    /// does a name that the index lacks if that program `can_be_learned`.
    pub(super) fn rank(&self, request: &str, can_be_learned: impl Fn(&str) -> bool) -> Vec<String> {
        let total = self.row("").and_then(|count| count.parse().ok()).unwrap_or_default();
        let mut scores = BTreeMap::<&str, f32>::new();
        for stem in stems(request) {
            self.holders(&stem).for_each(|(name, score)| *scores.entry(name).or_default() += score);
        }
        let lower = request.to_lowercase();
        let typed: BTreeSet<_> = request
            .split_whitespace()
            .chain(lower.split_whitespace())
            .map(|word| word.trim_matches(|c| "`'\",:;?!".contains(c)))
            .collect();
        for name in typed.into_iter().filter(|word| !terms::is_stop_word(word)) {
            // `file` and `size` are names, and ordinary words too.
            if self.row(&format!("{PROGRAM_MARK}{name}")).is_some() || can_be_learned(name) {
                *scores.entry(name).or_default() += rarity(total, self.holders(&terms::stem(name)).count());
            }
        }
        let weighted = |(name, score)| (name, if shipped::has(name) { score * KNOWN_FACTOR } else { score });
        let mut ranked: Vec<(&str, f32)> = scores.into_iter().map(weighted).collect();
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        ranked.into_iter().map(|(name, _)| name.to_owned()).collect()
    }
}

/// What its man page, its overlay and its learned manifest say that a program is for. `None` if it has none of them.
fn describe(name: &str, is_learned: bool, installed: &Installed) -> Option<String> {
    let program = installed.find(name).ok()?;
    let manual = program.manuals().and_then(|manuals| manuals.summary(name));
    let overlay = Overlay::shipped(name).map(|overlay| overlay.summary());
    let learned = if is_learned { installed.cached(&program) } else { None };
    let learned = learned.and_then(|manifest| Some(manifest.command("")?.description.clone()));
    [manual, overlay, learned].into_iter().flatten().reduce(|all, more| format!("{all} {more}"))
}

fn stems(text: &str) -> BTreeSet<String> {
    let text = text.to_lowercase();
    terms::words(&text).filter(|word| !terms::is_stop_word(word)).map(terms::stem).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_word_a_short_summary_and_a_name_each_count() {
        let summaries =
            [("kiln", "fire pots"), ("oven", "fire bread rolls daily"), ("[", "test"), ("wheel", "turn pots")];
        let index = Index::new(&summaries.map(|(name, text)| (name.to_owned(), stems(text))).into());
        let rank = |request| index.rank(request, |name| name == "glaze");
        assert_eq!(rank("fire it"), ["kiln", "oven"]);
        assert_eq!(rank("fire the bread")[0], "oven");
        assert_eq!(rank("wheel or glaze"), ["glaze", "wheel"]);
        assert_eq!([rank("testing"), rank("tes zzz")], [vec!["["], vec![]]);
    }
}
