//! Recipes: what people say, and how a program does it. docs/recipes.md has the format.
//!
//! Invariant: the build script compiles this folder too, so it imports only `text` and `manifest`.

mod cue;
mod names;
mod parse;
mod pattern;
mod shelf;
mod shipped;
mod template;

use borsh::{BorshDeserialize, BorshSerialize};
pub(super) use cue::Heard;
pub(super) use names::{HOLES, singular};
pub use parse::RecipeError;
pub(super) use pattern::{Element, Pattern, Slot};
pub(super) use template::{Hole, Operator, Segment, Template, Term};

use self::cue::Cue;
use self::shelf::{Shelf, Shelved, Words};
use crate::manifest::Effect;

/// English first, since the others use its phrases.
#[rustfmt::skip]
const FILES: &[&str] = &[
    "english", "finding", "listing", "files", "archives", "searching", "text", "tables", "json", "history", "git", "machine",
];

/// The recipes from which everyday requests are planned.
#[derive(Clone, Debug, Default)]
pub struct Recipes {
    pub(super) all: Shelf<Recipe>,
    pub(super) phrases: Shelf<Phrase>,
    pub(super) values: Shelf<NamedValue>,
    pub(super) spellings: Shelf<Spelling>,
    pub(super) vocabulary: Vocabulary,
}

/// Every word that a pattern can match.
#[derive(Clone, Debug, Default)]
pub(super) struct Vocabulary {
    pub(super) words: Words,
    pub(super) stems: Words,
}

/// A contraction or the like, with the words that it stands for.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Spelling {
    typed: String,
    pub(super) words: Vec<String>,
}

/// Wordings with one meaning, which patterns refer to as `@name`.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Phrase {
    pub(super) name: String,
    pub(super) wordings: Vec<Vec<Element>>,
}

/// A value that is said in words: "comma" is the separator `,`.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct NamedValue {
    pub(super) kind: String,
    pub(super) texts: Vec<String>,
    pub(super) wording: Vec<Element>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Recipe {
    pub(super) name: String,
    pub(super) about: String,
    pub(super) role: Role,
    pub(super) effect: Effect,
    pub(super) traits: Traits,
    pub(super) says: Vec<Pattern>,
    pub(super) parts: Vec<Part>,
    /// The first whose conditions hold is used.
    pub(super) runs: Vec<Run>,
    pub(super) examples: Vec<String>,
}

/// What flows between the operations of a task.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Type {
    Nothing,
    Files,
    /// What files hold, or a program prints, one item to a line.
    Lines,
    /// Output with a layout of its own, which can be searched or saved but not cut or counted.
    Text,
    /// Of a table, or of an array of JSON objects.
    Rows,
    Json,
    Commits,
}

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(super) enum Role {
    /// Says which things are meant. It can be negated, and joined to others by "or".
    Narrows(Vec<Type>),
    Turns {
        takes: Type,
        gives: Type,
    },
    /// Words that ask for nothing, in a task whose effect is no graver than the remark's.
    Remark,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Traits {
    /// It needs no words of its own.
    pub(super) is_implicit: bool,
    /// It may be meant to change the file rather than to print.
    pub(super) edits: bool,
    /// Its subject is no longer where it was.
    pub(super) removes: bool,
    /// A task may have it twice.
    pub(super) repeats: bool,
    /// Its words have another meaning too, so a plan that changes files is not sure with it.
    pub(super) is_unsure: bool,
    /// Its output differs from machine to machine.
    pub(super) varies: bool,
    /// Where it stands among operations of its type, when the request does not say.
    pub(super) stage: u8,
    /// Tests of one group are alternatives: "files and folders".
    pub(super) group: Option<String>,
    /// The slot that names what it creates, which "it" can then mean.
    pub(super) makes: Option<String>,
}

/// Words that go with a recipe and may stand anywhere in its clause.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Part {
    pub(super) kind: PartKind,
    pub(super) pattern: Pattern,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) enum PartKind {
    /// Gives slots their values.
    With,
    Option {
        name: String,
        adds: Template,
    },
    /// Changes nothing.
    Also,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Run {
    pub(super) conditions: Vec<Condition>,
    pub(super) template: Template,
}

/// `name`, `!name` or `name:fact`.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Condition {
    pub(super) name: String,
    pub(super) fact: Option<String>,
    pub(super) is_wanted: bool,
}

impl Recipes {
    /// These recipes and those in `text`. One with a name that is taken replaces the earlier one.
    ///
    /// # Errors
    ///
    /// Names the first line that cannot be read.
    pub fn with(mut self, text: &str) -> Result<Self, RecipeError> {
        parse::read(&mut self, text).map(|()| self)
    }

    /// Each example request, after the name of its recipe.
    pub fn examples(&self) -> impl Iterator<Item = (&str, &str)> {
        self.all.iter().flat_map(|recipe| recipe.examples.iter().map(|example| (&*recipe.name, &**example)))
    }

    pub(super) fn phrase(&self, name: &str) -> Option<usize> {
        self.phrases.position(name)
    }

    pub(super) fn named(&self, name: &str) -> Option<&Recipe> {
        self.all.get(name)
    }

    /// `words` are those of a request, in each form that a pattern can ask for.
    pub(super) fn hear<'a>(&'a self, words: impl Iterator<Item = &'a str>) -> Heard {
        Heard::of(words, self.phrases.cues())
    }
}

impl Shelved for Recipe {
    fn label(&self) -> &str {
        &self.name
    }

    fn cue(&self) -> Cue {
        let implicit = self.traits.is_implicit.then(|| Cue::of([]));
        Cue::any(implicit.into_iter().chain(self.says.iter().map(|pattern| pattern.cue.clone())))
    }
}

impl Shelved for Phrase {
    fn label(&self) -> &str {
        &self.name
    }

    fn cue(&self) -> Cue {
        Cue::any(self.wordings.iter().map(|wording| Cue::of([wording])))
    }
}

impl Shelved for NamedValue {
    fn label(&self) -> &str {
        &self.kind
    }

    fn cue(&self) -> Cue {
        Cue::of([&self.wording])
    }
}

impl Shelved for Spelling {
    fn label(&self) -> &str {
        &self.typed
    }

    fn cue(&self) -> Cue {
        Cue::default()
    }
}

impl Recipe {
    /// What it takes, if it is the one operation of a task that leaves its subject's type.
    pub(super) fn head_of(&self) -> Option<Type> {
        match self.role {
            Role::Turns { takes, gives } if takes == Type::Nothing || takes != gives && !takes.is_printed() => {
                Some(takes)
            }
            _ => None,
        }
    }

    pub(super) fn takes(&self) -> Type {
        if let Role::Turns { takes, .. } = self.role { takes } else { Type::Nothing }
    }

    pub(super) fn gives(&self) -> Type {
        if let Role::Turns { gives, .. } = self.role { gives } else { Type::Nothing }
    }

    pub(super) fn is_test(&self) -> bool {
        matches!(self.role, Role::Narrows(_))
    }

    /// Whether one of its slots or options has this name, which then hides a fact of the same name.
    pub(super) fn has_own(&self, name: &str) -> bool {
        let mut patterns = self.says.iter().chain(self.parts.iter().map(|part| &part.pattern));
        self.parts.iter().any(|part| part.option() == Some(name))
            || patterns.any(|pattern| pattern.slot_names.iter().any(|own| own == name))
    }

    pub(super) fn mentions(&self, condition: &str) -> bool {
        self.runs.iter().flat_map(|run| &run.conditions).any(|it| it.is_wanted && it.name == condition)
    }
}

impl Type {
    pub(super) fn is_printed(self) -> bool {
        matches!(self, Self::Lines | Self::Text)
    }

    pub(super) fn name(self) -> &'static str {
        self.into()
    }
}

impl Part {
    pub(super) fn option(&self) -> Option<&str> {
        if let PartKind::Option { name, .. } = &self.kind { Some(name) } else { None }
    }
}
