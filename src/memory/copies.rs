//! The backups, exports and other stores that were made from this one, so that an erasure can name them.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use grep_regex::RegexMatcher;
use grep_searcher::{Searcher, sinks};
use serde::{Deserialize, Serialize};

use super::store::{OWN_SPACE, Transaction};
use super::{Error, Memory, Result, Time, entries};

const KEY: &str = "copies";
/// Past this, the oldest are forgotten.
const MOST_COPIES: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum CopyKind {
    Backup,
    Export,
    /// The store that this one was migrated from.
    Store,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Copy {
    pub(crate) kind: CopyKind,
    /// An absolute path, or a database's address.
    pub(crate) location: String,
    pub(crate) made_at: Time,
}

/// A copy that holds a record, or may.
#[derive(Debug, Serialize)]
pub(crate) struct Holder {
    #[serde(flatten)]
    pub(crate) copy: Copy,
    /// False if it cannot be read from here.
    pub(crate) checked: bool,
}

impl Memory {
    pub(crate) fn note_copy(&self, kind: CopyKind, path: &Path) -> Result<()> {
        let location = path.canonicalize().map_err(Error::invalid)?.to_string_lossy().into_owned();
        let mut store = self.store.aside()?;
        note(&mut *store, vec![Copy { kind, location, made_at: self.now() }])?;
        store.commit()
    }

    /// Of the noted copies and `others`, those that name one of `ids`, and those made `since` that cannot be read.
    pub(super) fn copies_holding(&self, ids: &[String], since: Time, others: &[Copy]) -> Result<Vec<Holder>> {
        // As a record or a proposal starts in JSON, or a file's name ends. A bare id is in its tombstone too.
        let matcher =
            RegexMatcher::new(&format!(r#"({})(","(title|action)"|\.md)"#, ids.join("|"))).map_err(Error::invalid)?;
        let all = others.iter().cloned().chain(noted(&mut *self.store.read()?)?);
        let distinct: BTreeMap<_, _> = all.map(|copy| (copy.location.clone(), copy)).collect();
        // Closing a descriptor of its own file would drop SQLite's locks.
        let own = self.store.location();
        let own_file = Path::new(&own).canonicalize().ok();
        let is_own = |copy: &Copy| {
            copy.location == own || own_file.is_some() && Path::new(&copy.location).canonicalize().ok() == own_file
        };
        let holder = |copy: Copy| match holds(Path::new(&copy.location), &matcher) {
            Ok(holds) => holds.then_some(Holder { copy, checked: true }),
            Err(_) => (copy.made_at >= since).then_some(Holder { copy, checked: false }),
        };
        Ok(distinct.into_values().filter(|copy| !is_own(copy)).filter_map(holder).collect())
    }
}

/// Oldest first.
pub(super) fn noted(store: &mut dyn Transaction) -> Result<Vec<Copy>> {
    Ok(entries::load(store, OWN_SPACE, KEY)?.unwrap_or_default())
}

pub(super) fn note(store: &mut dyn Transaction, new: Vec<Copy>) -> Result<()> {
    let mut copies = noted(store)?;
    copies.retain(|old| new.iter().all(|copy| copy.location != old.location));
    copies.extend(new);
    entries::save(store, OWN_SPACE, KEY, &&copies[copies.len().saturating_sub(MOST_COPIES)..])
}

/// By its bytes, so that a database's free pages and its log count too. In a folder, a file is named after its record.
fn holds(path: &Path, ids: &RegexMatcher) -> io::Result<bool> {
    let mut is_found = false;
    let mut sink = sinks::Bytes(|_, _| {
        is_found = true;
        Ok(false)
    });
    if path.is_dir() {
        let names = path.read_dir()?.map(|entry| Ok(format!("{}\n", entry?.file_name().display())));
        Searcher::new().search_slice(ids, names.collect::<io::Result<String>>()?.as_bytes(), &mut sink)?;
    } else {
        Searcher::new().search_path(ids, path, &mut sink)?;
        let mut log = path.as_os_str().to_owned();
        log.push("-wal");
        crate::sys::files::if_present(Searcher::new().search_path(ids, log, &mut sink))?;
    }
    Ok(is_found)
}
