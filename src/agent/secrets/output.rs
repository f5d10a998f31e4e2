//! What to mask in the output of a command, which may have read any file and any commit.

use std::path::{Path, PathBuf};

use super::{Contents, FILE_LIMIT, SEARCH_DEPTH, add_contents};
use crate::agent::Workspace;
use crate::syntax::words;
use crate::sys::{files, secret_files};
use crate::text::redact::{self, Secrets};

const NAMED_FILES: usize = 20;
/// Above the size of the longest private keys, with their certificates.
pub(super) const KEY_FILE_LIMIT: u64 = 32 << 10;

/// The secrets that `output`, which the shell line `line` has printed, may hold.
pub(in crate::agent) fn for_output(line: &str, output: &str, workspace: &Workspace) -> Secrets {
    if line.contains("git") {
        workspace.history().catch_up(&workspace.root);
    }
    workspace.forget_survey();
    let mut secrets = workspace.survey().secrets.clone();
    add_contents(&mut secrets, in_diffs(output));

    // A piece of a key has no shape, so the key itself must be found.
    let words = words::of_command(line).into_iter().map(|word| workspace.root.join(word.text));
    let named = words.filter(|path| path.is_file()).take(NAMED_FILES);
    named.filter_map(|path| files::read_text(&path, FILE_LIMIT).ok()).for_each(|text| secrets.add_keys(&text));
    let history = workspace.history();
    add_contents(&mut secrets, history.files.iter().cloned());
    history.keys.iter().for_each(|text| secrets.add_keys(text));
    if redact::may_hold_piece_of_key(output) {
        let all = secret_files::find(&workspace.root, SEARCH_DEPTH, |_| true);
        let small = all.iter().filter(|path| path.metadata().is_ok_and(|found| found.len() <= KEY_FILE_LIMIT));
        let texts = small.filter_map(|path| files::read_text(path, KEY_FILE_LIMIT).ok());
        texts.filter(|text| redact::holds_key(text)).for_each(|text| secrets.add_keys(&text));
    }
    secrets
}

/// What the diffs in `output` show of files of secrets, whichever repository or patch they come from.
fn in_diffs(output: &str) -> Vec<Contents> {
    let mut found: Vec<Contents> = Vec::new();
    let mut is_inside = false;
    for line in output.lines() {
        if let Some(name) = line.strip_prefix("--- ").or_else(|| line.strip_prefix("+++ ")) {
            let path = Path::new(name.split('\t').next().unwrap_or(name).trim_matches('"'));
            // One side is enough, since the other may be `/dev/null`.
            is_inside &= line.starts_with('+');
            if secret_files::is_secret(path) {
                found.push(Contents { path: PathBuf::from(path), text: String::new() });
                is_inside = true;
            }
        } else if let (true, Some(file)) = (is_inside, found.last_mut()) {
            // A hunk's header repeats an earlier line of the file.
            let header = line.strip_prefix("@@").and_then(|rest| rest.rsplit("@@").next());
            let content = header.or_else(|| line.strip_prefix(['+', '-', ' ']));
            file.text.extend(content.into_iter().flat_map(|content| [content, "\n"]));
            is_inside = content.is_some() || line.starts_with('\\');
        }
    }
    found
}
