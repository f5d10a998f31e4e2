//! The workspace's files of secrets as they are now, also those made since the agent started.

use std::path::{Path, PathBuf};

use super::{FILE_LIMIT, SEARCH_DEPTH, SHORTEST, VALUES_IN_FILES, add_files, nearby_files};
use crate::agent::Workspace;
use crate::sys::{files, secret_files};
use crate::text::redact::{Secrets, held};

/// Each costs a look at the rules for ignoring.
const HIDDEN_FILES: usize = 200;

pub(in crate::agent) struct Survey {
    pub(in crate::agent) secrets: Secrets,
    originals: Vec<Original>,
}

/// A file that is named like a secret's.
struct Original {
    path: PathBuf,
    bytes: u64,
}

impl Survey {
    pub(in crate::agent) fn of(workspace: &Workspace) -> Self {
        let is_candidate = |path: &Path| {
            secret_files::is_secret(path) || path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
        };
        let found = secret_files::find(&workspace.root, SEARCH_DEPTH, is_candidate);
        let (named, hidden): (Vec<_>, Vec<_>) = found.into_iter().partition(|path| workspace.is_named_secret(path));
        let named = [nearby_files(&workspace.root), named].concat();
        let mut secrets = workspace.secrets.clone();
        add_files(&mut secrets, &named);

        // Most hidden files are an editor's or a tool's, and old values may be words by now. So these count only in
        // their own lines.
        let ignored = hidden.iter().take(HIDDEN_FILES).filter(|path| workspace.is_ignored_and_hidden(path));
        let mut texts: Vec<_> = ignored.filter_map(|path| files::read_text(path, FILE_LIMIT).ok()).collect();
        texts.extend(workspace.history().files.iter().map(|file| file.text.clone()));
        let lines = texts.iter().flat_map(|text| held::lines(text));
        let lines = lines.filter(|line| line.value.contains(char::is_alphabetic));
        lines.take(VALUES_IN_FILES).for_each(|line| secrets.add_line(&line));

        let measure = |path: PathBuf| Some(Original { bytes: path.metadata().ok()?.len(), path });
        let originals = named.into_iter().filter_map(measure).filter(|it| it.bytes >= SHORTEST as u64).collect();
        Self { secrets, originals }
    }

    /// Whether `path` is a file of secrets under another name: a hard link or a copy. An example is where one began.
    pub(in crate::agent) fn is_copy(&self, path: &Path) -> bool {
        let Some(found) = path.metadata().ok().filter(|found| found.is_file()) else { return false };
        let mut alike = self.originals.iter().filter(|original| original.bytes == found.len());
        alike.any(|original| files::have_same_content(&original.path, path).unwrap_or(false))
            && !secret_files::is_example(path)
    }
}
