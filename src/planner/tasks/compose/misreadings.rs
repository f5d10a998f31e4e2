//! Readings that the words do not bear at all, and that are therefore never offered.

use super::Composer;
use super::spelling::{parent, plain};
use super::subject::{THESE, UNDER};
use crate::manifest::Effect;
use crate::planner::tasks::book::Type;
use crate::planner::tasks::look::Presence;
use crate::planner::tasks::read::{Form, Item, Mention, holds, mask};
use crate::planner::tasks::uses::Use;

impl Composer<'_, '_> {
    pub(super) fn is_misread(&self) -> bool {
        // "but don't delete the files" does not ask to delete the rest.
        let spares_all_files = self.subject.tests.iter().any(|it| it.is_negated && it.alternatives == [["-type", "f"]]);
        // No test tells whether a file is in another folder too.
        let compares_places = self.request.saying("overlap") != 0 && self.subject.is_search;
        self.takes_away_an_owner()
            || self.deletes_a_container()
            || self.spares_what_it_is_about()
            || self.takes_a_further_exception()
            || self.deletes_all_for_one()
            || self.edits_what_it_describes()
            || self.takes_away_a_remarks_subject()
            || self.is_folder_for_contents() && self.subject.paths.len() > 1
            || self.is_already_there()
            || self.takes_an_adjective_for_a_folder()
            || self.deletes_what_a_caveat_names()
            || self.changes_a_file_from_an_aside()
            || self.takes_an_exception_for_its_subject()
            || self.task.uses.iter().any(|it| mixes_columns(it))
            || self.composed.effect == Effect::Destructive && (spares_all_files || compares_places)
    }

    /// "delete main.py's backup" and "delete the backup of main.py" spare main.py.
    fn takes_away_an_owner(&self) -> bool {
        let is_origin = |it: &Mention| self.composed.effect == Effect::Destructive && self.is_origin(it);
        let named = self.task.others().filter(|it| !it.is_negated()).filter_map(|it| it.binding(THESE));
        self.task.head().recipe.traits.removes
            && !self.subject.is_search
            && named.flat_map(|it| &it.mentions).any(|it| self.request.is_owner(it.words.end - 1) || is_origin(it))
    }

    /// "remove .env from .gitignore" and "delete the password in .env" are about a file's contents.
    fn deletes_a_container(&self) -> bool {
        let holds_something = |mention: &Mention| {
            let lead = (0..mention.words.start).rev().find(|&at| !holds(self.request.saying("article"), at));
            lead.is_some_and(|at| holds(self.request.saying("inside"), at))
                && self.presence(&mention.items[0].text) == Presence::File
        };
        let named = self.task.others().filter(|it| !it.is_negated()).filter_map(|it| it.binding(THESE));
        self.task.head().recipe.traits.removes
            && self.composed.effect == Effect::Destructive
            && named.flat_map(|it| &it.mentions).any(|it| holds_something(it))
    }

    /// In "the PDFs are not needed, delete them", no test before the order says what is to be spared.
    fn spares_what_it_is_about(&self) -> bool {
        let order = self.task.head().position();
        let is_spared_before = |test: &Use<'_>| {
            test.is_negated() && test.position() < order && test.recipe.traits.group.as_deref() == Some("name")
        };
        let has_own_subject = self
            .task
            .others()
            .any(|it| it.recipe.is_test() && !it.is_negated() && it.binding(UNDER).is_none() && it.position() < order);
        self.composed.effect > Effect::Reads
            && holds(self.request.saying("acting"), order)
            && !has_own_subject
            && self.task.others().any(is_spared_before)
    }

    /// "without photos and downloads" does not ask for downloads.
    fn takes_a_further_exception(&self) -> bool {
        let request = self.request;
        let follows_exception = |test: &Use<'_>| {
            let little = request.glue() | request.saying("between");
            let joint = (0..test.position().min(request.words.len())).rev().find(|&at| !holds(little, at));
            joint.is_some_and(|at| request.continues_exception(at))
        };
        let names =
            |test: &Use<'_>| test.binding(THESE).is_some() || test.recipe.traits.group.as_deref() == Some("name");
        self.task.head().recipe.takes() == Type::Files
            && self.task.others().any(|it| it.is_negated())
            && self.task.others().any(|it| !it.is_negated() && names(it) && follows_exception(it))
    }

    /// "…and then remove the folder" is not about every folder.
    fn deletes_all_for_one(&self) -> bool {
        let words = self.extent();
        let is_plural = |at: usize| self.request.words[at].lower != self.request.words[at].base;
        self.composed.effect == Effect::Destructive
            && self.subject.is_search
            && self.subject.is_rootless
            && !self.subject.is_restricted()
            && self.ranking.is_empty()
            && self.request.saying("all") & mask(words.clone()) == 0
            && !words.into_iter().any(is_plural)
    }

    /// "remove the duplicate report.pdf" is about the file, and not about its lines.
    fn edits_what_it_describes(&self) -> bool {
        let describing = self.task.uses.iter().filter(|it| it.recipe.traits.edits).fold(0, |all, it| all | it.mask);
        let describing = describing & self.request.saying("duplicate");
        let is_described = |test: &Use<'_>| test.binding(THESE).is_some() && holds(describing << 1, test.position());
        self.task.others().any(is_described)
    }

    /// In "delete a.txt, b.txt is the one I need", the list ends at the comma.
    fn takes_away_a_remarks_subject(&self) -> bool {
        let (request, order) = (self.request, self.task.head().position());
        let opens_remark = |it: &Mention| {
            it.words.start > order + 1
                && request.is_clause_start(it.words.start)
                && holds(request.saying("predicate"), it.words.end)
        };
        let named = self.task.others().filter(|it| !it.is_negated()).filter_map(|it| it.binding(THESE));
        self.task.head().recipe.traits.removes
            && self.subject.paths.len() > 1
            && named.flat_map(|it| &it.mentions).any(|it| opens_remark(it))
    }

    /// "tomo needs jan.log, so delete the other logs"
    fn deletes_what_a_caveat_names(&self) -> bool {
        let is_from_caveat = |test: &Use<'_>| !test.is_negated() && test.mask & self.request.caveats() != 0;
        self.composed.effect == Effect::Destructive && self.task.others().any(is_from_caveat)
    }

    /// "I already deleted a.txt, now delete b.txt" and "the label printer is old, so convert staff.txt" each order one
    /// file changed, whatever else they may seem to name.
    fn changes_a_file_from_an_aside(&self) -> bool {
        let named = self.task.others().filter(|it| !it.is_negated()).filter_map(|it| it.binding(THESE));
        let mentions: Vec<_> = named.flat_map(|it| &it.mentions).collect();
        let is_aside = |it: &Mention| holds(self.request.asides() | self.request.caveats(), it.words.start);
        self.composed.effect > Effect::Reads
            && mentions.iter().any(|it| is_aside(it))
            && !mentions.iter().all(|it| is_aside(it))
    }

    /// "delete everything but a.txt" does not ask to delete a.txt.
    fn takes_an_exception_for_its_subject(&self) -> bool {
        let request = self.request;
        let follows_but = |test: &Use<'_>| {
            let lead = (0..test.position().min(request.words.len())).rev().find(|&at| !holds(request.glue(), at));
            lead.is_some_and(|at| at > 0 && request.words[at].lower == "but" && holds(request.saying("all"), at - 1))
        };
        self.task.others().any(|it| it.recipe.is_test() && !it.is_negated() && follows_but(it))
    }

    /// "the empty folders" are not the one that is called `empty`.
    fn takes_an_adjective_for_a_folder(&self) -> bool {
        let request = self.request;
        let describes_folders = |it: &Mention| {
            let next = request.words.get(it.words.end).filter(|next| next.lower != next.base);
            holds(request.saying("describing"), it.words.start)
                && next.is_some()
                && holds(request.saying("folder") | request.saying("subfolder"), it.words.end)
        };
        self.task
            .others()
            .filter_map(|it| it.binding(THESE))
            .flat_map(|it| &it.mentions)
            .any(|it| describes_folders(it))
    }

    /// Whether the one file to be moved or copied already lies in the folder that it is to go to.
    fn is_already_there(&self) -> bool {
        let holds_it =
            |to: Item| matches!(&self.subject.paths[..], [only] if plain(parent(&only.text)) == plain(&to.text));
        self.composed.effect > Effect::Reads
            && !self.subject.is_search
            && self.subject.paths.iter().all(|it| self.presence(&it.text) == Presence::File)
            && self.task.head().binding("place").is_none()
            && ["move", "copy"].contains(&&*self.task.head().recipe.name)
            && self.destination().is_some_and(holds_it)
    }
}

/// In "unpaid invoices", a cell of the column `status` is no value for the column `invoice`.
fn mixes_columns(used: &Use<'_>) -> bool {
    let addresses = |slot| {
        let items = used.binding(slot).into_iter().flat_map(|it| &it.mentions).flat_map(|it| &it.items);
        items.filter_map(|it| if let Form::Field { column, .. } = &it.form { Some(&column.address) } else { None })
    };
    addresses("cell").any(|of_cell| addresses("column").any(|named| named != of_cell))
}
