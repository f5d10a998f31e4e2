//! What the sync needs of a view. A view fetches, converts and writes; it decides nothing.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::memory::{Error, Kind, Record, Result};
use crate::text::display::count;

const DOCUMENT_LIMIT: usize = 100_000;
/// In bytes. The longest record is well below it.
pub(super) const SIZE_LIMIT: usize = 2 << 20;

/// Where a document is.
#[derive(Clone, Debug)]
pub(super) struct Place {
    /// Stays the same while the document is edited.
    pub(super) key: String,
    /// Changes when it is edited.
    pub(super) version: String,
    /// For people. A name that we gave ends with the record's id, and then `.md` or a bracket.
    pub(super) name: String,
}

/// What a document says, unchecked.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(super) struct Reading {
    pub(super) id: Option<String>,
    pub(super) revision: Option<u32>,
    pub(super) title: String,
    pub(super) body: String,
    pub(super) kind: Option<Kind>,
    pub(super) scope: Option<String>,
    pub(super) tags: Vec<String>,
    pub(super) evidence: Vec<String>,
}

/// A reading, or what in the document keeps it from being one.
pub(super) type Parsed = std::result::Result<Reading, String>;

pub(super) struct Write {
    pub(super) record: Record,
    /// `None` for a new document.
    pub(super) over: Option<Place>,
    /// What a person has agreed to lose by it.
    pub(super) loss: Loss,
}

/// What writing over a document would destroy, besides the text that the view keeps a history of.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(super) struct Loss {
    /// Those that are attached to its words and not resolved.
    pub(super) comments: BTreeSet<String>,
    /// One that is not published.
    pub(super) draft: Option<Draft>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Draft {
    pub(super) reading: Parsed,
    /// Changes when it is edited.
    pub(super) digest: String,
}

impl Loss {
    /// As the end of a sentence; `None` if nothing would be lost.
    pub(super) fn warning(&self) -> Option<String> {
        let comments = (!self.comments.is_empty()).then(|| count(self.comments.len(), "open inline comment"));
        let draft = self.draft.as_ref().map(|draft| match &draft.reading {
            Ok(_) => "a draft that is not published".to_owned(),
            Err(cause) => format!("a draft that cannot be read ({cause})"),
        });
        let lost: Vec<_> = comments.into_iter().chain(draft).collect();
        (!lost.is_empty()).then(|| format!("writing the record over the page would lose {}", lost.join(" and ")))
    }
}

#[derive(Clone)]
pub(super) enum Written {
    Done(Place),
    /// Somebody else wrote, commented or drafted since the view was read.
    Overtaken,
    Refused(String),
}

pub(super) trait View {
    /// Every document, as of now.
    fn list(&mut self) -> Result<Vec<Place>>;

    /// An answer for each of these listed places.
    fn read(&mut self, places: &[Place]) -> Result<Vec<Parsed>>;

    /// How `record` reads once it is written here, where a title may be cut or Markdown spelled another way.
    fn echo(&self, record: &Record) -> Parsed;

    /// What writing over this document would lose, as of now.
    fn loss(&self, _: &Place) -> Result<Loss> {
        Ok(Loss::default())
    }

    /// An answer for each. It never writes over a version other than the listed one, nor with another loss.
    fn write(&mut self, writes: &[Write]) -> Result<Vec<Written>>;
}

pub(super) fn check_count(documents: usize) -> Result<()> {
    if documents > DOCUMENT_LIMIT {
        return Err(Error::View(format!("the view has more than the limit of {DOCUMENT_LIMIT} documents")));
    }
    Ok(())
}

pub(super) fn too_large() -> String {
    format!("it is larger than the limit of {} MiB", SIZE_LIMIT >> 20)
}
