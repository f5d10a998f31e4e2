//! Mending a program's name.

use super::slip::{self, Slip};
use super::{Change, Mender, knowledge};
use crate::manifest::shipped;
use crate::plan::manifest_for;
use crate::syntax::words::Piece;

/// Each name that is tried against the rest of the line may have to be learned.
const NAMES_TRIED: usize = 4;

impl Mender<'_> {
    pub(super) fn program(&self, words: &[Piece]) -> Option<Change> {
        let (word, typed) = (words.first()?, words.first()?.text.as_str());
        let is_known = |name: &str| self.catalog.offers(name) || knowledge("shell").any(|it| it == name);
        if is_known(typed) || self.is_open(word) || !typed.starts_with(char::is_alphanumeric) || typed.contains('=') {
            return self.script(word);
        }
        let rewritten = |text: String, reason| Change { span: word.span.clone(), text, reason, is_doubtful: false };
        if self.workspace.resolve(typed).is_file() && !typed.contains('/') && self.is_runnable(typed) {
            let reason = format!("`{typed}` is in this folder, which is not on PATH");
            return Some(rewritten(format!("./{}", &self.line[word.span.clone()]), reason));
        }
        let near = self.near_programs(words);
        let is_run_together = |&at: &usize| {
            let Some((program, rest)) = typed.split_at_checked(at).filter(|(it, _)| is_common(it)) else {
                return false;
            };
            let is_subcommand = || manifest_for(self.catalog, program).is_some_and(|it| it.command(rest).is_some());
            let is_option = rest.starts_with('-') && (rest.len() <= 4 || rest.starts_with("--"));
            is_known(program)
                && (is_option || rest.starts_with(['.', '/']) && self.workspace.has(rest) || is_subcommand())
        };
        match (2..typed.len().min(20)).find(is_run_together).filter(|_| near.is_empty()) {
            Some(at) if word.quote.is_none() && !self.line[word.span.clone()].contains('\\') => {
                let (program, rest) = typed.split_at(at);
                Some(rewritten(format!("{program} {rest}"), format!("a space is missing after `{program}`")))
            }
            _ if typed.contains('/') => self.script(word),
            _ => Change::to_nearest(word, typed, &near, "program"),
        }
    }

    /// The best names. Of several, those count that take the rest of the line, and then the common ones.
    fn near_programs(&self, words: &[Piece]) -> Vec<(Slip, String)> {
        let names =
            self.catalog.offered().into_iter().chain(knowledge("common").filter(|it| *it == "cd").map(Into::into));
        let mut near = slip::near(&words[0].text, names);
        // Short names lie close together, so a rare one needs a likely slip.
        near.retain(|(slip, name)| *slip <= Slip::NeighbourKey || is_common(name) || name.len() > 4);
        let rank = |slip: Slip, name: &str| (slip > Slip::NeighbourKey, !is_common(name), slip);
        near.sort_by_key(|(slip, name)| rank(*slip, name));
        near.truncate(NAMES_TRIED);
        if near.len() > 1 {
            let complaints = |name: &str| {
                let reading = manifest_for(self.catalog, name).map(|manifest| self.read(manifest, words));
                let lacks_subcommand = reading.as_ref().is_none_or(|reading| reading.path.is_empty());
                (lacks_subcommand, reading.map_or(1, |reading| 2 * reading.faults.len() + reading.unverified.len()))
            };
            near.sort_by_cached_key(|(_, name)| complaints(name));
        }
        near
    }

    /// A program that is named by its path.
    fn script(&self, word: &Piece) -> Option<Change> {
        let is_path = word.text.contains('/') && !word.text.contains('=') && !self.is_open(word);
        is_path.then(|| self.near_path(word, &word.text, false))?
    }

    fn is_runnable(&self, name: &str) -> bool {
        which::which(self.workspace.folder().join(name)).is_ok()
    }
}

fn is_common(program: &str) -> bool {
    shipped::has(program) || program == "zyra" || knowledge("common").any(|it| it == program)
}
