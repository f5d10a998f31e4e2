//! What one clause leaves for the next: the things that "it", "them" and "there" may mean.

use super::fill::Token;
use super::selection::Selection;
use super::{Composer, FILES_WITH, LIST};
use crate::manifest::Effect;
use crate::planner::tasks::book::Type;
use crate::planner::tasks::look::Presence;
use crate::planner::tasks::read::{Item, mask, positions};

/// Each program that packs one file, the one that unpacks it, and the ending of what is packed.
const ENDINGS: [(&str, &str, &str); 3] =
    [("gzip", "gunzip", ".gz"), ("bzip2", "bunzip2", ".bz2"), ("xz", "unxz", ".xz")];

#[derive(Clone, Debug, Default)]
pub(in crate::planner::tasks) struct Carry {
    pub(super) subject: Option<Selection>,
    pub(super) made: Vec<Made>,
    /// What the clause just before made.
    pub(super) result: Option<Selection>,
    /// It comes from an earlier request, so only a pronoun calls it up.
    is_remote: bool,
    /// That request was not understood for sure.
    is_guess: bool,
    pub(super) head: String,
    /// That clause printed some of its subject's lines or rows.
    has_picked: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Made {
    pub(super) path: String,
    pub(super) presence: Presence,
}

impl Carry {
    /// After a request that has run, or was only shown.
    pub(in crate::planner::tasks) fn remote(self, is_guess: bool) -> Self {
        Self { is_remote: true, is_guess, ..self }
    }

    /// Whether files were listed that a ranking or their contents picked, so that only the request itself says which.
    pub(in crate::planner::tasks) fn has_picked_files(&self) -> bool {
        self.subject.is_none() && [LIST, FILES_WITH].contains(&&*self.head)
    }

    pub(in crate::planner::tasks) fn of_file(path: &str) -> Self {
        Self { subject: Some(Selection::of(path)), is_remote: true, ..Self::default() }
    }
}

impl Composer<'_, '_> {
    /// What a clause that names nothing works on.
    pub(super) fn referent(&mut self) -> Option<Selection> {
        let has_pronoun = self.request.saying("them") & mask(self.extent()) != 0;
        let made = self.carry.result.clone();
        let (referent, which) = match (made, &self.carry.subject) {
            _ if self.carry.is_remote && !has_pronoun => return None,
            (Some(made), None) => (made, "result"),
            (Some(made), Some(_)) if self.open.means_what_was_made => (made, "result"),
            _ if self.request.saying("different") & mask(self.extent()) != 0 => return None,
            (_, subject) => (subject.clone()?, "subject"),
        };
        self.composed.features.note(format!("it is the {which}"));
        self.composed.features.note(format!("it is the {which} of {}", self.carry.head));
        self.composed.features.note(format!("it is the {which} for {}", self.task.head().recipe.name));
        let pronoun = positions(self.request.saying("them") & mask(self.extent())).last();
        self.composed.features.note(format!("it is the {which} by {}", self.request.label(pronoun)));
        self.composed.absorbs = self.carry.head == LIST && !self.carry.is_remote;
        self.note_if(!has_pronoun, "it is unsaid");
        self.doubt_if(self.carry.is_guess, "it was a guess");
        // After "show the errors in app.log", "them" is not the file.
        let is_plural = pronoun.is_some_and(|at| ["them", "those", "these"].contains(&&*self.request.words[at].lower));
        let is_one_file = !referent.is_search && matches!(&referent.paths[..], [only] if self.is_true_of("file", only));
        let may_mean_lines = self.carry.has_picked && (is_plural || !has_pronoun);
        if which == "subject" && may_mean_lines && self.task.head().recipe.traits.removes {
            return None;
        }
        self.doubt_if(is_plural && is_one_file && self.composed.effect > Effect::Reads, "they are one file");
        self.doubt_if(
            self.composed.effect == Effect::Destructive && (self.carry.result.is_some() || !has_pronoun),
            "it may be something else",
        );
        Some(referent)
    }

    /// What the one file is called once gzip or its like has packed or unpacked it.
    fn packed_name(&self) -> Option<String> {
        let ([file], Some(Token::Word(program))) = (&self.subject.paths[..], self.pipeline.first()) else {
            return None;
        };
        let program = program.text();
        ENDINGS
            .iter()
            .find_map(|&(packer, unpacker, ending)| match &*program {
                it if it == packer => Some(format!("{}{ending}", file.text)),
                it if it == unpacker => file.text.strip_suffix(ending).map(str::to_owned),
                _ => None,
            })
            .filter(|_| self.task.head().recipe.traits.removes && self.is_true_of("file", file))
    }

    pub(super) fn carry_on(&self) -> Carry {
        let mut made = self.carry.made.clone();
        let before = made.len();
        for used in &self.task.uses {
            let items =
                used.recipe.traits.makes.as_ref().and_then(|slot| self.items(used.binding(slot)?)).unwrap_or_default();
            for item in items {
                // A bare name went where the recipe's `within` put it, which the line's last word shows.
                let placed = self.pipeline.iter().rev().find_map(|token| match token {
                    Token::Word(word) => Some(word.text()).filter(|text| text.ends_with(&format!("/{}", item.text))),
                    Token::Operator(_) => None,
                });
                let item = placed.map_or(item, Item::path);
                let is_folder = self.presence(&item.text) == Presence::Folder
                    || item.text.ends_with('/')
                    || !item.text.contains('.')
                        && used.recipe.takes() != Type::Text
                        && (self.subject.is_unnamed() && used.recipe.name.contains("folder") || self.hits().has_folder);
                made.push(Made {
                    path: item.text,
                    presence: if is_folder { Presence::Folder } else { Presence::File },
                });
            }
        }
        let subject = Some(self.subject.clone()).filter(|it| {
            !it.is_unnamed() && self.ranking.is_empty() && self.task.others().all(|it| it.recipe.takes() != Type::Files)
        });
        let head = self.task.head().recipe;
        // "them" is what was shown, which is less than was searched if anything else picked among the files.
        let picks = self.task.uses.iter().any(|it| {
            !it.recipe.is_test()
                && it.recipe.effect == Effect::Reads
                && (it.bindings().next().is_some() || it.recipe.takes().is_printed())
        });
        let is_all_shown =
            [LIST, "count-files", "disk-usage"].contains(&&*head.name) && !picks || head.effect > Effect::Reads;
        let subject = subject.filter(|it| {
            is_all_shown || !it.is_search && !self.hits().has_folder || !picks && !it.is_search && !it.is_place
        });
        let result = made[before..].last().and_then(|made| {
            let inside = |file: &Item| {
                Item::path(format!(
                    "{}/{}",
                    made.path.trim_end_matches('/'),
                    file.text.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
                ))
            };
            let goes_inside = self.presence(&made.path) == Presence::Folder && head.takes() == Type::Files;
            match &subject {
                Some(subject) if goes_inside => (!subject.is_search)
                    .then(|| Selection { paths: subject.paths.iter().map(inside).collect(), ..Selection::default() }),
                _ => Some(Selection::of(&made.path)),
            }
        });
        let result = result.or_else(|| {
            let packed = self.packed_name()?;
            made.push(Made { path: packed.clone(), presence: Presence::File });
            Some(Selection::of(&packed))
        });
        // gunzip takes its file away, and these leave it.
        let is_left = ["tar", "unzip"].iter().any(|program| self.pipeline.contains(&Token::literal(program)));
        Carry {
            subject: subject.filter(|_| !head.traits.removes || is_left),
            result,
            made,
            is_remote: false,
            is_guess: self.carry.is_guess,
            head: head.name.clone(),
            has_picked: (picks || head.takes() != Type::Files) && self.composed.effect == Effect::Reads,
        }
    }
}
