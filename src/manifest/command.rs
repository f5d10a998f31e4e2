//! One entry of a manifest.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::json::{is_default, null_as_default, options_by_name};
use super::options::{self, Help};
use super::{Argument, Case, Effect, Grammar, Options, Upload};

/// A command, with everything that validation and planning know about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(default, expecting = "a command's entry")]
pub(crate) struct Command {
    /// The words after the program's name. In the file it is the entry's key.
    #[serde(skip)]
    pub(crate) path: String,
    /// The entry with the empty path carries the facts about the whole manifest.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) format_version: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) program: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) version: Option<String>,
    /// On another entry it overrides the program's.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) grammar: Option<Grammar>,
    /// Marks a copy of another entry, which readers of the Python schema expect for each alias.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) alias_of: Option<String>,

    /// One line.
    #[serde(deserialize_with = "null_as_default")]
    pub(crate) description: String,
    /// Longer text.
    #[serde(deserialize_with = "null_as_default", skip_serializing_if = "is_default")]
    pub(crate) doc: String,
    /// Other whole paths that lead here.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) aliases: Vec<String>,
    #[serde(with = "options_by_name")]
    #[borsh(skip)]
    pub(crate) options: Options,
    #[serde(deserialize_with = "null_as_default", skip_serializing_if = "is_default")]
    pub(crate) positionals: Vec<Argument>,
    #[serde(deserialize_with = "null_as_default", skip_serializing_if = "is_default")]
    pub(crate) groups: Vec<Group>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) exclusive: Vec<Exclusive>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) needs: Vec<Need>,
    /// Empty means undeclared, which counts as unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) effects: Vec<Effect>,
    /// It is destructive only by putting something in the place of an output that is there.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) destroys_by_replacing: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) cases: Vec<Case>,
    /// Exit statuses that are answers, such as "no line matches", and no failures.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) answers: Vec<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) uploads: Vec<Upload>,
    /// Glob patterns of the words that start with a dash and are still no options, as in `chmod -w`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) dashed_operands: Vec<String>,
    /// Ways of asking for this command.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) phrases: Vec<String>,
    /// If there are any, the planner looks at this command only for a request that has one of them, the command's first
    /// word, or a phrase of a command with that first word.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) topics: Vec<String>,
    /// Phrases that ask for it only in a request that has one of its topics.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) intents: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) examples: Vec<Example>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) gaps: Vec<Gap>,
    /// Words that the program's texts give as options or subcommands, and that have no entry. They are unverified, not wrong.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) mentioned: Vec<String>,
    /// Its positionals come from a usage line that was written by hand, which seldom shows when they can be left out.
    #[serde(rename = "sketch", skip_serializing_if = "is_default")]
    pub(crate) is_sketch: bool,
    /// The program has yet to be asked for this command's help.
    #[serde(rename = "unasked", skip_serializing_if = "is_default")]
    pub(crate) is_unasked: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) subcommand_required: bool,
    /// An argparse parser that takes long options only in full.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) no_abbreviations: bool,
    /// Its first word may be short options with no dash, as in `tar xf`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) bare_options: bool,
    /// A word such as `+nightly` may come before its subcommand.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) plus_word: bool,
    /// If there are any, each operand is `KEY=VALUE` with one of these keys.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) operand_keys: Vec<String>,
    /// It grants or reveals something, so only a person can approve it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) human_only: bool,
    /// It runs a program that its arguments name.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) runs_program: bool,
    /// The planner may add it unasked, to fetch, convert or deliver a file for another step.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) bridge: bool,
    /// Valid, but never proposed.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) hidden: bool,
}

/// A heading of the help, and the options under it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(default)]
pub(crate) struct Group {
    #[serde(deserialize_with = "null_as_default")]
    pub(crate) title: String,
    pub(crate) options: Vec<String>,
}

/// Arguments of which at most one may be given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Exclusive {
    pub(crate) arguments: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) required: bool,
    /// The program accepts them together, but only one has an effect: only the offline planner keeps them apart.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) advised: bool,
}

/// Something that a command needs at run time although its parser does not ask for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Need {
    /// One of these must be given. The first is the one to ask for.
    pub(crate) any: Vec<String>,
    /// Applies only when this argument is given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) when: Option<String>,
    /// Applies only when a value of `when` is one of these, or has one as its file extension.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is: Vec<String>,
    /// Does not apply when one of these arguments is given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) unless: Vec<String>,
    /// Makes it advice to the offline planner: the command is valid without it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) advice: Option<Advice>,
    /// The value with which an advised argument is added.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) value: Option<String>,
}

/// What the offline planner does about an advised argument that the request does not give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Advice {
    /// Adds it if that takes no value from the user: a switch, an output, or the need's own value.
    Add,
    /// Asks for it.
    Ask,
    /// Gives it the first value of the `when` argument.
    Repeat,
    /// Expects it in requests, and adds it only as an output that a later step reads.
    Allow,
}

/// A request, and the command line that answers it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Example {
    pub(crate) request: String,
    /// The whole line, program included.
    pub(crate) command: String,
}

/// A part of a command that its entry may not list in full. Words that fall into a gap are unverified, not wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Gap {
    ShortOptions,
    Options,
    Positionals,
    Subcommands,
}

impl Command {
    /// An entry that knows nothing yet.
    pub(crate) fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The path, then its aliases.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.path).chain(&self.aliases).map(String::as_str)
    }

    /// The first word of its path.
    pub(crate) fn family(&self) -> &str {
        super::commands::first_word(&self.path)
    }

    /// Whether a request can mean it.
    pub(crate) fn is_plannable(&self) -> bool {
        !self.hidden && !self.subcommand_required
    }

    /// The positionals, then the options.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.positionals.iter().chain(&self.options)
    }

    /// The arguments that state file formats. This and the next three leave packed options as they are.
    pub(crate) fn arguments_with_formats(&self) -> impl Iterator<Item = &Argument> {
        self.positionals.iter().chain(self.options.with_formats()).filter(|argument| !argument.formats.is_empty())
    }

    pub(crate) fn visible_argument_count(&self) -> usize {
        self.positionals.iter().filter(|argument| !argument.hidden).count() + self.options.visible()
    }

    /// Texts with the words by which its arguments are asked for.
    pub(crate) fn argument_names(&self) -> impl Iterator<Item = &str> {
        self.positionals.iter().flat_map(options::names).chain(self.options.names())
    }

    /// The terms that `look_up` finds among the words of the visible arguments, sorted. Each is there once for every
    /// argument that has it.
    pub(crate) fn argument_terms(&self, help: Help, look_up: impl Fn(&str) -> Option<usize>) -> Vec<usize> {
        let mut found = self.options.scan(help, &look_up);
        let of_positionals = options::scan(&self.positionals, help, &look_up).into_iter();
        found.extend(of_positionals.map(|(term, place)| (term, self.options.len() + place)));
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|(term, _)| term).collect()
    }

    /// Whether `argument` belongs to the command's everyday use: a positional, or one that something requires.
    pub(crate) fn is_usual(&self, argument: &Argument) -> bool {
        let required = self.exclusive.iter().filter(|group| group.required).map(|group| &group.arguments);
        let mut needed = required.chain(self.needs.iter().filter(|need| need.value.is_none()).map(|need| &need.any));
        argument.required || !argument.is_option() || needed.any(|names| names.contains(&argument.name))
    }

    /// The option with this spelling, or the positional with this name.
    pub(crate) fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments().find(|argument| argument.answers_to(name))
    }
}
