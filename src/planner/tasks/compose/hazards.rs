//! Wordings that can be taken in two ways. A plan that only reads may go by the likelier; one that changes files is not sure.

use super::criteria::Test;
use super::spelling::{is_below, name, plain};
use super::subject::{THESE, UNDER};
use super::{CONTENTS, Composer};
use crate::manifest::Effect;
use crate::planner::tasks::book::Type;
use crate::planner::tasks::look::{Entry, Layout, Presence};
use crate::planner::tasks::read::{Form, Item, Mention, Pause, holds, mask};
use crate::planner::tasks::uses::Use;

/// The ways of recognizing a name that are no more than a guess.
const GUESSES: [&str; 7] = ["several", "stems", "slip", "folder stem", "word stem", "verb", "inside"];

impl Composer<'_, '_> {
    /// A file that is named apart from the others is often named for some other reason, such as to keep it.
    pub(super) fn weigh_mentions(&mut self) {
        let (request, tests) = (self.request, self.tests());
        let naming = |slot: &'static str| tests.iter().filter(move |it| !it.is_negated() && it.binding(slot).is_some());
        let is_scattered = [THESE, UNDER].into_iter().any(|slot| {
            let mut named: Vec<_> = naming(slot)
                .filter_map(|it| Some(&it.binding(slot)?.mentions[0].items[0].text))
                .filter(|it| *it != ".")
                .collect();
            named.dedup();
            named.len() > 1
        });
        let mentions =
            || tests.iter().filter(|it| !it.is_negated()).flat_map(|it| it.bindings()).flat_map(|it| &it.mentions);
        let is_guess = mentions().any(|it| GUESSES.contains(&it.quality));
        let extensions = || tests.iter().flat_map(|it| it.bindings()).filter(|it| it.slot.kind == "extension");
        let is_guess = is_guess || extensions().any(|it| it.mentions.iter().any(|it| it.quality == "absent"));
        let head = self.task.head().position();
        let is_apart = |test: &&&Use<'_>| {
            let (start, end) = (head.min(test.position()), head.max(test.position()).min(request.words.len()));
            !test.is_negated() && (start..end).any(|at| request.words[at].pause == Pause::Sentence)
                || test.mask & request.asides() != 0
        };
        let is_split = (1..tests.len()).contains(&tests.iter().filter(is_apart).count());
        let is_nested = self
            .named_by(THESE, false)
            .zip(self.named_files())
            .is_some_and(|(said, meant)| said.len() > meant.paths.len() && !meant.is_place);
        let has_namesakes = |item: &Item| {
            let is_namesake = |entry: &&Entry| entry.name() == name(&item.text);
            matches!(item.form, Form::Path { is_bare: true })
                && request.look.tree(".").entries.iter().filter(is_namesake).count() > 1
        };
        let these = self.named_by(THESE, false).unwrap_or_default();
        // "every cv" is more than `cv.docx`.
        let follows_every = |it: &Mention| it.words.start > 0 && request.words[it.words.start - 1].lower == "every";
        let is_one_of_all = request.saying("all") & mask(self.extent()) != 0 && these.iter().any(has_namesakes)
            || naming(THESE).flat_map(|it| it.bindings()).any(|it| follows_every(&it.mentions[0]))
                && these
                    .iter()
                    .all(|item| !matches!(item.form, Form::Glob) && self.presence(&item.text) == Presence::File);
        let is_file = |item: &Item| self.presence(&item.text) == Presence::File;
        let is_pointless = self.has_group("deep") && these.iter().any(is_file);
        let changes = self.composed.effect > Effect::Reads;
        for (is_so, feature) in [
            (is_one_of_all, "one of its namesakes"),
            (is_pointless, "a search for a file that is named"),
            (is_scattered, "scattered subject"),
            (is_guess, "guessed subject"),
            (is_split, "subject in two sentences"),
            (is_nested, "nested subject"),
        ] {
            self.note_if(is_so, feature);
            self.composed.is_doubtful |= is_so && changes;
        }
        self.doubt_if(request.has_little_word_for_a_name(), "a little word that is a name here");
        self.doubt_if(self.prints_a_destination(), "a destination that is only printed");
    }

    /// "merge a into b" and "link a to b" do not ask to see b.
    fn prints_a_destination(&self) -> bool {
        let follows_to = |mention: &Mention| {
            let lead = mention.words.start.checked_sub(1);
            lead.is_some_and(|at| holds(self.request.saying("aiming"), at) || self.request.words[at].lower == "to")
        };
        let named: Vec<_> = self.task.others().filter_map(|it| it.binding(THESE)).collect();
        self.task.head().recipe.name == CONTENTS
            && named.len() > 1
            && named.iter().any(|it| follows_to(&it.mentions[0]))
    }

    pub(super) fn weigh_change(&mut self) {
        if self.composed.effect == Effect::Reads {
            return;
        }
        let (request, uses) = (self.request, &self.task.uses);
        let subjects = || {
            let naming = self.task.others().filter(|it| !it.is_negated());
            naming.flat_map(|it| it.binding(THESE).or_else(|| it.binding(UNDER)))
        };
        let mut mentions = uses.iter().flat_map(|it| it.bindings()).flat_map(|it| &it.mentions);
        let is_interrupted = |it: &Use<'_>| it.recipe.is_test() && it.pieces[0].found.strays > 0;
        let is_condition =
            |it: &Use<'_>| it.pieces[0].negation & request.saying("condition") != 0 && it.recipe.runs.is_empty();
        let is_plain_text =
            |rows: &super::rows::Rows| matches!(rows.table.layout, Layout::Text { separator: None, .. });
        let hazards = [
            (uses.iter().any(|it| it.recipe.traits.is_unsure), "a wording with two meanings"),
            (self.task.others().any(is_interrupted), "a test with words in between"),
            (self.task.others().any(is_condition), "a file as a condition"),
            (subjects().any(|it| it.is_choice), "a choice of files"),
            (
                subjects().flat_map(|it| &it.mentions).any(|it| self.is_origin(it)),
                "a file that something was made from",
            ),
            (mentions.any(|it| self.may_describe(it)), "a name that may describe"),
            (self.is_folder_for_contents(), "a folder for what is in it"),
            (self.takes_documents_for_files(), "documents for any files"),
            (self.may_be_limited_by_a_remark(), "a remark on a loss of several files"),
            (self.keeps_what_is_unwanted(), "a copy of what is not needed"),
            (self.has_idle_pronoun(), "a pronoun that means nothing"),
            (self.has_idle_exception(), "an exception that spares nothing"),
            (self.leaves_home(), "a search above the working folder"),
            (self.has_vague_destination(), "a destination that may be a folder"),
            (self.is_kind_for_folder(), "a folder for a kind of file in it"),
            (self.is_file_for_contents(), "a file for what is in it"),
            (self.spares_one_spelling(), "an exception in another letter case"),
            (self.takes_folders_unasked(), "folders that were not asked for"),
            (self.is_extension_a_folder(), "an extension that is a folder here"),
            (self.counts_rows_as_lines(), "a row that may not count the header"),
            (self.open.edits && self.rows.as_ref().is_some_and(is_plain_text), "plain text is edited as a table"),
        ];
        for (is_so, feature) in hazards {
            self.doubt_if(is_so, feature);
        }
    }

    /// "the zip of docs" is not docs, though "make a zip of docs" is about it.
    pub(super) fn is_origin(&self, mention: &Mention) -> bool {
        let (request, own) = (self.request, self.task.head().pieces[0].found.mask);
        let leads_to_it = |at: usize| {
            request.phrase_end("derived", at).is_some_and(|end| {
                end <= mention.words.start
                    && mask(end..mention.words.start) & !request.saying("between") & !request.glue() == 0
            })
        };
        (0..mention.words.start).any(|at| !holds(own, at) && leads_to_it(at))
    }

    /// "delete old files", where there is also a folder called `old`.
    fn may_describe(&self, mention: &Mention) -> bool {
        let (request, at) = (self.request, mention.words.start);
        let is_name = matches!(mention.items[0].form, Form::Path { .. })
            || mention.quality != "named" && self.is_true_of("branch", &mention.items[0]);
        let is_introduced = at > 0 && holds(request.saying("naming") | request.saying("pointing"), at - 1);
        let is_before_plural = request.words.get(mention.words.end).is_some_and(|next| next.lower != next.base)
            && holds(request.saying("container") | request.saying("thing"), mention.words.end);
        let is_bare = mention.words.len() == 1 && request.words[at].lower.bytes().all(|it| it.is_ascii_lowercase());
        is_name
            && is_bare
            && request.words[at].is_known
            && (is_before_plural || !is_introduced && holds(request.saying("describing"), at))
    }

    /// "delete all from cache" leaves the folder itself.
    pub(super) fn is_folder_for_contents(&self) -> bool {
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

    /// "…, the logo is the only good one" may be a reason or a restriction. Only talk of space and of junk is safe.
    fn may_be_limited_by_a_remark(&self) -> bool {
        let request = self.request;
        let harmless =
            request.fillers() | request.saying("tidying") | request.saying("unwanted") | request.saying("dismissal");
        let loses =
            self.composed.effect == Effect::Destructive || self.task.head().recipe.traits.removes || self.open.edits;
        loses
            && request.asides() & !request.reassurances() & !self.task.covered & !harmless != 0
            && (self.hits().paths.len() > 1 || self.hits().has_folder)
    }

    /// "copy src, vendor not needed" is an exception, though before a deletion those words are a reason.
    fn keeps_what_is_unwanted(&self) -> bool {
        let denials = self.request.saying("unwanted") & self.request.saying("not");
        self.composed.effect != Effect::Destructive && denials & !self.task.covered != 0
    }

    /// "…and stage it" is not about everything.
    fn has_idle_pronoun(&self) -> bool {
        self.task.head().recipe.takes() == Type::Files
            && self.subject.is_unnamed()
            && !self.carry.head.is_empty()
            && self.request.saying("pronoun") & mask(self.extent()) != 0
    }

    /// It is misspelt, or it meant something else: "the files in backup that are not in docs".
    fn has_idle_exception(&self) -> bool {
        let is_searched = |spared: &Item| {
            let is_above = |root: &Item| plain(&root.text) == "." || is_below(&spared.text, &root.text);
            self.subject.paths.iter().any(|root| matches!(root.form, Form::Glob) || is_above(root))
        };
        let is_idle = |spared: &&Item| match self.presence(&spared.text) {
            _ if matches!(spared.form, Form::Glob) => false,
            Presence::Absent => !spared.text.ends_with('/'),
            _ => !is_searched(spared),
        };
        let names_nothing = |name: &str| {
            !name.contains(['*', '?', '[']) && self.request.look.tree(".").entries.iter().all(|it| it.name() != name)
        };
        let excepted = self.subject.tests.iter().filter(|test| test.is_negated).filter_map(Test::name_patterns);
        self.subject.spared.iter().any(|spared| is_idle(&spared)) || excepted.flatten().any(|name| names_nothing(&name))
    }

    fn leaves_home(&self) -> bool {
        let is_above = |root: &Item| ["..", "~", "/"].contains(&plain(&root.text));
        self.subject.is_search
            && self.subject.max_depth.is_none()
            && !self.subject.is_deep
            && self.subject.paths.iter().any(is_above)
    }

    /// "move a.txt to the trash" is no rename.
    fn has_vague_destination(&self) -> bool {
        let is_bare = |to: &Item| !to.text.contains(['.', '/']) && self.presence(&to.text) == Presence::Absent;
        let has_extension = |file: &Item| self.presence(&file.text) == Presence::File && name(&file.text).contains('.');
        self.task.head().recipe.traits.removes
            && self.destination().is_some_and(|to| is_bare(&to))
            && matches!(&self.subject.paths[..], [file] if has_extension(file))
    }

    /// "wipe the contents of app.log" leaves the file.
    fn is_file_for_contents(&self) -> bool {
        self.task.head().recipe.traits.removes
            && self.request.saying("innards") & mask(self.extent()) != 0
            && self.subject.min_depth.is_none()
            && !self.subject.is_place
            && !self.hits().has_folder
    }

    /// "except the .jpg files", where there is an `A.JPG`.
    fn spares_one_spelling(&self) -> bool {
        let tested =
            self.subject.tests.iter().filter(|it| it.is_negated).flat_map(|it| it.alternatives.iter().flatten());
        let spared = self.subject.spared.iter().map(|it| &it.text);
        let mut patterns = tested.filter(|it| it.contains('*')).chain(spared);
        patterns.any(|pattern| {
            let matches = |it: glob::Pattern| self.hits().paths.iter().any(|hit| it.matches(&name(hit).to_lowercase()));
            self.subject.is_search && glob::Pattern::new(&pattern.to_lowercase()).is_ok_and(matches)
        })
    }

    /// An old folder may hold new files.
    fn takes_folders_unasked(&self) -> bool {
        let is_age =
            |word: &String| word.starts_with('-') && ["time", "min", "newer"].iter().any(|it| word.contains(it));
        self.composed.effect == Effect::Destructive
            && !self.subject.requires_type("d")
            && self.hits().has_folder
            && self.subject.tests.iter().flat_map(|it| it.alternatives.iter().flatten()).any(is_age)
    }

    /// "clear out tmp", where there are also `.tmp` files elsewhere.
    fn is_extension_a_folder(&self) -> bool {
        let bindings = self.task.others().filter(|it| !it.is_negated()).flat_map(|it| it.bindings());
        let is_folder = |it: &Mention| {
            self.presence(self.request.source(it.words.clone())) == Presence::Folder
                && !holds(self.request.saying("thing"), it.words.end)
        };
        bindings.filter(|it| it.slot.kind == "extension").flat_map(|it| &it.mentions).any(|it| is_folder(it))
    }

    /// "delete the logs older than a month" need not mean `logs/README.txt`.
    fn is_kind_for_folder(&self) -> bool {
        let kinds = self.request.mentions("extension");
        let tests = self.task.others().filter(|it| !it.is_negated());
        let named =
            tests.filter_map(|it| it.binding(THESE).or(it.binding(UNDER).filter(|_| it.mask.count_ones() == 1)));
        let has_other_kinds = |folder: &Mention| {
            let endings = kinds.iter().filter(|kind| kind.words == folder.words).flat_map(|kind| &kind.items);
            let endings: Vec<_> = endings.map(|ending| format!(".{}", ending.text.to_lowercase())).collect();
            let is_of_kind = |hit: &String| endings.iter().any(|ending| hit.to_lowercase().contains(ending));
            !holds(self.request.saying("container"), folder.words.end)
                && !endings.is_empty()
                && !self.hits().paths.iter().all(is_of_kind)
        };
        self.subject.is_search && named.flat_map(|it| &it.mentions).any(|it| has_other_kinds(it))
    }

    /// "the documents" are any files to some, and to others no pictures.
    fn takes_documents_for_files(&self) -> bool {
        let as_files = self.task.others().filter(|it| it.bindings().next().is_none()).fold(0, |all, it| all | it.mask);
        as_files & self.request.saying("document") != 0
    }

    fn counts_rows_as_lines(&self) -> bool {
        let is_numbered = |it: &Use<'_>| it.recipe.takes() == Type::Lines && it.binding("count").is_some();
        self.open.edits
            && self.task.others().any(is_numbered)
            && self.request.words[self.extent()].iter().any(|word| word.base == "row")
    }
}
