//! From text to statements. shlex would split the words, but it forgets which were quoted and knows no operators.

mod quoting;
mod redirection;
#[cfg(test)]
mod tests;

use std::mem::take;

use self::quoting::variable_name;
use super::braces::{self, Allowance};
use super::{Simple, Statement, placeholder_name};

const KEYWORDS: &[&str] = &["if", "for", "while", "until", "case", "function", "{"];

/// Every statement in `text`, in order.
pub(crate) fn parse(text: &str) -> Vec<Statement> {
    let text = text.replace("\r\n", "\n");
    let mut parser = Parser { rest: &text, start: &text, ..Parser::default() };
    while !parser.rest.is_empty() {
        parser.step();
    }
    parser.end_statement(0);
    parser.statements
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    /// The text from the present statement's first word on.
    start: &'a str,
    statements: Vec<Statement>,
    statement: Statement,
    command: Simple,
    /// The word that ends a here-document, whose lines are data and not commands.
    here_document: Option<String>,
    allowance: Allowance,
}

impl<'a> Parser<'a> {
    fn step(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        if self.is_blank() {
            self.start = self.rest;
        }
        if self.rest.is_empty() || self.eat("\\\n") {
        } else if self.rest.starts_with('#') {
            self.comment();
        } else if self.eat("\n") {
            if !self.awaits_command() {
                self.end_statement(1);
            }
            self.skip_here_document();
        } else if self.eat("&&") {
            self.statement.is_condition = !self.is_blank();
            self.end_statement(2);
        } else if self.eat(";") {
            self.end_statement(1);
        } else if self.eat("||") {
            self.refuse("`||`");
            self.end_command();
        } else if self.eat("|&") {
            self.merge_stderr();
            self.end_command();
        } else if self.rest.starts_with("&>") {
            self.advance(1);
            self.redirection();
            self.merge_stderr();
        } else if self.eat("2>&1") {
            self.merge_stderr();
        } else if self.rest.starts_with("2>") {
            self.error_redirection();
        } else if self.rest.starts_with("1>") {
            self.advance(1);
            self.redirection();
        } else if self.eat("|") {
            self.end_command();
        } else if self.eat("&") {
            self.refuse("`&`");
            self.end_command();
        } else if self.rest.starts_with(['<', '>']) && placeholder_name(self.rest).is_none() {
            self.redirection();
        } else {
            self.push_word();
        }
    }

    fn is_blank(&self) -> bool {
        self.statement.commands.is_empty() && self.statement.unsupported.is_none() && self.command == Simple::default()
    }

    fn awaits_command(&self) -> bool {
        !self.statement.commands.is_empty() && self.command == Simple::default() && self.statement.unsupported.is_none()
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn next_character(&mut self) -> &'a str {
        self.advance(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    fn rest_of_line(&mut self) -> &'a str {
        self.advance(self.rest.find('\n').unwrap_or(self.rest.len()))
    }

    fn refuse(&mut self, what: &'static str) {
        self.statement.unsupported.get_or_insert(what);
    }

    fn comment(&mut self) {
        let line = self.rest_of_line();
        if !line.starts_with("#!") {
            let separator = if self.statement.comment.is_empty() { "" } else { " " };
            self.statement.comment.extend([separator, line.trim_start_matches('#').trim()]);
        }
        if !self.awaits_command() {
            self.end_statement(line.len());
        }
    }

    fn end_command(&mut self) {
        if self.command.words.is_empty() && !self.command.assignments.is_empty() {
            self.refuse("`NAME=value` with no command");
        } else if self.command.words.is_empty() {
            self.refuse("an operator with no command beside it");
        }
        self.statement.commands.push(take(&mut self.command));
    }

    /// `terminator` is the length of what has just been read but is no part of the statement.
    fn end_statement(&mut self, terminator: usize) {
        if !self.is_blank() {
            self.end_command();
            self.statement.source = self.start[..self.start.len() - self.rest.len() - terminator].trim().to_owned();
            self.statements.push(take(&mut self.statement));
        }
    }

    fn push_word(&mut self) {
        let before = self.rest;
        let word = self.word();
        let written = &before[..before.len() - self.rest.len()];
        let is_first = self.command.words.is_empty();
        if is_first && written.split_once('=').is_some_and(|(name, _)| !name.is_empty() && variable_name(name) == name)
        {
            return self.command.assignments.push(word);
        } else if is_first && KEYWORDS.contains(&written) {
            self.refuse(Statement::CONTROL_FLOW);
        } else if self.rest.starts_with(['<', '>']) && written.bytes().all(|byte| byte.is_ascii_digit()) {
            self.refuse("a redirection of a numbered stream");
        }
        match braces::expand(written, &mut self.allowance) {
            Ok(None) => self.command.words.push(word),
            Ok(Some(choices)) => choices.iter().for_each(|choice| self.push_choice(choice)),
            Err(limit) => {
                self.refuse(limit);
                self.command.words.push(word);
            }
        }
    }

    /// Adds one of the words that braces stand for.
    fn push_choice(&mut self, written: &str) {
        let mut parser = Parser { rest: written, ..Parser::default() };
        self.command.words.push(parser.word());
        parser.statement.unsupported.into_iter().for_each(|what| self.refuse(what));
    }
}

impl Statement {
    /// Unlike other unsupported syntax, this changes the meaning of the lines around it.
    pub(crate) const CONTROL_FLOW: &str = "a loop or a condition";
}
