//! How much a file matters to the rest.

use std::collections::BTreeMap;

use crate::graph::link::{Linked, Source, Target};

const DAMPING: f64 = 0.85;
const ROUNDS: usize = 30;

/// PageRank over the certain edges between files, scaled so that an average file has about 1.
pub(super) fn rank(sources: &[Source<'_>], linked: &[Linked]) -> Vec<f64> {
    let shares: Vec<Vec<(usize, f64)>> = (0..).zip(linked).map(|(file, linked)| shares(file, linked)).collect();
    // Tests use much and are used by nothing, so they get a small say.
    let base: Vec<_> = sources.iter().map(|source| if source.facts.defs[0].is_test { 0.1 } else { 1.0 }).collect();
    let mut ranks = base.clone();
    for _ in 0..ROUNDS {
        let mut next: Vec<_> = base.iter().map(|base| base * (1.0 - DAMPING)).collect();
        for (rank, shares) in ranks.iter().zip(&shares) {
            shares.iter().for_each(|&(target, share)| next[target] += DAMPING * rank * share);
        }
        ranks = next;
    }
    // A file that only passes names on tells a reader little.
    let substance = |source: &Source<'_>| {
        let definitions = source.facts.defs.iter().filter(|def| !def.kind.is_variable());
        (definitions.count() as f64).ln().max(0.1)
    };
    let ranks: Vec<_> = ranks.iter().zip(sources).map(|(rank, source)| rank * substance(source)).collect();
    let mean = ranks.iter().sum::<f64>() / ranks.len() as f64;
    ranks.iter().map(|rank| rank / mean).collect()
}

fn shares(file: u32, linked: &Linked) -> Vec<(usize, f64)> {
    let mut counts = BTreeMap::new();
    for edge in linked.edges.iter().filter(|edge| !edge.guess) {
        if let Target::Own(target) = edge.to
            && target.file != file
        {
            *counts.entry(target.file as usize).or_insert(0.0_f64) += 1.0;
        }
    }
    let total: f64 = counts.values().map(|count| count.sqrt()).sum();
    counts.into_iter().map(|(target, count)| (target, count.sqrt() / total)).collect()
}
