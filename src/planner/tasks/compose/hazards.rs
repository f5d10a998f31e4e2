//! Wordings that can be taken in two ways. A plan that only reads may go by the likelier; one that changes files is not sure.

use super::criteria::Test;
use super::fill::Token;
use super::spelling::{is_below, name, plain};
use super::subject::{THESE, UNDER};
use super::{CONTENTS, Composer};
use crate::manifest::Effect;
use crate::planner::tasks::book::Type;
use crate::planner::tasks::look::{Entry, EntryKind, Layout, Presence};
use crate::planner::tasks::read::{Binding, Form, Item, Mention, Pause, holds, mask};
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
        self.doubt_if(self.leaves_out_its_place(), "a pronoun for a place that is left out");
        self.doubt_if(self.prints_a_destination(), "a destination that is only printed");
    }

    /// "before I delete tmp, count the files in it" is not about the working folder.
    fn leaves_out_its_place(&self) -> bool {
        let is_left_out =
            |it: &Mention| !holds(self.task.covered, it.words.start) && it.words.start < self.extent().start;
        self.request.saying("therein") & mask(self.extent()) & !self.task.covered != 0
            && self.carry.head.is_empty()
            && self.request.mentions("folder").iter().any(|it| is_left_out(it))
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
            (self.passes_over_but(), "a test after a but that is passed over"),
            (self.takes_documents_for_files(), "documents for any files"),
            (self.may_be_limited_by_a_remark(), "a remark on a loss of several files"),
            (self.keeps_what_is_unwanted(), "a copy of what is not needed"),
            (self.has_idle_pronoun(), "a pronoun that means nothing"),
            (self.has_idle_exception(), "an exception that spares nothing"),
            (self.leaves_home(), "a search above the working folder"),
            (self.has_vague_destination(), "a destination that may be a folder"),
            (self.is_kind_for_folder(), "a folder for a kind of file in it"),
            (self.cleans_everything(), "cleaning that spares nothing"),
            (self.may_mean_dates_in_names(), "a date that may be in the names"),
            (self.is_file_for_contents(), "a file for what is in it"),
            (self.spares_one_spelling(), "an exception in another letter case"),
            (self.takes_folders_unasked(), "folders that were not asked for"),
            (self.is_extension_a_folder(), "an extension that is a folder here"),
            (request.saying("counterpart") != 0, "files that go with others"),
            (self.may_mean_only_folders(), "folders for all that is in them"),
            (self.tests_contents_for_a_kind(), "a kind of file as a text in files"),
            (self.may_mean_names(), "an edit that may be of names"),
            (self.may_keep_only_in_view(), "keeping lines, in the file or only on the screen"),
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

    /// "but" before a test may except it, whatever stands before.
    fn passes_over_but(&self) -> bool {
        let request = self.request;
        let follows_but = |test: &Use<'_>| {
            let lead = (0..test.position().min(request.words.len())).rev().find(|&at| !holds(request.glue(), at));
            lead.is_some_and(|at| request.words[at].lower == "but" && !holds(self.task.covered, at))
        };
        self.task.others().any(|it| it.recipe.is_test() && !it.is_negated() && follows_but(it))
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
        self.subject.spared.iter().any(|spared| is_idle(&spared)) || excepted.flatten().any(names_nothing)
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

    /// "delete the logs" need not mean `logs/README.txt`.
    fn is_kind_for_folder(&self) -> bool {
        let request = self.request;
        let bindings = self.task.others().flat_map(|it| it.bindings()).filter(|it| it.slot.kind == "extension");
        let as_kinds = bindings.flat_map(|it| &it.mentions).fold(0, |all, it| all | mask(it.words.clone()));
        let files = || match &self.subject.paths[..] {
            _ if self.subject.is_search => self.hits().paths.clone(),
            [only] if self.composed.effect == Effect::Destructive => {
                let tree = request.look.tree(&only.text);
                tree.entries.iter().filter(|it| it.kind == EntryKind::File).map(|it| it.path.clone()).collect()
            }
            _ => Vec::new(),
        };
        let has_other_kinds = |kind: &Mention| {
            let (at, is_folder) = (kind.words.start, |it: &Mention| it.words == kind.words);
            let lead = (0..at).rev().find(|&before| !holds(request.saying("article"), before));
            let is_of_kind = |file: &String| {
                kind.items
                    .iter()
                    .any(|ending| file.to_lowercase().contains(&format!(".{}", ending.text.to_lowercase())))
            };
            self.extent().contains(&at)
                && !holds(as_kinds, at)
                && !holds(request.saying("container"), kind.words.end)
                && !lead.is_some_and(|lead| holds(request.saying("towards") | request.saying("in"), lead))
                && request.mentions("folder").iter().any(|it| is_folder(it))
                && (self.subject.is_search || request.words[at].lower != request.words[at].base)
                && !files().iter().all(is_of_kind)
        };
        request.mentions("extension").iter().any(|it| has_other_kinds(it))
    }

    /// "clean up src" need not mean that all of it is to go.
    fn cleans_everything(&self) -> bool {
        self.composed.effect == Effect::Destructive
            && self.task.head().recipe.takes() == Type::Files
            && self.task.head().pieces[0].found.mask & self.request.saying("cleaning") != 0
            && self.request.saying("emptying") == 0
            && !self.subject.is_restricted()
    }

    /// "the invoices from after 2023" may go by their names, where those have years.
    fn may_mean_dates_in_names(&self) -> bool {
        let is_year =
            |digits: &str| digits.get(..4).and_then(|it| it.parse().ok()).is_some_and(|it| (1970..2100).contains(&it));
        let has_year = |entry: &Entry| entry.name().split(|it: char| !it.is_ascii_digit()).any(is_year);
        self.pipeline.contains(&Token::literal("-newermt"))
            && self.request.saying("modified") & self.task.covered == 0
            && self.subject.paths.iter().any(|root| self.request.look.tree(&root.text).entries.iter().any(has_year))
    }

    /// "the documents" are any files to some, and to others no pictures.
    fn takes_documents_for_files(&self) -> bool {
        let as_files = self.task.others().filter(|it| it.bindings().next().is_none()).fold(0, |all, it| all | it.mask);
        as_files & self.request.saying("document") != 0
    }

    /// "a folder and its subfolders" need not include their files.
    fn may_mean_only_folders(&self) -> bool {
        self.pipeline.contains(&Token::literal("-R"))
            && self.request.saying("subfolder") != 0
            && self.request.saying("file") == 0
    }

    /// "the pngs that lack a pdf" says nothing of what they hold.
    fn tests_contents_for_a_kind(&self) -> bool {
        let kinds = self.request.mentions("extension");
        let texts = self.tests().into_iter().flat_map(|it| it.bindings()).filter(|it| it.slot.kind == "text");
        let is_kind = |text: &Mention| kinds.iter().any(|it| it.words == text.words && !it.quality.ends_with("absent"));
        texts.flat_map(|it| &it.mentions).any(|it| !self.request.words[it.words.start].is_quoted && is_kind(it))
    }

    fn may_mean_names(&self) -> bool {
        self.pipeline.contains(&Token::literal("sed")) && self.request.saying("filenames") != 0
    }

    /// "keep only the ERROR lines" is how many people ask to see them.
    fn may_keep_only_in_view(&self) -> bool {
        let opening = self.extent().find(|&at| !holds(self.request.glue(), at));
        self.open.edits
            && self.request.saying("inplace") == 0
            && opening.is_some_and(|at| self.request.words[at].lower == "keep")
    }

    fn counts_rows_as_lines(&self) -> bool {
        let is_number = |it: &Binding| ["count", "ordinal"].contains(&&*it.slot.kind);
        let is_numbered = |it: &Use<'_>| it.recipe.takes() == Type::Lines && it.bindings().any(is_number);
        self.open.edits
            && self.task.others().any(is_numbered)
            && self.request.words[self.extent()].iter().any(|word| word.base == "row")
    }
}
