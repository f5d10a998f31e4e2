//! From text to statements. shlex would split the words, but it forgets which were quoted and knows no operators.

use std::mem::take;

use super::braces::{self, Allowance};
use super::{Part, Simple, Statement, Word, placeholder_name};

const KEYWORDS: &[&str] = &["if", "for", "while", "until", "case", "function", "{"];
const SUBSTITUTION: &str = "command substitution";
const ERRORS_TWICE: &str = "a second redirection of the error output";
const OPEN_QUOTE: &str = "a quote that is never closed";
/// Bounds every look-ahead, so that parsing stays linear.
const LOOK_AHEAD: usize = 200;
const NESTING_LIMIT: usize = 64;
const TOO_DEEP: &str = "nesting past the limit of 64 parentheses";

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

    fn ahead(&self) -> &'a str {
        &self.rest[..self.rest.floor_char_boundary(LOOK_AHEAD)]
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

    fn skip_here_document(&mut self) {
        let Some(end) = self.here_document.take() else { return };
        while !self.rest.is_empty() && self.rest_of_line().trim() != end {
            self.eat("\n");
        }
    }

    fn redirection(&mut self) {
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

    fn error_redirection(&mut self) {
        let appends = self.eat("2>>") || !self.eat("2>");
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        let file = self.file();
        if self.command.stderr.replace(file).is_some() || self.command.merges_stderr {
            self.refuse(ERRORS_TWICE);
        }
        self.command.append_stderr = appends;
    }

    fn merge_stderr(&mut self) {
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

    fn word(&mut self) -> Word {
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

    fn skip_parentheses(&mut self) {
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
}

impl Statement {
    /// Unlike other unsupported syntax, this changes the meaning of the lines around it.
    pub(crate) const CONTROL_FLOW: &str = "a loop or a condition";
}

fn variable_name(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    if text.starts_with(|c: char| c.is_ascii_digit()) { "" } else { &text[..end] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        let statements = parse(text);
        assert_eq!(statements.iter().map(Statement::to_string).collect::<Vec<_>>(), expected);
        assert_eq!(statements.iter().find_map(|statement| statement.unsupported), None);
    }

    #[test]
    fn hash_inside_a_word_is_not_a_comment() {
        check("cp h#1.csv out.csv # it's a copy", &["cp h#1.csv out.csv"]);
        assert_eq!(parse("# first\ncp a b # second")[0].comment, "first second");
    }

    #[test]
    fn operators_are_never_arguments() {
        check("a 1&&b 2;c<in|d>>out\ne |\n f", &["a 1", "b 2", "c < in | d >> out", "e | f"]);
        check(r#"a '|' "&&" \; ''"#, &["a '|' '&&' ';' ''"]);
    }

    #[test]
    fn a_backslash_continues_the_line() {
        check("a \\\r\n  b\\\nc", &["a bc"]);
    }

    #[test]
    fn only_unquoted_parts_expand() {
        check(r#"a ~/x "~/x" *.nc '*.nc' "$A b" '$A' ${A}b x$"#, &["a ~/x '~/x' *.nc '*.nc' ${A}' b' '$A' ${A}b 'x$'"]);
    }

    #[test]
    fn a_name_in_angle_brackets_is_a_placeholder_and_no_redirection() {
        let statements = parse("a --to <output file> u:<secret>@h <in >out");
        let command = &statements[0].commands[0];
        assert_eq!(command.words.iter().flat_map(Word::placeholders).collect::<Vec<_>>(), ["output file", "secret"]);
        assert_eq!(command.stdout, Some(Word::literal("out")));
    }

    #[test]
    fn hidden_characters_are_spelled_out() {
        check("a 'x\u{202e}\x1b\ny'", &[r"a $'x\u202e\x1b\ny'"]);
    }

    #[test]
    fn braces_expand_as_in_bash() {
        check(
            "a x{,.bak} {b,c{1,2}}/'{d,e}' {} {f} @{u}..",
            &["a x x.bak 'b/{d,e}' 'c1/{d,e}' 'c2/{d,e}' '{}' '{f}' '@{u}..'"],
        );
        check(
            r#"a {08..10} {3..-1..2} {a..c} {"x y",*.z} ${A},{,}"#,
            &["a 08 09 10 3 1 -1 a b c 'x y' *.z ${A}, ${A},"],
        );
    }

    #[test]
    fn the_error_output_can_be_redirected() {
        check(
            "a 2>/dev/null | b 2>> e; c >o 2>&1; d &>o; e |& f x2 1>o <i",
            &["a 2> /dev/null | b 2>> e", "c > o 2>&1", "d > o 2>&1", "e 2>&1 | f x2 < i > o"],
        );
    }

    #[test]
    fn nesting_and_expansion_end_at_a_named_limit() {
        for text in ["$(".repeat(20_000), "{a,b}".repeat(30), "{a,".repeat(20_000), "{1..99999999999}".to_owned()] {
            let statements = parse(&format!("a {text}"));
            assert!(statements[0].unsupported.is_some_and(|what| what.contains("the limit of")), "{}", &text[..9]);
        }
    }

    #[test]
    fn other_syntax_is_recorded_on_one_statement() {
        for text in [
            "a $(b; c)",
            "a `b`",
            "a \"$(b)\"",
            "a <(b)",
            "X=1",
            "a || b",
            "a &",
            "a 3>x",
            "a 2>&1 >x",
            "a 2>x 2>y",
            "a >&2",
            "a 'b",
            "a \"b",
            "(a)",
            "a >{x,y}",
            "a ${X:-y}",
            "a $1",
            "a |",
            "a >",
            "a <<END\nb\nEND",
            "a \\",
        ] {
            let statements = parse(text);
            assert!(statements.len() == 1 && statements[0].unsupported.is_some(), "{text}: {statements:?}");
        }
    }
}
