//! What a program's own file shows of its options, where its texts are silent or wrong.
//!
//! A program that uses getopt holds a string such as `ab:c::`, which lists every letter that it takes and says which have
//! a value. It also holds the spelling of each long option, among other strings.
//!
//! Invariant: nothing found here passes for harmless. A letter that no text describes has an unknown effect, and a
//! spelling only turns an error into a doubt.

use std::collections::{BTreeMap, BTreeSet};

use crate::manifest::{Argument, Arity, Command, Effect};

/// A file with more such spellings is an interpreter or a library, and they say nothing about its options.
const SPELLING_LIMIT: usize = 2000;
const LONGEST_SPELLING: usize = 40;
const LONGEST_LIST: usize = 200;
/// Fewer letters could match some other string by chance.
const FEWEST_LETTERS: usize = 4;
/// What ends a name in a table of strings, in a shell's `case`, or in quotes.
const NAME_ENDS: &[u8] = b"\0)|=!'\"";

/// How getopt reads a letter.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Takes {
    Nothing,
    Value,
    AttachedValue,
}

type Letters = BTreeMap<char, Takes>;

/// Adds what `code` shows to the entry of the program itself.
pub(crate) fn amend(root: &mut Command, code: &[u8]) {
    let described: Letters =
        root.options.iter().flat_map(|it| letters_of(it).map(|letter| (letter, takes(it)))).collect();
    let (mut spellings, mut best) = (BTreeSet::new(), None);
    for (run, end) in runs(code) {
        spellings.extend(NAME_ENDS.contains(&end).then(|| spelling(run)).flatten());
        if let Some(letters) = (run.len() >= FEWEST_LETTERS && run.contains(':')).then(|| letter_list(run)).flatten() {
            best = best.max(agreement(&letters, &described).map(|count| (count, run)));
        }
    }
    for (letter, taken) in best.and_then(|(_, run)| letter_list(run)).unwrap_or_default() {
        correct(root, letter, taken);
    }
    spellings.retain(|name| root.argument(name).is_none() && !root.mentioned.contains(name));
    if spellings.len() <= SPELLING_LIMIT {
        root.mentioned.extend(spellings);
    }
}

/// The stretches of characters that a name or a list of letters can hold, each with the byte after it.
fn runs(code: &[u8]) -> impl Iterator<Item = (&str, u8)> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b':' | b'+' | b'?');
    let pieces = code.split_inclusive(move |byte| !is_part(byte)).filter_map(<[u8]>::split_last);
    let pieces = pieces.filter(|(_, run)| (FEWEST_LETTERS..=LONGEST_LIST).contains(&run.len()));
    pieces.filter_map(|(end, run)| Some((str::from_utf8(run).ok()?, *end)))
}

/// getopt's table has its names without dashes, where only one of several words can be told from any other string.
fn spelling(run: &str) -> Option<String> {
    let name = run.strip_prefix("--").unwrap_or(run);
    let is_word = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_marked = name.len() < run.len() || name.contains('-');
    (is_marked && name.len() <= LONGEST_SPELLING && name.split('-').all(is_word)).then(|| format!("--{name}"))
}

fn letter_list(run: &str) -> Option<Letters> {
    let (mut letters, mut rest) = (Letters::new(), run.trim_start_matches(['+', '-', ':']));
    while let Some(letter) = rest.chars().next() {
        let after = rest[1..].trim_start_matches(':');
        let taken = *[Takes::Nothing, Takes::Value, Takes::AttachedValue].get(rest.len() - 1 - after.len())?;
        if letter.is_ascii_alphanumeric() {
            letters.entry(letter).or_insert(taken);
        }
        rest = after;
    }
    Some(letters)
}

/// How many of the described letters the list has just as described, if that is most of them.
fn agreement(letters: &Letters, described: &Letters) -> Option<usize> {
    let shared = described.keys().filter(|letter| letters.contains_key(letter)).count();
    let agrees = |(letter, taken): &(&char, &Takes)| letters.get(letter) == Some(taken);
    let (same, has_value) = (described.iter().filter(agrees), |(_, taken): (&char, &Takes)| *taken != Takes::Nothing);
    let count = same.clone().count();
    let is_most = 5 * shared >= 4 * described.len() && 4 * count >= 3 * shared;
    (count >= FEWEST_LETTERS && is_most && same.clone().any(has_value)).then_some(count)
}

fn letters_of(option: &Argument) -> impl Iterator<Item = char> {
    let short = option.spellings().filter(|spelling| spelling.len() == 2);
    short.filter_map(|spelling| spelling.chars().nth(1)).filter(char::is_ascii_alphanumeric)
}

fn takes(option: &Argument) -> Takes {
    match option.arity() {
        Arity { max: 0, .. } => Takes::Nothing,
        Arity { min: 0, .. } => Takes::AttachedValue,
        _ => Takes::Value,
    }
}

/// Makes `letter` take what the program says. Its long spelling need not take the same, so it gets an entry of its own.
fn correct(root: &mut Command, letter: char, taken: Takes) {
    let name = format!("-{letter}");
    let arity = match taken {
        Takes::Nothing => Arity::NONE,
        Takes::Value => Arity::ONE,
        Takes::AttachedValue => Arity::OPTIONAL,
    };
    let plain = Argument { attached: taken == Takes::AttachedValue, ..Argument::new(&name, arity) };
    let Some(at) = root.options.iter().position(|option| option.answers_to(&name)) else {
        return root.options.push(Argument { hidden: true, effects: vec![Effect::Unknown], ..plain });
    };
    let described = &mut root.options[at];
    if takes(described) == taken || described.exits {
        return;
    }
    let corrected = Argument {
        help: described.help.clone(),
        effects: described.effects.clone(),
        runs_program: described.runs_program,
        secret: described.secret && taken != Takes::Nothing,
        inherited: described.inherited,
        hidden: described.name != name,
        ..plain
    };
    if described.name == name {
        *described = Argument { aliases: std::mem::take(&mut described.aliases), ..corrected };
    } else {
        described.aliases.retain(|alias| *alias != name);
        root.options.push(corrected);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::import::prose::{Sources, Style, assemble, help};

    const HELP: &str =
        "Usage: kiln [OPTION]...\n\n  -a  all\n  -b  bisque\n  -c CONE  how hot\n  -d  dry\n  -s, --soak=TIME  hold\n";

    fn amended(code: &str) -> Command {
        let sources = Sources { help: Some(help::parse(HELP, "kiln", "", false)), ..Sources::default() };
        let mut root = assemble("kiln", sources, Style::Getopt).remove(0);
        amend(&mut root, code.as_bytes());
        root
    }

    #[test]
    fn the_list_of_letters_corrects_the_help() {
        let root = amended("\0Usage:\0+abc:ds::z:\0");
        let taken = |name| root.argument(name).map(takes);
        assert_eq!(["-s", "--soak", "-z"].map(taken), [Takes::AttachedValue, Takes::Value, Takes::Value].map(Some));
        assert_eq!(root.argument("-z").unwrap().effects, [Effect::Unknown]);
    }

    #[test]
    fn a_string_that_only_has_the_letters_is_no_list() {
        for code in ["\0abcdefghijklmnopqrstuvwxyz:\0", "\0ab:z:\0", "\0a:b:cd:sz\0"] {
            assert_eq!(amended(code), amended(""), "{code}");
        }
    }

    #[test]
    fn a_spelling_in_the_code_is_mentioned_and_a_mere_word_is_not() {
        let root =
            amended("\0slow-cool\0glaze\0read_pot\0 case $1 in --vent|--soak) ls --all here;; a well-fired pot\0");
        assert_eq!(root.mentioned, ["--slow-cool", "--vent"]);
    }
}
