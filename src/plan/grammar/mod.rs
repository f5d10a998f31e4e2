//! Reading an argv as its program would.
//!
//! Invariant: reading never fails. It returns what it recognized together with the faults, so that the same pass serves
//! validation, explanation and completion.

mod argparse;
mod getopt;
mod unlisted;

use std::sync::LazyLock;

use crate::manifest::{Argument, Arity, Command, Effect, Gap, Grammar, Manifest, shipped};
use crate::text::display;

/// Stands in for a group, such as `zyra process`, that has no entry of its own.
static GROUP: LazyLock<Command> = LazyLock::new(|| {
    let help = Argument {
        aliases: vec!["-h".to_owned()],
        exits: true,
        help: "Show the help".to_owned(),
        ..Argument::new("--help", Arity::NONE)
    };
    Command {
        options: vec![help].into(),
        subcommand_required: true,
        effects: vec![Effect::Reads],
        ..Command::default()
    }
});

/// A word as its program would get it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Token {
    pub(crate) text: String,
    /// Part of it is not known yet, so any check of its value passes.
    pub(crate) is_open: bool,
}

/// One use of an argument.
#[derive(Clone, Debug)]
pub(crate) struct Binding<'a> {
    pub(crate) argument: &'a Argument,
    /// The index in [`Reading::levels`] of the command that declares it.
    pub(crate) level: usize,
    /// The index of the option's word, or of the positional's first.
    pub(crate) at: usize,
    /// Each value with the index of its word, which is `at` for an attached one.
    pub(crate) values: Vec<(usize, String)>,
}

/// A word that is wrong, or that the manifest cannot vouch for.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) at: Option<usize>,
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
}

/// The program, or one of the subcommands on the way to the command that runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level<'a> {
    pub(crate) command: &'a Command,
    /// The index of the word that names it.
    pub(crate) at: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Reading<'a> {
    pub(crate) manifest: &'a Manifest,
    /// The command's path as it was typed.
    pub(crate) path: String,
    pub(crate) levels: Vec<Level<'a>>,
    pub(crate) bindings: Vec<Binding<'a>>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) unverified: Vec<Fault>,
    /// The index of the `--` after which no word is an option.
    pub(crate) terminator: Option<usize>,
    /// An unknown subcommand was met, so the words after it were not read.
    pub(crate) is_lost: bool,
}

/// Reads `tokens`, of which the first is the program. Subcommands on the way are learned, if they have not been.
pub(crate) fn read<'a>(manifest: &'a Manifest, tokens: &[Token]) -> Reading<'a> {
    loop {
        let reading = read_as_known(manifest.latest(), tokens);
        let stray = || reading.faults.iter().chain(&reading.unverified).filter_map(|fault| fault.at).max();
        let stray = reading.is_lost.then(stray).flatten().map(|at| &tokens[at]).filter(|token| !token.is_open);
        let has_learned = manifest.learn(reading.levels.iter().map(|level| level.command))
            || stray.is_some_and(|token| manifest.learn_alias(&reading.path, &token.text));
        if !has_learned {
            return reading;
        }
    }
}

fn read_as_known<'a>(manifest: &'a Manifest, tokens: &[Token]) -> Reading<'a> {
    let mut reading = Reading::new(manifest);
    let mut at = 0;
    loop {
        reading.levels.push(Level { command: manifest.command(&reading.path).unwrap_or(&GROUP), at });
        let children = manifest.subcommands(&reading.path);
        let next = match reading.grammar() {
            Grammar::Argparse => argparse::read(&mut reading, tokens, at + 1, &children),
            Grammar::Clap | Grammar::Getopt => getopt::read(&mut reading, tokens, at + 1, &children),
        };
        let Some(next) = next else { return reading };
        if !children.contains(&tokens[next].text.as_str()) {
            reading.unknown_subcommand(next, &tokens[next].text, &children);
            if reading.faults.is_empty() {
                reading.doubt_later_options(next, tokens);
            }
            return reading;
        }
        reading.path = format!("{} {}", reading.path, tokens[next].text).trim_start().to_owned();
        (at, reading.terminator) = (next, None);
    }
}

impl Fault {
    pub(crate) fn new(at: impl Into<Option<usize>>, message: String) -> Self {
        Self { at: at.into(), message, hint: None }
    }

    pub(crate) fn hint(self, hint: impl Into<Option<String>>) -> Self {
        Self { hint: hint.into(), ..self }
    }
}

impl<'a> Reading<'a> {
    fn new(manifest: &'a Manifest) -> Self {
        let (path, levels, bindings, faults, unverified) = Default::default();
        Self { manifest, path, levels, bindings, faults, unverified, terminator: None, is_lost: false }
    }

    /// The reading of a command that is known by its arguments and has no words yet.
    pub(crate) fn of<'v>(
        manifest: &'a Manifest,
        command: &'a Command,
        uses: impl Iterator<Item = (&'a Argument, &'v [String])>,
    ) -> Self {
        let binding = |(argument, values): (_, &[String])| Binding {
            argument,
            level: 0,
            at: 0,
            values: values.iter().map(|value| (0, value.clone())).collect(),
        };
        Self {
            path: command.path.clone(),
            levels: vec![Level { command, at: 0 }],
            bindings: uses.map(binding).collect(),
            ..Self::new(manifest)
        }
    }

    /// The command that runs.
    pub(crate) fn command(&self) -> &'a Command {
        self.levels.last().map_or(&GROUP, |level| level.command)
    }

    pub(crate) fn grammar(&self) -> Grammar {
        self.command().grammar.unwrap_or(self.manifest.grammar)
    }

    /// The command as typed, in backticks.
    pub(crate) fn title(&self) -> String {
        format!("`{}`", self.manifest.title(&self.path))
    }

    /// The options that are valid here, the command's own first.
    pub(crate) fn options(&self) -> impl Iterator<Item = &'a Argument> + use<'a, '_> {
        let inherited =
            self.levels.iter().rev().skip(1).flat_map(|level| &level.command.options).filter(|option| option.inherited);
        self.command().options.iter().chain(inherited)
    }

    /// The uses of the argument with this name.
    pub(crate) fn uses<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Binding<'a>> {
        self.bindings.iter().filter(move |binding| binding.argument.answers_to(name))
    }

    /// Whether an option has taken this positional's place.
    pub(crate) fn is_replaced(&self, positional: &Argument) -> bool {
        self.uses_any(&positional.absent_with)
    }

    pub(crate) fn uses_any(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.uses(name).next().is_some())
    }

    /// Whether an option such as `--help` ends the program before it needs anything.
    pub(crate) fn exits(&self) -> bool {
        self.bindings.iter().any(|binding| binding.argument.exits)
    }

    fn option(&self, spelling: &str) -> Option<&'a Argument> {
        self.options().find(|option| option.answers_to(spelling))
    }

    /// The long spellings that start with `prefix`.
    fn completions(&self, prefix: &str) -> Vec<(&'a str, &'a Argument)> {
        let spellings = self.options().flat_map(|option| option.spellings().map(move |spelling| (spelling, option)));
        spellings.filter(|(spelling, _)| spelling.starts_with(prefix)).collect()
    }

    fn bind(&mut self, argument: &'a Argument, at: usize, values: Vec<(usize, String)>) {
        let declares = |level: &Level<'_>| level.command.arguments().any(|declared| std::ptr::eq(declared, argument));
        let level = self.levels.iter().rposition(declares).unwrap_or(0);
        self.bindings.push(Binding { argument, level, at, values });
    }

    /// Binds an option to the words in `values`, which must be as many as it needs.
    fn bind_option(&mut self, option: &'a Argument, at: usize, values: Vec<(usize, String)>) {
        let needed = option.nargs.map_or(0, |arity| arity.min);
        if values.len() < needed {
            let count = if needed == 1 { "a value".to_owned() } else { format!("{needed} values") };
            let hint = (!option.choices.is_empty()).then(|| format!("choose from {}", option.choices.join(", ")));
            let fault = Fault::new(at, format!("{} of {} needs {count}", option.name, self.title())).hint(hint);
            // A placeholder of two words looks like two placeholders.
            if self.is_by_hand() && !values.is_empty() { &mut self.unverified } else { &mut self.faults }.push(fault);
        }
        self.bind(option, at, values);
    }

    /// Shares `words` out among `positionals`, from the left, leaving enough for those that must have some.
    /// Returns the words that are left.
    fn bind_positionals<'w>(
        &mut self,
        positionals: &'a [Argument],
        mut words: &'w [usize],
        tokens: &[Token],
    ) -> &'w [usize] {
        let positionals: Vec<_> = positionals.iter().filter(|positional| !self.is_replaced(positional)).collect();
        for (index, &positional) in positionals.iter().enumerate() {
            let arity = positional.arity();
            // `SOURCE... [DEST]` is how two usage lines merge, and its last word is the destination.
            let yields = arity.max > 1 && words.len() > 1 && self.grammar() == Grammar::Getopt;
            let reserved: usize = positionals[index + 1..]
                .iter()
                .map(|later| later.arity().min.max(usize::from(yields && later.arity().max == 1)))
                .sum();
            let count = words.len().saturating_sub(reserved).clamp(arity.min, arity.max).min(words.len());
            let (taken, rest) = words.split_at(count);
            if let Some(&first) = taken.first() {
                self.bind(positional, first, taken.iter().map(|&at| (at, tokens[at].text.clone())).collect());
            }
            words = rest;
        }
        words
    }

    fn has_gap(&self, gap: Gap) -> bool {
        self.command().gaps.contains(&gap)
    }

    /// Whether all that is known of the command comes from texts that were written by hand.
    pub(crate) fn is_by_hand(&self) -> bool {
        self.command().is_sketch && !self.has_overlay()
    }

    fn has_overlay(&self) -> bool {
        // No guess says that a command merely reads or writes.
        shipped::has(self.manifest.program()) || self.command().effects.iter().any(|effect| *effect < Effect::Network)
    }

    /// The subcommands that are worth suggesting here.
    pub(crate) fn command_list(&self) -> String {
        let children = self.manifest.subcommands(&self.path);
        display::shorten(&format!("its commands are {}", children.join(", ")), 400).into_owned()
    }
}
