//! Brace expansion: `a{b,c}` and `{1..3}`. As in a shell, it works on a word as written, before anything else does.

const WORD_LIMIT: usize = 10_000;
const SIZE_LIMIT: usize = 1 << 20;
/// Counts groups in a row as well as groups within groups.
const GROUP_LIMIT: usize = 32;
const TOO_MANY: &str = "brace expansion past the limit of 10,000 words or 1 MiB";
const TOO_DEEP: &str = "brace expansion past the limit of 32 groups in a word";

/// What one text may still expand to.
pub(super) struct Allowance {
    words: usize,
    bytes: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { words: WORD_LIMIT, bytes: SIZE_LIMIT }
    }
}

struct Group<'a> {
    before: &'a str,
    choices: Vec<String>,
    after: &'a str,
}

/// The words that `written` stands for, still as written. `None` if it has no group.
pub(super) fn expand(written: &str, allowance: &mut Allowance) -> Result<Option<Vec<String>>, &'static str> {
    if !written.contains('{') || first_group(written)?.is_none() {
        return Ok(None);
    }
    let mut words = Vec::new();
    expand_into(written, allowance, &mut words)?;
    Ok(Some(words))
}

fn expand_into(written: &str, allowance: &mut Allowance, words: &mut Vec<String>) -> Result<(), &'static str> {
    let Some(Group { before, choices, after }) = first_group(written)? else {
        allowance.words = allowance.words.checked_sub(1).ok_or(TOO_MANY)?;
        allowance.bytes = allowance.bytes.checked_sub(written.len()).ok_or(TOO_MANY)?;
        words.extend((!written.is_empty()).then(|| written.to_owned()));
        return Ok(());
    };
    choices.iter().try_for_each(|choice| expand_into(&format!("{before}{choice}{after}"), allowance, words))
}

fn first_group(written: &str) -> Result<Option<Group<'_>>, &'static str> {
    let marks = marks(written);
    let openings = || marks.iter().enumerate().filter(|(_, (_, mark))| *mark == '{');
    if openings().count() > GROUP_LIMIT {
        return Err(TOO_DEEP);
    }
    for (index, &(start, _)) in openings().filter(|(_, (start, _))| !written[..*start].ends_with('$')) {
        let (mut depth, mut from, mut pieces) = (0, start + 1, Vec::new());
        for &(at, mark) in &marks[index + 1..] {
            match mark {
                '{' => depth += 1,
                '}' if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                ',' => pieces.push(written[std::mem::replace(&mut from, at + 1)..at].to_owned()),
                _ => {
                    let last = &written[from..at];
                    let choices =
                        if pieces.is_empty() { sequence(last)? } else { [pieces, vec![last.into()]].concat() };
                    if !choices.is_empty() {
                        return Ok(Some(Group { before: &written[..start], choices, after: &written[at + 1..] }));
                    }
                    break;
                }
            }
        }
    }
    Ok(None)
}

/// The braces and commas that are not quoted, with their offsets.
fn marks(written: &str) -> Vec<(usize, char)> {
    let (mut marks, mut characters) = (Vec::new(), written.char_indices());
    let (mut quote, mut has_escapes) = (None, true);
    while let Some((at, character)) = characters.next() {
        match (character, quote) {
            ('\\', _) if has_escapes => drop(characters.next()),
            (_, Some(open)) if character == open => (quote, has_escapes) = (None, true),
            ('\'' | '"', None) => {
                (quote, has_escapes) = (Some(character), character == '"' || written[..at].ends_with('$'))
            }
            ('{' | ',' | '}', None) => marks.push((at, character)),
            _ => {}
        }
    }
    marks
}

/// The members of `1..5`, `01..10..3` or `a..e`, and none for any other text.
fn sequence(text: &str) -> Result<Vec<String>, &'static str> {
    let (first, last, stride) = match text.splitn(4, "..").collect::<Vec<_>>()[..] {
        [first, last] => (first, last, Some(1)),
        [first, last, stride] => (first, last, stride.parse::<i64>().ok().map(i64::unsigned_abs)),
        _ => return Ok(Vec::new()),
    };
    let letter = |end: &str| end.parse::<char>().ok().filter(char::is_ascii_alphabetic);
    let letters = letter(first).zip(letter(last)).filter(|(a, b)| a.is_lowercase() == b.is_lowercase());
    let numbers = || first.parse::<i64>().ok().zip(last.parse().ok());
    let ends = letters.map(|(a, b)| (a as i64, b as i64)).or_else(numbers);
    let Some(((from, to), stride)) = ends.zip(stride.map(|stride| stride.max(1))) else { return Ok(Vec::new()) };
    let strides = from.abs_diff(to) / stride;
    let is_padded = |end: &str| end.trim_start_matches('-').strip_prefix('0').is_some_and(|rest| !rest.is_empty());
    let width = if is_padded(first) || is_padded(last) { first.len().max(last.len()) } else { 0 };
    if strides >= WORD_LIMIT as u64 || width > 64 {
        return Err(TOO_MANY);
    }
    let member = |count: u64| {
        let value = i128::from(from) + i128::from(count * stride) * if to < from { -1 } else { 1 };
        if letters.is_some() { char::from(value as u8).to_string() } else { format!("{value:0width$}") }
    };
    Ok((0..=strides).map(member).collect())
}
