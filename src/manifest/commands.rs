//! A manifest's commands, each family of which can wait until something asks for it.
//!
//! Invariant: waiting cannot be seen. Every way of reading the list gives what the whole list would, so a dry run, a
//! real run and a session all see one catalog. Using it as a plain `Vec` makes all of it, and is only slower.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use super::Command;

type Maker = Arc<dyn Fn() -> Vec<Command> + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Commands {
    families: Vec<Family>,
    /// With no families it is the list itself, and otherwise a copy of theirs.
    whole: OnceLock<Vec<Command>>,
}

/// Neighbours in the list whose paths have one first word.
#[derive(Clone)]
pub(crate) struct Family {
    /// That word, and then the first words of the aliases.
    words: Vec<String>,
    /// All the topics and phrases of a family in which every command has topics. Empty where that is not known.
    triggers: &'static [&'static str],
    /// No request can mean its commands.
    is_hidden: bool,
    make: Maker,
    made: OnceLock<Vec<Command>>,
}

pub(super) fn first_word(path: &str) -> &str {
    &path[..path.bytes().position(|byte| byte == b' ').unwrap_or(path.len())]
}

impl Family {
    pub(crate) fn new(words: Vec<String>, make: impl Fn() -> Vec<Command> + Send + Sync + 'static) -> Self {
        Self { words, triggers: &[], is_hidden: false, make: Arc::new(make), made: OnceLock::new() }
    }

    pub(crate) fn with_triggers(self, triggers: &'static [&'static str]) -> Self {
        Self { triggers, ..self }
    }

    pub(crate) fn hidden(self, is_hidden: bool) -> Self {
        Self { is_hidden, ..self }
    }

    /// The first words that lead to `commands`, their own first.
    pub(super) fn words_of(commands: &[Command]) -> Vec<String> {
        let mut words = Vec::new();
        for word in commands.iter().flat_map(Command::paths).map(first_word) {
            if !words.iter().any(|known| known == word) {
                words.push(word.to_owned());
            }
        }
        words
    }

    fn commands(&self) -> &[Command] {
        self.made.get_or_init(|| (self.make)())
    }
}

impl Commands {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Command> + Clone {
        self.of_families(|_| true)
    }

    fn of_families(&self, wanted: impl Fn(&Family) -> bool + Clone) -> impl Iterator<Item = &Command> + Clone {
        let plain = self.whole.get().filter(|_| self.families.is_empty()).into_iter().flatten();
        plain.chain(self.families.iter().filter(move |family| wanted(family)).flat_map(Family::commands))
    }

    /// At least those that have a path or an alias with the first word of `path`.
    pub(crate) fn near(&self, path: &str) -> impl Iterator<Item = &Command> + Clone {
        let first = first_word(path);
        self.of_families(move |family| family.words.iter().any(|word| word == first))
    }

    /// At least those whose path is empty or has the first word of `path`.
    pub(crate) fn near_or_root(&self, path: &str) -> impl Iterator<Item = &Command> {
        let first = first_word(path);
        self.of_families(move |family| family.words.iter().any(|word| word.is_empty() || word == first))
    }

    /// At least those that have no topics, and the families with a topic or a phrase that `is_said`.
    pub(crate) fn triggered(&self, is_said: impl Fn(&str) -> bool + Clone) -> impl Iterator<Item = &Command> + Clone {
        self.of_families(move |family| family.triggers.is_empty() || family.triggers.iter().any(|it| is_said(it)))
    }

    /// The first word of each path and alias, some more than once.
    pub(super) fn first_words(&self) -> impl Iterator<Item = &str> {
        let plain = self.of_families(|_| false).flat_map(Command::paths).map(first_word);
        plain.chain(self.families.iter().flat_map(|family| &family.words).map(String::as_str))
    }

    /// Whether some families wait for a request that has their topics.
    pub(crate) fn has_guests(&self) -> bool {
        self.families.iter().any(|family| !family.triggers.is_empty() && !family.is_hidden)
    }

    /// Whether there is exactly one.
    pub(crate) fn is_single(&self) -> bool {
        self.families.len() < 2 && self.iter().take(2).count() == 1
    }

    pub(super) fn has_families(&self) -> bool {
        !self.families.is_empty()
    }

    /// Changes every command, in a family that waits once it is made.
    pub(super) fn change(&mut self, change: impl Fn(&mut [Command]) + Send + Sync + 'static) {
        let change = Arc::new(change);
        let changed = |family: Family| {
            let (make, change) = (family.make, Arc::clone(&change));
            Family::new(family.words, move || {
                let mut commands = make();
                change(&mut commands);
                commands
            })
        };
        *self = std::mem::take(self).into_families().into_iter().map(changed).collect();
    }

    /// Puts `others` last, in place of the commands that have their first words.
    pub(crate) fn replace_families(&mut self, others: Vec<Family>) {
        let mut families = std::mem::take(self).into_families();
        families.retain(|family| others.iter().all(|other| other.words.first() != family.words.first()));
        *self = families.into_iter().chain(others).collect();
    }

    fn into_families(self) -> Vec<Family> {
        if self.has_families() {
            return self.families;
        }
        let (mut rest, mut families) = (self.whole.into_inner().unwrap_or_default().into_iter().peekable(), Vec::new());
        while let Some(first) = rest.next() {
            let mut commands = vec![first];
            while let Some(next) = rest.next_if(|next| next.family() == commands[0].family()) {
                commands.push(next);
            }
            families.push(Family::new(Family::words_of(&commands), move || commands.clone()));
        }
        families
    }

    /// The first words of the families that have been made.
    #[cfg(test)]
    pub(crate) fn made(&self) -> Vec<&str> {
        self.families.iter().filter(|family| family.made.get().is_some()).map(|family| &*family.words[0]).collect()
    }
}

impl Deref for Commands {
    type Target = Vec<Command>;

    fn deref(&self) -> &Vec<Command> {
        self.whole.get_or_init(|| self.families.iter().flat_map(Family::commands).cloned().collect())
    }
}

impl DerefMut for Commands {
    fn deref_mut(&mut self) -> &mut Vec<Command> {
        if self.has_families() || self.whole.get().is_none() {
            let made = |family: Family| family.made.into_inner().unwrap_or_else(|| (family.make)());
            self.whole = self.families.drain(..).flat_map(made).collect::<Vec<_>>().into();
        }
        self.whole.get_mut().expect("it has just been set")
    }
}

impl From<Vec<Command>> for Commands {
    fn from(commands: Vec<Command>) -> Self {
        Self { families: Vec::new(), whole: commands.into() }
    }
}

impl FromIterator<Family> for Commands {
    fn from_iter<I: IntoIterator<Item = Family>>(families: I) -> Self {
        Self { families: Vec::from_iter(families), whole: OnceLock::new() }
    }
}

impl PartialEq for Commands {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Commands {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}
