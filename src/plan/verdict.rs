//! How far a plan can be trusted to be what was asked for, and why.

use serde::Serialize;

/// What the offline planner thinks of its own draft. The default is that of a typed line, or a model's: sure.
#[derive(Clone, Debug, Default)]
pub(crate) struct Verdict {
    pub(crate) confidence: Option<f32>,
    pub(crate) is_doubtful: bool,
    pub(crate) reasons: Vec<Reason>,
}

/// Words of a request, and the part of the plan that they led to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reason {
    pub(crate) words: String,
    pub(crate) led_to: String,
}

/// Why a request has no plan.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Decline {
    pub(crate) reason: String,
    pub(crate) nearest: Vec<String>,
}

impl Reason {
    /// The words, as the user wrote them.
    pub fn words(&self) -> &str {
        &self.words
    }

    /// A command, an argument or an operation.
    pub fn led_to(&self) -> &str {
        &self.led_to
    }
}

impl Decline {
    /// One sentence for the user.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The closest things that can be done, each described in a line.
    pub fn nearest(&self) -> &[String] {
        &self.nearest
    }
}
