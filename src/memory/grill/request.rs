//! What an interviewer sends, and the checks that turn it into a step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::session::{Choice, Question, Step};
use crate::memory::{Error, Result, content};
use crate::text::redact;

const ANSWER_LIMIT: usize = 90_000;
const TEXT_LIMIT: usize = 2_000;
const NAME_LIMIT: usize = 200;
const CHOICE_LIMIT: usize = 10;
const CONSTRAINT_LIMIT: usize = 50;
const DEFAULT_TRACK: &str = "general";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Move {
    Start,
    Status,
    Prepare,
    Answer,
    Skip,
    WrapUp,
}

/// The names in camel case are those that skills written for Zigwiz use.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(description = "")]
pub(crate) struct Grill {
    pub(super) action: Move,
    /// From start. Every other action needs it.
    #[serde(alias = "sessionKey")]
    pub(super) session_key: Option<String>,
    /// The sequence of the latest response. prepare, answer, skip and wrap_up need it.
    #[serde(alias = "expectedSequence")]
    pub(super) expected_sequence: Option<usize>,
    /// New for each call but status. To retry a call, send the same key with the same arguments.
    #[serde(alias = "idempotencyKey")]
    pub(super) idempotency_key: Option<String>,
    /// start: the repository or idea to talk about, in one line.
    focus: Option<String>,
    /// start: where the decisions apply, as LEVEL:KEY. Default: this repository, else user:local.
    pub(super) scope: Option<String>,
    /// start: what the person has said is fixed.
    #[serde(default)]
    constraints: Vec<String>,
    /// prepare: the subject, such as outcome, scope, design or risks. Each answered track becomes one proposal.
    track: Option<String>,
    /// prepare: what you found that makes the question worth asking.
    context: Option<String>,
    /// prepare: one question.
    question: Option<String>,
    /// prepare: what you would choose, why, and at what cost.
    recommendation: Option<String>,
    /// prepare: real alternatives, if there are any.
    #[serde(default)]
    choices: Vec<Choice>,
    /// answer: the person's own words, unchanged.
    answer: Option<String>,
    /// answer: the id of the choice that the person picked.
    #[serde(alias = "choiceId")]
    choice_id: Option<String>,
    /// wrap_up: what was decided.
    summary: Option<String>,
    /// wrap_up: what you recommend doing next.
    #[serde(alias = "nextStep")]
    next_step: Option<String>,
}

impl Grill {
    /// An argument of another action would be lost in silence.
    pub(super) fn check_arguments(&self) -> Result<()> {
        use Move::{Answer, Prepare, Start, WrapUp};
        let given = |text: &Option<String>| text.as_ref().is_some_and(|text| !text.is_empty());
        for (owner, name, is_given) in [
            (Start, "focus", given(&self.focus)),
            (Start, "constraints", !self.constraints.is_empty()),
            (Prepare, "track", given(&self.track)),
            (Prepare, "context", given(&self.context)),
            (Prepare, "question", given(&self.question)),
            (Prepare, "recommendation", given(&self.recommendation)),
            (Prepare, "choices", !self.choices.is_empty()),
            (Answer, "answer", given(&self.answer)),
            (Answer, "choice_id", given(&self.choice_id)),
            (WrapUp, "summary", given(&self.summary)),
            (WrapUp, "next_step", given(&self.next_step)),
        ] {
            if is_given && owner != self.action {
                return Err(Error::invalid(format_args!("{name} belongs to {owner}, not to {}", self.action)));
            }
        }
        Ok(())
    }

    /// The focus and the constraints.
    pub(super) fn opening(&self) -> Result<(String, Vec<String>)> {
        if self.constraints.len() > CONSTRAINT_LIMIT {
            return Err(Error::invalid(format_args!("an interview has at most {CONSTRAINT_LIMIT} constraints")));
        }
        let constraints = self.constraints.iter().map(|it| text("constraint", Some(it), TEXT_LIMIT).transpose());
        let focus = self.needed("focus", text("focus", self.focus.as_deref(), NAME_LIMIT)?)?;
        Ok((focus, constraints.flatten().collect::<Result<_>>()?))
    }

    pub(super) fn step(&self) -> Result<Step> {
        let needed = |name, value: &Option<String>| self.needed(name, text(name, value.as_deref(), TEXT_LIMIT)?);
        Ok(match self.action {
            Move::Prepare => Step::Prepare(Question {
                track: text("track", self.track.as_deref(), NAME_LIMIT)?
                    .map_or_else(|| DEFAULT_TRACK.to_owned(), |track| track.to_lowercase()),
                context: needed("context", &self.context)?,
                question: needed("question", &self.question)?,
                recommendation: needed("recommendation", &self.recommendation)?,
                choices: self.checked_choices()?,
            }),
            Move::Answer => {
                let answer = text("answer", self.answer.as_deref(), ANSWER_LIMIT)?;
                let choice_id = text("choice_id", self.choice_id.as_deref(), NAME_LIMIT)?;
                self.needed("answer or choice_id", answer.as_ref().or(choice_id.as_ref()))?;
                Step::Answer { answer, choice_id }
            }
            Move::WrapUp => Step::WrapUp {
                summary: needed("summary", &self.summary)?,
                next_step: needed("next_step", &self.next_step)?,
                proposals: Vec::new(),
            },
            Move::Skip | Move::Start | Move::Status => Step::Skip,
        })
    }

    pub(super) fn needed<T>(&self, name: &str, value: Option<T>) -> Result<T> {
        value.ok_or_else(|| Error::invalid(format_args!("{} needs {name}", self.action)))
    }

    fn checked_choices(&self) -> Result<Vec<Choice>> {
        if self.choices.len() > CHOICE_LIMIT {
            return Err(Error::invalid(format_args!("a question has at most {CHOICE_LIMIT} choices")));
        }
        let mut choices: Vec<Choice> = Vec::new();
        for choice in &self.choices {
            let id = self.needed("an id for each choice", text("choice's id", Some(&choice.id), NAME_LIMIT)?)?;
            let label = self.needed("a label for each choice", text("label", Some(&choice.label), TEXT_LIMIT)?)?;
            if choices.iter().any(|other| other.id == id) {
                return Err(Error::invalid(format_args!("two choices have the id `{id}`")));
            }
            choices.push(Choice { id, label });
        }
        Ok(choices)
    }
}

/// Checked, masked, and `None` if blank.
fn text(name: &str, text: Option<&str>, limit: usize) -> Result<Option<String>> {
    let text = text.unwrap_or_default();
    content::check(name, text, limit)?;
    Ok(Some(redact::mask(text.trim()).replace("\r\n", "\n")).filter(|text| !text.is_empty()))
}
