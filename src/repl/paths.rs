//! Completing the names of files.

use crate::plan::Workspace;
use crate::syntax::words::Piece;
use crate::syntax::{Word, quote};
use crate::terminal::input::Completion;

/// Bounds the cost of a key in a huge folder.
const ENTRIES_READ: usize = 50_000;
const SHOWN: usize = 500;

/// How a name with spaces or other special characters is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quoting {
    Shell,
    /// In one pair of quotes, as in a sentence.
    Prose,
}

/// The files and folders whose path starts with `word`. Letter case counts only if some name fits with it.
pub(crate) fn complete(word: &Piece, quoting: Quoting, workspace: &Workspace) -> Vec<Completion> {
    let typed = if word.text == "~" { "~/" } else { &word.text };
    let (folder, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let lower = start.to_lowercase();
    let entries = std::fs::read_dir(workspace.resolve(folder)).into_iter().flatten().flatten().take(ENTRIES_READ);
    let mut found: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| name.to_lowercase().starts_with(&lower) && (start.starts_with('.') || !name.starts_with('.')))
        .collect();
    if found.iter().any(|name| name.starts_with(start)) {
        found.retain(|name| name.starts_with(start));
    }
    found.sort_unstable();
    found.truncate(SHOWN);
    // One form for all, or the start that they share would be cut short at a quote.
    let needs_quotes = |text: &str| !text.is_empty() && quote(text) != text;
    let is_quoted = word.quote.is_some()
        || needs_quotes(folder.trim_start_matches('~'))
        || found.iter().any(|name| needs_quotes(name));
    let complete = |name: String| {
        let is_folder = workspace.resolve(&format!("{folder}{name}")).is_dir();
        let label = if is_folder { name + "/" } else { name };
        // A bare name that starts with a dash would be read as an option.
        let path = format!("{}{label}", if folder.is_empty() && label.starts_with(['-', '~']) { "./" } else { folder });
        let text = if is_quoted { quoted(&path, word.quote, quoting, is_folder) } else { path };
        Completion { start: word.span.start, text, label: Some(label), is_partial: is_folder, ..Completion::default() }
    };
    found.into_iter().map(complete).collect()
}

/// A folder's quote stays open, so that typing can go on inside it.
fn quoted(path: &str, chosen: Option<char>, quoting: Quoting, is_open: bool) -> String {
    let is_safe = |mark: &char| !path.contains(*mark) && (*mark == '\'' || !path.contains(['$', '`', '\\']));
    let mark = chosen.into_iter().chain(['"', '\'']).find(is_safe).filter(|_| !quote(path).starts_with('$'));
    let Some(mark) = mark else { return Word::path(path).to_string() };
    // A shell expands `~` only outside quotes.
    let (home, rest) = path.split_at(if quoting == Quoting::Shell && path.starts_with("~/") { 2 } else { 0 });
    format!("{home}{mark}{rest}{}", if is_open { String::new() } else { mark.to_string() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::words;

    #[test]
    fn spaces_quotes_and_the_home_folder_work() {
        let root = tempfile::tempdir().unwrap();
        for path in ["my data/a.nc", "it's $5.csv", "Plain.nc", ".hidden", "-dash"] {
            crate::sys::files::write_atomic(&root.path().join(path), "", crate::sys::files::Access::Shared).unwrap();
        }
        let workspace = Workspace::new(root.path()).with_home(root.path());
        let check = |typed: &str, quoting, expected: &[&str]| {
            let word = words::take_current(&mut words::of_command(typed), typed.len());
            let texts: Vec<_> = complete(&word, quoting, &workspace).into_iter().map(|row| row.text).collect();
            assert_eq!(texts, expected, "{typed}");
        };
        check("pl", Quoting::Shell, &["Plain.nc"]);
        check("my", Quoting::Shell, &["\"my data/"]);
        check("'my data/", Quoting::Shell, &["'my data/a.nc'"]);
        check("my\\ data/", Quoting::Shell, &["\"my data/a.nc\""]);
        check("~/P", Quoting::Shell, &["~/Plain.nc"]);
        check("~/\"my data/", Quoting::Shell, &["~/\"my data/a.nc\""]);
        check("~/my", Quoting::Prose, &["\"~/my data/"]);
        check("it", Quoting::Shell, &[r"'it'\''s $5.csv'"]);
        check(".", Quoting::Shell, &[".hidden"]);
        check("-", Quoting::Shell, &["./-dash"]);
    }
}
