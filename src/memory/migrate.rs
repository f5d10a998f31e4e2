//! Copying all of memory from one store into another.
//!
//! Invariants: the source is never changed. The target gets all or nothing, and only after it has been read back. It
//! loses nothing that the source does not have in a later state.

use indexmap::IndexMap;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::store::{Cell, OWN_SPACE, Row, TABLES, Table, Transaction};
use super::{Copy, CopyKind, Error, Result, Store, copies};
use crate::sys::files;

/// The digest of the knowledge that this store was copied from.
const ORIGIN: &str = "copied from";

#[derive(Debug, Serialize)]
pub(crate) struct Migrated {
    pub(crate) from: String,
    pub(crate) to: String,
    /// The rows of each table.
    pub(crate) copied: IndexMap<&'static str, usize>,
}

/// What a table holds, in brief.
#[derive(Default)]
struct Summary {
    rows: usize,
    hasher: Sha256,
}

impl Summary {
    fn of(store: &mut dyn Transaction, table: &Table, mut also: impl FnMut(&[Row]) -> Result<()>) -> Result<Self> {
        let mut summary = Self::default();
        store.visit_rows(table, &mut |rows| {
            summary.rows += rows.len();
            rows.iter().flatten().for_each(|cell| summary.add(cell));
            also(rows)
        })?;
        Ok(summary)
    }

    fn add(&mut self, cell: &Cell) {
        let (kind, bytes): (u8, &[u8]) = match cell {
            Cell::Null => (0, &[]),
            Cell::Integer(number) => (1, &number.to_le_bytes()),
            Cell::Text(text) => (2, text.as_bytes()),
            Cell::Bytes(bytes) => (3, bytes),
        };
        self.hasher.update([kind]);
        self.hasher.update((bytes.len() as u64).to_le_bytes());
        self.hasher.update(bytes);
    }

    fn digest(&self) -> Vec<u8> {
        self.hasher.clone().finalize().to_vec()
    }
}

/// One digest of all the knowledge in a store, or `None` if it has none.
fn knowledge(store: &mut dyn Transaction, mut also: impl FnMut() -> Result<()>) -> Result<Option<String>> {
    let tables = TABLES.iter().filter(|table| table.is_knowledge);
    let summaries = tables.map(|table| Summary::of(store, table, |_| also())).collect::<Result<Vec<_>>>()?;
    let digest = files::digest(summaries.iter().flat_map(Summary::digest).collect::<Vec<_>>());
    Ok(summaries.iter().any(|summary| summary.rows > 0).then_some(digest))
}

/// A database ends a write that stays silent for long.
fn keep_alive(store: &mut dyn Transaction) -> Result<()> {
    store.entry(OWN_SPACE, ORIGIN).map(drop)
}

/// Writers of both stores wait meanwhile. `progress` is told each step.
pub(crate) fn migrate(from: &dyn Store, to: &dyn Store, progress: &dyn Fn(&str)) -> Result<Migrated> {
    if from.name() == to.name() {
        return Err(Error::invalid("one store must be SQLite and the other PostgreSQL"));
    }
    let mut source = from.write()?;
    let mut target = to.write()?;
    progress("Looking at both stores");
    let Some(ours) = knowledge(&mut *source, || keep_alive(&mut *target))? else {
        return Err(Error::invalid(format_args!("{} holds nothing to copy", from.location())));
    };
    if let Some(theirs) = knowledge(&mut *target, || keep_alive(&mut *source))?
        && theirs != ours
        && source.entry(OWN_SPACE, ORIGIN)? != Some(theirs)
    {
        return Err(Error::invalid(format_args!(
            "{} holds other data, so nothing was copied; name an empty database or a new file, or move that one away",
            to.location()
        )));
    }
    target.put_entry(OWN_SPACE, ORIGIN, &ours)?;
    let mut left_behind = copies::noted(&mut *source)?;
    left_behind.push(Copy { kind: CopyKind::Store, location: from.location(), made_at: chrono::Utc::now() });
    copies::note(&mut *target, left_behind)?;
    Ok(Migrated { copied: copy(&mut *source, target, progress)?, from: from.location(), to: to.location() })
}

/// Replaces all that `target` holds, and commits if it then reads the same as `source`.
pub(super) fn copy(
    source: &mut dyn Transaction,
    mut target: Box<dyn Transaction + '_>,
    progress: &dyn Fn(&str),
) -> Result<IndexMap<&'static str, usize>> {
    let mut copied = IndexMap::new();
    for table in TABLES {
        target.clear(table)?;
        let mut done = 0;
        let sent = Summary::of(source, table, |rows| {
            done += rows.len();
            progress(&format!("Copying {}: {done}", table.name));
            target.add_rows(table, rows)
        })?;
        progress(&format!("Verifying {}", table.name));
        let arrived = Summary::of(&mut *target, table, |_| keep_alive(source))?;
        if arrived.digest() != sent.digest() {
            let (name, rows, found) = (table.name, sent.rows, arrived.rows);
            return Err(Error::Store(format!("the copy of {name} differs ({found} rows of {rows}), so it was undone")));
        }
        copied.insert(table.name, sent.rows);
    }
    target.commit()?;
    Ok(copied)
}
