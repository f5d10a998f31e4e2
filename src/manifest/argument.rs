//! An option or a positional of a command.

use borsh::{BorshDeserialize, BorshSerialize};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::json::{is_default, null_as_default, scalars_as_text};
use super::{Effect, Fate, Holds, Kind};
use crate::text::redact;

/// An option or a positional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "an argument's entry")]
pub(crate) struct Argument {
    /// An option's main spelling, dashes included, or a positional's name.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) name: String,
    #[serde(deserialize_with = "null_as_default")]
    pub(crate) help: String,
    /// An option's other spellings.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) aliases: Vec<String>,
    /// What the help calls the value, such as `FILE`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) value_name: Option<String>,
    /// `None` where the manifest does not say.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) nargs: Option<Arity>,
    #[serde(rename = "type", deserialize_with = "null_as_default", skip_serializing_if = "is_default")]
    pub(crate) value_type: ValueType,
    #[serde(deserialize_with = "scalars_as_text", skip_serializing_if = "is_default")]
    pub(crate) choices: Vec<String>,
    /// Values that its texts name. Unlike `choices` they rule no other out.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) usual_values: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) default: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) required: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) repeatable: bool,
    /// Subcommands accept it too.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) inherited: bool,
    /// The value must be joined to the option, as in `--color=always`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) attached: bool,
    /// It takes the words that follow whatever they look like: up to `;` or `+` for an option, all for a positional.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) trailing: bool,
    /// It prints something and ends the program, as `--help` does, so nothing else is required.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) exits: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) path_arg: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) role: Option<Role>,
    /// Options that make the path an output, whatever its role.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) output_with: Vec<String>,
    /// A value that starts with one of these names a path after it, as in `of=disk.img`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) prefixes: IndexMap<String, Role>,
    /// What becomes of the path. On a switch, of the files that the command finds.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) fate: Option<Fate>,
    /// Options without which it has no such fate.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) fate_with: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) holds: Option<Holds>,
    /// Options that take this positional's place, as `grep -e` does the pattern's.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) absent_with: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) secret: bool,
    /// Added to the command's effects when the argument is given.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) effects: Vec<Effect>,
    /// Glob patterns of the values that make the command destructive.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) destructive_values: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) human_only: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) runs_program: bool,
    /// Valid, but never proposed.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) hidden: bool,

    /// What the value means; see [`Argument::kind`].
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) kind: Option<Kind>,
    /// The file extensions and URL schemes (`s3:`) that fit. The first extension is the one for new files.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) formats: Vec<String>,
    /// Extensions that are known to fail, with `url` and `stdin` for those sources.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) refuses: Vec<String>,
    /// Words and phrases by which a request names this argument.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) cues: Vec<String>,
    /// The names that a list can hold.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) members: Vec<String>,
    /// Glob patterns that the value usually matches, such as `EPSG:*`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) shapes: Vec<String>,
    /// What goes around a value from a request, which stands for the `{}`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) template: Option<String>,
    /// Templates, each with the words that choose it. Without such a word before it, a value does not fit.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) templates: Vec<(String, Vec<String>)>,
    /// The pieces of a size, a range or a box that the argument takes, in its order.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) parts: Vec<String>,
    /// Known values, each with the phrases that ask for it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) values: IndexMap<String, Vec<String>>,
}

/// How many values an argument takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(try_from = "serde_json::Value", into = "serde_json::Value")]
pub(crate) struct Arity {
    pub(crate) min: usize,
    /// `usize::MAX` for no limit.
    pub(crate) max: usize,
}

/// What the program's parser converts a value to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ValueType {
    Bool,
    Int,
    Float,
    Path,
    #[default]
    #[serde(other)]
    Str,
}

/// Whether a command reads or writes the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Input,
    Output,
}

impl Arity {
    pub(crate) const NONE: Self = Self::exactly(0);
    pub(crate) const ONE: Self = Self::exactly(1);
    pub(crate) const OPTIONAL: Self = Self { min: 0, max: 1 };
    pub(crate) const ANY: Self = Self { min: 0, max: usize::MAX };
    pub(crate) const SOME: Self = Self { min: 1, max: usize::MAX };
    const SIGNS: [(&str, Self); 4] = [("?", Self::OPTIONAL), ("*", Self::ANY), ("+", Self::SOME), ("...", Self::ANY)];
    const LIMIT: usize = 1000;

    pub(crate) const fn exactly(count: usize) -> Self {
        Self { min: count, max: count }
    }
}

impl TryFrom<serde_json::Value> for Arity {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        let arity = match &value {
            serde_json::Value::String(sign) => Self::SIGNS.iter().find(|known| known.0 == sign).map(|known| known.1),
            serde_json::Value::Array(_) => {
                let range = <(usize, Option<usize>) as Deserialize>::deserialize(&value).ok();
                range.map(|(min, max)| Self { min, max: max.unwrap_or(usize::MAX) })
            }
            count => <usize as Deserialize>::deserialize(count).ok().map(Self::exactly),
        };
        arity.filter(|arity| arity.min <= arity.max.min(Self::LIMIT)).ok_or_else(|| {
            format!("nargs must be a count up to {}, \"?\", \"*\", \"+\" or [min, max], not {value}", Self::LIMIT)
        })
    }
}

impl From<Arity> for serde_json::Value {
    fn from(arity: Arity) -> Self {
        match Arity::SIGNS.iter().find(|known| known.1 == arity) {
            Some((sign, _)) => (*sign).into(),
            None if arity.min == arity.max => arity.min.into(),
            None => serde_json::json!([arity.min, (arity.max != usize::MAX).then_some(arity.max)]),
        }
    }
}

impl Argument {
    /// An argument with this name and arity, and nothing else known.
    pub(crate) fn new(name: impl Into<String>, arity: Arity) -> Self {
        let value_type = if arity == Arity::NONE { ValueType::Bool } else { ValueType::Str };
        Self { name: name.into(), nargs: Some(arity), value_type, ..Self::default() }
    }

    pub(crate) fn is_option(&self) -> bool {
        self.name.starts_with('-')
    }

    /// Whether it is a whole word after one dash, as `-name` is.
    pub(crate) fn is_word(&self) -> bool {
        self.is_option() && self.name.len() > 2 && !self.name.starts_with("--")
    }

    /// The name, then its aliases.
    pub(crate) fn spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().any(|alias| alias == name)
    }

    /// The stated arity, or the usual one for such an argument.
    pub(crate) fn arity(&self) -> Arity {
        self.nargs.unwrap_or(match self.value_type {
            ValueType::Bool => Arity::NONE,
            _ if !self.is_option() && !self.required => Arity::OPTIONAL,
            _ => Arity::ONE,
        })
    }

    pub(crate) fn takes_value(&self) -> bool {
        self.arity().max > 0
    }

    /// Whether the value must be masked: declared so, or named like a password.
    pub(crate) fn is_secret(&self) -> bool {
        self.secret || self.takes_value() && redact::is_secret_name(&self.name)
    }
}
