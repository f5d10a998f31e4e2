//! Comparing paths as people write them: `logs`, `logs/` and `./logs` are one folder.

use crate::planner::tasks::look::Look;

/// Without a leading `./` or a slash at the end.
pub(super) fn plain(path: &str) -> &str {
    match path.trim_start_matches("./").trim_end_matches('/') {
        "" if path.starts_with('/') => "/",
        "" => ".",
        bare => bare,
    }
}

/// Whether `path` is inside `folder`, going by their text.
pub(super) fn is_below(path: &str, folder: &str) -> bool {
    let (path, folder) = (plain(path), plain(folder));
    path != folder && path.strip_prefix(folder.trim_end_matches('/')).is_some_and(|rest| rest.starts_with('/'))
}

/// `path` as a search of `root` would print it, if it is that folder or lies inside. One of the two may be absolute, or
/// lead through a link.
pub(super) fn as_found(path: &str, root: &str, look: &Look<'_>) -> Option<String> {
    let whole = match name(path) {
        "." | ".." | "~" | "" => look.real(path)?,
        name => look.real(parent(plain(path)))?.join(name),
    };
    let inside = whole.strip_prefix(look.real(root)?).ok()?.to_str()?;
    Some(match plain(root) {
        root if inside.is_empty() => root.to_owned(),
        "." => inside.to_owned(),
        root => format!("{}/{inside}", root.trim_end_matches('/')),
    })
}

pub(super) fn parent(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/') {
        Some(("", _)) => "/",
        Some((folder, _)) => folder,
        None => ".",
    }
}

pub(super) fn name(path: &str) -> &str {
    plain(path).rsplit('/').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_not_below_itself_however_it_is_written() {
        for folder in ["logs", "logs/", "./logs", "./logs/"] {
            let found = ["logs/", "./logs", "logs2/a", "logs/a", "./logs/a/"].map(|path| is_below(path, folder));
            assert_eq!(found, [false, false, false, true, true], "{folder}");
        }
        assert!(is_below("/etc", "/") && !is_below("/", "/"));
    }
}
