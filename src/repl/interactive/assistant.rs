//! Completion and colours for helpers, on top of those for commands and requests.

use std::ops::Range;
use std::sync::Arc;

use super::helpers::offered;
use crate::repl::commands::Commands;
use crate::repl::paths::{self, Quoting};
use crate::syntax::words;
use crate::terminal::input::{Assistant, Completion};
use crate::terminal::ui::Tone;

pub(super) struct WithHelpers {
    pub(super) commands: Commands,
    pub(super) providers: Vec<&'static str>,
    /// The names that `:tool` can add.
    pub(super) installed: Arc<dyn Fn() -> Vec<String> + Send + Sync>,
}

impl WithHelpers {
    /// The programs in use, and those on `PATH` once a name has been begun.
    fn tools(&self, typed: &str) -> Vec<String> {
        let start = typed.trim_start_matches(['+', '-']);
        let sign = &typed[..typed.len() - start.len()];
        let mut names: Vec<_> = self.commands.catalog.programs().map(str::to_owned).collect();
        if !start.is_empty() && sign != "-" {
            names.extend((self.installed)().into_iter().filter(|name| name.starts_with(start)));
        }
        names.sort_unstable();
        names.dedup();
        names.iter().map(|name| format!("{sign}{name}")).collect()
    }
}

impl Assistant for WithHelpers {
    fn complete(&self, typed: &str) -> Vec<Completion> {
        if typed.starts_with("cd ") {
            let current = words::take_current(&mut words::of_command(typed), typed.len());
            let found = paths::complete(&current, Quoting::Shell, &self.commands.workspace);
            return found.into_iter().filter(|row| row.is_partial).collect();
        }
        let Some(helper) = typed.strip_prefix(':') else { return self.commands.complete(typed) };
        let Some((name, rest)) = helper.split_once(' ') else {
            let fitting = offered(&self.providers).filter(|known| known.name.starts_with(helper));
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
                    .commands
                    .complete(rest)
                    .into_iter()
                    .map(|row| Completion { start: row.start + offset, ..row })
                    .collect();
            }
            "save-history" => return paths::complete(&current, Quoting::Prose, &self.commands.workspace),
            "provider" if !rest.trim_start().contains(' ') => owned(&self.providers),
            "tool" => self.tools(&current.text),
            "undo" | "redo" => owned(&["list", "skip", "purge"]),
            "context" => owned(&["clear"]),
            _ => Vec::new(),
        };
        let fitting = names.into_iter().filter(|name| name.starts_with(&current.text));
        fitting.map(|text| Completion { start: current.span.start, text, ..Completion::default() }).collect()
    }

    fn highlight(&self, line: &str, cursor: usize) -> Vec<(Range<usize>, Tone)> {
        let Some(helper) = line.strip_prefix(':') else { return self.commands.highlight(line, cursor) };
        let (name, rest) = helper.split_once(' ').unwrap_or((helper, ""));
        let names = offered(&self.providers).map(|known| known.name).chain(["exit", "quit"]);
        let is_known = names.into_iter().any(|known| known == name || name == helper && known.starts_with(name));
        let mut spans = vec![(0..name.len() + 1, if is_known { Tone::Accent } else { Tone::Danger })];
        if name == "explain" {
            let offset = line.len() - rest.len();
            let inner = self.commands.highlight(rest, cursor.saturating_sub(offset));
            spans.extend(inner.into_iter().map(|(span, tone)| (span.start + offset..span.end + offset, tone)));
        }
        spans
    }
}
