//! Completion and colours for helpers, on top of those for commands and requests.

use std::ops::Range;

use super::helpers::HELPERS;
use crate::cli::provider;
use crate::cli::repl::commands::Commands;
use crate::cli::repl::paths::{self, Quoting};
use crate::cli::repl::{Assistant, Completion, words};
use crate::cli::ui::Tone;

pub(super) struct WithHelpers(pub(super) Commands);

impl WithHelpers {
    /// The programs in use, and those on `PATH` once a name has been begun.
    fn tools(&self, typed: &str) -> Vec<String> {
        let start = typed.trim_start_matches(['+', '-']);
        let sign = &typed[..typed.len() - start.len()];
        let mut names: Vec<_> = self.0.catalog.programs().map(str::to_owned).collect();
        if !start.is_empty() && sign != "-" {
            let path = std::env::var_os("PATH").unwrap_or_default();
            let entries = std::env::split_paths(&path).filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
            names.extend(
                entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| name.starts_with(start)),
            );
        }
        names.sort_unstable();
        names.dedup();
        names.iter().map(|name| format!("{sign}{name}")).collect()
    }
}

impl Assistant for WithHelpers {
    fn complete(&self, typed: &str) -> Vec<Completion> {
        let Some(helper) = typed.strip_prefix(':') else { return self.0.complete(typed) };
        let Some((name, rest)) = helper.split_once(' ') else {
            let fitting = HELPERS.iter().filter(|known| known.name.starts_with(helper));
            return fitting
                .map(|known| Completion {
                    text: format!(":{}", known.name),
                    help: known.help.to_owned(),
                    ..Completion::default()
                })
                .collect();
        };
        let current = words::take_current(&mut words::of_prose(typed), typed.len());
        let offset = typed.len() - rest.len();
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        let names: Vec<String> = match name {
            "explain" => {
                return self
                    .0
                    .complete(rest)
                    .into_iter()
                    .map(|row| Completion { start: row.start + offset, ..row })
                    .collect();
            }
            "save-history" => return paths::complete(&current, Quoting::Prose, &self.0.workspace),
            "provider" if !rest.trim_start().contains(' ') => owned(&provider::names()),
            "tool" => self.tools(&current.text),
            "undo" => owned(&["list", "skip"]),
            "context" => owned(&["clear"]),
            _ => Vec::new(),
        };
        let fitting = names.into_iter().filter(|name| name.starts_with(&current.text));
        fitting.map(|text| Completion { start: current.span.start, text, ..Completion::default() }).collect()
    }

    fn highlight(&self, line: &str, cursor: usize) -> Vec<(Range<usize>, Tone)> {
        let Some(helper) = line.strip_prefix(':') else { return self.0.highlight(line, cursor) };
        let (name, rest) = helper.split_once(' ').unwrap_or((helper, ""));
        let names = HELPERS.iter().map(|known| known.name).chain(["exit", "quit"]);
        let is_known = names.into_iter().any(|known| known == name || name == helper && known.starts_with(name));
        let mut spans = vec![(0..name.len() + 1, if is_known { Tone::Accent } else { Tone::Danger })];
        if name == "explain" {
            let offset = line.len() - rest.len();
            let inner = self.0.highlight(rest, cursor.saturating_sub(offset));
            spans.extend(inner.into_iter().map(|(span, tone)| (span.start + offset..span.end + offset, tone)));
        }
        spans
    }
}
