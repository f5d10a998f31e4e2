//! What a tool call would do, in the form that the gate takes.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::shell::Script;
use super::workspace::Place;
use crate::pipeline::{Action, Error, Review};
use crate::plan::Effect;
use crate::text::display::count;
use crate::tools::Failure;

/// How much of what would be sent a question shows.
const PREVIEW_LINES: usize = 40;

pub(crate) type Answer = Result<String, Failure>;
type Call<'a> = dyn Fn(&AtomicBool) -> Answer + Send + Sync + 'a;

pub(crate) struct Act<'a> {
    /// The call's main input in each of its spellings, for rules. The first is the one that an allow rule must match.
    pub(super) subjects: Vec<String>,
    /// What a person is shown.
    pub(super) lines: Vec<String>,
    pub(super) effect: Effect,
    /// Whether it needs a yes, from a person or a rule.
    pub(super) needs_consent: bool,
    /// Why no rule will do.
    pub(super) needs_person: Vec<String>,
    /// The files in it that may hold secrets. No mode covers them, and only a rule that names them does.
    pub(super) secret_files: Vec<Place>,
    /// Where on the web it sends something.
    pub(super) site: Option<Site>,
    pub(super) work: Work<'a>,
}

pub(super) struct Site {
    pub(super) host: String,
    /// Whether a flag or a setting of the user's names it.
    pub(super) is_allowed: bool,
}

pub(crate) enum Work<'a> {
    /// Needs nothing of the driver's, so it can run on any thread.
    Call(Box<Call<'a>>),
    Shell {
        line: String,
        script: Script,
        timeout: Duration,
    },
    Edit(Edit),
    Ask(String),
    /// The name of the agent that takes over.
    Handoff(String),
    Skill {
        name: String,
        text: String,
    },
    /// A task for a nested agent that holds only the tools with this prefix.
    Delegate {
        task: String,
        system: &'static str,
        prefix: &'static str,
    },
}

pub(crate) struct Edit {
    /// With every link resolved.
    pub(super) path: PathBuf,
    /// `None` for a new file.
    pub(super) before: Option<String>,
    pub(super) after: String,
}

impl<'a> Act<'a> {
    /// An act that needs no yes, although a deny rule still stops it.
    pub(super) fn free(subject: impl Into<String>, work: Work<'a>) -> Self {
        let subjects = vec![subject.into()];
        let lines = subjects.clone();
        let (needs_person, secret_files, site) = Default::default();
        Self { subjects, lines, effect: Effect::Reads, needs_consent: false, needs_person, secret_files, site, work }
    }

    pub(crate) fn call(subject: impl Into<String>, call: impl Fn(&AtomicBool) -> Answer + Send + Sync + 'a) -> Self {
        Self::free(subject, Work::Call(Box::new(call)))
    }

    pub(super) fn needing_consent(self, effect: Effect) -> Self {
        Self { effect, needs_consent: true, ..self }
    }

    /// As one that sends `what` to a site.
    pub(super) fn sending(self, what: &str, site: Site) -> Self {
        let lines = vec![what.to_owned(), format!("A yes holds for {} until this session ends.", site.host)];
        Self { lines, site: Some(site), ..self }.needing_consent(Effect::Network)
    }
}

/// The lines of a question about sending `text`, which may hold secrets.
pub(super) fn preview(heading: &str, text: &str) -> Vec<String> {
    let mut lines = vec![format!("{heading}. The model would be sent this:")];
    lines.extend(text.lines().take(PREVIEW_LINES).map(|line| format!("  {line}")));
    let more = text.lines().count().saturating_sub(PREVIEW_LINES);
    lines.extend((more > 0).then(|| format!("  and {} that are not shown here", count(more, "more line"))));
    lines
}

impl crate::pipeline::Sealed for Act<'_> {}

impl Action for Act<'_> {
    fn review(&self) -> Result<Review, Error> {
        let (lines, needs_person) = (self.lines.clone(), self.needs_person.clone());
        Ok(Review { lines, effect: self.effect, needs_person, risks: Vec::new() })
    }
}
