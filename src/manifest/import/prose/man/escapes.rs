//! roff's escapes. Italics are kept as marks, since they are how a page shows a value's name.

pub(super) const OPEN: char = '\u{1}';
pub(super) const CLOSE: char = '\u{2}';

const CHARACTERS: &[(&[&str], &str)] = &[
    (&["em", "en", "hy", "mi", "--", "u2013", "u2014"], "-"),
    (&["aq", "Aq", "oq", "cq", "aa", "u2018", "u2019"], "'"),
    (&["dq", "lq", "rq", "L\"", "R\"", "u201C", "u201D"], "\""),
    (&["u2026"], "..."),
    (&["ba", "or", "bv"], "|"),
    (&["la"], "<"),
    (&["ra"], ">"),
    (&["lB"], "["),
    (&["rB"], "]"),
    (&["rs"], "\\"),
    (&["ti"], "~"),
    (&["ha"], "^"),
    (&["ga"], "`"),
];

/// The text that `source` stands for.
pub(super) fn resolve(source: &str) -> String {
    let (mut text, mut is_italic) = (String::with_capacity(source.len()), false);
    let mut rest = source;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let mut characters = after.chars();
        let kind = characters.next();
        rest = characters.as_str();
        match kind {
            Some('"' | '#') => rest = "",
            Some('f') => {
                let turns_italic = matches!(name(&mut rest), "I" | "2" | "BI" | "CI");
                if std::mem::replace(&mut is_italic, turns_italic) != turns_italic {
                    text.push(if turns_italic { OPEN } else { CLOSE });
                }
            }
            Some('(' | '[' | '*') => {
                rest = if kind == Some('*') { rest } else { after };
                let name = name(&mut rest);
                text.extend(
                    CHARACTERS.iter().find(|(names, _)| names.contains(&name)).map(|(_, character)| *character),
                );
            }
            Some('m' | 'M' | 'n' | 'F' | 'k' | 'g') => drop(name(&mut rest)),
            Some('s') => rest = rest.trim_start_matches(['+', '-']).trim_start_matches(|c: char| c.is_ascii_digit()),
            Some('h' | 'v' | 'w' | 'l' | 'L' | 'N' | 'X' | 'o' | 'D') => {
                rest = rest.splitn(3, '\'').nth(2).unwrap_or(rest)
            }
            Some('e' | '\\') => text.push('\\'),
            Some(' ' | '~' | '0' | 't') => text.push(' '),
            Some('&' | '|' | '^' | '/' | ',' | ':' | '%' | ')' | 'c' | '{' | '}' | 'u' | 'd') | None => {}
            Some(other) => text.push(other),
        }
    }
    text.push_str(rest);
    text.extend(is_italic.then_some(CLOSE));
    text
}

/// Takes `x`, `(xx` or `[name]` from the start of `rest`.
fn name<'a>(rest: &mut &'a str) -> &'a str {
    let take = |text: &'a str, count| text.split_at(text.char_indices().nth(count).map_or(text.len(), |(at, _)| at));
    let (name, after) = match (rest.strip_prefix('('), rest.strip_prefix('[')) {
        (Some(text), _) => take(text, 2),
        (_, Some(text)) => text.split_once(']').unwrap_or((text, "")),
        _ => take(rest, 1),
    };
    *rest = after;
    name
}

/// `text` without the marks.
pub(super) fn plain(text: &str) -> String {
    text.replace([OPEN, CLOSE], "")
}

/// `text` with each italic name in angle brackets, unless it is an option or starts with `program`.
pub(super) fn marked(text: &str, program: &str) -> String {
    let mut pieces = text.split(OPEN);
    let mut marked = pieces.next().unwrap_or_default().to_owned();
    for (italic, after) in pieces.map(|piece| piece.split_once(CLOSE).unwrap_or((piece, ""))) {
        let name = italic.trim().trim_end_matches(['.', ' ']);
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c))
            && name.split(' ').next() != Some(program);
        // Names in capitals are one word each.
        let names = if name.contains(char::is_lowercase) { name.to_owned() } else { name.replace(' ', "> <") };
        marked += &if is_name { italic.replacen(name, &format!("<{names}>"), 1) } else { italic.to_owned() };
        marked += after;
    }
    plain(&marked)
}
