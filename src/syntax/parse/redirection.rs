//! `<`, `>`, `2>` and their kin.

use super::Parser;
use crate::syntax::{Word, braces};

const ERRORS_TWICE: &str = "a second redirection of the error output";

impl Parser<'_> {
    pub(super) fn skip_here_document(&mut self) {
        let Some(end) = self.here_document.take() else { return };
        while !self.rest.is_empty() && self.rest_of_line().trim() != end {
            self.eat("\n");
        }
    }

    pub(super) fn redirection(&mut self) {
        let operator =
            ["<<<", "<<-", "<<", ">>", ">&", "<&", "<(", ">(", "<", ">"].into_iter().find(|text| self.eat(text));
        if let Some("<(" | ">(") = operator {
            self.refuse("process substitution");
            return self.skip_parentheses();
        }
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        let file = self.file();
        match operator {
            _ if file.0.is_empty() => {}
            Some(">" | ">>") if self.command.merges_stderr => self.refuse("`2>&1` in front of `>`"),
            Some("<") if self.command.stdin.is_none() => self.command.stdin = Some(file),
            Some(">" | ">>") if self.command.stdout.is_none() => {
                (self.command.stdout, self.command.append) = (Some(file), operator == Some(">>"));
            }
            Some("<<" | "<<-") => {
                self.refuse("a here-document");
                self.here_document = Some(file.text());
            }
            _ => self.refuse("a redirection other than one `<` and one `>` or `>>`"),
        }
    }

    pub(super) fn error_redirection(&mut self) {
        let appends = self.eat("2>>") || !self.eat("2>");
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        let file = self.file();
        if self.command.stderr.replace(file).is_some() || self.command.merges_stderr {
            self.refuse(ERRORS_TWICE);
        }
        self.command.append_stderr = appends;
    }

    pub(super) fn merge_stderr(&mut self) {
        if self.command.stderr.is_some() || self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            self.refuse(ERRORS_TWICE);
        }
        self.command.merges_stderr = true;
    }

    /// The word after a redirection's operator.
    fn file(&mut self) -> Word {
        let before = self.rest;
        let file = self.word();
        if file.0.is_empty() {
            self.refuse("a redirection with no file");
        } else if braces::expand(&before[..before.len() - self.rest.len()], &mut self.allowance) != Ok(None) {
            self.refuse("a redirection to several files");
        }
        file
    }
}
