//! Filling a command's holes: placeholders for what is lacking, names for outputs, and the user's answers.

use std::collections::HashSet;

use super::grammar::Reading;
use super::{Draft, Missing, Workspace};
use crate::manifest::{Argument, Kind, Role, formats};
use crate::syntax::{self, Part, Word};

/// Adds `argument` to `words`, with a placeholder for its value.
pub(super) fn add_placeholder(words: &mut Vec<Word>, reading: &Reading<'_>, argument: &Argument) {
    let values = vec![Word::placeholder(&argument.name); argument.arity().min.max(1).min(argument.arity().max)];
    if argument.is_option() {
        let at = reading.terminator.unwrap_or(words.len());
        words.splice(at..at, std::iter::once(Word::literal(&argument.name)).chain(values));
        return;
    }
    // Positionals stay together and in order, which every parser accepts.
    let positionals = &reading.command().positionals;
    let rank = |other: &Argument| positionals.iter().position(|positional| std::ptr::eq(positional, other));
    let given = || reading.bindings.iter().filter(|binding| rank(binding.argument).is_some());
    let before_later = given().find(|binding| rank(binding.argument) > rank(argument)).map(|binding| binding.at);
    let after_earlier = given().next_back().and_then(|binding| binding.values.last()).map(|(at, _)| at + 1);
    let at = before_later.or(after_earlier).unwrap_or(reading.levels.last().map_or(0, |level| level.at) + 1);
    words.splice(at..at, values);
}

/// Whether a placeholder for `argument` gets a name instead of a question.
pub(crate) fn is_nameable(argument: &Argument) -> bool {
    argument.role == Some(Role::Output) && argument.path_arg && argument.arity().max == 1
}

/// Whether the output is an operand that must be a folder for all we know, as where `cp` has several files or none yet.
pub(crate) fn may_be_a_folder(reading: &Reading<'_>, output: &Argument) -> bool {
    let inputs = reading.bindings.iter().filter(|binding| binding.argument.role == Some(Role::Input));
    let given = inputs.flat_map(|binding| &binding.values).filter(|(_, value)| !value.contains('<')).count();
    !output.is_option() && output.formats.is_empty() && output.kind != Some(Kind::Folder) && given != 1
}

/// A name for an output that overwrites nothing, after the step's first input or else after the command.
pub(crate) fn output_name(
    reading: &Reading<'_>,
    output: &Argument,
    workspace: &Workspace,
    taken: &HashSet<String>,
) -> String {
    let values = || {
        reading
            .bindings
            .iter()
            .flat_map(|binding| binding.values.iter().map(move |(_, value)| (binding.argument, value)))
    };
    let source = values().find(|(argument, value)| argument.role == Some(Role::Input) && !value.contains(['<', '$']));
    let source =
        source.map(|(_, value)| formats::file_name(value)).filter(|name| name.starts_with(char::is_alphanumeric));
    let command = reading.path.rsplit(' ').next().filter(|word| !word.is_empty()).unwrap_or(reading.manifest.program());
    let source_extension = source.and_then(formats::extension);
    let stem = source
        .map_or(command, |name| &name[..name.len() - source_extension.map_or(0, |extension| extension.len() + 1)]);

    let fits = |format: &&str| output.formats.iter().any(|known| formats::are_same(known, format));
    let chosen = values()
        .filter(|(argument, _)| !argument.choices.is_empty())
        .map(|(_, value)| formats::usual_extension(value))
        .find(fits);
    let (stem, extension) = match output.kind {
        Some(Kind::Folder) => (command, None),
        _ => (stem, chosen.or(output.formats.first().map(String::as_str)).or(source_extension)),
    };
    let ending = extension.map_or_else(String::new, |extension| format!(".{extension}"));
    let is_free =
        |name: &String| !workspace.has(name) && !taken.contains(name) && values().all(|(_, value)| value != name);
    let numbered = (1_u64..).map(|number| format!("{stem}-{number}{ending}"));
    std::iter::once(format!("{stem}{ending}")).chain(numbered).find(is_free).unwrap_or_default()
}

/// Puts `value` in place of the placeholders called `name`.
pub(super) fn fill(word: &mut Word, name: &str, value: &Word) {
    let parts = std::mem::take(&mut word.0).into_iter().flat_map(|part| match part {
        Part::Placeholder(found) if found == name => value.0.clone(),
        other => vec![other],
    });
    for part in parts {
        // Masking works on whole runs of text.
        if let Part::Text(text) = &part { word.push_text(text) } else { word.0.push(part) }
    }
}

/// An answer is one word whatever it holds, unless the argument takes several.
pub(super) fn answer(draft: &mut Draft, missing: &Missing, value: &str) {
    if missing.is_secret {
        draft.secrets.add(value);
    }
    let Some(command) = draft.statements.iter_mut().flat_map(|statement| &mut statement.commands).nth(missing.step)
    else {
        return;
    };
    // A recipe vouches for the script that it wrote, and not for what is typed into it.
    command.script_effect = None;
    draft.typed.extend([" ", value]);
    let hole = Word(vec![Part::Placeholder(missing.placeholder.clone())]);
    let Some(at) = command.words.iter().position(|word| word.placeholders().any(|name| name == missing.placeholder))
    else {
        return command.all_words_mut().for_each(|word| fill(word, &missing.placeholder, &Word::path(value)));
    };
    let holes = command.words[at..].iter().take_while(|word| **word == hole).count();
    if holes == 0 {
        let is_in_url = missing.is_secret && formats::scheme(&command.words[at].text()).is_some();
        let encode =
            |c: char| if is_in_url && "@/:?#%& ".contains(c) { format!("%{:02X}", c as u8) } else { c.to_string() };
        let value: String = value.chars().map(encode).collect();
        if missing.is_secret {
            draft.secrets.add(&value);
        }
        fill(&mut command.words[at], &missing.placeholder, &Word::literal(value));
    } else if missing.takes_several {
        let typed =
            syntax::parse(&format!("_ {value}")).into_iter().next().filter(|statement| statement.unsupported.is_none());
        let words = typed.map_or_else(
            || vec![Word::literal(value)],
            |mut statement| statement.commands.swap_remove(0).words.split_off(1),
        );
        command.words.splice(at..at + holes, words);
    } else if !value.starts_with('-') || value == "-" {
        command.words[at] = if missing.is_path { Word::path(value) } else { Word::literal(value) };
    } else if missing.name.starts_with("--") {
        command.words.splice(at - 1..=at, [Word::literal(format!("{}={value}", missing.name))]);
    } else if missing.is_path {
        command.words[at] = Word::literal(format!("./{value}"));
    } else {
        command.words[at] = Word::literal(value);
    }
}
