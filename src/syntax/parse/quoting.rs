//! One word: its quotes, escapes, wildcards and variables.

use super::Parser;
use crate::syntax::{Part, Word, placeholder_name};

const SUBSTITUTION: &str = "command substitution";
const OPEN_QUOTE: &str = "a quote that is never closed";
/// Bounds every look-ahead, so that parsing stays linear.
const LOOK_AHEAD: usize = 200;
const NESTING_LIMIT: usize = 64;
const TOO_DEEP: &str = "nesting past the limit of 64 parentheses";

impl<'a> Parser<'a> {
    pub(super) fn word(&mut self) -> Word {
        let mut word = Word::default();
        while let Some(next) = self.rest.chars().next() {
            match next {
                '<' => match placeholder_name(self.ahead()) {
                    Some(name) => {
                        self.advance(name.len() + 2);
                        word.0.push(Part::Placeholder(name.to_owned()));
                    }
                    None => break,
                },
                ' ' | '\t' | '\n' | ';' | '&' | '|' | '>' => break,
                '\'' => self.single_quoted(&mut word),
                '"' => self.double_quoted(&mut word),
                '$' if self.rest.starts_with("$'") => self.escaped_text(&mut word),
                '$' | '`' => self.expansion(&mut word),
                '\\' => {
                    if !self.eat("\\\n") && self.eat("\\") && !self.rest.is_empty() {
                        word.push_text(self.next_character());
                    } else if self.rest.is_empty() {
                        self.refuse("a backslash with no next line");
                    }
                }
                '~' if word.0.is_empty() && self.rest[1..].chars().next().is_none_or(|c| "/ \t\n;&|<>".contains(c)) => {
                    self.advance(1);
                    word.0.push(Part::Home);
                }
                '*' | '?' => word.0.push(Part::Wildcard(self.advance(1).to_owned())),
                '[' if let Some(class) = self.bracketed(']') => {
                    word.0.push(Part::Wildcard(self.advance(class.len()).to_owned()))
                }
                _ => {
                    if matches!(next, '(' | ')') {
                        self.refuse("a parenthesis outside quotes");
                    }
                    word.push_text(self.next_character());
                }
            }
        }
        word
    }

    /// The plain text from here through `close`.
    fn bracketed(&self, close: char) -> Option<&'a str> {
        let end = self.ahead()[1..].find(|c: char| !c.is_alphanumeric() && !"!^-_.,:/".contains(c))? + 1;
        (end > 1 && self.rest[end..].starts_with(close)).then(|| &self.rest[..=end])
    }

    fn single_quoted(&mut self, word: &mut Word) {
        self.advance(1);
        match self.rest.find('\'') {
            Some(end) => word.push_text(&self.advance(end + 1)[..end]),
            None => {
                self.refuse(OPEN_QUOTE);
                word.push_text(self.rest_of_line());
            }
        }
    }

    fn double_quoted(&mut self, word: &mut Word) {
        self.advance(1);
        if self.eat("\"") {
            return word.push_text("");
        }
        while !self.eat("\"") {
            if self.rest.is_empty() {
                return self.refuse(OPEN_QUOTE);
            } else if self.rest.starts_with(['$', '`']) {
                self.expansion(word);
            } else if !self.eat("\\\n") {
                if self.rest.strip_prefix('\\').is_some_and(|rest| rest.starts_with(['$', '`', '"', '\\'])) {
                    self.advance(1);
                }
                word.push_text(self.next_character());
            }
        }
    }

    /// `$'…'`, the form in which control characters are shown.
    fn escaped_text(&mut self, word: &mut Word) {
        self.advance(2);
        word.push_text("");
        while !self.eat("'") {
            if self.rest.is_empty() {
                return self.refuse(OPEN_QUOTE);
            }
            let character = match self.next_character() {
                "\\" => match self.next_character() {
                    "n" => Some('\n'),
                    "t" => Some('\t'),
                    "r" => Some('\r'),
                    "x" => self.code_point(2),
                    "u" => self.code_point(4),
                    "U" => self.code_point(8),
                    other => other.chars().next().filter(|c| "\\'\"".contains(*c)),
                },
                other => other.chars().next(),
            };
            match character {
                Some(character) => word.push_text(character.encode_utf8(&mut [0; 4])),
                None => self.refuse("an unknown escape in `$'…'`"),
            }
        }
    }

    fn code_point(&mut self, digits: usize) -> Option<char> {
        let code = u32::from_str_radix(self.rest.get(..digits)?, 16).ok()?;
        self.advance(digits);
        char::from_u32(code)
    }

    fn expansion(&mut self, word: &mut Word) {
        if self.eat("`") {
            self.refuse(SUBSTITUTION);
            let end = self.rest.find(['`', '\n']).unwrap_or(self.rest.len());
            self.advance(end);
            self.eat("`");
        } else if self.eat("$(") {
            self.refuse(SUBSTITUTION);
            self.skip_parentheses();
        } else {
            let is_braced = self.eat("${") || !self.eat("$");
            let name = self.advance(variable_name(self.rest).len());
            if !name.is_empty() && (!is_braced || self.eat("}")) {
                word.0.push(Part::Variable(name.to_owned()));
            } else if is_braced || self.rest.starts_with(|c: char| c.is_ascii_digit() || "@*#?!$".contains(c)) {
                self.refuse("an expansion other than `$NAME`");
            } else {
                word.push_text("$");
            }
        }
    }

    pub(super) fn skip_parentheses(&mut self) {
        let mut depth = 1_usize;
        while depth > 0 && !self.rest.is_empty() {
            match self.next_character() {
                "(" if depth == NESTING_LIMIT => {
                    self.statement.unsupported = Some(TOO_DEEP);
                    self.rest = &self.rest[self.rest.len()..];
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
        }
    }

    fn ahead(&self) -> &'a str {
        &self.rest[..self.rest.floor_char_boundary(LOOK_AHEAD)]
    }
}

pub(super) fn variable_name(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    if text.starts_with(|c: char| c.is_ascii_digit()) { "" } else { &text[..end] }
}
