//! Reads a sed script command by command.

use super::{Brackets, Doubt, after_delimited};

const BLANK: [char; 2] = [' ', '\t'];

pub(super) fn read(script: &str, brackets: Brackets) -> Result<(), Doubt> {
    let mut rest = script;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\n', ';']);
        if rest.is_empty() {
            return Ok(());
        }
        rest = after_address(rest, brackets)?;
        if let Some(second) = rest.strip_prefix(',') {
            rest = after_address(second, brackets)?;
        }
        rest = after_command(rest.trim_start_matches([' ', '\t', '!']), brackets)?;
    }
}

fn after_address(text: &str, brackets: Brackets) -> Result<&str, Doubt> {
    let text = text.trim_start_matches(BLANK);
    let mut characters = text.chars();
    let delimiter = match characters.next() {
        Some('/') => '/',
        Some('\\') => characters.next().ok_or(Doubt::Malformed)?,
        _ => return Ok(text.trim_start_matches(|c: char| c.is_ascii_digit() || "$~+ \t".contains(c))),
    };
    Ok(after_delimited(characters.as_str(), delimiter, brackets)?.trim_start_matches(['I', 'M', ' ', '\t']))
}

fn after_command(text: &str, brackets: Brackets) -> Result<&str, Doubt> {
    let mut characters = text.chars();
    let command = characters.next().ok_or(Doubt::Malformed)?;
    let rest = characters.as_str();
    match command {
        '{' | '}' => Ok(rest),
        '=' | 'd' | 'D' | 'F' | 'g' | 'G' | 'h' | 'H' | 'n' | 'N' | 'p' | 'P' | 'x' | 'z' => ended(rest),
        'l' | 'q' | 'Q' => ended(rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ')),
        ':' | 'b' | 't' | 'T' => {
            ended(rest.trim_start_matches(BLANK).trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_'))
        }
        '#' | 'r' | 'R' => Ok(after_line(rest)),
        // Further lines of the text are read as commands, which can only raise doubts.
        'a' | 'i' | 'c' => Ok(after_line(rest.strip_prefix("\\\n").unwrap_or(rest))),
        's' | 'y' => {
            let delimiter = characters.next().filter(|c| !"\\\n".contains(*c)).ok_or(Doubt::Malformed)?;
            let brackets = if command == 's' { brackets } else { Brackets::Ignored };
            let replacement = after_delimited(characters.as_str(), delimiter, brackets)?;
            let flags = after_delimited(replacement, delimiter, Brackets::Ignored)?;
            ended(flags.trim_start_matches(|c: char| c.is_ascii_digit() || "gpiImM \t".contains(c)))
        }
        'e' | 'w' | 'W' => Err(Doubt::Acts),
        _ => Err(Doubt::Malformed),
    }
}

fn after_line(text: &str) -> &str {
    text.split_once('\n').map_or("", |(_, rest)| rest)
}

/// `text`, if a command may end before it.
fn ended(text: &str) -> Result<&str, Doubt> {
    match text.trim_start_matches(BLANK).chars().next() {
        None | Some(';' | '\n' | '}' | '#') => Ok(text),
        Some('e' | 'w' | 'W') => Err(Doubt::Acts),
        Some(_) => Err(Doubt::Malformed),
    }
}
