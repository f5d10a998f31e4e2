//! Why a plan is not sure, in a form that an edit of it can inherit.

use super::Plan;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Doubt {
    pub(crate) topic: Topic,
    /// The words of the request that went unused. With none, the doubt is about a guess.
    pub(crate) unused: Option<String>,
    pub(crate) note: Option<String>,
}

/// What an edit must choose to settle a doubt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Topic {
    Source,
    Variable,
    Level,
    Place,
    Time,
    Range,
    Other,
}

impl Doubt {
    pub(crate) fn guess(topic: Topic, note: impl Into<String>) -> Self {
        Self { topic, unused: None, note: Some(note.into()) }
    }

    pub(crate) fn unused(topic: Topic, words: impl Into<String>) -> Self {
        Self { topic, unused: Some(words.into()), note: None }
    }

    /// Words that were understood, with the reason why the plan does not do what they say.
    pub(crate) fn unmet(topic: Topic, words: impl Into<String>, note: impl Into<String>) -> Self {
        Self { topic, unused: Some(words.into()), note: Some(note.into()) }
    }
}

impl Plan {
    pub(crate) fn with_doubts(mut self, doubts: Vec<Doubt>) -> Self {
        self.draft.doubts = Some(doubts);
        self
    }

    /// Those that its steps alone would not bring up again.
    pub(crate) fn doubts(&self) -> Vec<Doubt> {
        match (&self.draft.doubts, self.unused()) {
            (Some(doubts), _) => doubts.clone(),
            (None, []) if self.draft.verdict.is_doubtful => {
                vec![Doubt::guess(Topic::Other, "this changes a plan that was not sure")]
            }
            (None, unused) => unused.iter().map(|words| Doubt::unused(Topic::Other, words)).collect(),
        }
    }
}
