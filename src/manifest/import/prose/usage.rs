//! Usage lines: the positionals, options and subcommands that they show.

use super::option::{self, value_name};
use super::page::Page;
use super::{infer, words};
use crate::manifest::{Argument, Arity};

const DEPTH_LIMIT: usize = 12;
const LENGTH_LIMIT: usize = 8000;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Node {
    shape: Shape,
    repeats: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Shape {
    Word(String),
    Group { is_optional: bool, alternatives: Vec<Vec<Node>> },
}

/// What one form of a command takes.
#[derive(Debug, Default)]
pub(super) struct Form {
    pub(super) positionals: Vec<Argument>,
    pub(super) options: Vec<Argument>,
    /// The options that select this form.
    pub(super) selectors: Vec<String>,
    /// It takes options that are described elsewhere, as in `<log-options>`.
    pub(super) borrows_options: bool,
}

/// What follows the command's name in `usage`, or `None` if the line is about another command.
pub(super) fn parse(usage: &str, program: &str, path: &str) -> Option<Vec<Node>> {
    let usage = crate::text::display::head(usage, LENGTH_LIMIT).replace('…', "...").replace(" / ", " | ");
    let mut nodes = alternatives(&mut usage.as_str(), 0).into_iter().next()?;
    let name = path.rsplit(' ').next().filter(|name| !name.is_empty()).unwrap_or(program);
    let names = |node: &Node| {
        node.word().is_some_and(|word| {
            word == name || word.ends_with(&format!("/{name}")) || word == format!("{program}-{name}")
        })
    };
    let skipped = usize::from(name == program && !path.is_empty());
    // A program may call itself by the name of its file or of its interpreter.
    let at = nodes.iter().skip(skipped).position(names).map(|at| at + skipped).or(path.is_empty().then_some(0))?;
    Some(nodes.split_off((at + 1).min(nodes.len())))
}

fn alternatives(text: &mut &str, depth: usize) -> Vec<Vec<Node>> {
    let mut all = vec![Vec::<Node>::new()];
    loop {
        *text = text.trim_start();
        let Some(first) = text.chars().next() else { return all };
        let last = all.len() - 1;
        let length = word_length(text);
        if text.starts_with("...") {
            *text = text.trim_start_matches('.');
            all[last].last_mut().into_iter().for_each(|node| node.repeats = true);
        } else if length > 0 {
            all[last].push(Node { shape: Shape::Word(text[..length].to_owned()), repeats: false });
            *text = &text[length..];
        } else {
            *text = &text[first.len_utf8()..];
            match first {
                '|' if depth > 0 => all.push(Vec::new()),
                // Outside brackets a bar joins only its neighbours, so the first one will do.
                '|' => *text = &text.trim_start()[word_length(text.trim_start())..],
                '[' | '(' | '{' if depth < DEPTH_LIMIT => {
                    let shape = Shape::Group { is_optional: first == '[', alternatives: alternatives(text, depth + 1) };
                    all[last].push(Node { shape, repeats: false });
                    // `[user@]host` is one word, named by its end.
                    if text.starts_with(|c: char| c.is_alphanumeric() || c == '<') {
                        all[last].pop();
                    }
                }
                ']' | ')' | '}' if depth > 0 => return all,
                _ => {}
            }
        }
    }
}

/// A word keeps the brackets that it opens itself, as in `--color[=WHEN]`; `{a,b}` is a word too.
fn word_length(text: &str) -> usize {
    let is_set = text.starts_with('{') && text.split_once('}').is_some_and(|(set, _)| !set.contains([' ', '|']));
    let mut depth = 0_usize;
    for (at, c) in text.char_indices() {
        match c {
            '[' | '(' | '{' if at == 0 && !is_set => return 0,
            '<' | '[' | '(' | '{' if !text[at..].starts_with("< ") => depth += 1,
            '>' | ']' | ')' | '}' if depth > 0 => depth -= 1,
            ']' | ')' | '}' | '|' if depth == 0 => return at,
            '.' if depth == 0 && text[at..].starts_with("...") && !text[at..].starts_with("...<") => return at,
            _ if depth == 0 && c.is_whitespace() => return at,
            _ => {}
        }
    }
    text.len()
}

impl Node {
    fn word(&self) -> Option<&str> {
        if let Shape::Word(word) = &self.shape { Some(word) } else { None }
    }

    /// Whether it holds nothing but options, or stands for them.
    fn is_options(&self) -> bool {
        match &self.shape {
            Shape::Word(word) => {
                word.starts_with('-') && word != "-" || is_plus_option(word) || stands_for_options(word)
            }
            Shape::Group { alternatives, .. } => alternatives.iter().all(|nodes| {
                let is_phrase = nodes.len() == 2 && nodes[1].word().is_some_and(|word| words::is("options", word));
                is_phrase || nodes.first().is_none_or(|first| first.is_options() && !first.is_terminator())
            }),
        }
    }

    fn is_terminator(&self) -> bool {
        match &self.shape {
            Shape::Word(word) => word == "--",
            Shape::Group { alternatives, .. } => {
                matches!(&alternatives[..], [nodes] if nodes.len() == 1 && nodes[0].is_terminator())
            }
        }
    }

    /// Where values are marked, any bare word is to be typed as it is.
    fn literal(&self, marks_values: bool) -> Option<&str> {
        let is_value = |word| {
            if marks_values {
                words::is("subcommand", word) || words::is("rest", word)
            } else {
                infer::is_placeholder(word)
            }
        };
        let is_compound_value = |word: &str| word.contains('_') && word.split('_').any(infer::is_placeholder);
        self.word().filter(|word| {
            !self.repeats
                && !is_compound_value(word)
                && word.len() > 1
                && words::is_command_name(word)
                && !is_value(word)
        })
    }
}

/// `+toolchain`, unlike the value `+FORMAT`.
fn is_plus_option(word: &str) -> bool {
    word.starts_with('+') && !word.contains(char::is_uppercase)
}

fn stands_for_options(word: &str) -> bool {
    value_name(word).rsplit(['-', '_', ' ']).next().is_some_and(|last| words::is("options", last))
}

/// `<log-options>` and `SSH_OPTIONS`, unlike `GLOBAL_OPTIONS`.
fn names_other_options(word: &str) -> bool {
    let name = value_name(word).to_lowercase();
    word.starts_with('<') && name.ends_with("-options")
        || !word.contains(char::is_lowercase)
            && name.strip_suffix("_options").is_some_and(|owner| !words::is("own_options", owner))
}

/// Splits a form by the literal word that it starts with. `None` stands for the command itself.
pub(super) fn branches(nodes: &[Node], marks_values: bool) -> Vec<(Option<String>, Vec<Node>)> {
    let Some(at) = nodes.iter().position(|node| !node.is_options()) else { return vec![(None, nodes.to_vec())] };
    let after = &nodes[at + 1..];
    let follows_option = at > 0 && nodes[at - 1].word().is_some_and(|word| word.starts_with('-'));
    let mut branches = Vec::new();
    match &nodes[at].shape {
        _ if follows_option => {}
        Shape::Word(_) => {
            branches.extend(nodes[at].literal(marks_values).map(|name| (Some(name.to_owned()), after.to_vec())))
        }
        Shape::Group { is_optional, alternatives } => {
            for alternative in alternatives.iter().filter(|_| !nodes[at].repeats) {
                let name = alternative.first().and_then(|first| first.literal(marks_values));
                branches.extend(name.map(|name| (Some(name.to_owned()), [&alternative[1..], after].concat())));
            }
            // `[push [-p] [<path>]]` is what the bare command does too.
            if let Some((_, implied)) = branches.first().filter(|_| *is_optional) {
                branches.push((None, [&nodes[..at], implied].concat()));
            }
        }
    }
    if branches.is_empty() { vec![(None, nodes.to_vec())] } else { branches }
}

impl Form {
    /// `known` tells which options take a value.
    pub(super) fn read(nodes: &[Node], known: &Page) -> Self {
        let mut form = Self::default();
        form.positionals = form.sequence(nodes, false, known);
        form
    }

    fn sequence(&mut self, nodes: &[Node], is_optional: bool, known: &Page) -> Vec<Argument> {
        let mut positionals: Vec<Argument> = Vec::new();
        let mut values_due = 0;
        for (at, node) in nodes.iter().enumerate() {
            let is_due = values_due > 0 && !node.is_options();
            if is_due {
                values_due -= 1;
                continue;
            }
            let (options_before, positionals_before) = (self.options.len(), positionals.len());
            match &node.shape {
                Shape::Word(word) if word == "--" || word == "-" || is_plus_option(word) => {}
                Shape::Word(word) if word.starts_with('-') => {
                    let value =
                        nodes.get(at + 1).and_then(Node::word).filter(|_| is_optional && !nodes[at + 1].is_options());
                    self.option(word, value, known);
                    self.selectors.extend(
                        self.options.get(options_before).filter(|_| !is_optional).map(|option| option.name.clone()),
                    );
                }
                Shape::Word(word) if stands_for_options(word) => {
                    self.borrows_options |= names_other_options(word);
                }
                Shape::Word(word) => positionals.extend(positional(word, is_optional)),
                Shape::Group { is_optional: may_skip, alternatives } => {
                    let is_phrase =
                        node.is_options() && alternatives[0].first().is_some_and(|first| !first.is_options());
                    let inner = |nodes: &Vec<Node>| self.sequence(nodes, is_optional || *may_skip, known);
                    let each: Vec<_> = alternatives.iter().filter(|_| !is_phrase).map(inner).collect();
                    let may_be_none = each.iter().any(Vec::is_empty);
                    let most = each.iter().map(|one| count(one).max).max().unwrap_or(0);
                    let mut longest = each.into_iter().rev().max_by_key(Vec::len).unwrap_or_default();
                    longest
                        .iter_mut()
                        .filter(|_| may_be_none)
                        .for_each(|one| one.nargs = Some(Arity { min: 0, ..one.arity() }));
                    longest.last_mut().filter(|_| most == usize::MAX).into_iter().for_each(repeat);
                    positionals.extend(longest);
                }
            }
            // The value of `-m` or of `(-m | --message)` comes next.
            let is_bare = match &node.shape {
                Shape::Word(word) => !word.contains(['=', '<']),
                Shape::Group { is_optional, alternatives } => {
                    !is_optional && alternatives.iter().all(|nodes| nodes.len() == 1)
                }
            };
            let wanted = |option: &Argument| {
                let option = known.option(&option.name).unwrap_or(option);
                if option.attached {
                    0
                } else if option.arity().max == usize::MAX {
                    2
                } else {
                    option.arity().max
                }
            };
            let next =
                nodes.get(at + 1).filter(|next| is_bare && is_optional && node.word().is_none() && !next.is_options());
            if let Some(value) = next.and_then(Node::word) {
                for option in
                    self.options[options_before..].iter_mut().filter(|option| known.option(&option.name).is_none())
                {
                    *option =
                        Argument { value_name: Some(value_name(value)), ..Argument::new(&option.name, Arity::ONE) };
                }
            }
            values_due = self.options[options_before..].last().filter(|_| is_bare).map_or(0, wanted);
            // `[-q | --quiet]`, unlike `[-a | --interactive]`.
            if let [short, long] = &mut self.options[options_before..]
                && short.name.len() == 2
                && long.name.starts_with(&format!("-{}", short.name))
                && [&short.name, &long.name].iter().all(|name| known.option(name).is_none())
                && matches!(&node.shape, Shape::Group { alternatives, .. } if alternatives.len() == 2)
            {
                long.aliases.push(std::mem::take(&mut short.name));
                self.options.remove(options_before);
            }
            // `MODE[,MODE]...` repeats inside one word.
            if node.repeats
                && positionals.len() > positionals_before
                && !node.word().is_some_and(|word| word.contains("[,"))
            {
                positionals.last_mut().into_iter().for_each(repeat);
            }
            // `FILE [FILE ...]`
            if let [.., first, again] = &mut positionals[..]
                && first.name == again.name
                && again.arity().max == usize::MAX
            {
                repeat(first);
                positionals.pop();
            }
        }
        positionals
    }

    fn option(&mut self, word: &str, value: Option<&str>, known: &Page) {
        let letters = &word[1..];
        let is_word = |option: &Argument| option.is_word() && !["-help", "-version"].contains(&option.name.as_str());
        let first = word.get(..2).and_then(|first| known.option(first));
        let is_attached =
            !letters.is_empty() && known.option(word).is_none() && first.is_some_and(Argument::takes_value);
        if is_attached {
            return self.options.extend(first.map(|option| Argument::new(&option.name, Arity::NONE)));
        }
        let is_cluster = letters.len() > 1
            && value.is_none()
            && letters
                .char_indices()
                .all(|(at, letter)| letter.is_ascii_alphanumeric() && !letters[..at].contains(letter))
            && !known.options.iter().any(is_word);
        if is_cluster {
            return self.options.extend(letters.chars().map(|letter| Argument::new(format!("-{letter}"), Arity::NONE)));
        }
        let head = value
            .filter(|_| !word.contains(['=', '<']))
            .map_or_else(|| word.to_owned(), |value| format!("{word} {value}"));
        if let Some((spellings, _)) = option::head(&head) {
            // The negation goes first, since a value that follows belongs to the option itself.
            self.options.extend(option::entries(&spellings, "", true).into_iter().rev());
        }
    }
}

fn positional(word: &str, is_optional: bool) -> Option<Argument> {
    let choices = if word.starts_with('{') { option::listed_choices(word) } else { Vec::new() };
    let main = if !choices.is_empty() || word == "{}" { "choice" } else { word.split('[').next().unwrap_or(word) };
    let name = value_name(main).trim_start_matches('+').to_lowercase().replace(' ', "-");
    let mut argument =
        Argument { choices, ..Argument::new(name, if is_optional { Arity::OPTIONAL } else { Arity::ONE }) };
    // The arguments that are passed on may be none.
    if argument.name.ends_with("-arguments") {
        argument.nargs = Some(Arity::ANY);
    }
    if word.contains("...>") || ["files", "filenames", "paths"].iter().any(|plural| argument.name.ends_with(plural)) {
        repeat(&mut argument);
    }
    argument.name.starts_with(char::is_alphanumeric).then_some(argument)
}

pub(super) fn repeat(positional: &mut Argument) {
    positional.nargs = Some(Arity { max: usize::MAX, ..positional.arity() });
}

/// How many words these positionals take together.
pub(super) fn count(positionals: &[Argument]) -> Arity {
    let add = |sum: Arity, one: Arity| Arity { min: sum.min + one.min, max: sum.max.saturating_add(one.max) };
    positionals.iter().map(Argument::arity).fold(Arity::NONE, add)
}
