//! Finishes half-written statements, which would make the parser swallow the definitions after them.
//!
//! Invariant: every line keeps its number.

/// Each unclosed statement is read to the end of what it might hold, so their number is bounded.
const MAX_UNCLOSED: usize = 100;
const HEADERS: [&str; 12] =
    ["def", "class", "if", "elif", "else", "for", "while", "with", "try", "except", "finally", "async"];
/// No line inside brackets starts with one of these.
const STATEMENT_ONLY: [&str; 14] = [
    "def", "class", "return", "import", "try", "except", "finally", "while", "with", "raise", "pass", "del", "assert",
    "elif",
];

/// The lines of one statement that have been read so far, without comments.
#[derive(Default)]
struct Statement {
    code: String,
    closers: Vec<char>,
    quote: Option<&'static str>,
    has_colon: bool,
    is_continued: bool,
}

/// `source` with its brackets and strings closed, and with the colons and last operands that it lacks.
pub(in crate::graph::lang) fn repair(source: &str) -> String {
    let lines: Vec<_> = source.lines().collect();
    let (mut repaired, mut rest, mut unclosed) = (String::with_capacity(source.len()), &lines[..], 0);
    while !rest.is_empty() && unclosed < MAX_UNCLOSED {
        let (mut statement, mut length) = Statement::read(rest);
        if statement.is_open() {
            unclosed += 1;
            let meant = if statement.quote.is_some() { 1 } else { extent(&rest[..length]) };
            (statement, length) = Statement::read(&rest[..meant]);
        }
        repaired.extend([&statement.finish(), "\n"]);
        rest = &rest[length..];
    }
    repaired + &rest.join("\n")
}

fn first_word(line: &str) -> &str {
    line.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

fn starts_statement(line: &str) -> bool {
    let line = line.trim_start();
    STATEMENT_ONLY.contains(&first_word(line.strip_prefix("async ").unwrap_or(line)))
        || line.strip_prefix('@').is_some_and(|name| name.starts_with(char::is_alphabetic))
}

/// How many of `lines` an unclosed statement was meant to have, going by indentation.
fn extent(lines: &[&str]) -> usize {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_header = HEADERS.contains(&first_word(lines[0]));
    let mut length = 1;
    for (at, line) in lines.iter().enumerate().skip(1) {
        let text = line.trim();
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        let is_inside = indent(line) > indent(lines[0]) || text.starts_with([')', ']', '}']);
        if !is_inside || is_header && lines[length - 1].trim_end().ends_with(':') {
            break;
        }
        length = at + 1;
    }
    length
}

impl Statement {
    /// The first statement, and the number of its lines.
    fn read(lines: &[&str]) -> (Self, usize) {
        let mut statement = Self::default();
        statement.add(lines[0]);
        for (at, line) in lines.iter().enumerate().skip(1) {
            if !statement.is_open() || statement.quote.is_none() && starts_statement(line) {
                return (statement, at);
            }
            statement.code.push('\n');
            statement.add(line);
        }
        (statement, lines.len())
    }

    fn is_open(&self) -> bool {
        !self.closers.is_empty() || self.quote.is_some() || self.is_continued
    }

    fn add(&mut self, line: &str) {
        let mut rest = line;
        self.is_continued = false;
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            match (self.quote, first) {
                (_, '\\') => {
                    self.is_continued = rest.len() == 1;
                    length += rest[1..].chars().next().map_or(0, char::len_utf8);
                }
                (Some(quote), _) if rest.starts_with(quote) => (self.quote, length) = (None, quote.len()),
                (Some(_), _) => {}
                (None, '#') => break,
                (None, '"' | '\'') => {
                    self.quote = ["\"\"\"", "\'\'\'", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
                    length = self.quote.map_or(1, str::len);
                }
                (None, '(') => self.closers.push(')'),
                (None, '[') => self.closers.push(']'),
                (None, '{') => self.closers.push('}'),
                (None, ')' | ']' | '}') => {
                    self.code.extend(self.closers.pop());
                    rest = &rest[1..];
                    continue;
                }
                (None, _) => self.has_colon |= first == ':' && self.closers.is_empty(),
            }
            self.code.push_str(&rest[..length]);
            rest = &rest[length..];
        }
        self.code.extend(self.quote.take_if(|quote| quote.len() == 1 && !self.is_continued));
    }

    fn finish(self) -> String {
        let needs_colon = HEADERS.contains(&first_word(&self.code)) && !self.has_colon;
        let mut code = self.code + self.quote.unwrap_or_default();
        code.truncate(code.trim_end_matches(|c| " \t\\".contains(c) || needs_colon && c == ':').len());
        let ends_in_dot =
            code.strip_suffix('.').is_some_and(|start| !start.ends_with(|c: char| c == '.' || c.is_numeric()));
        if ends_in_dot
            || code.ends_with(['=', '+', '-', '*', '/', '%', '|', '&', '<', '>']) && first_word(&code) != "from"
        {
            code.push_str("__");
        }
        code.extend(self.closers.into_iter().rev().chain(needs_colon.then_some(':')));
        code
    }
}
