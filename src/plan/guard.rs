//! The places that no rule may let a step destroy: the home folder, the folders above the working one, and devices.

use std::path::{Path, PathBuf};

use super::ledger::place;
use super::{Effect, Step, Workspace};
use crate::manifest::{Fate, Role};
use crate::sys::paths;

/// Writing to these loses nothing.
const STREAMS: [&str; 4] = ["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty"];
/// Ordinary files live below these.
const NO_DEVICES: [&str; 3] = ["/dev/shm", "/dev/mqueue", "/dev/fd"];
/// Programs whose output is the names that they are given, or all that is in them.
const LISTERS: [&str; 5] = ["echo", "printf", "ls", "realpath", "pwd"];

pub(super) struct Guard {
    home: Option<PathBuf>,
    /// Where the plan starts.
    folder: PathBuf,
}

pub(super) fn is_stream(path: &str) -> bool {
    STREAMS.contains(&path)
}

impl Guard {
    pub(super) fn new(workspace: &Workspace) -> Self {
        let home = workspace.variable("HOME").map(|home| paths::real(Path::new(&home)));
        Self { home, folder: paths::real(workspace.folder()) }
    }

    /// What `step` would delete or overwrite that only a person may agree to. `upstream` is piped into it.
    pub(super) fn danger(&self, step: &Step, upstream: &[Step], patterns: &[String]) -> Option<String> {
        let destroys = |fate: Option<Fate>| {
            fate >= Some(Fate::Moved) || fate == Some(Fate::Changed) && step.has_effect(Effect::Destructive)
        };
        let whole = |path: &str| self.folder_name(&paths::real(&step.folder.join(path)));
        for touch in step.touches.iter().filter(|it| it.role == Some(Role::Output) || it.fate >= Some(Fate::Changed)) {
            let path = step.folder.join(&touch.path);
            // Deleting or moving a link leaves its target alone.
            let is_followed = touch.fate < Some(Fate::Moved) || touch.path.ends_with(['/', '.']);
            let at = if is_followed { paths::real(&path) } else { place(&path) };
            if is_device(&at) {
                return Some(format!("the device {}", touch.shown));
            }
            let is_replaced = step.placing.is_exact && touch.role == Some(Role::Output);
            if let Some(name) = self.folder_name(&at).filter(|_| destroys(touch.fate) || is_replaced) {
                return Some(name.to_owned());
            }
        }
        if step.touches.iter().any(|touch| destroys(touch.fate)) {
            let emptied = patterns.iter().filter_map(|pattern| emptied_folder(pattern));
            if let Some(name) = emptied.into_iter().find_map(whole) {
                return Some(format!("everything in {name}"));
            }
        }
        if destroys(step.open_fate) {
            let source = upstream.first().filter(|_| step.search.is_none()).unwrap_or(step);
            let mut named: Vec<_> =
                source.actual[1..].iter().map(String::as_str).filter(|it| !it.starts_with('-')).collect();
            match &source.search {
                Some(search) if search.is_narrow => named.clear(),
                Some(search) => named = search.roots.iter().map(String::as_str).collect(),
                None if !LISTERS.contains(&source.actual[0].as_str()) => named.clear(),
                None if named.is_empty() => named.push("."),
                None => {}
            }
            if let Some(name) = named.into_iter().find_map(whole) {
                return Some(format!("everything in {name}"));
            }
        }
        self.unread_danger(step)
    }

    /// A step whose effects we cannot tell may do anything to what it names.
    fn unread_danger(&self, step: &Step) -> Option<String> {
        if !step.has_effect(Effect::Unknown) {
            return None;
        }
        let may_destroy = step.has_effect(Effect::Destructive) || step.starts_unread_command;
        let pieces = step.actual[1..].iter().flat_map(|word| word.split(['=', ' ', ';'])).filter(|it| !it.is_empty());
        pieces.take(1000).find_map(|piece| {
            let piece = piece.trim_matches(['"', '\'']).trim_end_matches('*');
            let home = ["~", "$HOME"].iter().find_map(|name| piece.strip_prefix(name)).zip(self.home.as_ref());
            let path =
                home.map_or_else(|| step.folder.join(piece), |(rest, home)| home.join(rest.trim_start_matches('/')));
            let at = paths::real(&path);
            if is_device(&at) && !["zero", "random", "urandom", "stdin"].iter().any(|name| at.ends_with(name)) {
                return Some(format!("the device {}", at.display())).filter(|_| !is_stream(piece));
            }
            let is_root = step
                .search
                .as_ref()
                .is_some_and(|search| search.is_narrow && search.roots.iter().any(|it| it == piece));
            self.folder_name(&at).filter(|_| may_destroy && !piece.is_empty() && !is_root).map(str::to_owned)
        })
    }

    fn folder_name(&self, at: &Path) -> Option<&'static str> {
        match &self.home {
            Some(home) if home == at => Some("the home folder"),
            Some(home) if home.starts_with(at) => Some("a folder above the home folder"),
            _ => (self.folder != at && self.folder.starts_with(at)).then_some("a folder above the working one"),
        }
    }
}

/// The folder of a pattern that matches all that is in it, such as `../*`.
fn emptied_folder(pattern: &str) -> Option<&str> {
    let pattern = pattern.trim_end_matches('/');
    let (folder, name) = pattern.split_at(pattern.rfind('/').map_or(0, |slash| slash + 1));
    ["*", ".*", "**", ".[!.]*", ".[^.]*", ".??*"].contains(&name).then_some(folder)
}

fn is_device(at: &Path) -> bool {
    #[cfg(unix)]
    if let Ok(found) = at.metadata() {
        use std::os::unix::fs::FileTypeExt;
        return found.file_type().is_block_device() || found.file_type().is_char_device() || at == Path::new("/dev");
    }
    // It may be plugged in by the time that the step runs.
    at.starts_with("/dev") && !NO_DEVICES.iter().any(|folder| at.starts_with(folder))
}
