//! One command of `zyra`, as its path, its positionals and its options.

use indexmap::IndexMap;

use crate::manifest::Manifest;
use crate::plan::grammar::{self, Token};
use crate::syntax::{Statement, Word};

#[derive(Clone, Debug)]
pub(super) struct Call {
    pub(super) path: String,
    pub(super) positionals: Vec<Word>,
    pub(super) options: IndexMap<String, Vec<Word>>,
}

impl Call {
    pub(super) fn new(path: &str) -> Self {
        Self { path: path.to_owned(), positionals: Vec::new(), options: IndexMap::new() }
    }

    /// `None` for anything but one plain command that the manifest accepts.
    pub(super) fn of(statement: &Statement, manifest: &Manifest) -> Option<Self> {
        let [command] = &statement.commands[..] else { return None };
        let token = |word: &Word| Token { text: word.text(), is_open: word.placeholders().next().is_some() };
        let tokens: Vec<_> = command.words.iter().map(token).collect();
        if crate::plan::usual_name(&tokens.first()?.text) != manifest.program()
            || command.all_words().count() > tokens.len()
        {
            return None;
        }
        let reading = grammar::read(manifest, &tokens);
        let mut call = Self::new(&reading.command().path);
        for binding in &reading.bindings {
            let word = |(at, value): &(usize, String)| {
                if tokens[*at].text == *value { command.words[*at].clone() } else { Word::literal(value) }
            };
            let values = binding.values.iter().map(word);
            match binding.argument.is_option() {
                true => call.options.entry(binding.argument.name.clone()).or_default().extend(values),
                false => call.positionals.extend(values),
            }
        }
        (reading.faults.is_empty() && reading.unverified.is_empty()).then_some(call)
    }

    pub(super) fn set(&mut self, option: &str, values: impl IntoIterator<Item = impl AsRef<str>>) {
        self.options.insert(option.to_owned(), values.into_iter().map(|value| Word::path(value.as_ref())).collect());
    }

    /// Sets the option if there is a value for it.
    pub(super) fn offer(&mut self, option: &str, value: Option<impl AsRef<str>>) {
        value.into_iter().for_each(|value| self.set(option, [value]));
    }

    pub(super) fn switch(&mut self, option: &str, is_on: bool) {
        if is_on {
            self.options.insert(option.to_owned(), Vec::new());
        }
    }

    /// Leaves the option's value to be asked for.
    pub(super) fn ask(&mut self, option: &str) {
        self.options.insert(option.to_owned(), vec![Word::placeholder(option)]);
    }

    pub(super) fn has(&self, option: &str) -> bool {
        self.options.contains_key(option)
    }

    /// Removes the option, and gives those of its values that are known.
    pub(super) fn take_all(&mut self, option: &str) -> Vec<String> {
        known(&self.options.shift_remove(option).unwrap_or_default())
    }

    pub(super) fn take(&mut self, option: &str) -> Option<String> {
        self.take_all(option).pop()
    }

    pub(super) fn statement(&self) -> Statement {
        let mut words: Vec<_> = ["zyra"].into_iter().chain(self.path.split(' ')).map(Word::literal).collect();
        words.extend(self.positionals.iter().cloned());
        for (name, values) in &self.options {
            let is_dashed = |value: &Word| {
                value.text().starts_with('-') && (name == "--level" || value.text().parse::<f64>().is_err())
            };
            match &values[..] {
                [only] if is_dashed(only) => words.push(Word::literal(format!("{name}={}", only.text()))),
                [_, _, ..] if name == "--var" => {
                    words.extend(values.iter().flat_map(|it| [Word::literal(name), it.clone()]))
                }
                _ => words.extend([Word::literal(name)].into_iter().chain(values.iter().cloned())),
            }
        }
        Statement::of(words)
    }
}

pub(super) fn known(values: &[Word]) -> Vec<String> {
    values.iter().filter(|word| word.placeholders().next().is_none()).map(Word::text).collect()
}
