//! What was there before a line ran, and from that, what the line did.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::copies::{self, Copies, Kept};
use super::journal::{self, Content, Record, Records, by_path};
use super::state::{self, Digests, Identity, Opened, Stamp, State};
use super::{git, survey};
use crate::sys::{files, names};

/// There while a line runs, so that a killed run can be closed by the next.
pub(super) const WATCH: &str = "watch.json";
/// File times can be this coarse, so a small file that changed so lately is compared by content.
const CLOCK_TICK: u64 = 2_000_000_000;
const COMPARED_BYTES: u64 = 1 << 20;
/// How far a file server's clock may be behind ours.
const CLOCK_SKEW: u64 = 300_000_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Seen {
    pub(super) state: State,
    pub(super) stamp: Stamp,
    pub(super) kept: Option<Kept>,
    /// For a folder: all its entries are watched, so any other is new.
    pub(super) is_listed: bool,
    /// The line can change only its attributes.
    pub(super) keeps_content: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Watch {
    #[serde(with = "by_path")]
    pub(super) seen: BTreeMap<PathBuf, Seen>,
    /// As [`names::encode`] gives them.
    pub(super) prefixes: Vec<String>,
    /// By the clock of the store's file system, in nanoseconds.
    pub(super) started: u64,
    pub(super) device: u64,
    /// What the line changes is meant to be gone for good.
    pub(super) destroys: bool,
}

/// A path that may have changed.
struct Difference {
    before: Seen,
    state: State,
    stamp: Stamp,
}

impl Seen {
    fn absent() -> Self {
        Self { state: State::Absent, stamp: Stamp::default(), kept: None, is_listed: false, keeps_content: false }
    }
}

impl Watch {
    pub(super) fn read(run: &Path) -> io::Result<Option<Self>> {
        let text = files::if_present(fs::read(run.join(WATCH)))?;
        text.map(|text| serde_json::from_slice(&text).map_err(|error| journal::damaged(run, &error))).transpose()
    }

    pub(super) fn save(&self, run: &Path) -> io::Result<()> {
        journal::replace(&run.join(WATCH), |output| Ok(serde_json::to_writer(output, self)?))
    }

    /// What has changed. Each copy that the records need is taken out of the watch.
    pub(super) fn changes(&mut self, copies: &mut Copies, ignored: &[PathBuf]) -> io::Result<Records> {
        let mut opened = Opened::default();
        let differences = self.differences(ignored, &mut opened);
        let arrived = |(path, it): (&PathBuf, &Difference)| {
            let can_move = matches!(it.state, State::File { .. } | State::Special);
            (can_move && it.stamp.identity != it.before.stamp.identity).then(|| (it.stamp.identity, path.clone()))
        };
        let mut arrivals: HashMap<Identity, Vec<PathBuf>> = HashMap::new();
        differences
            .iter()
            .filter_map(arrived)
            .for_each(|(identity, path)| arrivals.entry(identity).or_default().push(path));

        let (mut records, mut digests, mut links) = (Records::new(), Digests::new(), HashMap::new());
        for (path, difference) in &differences {
            let Difference { before, state, stamp } = difference;
            let is_in_place = stamp.identity == before.stamp.identity && state.is_file();
            let mut record = Record::new(before.state.clone(), state.clone(), None);
            let candidates = arrivals.get_mut(&before.stamp.identity).filter(|_| !is_in_place);
            let place = if is_in_place { Some(path.clone()) } else { candidates.and_then(Vec::pop) };
            let place = place.filter(|place| holds_content(before, place, &differences[place].state, copies));
            if place.as_ref() == Some(path) && state.is_unchanged(&before.state) {
                continue;
            } else if let Some(place) = place {
                record.content = Some(Content::At(place));
            } else if let Some(kept) = before.kept.as_ref().filter(|it| !(is_in_place && matches!(it, Kept::Linked(_))))
            {
                let name = copies.single_out(kept)?;
                if git::is_index(path) && is_same_index(&copies.path(&name), path) {
                    continue;
                } else if matches!(kept, Kept::Linked(_)) {
                    links.entry(before.stamp.identity).or_insert_with(Vec::new).push(path.clone());
                }
                self.seen.entry(path.clone()).and_modify(|seen| seen.kept = None);
                record.content = Some(Content::Copy(name));
                record.is_shared = is_in_place && before.stamp.links > 1;
            }
            record.after.iter_mut().for_each(|after| digests.add(after, path));
            records.insert(path.clone(), record);
        }
        let known: HashSet<_> = differences.values().map(|difference| difference.before.stamp.identity).collect();
        for (path, record) in &mut records {
            let difference = &differences[path];
            record.is_only_copy = !known.contains(&difference.stamp.identity) && self.is_older(difference);
        }
        self.release_links(copies);
        links.into_values().try_for_each(|paths| take_over(&paths, &mut records, copies))?;
        Ok(records)
    }

    /// Some programs, such as gzip, refuse a file that has another link.
    fn release_links(&mut self, copies: &Copies) {
        let links = self.seen.values_mut().filter_map(|seen| seen.kept.take_if(|it| matches!(it, Kept::Linked(_))));
        links.for_each(|link| copies.release(&link));
    }

    /// Whether a file that is new here was there before the line, under a name that it has lost.
    fn is_older(&self, Difference { state, stamp, .. }: &Difference) -> bool {
        let skew = if stamp.identity.device == self.device { 0 } else { CLOCK_SKEW };
        let is_old = stamp.identity.born.is_some_and(|born| born > 0 && born + skew < self.started);
        state.is_file() && stamp.links == 1 && is_old
    }

    fn differences(&self, ignored: &[PathBuf], opened: &mut Opened) -> BTreeMap<PathBuf, Difference> {
        let (mut differences, mut gone, mut new) = (BTreeMap::new(), HashSet::new(), Vec::new());
        let own_output = own_output();
        let is_new = |path: &PathBuf| !self.seen.contains_key(path) && !ignored.contains(path);
        for (path, before) in &self.seen {
            // What was in a folder is gone with it, even if a link of its name leads to the same.
            let is_gone = !gone.is_empty() && path.parent().is_some_and(|folder| gone.contains(folder));
            let looked = if is_gone { Ok((State::Absent, Stamp::default())) } else { state::look(path) };
            let Ok((state, stamp)) = looked else { continue };
            if before.state.is_folder() && !state.is_folder() {
                gone.insert(path.as_path());
            } else if state.is_folder() && (before.is_listed || !before.state.is_folder()) {
                opened.open(path, &state);
                new.extend(entries(path).filter(is_new));
            }
            let is_recent = before.stamp.changed + CLOCK_TICK > self.started && state.bytes() <= COMPARED_BYTES;
            let is_doubtful = match state {
                State::File { .. } => stamp != before.stamp || is_recent && before.kept.is_some(),
                State::Special => stamp.identity != before.stamp.identity,
                _ => false,
            };
            let is_ignored = own_output.contains(&stamp.identity) || !state.is_absent() && self.is_git_object(path);
            if (is_doubtful || !state.is_unchanged(&before.state)) && !is_ignored {
                differences.insert(path.clone(), Difference { before: before.clone(), state, stamp });
            }
        }
        let prefixes = self.prefixes.iter().filter_map(|it| names::decode::<serde_json::Error>(it.clone()).ok());
        new.extend(prefixes.flat_map(|prefix| survey::with_prefix(&prefix)).filter(is_new));
        while let Some(path) = new.pop() {
            let Ok((state, stamp)) = state::look(&path) else { continue };
            if !state.is_absent() && !self.is_git_object(&path) {
                opened.open(&path, &state);
                new.extend(state.is_folder().then(|| entries(&path)).into_iter().flatten().filter(is_new));
                differences.insert(path, Difference { before: Seen::absent(), state, stamp });
            }
        }
        differences
    }

    /// Whether it is among the objects of a repository that was there before.
    fn is_git_object(&self, path: &Path) -> bool {
        git::objects(path).is_some_and(|objects| self.seen.get(objects).is_some_and(|seen| seen.state.is_folder()))
    }
}

/// Whether the same file, which is now at `place`, still holds what it did.
fn holds_content(before: &Seen, place: &Path, now: &State, copies: &mut Copies) -> bool {
    match &before.kept {
        _ if now.bytes() != before.state.bytes() => false,
        Some(kept @ (Kept::Packed { .. } | Kept::Copied(_))) => copies.is_content_of(kept, place),
        _ => before.keeps_content || now.version() == before.state.version(),
    }
}

fn is_same_index(copy: &Path, index: &Path) -> bool {
    git::index_digest(copy).is_some_and(|digest| git::index_digest(index) == Some(digest))
}

/// Makes the links to one deleted file ours alone. If it still has a name elsewhere, it could change under that one.
fn take_over(paths: &[PathBuf], records: &mut Records, copies: &Copies) -> io::Result<()> {
    let links: Vec<_> = paths.iter().filter_map(|path| Some(copies.path(records.get(path)?.copy()?))).collect();
    let Some(first) = links.first() else { return Ok(()) };
    if state::look(first)?.1.links <= links.len() as u64 {
        // Another user's file cannot be changed; the run's folder keeps it private.
        let _ = files::set_mode(first, 0o600);
        return Ok(());
    }
    for link in &links {
        let staged = copies.path(&copies::new_name());
        // On a full disk the link is still better than nothing.
        if copies::copy_file(link, &staged).is_ok() {
            fs::rename(&staged, link)?;
        }
    }
    Ok(())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The files to which our own output is redirected. They grow while a line runs, and are no part of it.
#[cfg(unix)]
fn own_output() -> Vec<Identity> {
    use std::os::fd::AsFd;
    let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let found = streams.into_iter().filter_map(|stream| fs::File::from(stream.ok()?).metadata().ok());
    found.filter(fs::Metadata::is_file).map(|found| Stamp::of(&found).identity).collect()
}

#[cfg(not(unix))]
fn own_output() -> Vec<Identity> {
    Vec::new()
}
