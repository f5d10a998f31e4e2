//! Readings that the words do not bear at all, and that are therefore never offered.

use super::Composer;
use super::fill::Token;
use super::spelling::{is_below, parent, plain};
use super::subject::{THESE, UNDER};
use crate::manifest::Effect;
use crate::planner::tasks::book::{Operator, Type};
use crate::planner::tasks::look::Presence;
use crate::planner::tasks::read::{Form, Item, Mention, Pause, holds, mask, positions};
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
            || self.is_folder_for_contents()
            || self.is_already_there()
            || self.copies_onto_itself()
            || self.deletes_what_is_to_be_cleared()
            || self.task.uses.iter().any(|it| self.mistakes_everyone_else(it))
            || self.takes_an_adjective_for_a_folder()
            || self.deletes_what_a_caveat_names()
            || self.changes_a_file_from_an_aside()
            || self.takes_an_exception_for_its_subject()
            || self.changes_what_a_condition_names()
            || self.deletes_what_follows_its_folder()
            || self.takes_away_a_folder_for_its_files()
            || self.takes_a_file_for_a_folder()
            || self.deletes_on_both_sides()
            || self.moves_a_folder_for_its_contents()
            || self.takes_both_for_one()
            || self.turns_the_direction_round()
            || self.composed.effect > Effect::Reads && self.has_group("if") && !self.subject.is_restricted()
            || self.changes_a_list_for_its_names()
            || self.moves_what_is_to_stay()
            || self.changes_when_asked_to_show()
            || self.deletes_from_a_quoted_slash()
            || self.contradicts_itself()
            || self.undoes_a_ranking()
            || self.task.uses.iter().any(|it| self.takes_one_for_every(it))
            || self.task.uses.iter().any(|it| mixes_columns(it))
            || self.composed.effect == Effect::Destructive && (spares_all_files || compares_places)
    }

    /// "delete main.py's backup" and "delete the backup of main.py" spare main.py.
    fn takes_away_an_owner(&self) -> bool {
        let is_origin = |it: &Mention| self.composed.effect == Effect::Destructive && self.is_origin(it);
        self.task.head().recipe.traits.removes
            && !self.subject.is_search
            && self.named_things().into_iter().any(|it| self.request.is_owner(it.words.end - 1) || is_origin(it))
    }

    /// "remove .env from .gitignore" and "delete the password in .env" are about a file's contents.
    fn deletes_a_container(&self) -> bool {
        let holds_something = |mention: &Mention| {
            let little = self.request.saying("article") | self.request.saying("file");
            let lead = (0..mention.words.start).rev().find(|&at| !holds(little, at));
            lead.is_some_and(|at| holds(self.request.saying("inside"), at))
                && self.presence(&mention.items[0].text) == Presence::File
                && mention.quality != "listed"
        };
        self.task.head().recipe.traits.removes
            && self.composed.effect == Effect::Destructive
            && self.named_things().into_iter().any(holds_something)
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
        self.task.head().recipe.traits.removes
            && self.subject.paths.len() > 1
            && self.named_things().into_iter().any(opens_remark)
    }

    /// "tomo needs jan.log, so delete the other logs"
    fn deletes_what_a_caveat_names(&self) -> bool {
        let is_from_caveat = |test: &Use<'_>| !test.is_negated() && test.mask & self.request.caveats() != 0;
        self.composed.effect == Effect::Destructive && self.task.others().any(is_from_caveat)
    }

    /// "I already deleted a.txt, now delete b.txt" and "the label printer is old, so convert staff.txt" each order one
    /// file changed, whatever else they may seem to name.
    fn changes_a_file_from_an_aside(&self) -> bool {
        let mentions = self.named_things();
        let is_aside = |it: &Mention| holds(self.request.asides() | self.request.caveats(), it.words.start);
        self.composed.effect > Effect::Reads
            && mentions.iter().any(|it| is_aside(it))
            && !mentions.iter().all(|it| is_aside(it))
    }

    /// "delete everything but a.txt" does not ask to delete a.txt.
    fn takes_an_exception_for_its_subject(&self) -> bool {
        let request = self.request;
        let follows_but = |test: &Use<'_>| {
            let little = request.glue() | request.saying("between");
            let lead = (0..test.position().min(request.words.len())).rev().find(|&at| !holds(little, at));
            // Further from "all", only a name is surely an exception: "all logs, but old ones first".
            let reach = |at: usize| if test.binding(THESE).is_some() { self.extent().start..at } else { at - 1..at };
            lead.is_some_and(|at| {
                at > 0 && request.words[at].lower == "but" && request.saying("all") & mask(reach(at)) != 0
            })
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

    fn named_things(&self) -> Vec<&Mention> {
        let named = self.task.others().filter(|it| !it.is_negated()).filter_map(|it| it.binding(THESE));
        named.flat_map(|it| &it.mentions).map(|it| &**it).collect()
    }

    /// "delete a.bak if a.txt exists" and "a.txt works, so a.bak can be deleted" leave a.txt.
    fn changes_what_a_condition_names(&self) -> bool {
        let (named, conditions) = (self.named_things(), self.request.saying("supposing"));
        let is_parted = |pair: &[&Mention]| conditions & mask(pair[0].words.end..pair[1].words.start) != 0;
        self.composed.effect > Effect::Reads && named.windows(2).any(is_parted)
    }

    /// Whatever "clear out old, holding back a.txt" means, it is not just to delete `old/a.txt`.
    fn deletes_what_follows_its_folder(&self) -> bool {
        let is_apart = |pair: &[&Mention]| {
            is_below(&pair[1].items[0].text, &pair[0].items[0].text)
                && self.request.words[pair[0].words.end - 1].pause >= Pause::Comma
        };
        self.composed.effect == Effect::Destructive && self.named_things().windows(2).any(is_apart)
    }

    /// "delete all from cache" leaves the folder itself.
    fn is_folder_for_contents(&self) -> bool {
        let is_place = |mention: &Mention| {
            let lead = (0..mention.words.start).rev().find(|&at| !holds(self.request.saying("article"), at));
            lead.is_some_and(|at| holds(self.request.saying("inside"), at))
                && self.presence(&mention.items[0].text) == Presence::Folder
        };
        let mut named = self.task.others().filter(|it| !it.is_negated()).filter_map(|it| it.binding(THESE));
        self.composed.effect == Effect::Destructive
            && !self.subject.is_search
            && named.any(|it| is_place(&it.mentions[0]))
    }

    /// "the inbox files" are not the folder `inbox`.
    fn takes_away_a_folder_for_its_files(&self) -> bool {
        let is_before_files = |it: &Mention| {
            self.request.words.get(it.words.end).is_some_and(|next| next.lower == "files")
                && self.presence(&it.items[0].text) == Presence::Folder
        };
        self.task.head().recipe.traits.removes
            && !self.subject.is_search
            && self.named_things().into_iter().any(is_before_files)
    }

    /// "the build directory" is not `scripts/build.sh`.
    fn takes_a_file_for_a_folder(&self) -> bool {
        let is_called_folder = |it: &Mention| {
            holds(self.request.saying("folder"), it.words.end)
                && self.request.words[it.words.end - 1].pause < Pause::Comma
                && self.presence(&it.items[0].text) == Presence::File
        };
        self.composed.effect > Effect::Reads && self.named_things().into_iter().any(is_called_folder)
    }

    /// "now that I have a.txt, delete b.txt"
    fn deletes_on_both_sides(&self) -> bool {
        let (named, order) = (self.named_things(), self.task.head().position());
        let is_set_off =
            |it: &Mention| (it.words.end - 1..order).any(|at| self.request.words[at].pause >= Pause::Comma);
        self.composed.effect == Effect::Destructive
            && !self.subject.is_search
            && self.subject.paths.len() > 1
            && named.iter().any(|it| it.words.start > order)
            && named.iter().any(|it| it.words.start < order && is_set_off(it))
    }

    /// "move the contents of inbox" leaves the folder.
    fn moves_a_folder_for_its_contents(&self) -> bool {
        self.task.head().recipe.traits.removes
            && self.composed.effect < Effect::Destructive
            && self.request.saying("innards") & mask(self.extent()) != 0
            && !self.subject.is_search
            && self.hits().has_folder
    }

    /// In "move everything in a to b", b is no place to take things from.
    fn turns_the_direction_round(&self) -> bool {
        let is_led_by = |it: &Mention, phrase: &str| holds(self.request.saying(phrase) << 1, it.words.start);
        self.task.head().binding("to").is_some_and(|to| is_led_by(&to.mentions[0], "inside"))
            && self.request.mentions("folder").iter().any(|it| {
                is_led_by(it, "heading_to")
                    && self.extent().contains(&it.words.start)
                    && self.presence(&it.items[0].text) == Presence::Folder
            })
    }

    /// "delete the smaller of a and b"
    fn takes_both_for_one(&self) -> bool {
        self.composed.effect > Effect::Reads
            && self.request.saying("choosing") != 0
            && self.ranking.is_empty()
            && !self.subject.is_restricted()
    }

    /// "move the files named in list.txt" leaves the list.
    fn changes_a_list_for_its_names(&self) -> bool {
        let is_list =
            |it: &Mention| it.quality != "listed" && holds(self.request.saying("listing") << 1, it.words.start);
        let named = self.task.others().filter_map(|it| it.binding(THESE)).flat_map(|it| &it.mentions);
        self.composed.effect > Effect::Reads && !self.open.edits && named.into_iter().any(|it| is_list(it))
    }

    /// "put a.txt in old too, without removing it from here" is a copy.
    fn moves_what_is_to_stay(&self) -> bool {
        let head = self.task.head();
        head.recipe.traits.removes
            && head.pieces[0].found.mask & self.request.saying("move") != 0
            && self.request.saying("retaining") != 0
    }

    /// "find the files whose permissions are not 644" has no order to change them.
    fn changes_when_asked_to_show(&self) -> bool {
        let (request, head) = (self.request, self.task.head());
        let orders = request.saying("verb") | request.saying("editing");
        request.phrase_end("looking", 0).is_some_and(|end| {
            let later = head.pieces[0].found.mask & !mask(0..end);
            head.recipe.effect > Effect::Reads
                && later & orders == 0
                && positions(later).all(|at| !request.is_clause_start(at))
        })
    }

    /// `remove the trailing "/"` speaks of a character.
    fn deletes_from_a_quoted_slash(&self) -> bool {
        let mentions = self.task.others().flat_map(|it| it.bindings()).flat_map(|it| &it.mentions);
        let mut quoted = mentions.filter(|it| self.request.words[it.words.start].is_quoted);
        self.task.head().recipe.traits.removes
            && self.subject.paths.iter().any(|root| root.text == "/")
            && quoted.any(|it| it.items[0].text == "/")
    }

    /// "every third line" is not the third line.
    fn takes_one_for_every(&self, used: &Use<'_>) -> bool {
        let ordinals = used.bindings().filter(|it| it.slot.kind == "ordinal").map(|it| it.mentions[0].words.start);
        let mut leads = ordinals.filter_map(|at| at.checked_sub(1));
        leads.any(|at| self.request.words[at].lower == "every" && !holds(used.mask, at))
    }

    fn contradicts_itself(&self) -> bool {
        let tests = &self.subject.tests;
        tests.iter().any(|test| !test.is_negated && tests.contains(&test.clone().negated()))
    }

    /// In "the three largest, largest first", the last words ask for no second sorting.
    fn undoes_a_ranking(&self) -> bool {
        let commands = self.pipeline.split(|it| *it == Token::Operator(Operator::Pipe));
        let is = |command: &[Token], program: &str| command.first() == Some(&Token::literal(program));
        let commands: Vec<_> = commands.filter(|command| !is(command, "head")).collect();
        matches!(commands[..], [.., before, last] if is(before, "sort") && is(last, "sort"))
            && self.request.saying("sort") == 0
    }

    /// A change for "everyone else" takes in the group, unless the request speaks of the group apart.
    fn mistakes_everyone_else(&self, used: &Use<'_>) -> bool {
        let outsiders = self.request.saying("outsiders");
        let has_group = !used.recipe.is_test() && self.request.saying("teammates") == 0;
        let whos = used.bindings().filter(|it| it.slot.kind == "who").flat_map(|it| &it.mentions);
        whos.filter(|it| mask(it.words.clone()) & !outsiders == 0).any(|it| (it.items.len() > 1) != has_group)
    }

    /// "clear app.log" empties the file, though "clear out" and "clear away" may not.
    fn deletes_what_is_to_be_cleared(&self) -> bool {
        let head = self.task.head();
        let mut order = positions(head.pieces[0].found.mask).map(|at| &*self.request.words[at].lower);
        head.recipe.traits.removes
            && order.next() == Some("clear")
            && order.next().is_none()
            && !self.subject.is_search
            && matches!(&self.subject.paths[..], [only] if self.presence(&only.text) == Presence::File)
    }

    /// "replace a.txt with the one in docs" is about another a.txt than that one.
    fn copies_onto_itself(&self) -> bool {
        matches!(&self.pipeline[..], [program, .., from, to] if *program == Token::literal("cp") && from == to)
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
    addresses("cell").chain(addresses("quantity")).any(|of_cell| addresses("column").any(|named| named != of_cell))
}
