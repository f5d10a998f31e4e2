//! `edit_file`.

use super::{Class, Tool, change};
use crate::agent::workspace::{FILE_LIMIT, Workspace};
use crate::text::redact::MASK;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    path: String,
    /// The exact text to replace, without line numbers. It must occur once.
    #[serde(alias = "old_string")]
    old: String,
    #[serde(alias = "new_string")]
    new: String,
    /// Replace every occurrence instead.
    replace_all: Option<bool>,
}

pub(super) fn tool(workspace: &Workspace) -> Tool<'_> {
    Tool::new("edit_file", "Replace one piece of text in a file.", Class::Changes, |it: Arguments| {
        change::act(&it.path, workspace, |before| {
            replace(before.ok_or("there is no such file")?, &it.old, &it.new, it.replace_all.unwrap_or(false))
        })
    })
}

/// A line break in `old` matches either kind, and those in `new` become the file's.
fn replace(text: &str, old: &str, new: &str, all: bool) -> Result<String, String> {
    let (plain, old) = (text.replace("\r\n", "\n"), old.replace("\r\n", "\n"));
    let Some(first) = old.chars().next() else { return Err("`old` is empty".to_owned()) };
    let places: Vec<_> = plain.match_indices(&old).map(|(at, _)| at).collect();
    let Some(start) = places.first() else {
        let advice = if old.contains(MASK) {
            "leave out the hidden value that it has a mask for"
        } else {
            "read the file again"
        };
        return Err(format!("`old` does not occur; {advice}"));
    };
    if !all && plain[start + first.len_utf8()..].contains(&old) {
        return Err(format!("`old` occurs {} times; add lines around it to make it unique", places.len().max(2)));
    }
    let new = if change::is_crlf(text) { change::with_crlf(new) } else { new.to_owned() };
    if places.len().saturating_mul(new.len()) as u64 > FILE_LIMIT {
        return Err(format!("the file would be larger than the limit of {} MiB", FILE_LIMIT >> 20));
    }
    // Where in `plain` a carriage return was taken out.
    let returns: Vec<_> = text.match_indices("\r\n").enumerate().map(|(earlier, (at, _))| at - earlier).collect();
    let original = |at: usize| at + returns.partition_point(|&place| place < at);
    let (mut result, mut done) = (String::new(), 0);
    for at in places {
        result.extend([&text[done..original(at)], &new]);
        done = original(at + old.len());
    }
    Ok(result + &text[done..])
}

#[cfg(test)]
mod tests {
    use super::replace;

    #[test]
    fn line_ends_are_kept_even_where_they_are_mixed() {
        assert_eq!(replace("a\r\nb\r\nc\nd\r\n", "a\nb", "x\ny\nz", false).unwrap(), "x\r\ny\r\nz\r\nc\nd\r\n");
        assert_eq!(replace("a\r\nb\r\n", "\nb\n", "\n", false).unwrap(), "a\r\n");
    }

    #[test]
    fn a_match_must_be_unique_even_where_two_overlap() {
        assert!(replace("aaa", "aa", "b", false).unwrap_err().contains("2 times"));
        assert_eq!(replace("内 内", "内", "b", true).unwrap(), "b b");
    }
}
