//! All that a file of secrets holds, whatever its layout and whether or not a name gives it away.

use super::{is_literal, labels};

/// From this length a mix of letters and digits is taken for a key, under any name.
const KEY_LENGTH: usize = 16;
const MADE_UP_LENGTH: usize = 8;
/// In `.pgpass` the password is the last of this many fields.
const PGPASS_FIELDS: usize = 5;

/// A line of such a file, and the part of it that is its value.
pub(crate) struct HeldLine<'a> {
    pub(crate) line: &'a str,
    pub(crate) value: &'a str,
    /// The value is a secret also where it stands without its line.
    pub(crate) stands_alone: bool,
}

pub(crate) fn lines(text: &str) -> impl Iterator<Item = HeldLine<'_>> {
    crate::text::without_bom(text).lines().map(str::trim).filter_map(held).filter(|it| is_telling(it.value))
}

fn held(line: &str) -> Option<HeldLine<'_>> {
    let is_word = !line.contains(char::is_whitespace);
    let fields: Vec<_> = line.splitn(PGPASS_FIELDS, ':').collect();
    let (value, stands_alone) = match labels::settings(line).next() {
        _ if is_word && fields.len() == PGPASS_FIELDS && !line.contains(['=', '"']) => (*fields.last()?, true),
        // The padding of Base64 assigns nothing.
        Some(setting) if !setting.value.trim_matches('=').is_empty() => (setting.value, is_key(setting.value)),
        _ if line.starts_with(['#', ';', '[', '<']) || line.starts_with("--") || line.ends_with([':', '{', '[']) => {
            return None;
        }
        _ if line.ends_with('=') && !is_key(line.trim_end_matches('=')) => return None,
        _ => {
            let value = line.trim_start_matches("- ").trim_matches(['"', '\'', ',']);
            (value, is_word || value.len() < line.len())
        }
    };
    Some(HeldLine { line, value, stands_alone })
}

/// Whether anybody could mind its being known. A port or a switch is no secret.
fn is_telling(value: &str) -> bool {
    let is_switch = ["true", "false", "none", "null"].iter().any(|it| value.eq_ignore_ascii_case(it));
    let is_small_number = value.len() <= 5 && value.bytes().all(|byte| byte.is_ascii_digit());
    value.len() >= 4 && value.contains(char::is_alphanumeric) && is_literal(value) && !is_switch && !is_small_number
}

fn is_key(value: &str) -> bool {
    has_mixed_run(value, KEY_LENGTH)
}

/// Whether `value` is unlike the names and versions that ordinary settings hold.
pub(super) fn is_made_up(value: &str) -> bool {
    has_mixed_run(value, MADE_UP_LENGTH)
}

fn has_mixed_run(value: &str, length: usize) -> bool {
    let is_mixed = |run: &str| run.contains(char::is_numeric) && run.contains(char::is_alphabetic);
    let mut runs = value.split(|c: char| !c.is_ascii_alphanumeric() && !"+=".contains(c));
    !value.contains(char::is_whitespace) && runs.any(|run| run.len() >= length && is_mixed(run))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_gives_its_value() {
        for (line, expected) in [
            ("LOGIN=otter lamp", Some(("otter lamp", false))),
            ("MAPS=9f8e7d6c5b4a39281706", Some(("9f8e7d6c5b4a39281706", true))),
            ("  \"id\": \"heron\",", Some(("heron", false))),
            ("otterlamp", Some(("otterlamp", true))),
            ("b3R0ZXIgbGFtcCBoZXJvbg==", Some(("b3R0ZXIgbGFtcCBoZXJvbg==", true))),
            ("db.example:5432:*:app:fern:kettle", Some(("fern:kettle", true))),
            ("PORT=8080", None),
            ("EMPTY=", None),
            ("[default]", None),
            ("# for the server", None),
        ] {
            assert_eq!(lines(line).next().map(|it| (it.value, it.stands_alone)), expected, "{line}");
        }
    }
}
