//! Idempotency keys: the first answer to each is kept for a while, for retries.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{Actor, Error, Memory, Outcome, Result, Role, Writing, content, entries};
use crate::sys::files;

const RECEIPTS: &str = "receipt";
/// Empty entries, keyed by [`entries::newest_first`] and a receipt's name.
const AGES: &str = "receipt-age";
const KEPT: TimeDelta = TimeDelta::days(30);
const DROPPED_AT_ONCE: usize = 200;

/// What an idempotency key was used for.
#[derive(Deserialize, Serialize)]
struct Receipt {
    request: String,
    outcome: Outcome,
}

impl Memory {
    /// A writer's call. Repeated with the same `key`, it gives the first answer and does nothing.
    pub(super) fn write_once(
        &self,
        actor: &Actor,
        key: Option<&str>,
        request: &impl Serialize,
        work: impl FnOnce(&mut Writing<'_>) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let masked = content::holds_secret(request);
        let work = |writing: &mut Writing<'_>| Ok(Outcome { masked, ..work(writing)? });
        self.write(actor, Role::Writer, |writing| {
            let Some(key) = key.filter(|key| !key.is_empty()) else { return work(writing) };
            let name = files::digest(serde_json::to_vec(&(actor.name(), key))?);
            let request = files::digest(serde_json::to_vec(&(request, actor.approves()))?);
            if let Some(receipt) = writing.store.entry(RECEIPTS, &name)? {
                let receipt: Receipt = serde_json::from_str(&receipt)?;
                return if receipt.request == request { Ok(receipt.outcome) } else { Err(Error::KeyReused) };
            }
            let receipt = Receipt { request, outcome: work(writing)? };
            writing.store.put_entry(RECEIPTS, &name, &serde_json::to_string(&receipt)?)?;
            writing.store.put_entry(AGES, &(entries::newest_first(writing.now) + &name), "")?;
            Ok(receipt.outcome)
        })
    }
}

impl Writing<'_> {
    /// Takes the text out of the answers that name one of `ids`. The receipts stay, so that a retry brings nothing back.
    pub(super) fn blank_receipts(&mut self, ids: &[String]) -> Result<()> {
        let receipts = self.store.entries(RECEIPTS, None, usize::MAX)?;
        for (name, text) in receipts.iter().filter(|(_, text)| ids.iter().any(|id| text.contains(id))) {
            let mut receipt: Receipt = serde_json::from_str(text)?;
            (receipt.outcome.record, receipt.outcome.proposal) = (None, None);
            self.store.put_entry(RECEIPTS, name, &serde_json::to_string(&receipt)?)?;
        }
        Ok(())
    }

    /// Removes some of the receipts that are past their time, and says whether more may be left.
    pub(super) fn drop_receipts(&mut self) -> Result<bool> {
        let old = self.store.entries(AGES, Some(&entries::newest_first(self.now - KEPT)), DROPPED_AT_ONCE)?;
        for (place, _) in &old {
            self.store.remove_entry(AGES, place)?;
            self.store.remove_entry(RECEIPTS, place.split_once('-').map_or("", |(_, name)| name))?;
        }
        Ok(old.len() == DROPPED_AT_ONCE)
    }
}
