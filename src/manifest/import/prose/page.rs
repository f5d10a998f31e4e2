//! What one help text or one man page says about one command.

use std::collections::BTreeSet;

use super::values::Named;
use super::{Promise, words};
use crate::manifest::{Argument, Example};

/// No real command comes near this many options, and merging them takes the square of their number.
pub(super) const OPTION_LIMIT: usize = 3000;
pub(super) const USAGE_LIMIT: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Page {
    pub(crate) style: Style,
    pub(crate) summary: String,
    pub(crate) doc: String,
    /// Each form of the command line, from the program's name on.
    pub(crate) usages: Vec<String>,
    pub(crate) options: Vec<Argument>,
    /// The names of positionals, or of anything else that is explained in a table, with their text.
    pub(crate) terms: Vec<(String, String)>,
    pub(crate) commands: Vec<Listed>,
    pub(crate) examples: Vec<Example>,
    /// The command's other names.
    pub(crate) aliases: Vec<String>,
    /// The `KEY`s of the operands that are written `KEY=VALUE`.
    pub(crate) operand_keys: Vec<String>,
    /// The arguments with which, the text says, the program prints more help.
    pub(crate) pointers: Vec<Vec<String>>,
    /// The text admits that it leaves options out.
    pub(crate) is_partial: bool,
    /// Every word in it that is spelled like an option, or that an example has in the place of a subcommand.
    pub(crate) mentions: BTreeSet<String>,
    pub(crate) values: Named,
    pub(crate) promise: Promise,
    /// The man pages that its opening refers to.
    pub(crate) references: Vec<String>,
    /// The program took `--help` for a run of letters.
    pub(crate) has_only_letters: bool,
    /// It says that the subcommand can be left out.
    pub(crate) has_default_command: bool,
    /// There may be subcommands that it does not list.
    pub(crate) has_more_commands: bool,
}

/// The library that wrote a help text, where that tells how words are read or how much is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Style {
    #[default]
    Getopt,
    Argparse,
    Clap,
    /// Its help shows only the options that the command does not share with others.
    Git,
}

/// A row in a list of subcommands.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Listed {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) summary: String,
    /// What follows the name in the row, such as `UNIT...`.
    pub(crate) usage: String,
    /// An alias or a plug-in of the user's, which may do anything when it is given a help flag.
    pub(crate) is_indirect: bool,
}

impl Page {
    /// Whether the text was help at all, rather than an error.
    pub(crate) fn is_help(&self) -> bool {
        !self.usages.is_empty() || self.options.len() > 1 || self.commands.len() > 1
    }

    /// Whether the text names `flag`, in its table or its usage.
    pub(crate) fn offers(&self, flag: &str) -> bool {
        let in_usage = |usage: &String| usage.split([' ', '[', ']', '|']).any(|word| word == flag);
        self.option(flag).is_some() || self.usages.iter().any(in_usage)
    }

    /// Whether `-h` is known to ask for help. Elsewhere it may mean a host, or halt the machine.
    pub(crate) fn has_short_help(&self) -> bool {
        match self.option("-h") {
            Some(option) => option.answers_to("--help") || option.help.to_lowercase().contains("help"),
            None => self.usages.iter().any(|usage| usage.contains("-h | --help") || usage.contains("-h|--help")),
        }
    }

    /// Whether its usage puts the options after the subcommand, so that they are every subcommand's.
    pub(crate) fn has_options_after_command(&self) -> bool {
        self.usages.iter().any(|usage| {
            let names: Vec<_> = usage.split_whitespace().map(super::option::value_name).collect();
            matches!(&names[..], [_, command, options, ..] if command == "command" && options == "switches")
        })
    }

    /// Whether the parser's library wrote the usage. argparse's shows every option, unless the program has its own.
    pub(super) fn has_generated_usage(&self) -> bool {
        let usage = self.usages.join(" ");
        let is_shown = |option: &&Argument| option.spellings().any(|spelling| usage.contains(spelling));
        match self.style {
            Style::Argparse => {
                self.options.iter().filter(is_shown).count() * 2 > self.options.len() || self.options.is_empty()
            }
            Style::Clap => true,
            Style::Getopt | Style::Git => false,
        }
    }

    /// Whether a usage has a place for a subcommand before any other operand.
    pub(crate) fn takes_command(&self) -> bool {
        self.usages.iter().any(|usage| {
            // The `command` of `[-e command]` is a value.
            let mut parts = usage.split("[-");
            let outside = parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once(']')?.1)));
            let pieces = outside.flat_map(|part| part.split([' ', '[', ']', '<', '>', '|', '.']));
            let pieces = pieces.skip(1).filter(|piece| !piece.is_empty());
            let mut operands = pieces.filter(|piece| !piece.starts_with('-') && !words::is("options", piece));
            operands.next().is_some_and(|first| words::is("subcommand", first))
        })
    }

    pub(super) fn option(&self, spelling: &str) -> Option<&Argument> {
        self.options.iter().find(|option| option.answers_to(spelling))
    }

    /// Adds an option without the spellings that are taken. Of two entries for one option, the first counts.
    pub(super) fn add_option(&mut self, mut option: Argument) {
        if self.options.len() >= OPTION_LIMIT {
            self.is_partial = true;
            return;
        }
        let mut free: Vec<_> =
            option.spellings().filter(|name| self.option(name).is_none()).map(str::to_owned).collect();
        if free.is_empty() {
            let has_value = option.takes_value();
            let earlier = self.options.iter_mut().find(|earlier| earlier.answers_to(&option.name));
            // `--color` and `--color=WHEN` in two rows.
            if let Some(earlier) = earlier.filter(|earlier| earlier.takes_value() != has_value) {
                super::option::make_value_optional(earlier, option.value_name);
            }
            return;
        }
        if free[0] != option.name && option.name.starts_with("--") && free.iter().all(|name| name.len() == 2) {
            // `-p, --style=slash` is a switch that stands for one value of another option.
            option = Argument { help: option.help, ..Argument::new("", crate::manifest::Arity::NONE) };
        }
        option.name = free.remove(0);
        option.aliases = free;
        self.options.push(option);
    }

    pub(super) fn add_command(&mut self, listed: Listed) {
        if self.commands.len() < OPTION_LIMIT && !self.commands.iter().any(|earlier| earlier.name == listed.name) {
            self.commands.push(listed);
        }
    }

    /// Adds what the text that a pointer led to says.
    pub(crate) fn extend(&mut self, more: Self) {
        if more.options.len() > self.options.len() {
            self.is_partial = more.is_partial;
        }
        self.has_more_commands &= more.has_more_commands || more.commands.len() <= self.commands.len();
        more.options.into_iter().for_each(|option| self.add_option(option));
        more.commands.into_iter().for_each(|listed| self.add_command(listed));
        self.examples.extend(more.examples);
        self.mentions.extend(more.mentions);
        self.values.extend(&more.values);
        if self.doc.is_empty() {
            self.doc = more.doc;
        }
    }
}
