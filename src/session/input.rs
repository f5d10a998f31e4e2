//! Requests about text that was piped in.

use super::{Event, REQUEST_LIMIT, Session};
use crate::plan::{Draft, Effect, Step};
use crate::syntax::{Simple, Statement, Word, quote, words};

impl Session {
    /// The event that starts a turn for `request`, when its input lies in the file at `path`. A model is shown `excerpt`.
    pub(crate) fn with_input(&mut self, request: String, path: &str, excerpt: &str) -> Event {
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
        let planned = |request: &str| self.planner().brief(true).plan(request);
        let plan = planned(&about_input);
        if !plan.is_sure() && planned(&request).is_sure() {
            Event::Request(request)
        } else if plan.steps().iter().any(|step| changes(step, path)) {
            Event::Draft(Box::new(printing(plan.draft().clone(), path)))
        } else {
            Event::Request(about_input)
        }
    }
}

/// Whether `step` writes the file at `path`, or one beside it.
fn changes(step: &Step, path: &str) -> bool {
    let is_writer = step.has_effect(Effect::Writes) || step.has_effect(Effect::Destructive);
    let names = if step.outputs.is_empty() { &step.actual } else { &step.outputs };
    is_writer && names.iter().any(|name| name.starts_with(path))
}

/// An edit of the file at `path`, made to print its result, since the file is about to go. Any other change is in doubt.
fn printing(mut draft: Draft, path: &str) -> Draft {
    let has_words = |command: &Simple, words: [&str; 2]| command.words.iter().map(Word::text).take(2).eq(words);
    let replaces_input = |statement: &Statement| matches!(&statement.commands[..], [only] if has_words(only, ["mv", &format!("{path}.tmp")]));
    let is_rewritten = draft.statements.last().is_some_and(replaces_input);
    let is_alone = draft.statements.len() == 1;
    match draft.statements.first_mut().and_then(|first| first.commands.last_mut()) {
        Some(command) if is_rewritten => {
            command.stdout = None;
            draft.statements.truncate(1);
        }
        Some(command)
            if is_alone && command.words[0].text() == "sed" && command.words.iter().any(|it| it.text() == "-i") =>
        {
            command.words.retain(|word| word.text() != "-i");
        }
        _ => draft.verdict.is_doubtful = true,
    }
    draft.statements.iter_mut().for_each(|statement| statement.source = statement.to_string());
    draft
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
