//! A request as words, and the typed values that they may spell.
//!
//! Readings overlap: `logs` is a word, a folder and a text to search for. The search decides among them.

mod amounts;
mod asides;
mod classes;
mod dictation;
mod fields;
mod matching;
mod ordering;
mod paths;
mod quantities;
mod restating;
mod revisions;
mod texts;
mod words;

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

pub(super) use classes::Class;
pub(super) use dictation::written_out;
pub(super) use matching::{Binding, Match};
pub(super) use restating::Restated;
pub(super) use words::{Pause, Word};

use self::words::Unit;
pub(super) use super::book::singular;
use super::book::{Heard, Recipes};
use super::look::{Cache, Column, Look};

/// A set of a request's words, by position.
pub(super) type Mask = u128;

/// By the phrase and the word that it starts at.
type PhraseMatches = rustc_hash::FxHashMap<(usize, usize), Rc<[Match]>>;

pub(super) struct Request<'a> {
    pub(super) text: &'a str,
    pub(super) recipes: &'a Recipes,
    pub(super) look: &'a Look<'a>,
    pub(super) words: Vec<Word>,
    /// Rules out the patterns that need a word which the request lacks.
    pub(super) heard: Heard,
    /// Whatever stands between spaces, and the parts of those that were split.
    units: Vec<Unit>,
    classes: OnceCell<classes::Classes>,
    mentions: Cache<Rc<[Rc<Mention>]>>,
    phrases: RefCell<PhraseMatches>,
    sayings: Cache<Mask>,
    glue: Cell<Option<Mask>>,
    haystack: OnceCell<texts::Haystack>,
}

/// A value, and the words that spell it.
#[derive(Debug)]
pub(super) struct Mention {
    pub(super) words: Range<usize>,
    /// Words elsewhere that belong to it, as "database" does to "port".
    pub(super) extra: Mask,
    /// Several where one word means many things, as "images" does.
    pub(super) items: Vec<Item>,
    /// How it was recognized, which says how far to trust it.
    pub(super) quality: &'static str,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Item {
    pub(super) text: String,
    pub(super) form: Form,
    /// The files spell it in another case.
    pub(super) ignores_case: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Form {
    #[default]
    Literal,
    Regex,
    Glob,
    Path {
        /// The user gave its name alone, which may fit in several folders.
        is_bare: bool,
    },
    /// "it" or "there": what the clause before made.
    Earlier,
    /// From the day in `text` up to this one.
    Period {
        end: String,
    },
    /// A column, or a cell of it.
    Field {
        file: String,
        column: std::sync::Arc<Column>,
    },
    Key {
        file: String,
        is_list: bool,
        is_object: bool,
        is_text: bool,
    },
}

impl<'a> Request<'a> {
    /// Nothing, if it has no words or more than a mask can hold.
    pub(super) fn read(text: &'a str, recipes: &'a Recipes, look: &'a Look<'a>) -> Option<Self> {
        let (words, units) = words::cut(text, recipes, look)?;
        Some(Self {
            text,
            recipes,
            look,
            heard: recipes.hear(words.iter().flat_map(|word| [&*word.base, &word.lower, &word.stem])),
            words,
            units,
            classes: OnceCell::new(),
            mentions: Cache::default(),
            phrases: RefCell::default(),
            sayings: Cache::default(),
            glue: Cell::new(None),
            haystack: OnceCell::new(),
        })
    }

    pub(super) fn mentions(&self, kind: &str) -> Rc<[Rc<Mention>]> {
        self.mentions.get(kind, || {
            let mut found = self.named_values(kind);
            found.extend(match kind {
                "path" | "file" | "folder" | "target" | "name" | "new" | "glob" | "extension" | "fragment"
                | "listing" => paths::find(self, kind),
                "text" | "sighting" | "quotation" | "literal" | "word" | "sentence" | "url" | "variable" | "flags"
                | "command" | "section" => texts::find(self, kind),
                "number" | "count" | "ordinal" | "size" | "span" | "date" | "mode" | "sum" | "clock" => {
                    amounts::find(self, kind)
                }
                "column" | "measure" | "cell" | "key" | "newkey" | "quantity" => fields::find(self, kind),
                "conversion" => quantities::conversions(self),
                "branch" | "tag" | "revision" | "remote" => revisions::find(self, kind),
                _ => Vec::new(),
            });
            found.into_iter().map(Rc::new).collect()
        })
    }

    fn named_values(&self, kind: &str) -> Vec<Mention> {
        let mut found = Vec::new();
        for value in self.recipes.values.cued_as(kind, &self.heard) {
            let form = if kind == "text" { Form::Regex } else { Form::Literal };
            let item = |text: &String| Item { text: text.clone(), form: form.clone(), ignores_case: false };
            for at in 0..self.words.len() {
                if let Some(end) = self.run_at(&value.wording, at).iter().map(|it| it.end).max().filter(|&end| end > at)
                {
                    let items = value.texts.iter().map(item).collect();
                    found.push(Mention { words: at..end, extra: 0, items, quality: "named" });
                }
            }
        }
        found
    }

    /// The user's own text from the first of these words to the last.
    pub(super) fn source(&self, words: Range<usize>) -> &str {
        &self.text[self.words[words.start].bytes.start..self.words[words.end - 1].bytes.end]
    }

    /// Whether the word is written as one with the number before it, as the `k` of `60k` is.
    pub(super) fn is_suffix_of_a_number(&self, at: usize) -> bool {
        self.class(at - 1) == Class::Number && self.words[at - 1].bytes.end == self.words[at].bytes.start
    }

    /// Whether an `'s` follows the word.
    pub(super) fn is_owner(&self, at: usize) -> bool {
        ["'s", "’s"].iter().any(|ending| self.text[self.words[at].bytes.end..].starts_with(ending))
    }

    /// The user's own text for each run of neighbours in `mask`.
    pub(super) fn excerpts(&self, mask: Mask) -> Vec<String> {
        let positions: Vec<_> = positions(mask).collect();
        let runs = positions.chunk_by(|before, after| before + 1 == *after);
        runs.map(|run| self.source(run[0]..run[run.len() - 1] + 1).to_owned()).collect()
    }

    /// The word at `at` for a feature's name: values are all alike.
    pub(super) fn label(&self, at: Option<usize>) -> &str {
        match at.filter(|&at| at < self.words.len()) {
            Some(at) if matches!(self.class(at), Class::Value | Class::Place) => "<value>",
            Some(at) if self.class(at) == Class::Number => "<number>",
            Some(at) => &self.words[at].base,
            None => "<edge>",
        }
    }
}

impl Mention {
    fn of(words: Range<usize>, item: Item, quality: &'static str) -> Self {
        Self { words, extra: 0, items: vec![item], quality }
    }

    fn text(&self) -> &str {
        self.items.first().map_or("", |item| &item.text)
    }

    fn copy(&self) -> Self {
        Self { words: self.words.clone(), extra: self.extra, items: self.items.clone(), quality: self.quality }
    }
}

impl Item {
    pub(super) fn literal(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    pub(super) fn path(text: impl Into<String>) -> Self {
        Self { text: text.into(), form: Form::Path { is_bare: false }, ignores_case: false }
    }

    fn in_form(self, form: Form) -> Self {
        Self { form, ..self }
    }
}

pub(super) fn mask(words: Range<usize>) -> Mask {
    words.fold(0, |mask, at| mask | 1 << at)
}

pub(super) fn positions(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(at)
    })
}

pub(super) fn holds(mask: Mask, at: usize) -> bool {
    at < Mask::BITS as usize && mask >> at & 1 == 1
}
