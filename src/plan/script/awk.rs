//! Reads an awk script token by token, looking for `system`, pipes and redirections.

use super::{Brackets, Doubt, after_delimited};

/// Keywords that an expression or a statement follows.
const LEADING: [&str; 8] = ["print", "printf", "return", "exit", "else", "do", "case", "in"];
const CONDITIONS: [&str; 4] = ["if", "while", "for", "switch"];
const OWN_STREAMS: [&str; 2] = ["\"/dev/stderr\"", "\"/dev/stdout\""];

/// What the last token makes of a `/`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    /// It divides.
    Value,
    /// It starts a regular expression.
    Operator,
    /// The same, and a `(` opens a condition.
    Condition,
    /// Implementations differ.
    Unclear,
}

pub(super) fn read(script: &str, brackets: Brackets) -> Result<(), Doubt> {
    let (mut rest, mut last) = (script, Last::Operator);
    // For each open bracket, whether it holds a condition.
    let mut open: Vec<bool> = Vec::new();
    // How many brackets were open at the `print` of this statement.
    let mut printing = None;
    let mut is_reading = false;
    while let Some(next) = rest.chars().next() {
        let before = &script[..script.len() - rest.len()];
        let (token, after) = rest.split_at(token_length(rest, next));
        rest = after;
        last = match token {
            " " | "\t" | "\r" | "\\\n" => last,
            "#" => {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
                last
            }
            "\"" => {
                rest = after_delimited(rest, '"', Brackets::Ignored)?;
                Last::Value
            }
            "/" if last == Last::Value => Last::Operator,
            "/" if last == Last::Unclear => return Err(Doubt::Acts),
            "/" => {
                rest = after_delimited(rest, '/', brackets)?;
                Last::Value
            }
            "|" | "@" | "\\" => return Err(Doubt::Acts),
            // gawk opens a connection for some file names.
            "<" if is_reading => return Err(Doubt::Acts),
            "ARGV" if !before.trim_end().ends_with("==") => return Err(Doubt::Acts),
            ">" if printing == Some(open.len()) => {
                rest = after_own_stream(rest).ok_or(Doubt::Acts)?;
                Last::Value
            }
            "(" | "[" => {
                open.push(last == Last::Condition);
                Last::Operator
            }
            ")" | "]" if open.pop().ok_or(Doubt::Malformed)? => Last::Unclear,
            ")" | "]" => Last::Value,
            "\n" if last == Last::Operator => last,
            "\n" | ";" | "}" => {
                (printing, is_reading) = (None, false);
                Last::Operator
            }
            "++" | "--" | "length" => Last::Unclear,
            // A number runs into a name with no space between.
            _ if token.contains("system") && !token.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                return Err(Doubt::Acts);
            }
            "system" | "extension" | "SYMTAB" => return Err(Doubt::Acts),
            _ if token.ends_with("getline") => {
                is_reading = true;
                Last::Unclear
            }
            _ if LEADING.contains(&token) => {
                printing = if token.starts_with("print") { Some(open.len()) } else { printing };
                Last::Operator
            }
            _ if CONDITIONS.contains(&token) => Last::Condition,
            _ if is_in_word(next) || next == '.' => Last::Value,
            _ => Last::Operator,
        };
    }
    Ok(())
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn token_length(text: &str, first: char) -> usize {
    if is_in_word(first) {
        text.find(|c| !is_in_word(c)).unwrap_or(text.len())
    } else if ["||", ">=", "++", "--", "\\\n"].iter().any(|pair| text.starts_with(pair)) {
        2
    } else {
        first.len_utf8()
    }
}

/// What follows, if a redirection's whole target is the program's own output.
fn after_own_stream(text: &str) -> Option<&str> {
    let rest = OWN_STREAMS.iter().find_map(|name| text.trim_start_matches(' ').strip_prefix(name))?;
    rest.trim_start_matches(' ').starts_with([';', '}', '\n']).then_some(rest)
}
