//! Handing a plan to the user's editor, and taking it back.

use super::{Purpose, State};
use crate::pipeline::events::Entry;
use crate::plan::{Draft, Plan};
use crate::session::{Editable, Effect, Outcome, Session};

impl Session {
    /// A command that is no longer valid is the one most in need of editing.
    pub(super) fn revise(&mut self, text: String) {
        self.begin(Purpose::Command, text.clone());
        match self.validate(Draft::parse(&text)) {
            Ok(plan) if !plan.steps().is_empty() => self.edit(plan),
            _ => self.wait(State::Editing { plan: None }, Effect::Edit(Editable { text, is_retry: false })),
        }
    }

    pub(super) fn edit(&mut self, plan: Plan) {
        let text = plan.draft().editable();
        self.wait(State::Editing { plan: Some(plan) }, Effect::Edit(Editable { text, is_retry: false }));
    }

    pub(super) fn take_edit(&mut self, original: Option<Plan>, text: String) {
        let mut draft = Draft::parse(&text);
        if let Some(original) = &original {
            // Unchanged commands are still not the user's own, so what holds them back stays.
            if draft.editable() == original.draft().editable() {
                return self.pick(original.clone(), None);
            }
            draft.secrets = original.secrets().clone();
        }
        let edited = match self.validate(draft) {
            Ok(edited) => edited,
            Err(invalid) => {
                self.effects.push(Effect::Faults(invalid));
                return self.wait(State::Editing { plan: original }, Effect::Edit(Editable { text, is_retry: true }));
            }
        };
        if edited.steps().is_empty() {
            self.preview(&edited, Vec::new());
            return self.finish(Outcome::Cancelled);
        }
        let before = original.as_ref().map(Plan::lines).unwrap_or_default();
        self.log(&Entry::Edit { original: &before, edited: &edited.lines() });
        if self.turn.purpose == Purpose::Command {
            self.turn.goal = edited.lines().join("\n");
        }
        self.turn.is_corrected = true;
        self.preview(&edited, Vec::new());
        self.settle(edited);
    }
}
