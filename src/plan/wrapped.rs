//! Commands inside commands: those that `find -exec`, `xargs`, `env`, `timeout` and their like would start.

use super::Step;
use super::describe::Call;
use super::grammar::{Binding, Fault, Reading, Token};
use crate::manifest::{Holds, Role};
use crate::syntax::{Word, quote};

/// Stands for a word that only the run will tell.
const EACH: &str = "{}";
/// Variables that shape what a program prints and nothing else.
const HARMLESS_VARIABLES: [&str; 8] = ["LANG", "LANGUAGE", "TZ", "COLUMNS", "LINES", "NO_COLOR", "TERM", "TIME_STYLE"];

/// A command that another would start.
#[derive(Default)]
pub(super) struct Inner {
    pub(super) words: Vec<Word>,
    pub(super) tokens: Vec<Token>,
    /// How many of the last words stand for any number of words from the input.
    pub(super) appended: usize,
    /// A word that only the run will tell could start with a dash.
    pub(super) may_get_options: bool,
    /// Something around it can change what it does in ways that its words do not show.
    pub(super) is_obscured: bool,
}

impl Inner {
    /// A command of plain words, of which those with `$` are only known to the run.
    pub(super) fn of(words: impl IntoIterator<Item = String>) -> Self {
        let tokens: Vec<_> = words.into_iter().map(|text| Token { is_open: text.contains('$'), text }).collect();
        Self { words: tokens.iter().map(|token| Word::literal(&token.text)).collect(), tokens, ..Self::default() }
    }

    /// Takes one of the appended words back, for a program that has no room for it.
    pub(super) fn append_fewer(&mut self) -> bool {
        if self.appended < 2 {
            return false;
        }
        self.appended -= 1;
        self.words.pop();
        self.tokens.pop().is_some()
    }

    fn open_words_with(&mut self, mark: &str) {
        self.tokens.iter_mut().for_each(|token| token.is_open |= token.text.contains(mark));
    }

    /// Two words show what a second one would mean: `uniq` writes to it.
    fn append_two(&mut self) {
        self.appended = 2;
        self.words.extend([Word::literal(EACH), Word::literal(EACH)]);
        self.tokens.extend(vec![Token { text: EACH.to_owned(), is_open: true }; 2]);
    }
}

/// The commands that `call` would start. `feeder` is the step that is piped into it.
pub(super) fn commands(call: &Call<'_, '_>, feeder: Option<&Step>) -> Result<Vec<Inner>, Fault> {
    let mut found = Vec::new();
    for binding in &call.reading.bindings {
        let (words, tokens) =
            binding.values.iter().map(|(at, _)| (call.command.words[*at].clone(), call.tokens[*at].clone())).unzip();
        let inner = Inner { words, tokens, ..Inner::default() };
        found.extend(match binding.argument.holds {
            Some(Holds::Command) => Some(inner),
            Some(Holds::CommandWithVariables) => after_variables(inner),
            Some(Holds::CommandPerFile) => Some(per_file(inner, binding, call.reading)?),
            Some(Holds::CommandWithInput) => Some(with_input(inner, call.reading, feeder)),
            Some(Holds::CommandForShell) if call.reading.uses("--exec").next().is_some() => Some(inner),
            Some(Holds::CommandForShell) => Some(for_shell(&inner)),
            Some(Holds::SedScript | Holds::AwkScript | Holds::Pipeline) | None => None,
        });
    }
    Ok(found)
}

/// Whether one of the command's options would add to what `step` does.
pub(super) fn has_graver_options(reading: &Reading<'_>, step: &Step) -> bool {
    let command = reading.command();
    let is_graver = |effects: &[super::Effect]| effects.iter().any(|effect| *effect > step.effect());
    command.cases.iter().any(|case| is_graver(&case.effects))
        || command.arguments().any(|argument| !argument.output_with.is_empty() && step.effect() == super::Effect::Reads)
        || reading.options().any(|option| {
            let writes = option.role == Some(Role::Output) && is_graver(&[super::Effect::Writes]);
            option.runs_program || option.holds.is_some() || writes || is_graver(&option.effects)
        })
}

fn after_variables(mut inner: Inner) -> Option<Inner> {
    let count = inner.tokens.iter().take_while(|token| token.text.contains('=')).count();
    let is_harmless = |token: &Token| {
        let name = token.text.split('=').next().unwrap_or_default();
        name.starts_with("LC_") || HARMLESS_VARIABLES.contains(&name)
    };
    inner.is_obscured = !inner.tokens.drain(..count).all(|token| is_harmless(&token));
    inner.words.drain(..count);
    (!inner.words.is_empty()).then_some(inner)
}

fn per_file(mut inner: Inner, binding: &Binding<'_>, reading: &Reading<'_>) -> Result<Inner, Fault> {
    let texts: Vec<_> = inner.tokens.iter().map(|token| token.text.as_str()).collect();
    let takes_many = match texts[..] {
        [_, .., EACH, "+"] => true,
        [_, .., ";"] => false,
        _ => {
            let message = format!("{} of {} needs a command and its end", binding.argument.name, reading.title());
            return Err(Fault::new(binding.at, message).hint(r"end it with `{} +` or `\;`".to_owned()));
        }
    };
    let length = texts.len() - 1 - usize::from(takes_many);
    inner.words.truncate(length);
    inner.tokens.truncate(length);
    inner.open_words_with(EACH);
    if takes_many {
        inner.append_two();
    }
    Ok(inner)
}

fn with_input(mut inner: Inner, reading: &Reading<'_>, feeder: Option<&Step>) -> Inner {
    let replacing = ["-I", "--replace"].into_iter().find_map(|name| reading.uses(name).next());
    match replacing.map(|binding| binding.values.first().map_or(EACH, |(_, mark)| mark)) {
        Some(mark) => inner.open_words_with(mark),
        None => inner.append_two(),
    }
    // Each name that find prints starts with the folder that it was given.
    let is_from_find = feeder.and_then(|step| step.search.as_ref()).is_some_and(|search| search.prints_whole_names);
    let is_safe =
        is_from_find && reading.uses("--null").next().is_some() && reading.uses("--arg-file").next().is_none();
    inner.may_get_options = !is_safe;
    inner
}

/// A shell splits the joined words again, and reads anything but plain ones as its own syntax.
fn for_shell(inner: &Inner) -> Inner {
    let pieces: Vec<_> =
        inner.tokens.iter().flat_map(|token| token.text.split(' ')).filter(|it| !it.is_empty()).collect();
    let is_plain = pieces.iter().all(|piece| quote(piece) == *piece);
    let checked = if is_plain { &pieces[..] } else { &[] };
    Inner { is_obscured: !is_plain, ..Inner::of(checked.iter().map(|piece| (*piece).to_owned())) }
}
