//! Scores for the records that a store found. They are computed here so that every store ranks alike.

use std::collections::HashMap;

use crate::memory::store::{Matches, Position};
use crate::memory::{Record, Time};

// Anserini's BM25 defaults. Records are short, and a longer one mostly says more, so length weighs less than in FTS5.
const SATURATION: f64 = 0.9;
const LENGTH_WEIGHT: f64 = 0.4;
/// Records made one after the other are often about one thing, so a match lends this share to a match beside it.
const NEIGHBOUR_SHARE: f64 = 0.3;
/// Reciprocal rank fusion's usual constant.
const FUSION: f64 = 60.0;

pub(super) struct Scored {
    pub(super) position: Position,
    pub(super) record: Record,
    pub(super) score: f64,
}

/// BM25's weight for a term that `holders` of `total` records hold.
pub(in crate::memory) fn rarity(holders: usize, total: usize) -> f64 {
    ((total.saturating_sub(holders) as f64 + 0.5) / (holders as f64 + 0.5)).ln_1p()
}

/// BM25's weight for a term that a record holds `repeats` times, if it is `length` times as long as is usual.
pub(in crate::memory) fn relevance(repeats: f64, length: f64) -> f64 {
    repeats * (SATURATION + 1.0) / (repeats + SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * length))
}

pub(super) fn by_terms(terms: &[String], matches: Matches) -> Vec<Scored> {
    let Matches { candidates, frequencies, total } = matches;
    let rarities: Vec<f64> = frequencies.iter().map(|holders| rarity(*holders, total)).collect();
    let length = |text: &str| text.split(' ').count() as f64;
    let usual = candidates.iter().map(|(.., text)| length(text)).sum::<f64>() / candidates.len() as f64;
    let slots: HashMap<&str, usize> = terms.iter().map(String::as_str).zip(0..).collect();
    let bm25 = |text: &str| -> f64 {
        let mut counts = vec![0.0; terms.len()];
        text.split(' ').filter_map(|term| slots.get(term)).for_each(|&slot| counts[slot] += 1.0);
        let length = length(text) / usual;
        counts.iter().zip(&rarities).map(|(count, rarity)| rarity * relevance(*count, length)).sum()
    };
    let own: HashMap<Position, f64> = candidates.iter().map(|(position, _, text)| (*position, bm25(text))).collect();
    let scored = candidates.into_iter().map(|(position, record, _)| {
        let [before, score, after] = [-1, 0, 1].map(|step| own.get(&(position + step)).copied().unwrap_or_default());
        Scored { position, record, score: score + NEIGHBOUR_SHARE * before.max(after) }
    });
    scored.collect()
}

/// From 1 for a new record down towards a half, so that age orders equals and buries nothing.
pub(super) fn freshness(updated: Time, now: Time, half_life_days: f64) -> f64 {
    let days = (now - updated).as_seconds_f64().max(0.0) / 86_400.0;
    0.5 + 0.5 * 0.5_f64.powf(days / half_life_days)
}

/// Best first, and the newer of equals.
pub(super) fn sort(list: &mut [Scored]) {
    list.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.position.cmp(&a.position)));
}

/// One sorted list from several, by rank alone, since their scores share no scale.
pub(super) fn fuse(lists: [Vec<Scored>; 2]) -> Vec<Scored> {
    let mut fused: HashMap<Position, Scored> = HashMap::new();
    for (scored, rank) in lists.into_iter().flat_map(|list| list.into_iter().zip(1_u32..)) {
        fused.entry(scored.position).or_insert(Scored { score: 0.0, ..scored }).score +=
            1.0 / (FUSION + f64::from(rank));
    }
    let mut fused: Vec<_> = fused.into_values().collect();
    sort(&mut fused);
    fused
}
