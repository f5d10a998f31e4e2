//! One pass over a view: take in what was edited there, then publish what has changed here.

mod issues;
mod judge;
mod propose;

use std::collections::{BTreeMap, HashMap, HashSet};

use super::state::{Link, Links, Settlement, Trouble};
use super::view::{self, Loss, Place, View, Write, Written};
use super::{Issue, Report};
use crate::memory::{Actor, Error, Memory, Record, Result, Role};

/// The documents that are in memory at once.
const BATCH: usize = 250;
/// More deletions than this, if they are also most of the view, look like a mishap.
const MANY_GONE: usize = 10;

pub(super) struct Pass<'a> {
    memory: &'a Memory,
    view: &'a mut dyn View,
    report: &'a mut Report,
    actor: Actor,
    /// What the view should show, by id.
    records: BTreeMap<String, Record>,
    /// By the id of an issue.
    settled: HashMap<String, Settlement>,
    /// For each record that has a document, the name of its place.
    claimed: HashMap<String, String>,
    writes: Vec<Write>,
    /// By the key of a place, for those that may be written over.
    losses: HashMap<String, Loss>,
    pub(super) links: Links,
    pub(super) issues: Vec<Issue>,
    /// Either side changed meanwhile, so another pass is needed.
    pub(super) was_overtaken: bool,
}

impl<'a> Pass<'a> {
    pub(super) fn new(
        memory: &'a Memory,
        view: &'a mut dyn View,
        report: &'a mut Report,
        settled: HashMap<String, Settlement>,
    ) -> Result<Self> {
        let records = memory.export(Some(report.scope.to_string()))?;
        view::check_count(records.len())?;
        Ok(Self {
            actor: Actor::new(format!("view of {}", report.scope), Role::Writer),
            records: records.into_iter().map(|record| (record.id.clone(), record)).collect(),
            claimed: HashMap::new(),
            writes: Vec::new(),
            losses: HashMap::new(),
            links: Links::new(),
            issues: Vec::new(),
            was_overtaken: false,
            memory,
            view,
            report,
            settled,
        })
    }

    /// Makes the proposals, and works out what to write.
    pub(super) fn take_in(&mut self, earlier: &Links) -> Result<()> {
        let places = self.view.list()?;
        let present: HashSet<_> = places.iter().map(|place| &place.key).collect();
        let gone = earlier.iter().filter(|(key, _)| !present.contains(key));
        let gone: BTreeMap<_, _> = gone.filter_map(|(key, link)| Some((link.record.as_ref()?, (key, link)))).collect();

        let mut unread: Vec<_> = places.iter().filter(|place| !self.keep_if_in_step(place, earlier)).cloned().collect();
        // Of two documents that name one record, the original must come first: the other is a copy.
        unread.sort_by_key(|place| (!earlier.contains_key(&place.key), judge::id_in(&place.name).is_none()));
        for batch in unread.chunks(BATCH) {
            for (place, parsed) in batch.iter().zip(self.view.read(batch)?) {
                let id = parsed.as_ref().ok().and_then(|reading| reading.id.as_ref());
                let renamed = id.filter(|id| !self.claimed.contains_key(*id)).and_then(|id| Some(gone.get(id)?.1));
                let link = earlier.get(&place.key).or(renamed).cloned().unwrap_or_default();
                if self.raise_if_erased(place, &parsed, &link)? {
                    continue;
                }
                let link = self.judge(place, parsed, link)?;
                self.links.insert(place.key.clone(), link);
            }
        }

        let deleted: Vec<_> = gone.into_iter().filter(|(id, _)| self.lacks_document(id)).collect();
        let anew = deleted.iter().filter(|(_, (_, link))| link.proposal.is_none()).count();
        if anew > MANY_GONE && anew * 2 > self.records.len() {
            return Err(Error::View(format!(
                "{anew} of {} records have gone from the view at once, so it was left alone; bring them back, forget \
                 them, or remove the view and add it again to publish them anew",
                self.records.len()
            )));
        }
        for (id, (key, link)) in deleted {
            if let Some(link) = self.judge_deletion(id, link.clone())? {
                self.claimed.insert(id.clone(), key.clone());
                self.links.insert(key.clone(), link);
            }
        }
        self.withdraw_replaced(earlier)?;

        let unpublished = self.records.values().filter(|record| !self.claimed.contains_key(&record.id));
        let new = |record: &Record| Write { record: record.clone(), over: None, loss: Loss::default() };
        self.writes.extend(unpublished.map(new));
        Ok(())
    }

    pub(super) fn publish(&mut self) -> Result<()> {
        let writes = std::mem::take(&mut self.writes);
        if writes.is_empty() {
            return Ok(());
        }
        for (Write { record, over, .. }, written) in writes.iter().zip(self.view.write(&writes)?) {
            let nowhere = || Place { key: String::new(), version: String::new(), name: record.content.title.clone() };
            let place = over.clone().unwrap_or_else(nowhere);
            match written {
                Written::Done(Place { key, version, .. }) => {
                    self.report.published += 1;
                    let (record, revision) = (Some(record.id.clone()), Some(record.revision));
                    self.links.insert(key, Link { record, revision, version: Some(version), ..Link::default() });
                }
                Written::Overtaken => self.was_overtaken = true,
                Written::Refused(cause) => _ = self.raise(Trouble::Refused, &place, Some(record), cause),
            }
        }
        Ok(())
    }

    fn keep_if_in_step(&mut self, place: &Place, earlier: &Links) -> bool {
        let Some(link) = earlier.get(&place.key).filter(|link| link.version.as_ref() == Some(&place.version)) else {
            return false;
        };
        let record = link.record.as_ref().and_then(|id| self.records.get(id));
        let Some(record) = record.filter(|record| link.revision == Some(record.revision)) else { return false };
        self.claimed.insert(record.id.clone(), place.name.clone());
        self.links.insert(place.key.clone(), link.clone());
        true
    }

    fn lacks_document(&self, id: &str) -> bool {
        self.records.contains_key(id) && !self.claimed.contains_key(id)
    }
}
