//! What views need to know of an erasure: their documents stay, and must not bring the text back.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Target;
use super::state::{self, Definitions, LEASES, LINKS, Link, Links, PROGRESS, Progress};
use crate::memory::store::Transaction;
use crate::memory::{Result, Scope, erase};
use crate::sys::files;

/// Empty entries, for documents that held erased text and did not name its record. A name may quote the text, so the
/// key is a digest.
const UNNAMED: &str = "view erased";

/// A view that was given an erased text.
#[derive(Debug, Serialize)]
pub(crate) struct Published {
    pub(crate) scope: Scope,
    #[serde(flatten)]
    pub(crate) target: Target,
    /// The paths of files or the ids of pages, as of the last sync. Only the first erasure of an id knows them.
    pub(crate) documents: Vec<String>,
}

fn unnamed(scope: &Scope, document: &str) -> String {
    files::digest(format!("{scope} {document}"))
}

/// Drops the links and issues of `ids`, and lists the views that hold them. `scopes` are where they were published.
pub(in crate::memory) fn disown(
    store: &mut dyn Transaction,
    ids: &[String],
    scopes: &BTreeSet<Scope>,
) -> Result<Vec<Published>> {
    let is_erased = |id: &Option<String>| id.as_ref().is_some_and(|id| ids.contains(id));
    let mut published = Vec::new();
    for (scope, target) in Definitions::load(store)?.views {
        let mut links: Links = state::load(store, LINKS, &scope)?;
        let holds = |_: &String, link: &mut Link| is_erased(&link.record) || is_erased(&link.proposal);
        let gone: Links = links.extract_if(.., holds).collect();
        let mut progress: Progress = state::load(store, PROGRESS, &scope)?;
        let issues = progress.issues.len();
        progress
            .issues
            .retain(|issue| !is_erased(&issue.record_id) && !ids.iter().any(|id| issue.message.contains(id)));
        if gone.is_empty() && progress.issues.len() == issues && !scopes.contains(&scope) {
            continue;
        }
        for (document, link) in &gone {
            if link.record.is_some() && !is_erased(&link.record) {
                // Only an edit of it is erased. Its record is written over it, as after a rejection.
                links.insert(document.clone(), link.clone());
            } else if link.revision.is_none() {
                store.put_entry(UNNAMED, &unnamed(&scope, document), "")?;
            }
        }
        state::save(store, LINKS, &scope, &links)?;
        state::save(store, PROGRESS, &scope, &progress)?;
        // A sync that is under way would save what it read before.
        store.remove_entry(LEASES, scope.as_str())?;
        if progress.last_sync.is_some() {
            published.push(Published { scope, target, documents: gone.into_keys().collect() });
        }
    }
    Ok(published)
}

/// Whether a document, which names the record `id` if any, is one of an erased text.
pub(super) fn is_erased(store: &mut dyn Transaction, scope: &Scope, document: &str, id: Option<&str>) -> Result<bool> {
    match id {
        Some(id) => erase::is_erased(store, id),
        None => Ok(store.entry(UNNAMED, &unnamed(scope, document))?.is_some()),
    }
}
