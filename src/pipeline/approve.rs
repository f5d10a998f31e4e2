//! The gate. Every action passes it, whoever proposed it.
//!
//! Invariant: the policy is applied here and not by approvers, so no rule can cover what needs a person.

use super::Error;
use crate::plan::{Effect, Plan, Status};

/// An action that the user, or a rule of theirs, has agreed to.
#[derive(Debug)]
pub struct Approved<A>(A);

pub(crate) mod sealed {
    /// Keeps the kinds of action to those whose review this crate vouches for.
    pub trait Sealed {}
    impl Sealed for crate::plan::Plan {}
}

/// Something that can be put to an [`Approver`]. Only this crate has kinds of action, such as a [`Plan`].
pub trait Action: sealed::Sealed {
    /// What the approver gets to see.
    ///
    /// # Errors
    ///
    /// [`Error::Incomplete`] if the action cannot run as it is.
    fn review(&self) -> Result<Review, Error>;
}

/// An action as the gate sees it.
#[derive(Clone, Debug)]
pub struct Review {
    pub(crate) lines: Vec<String>,
    pub(crate) effect: Effect,
    /// What only a person can agree to.
    pub(crate) needs_person: Vec<String>,
    /// What a rule can agree to only if it allows destructive steps.
    pub(crate) risks: Vec<String>,
}

/// Decides on actions: by asking a person, or by a rule.
pub trait Approver {
    /// Gives or refuses consent.
    ///
    /// # Errors
    ///
    /// If there was no way to decide, such as nobody to ask.
    fn decide(&mut self, review: &Review) -> std::io::Result<Consent>;
}

/// An approver's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Consent {
    /// Anything but an explicit yes.
    Refused,
    /// A person saw the action and said yes.
    Person,
    /// A standing rule says yes to what only reads.
    RuleForReading,
    /// A standing rule says yes to what is neither destructive nor doubtful.
    Rule,
    /// Like `Rule`, and also to steps that are destructive, of unknown effect, or upload to a place that was not asked for.
    RuleWithDestructive,
}

/// Approves without asking, as `-y` does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unattended {
    destructive: bool,
}

/// Puts `action` to `approver`. `None` means that it was refused.
///
/// # Errors
///
/// If the action is incomplete, if a rule agreed to what needs a person, or if the approver failed.
pub fn approve<A: Action>(action: A, approver: &mut dyn Approver) -> Result<Option<Approved<A>>, Error> {
    let review = action.review()?;
    let destructive_only = review.needs_person.is_empty();
    let reasons = match approver.decide(&review)? {
        Consent::Refused => return Ok(None),
        Consent::Person => Vec::new(),
        Consent::RuleForReading if review.effect > Effect::Reads => vec!["it does more than read".to_owned()],
        Consent::RuleForReading | Consent::Rule => [review.needs_person, review.risks].concat(),
        Consent::RuleWithDestructive => review.needs_person,
    };
    if reasons.is_empty() { Ok(Some(Approved(action))) } else { Err(Error::HeldBack { reasons, destructive_only }) }
}

impl<A> Approved<A> {
    /// What was approved.
    pub fn action(&self) -> &A {
        &self.0
    }
}

impl Review {
    /// The action as text, with secrets masked.
    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// The gravest effect of the action.
    pub fn effect(&self) -> Effect {
        self.effect
    }
}

impl Unattended {
    /// Also approves what [`Consent::RuleWithDestructive`] covers, as `--allow-destructive` does.
    pub fn allow_destructive(self, destructive: bool) -> Self {
        Self { destructive }
    }

    /// Judges a plan that has been rehearsed by what it did, and not by what it could do, as `zyra try -y` does.
    /// `deleted` is the number of paths that the rehearsal removed.
    ///
    /// # Errors
    ///
    /// As for [`approve`].
    pub fn approve_rehearsed(self, plan: Plan, deleted: usize) -> Result<Option<Approved<Plan>>, Error> {
        if deleted > 0 && !self.destructive {
            let reasons = vec![format!("it deletes {}", crate::text::display::count(deleted, "path"))];
            return Err(Error::HeldBack { reasons, destructive_only: true });
        }
        // What `shred` overwrites shows as a mere change, and undo keeps none of it.
        let is_final = plan.steps().iter().any(|step| step.could_lose() && step.has_effect(Effect::Destructive));
        approve(plan, &mut self.allow_destructive(self.destructive || !is_final))
    }
}

impl Approver for Unattended {
    fn decide(&mut self, _: &Review) -> std::io::Result<Consent> {
        Ok(if self.destructive { Consent::RuleWithDestructive } else { Consent::Rule })
    }
}

impl Action for Plan {
    fn review(&self) -> Result<Review, Error> {
        let steps = || self.steps().iter();
        if self.status() == Status::NoMatch {
            return Err(Error::Incomplete("there is nothing to run".to_owned()));
        } else if let Some(missing) = steps().find_map(|step| step.missing().first()) {
            return Err(Error::Incomplete(format!("no value was given for {}", missing.name())));
        } else if let Some(name) = steps().find_map(|step| step.unset.first()) {
            return Err(Error::Incomplete(format!("${name} is not set")));
        }
        let effect = steps().map(|step| step.effect()).max().unwrap_or(Effect::Unknown);
        let mut review = Review { lines: self.lines(), effect, needs_person: Vec::new(), risks: Vec::new() };
        if self.is_fallback() {
            review.needs_person.push("the offline planner made this plan in place of the model".to_owned());
        }
        if !self.unused().is_empty() {
            review.needs_person.push(format!("the plan does not use {}", self.unused().join(", ")));
        } else if !self.is_sure() {
            review.needs_person.push("the planner is not sure that this is what was asked".to_owned());
        }
        for (number, step) in (1..).zip(steps()) {
            if step.human_only {
                review
                    .needs_person
                    .push(format!("step {number} grants or reveals something, which only a person can approve"));
            }
            let dangers = step.danger.iter().map(|danger| format!("step {number} may delete or overwrite {danger}"));
            review.needs_person.extend(dangers);
            let places = step.unnamed_places.iter();
            review
                .risks
                .extend(places.map(|it| format!("step {number} uploads to {it}, which the request does not name")));
            let is_unexplained = step.has_effect(Effect::Unknown) && !step.is_unverified && !step.runs_program;
            let risks = [
                (step.has_effect(Effect::Destructive), "is destructive"),
                (step.is_unverified, "has words that the manifest could not verify"),
                (step.runs_program && !step.has_open_script, "runs a program named in its arguments"),
                (step.has_open_script, "has a script that may write files or run programs"),
                (is_unexplained, "has effects that no manifest declares"),
                (step.could_lose(), "could lose what undo cannot bring back"),
                (step.has_clash, "gives a file a name that another has"),
            ];
            review.risks.extend(risks.iter().filter(|risk| risk.0).map(|risk| format!("step {number} {}", risk.1)));
        }
        Ok(review)
    }
}
