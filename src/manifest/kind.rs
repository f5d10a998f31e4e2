//! What an argument's value means, where an overlay says so and where only its name does.

use std::sync::LazyLock;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};

use super::{Argument, Role, ValueType};
use crate::text::lists;

/// The words by which a value's name gives away its kind or role. A line of the file has one of those, a colon, and its
/// words.
static NAMES: LazyLock<Vec<(&str, &str)>> =
    LazyLock::new(|| lists::named(include_str!("value_names.txt"), ": ").collect());

/// What a value means, which decides the parts of a request that can fill it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    /// Nothing is known about it.
    Any,
    /// One word that names something.
    Name,
    /// A value of one of the argument's `shapes`, and no other word.
    Id,
    /// One of the argument's `values`, and no other word.
    Choice,
    /// Names joined by commas.
    List,
    /// A few words, such as a title.
    Text,
    /// Words to search for.
    Keywords,
    /// All the rest of the request.
    Sentence,
    File,
    Folder,
    /// A file or a folder.
    Path,
    Url,
    Int,
    Float,
    /// A number, or several joined by commas.
    Numbers,
    Seconds,
    Days,
    /// `90m`, `12h` or `7d`.
    Span,
    Hertz,
    /// `192k` or `8M`.
    Bitrate,
    /// A number of bytes, or a percentage.
    Bytes,
    /// `WIDTHxHEIGHT`.
    Size,
    /// The four edges of a box, in the order of the argument's `parts`.
    Bounds,
    /// ISO 8601.
    Date,
    /// ISO 8601.
    Duration,
    /// A strftime format.
    DateFormat,
    Regex,
    Glob,
    /// `Name: value`.
    Header,
    /// `key=value`.
    Pair,
    MediaType,
    /// `$NAME`.
    Variable,
}

impl Kind {
    /// Whether it is something to read or write.
    pub(crate) fn is_place(self) -> bool {
        matches!(self, Self::File | Self::Folder | Self::Path | Self::Url)
    }
}

impl Argument {
    /// The declared kind, or else the one that the value's type or name suggests.
    pub(crate) fn kind(&self) -> Kind {
        match (self.kind, self.value_type) {
            (Some(kind), _) => kind,
            (None, ValueType::Int) => Kind::Int,
            (None, ValueType::Float) => Kind::Float,
            (None, ValueType::Bool) => Kind::Any,
            (None, _) => self.suggested().unwrap_or(if self.path_arg { Kind::Path } else { Kind::Any }),
        }
    }

    /// The declared role, or else the one that the name suggests. Only the declared one counts for effects and undo.
    pub(crate) fn role(&self) -> Option<Role> {
        self.role.or_else(|| {
            if self.kind.is_some_and(|kind| !kind.is_place()) || !self.takes_value() { None } else { self.suggested() }
        })
    }

    fn suggested<T: DeserializeOwned>(&self) -> Option<T> {
        let words =
            self.value_name.iter().chain([&self.name]).flat_map(|name| name.rsplit(|c: char| !c.is_alphabetic()));
        let mut meanings =
            words.flat_map(|word| NAMES.iter().filter(move |(known, _)| known.eq_ignore_ascii_case(word)));
        meanings.find_map(|(_, meaning)| T::deserialize(StrDeserializer::<serde::de::value::Error>::new(meaning)).ok())
    }
}
