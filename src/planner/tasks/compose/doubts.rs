//! What speaks against a composed line: the workspace, and parts of the task that the line leaves out.
//!
//! Invariant: a line that drops an option, a value or a path of its task is never sure.

use super::criteria::Test;
use super::spelling::{name, plain};
use super::{CONTENTS, Composer};
use crate::manifest::Effect;
use crate::planner::tasks::book::{Part, PartKind, Run, Type};
use crate::planner::tasks::look::Presence;
use crate::planner::tasks::read::{Form, Item};
use crate::planner::tasks::uses::Use;
use crate::syntax::{Statement, Word};

impl Composer<'_, '_> {
    /// An option counts if it chose the `run` line, or adds its words to it.
    pub(super) fn heed_options(&mut self, used: &Use<'_>, run: &Run) {
        for part in used.options() {
            let PartKind::Option { name, adds } = &part.kind else { continue };
            let is_heeded = run.conditions.iter().any(|condition| condition.name == *name)
                || run.template.has(name)
                || run.template.has("options") && !adds.0.is_empty();
            self.doubt_if(!is_heeded, "ignores an option");
            self.composed.features.add(format!("{} ignores {name}", used.recipe.name), f32::from(!is_heeded));
        }
    }

    /// A slot counts if it chose the `run` line, or its value stands in that line or in an option.
    pub(super) fn heed_slots(&mut self, used: &Use<'_>, run: &Run) {
        let is_heeded = |slot: &str| {
            let adds_it = |part: &Part| matches!(&part.kind, PartKind::Option { adds, .. } if adds.has(slot));
            run.conditions.iter().any(|condition| condition.name == slot)
                || run.template.has(slot)
                || used.options().any(adds_it)
        };
        // A slot that no line has only describes, as the old value of a setting does.
        let is_needed = |slot: &str| used.recipe.runs.iter().any(|other| other.template.has(slot));
        let mut slots = used.bindings().map(|binding| &*binding.slot.name);
        self.doubt_if(slots.any(|slot| is_needed(slot) && !is_heeded(slot)), "ignores a slot");
    }

    pub(super) fn heed_paths(&mut self, statements: &[Statement]) {
        let commands = statements.iter().flat_map(|statement| &statement.commands);
        let words: Vec<_> =
            commands.flat_map(|it| it.words.iter().chain(&it.stdin).chain(&it.stdout)).map(Word::text).collect();
        let is_left_out = |item: &Item| {
            let name = name(&item.text);
            matches!(item.form, Form::Path { .. })
                && ![".", "..", "~"].contains(&name)
                && !words.iter().any(|word| word.contains(name))
        };
        let bindings = self.task.uses.iter().filter(|it| !it.is_negated()).flat_map(|it| it.bindings());
        let is_any = bindings.flat_map(|it| &it.mentions).flat_map(|it| &it.items).any(is_left_out);
        self.doubt_if(is_any, "ignores a path");
    }

    /// What the workspace says for or against the task.
    pub(super) fn note_subject(&mut self) {
        let head = self.task.head().recipe;
        let mut names = self.task.uses.iter().flat_map(|it| it.bindings()).flat_map(|it| &it.mentions);
        self.composed.is_doubtful |=
            names.any(|it| ["unannounced", "namesake"].contains(&it.quality)) && self.composed.effect > Effect::Reads;
        if head.takes() != Type::Files {
            return;
        }
        let (subject, hits) = (&self.subject, self.hits());
        let is_absent = |item: &Item| !matches!(item.form, Form::Glob) && self.presence(&item.text) == Presence::Absent;
        // That no file is so large or so old is an answer, and no sign of a misreading.
        let is_by_measure = subject.tests.iter().any(Test::is_about_measure);
        let is_idle = is_by_measure && hits.paths.is_empty();
        let form = match () {
            () if subject.is_unnamed() => "nothing",
            () if subject.paths.iter().any(is_absent) => "what is absent",
            () if subject.is_search && hits.paths.is_empty() && !is_by_measure => "a search that finds nothing",
            () if subject.is_search && !subject.is_restricted() && subject.is_rootless => "a search of everything",
            () if subject.is_search && !subject.is_restricted() => "a search of a place",
            () if subject.is_search => "a search",
            () if hits.paths.is_empty() => "a pattern that matches nothing",
            () if subject.is_place => "a place",
            () if hits.has_folder => "a folder",
            () if hits.paths.len() > 1 => "several files",
            () => "a file",
        };
        let is_sweeping = subject.is_search
            && plain(&subject.paths[0].text) == "."
            && !subject.is_restricted()
            && self.ranking.is_empty();
        let reads_binary =
            head.name == CONTENTS && !subject.is_search && subject.paths.iter().any(|it| self.is_true_of("binary", it));
        let worker = self
            .task
            .others()
            .find(|it| head.name == CONTENTS && it.recipe.takes().is_printed())
            .map_or(head, |it| it.recipe);
        self.composed.features.note(format!("on {form}"));
        self.composed.features.note(format!("{} on {form}", worker.name));
        self.note_if(is_idle, "no file has that measure");
        self.note_if(reads_binary, "reads a binary file as text");
        self.doubt_if(is_sweeping && self.composed.effect > Effect::Reads, "changes everything here");
    }

    pub(super) fn note(&mut self, feature: &'static str) {
        self.composed.features.note(feature);
    }

    pub(super) fn note_if(&mut self, is_so: bool, feature: &'static str) {
        self.composed.features.add(feature, f32::from(is_so));
    }

    /// Notes something that rules out being sure.
    pub(super) fn doubt_if(&mut self, is_so: bool, feature: &'static str) {
        self.note_if(is_so, feature);
        self.composed.is_doubtful |= is_so;
    }
}
