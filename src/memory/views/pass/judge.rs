//! What a document that may have changed calls for.

use super::Pass;
use super::propose::Proposed;
use crate::memory::content::Content;
use crate::memory::record::RECORD_PREFIX;
use crate::memory::views::state::{Link, Settlement, Trouble};
use crate::memory::views::view::{Parsed, Place, Reading};
use crate::memory::{Action, Decision, Error, Proposal, Record, Result, State};
use crate::sys::files;

const ID_DIGITS: usize = 16;

/// A document that can be read.
struct Document<'a> {
    place: &'a Place,
    reading: Reading,
    digest: String,
    link: Link,
    /// The link's proposal.
    proposal: Option<Proposal>,
}

/// The id that a name of our own making ends with.
pub(super) fn id_in(name: &str) -> Option<&str> {
    let name = name.trim_end_matches(".md").trim_end_matches(')');
    name.get(name.len().checked_sub(RECORD_PREFIX.len() + ID_DIGITS)?..).filter(|id| is_id(id))
}

pub(super) fn is_id(text: &str) -> bool {
    let is_whole = |digits: &str| digits.len() == ID_DIGITS && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.strip_prefix(RECORD_PREFIX).is_some_and(is_whole)
}

fn has_merge_marks(text: &str) -> bool {
    ["<<<<<<< ", ">>>>>>> "].iter().all(|mark| text.lines().any(|line| line.starts_with(mark)))
}

impl Pass<'_> {
    /// Returns the document's new link.
    pub(super) fn judge(&mut self, place: &Place, parsed: Parsed, link: Link) -> Result<Link> {
        let proposal = self.proposal(&link)?;
        let accepted = proposal.as_ref().filter(|proposal| proposal.status == Decision::Accepted);
        let named = parsed.as_ref().map_or_else(|_| id_in(&place.name), |reading| reading.id.as_deref());
        let id = link.record.as_deref().or(accepted.and_then(|proposal| proposal.record_id.as_deref())).or(named);
        let record = self.claim(id, place)?;
        let link = Link { record: record.as_ref().map(|record| record.id.clone()), version: None, ..link };
        let reading = match parsed {
            Ok(reading) => reading,
            Err(cause) => {
                self.raise_or_overwrite(Trouble::Unsupported, place, record.as_ref(), None, &cause)?;
                return Ok(link);
            }
        };
        let digest = files::digest(serde_json::to_vec(&reading)?);
        let document = Document { place, reading, digest, link, proposal };
        match record {
            Some(record) => self.compare(document, &record),
            None => self.import(document),
        }
    }

    /// The link that stands for the deletion while it waits for review. With none, the record is published again.
    pub(super) fn judge_deletion(&mut self, id: &str, link: Link) -> Result<Option<Link>> {
        match self.proposal(&link)?.filter(|proposal| proposal.action == Action::Archive) {
            Some(proposal) if proposal.status == Decision::Pending => return Ok(Some(link)),
            Some(_) => return Ok(None),
            None => {}
        }
        Ok(match self.propose_archiving(id)? {
            Proposed::Waits(proposal) => Some(Link { proposal: Some(proposal.id), proposed: None, ..link }),
            Proposed::Rejected(_) => None,
            _ => Some(link),
        })
    }

    /// The record, in whatever state, unless it is unknown or has a document already.
    fn claim(&mut self, id: Option<&str>, place: &Place) -> Result<Option<Record>> {
        let Some(id) = id.filter(|id| is_id(id) && !self.claimed.contains_key(*id)) else { return Ok(None) };
        let record = match self.records.get(id) {
            Some(record) => Some(record.clone()),
            None => self.memory.store.read()?.records_by_id(id)?.pop(),
        };
        self.claimed.extend(record.iter().map(|record| (record.id.clone(), place.name.clone())));
        Ok(record)
    }

    /// A document that belongs to no record.
    fn import(&mut self, document: Document<'_>) -> Result<Link> {
        let place = document.place;
        if document.is_as_proposed() && document.proposal.as_ref().is_some_and(|it| it.status == Decision::Pending) {
            return Ok(document.link);
        }
        let content = match self.content(&document.reading, None) {
            Ok(content) => content,
            Err(cause) => {
                self.raise(Trouble::Unsupported, place, None, cause.to_string());
                return Ok(document.link);
            }
        };
        match self.propose_record(&content)? {
            Proposed::Waits(proposal) => return Ok(document.linked_to(proposal, &content)),
            Proposed::Known(twin) => match self.claim(Some(&twin.id), place)? {
                Some(record) => {
                    let link = Link { record: Some(twin.id), ..Link::default() };
                    return self.compare(Document { link, proposal: None, ..document }, &record);
                }
                None => {
                    let other = self.claimed.get(&twin.id).map_or("", String::as_str);
                    let message = format!("it says the same as {other}; change it or delete it");
                    self.raise(Trouble::Duplicate, place, Some(&twin), message);
                }
            },
            Proposed::Rejected(proposal) => {
                let reason = proposal.note.map(|note| format!(" ({note})")).unwrap_or_default();
                let message = format!("it was rejected as {}{reason}; change it or delete it", proposal.id);
                self.raise(Trouble::Stray, place, None, message);
            }
            Proposed::Impossible(kind, cause) => _ = self.raise(kind, place, None, cause),
            Proposed::Overtaken => {}
        }
        Ok(Link::default())
    }

    /// Sets a document against its record, and against the revision that the two last had in common.
    fn compare(&mut self, document: Document<'_>, record: &Record) -> Result<Link> {
        let Document { place, reading, link, proposal, .. } = &document;
        let history = self.history(record)?;
        let at = |number: Option<u32>| history.iter().find(|old| Some(old.revision) == number);
        let stated = reading.revision.filter(|_| reading.id.as_ref() == Some(&record.id));
        let accepted = proposal.as_ref().filter(|proposal| proposal.status == Decision::Accepted);
        let accepted = accepted.and_then(|proposal| history.iter().rfind(|old| old.content == proposal.content));
        let bases = [at(stated), at(link.revision), accepted].into_iter().flatten();
        let base = bases.max_by_key(|old| old.revision).unwrap_or(record);

        let theirs = match self.content(reading, Some(base)) {
            Ok(content) => content,
            Err(cause) => {
                self.raise_or_overwrite(Trouble::Unsupported, place, Some(record), None, &cause.to_string())?;
                return Ok(document.link);
            }
        };
        // A proposal that is gone was erased, which counts as a rejection.
        let is_decided = document.is_as_proposed()
            && proposal.as_ref().is_none_or(|it| matches!(it.status, Decision::Accepted | Decision::Rejected));
        let is_edited =
            !is_decided && !history.iter().any(|old| old.revision >= base.revision && old.content == theirs);
        let without_proposal = Link { proposal: None, proposed: None, ..link.clone() };

        if !self.records.contains_key(&record.id) {
            self.leave(place, record, is_edited);
            return Ok(if is_edited { without_proposal } else { document.link });
        } else if !is_edited {
            // An id that is not ours stays, or two stores with one view would write over each other for ever.
            let is_stamped = stated == Some(record.revision) || reading.id.as_ref().is_some_and(|id| *id != record.id);
            if theirs == record.content && is_stamped && accepted.is_none() {
                let (revision, version) = (Some(record.revision), Some(place.version.clone()));
                return Ok(Link { revision, version, ..without_proposal });
            }
            self.overwrite(place, record)?;
            return Ok(if is_decided { document.link } else { without_proposal });
        }

        let is_open = |it: &Proposal| it.status == Decision::Pending && it.base_revision == Some(record.revision);
        if document.is_as_proposed() && proposal.as_ref().is_some_and(is_open) {
            return Ok(document.link);
        }
        // An older copy with nothing new in it is a plain request to go back.
        let older_copy = at(stated).filter(|_| stated < link.revision);
        let is_behind =
            older_copy.is_some_and(|old| !self.content(reading, Some(old)).is_ok_and(|it| it == old.content));
        match self.settlement(place, record)? {
            _ if base.content == record.content && !is_behind => {}
            Some(Settlement::KeepView) => {}
            Some(Settlement::KeepMemory) => {
                self.overwrite(place, record)?;
                return Ok(document.link);
            }
            _ => {
                let from = older_copy.unwrap_or(base).revision;
                let message =
                    format!("it was edited from revision {from}, and the record is now at {}", record.revision);
                self.offer(Trouble::Conflict, place, record, Some(&theirs), &message, &[Settlement::KeepView]);
                return Ok(without_proposal);
            }
        }
        match self.propose_change(record, &theirs, place)? {
            Proposed::Waits(proposal) => return Ok(document.linked_to(proposal, &theirs)),
            Proposed::Rejected(_) => self.overwrite(place, record)?,
            Proposed::Impossible(kind, cause) => {
                self.raise_or_overwrite(kind, place, Some(record), Some(&theirs), &cause)?
            }
            Proposed::Known(_) | Proposed::Overtaken => {}
        }
        Ok(without_proposal)
    }

    /// The document of a record that the view no longer shows is neither imported nor changed.
    fn leave(&mut self, place: &Place, record: &Record, is_edited: bool) {
        let message = match record.status {
            State::Archived if !is_edited => return,
            State::Archived => {
                "it was edited, but its record is archived; restore the record to take the edit".to_owned()
            }
            _ if record.is_short_term() => "its record is short-term, and views hold only durable ones".to_owned(),
            // It was approved or restored after this pass began.
            _ if record.content.scope == self.report.scope => return self.was_overtaken = true,
            _ => format!("its record is in {}; delete it here, or move the record", record.content.scope),
        };
        self.raise(Trouble::Stray, place, Some(record), message);
    }

    /// Oldest first, up to and with `record`.
    fn history(&self, record: &Record) -> Result<Vec<Record>> {
        let earlier = if record.revision > 1 { self.memory.store.read()?.revisions(&record.id)? } else { Vec::new() };
        let earlier = earlier.into_iter().map(|revision| revision.record).filter(|old| old.revision < record.revision);
        Ok(earlier.chain([record.clone()]).collect())
    }

    /// What the document asks for. A field that reads as `base` does is taken from `base`, so nothing is lost to the
    /// view's own way of writing it.
    fn content(&self, reading: &Reading, base: Option<&Record>) -> Result<Content> {
        let Reading { title, body, tags, evidence, .. } = reading.clone();
        let scope = base.map_or(&self.report.scope, |base| &base.content.scope).clone();
        if reading.scope.as_ref().is_some_and(|named| !self.memory.scope(named).is_ok_and(|it| it == self.report.scope))
        {
            return Err(Error::invalid(format_args!("it names another scope than the view's, {}", self.report.scope)));
        } else if has_merge_marks(&body) && !base.is_some_and(|base| has_merge_marks(&base.content.body)) {
            return Err(Error::invalid("it holds the marks of a merge conflict"));
        }
        let kind = reading.kind.or(base.map(|base| base.content.kind)).unwrap_or_default();
        let mut content = Content { title, body, kind, scope, tags, evidence };
        if base.is_some_and(|base| base.content == content) {
            return Ok(content);
        }
        let Some((old, Ok(echo))) = base.map(|base| (&base.content, self.view.echo(base))) else {
            return content.checked();
        };
        fn keep<T: PartialEq + Clone>(field: &mut T, echo: &T, old: &T) {
            if field == echo {
                field.clone_from(old);
            }
        }
        keep(&mut content.title, &echo.title, &old.title);
        keep(&mut content.body, &echo.body, &old.body);
        keep(&mut content.tags, &echo.tags, &old.tags);
        keep(&mut content.evidence, &echo.evidence, &old.evidence);
        if content == *old {
            return Ok(content);
        } else if content.title == old.title && !old.has_title() {
            // A title that was made from the body follows the body.
            content.title.clear();
        }
        content.checked()
    }
}

impl Document<'_> {
    fn is_as_proposed(&self) -> bool {
        self.link.proposed.as_ref() == Some(&self.digest)
    }

    fn linked_to(self, proposal: Proposal, content: &Content) -> Link {
        // It may be an earlier proposal of the same fact, with other tags: those come back once it is accepted.
        let proposed = (proposal.content == *content).then_some(self.digest);
        Link { proposal: Some(proposal.id), proposed, ..self.link }
    }
}
