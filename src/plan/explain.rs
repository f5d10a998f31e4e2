//! What each word of a step means, from its manifest.

use super::Step;
use super::grammar::{self, Token};
use crate::manifest::Catalog;
use crate::syntax::{placeholder_name, quote};

/// Words that belong together, and their meaning.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Meaning {
    pub(crate) words: String,
    pub(crate) meaning: String,
}

/// The command, then each argument in the order of the line.
pub(crate) fn explain(step: &Step, catalog: &Catalog) -> Vec<Meaning> {
    let Some(manifest) = step.argv().first().and_then(|program| catalog.manifest(program)) else { return Vec::new() };
    let tokens: Vec<_> = step.actual.iter().map(|text| Token { text: text.clone(), is_open: false }).collect();
    let reading = grammar::read(manifest, &tokens);
    let show = |at: usize| match &step.argv()[at] {
        word if placeholder_name(word).is_some() || word.starts_with('$') => word.clone(),
        word => quote(word),
    };
    let mut rows = vec![(0, manifest.title(&reading.path), reading.command().description.clone())];
    for binding in &reading.bindings {
        let is_clustered = reading.bindings.iter().filter(|other| other.at == binding.at).count() > 1;
        let first = if is_clustered { binding.argument.name.clone() } else { show(binding.at) };
        let values = binding.values.iter().filter(|(at, _)| *at != binding.at).map(|(at, _)| show(*at));
        let argument = binding.argument;
        let meaning = match argument.name.trim_start_matches('-') {
            _ if !argument.help.is_empty() => &argument.help,
            // A word says something by itself, and a letter does not.
            letter if letter.len() == 1 => argument.value_name.as_deref().unwrap_or("its help does not describe it"),
            word => word,
        };
        rows.push((binding.at, std::iter::once(first).chain(values).collect::<Vec<_>>().join(" "), meaning.to_owned()));
    }
    let unverified = reading.unverified.iter().filter_map(|doubt| doubt.at);
    rows.extend(unverified.map(|at| (at, show(at), "not in the manifest".to_owned())));
    rows.sort_by_key(|row| row.0);
    rows.into_iter().map(|(_, words, meaning)| Meaning { words, meaning }).collect()
}
