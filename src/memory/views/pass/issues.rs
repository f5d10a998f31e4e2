//! What a pass leaves to a person, and what it does once they have chosen.

use super::{Pass, judge};
use crate::memory::content::Content;
use crate::memory::views::state::{Link, Settlement, Trouble};
use crate::memory::views::view::{Loss, Parsed, Place, Reading, Write};
use crate::memory::views::{Issue, erased};
use crate::memory::{Record, Result, review};
use crate::sys::files;
use crate::text::redact;

impl Pass<'_> {
    /// It covers what would be lost, so a choice that was made before a comment or a draft came does not count.
    fn issue_id(&self, place: &Place, record: Option<&Record>) -> String {
        let about = (&self.report.scope, &place.key, &place.version, record.map(|it| (&it.id, it.revision)));
        let about = match self.losses.get(&place.key).filter(|loss| **loss != Loss::default()) {
            Some(loss) => serde_json::json!((about, loss)),
            None => serde_json::json!(about),
        };
        format!("s-{}", &files::digest(about.to_string())[..10])
    }

    pub(super) fn settlement(&mut self, place: &Place, record: &Record) -> Result<Option<Settlement>> {
        if !self.losses.contains_key(&place.key) {
            self.losses.insert(place.key.clone(), self.view.loss(place)?);
        }
        Ok(self.settled.get(&self.issue_id(place, Some(record))).copied())
    }

    /// Writes the record over the document, unless that would lose something and nobody has agreed.
    pub(super) fn overwrite(&mut self, place: &Place, record: &Record) -> Result<()> {
        let is_agreed = self.settlement(place, record)? == Some(Settlement::KeepMemory);
        let loss = self.losses.get(&place.key).cloned().unwrap_or_default();
        if is_agreed || loss == Loss::default() {
            self.writes.push(Write { record: record.clone(), over: Some(place.clone()), loss });
        } else {
            self.offer(Trouble::Conflict, place, record, None, "the page is behind its record", &[]);
        }
        Ok(())
    }

    /// Dismissing is always one of the choices.
    pub(super) fn raise(
        &mut self,
        kind: Trouble,
        place: &Place,
        record: Option<&Record>,
        message: impl Into<String>,
    ) -> &mut Issue {
        self.issues.push_mut(Issue {
            id: self.issue_id(place, record),
            scope: self.report.scope.clone(),
            kind,
            place: place.name.clone(),
            record_id: record.map(|record| record.id.clone()),
            message: message.into(),
            diff: Vec::new(),
            found_at: self.report.at,
            choices: vec![Settlement::Dismiss],
            settlement: None,
        })
    }

    /// An issue that can be settled by writing the record over the document, or by `more`. It shows both texts, and
    /// says what else would be lost.
    pub(super) fn offer(
        &mut self,
        kind: Trouble,
        place: &Place,
        record: &Record,
        theirs: Option<&Content>,
        cause: &str,
        more: &[Settlement],
    ) {
        let loss = self.losses.get(&place.key);
        let warning = loss.and_then(Loss::warning);
        let draft = loss.and_then(|loss| loss.draft.as_ref()?.reading.as_ref().ok());
        let drafted = draft.map(|Reading { title, body, .. }| Content {
            title: redact::mask(title),
            body: redact::mask(body),
            ..record.content.clone()
        });
        let other = theirs.or(drafted.as_ref()).unwrap_or(&record.content);
        let diff = review::diff(&record.content.outline(), &other.outline());
        let message = warning.map_or_else(|| cause.to_owned(), |warning| format!("{cause}; {warning}"));
        let issue = self.raise(kind, place, Some(record), message);
        (issue.diff, issue.choices) = (diff, [&[Settlement::KeepMemory], more, &issue.choices].concat());
    }

    /// An issue whose only other way out is to write the record over the document, which is done if that was chosen.
    pub(super) fn raise_or_overwrite(
        &mut self,
        kind: Trouble,
        place: &Place,
        record: Option<&Record>,
        theirs: Option<&Content>,
        cause: &str,
    ) -> Result<()> {
        let Some(shown) = record.filter(|record| self.records.contains_key(&record.id)) else {
            self.raise(kind, place, record, cause);
            return Ok(());
        };
        if self.settlement(place, shown)? == Some(Settlement::KeepMemory) {
            return self.overwrite(place, shown);
        }
        self.offer(kind, place, shown, theirs, cause, &[]);
        Ok(())
    }

    /// Nothing of such a document is stored, not even its name.
    pub(super) fn raise_if_erased(&mut self, place: &Place, parsed: &Parsed, link: &Link) -> Result<bool> {
        let stated = parsed.as_ref().ok().and_then(|reading| reading.id.as_deref());
        let id = link.record.as_deref().or(stated).or(judge::id_in(&place.name)).filter(|id| judge::is_id(id));
        if id.is_some_and(|id| self.records.contains_key(id))
            || !erased::is_erased(&mut *self.memory.store.read()?, &self.report.scope, &place.key, id)?
        {
            return Ok(false);
        }
        let name = id.map_or_else(|| "a document with no id".to_owned(), |id| format!("the document of {id}"));
        let message = "its text was erased from memory; delete it here, and put new text in a new document";
        self.raise(Trouble::Stray, &Place { name, ..place.clone() }, None, message);
        Ok(true)
    }
}
