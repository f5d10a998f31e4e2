//! The head of an option's entry, such as `-o, --output=FILE`, and the facts in its description.

use std::sync::LazyLock;

use regex::Regex;

use super::words;
use crate::manifest::{Argument, Arity, ValueType};

const SPELLING_LIMIT: usize = 16;

/// One spelling, with its value as written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Spelling {
    pub(super) name: String,
    /// Written `--[no-]name`.
    negatable: bool,
    values: Vec<String>,
    /// No space stands before the value.
    attached: bool,
    repeats: bool,
    /// The length to which the name may be cut short.
    shortest: Option<usize>,
    /// Only a space stands before this spelling, so it may be another option.
    is_loose: bool,
    /// It is another option: the opposite after a slash, or the end of a range such as `-0 ... -9`.
    is_apart: bool,
}

impl Spelling {
    /// `-<number>` and `-NUM` stand for a dash and any number.
    fn is_pattern(&self) -> bool {
        let word = &self.name[1..];
        word.starts_with('<') || word.len() > 1 && !word.contains(char::is_lowercase) && words::is("int", word)
    }
}

/// Whether a row goes on with a table of ranges, as `-M` does after `N-M`.
pub(super) fn continues_ranges(previous_term: &str, head: &[Spelling]) -> bool {
    let is_bound = |bound: &str| bound.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
    let is_range = |(from, to): (&str, &str)| !from.is_empty() && is_bound(from) && is_bound(to);
    previous_term.trim().split_once('-').is_some_and(is_range)
        && matches!(head, [only] if only.values.is_empty() && is_bound(&only.name[1..]))
}

/// Reads the spellings at the start of `line`. Returns them and the description, or `None` if it is no entry.
pub(super) fn head(line: &str) -> Option<(Vec<Spelling>, &str)> {
    let (mut spellings, mut rest, mut is_loose, mut is_apart) = (Vec::new(), line.trim(), false, false);
    while let Some((mut spelling, after)) = spelling(rest).filter(|_| spellings.len() < SPELLING_LIMIT) {
        (spelling.is_loose, spelling.is_apart) = (is_loose, is_apart);
        rest = read_values(&mut spelling, after, spellings.last());
        is_apart = spelling.values == ["..."] || rest.starts_with(" / ") && spelling.name.len() > 2;
        // click writes the type `INTEGER RANGE`.
        let count = spelling.values.len();
        spelling.values.retain(|value| count == 1 && value != "..." || count > 1 && value != "RANGE");
        spellings.push(spelling);
        let next = rest.trim_start().trim_start_matches([',', '|', '/']).trim_start();
        let next = next.strip_prefix("or ").unwrap_or(next);
        let between = &rest[..rest.len() - next.len()];
        is_loose = between.trim().is_empty();
        if self::spelling(next).is_none() || is_loose && between.len() > 2 {
            break;
        }
        rest = next;
    }
    let rest = rest.trim_start_matches([',', ':']);
    let is_entry = !spellings.is_empty() && (rest.is_empty() || rest.starts_with(char::is_whitespace));
    is_entry.then_some((spellings, rest))
}

fn spelling(text: &str) -> Option<(Spelling, &str)> {
    let dashes = if text.starts_with("--") { "--" } else { text.starts_with('-').then_some("-")? };
    let text = &text[dashes.len()..];
    let negated = ["[no-]", "[no]", "(no-)"].iter().find_map(|mark| text.strip_prefix(mark));
    let text = negated.unwrap_or(text);
    let mut length = text.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.+".contains(c)).unwrap_or(text.len());
    length = text[..length].trim_end_matches(['.', '-']).len();
    if length == 0 && dashes == "-" && (text.starts_with(['?', '#', '@', ':']) || is_lone_sign(text)) {
        length = 1;
    } else if let Some(end) = text.find('>').filter(|&end| dashes == "-" && text.starts_with('<') && end < 20) {
        length = end + 1;
    } else if !text.starts_with(|c: char| c.is_ascii_alphanumeric()) || length > 60 {
        return None;
    }
    // `-Olevel` is `-O` with its value.
    if let Some((letter, value)) = text[..length].split_at_checked(1)
        && dashes == "-"
        && letter.starts_with(char::is_uppercase)
        && value.len() > 2
        && value.chars().all(char::is_lowercase)
        && super::infer::is_placeholder(value)
    {
        let (name, values) = (format!("-{letter}"), vec![value.to_owned()]);
        return Some((Spelling { name, values, attached: true, ..Spelling::default() }, &text[length..]));
    }
    let name = format!("{dashes}{}", &text[..length]);
    Some((Spelling { name, negatable: negated.is_some(), ..Spelling::default() }, &text[length..]))
}

/// `-.` and `-*`, unlike the end of a sentence or of a pattern.
fn is_lone_sign(text: &str) -> bool {
    [".,", ".  ", "*  "].iter().any(|start| text.starts_with(start))
}

/// The length of the word at the start of `text`, in which brackets may hold spaces.
pub(super) fn word_length(text: &str) -> usize {
    let mut depth = 0_usize;
    for (at, c) in text.char_indices() {
        let after = &text[at + c.len_utf8()..];
        match c {
            '<' | '[' | '{' | '(' => depth += 1,
            '>' | ']' | '}' | ')' => depth = depth.saturating_sub(1),
            ' ' if depth == 0 || after.starts_with(' ') => return at,
            ',' if depth == 0 && (after.is_empty() || after.starts_with([' ', '-'])) => return at,
            _ => {}
        }
    }
    text.len()
}

/// `'FILE1 FILE2'` is one value.
fn quoted_length(text: &str) -> Option<usize> {
    let quote = text.chars().next().filter(|first| ['\'', '"'].contains(first))?;
    text[1..].split_once(quote).filter(|(inner, _)| !inner.contains("  ")).map(|(inner, _)| inner.len() + 2)
}

fn read_values<'a>(spelling: &mut Spelling, mut rest: &'a str, previous: Option<&Spelling>) -> &'a str {
    if let Some(after) = rest.strip_prefix("...") {
        (spelling.repeats, rest) = (true, after);
    }
    // `-codec[:stream]` qualifies the name, and is no value.
    if rest.starts_with("[:") {
        rest = &rest[word_length(rest)..];
    }
    // `-d[est] <path>` may be cut short inside its brackets, while `-v[level]` has a value there.
    if let Some((ending, after)) = rest.strip_prefix('[').and_then(|inner| inner.split_once(']'))
        && !spelling.name.starts_with("--")
        && ending.len() > 1
        && ending.chars().all(|c| c.is_ascii_lowercase() || c == '-')
        && !super::infer::is_placeholder(ending)
        && (spelling.name.len() > 2 || after.starts_with(" <"))
    {
        spelling.shortest = Some(spelling.name.len());
        spelling.name.push_str(ending);
        rest = after;
    }
    // `--define:NAME=VALUE`, whose name often does without.
    if let Some(value) = rest.strip_prefix(':').filter(|it| it.starts_with(char::is_alphanumeric)) {
        let (value, after) = value.split_at(word_length(value));
        (spelling.values, spelling.attached, rest) = (vec![format!("[={value}]")], true, after);
    }
    if rest.starts_with(['=', '[', '<', '{']) {
        let (value, after) = rest.split_at(word_length(rest));
        (spelling.values, spelling.attached, rest) = (vec![value.to_owned()], true, after);
    }
    while let Some(next) = rest.strip_prefix(' ').filter(|_| spelling.values.len() < SPELLING_LIMIT) {
        let (word, after) = next.split_at(quoted_length(next).unwrap_or_else(|| word_length(next)));
        let ends_head =
            after.is_empty() || after.starts_with("  ") || after.trim_start_matches([',', ' ']).starts_with('-');
        let is_capitals = word.starts_with(|c: char| c.is_ascii_uppercase()) && !word.contains(char::is_lowercase);
        let is_value = match word.chars().next() {
            None | Some('-' | '|' | '/' | ':') => false,
            _ if word == "or" || word == "and" => false,
            Some('<' | '{') => true,
            Some('[') => ends_head || !word.contains(' ') || word.contains("..."),
            _ if is_capitals => {
                // Otherwise it is an acronym that starts the description.
                let is_echo = previous.is_some_and(|previous| previous.values.iter().any(|value| value == word));
                let before_capital = after.trim_start().starts_with(|c: char| c.is_uppercase() || "[{<.;:".contains(c));
                ends_head || is_echo || before_capital || super::infer::is_placeholder(word)
            }
            // Up to two plain words before the gap between the columns.
            _ if after
                .split_once("  ")
                .is_some_and(|(more, _)| spelling.values.len() + more.matches(' ').count() < 2) =>
            {
                true
            }
            _ => ends_head && (spelling.values.is_empty() || ["...", ";", "+"].contains(&word)),
        };
        if !is_value {
            break;
        }
        spelling.values.push(word.to_owned());
        rest = after;
    }
    rest
}

/// The options of one entry. A man page puts related options under one head, so there only a short and a long
/// spelling are taken for one option.
pub(super) fn entries(spellings: &[Spelling], description: &str, is_manual: bool) -> Vec<Argument> {
    let mut spellings: Vec<_> = spellings.iter().filter(|spelling| !spelling.is_pattern()).cloned().collect();
    // Some tables have a column for the value.
    let column = description.trim_start().split_once("  ").map_or("", |(column, _)| column);
    let is_value = column == "#" || column.starts_with('<') && column.ends_with('>');
    let is_bare = spellings.iter().all(|spelling| spelling.values.is_empty());
    spellings
        .last_mut()
        .filter(|_| is_value && is_bare)
        .into_iter()
        .for_each(|last| last.values.push(column.to_owned()));
    // `-Tv  set the format to 'v'`
    if let [only] = &mut spellings[..]
        && let Some((letter, value)) = only.name.clone().split_at_checked(2)
        && !letter.ends_with('-')
        && !value.is_empty()
        && description.contains(&format!("'{value}'"))
    {
        (only.name, only.values, only.attached) = (letter.to_owned(), vec![value.to_owned()], true);
    }
    let is_short = |spelling: &Spelling| spelling.name.len() == 2;
    let is_list = spellings.iter().filter(|spelling| spelling.is_loose && !is_short(spelling)).count() > 1
        || spellings.iter().all(|spelling| !is_short(spelling)) && spellings.iter().any(|spelling| spelling.is_loose);
    let has_long = !spellings.iter().all(is_short);
    let mut groups: Vec<Vec<&Spelling>> = Vec::new();
    for (at, spelling) in spellings.iter().enumerate() {
        let is_negation =
            |other: &&Spelling| !is_short(other) && other.name.contains("-no-") != spelling.name.contains("-no-");
        let joins = |group: &&mut Vec<&Spelling>| match () {
            () if group.iter().any(|other| other.name == spelling.name) => true,
            () if is_list || spelling.is_apart || !is_short(spelling) && group.iter().any(is_negation) => false,
            () if !is_manual => true,
            () if group.iter().all(|other| is_short(other)) => has_long,
            () => is_short(spelling) && spellings[at..].iter().all(is_short),
        };
        match groups.last_mut().filter(joins) {
            Some(group) => group.push(spelling),
            None => groups.push(vec![spelling]),
        }
    }
    let description = words::squeeze(description.trim_start().trim_start_matches([':', ' ']));
    let description = description.strip_prefix("- ").unwrap_or(&description);
    let mut options = Vec::new();
    for mut group in groups {
        // In `-U NUM, --unified[=NUM]` the two spellings take their value differently.
        let least =
            |spelling: &Spelling| if spelling.values.is_empty() { None } else { Some(arity(&spelling.values).min) };
        if group.iter().any(|spelling| !is_short(spelling) && spelling.attached && least(spelling) == Some(0)) {
            let strict =
                group.extract_if(.., |spelling| is_short(spelling) && !spelling.attached && least(spelling) == Some(1));
            options.extend(strict.map(|spelling| argument(&[spelling], description)));
        }
        options.push(argument(&group, description));
        let negations = group.iter().filter(|spelling| spelling.negatable);
        let opposite = |name: &str| {
            name.strip_prefix("--").map_or_else(|| format!("-no{}", &name[1..]), |name| format!("--no-{name}"))
        };
        options.extend(negations.map(|spelling| Argument::new(opposite(&spelling.name), Arity::NONE)));
    }
    options
}

fn argument(group: &[&Spelling], description: &str) -> Argument {
    let main = group.iter().find(|spelling| spelling.name.len() > 2).unwrap_or(&group[0]);
    let valued = std::iter::once(main).chain(group).find(|spelling| !spelling.values.is_empty());
    let mut option = Argument::new(&main.name, valued.map_or(Arity::NONE, |spelling| arity(&spelling.values)));
    for other in group {
        if !option.answers_to(&other.name) {
            option.aliases.push(other.name.clone());
        }
    }
    for Spelling { name, shortest, .. } in group {
        option.aliases.extend((shortest.unwrap_or(name.len())..name.len()).map(|length| name[..length].to_owned()));
    }
    option.help = description.to_owned();
    option.repeatable = group.iter().any(|spelling| spelling.repeats);
    let Some(valued) = valued else { return option };
    let first = valued.values[0].as_str();
    option.attached = valued.attached && (option.arity().min == 0 || first.starts_with('{'));
    // `-exec COMMAND ;`
    option.trailing = valued.values.len() > 1 && valued.values.iter().any(|value| matches!(&**value, ";" | "+" | "{}"));
    if option.trailing {
        option.nargs = Some(Arity::SOME);
    }
    // cobra can show the default where others show a name: `--all=false:`.
    if let Some(default) = first
        .strip_prefix('=')
        .and_then(|value| value.strip_suffix(':'))
        .or(first.strip_prefix("=").filter(|value| ["true", "false"].contains(value)))
    {
        if ["true", "false"].contains(&default) {
            make_value_optional(&mut option, None);
        }
        option.default =
            Some(default.trim_matches('\'')).filter(|text| !["", "[]", "false"].contains(text)).map(Into::into);
        return option;
    }
    let omits_value =
        |sentence: &str| sentence.contains(first.trim_matches('=')) && words::occurs("omitted_value", sentence);
    if valued.attached && option.arity() == Arity::ONE && words::sentences(description).any(omits_value) {
        // Whether the value may still be a word of its own is not said.
        option.nargs = Some(Arity::OPTIONAL);
    }
    option.choices = listed_choices(first);
    option.value_name = Some(value_name(first)).filter(|name| !name.is_empty() && option.choices.is_empty());
    describe_value(&mut option);
    option
}

pub(super) fn make_value_optional(option: &mut Argument, value_name: Option<String>) {
    (option.nargs, option.attached, option.value_type) = (Some(Arity::OPTIONAL), true, ValueType::Str);
    option.value_name = option.value_name.take().or(value_name);
}

fn arity(values: &[String]) -> Arity {
    let is_optional = |value: &&String| {
        value.starts_with('[') && value.trim_end_matches(['.', ':']).ends_with(']') && !value.contains("]<")
    };
    // click writes a choice as `[a|b]`.
    let is_choice = |value: &String| !value.starts_with("[=") && value.contains('|') && !value.contains(['<', ' ']);
    let named = || values.iter().filter(|value| *value != "...");
    let min = named().filter(|value| !is_optional(value) || is_choice(value)).count();
    // `A[,B...]` and `=...` are still one word.
    let repeats = values.iter().any(|value| value.contains("...") && !value.contains([',', '=', '|', ':']));
    Arity { min, max: if repeats { usize::MAX } else { named().count().max(1) } }
}

/// A placeholder without its brackets.
pub(super) fn value_name(value: &str) -> String {
    let name: String = value.chars().filter(|c| !"<>[]{}()".contains(*c)).collect();
    words::squeeze(name.trim_matches(['=', '.', ' ', '…']))
}

pub(super) fn listed_choices(value: &str) -> Vec<String> {
    let inner = value.trim_matches(['=', '[', ']', '{', '}', '(', ')', '<', '>']);
    let separator = if value.contains('{') && !inner.contains('|') { ',' } else { '|' };
    let choices: Vec<_> = inner.split(separator).map(|choice| choice.trim().to_owned()).collect();
    let is_literal = |choice: &String| is_choice(choice) && (separator == ',' || !super::infer::is_placeholder(choice));
    if choices.len() > 1 && choices.iter().all(is_literal) { choices } else { Vec::new() }
}

fn is_choice(word: &str) -> bool {
    word.starts_with(char::is_alphanumeric) && word.chars().all(|c| c.is_alphanumeric() || "-_.+".contains(c))
}

/// Takes choices and the default from the description.
pub(super) fn describe_value(argument: &mut Argument) {
    static CHOICES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u:possible values|choices|one of|valid values|allowed values)(?: are)?:? [\[(]?((?:[^ ,|]+(?:, |\|))+(?:or )?[^ ,|\])]+)").expect("a valid pattern")
    });
    static DEFAULT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\[(][Dd]efault(?::| is|=)? ?([^ \]);]+)[\]);]").expect("a valid pattern"));
    let unquoted = |word: &str| word.trim_start_matches("or ").trim_matches(['"', '\'', '`', '.', ' ']).to_owned();
    if let Some(found) = CHOICES.captures(&argument.help).filter(|_| argument.choices.is_empty()) {
        let choices: Vec<_> = found[1].split([',', '|']).map(unquoted).collect();
        // A list that goes on in prose is not the whole list.
        let goes_on = argument.help[found.get_match().end()..].starts_with([' ', ',']) && !found[1].ends_with('.');
        if !goes_on && choices.iter().all(|choice| is_choice(choice)) {
            argument.choices = choices;
        }
    }
    if let Some(found) = DEFAULT.captures(&argument.help) {
        argument.default = Some(unquoted(&found[1])).filter(|text| !text.is_empty() && text != "None").map(Into::into);
    }
    argument.required |= argument.is_option() && argument.help.ends_with("[required]");
}
