//! What is kept between syncs, as entries of the store.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Target;
use crate::memory::store::Transaction;
use crate::memory::{DiffLine, Error, Result, Scope, Time};

/// Of the definitions and of every space below.
const FORMAT: u32 = 1;
const VIEWS: (&str, &str) = ("view", "definitions");
// Each has an entry for a scope.
pub(super) const PROGRESS: &str = "view progress";
pub(super) const LINKS: &str = "view links";
pub(super) const LEASES: &str = "view lease";

#[derive(Deserialize, Serialize)]
pub(super) struct Definitions {
    format: u32,
    pub(super) views: BTreeMap<Scope, Target>,
}

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Progress {
    pub(super) last_sync: Option<Report>,
    pub(super) issues: Vec<Issue>,
}

/// What one sync of one view did.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Report {
    pub(crate) scope: Scope,
    pub(crate) at: Time,
    /// Documents written.
    pub(crate) published: usize,
    /// Proposals made.
    pub(crate) proposed: usize,
    /// Open issues that it left.
    pub(crate) issues: usize,
    /// Why it did not finish.
    pub(crate) error: Option<String>,
}

/// Something in a view that a sync will not decide. It lasts until its cause is gone.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Issue {
    /// Changes with the document and with the record, so a settlement covers only what its maker saw.
    pub(crate) id: String,
    pub(crate) scope: Scope,
    pub(crate) kind: Trouble,
    /// The file's path or the page's title.
    pub(crate) place: String,
    pub(crate) record_id: Option<String>,
    pub(crate) message: String,
    /// From the record to the view's text or its draft, where a choice would replace one by the other.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) diff: Vec<DiffLine>,
    pub(crate) found_at: Time,
    pub(crate) choices: Vec<Settlement>,
    pub(crate) settlement: Option<Settlement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Trouble {
    /// Both sides have changed, or writing the record would lose comments or a draft.
    Conflict,
    /// It cannot be read as a record.
    Unsupported,
    /// It says what another record says.
    Duplicate,
    /// Its record is archived, erased or in another scope, or a person has rejected it.
    Stray,
    /// The view would not take the record.
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Settlement {
    /// Write the record over the document
    #[value(alias = "keep_memory")]
    KeepMemory,
    /// Propose the document as the record's next revision
    #[value(alias = "keep_view")]
    KeepView,
    /// Leave both as they are, and hide the issue until one changes
    Dismiss,
}

/// By the key of a document's place.
pub(super) type Links = BTreeMap<String, Link>;

/// What the last sync knew of a document.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Link {
    pub(super) record: Option<String>,
    /// The last revision that the document showed.
    pub(super) revision: Option<u32>,
    /// The document's version while it shows that revision, which saves reading it again.
    pub(super) version: Option<String>,
    /// What its edit, or its deletion, became.
    pub(super) proposal: Option<String>,
    /// The digest of the reading that the proposal holds in full.
    pub(super) proposed: Option<String>,
}

impl Definitions {
    pub(super) fn load(store: &mut dyn Transaction) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let Some(text) = store.entry(VIEWS.0, VIEWS.1)? else {
            return Ok(Self { format: FORMAT, views: BTreeMap::new() });
        };
        match serde_json::from_str(&text)? {
            Header { format: found } if found > FORMAT => {
                Err(Error::Newer { place: "the list of views".to_owned(), found, known: FORMAT })
            }
            _ => Ok(serde_json::from_str(&text)?),
        }
    }

    pub(super) fn save(&self, store: &mut dyn Transaction) -> Result<()> {
        store.put_entry(VIEWS.0, VIEWS.1, &serde_json::to_string(self)?)
    }
}

pub(super) fn load<T: DeserializeOwned + Default>(
    store: &mut dyn Transaction,
    space: &str,
    scope: &Scope,
) -> Result<T> {
    Ok(store.entry(space, scope.as_str())?.map(|text| serde_json::from_str(&text)).transpose()?.unwrap_or_default())
}

pub(super) fn save(store: &mut dyn Transaction, space: &str, scope: &Scope, value: &impl Serialize) -> Result<()> {
    store.put_entry(space, scope.as_str(), &serde_json::to_string(value)?)
}

impl Trouble {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

impl Settlement {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::Value;

    use super::super::lease::Lease;
    use super::*;
    use crate::memory::{Actor, Memory, Role, Settings, Sqlite};

    #[test]
    fn format_1_opens_and_a_newer_one_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let mut memory = Memory::new(Arc::new(Sqlite::new(folder.path().join("memory.db"))), Settings::default());
        let (admin, scope) = (Actor::new("admin", Role::Admin), Scope::user());
        let put = |space: &str, key: &str, value: &str| {
            memory.write(&admin, Role::Admin, |writing| writing.store.put_entry(space, key, value)).unwrap();
        };
        for line in include_str!("../../../tests/fixtures/formats/memory-views-1.jsonl").lines() {
            let (space, key, value): (String, String, Value) = serde_json::from_str(line).unwrap();
            put(&space, &key, &value.to_string());
        }
        let state = memory.sync_state(&admin).unwrap();
        assert_eq!((state.views.len(), state.views[1].open_issues, state.issues[0].kind), (2, 1, Trouble::Conflict));
        let links: Links = load(&mut *memory.store.read().unwrap(), LINKS, &scope).unwrap();
        assert_eq!(links["memory/a.md"].proposal.as_deref(), Some("p-8be81271e3c384bb"));
        put(VIEWS.0, VIEWS.1, r#"{"format": 2, "views": []}"#);
        assert!(matches!(memory.sync_state(&admin), Err(Error::Newer { found: 2, .. })));

        // The sample's lease is that of a sync that died.
        for (time, is_free) in [("2026-12-25T16:15:09Z", false), ("2026-12-25T16:15:10Z", true)] {
            memory.clock = Arc::new(move || time.parse().unwrap());
            let lease = Lease::take(&memory, &scope, std::time::Duration::ZERO, &false.into()).unwrap();
            assert_eq!(lease.is_some(), is_free);
        }
    }
}
