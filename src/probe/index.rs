//! What each installed program is for, to choose among them.
//!
//! Invariant: building it runs no unknown program. It is a cache: one that cannot be used is made again.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Installed, cache};
use crate::manifest::{Overlay, Source, shipped};
use crate::sys::files::{self, Access};
use crate::text::terms;

const FORMAT_VERSION: u32 = 1;
const SIZE_LIMIT: u64 = 32 << 20;
/// BM25's k1 and b.
const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.5;
/// Among thousands of programs, the everyday ones are the likelier.
const KNOWN_FACTOR: f32 = 1.2;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Index {
    format_version: u32,
    /// The release, the folders of PATH and the programs learned so far.
    made_from: Vec<String>,
    /// Each program that can be checked, and the distinct stems of what is said about it.
    programs: BTreeMap<String, String>,
}

impl Index {
    pub(super) fn of(installed: &Installed) -> Self {
        let learned = installed.cache().into_iter().flat_map(cache::programs);
        let learned: BTreeSet<_> = learned.filter(|name| !shipped::has(name)).collect();
        let release = concat!(env!("CARGO_PKG_VERSION"), "+", env!("IMPORTER_DIGEST")).to_owned();
        let folders = installed.folders().iter().map(|folder| crate::sys::cache::mark(folder));
        let made_from: Vec<_> = folders.chain([release]).chain(learned.iter().cloned()).collect();
        let path = installed.cache().map(|folder| folder.join("index.json"));
        let stored = path.as_ref().and_then(|path| files::read_text(path, SIZE_LIMIT).ok());
        let stored = stored.and_then(|text| serde_json::from_str::<Self>(&text).ok());
        if let Some(stored) = stored.filter(|it| it.format_version == FORMAT_VERSION && it.made_from == made_from) {
            return stored;
        }
        let entry = |name: String| {
            let text = describe(&name, learned.contains(&name), installed)?;
            Some((name, Vec::from_iter(stems(&text)).join(" ")))
        };
        let programs = installed.names().into_par_iter().filter_map(entry).collect();
        let index = Self { format_version: FORMAT_VERSION, made_from, programs };
        if let (Some(path), Ok(text)) = (path, serde_json::to_string(&index)) {
            // If this fails, the index is only made again.
            let _ = files::write_atomic(&path, text, Access::Private);
        }
        index
    }

    /// The programs that share a word with `request`, best first. A program's name counts as a word of its own, and so
    /// does a name that the index lacks if that program `can_be_learned`.
    pub(super) fn rank(&self, request: &str, can_be_learned: impl Fn(&str) -> bool) -> Vec<String> {
        let total = self.programs.len() as f32;
        let length = |text: &str| text.split(' ').count() as f32;
        let usual_length = self.programs.values().map(|text| length(text)).sum::<f32>() / total;
        let rarity = |holders: usize| (1.0 + total / (holders as f32 + 0.5)).ln();
        let holders = |stem: &str| -> Vec<_> {
            self.programs
                .iter()
                .filter(|(_, text)| text.contains(stem) && text.split(' ').any(|it| it == stem))
                .collect()
        };
        let mut scores = BTreeMap::<&str, f32>::new();
        for stem in stems(request) {
            let holders = holders(&stem);
            for (name, text) in &holders {
                let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * length(text) / usual_length);
                *scores.entry(name).or_default() += rarity(holders.len()) * (SATURATION + 1.0) / (1.0 + damping);
            }
        }
        let lower = request.to_lowercase();
        let typed: BTreeSet<_> = request
            .split_whitespace()
            .chain(lower.split_whitespace())
            .map(|word| word.trim_matches(|c| "`'\",:;?!".contains(c)))
            .collect();
        for name in typed.into_iter().filter(|word| !terms::is_stop_word(word)) {
            // `file` and `size` are names, and ordinary words too.
            if self.programs.contains_key(name) || can_be_learned(name) {
                *scores.entry(name).or_default() += rarity(holders(&terms::stem(name)).len());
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
