//! Files that are meant to hold secrets, as far as their names tell.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use glob::Pattern;

use crate::text::lists;

/// How many entries a search looks at, nearest first, so that it is quick in any folder.
const SEARCH_LIMIT: usize = 20_000;

/// Each pattern with its class.
static PATTERNS: LazyLock<Vec<(&str, Pattern)>> = LazyLock::new(|| {
    let patterns = lists::named(include_str!("secret_files.txt"), " ");
    patterns.map(|(pattern, class)| (class, Pattern::new(pattern).expect("the bundled patterns are valid"))).collect()
});

fn is_in(class: &str, name: &std::ffi::OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    // An editor's backup holds the same.
    let name = name.trim_matches(['~', '#']);
    PATTERNS.iter().any(|(its_class, pattern)| *its_class == class && pattern.matches(name))
}

/// Whether `path` is `.env` or one of its kin, such as `.env.local`.
pub(crate) fn is_dotenv(path: &Path) -> bool {
    path.file_name().is_some_and(|name| is_in("dotenv", name) && !is_exempt(name))
}

/// Whether `path` is named like a pattern for such a file, as `.env.example` is.
pub(crate) fn is_example(path: &Path) -> bool {
    path.file_name().is_some_and(|name| is_in("example", name))
}

/// Whether `path` is named like a file of settings, which may hold a password among much else.
pub(crate) fn is_settings(path: &Path) -> bool {
    path.file_name().is_some_and(|name| is_in("settings", name) && !is_exempt(name))
}

fn is_exempt(name: &std::ffi::OsStr) -> bool {
    is_in("example", name) || is_in("except", name)
}

/// Whether `path` is named like a secret's. Each folder in it counts, so it should be relative to the user's work.
pub(crate) fn is_secret(path: &Path) -> bool {
    let Some(name) = path.file_name() else { return false };
    let is_named_so = is_in("dotenv", name) || is_in("file", name) || path.ends_with(".git/config");
    (is_named_so || path.iter().any(|part| is_in("folder", part))) && !is_exempt(name)
}

/// The files below `root` whose relative paths are `wanted`, no more than `depth` folders down.
pub(crate) fn find(root: &Path, depth: usize, wanted: fn(&Path) -> bool) -> Vec<PathBuf> {
    let (mut found, mut folders, mut seen) = (Vec::new(), VecDeque::from([(PathBuf::new(), 0)]), 0);
    while let Some((folder, level)) = folders.pop_front() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            seen += 1;
            let path = folder.join(entry.file_name());
            if seen > SEARCH_LIMIT {
                return found;
            } else if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                found.extend((wanted(&path) && entry.path().is_file()).then(|| entry.path()));
            } else if level < depth && !is_in("skipped", &entry.file_name()) {
                folders.push_back((path, level + 1));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tell_secrets_from_examples_and_code() {
        let secret = ".env .env~ #.env# api/.ENV.local prod.env keys/id_ed25519 .npmrc .git/config tls/server.key .aws/config secrets/db .vault_pass db_password apikey gh-token.txt";
        let plain = ".env.example id_rsa.pub src/secrets/mod.rs docs/secrets.md environment.yml tokenizer.py .gitignore reset_password.txt db_password.py";
        assert_eq!(secret.split(' ').find(|path| !is_secret(Path::new(path))), None);
        assert_eq!(plain.split(' ').find(|path| is_secret(Path::new(path))), None);
    }
}
