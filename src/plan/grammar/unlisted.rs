//! Words for which the manifest has no entry.
//!
//! Invariant: such a word is a fault only where the program's texts could know that it is wrong. Otherwise it is
//! unverified, which costs its step a warning and the effect `unknown`.

use super::{Fault, Reading, Token};
use crate::manifest::{Argument, Gap, Grammar};
use crate::plan::{Workspace, repository};
use crate::text::{display, terms};

impl<'a> Reading<'a> {
    pub(super) fn unknown_option(&mut self, at: usize, word: &str) {
        let name = display::shorten(word.split('=').next().unwrap_or(word), 60);
        let is_short = !word.starts_with("--");
        let hint = self.likely_option(&name).map(|likely| format!("did you mean {likely}?"));
        if self.has_gap(Gap::Options) || is_short && self.has_gap(Gap::ShortOptions) || self.may_be_option(&name) {
            self.unverified
                .push(Fault::new(at, format!("the manifest of {} does not list {name}", self.title())).hint(hint));
        } else {
            self.faults.push(Fault::new(at, format!("{} has no option {name}", self.title())).hint(hint));
        }
    }

    /// Whether the program's texts give this name, for which the manifest has no entry.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.levels.iter().any(|level| level.command.mentioned.iter().any(|known| known == name))
    }

    /// Whether the program's texts give any ground for a name that has no entry.
    fn may_be_option(&self, name: &str) -> bool {
        let mentioned = || self.levels.iter().flat_map(|level| &level.command.mentioned).map(String::as_str);
        let mut known = mentioned().chain(self.options().flat_map(Argument::spellings));
        let bare = name.trim_start_matches('-');
        // Parsers that take words after one dash often take two dashes as well, and any clear start of a word.
        let takes_words = self.options().filter(|option| option.is_word()).count() > 1;
        let is_variant = |known: &str| {
            let word = known.trim_start_matches('-');
            // Those that write `--LogFile` seldom mind the case.
            word.len() > 3 && word.contains(char::is_uppercase) && known.eq_ignore_ascii_case(name)
                || takes_words && word.len() > 1 && (word == bare || !known.starts_with("--") && word.starts_with(bare))
                || self.has_gap(Gap::ShortOptions)
                    && (bare.strip_prefix("no-") == Some(word) || known.starts_with(name))
        };
        self.grammar() == Grammar::Getopt && (self.mentions(name) || known.any(is_variant) || self.may_be_shared(name))
    }

    /// A help that was written by hand seldom repeats the program's options, or says which command is the default.
    fn may_be_shared(&self, name: &str) -> bool {
        let is_above = self.levels.iter().any(|level| level.command.argument(name).is_some());
        let is_below = || self.path.is_empty() && self.manifest.commands.iter().any(|it| it.argument(name).is_some());
        self.is_by_hand() && (is_above || is_below())
    }

    /// Whether `word` may be a subcommand that the help leaves out, a short form, or an operand of a default command.
    fn may_be_command(&self, word: &str, children: &[&str]) -> bool {
        let is_start = word.len() > 1 && children.iter().filter(|child| child.starts_with(word)).count() == 1;
        let is_operand = word.contains(['/', '.', '=']);
        self.has_gap(Gap::Subcommands) || self.mentions(word) || self.is_by_hand() && (is_start || is_operand)
    }

    /// The option that is known by this word, or else the one that is spelled most like it.
    fn likely_option(&self, name: &str) -> Option<&'a str> {
        let phrase = name.trim_start_matches('-').replace(['-', '_'], " ");
        let visible = || self.options().filter(|option| !option.hidden);
        let by_cue = visible().find(|option| option.cues.contains(&phrase)).map(|option| option.name.as_str());
        by_cue.or_else(|| terms::nearest(name, visible().flat_map(Argument::spellings)))
    }

    pub(super) fn extra_word(&mut self, at: usize, word: &str) {
        // The value of an unknown option is no second fault.
        if self.faults.last().is_some_and(|fault| fault.at == Some(at - 1)) {
            return;
        }
        let word = display::shorten(word, 60);
        // It may be the value of an option about which the manifest is silent.
        let may_be_value = !self.unverified.is_empty()
            || self.bindings.iter().any(|binding| {
                binding.argument.is_option() && binding.argument.nargs.is_none() && binding.argument.takes_value()
            });
        if self.has_gap(Gap::Positionals) || self.command().is_sketch || may_be_value {
            return self
                .unverified
                .push(Fault::new(at, format!("the manifest of {} has no place for `{word}`", self.title())));
        }
        let hint = match self.option(&format!("--{word}")) {
            Some(option) => Some(format!("did you mean {}?", option.name)),
            None => (self.grammar() == Grammar::Argparse && self.command().positionals.len() > 1)
                .then(|| "keep the positional arguments together, before the options".to_owned()),
        };
        self.faults.push(Fault::new(at, format!("{} does not take the argument `{word}`", self.title())).hint(hint));
    }

    pub(super) fn unknown_subcommand(&mut self, at: usize, word: &str, children: &[&str]) {
        self.is_lost = true;
        let word = display::shorten(word, 60);
        if self.may_be_command(&word, children) {
            let message = format!("the manifest of {} does not list the command `{word}`", self.title());
            let likely = children.iter().find(|child| terms::is_slip(&word, child) || child.starts_with(&*word));
            return self
                .unverified
                .push(Fault::new(at, message).hint(likely.map(|it| format!("did you mean `{it}`?"))));
        }
        let wanted = self.command().needs.iter().find_map(|need| self.option(need.any.first()?));
        let hint = match (terms::nearest(&word, children.iter().copied()), wanted) {
            (Some(likely), _) => format!("did you mean `{likely}`?"),
            (None, Some(option)) => format!("give it with {}", option.name),
            (None, None) => self.command_list(),
        };
        self.faults.push(Fault::new(at, format!("{} has no command `{word}`", self.title())).hint(hint));
    }

    /// Whether the command that the manifest lacks is one that the user has added to the program.
    pub(crate) fn is_users_own(&self, word: &str, workspace: &Workspace) -> bool {
        self.is_lost
            && self.path.is_empty()
            && self.manifest.program() == "git"
            && repository::is_alias(word, workspace)
    }

    /// An alias is no fault, but nothing tells what it does.
    pub(crate) fn excuse_alias(&mut self, tokens: &[Token], workspace: &Workspace) {
        let Some(at) = self.faults.iter().filter_map(|fault| fault.at).max() else { return };
        if let Some(token) = tokens.get(at).filter(|token| self.is_users_own(&token.text, workspace)) {
            self.faults.retain(|fault| fault.at != Some(at));
            self.unverified
                .push(Fault::new(at, format!("`{}` is an alias of yours", display::shorten(&token.text, 60))));
        }
    }

    /// Names the long options after a command that the manifest lacks. Each doubt is placed at that command.
    pub(super) fn doubt_later_options(&mut self, at: usize, tokens: &[Token]) {
        let later = tokens[at..].iter().filter(|token| !token.is_open).filter_map(|token| token.text.split('=').next());
        let unknown =
            later.take_while(|name| *name != "--").filter(|it| it.starts_with("--") && self.option(it).is_none());
        let names: Vec<_> = unknown.take(5).map(|name| display::shorten(name, 60)).collect();
        if !names.is_empty() {
            let message = format!("the manifest of {} does not list {}", self.title(), names.join(", "));
            self.unverified.push(Fault::new(at, message));
        }
    }

    /// Names the long options among words that are taken to be for another command, since nothing checks them.
    pub(super) fn doubt_handed_on(&mut self, words: impl Iterator<Item = usize>, tokens: &[Token]) {
        let name = |at: usize| tokens[at].text.split('=').next().filter(|_| !tokens[at].is_open);
        let unknown =
            words.filter_map(name).filter(|it| it.len() > 2 && it.starts_with("--") && self.option(it).is_none());
        let names: Vec<_> = unknown.take(5).map(|name| display::shorten(name, 60)).collect();
        // An overlay has said what those words can do.
        if !names.is_empty() && self.grammar() == Grammar::Getopt && !self.has_overlay() {
            self.unverified.push(Fault::new(None, format!("{} is given {} unchecked", self.title(), names.join(", "))));
        }
    }
}
