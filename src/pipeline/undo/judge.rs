//! Deciding, for each recorded path, whether it can be put back now.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::journal::{self, Record, Records};
use super::state::{Opened, State};
use super::{Verdict, git};

pub(super) type Judgement = BTreeMap<PathBuf, Judged>;

pub(super) struct Judged {
    pub(super) present: State,
    pub(super) verdict: Verdict,
    /// A file or link that stands where a folder above the path should be.
    pub(super) obstruction: Option<PathBuf>,
}

impl Judged {
    pub(super) fn is_pending(&self, record: &Record) -> bool {
        let is_in_the_way = matches!(self.verdict, Verdict::ChangedSince | Verdict::Unfinished);
        let is_moved_away = record.place().is_some() && record.after.as_ref().is_some_and(State::is_absent);
        let has_copy = record.copy().is_some() && !matches!(self.verdict, Verdict::NotKept | Verdict::Pruned);
        !self.verdict.is_possible() && (has_copy || is_in_the_way && is_moved_away)
    }
}

/// Paths that are as they were before are left out.
pub(super) fn judge(records: &Records, run: &Path, is_agreed: &dyn Fn(&Path) -> bool) -> Judgement {
    let (mut judgement, mut obstructions, mut opened) = (Judgement::new(), HashMap::new(), Opened::default());
    for (path, record) in records {
        let obstruction = path.parent().and_then(|folder| obstruction(folder, &mut obstructions));
        let present = if obstruction.is_some() { Some(State::Absent) } else { present(path, record) };
        present.iter().for_each(|present| opened.open(path, present));
        let is_hidden = obstruction.as_ref().is_some_and(|it| !records.contains_key(it));
        let verdict = match &present {
            Some(present) if !is_hidden => verdict(path, record, present, run),
            _ => Some(Verdict::ChangedSince),
        };
        if let Some(verdict) = verdict {
            judgement.insert(path.clone(), Judged { present: present.unwrap_or(State::Special), verdict, obstruction });
        }
    }
    leave_pruned(records, run, &mut judgement);
    settle(records, &mut judgement);
    // What was left alone when the question was asked stays so.
    let unasked = judgement.iter_mut().filter(|(path, judged)| judged.verdict.is_possible() && !is_agreed(path));
    if unasked.map(|(_, judged)| judged.verdict = Verdict::ChangedSince).count() > 0 {
        settle(records, &mut judgement);
    }
    judgement
}

/// A ref to an object that is gone would break its repository.
fn leave_pruned(records: &Records, run: &Path, judgement: &mut Judgement) {
    let is_restored = |judged: &Judged| judged.verdict == Verdict::Restore;
    let brings_objects_back =
        judgement.iter().any(|(path, judged)| is_restored(judged) && git::objects(path).is_some());
    if brings_objects_back {
        return;
    }
    for (path, judged) in judgement.iter_mut().filter(|(_, judged)| is_restored(judged)) {
        if records[path].copy().is_some_and(|name| git::names_pruned_object(path, &run.join(name))) {
            judged.verdict = Verdict::Pruned;
            // The rest of the run is tied to this one.
            return;
        }
    }
}

/// `None` if it cannot be looked at.
fn present(path: &Path, record: &Record) -> Option<State> {
    let mut present = State::at(path).ok()?;
    let is_comparable = |state: &State| state.has_digest() && (state.bytes() == present.bytes() || git::is_index(path));
    if record.after.iter().chain([&record.before]).any(is_comparable) {
        present.add_digest(path);
    }
    Some(present)
}

fn verdict(path: &Path, record: &Record, present: &State, run: &Path) -> Option<Verdict> {
    let before = &record.before;
    if before.is_folder() && present.is_folder() {
        let is_as_left = record.after.as_ref().is_some_and(|after| after.is_unchanged(present));
        return (is_as_left && !before.is_unchanged(present)).then_some(Verdict::Restore);
    }
    // Two versions can look alike, so the later one is asked for first.
    let is_as_left = !present.is_absent() && record.after.as_ref().is_some_and(|after| after.is_same(present));
    let has_content = record.copy().map_or(record.content.is_some(), |name| run.join(name).exists());
    Some(match before {
        _ if !is_as_left && before.is_same(present) => return None,
        _ if !is_as_left && !present.is_absent() && record.after.is_none() => Verdict::Unfinished,
        _ if !is_as_left && (!present.is_absent() || record.place() == Some(path)) => Verdict::ChangedSince,
        _ if record.is_only_copy && present.is_file() => Verdict::OnlyCopy,
        State::Absent => Verdict::Remove,
        State::File { .. } | State::Special if !has_content => Verdict::NotKept,
        _ => Verdict::Restore,
    })
}

/// Leaves alone whatever depends on a path that is left alone, until nothing more does.
fn settle(records: &Records, judgement: &mut Judgement) {
    let origins = journal::origins(records);
    loop {
        let left = Left::among(records, judgement);
        let is_turned = |path: &Path| judgement.get(path).is_some_and(|judged| judged.verdict.is_possible());
        let mut demoted = Vec::new();
        for (path, judged) in judgement.iter().filter(|(_, judged)| judged.verdict.is_possible()) {
            let record = &records[path];
            let origin = origins.get(path).filter(|origin| judgement.contains_key(*origin));
            let has_source = |source: &Path| is_turned(source) && !judgement[source].present.is_absent();
            let is_put_away = judged.present.is_file() && origin.is_none();
            if left.has_moved_on
                || judged.obstruction.as_ref().is_some_and(|it| !is_turned(it))
                || record.moved_from(path).is_some_and(|source| !has_source(source))
                || judged.present.is_absent() && record.before.is_folder() && would_stay_empty(path, judgement)
                || origin.is_some_and(|origin| !judged.present.is_absent() && !is_turned(origin))
            {
                demoted.push((path.clone(), Verdict::Tied));
            } else if is_put_away && (left.has_lost || left.has_blocked && judged.verdict == Verdict::Remove) {
                demoted.push((path.clone(), Verdict::OnlyCopy));
            }
        }
        let has_demoted = !demoted.is_empty();
        for (path, verdict) in demoted {
            judgement.entry(path).and_modify(|judged| judged.verdict = verdict);
        }
        if !has_demoted && !keep_full_folders(records, judgement) {
            return;
        }
    }
}

/// Whether `folder` had things in it, and none of them comes back.
fn would_stay_empty(folder: &Path, judgement: &Judgement) -> bool {
    let later = judgement.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
    let mut inside = later.take_while(|(path, _)| path.starts_with(folder)).peekable();
    inside.peek().is_some() && inside.all(|(_, judged)| !judged.verdict.is_possible())
}

/// A folder goes only if all that is in it goes. Returns whether anything changed.
fn keep_full_folders(records: &Records, judgement: &mut Judgement) -> bool {
    let is_going = |(path, judged): &(&PathBuf, &Judged)| {
        judged.verdict.is_possible() && judged.present.is_folder() && !records[*path].before.is_folder()
    };
    let folders: Vec<_> = judgement.iter().rev().filter(is_going).map(|(path, _)| path.clone()).collect();
    let mut has_changed = false;
    for folder in folders {
        let goes = |path: PathBuf| judgement.get(&path).is_some_and(|judged| judged.verdict == Verdict::Remove);
        if fs::read_dir(&folder).is_ok_and(|mut entries| entries.all(|it| it.is_ok_and(|it| goes(it.path())))) {
            continue;
        } else if records[&folder].before.is_absent() {
            judgement.remove(&folder);
        } else {
            judgement.entry(folder).and_modify(|judged| judged.verdict = Verdict::ChangedSince);
        }
        has_changed = true;
    }
    has_changed
}

/// What the paths that are left alone mean for the others.
#[derive(Default)]
struct Left {
    /// A repository has changed since, and half of a git command cannot be taken back.
    has_moved_on: bool,
    /// A deleted file has no copy, so what the run wrote may be all that remains of it, as after `gzip`.
    has_lost: bool,
    /// A deleted file cannot be put back for now.
    has_blocked: bool,
}

impl Left {
    fn among(records: &Records, judgement: &Judgement) -> Self {
        let is_used_since = |(path, record): (&PathBuf, &Record)| {
            let is_new_repository = record.before.is_absent() && path.ends_with(".git");
            let branches = || fs::read_dir(path.join("refs/heads")).into_iter().flatten().flatten().map(|it| it.path());
            is_new_repository
                && branches().chain([path.join("index")]).any(|it| it.exists() && !records.contains_key(&it))
        };
        let mut left = Self { has_moved_on: records.iter().any(is_used_since), ..Self::default() };
        for (path, judged) in judgement.iter().filter(|(_, judged)| !judged.verdict.is_possible()) {
            let record = &records[path];
            let was_deleted = record.before.is_file() && record.after.as_ref().is_some_and(State::is_absent);
            left.has_moved_on |=
                matches!(judged.verdict, Verdict::ChangedSince | Verdict::Unfinished | Verdict::Pruned)
                    && git::is_state(path);
            left.has_lost |= was_deleted && judged.verdict == Verdict::NotKept;
            left.has_blocked |= was_deleted && record.copy().is_some();
        }
        left
    }
}

/// The first thing on the way to `folder` that is there and is no folder.
fn obstruction(folder: &Path, known: &mut HashMap<PathBuf, Option<PathBuf>>) -> Option<PathBuf> {
    if let Some(found) = known.get(folder) {
        return found.clone();
    }
    let is_obstruction = || folder.symlink_metadata().is_ok_and(|found| !found.is_dir());
    let above = folder.parent().and_then(|parent| obstruction(parent, known));
    let found = above.or_else(|| is_obstruction().then(|| folder.to_owned()));
    known.insert(folder.to_owned(), found.clone());
    found
}
