//! Requests about text that was piped in.

use super::{Event, REQUEST_LIMIT, Session};
use crate::plan::Draft;
use crate::syntax::{Word, quote, words};

impl Session {
    /// The event that starts a turn for `request`, when its input lies in the file at `path`. A model is shown `excerpt`.
    pub(crate) fn with_input(&mut self, request: String, path: &str, excerpt: &str) -> Event {
        self.context.piped_file = Some(path.to_owned());
        if self.provider.is_some() {
            self.context.piped = format!("(It is saved as {}.)\n{excerpt}", quote(path));
            return Event::Request(request);
        } else if request.len() > REQUEST_LIMIT {
            return Event::Request(request);
        } else if self.planner().is_typed(&request) {
            return Event::Draft(Box::new(reading(path, &request)));
        }
        let names_file = |word: &words::Piece| word.text.contains('.') && self.workspace.has(&word.text);
        if words::of_prose(&request).iter().any(names_file) {
            return Event::Request(request);
        }
        // Not every request is about its input.
        let about_input = format!("{} in {}", request.trim_end_matches(['?', '.']), quote(path));
        let is_sure = |request: &str| self.planner().brief(true).plan(request).is_sure();
        Event::Request(if is_sure(&about_input) || !is_sure(&request) { about_input } else { request })
    }
}

/// A command `line` that reads the file, as it would a pipe in a shell.
fn reading(path: &str, line: &str) -> Draft {
    let mut draft = Draft::parse(line);
    let mut firsts = draft.statements.iter_mut().filter_map(|statement| statement.commands.first_mut());
    if let Some(command) = firsts.find(|command| command.words.first().is_some_and(|word| word.text() != "cd")) {
        command.stdin.get_or_insert(Word::literal(path));
    }
    draft
}
