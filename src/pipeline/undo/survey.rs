//! Looking at all that a line can reach, and choosing how to keep each file. Nothing is written here.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use super::reach::{Extent, Ground, Reach, Root, Touch};
use super::state::{self, Identity, Stamp, State};
use super::watch::Seen;
use super::{Store, git};
use crate::sys::{names, paths};

/// A link changes a file's count of links and its time of change, which git and backups notice. So a file that will
/// most likely stay is linked only where copying is slow.
const LINKED_BYTES: u64 = 8 << 20;
const LINKED_PAST: u64 = 512 << 20;
const LINKED_FOLDERS: usize = 200;
/// Marks a folder that its program can make again: <https://bford.info/cachedir/>.
const CACHE_TAG: &str = "CACHEDIR.TAG";
const KERNEL_FOLDERS: [&str; 3] = ["/proc", "/sys", "/dev"];

/// Something that undo could not take back.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Obstacle {
    pub(super) kind: Gap,
    /// Reads on after "cannot undo".
    pub(super) what: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gap {
    /// It is no change to a local file.
    Elsewhere,
    /// It is among files that their program can make again.
    Cache,
    /// Changes there would not even be seen.
    Unwatched,
    NoCopy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Means {
    Nothing,
    Link,
    Copy,
}

pub(super) struct Found {
    pub(super) seen: Seen,
    pub(super) touch: Touch,
    pub(super) ground: Ground,
    pub(super) means: Means,
}

pub(super) struct Survey<'a> {
    store: &'a Store,
    reach: &'a Reach,
    pub(super) found: BTreeMap<PathBuf, Found>,
    /// Any name that starts like one of these is watched.
    pub(super) prefixes: Vec<PathBuf>,
    pub(super) obstacles: Vec<Obstacle>,
    /// Folders elsewhere that links lead to, and that are still to be walked.
    linked: Vec<Root>,
}

impl Obstacle {
    pub(super) fn could_lose(&self) -> bool {
        matches!(self.kind, Gap::Unwatched | Gap::NoCopy)
    }
}

impl<'a> Survey<'a> {
    pub(super) fn of(reach: &'a Reach, store: &'a Store) -> Self {
        let (found, prefixes, obstacles) = (BTreeMap::new(), Vec::new(), reach.obstacles.clone());
        let mut survey = Self { store, reach, found, prefixes, obstacles, linked: Vec::new() };
        let (mut visited, mut followed) = (HashSet::new(), HashSet::new());
        reach.roots.iter().filter(|root| visited.insert(*root)).for_each(|root| survey.visit(root));
        while let Some(root) = survey.linked.pop() {
            if !survey.found.get(&root.path).is_some_and(|found| found.seen.is_listed && found.touch >= root.touch) {
                survey.walk_linked(&root, &mut followed);
            }
        }
        survey.find_other_names();
        if !reach.destroys {
            survey.choose_means();
        }
        survey
    }

    fn visit(&mut self, root: &Root) {
        if is_kernel_path(&root.path) {
            if root.ground == Ground::Told && root.touch == Touch::Writes && is_storage(&root.path) {
                self.object(Gap::Unwatched, format!("what is written to the device {}", names::shown(&root.path)));
            }
        } else if root.extent == Extent::Prefixed {
            self.prefixes.push(root.path.clone());
            with_prefix(&root.path).for_each(|path| self.visit(&Root { path, extent: Extent::Itself, ..*root }));
        } else {
            // The line may also make the folders that lead there.
            let absent = root.path.ancestors().take_while(|path| State::at(path).is_ok_and(|it| it.is_absent()));
            let path = absent.last().unwrap_or(&root.path).to_owned();
            self.walk(&Root { path, ..*root });
        }
    }

    fn walk_linked(&mut self, root: &Root, followed: &mut HashSet<PathBuf>) {
        if followed.len() >= LINKED_FOLDERS {
            self.unwatched(root, format!("changes behind links: more than {LINKED_FOLDERS} lead to folders elsewhere"));
        } else if followed.insert(root.path.clone()) {
            self.walk(root);
        }
    }

    /// A program that may change anything in a tree may do so through a link to a folder. Git never does.
    fn follow(&mut self, link: &Path, root: &Root) {
        if root.ground != Ground::Guessed || root.touch < Touch::MayRemove || self.reach.spares_objects {
            return;
        }
        let path = paths::real(link);
        let is_open = path.metadata().is_ok_and(|found| found.is_dir() && !found.permissions().readonly());
        if is_open && !path.starts_with(&root.path) && !is_kernel_path(&path) && !self.store.ignored.contains(&path) {
            self.linked.push(Root { path, extent: Extent::Tree, ..*root });
        }
    }

    fn walk(&mut self, root: &Root) {
        let limits = &self.store.limits;
        let limit = match root.ground {
            Ground::Told => limits.told_entries,
            Ground::Guessed => limits.guessed_entries,
            Ground::Precaution => limits.precaution_entries,
        };
        let Ok((state, stamp)) = state::look(&root.path) else { return };
        let is_tree = state.is_folder() && root.extent == Extent::Tree;
        let holds_home = is_tree && self.store.home.as_ref().is_some_and(|home| home.starts_with(&root.path));
        self.note(root.path.clone(), state, stamp, root);
        if holds_home {
            // New names are still noticed there, and moves.
            self.list(&root.path, &Root { touch: Touch::Moves, ..root.clone() }, limit);
            let name = names::shown(&root.path);
            return self
                .unwatched(root, format!("changes to the files in {name}: a home folder is never copied whole"));
        }
        let (mut folders, mut room) = (VecDeque::from_iter(is_tree.then(|| root.path.clone())), limit);
        while let Some(folder) = folders.pop_front() {
            let Some(entries) = self.list(&folder, root, room) else {
                let name = self.reach.shown(&root.path);
                return self.unwatched(root, format!("changes in {name}: it holds more than {limit} files"));
            };
            room -= entries.count;
            for folder in entries.folders {
                if self.is_entered(&folder, root) {
                    folders.push_back(folder);
                }
            }
        }
    }

    fn is_entered(&mut self, folder: &Path, root: &Root) -> bool {
        if self.reach.spares_objects && git::objects(folder).is_some() || is_kernel_path(folder) {
            return false;
        } else if root.ground == Ground::Told || !folder.join(CACHE_TAG).exists() || self.is_small(folder) {
            return true;
        }
        let is_named = self.reach.roots.iter().any(|it| it.path == folder && it.extent == Extent::Tree);
        // Git leaves alone what it does not track.
        let is_git = self.reach.spares_objects && root.touch == Touch::MayRemove;
        if root.ground == Ground::Guessed && !is_named && !is_git {
            let name = self.reach.shown(folder);
            self.object(Gap::Cache, format!("changes in {name}: it is marked as a cache, and is too large to copy"));
        }
        false
    }

    /// Whether copying all of `folder` costs no more than a precaution may.
    fn is_small(&self, folder: &Path) -> bool {
        let (mut folders, mut entries, mut bytes) = (vec![folder.to_owned()], 0, 0);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let Ok(found) = entry.metadata() else { continue };
                (entries, bytes) = (entries + 1, bytes + found.len());
                if entries > self.store.limits.precaution_entries || bytes > self.store.limits.precaution_bytes {
                    return false;
                }
                folders.extend(found.is_dir().then(|| entry.path()));
            }
        }
        true
    }

    /// Notes the entries of one folder, or none if there are more than `room`.
    fn list(&mut self, folder: &Path, root: &Root, room: usize) -> Option<Listing> {
        let listed = fs::read_dir(folder).and_then(|all| all.take(room + 1).collect::<io::Result<Vec<_>>>());
        let entries = match listed {
            Ok(entries) if entries.len() > room => return None,
            Ok(entries) => entries,
            // A program of the same user cannot get in either, unless it first changes the mode.
            Err(_) if root.touch != Touch::Moves => return Some(Listing::default()),
            Err(error) => {
                self.unwatched(root, format!("moving what is in {}: {error}", self.reach.shown(folder)));
                return Some(Listing::default());
            }
        };
        let mut listing = Listing { count: entries.len(), folders: Vec::new() };
        let mut is_whole = true;
        for entry in entries {
            let path = entry.path();
            let Ok((state, stamp)) = entry.metadata().and_then(|it| Ok((State::of(&path, &it)?, Stamp::of(&it))))
            else {
                is_whole &= State::at(&path).is_ok();
                continue;
            };
            if matches!(state, State::Link { .. }) {
                self.follow(&path, root);
            }
            if state.is_folder() && !self.store.ignored.contains(&path) {
                listing.folders.push(path.clone());
            } else if matches!(state, State::Link { .. }) && root.touch == Touch::Writes {
                let target = paths::real(&path);
                if let Ok((state @ (State::File { .. } | State::Absent), stamp)) = state::look(&target)
                    && !is_kernel_path(&target)
                {
                    self.note(target, state, stamp, root);
                }
            }
            self.note(path, state, stamp, root);
        }
        if let Some(found) = self.found.get_mut(folder) {
            found.seen.is_listed = is_whole;
        }
        Some(listing)
    }

    fn note(&mut self, path: PathBuf, state: State, stamp: Stamp, root: &Root) {
        let is_object = root.touch == Touch::Writes && git::objects(&path).is_some();
        let touch = if is_object { Touch::MayRemove } else { root.touch };
        let seen = Seen { state, stamp, kept: None, is_listed: false, keeps_content: false };
        let found = self.found.entry(path).or_insert(Found { seen, touch, ground: root.ground, means: Means::Nothing });
        (found.touch, found.ground) = (found.touch.max(touch), found.ground.min(root.ground));
        found.seen.keeps_content = found.touch == Touch::Attributes && !self.reach.destroys;
    }

    /// A file that is changed in place changes under all its names, so those in the working folder are watched too.
    fn find_other_names(&mut self) {
        let mut shared: HashMap<Identity, Root> = HashMap::new();
        for (path, Found { seen, touch, ground, .. }) in &self.found {
            let is_changed_in_place = matches!(touch, Touch::Attributes | Touch::Writes) && *ground == Ground::Told;
            if seen.state.is_file() && seen.stamp.links > 1 && is_changed_in_place {
                let root = Root { path: path.clone(), extent: Extent::Itself, touch: *touch, ground: *ground };
                shared.entry(seen.stamp.identity).and_modify(|it| it.touch = it.touch.max(*touch)).or_insert(root);
            }
        }
        let mut folders = Vec::from_iter((!shared.is_empty()).then(|| self.reach.folder.clone()));
        let mut room = self.store.limits.guessed_entries;
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(room) {
                room -= 1;
                let (path, Ok(found)) = (entry.path(), entry.metadata()) else { continue };
                let stamp = Stamp::of(&found);
                if found.is_dir() && !self.store.ignored.contains(&path) && !is_kernel_path(&path) {
                    folders.push(path);
                } else if let Some((root, state)) = shared.get(&stamp.identity).zip(State::of(&path, &found).ok()) {
                    self.note(path, state, stamp, root);
                }
            }
        }
    }

    /// Small files come first, so that a budget covers as many as it can.
    fn choose_means(&mut self) {
        let (limits, device) = (self.store.limits, state::device(&self.store.root));
        let needs_keeping = |found: &Found| found.seen.state.is_file() && found.touch > Touch::Attributes;
        let mut files: Vec<_> = self.found.iter_mut().filter(|(_, found)| needs_keeping(found)).collect();
        files.sort_by_key(|(_, found)| (found.ground, found.seen.state.bytes()));
        // The line itself needs room too.
        let room = free_bytes(&self.store.root) / 2;
        let (mut all, mut guessed, mut precaution) = (0, 0, 0);
        let mut missed: BTreeMap<String, Vec<&Path>> = BTreeMap::new();
        for (path, found) in files {
            let (bytes, ground) = (found.seen.state.bytes(), found.ground);
            let can_link = found.touch != Touch::Writes && device == Some(found.seen.stamp.identity.device);
            let too_much = |limit: u64| format!("copies would pass the limit of {}", ByteSize(limit));
            let refusal = match ground {
                _ if can_link && (found.touch == Touch::Removes || bytes >= LINKED_BYTES || all > LINKED_PAST) => {
                    Some(String::new())
                }
                Ground::Precaution if precaution + bytes > limits.precaution_bytes => Some(String::new()),
                Ground::Guessed if guessed + bytes > limits.guessed_bytes => Some(too_much(limits.guessed_bytes)),
                _ if all + bytes > limits.store_bytes => Some(too_much(limits.store_bytes)),
                _ if all + bytes > room => Some("copies would take more than half of the free space".to_owned()),
                _ if !is_readable(path, &found.seen.state) => Some("there is no permission to read it".to_owned()),
                _ => None,
            };
            match refusal {
                None => {
                    found.means = Means::Copy;
                    all += bytes;
                    guessed += if ground == Ground::Guessed { bytes } else { 0 };
                    precaution += if ground == Ground::Precaution { bytes } else { 0 };
                }
                Some(_) if can_link => found.means = Means::Link,
                Some(_) if ground == Ground::Precaution => {}
                Some(reason) => missed.entry(reason).or_default().push(path),
            }
        }
        for (reason, paths) in missed {
            let largest = paths.last().map(|path| self.reach.shown(path)).unwrap_or_default();
            let more = if paths.len() > 1 { format!(" and {} more", paths.len() - 1) } else { String::new() };
            self.obstacles.push(Obstacle { kind: Gap::NoCopy, what: format!("changes to {largest}{more}: {reason}") });
        }
    }

    fn unwatched(&mut self, root: &Root, what: String) {
        if root.ground != Ground::Precaution {
            self.object(Gap::Unwatched, what);
        }
    }

    fn object(&mut self, kind: Gap, what: String) {
        let obstacle = Obstacle { kind, what };
        if !self.obstacles.contains(&obstacle) {
            self.obstacles.push(obstacle);
        }
    }
}

#[derive(Default)]
struct Listing {
    count: usize,
    folders: Vec<PathBuf>,
}

/// The paths beside `prefix` whose names start with its name.
pub(super) fn with_prefix(prefix: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let start = prefix.file_name().unwrap_or_default().as_encoded_bytes().to_vec();
    let entries = prefix.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().as_encoded_bytes().starts_with(&start)).map(|entry| entry.path())
}

fn is_kernel_path(path: &Path) -> bool {
    KERNEL_FOLDERS.iter().any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm")
}

#[cfg(unix)]
fn is_storage(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    // It may be plugged in by the time that the line runs.
    path.metadata().map_or(path.parent() == Some(Path::new("/dev")), |found| found.file_type().is_block_device())
}

#[cfg(unix)]
fn is_readable(path: &Path, state: &State) -> bool {
    let is_public = matches!(state, State::File { mode, .. } if mode & 0o444 == 0o444);
    is_public || rustix::fs::access(path, rustix::fs::Access::READ_OK).is_ok()
}

#[cfg(unix)]
fn free_bytes(folder: &Path) -> u64 {
    let found = folder.ancestors().find_map(|folder| rustix::fs::statvfs(folder).ok());
    // Some network file systems report no size at all.
    found.filter(|found| found.f_blocks > 0).map_or(u64::MAX, |found| found.f_bavail.saturating_mul(found.f_frsize))
}

#[cfg(not(unix))]
fn is_storage(_: &Path) -> bool {
    false
}

#[cfg(not(unix))]
fn is_readable(_: &Path, _: &State) -> bool {
    true
}

#[cfg(not(unix))]
fn free_bytes(_: &Path) -> u64 {
    u64::MAX
}
