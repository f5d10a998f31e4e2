//! Requests that have been answered before: in an overlay, or by the user's own correction.
//!
//! A word of the example's request that also stands in its command is a slot. A new request with the same other words
//! gets that command, with its own values in the slots.
//!
//! Invariant: what belongs to one run is not repeated. An output that the request did not name is named anew, and a
//! value that depends on the input, such as a variable's name, is asked for when the input is another.

use super::Scene;
use super::english::Class;
use super::request::{Request, Token};
use crate::manifest::{Argument, Catalog, Command, Example, Role, formats};
use crate::plan::{Reason, grammar, manifest_for};
use crate::planner::score::Weights;
use crate::planner::verdict::Candidate;
use crate::syntax::{self, Part, Simple, Statement, Word};
use crate::text::terms;

/// How the reason for a plan from an example starts.
pub(in crate::planner) const AN_EXAMPLE: &str = "the example";

/// A value of the example, and what stands in its place in the new request.
struct Filling {
    old: String,
    new: String,
}

/// How a new request lines up with an example's.
struct Alignment {
    fillings: Vec<Filling>,
    /// The words that only the new request has.
    added: Vec<usize>,
    /// The share of their words that the two have in common.
    likeness: f32,
}

/// The answer of the example that is most like the request. Of equals the last wins, which is the user's latest.
pub(super) fn best<'e>(
    examples: impl Iterator<Item = &'e Example>,
    catalog: &Catalog,
    scene: &Scene<'_>,
    weights: &Weights,
) -> Option<Candidate> {
    // Most examples share no word with the request, and reading one costs far more than this look.
    let is_close = |example: &&Example| {
        let mut links = scene.lexicon.terms_in(&example.request).flat_map(|term| scene.lexicon.links(term));
        links.any(|link| link.likeness <= super::lexicon::Likeness::Synonym)
    };
    let aligned = examples.filter(is_close).filter_map(|example| Some((example, align(example, scene)?)));
    let (example, alignment) = aligned.max_by(|(_, one), (_, other)| one.likeness.total_cmp(&other.likeness))?;
    if alignment.likeness < weights.of("threshold example") {
        return None;
    }
    let mut statements = syntax::parse(&example.command);
    let mut renamed = Vec::new();
    for command in statements.iter_mut().flat_map(|statement| &mut statement.commands) {
        refill(command, &alignment.fillings, &mut renamed, catalog);
    }
    let with_source = |statement: Statement| Statement { source: statement.to_string(), ..statement };
    let reason =
        Reason { words: scene.request.text.to_owned(), led_to: format!("{AN_EXAMPLE} \"{}\"", example.request) };
    let telling = alignment.added.iter().map(|&at| &scene.request.tokens[at]).filter(|token| !token.is(Class::Generic));
    Some(Candidate {
        statements: statements.into_iter().map(with_source).collect(),
        confidence: alignment.likeness * weights.of("confidence of an example"),
        // "commit to a diet" is worded like an example, and is none.
        is_confident: !scene.worldly_words().any(|at| at > 0 && scene.request.tokens[at - 1].is(Class::Article)),
        unused: telling.map(|token| token.text.clone()).collect(),
        loose: Vec::new(),
        reasons: vec![reason],
    })
}

fn says_something(token: &Token) -> bool {
    !token.is_stop && !token.is(Class::Filler) || token.is(Class::Condition)
}

fn align(example: &Example, scene: &Scene<'_>) -> Option<Alignment> {
    let (old, new) = (Request::read(&example.request, scene.workspace), scene.request);
    let statements = syntax::parse(&example.command);
    let commands = statements.iter().flat_map(|statement| &statement.commands);
    let words: Vec<_> =
        commands.flat_map(|command| command.words.iter().skip(1).chain(&command.stdout)).map(Word::text).collect();
    let is_slot = |&at: &usize| {
        let text = old.tokens[at].text.as_str();
        let paths = scene.ranking.commands.iter().flat_map(|ranked| ranked.command.paths());
        let holds = |word: &String| {
            value_in(word).trim_start_matches("./").trim_end_matches('/')
                == text.trim_start_matches("./").trim_end_matches('/')
        };
        words.iter().any(holds) && !paths.flat_map(|path| path.split(' ')).any(|word| word == text)
    };
    let telling = |request: &Request<'_>| -> Vec<_> {
        (0..request.tokens.len()).filter(|&at| says_something(&request.tokens[at])).collect()
    };
    let (wanted, mut rest) = (telling(&old), telling(new));
    let (slots, fixed): (Vec<_>, Vec<_>) = wanted.iter().copied().partition(is_slot);
    let total = wanted.len() + rest.len();
    for &at in &fixed {
        let matches = |&token: &usize| {
            new.tokens[token].is_negated == old.tokens[at].is_negated && is_same(&old.tokens[at], token, scene)
        };
        match rest.iter().position(matches) {
            Some(found) => drop(rest.remove(found)),
            // The first word says what is to be done.
            None if is_material(&old, at) || at == wanted[0] => return None,
            None => {}
        }
    }
    let mut fillings = Vec::new();
    for at in slots {
        let lead =
            |request: &Request<'_>, at| request.word_before(at).map(|before| request.tokens[before].lower.clone());
        let is_in_place = |token: usize| lead(&old, at) == lead(new, token);
        let suits = |&(_, &token): &(usize, &usize)| {
            let is_common = new.tokens[token].is(Class::Generic) || new.tokens[token].is(Class::Action) || token == 0;
            is_alike(&old.tokens[at].text, &new.tokens[token].text)
                && new.tokens[token].is_negated == old.tokens[at].is_negated
                && (new.is_value[token] || !is_common || is_in_place(token))
        };
        // What follows the same word is in the same slot, in whatever order the slots come.
        let rank = |&(_, &token): &(usize, &usize)| (!is_in_place(token), old.is_value[at] != new.is_value[token]);
        let (found, _) = rest.iter().enumerate().filter(suits).min_by_key(rank)?;
        fillings.push(Filling { old: old.tokens[at].text.clone(), new: new.tokens[rest.remove(found)].text.clone() });
    }
    let is_other = fixed.is_empty() || rest.iter().any(|&at| scene.is_plain_value[at] || is_material(new, at));
    let paired = total - wanted.len() - rest.len();
    (!is_other).then(|| Alignment { fillings, added: rest, likeness: (2 * paired) as f32 / total as f32 })
}

/// Whether a request means something else without the token.
fn is_material(request: &Request<'_>, at: usize) -> bool {
    let operators = [Class::Negation, Class::Exception, Class::Condition, Class::Comparison, Class::Keeping];
    request.is_value[at] || operators.into_iter().any(|class| request.tokens[at].is(class))
}

fn is_same(old: &Token, new: usize, scene: &Scene<'_>) -> bool {
    let is_alike =
        |link: &super::lexicon::Link| link.token == new && link.likeness <= super::lexicon::Likeness::Synonym;
    old.lower == scene.request.tokens[new].lower
        || old.stem.is_some()
            && scene.lexicon.terms_in(&old.lower).any(|term| scene.lexicon.links(term).iter().any(is_alike))
}

/// Whether one value can stand where the other did: both numbers, both URLs, or both files of one format.
fn is_alike(old: &str, new: &str) -> bool {
    let form = |text: &str| (text.parse::<f64>().is_ok(), formats::scheme(text).is_some());
    let have_one_format = match (formats::extension(old), formats::extension(new)) {
        (Some(old), Some(new)) => formats::are_same(old, new),
        (old, new) => old.is_none() && new.is_none(),
    };
    form(old) == form(new) && have_one_format && (new.parse::<f64>().is_ok() || !new.starts_with('-'))
}

/// The word without the `--name=` that it may start with.
fn value_in(word: &str) -> &str {
    word.split_once('=').filter(|(name, _)| name.starts_with('-')).map_or(word, |(_, value)| value)
}

/// Puts the new values into `command`. `renamed` has the outputs of earlier commands that lost their names.
fn refill(command: &mut Simple, fillings: &[Filling], renamed: &mut Vec<String>, catalog: &Catalog) {
    let tokens: Vec<_> =
        command.words.iter().map(|word| grammar::Token { text: word.text(), is_open: false }).collect();
    let manifest = tokens.first().and_then(|program| manifest_for(catalog, &program.text));
    let reading = manifest.map(|manifest| grammar::read(manifest, &tokens));
    let owner = |at: usize| {
        let mut bindings = reading.iter().flat_map(|reading| &reading.bindings);
        bindings.find(|binding| binding.values.iter().any(|(index, _)| *index == at)).map(|binding| binding.argument)
    };
    let is_changed = |name: &String| {
        let mut values = reading.iter().flat_map(|reading| reading.uses(name)).flat_map(|binding| &binding.values);
        values.any(|(_, value)| filled(value, fillings).is_some_and(|new| new != *value) || renamed.contains(value))
    };
    let depends_on_input = |command: &Command, argument: &Argument| {
        let mut needs = command.needs.iter().filter(|need| need.any.contains(&argument.name) && !need.is.is_empty());
        needs.any(|need| need.when.as_ref().is_some_and(is_changed))
    };
    let mut outputs = Vec::new();
    let word_count = command.words.len();
    let has_stdout = command.stdout.is_some() && !command.append;
    let last = word_count + usize::from(command.stdin.is_some());
    for (at, word) in command.all_words_mut().enumerate().skip(1) {
        if !word.0.iter().all(|part| matches!(part, Part::Text(_) | Part::Home)) {
            continue;
        }
        let text = word.text();
        let (value, argument) = (value_in(&text), owner(at));
        let is_given = |name: &String| reading.iter().any(|reading| reading.uses(name).next().is_some());
        let is_written = |it: &Argument| it.role == Some(Role::Output) || it.output_with.iter().any(is_given);
        // A folder that is an operand may be where such things always go: `cp notes.txt backups`.
        let is_made = |it: &Argument| match it.kind() {
            crate::manifest::Kind::Folder => it.is_option(),
            _ => formats::extension(value).is_some(),
        };
        let is_output = argument.is_some_and(|it| is_written(it) && is_made(it))
            || has_stdout && at == last && value != "/dev/null";
        let new = if let Some(new) = filled(value, fillings) {
            Word::path(&new)
        } else if is_output || renamed.iter().any(|output| output == value) {
            outputs.extend((!renamed.iter().any(|output| output == value)).then(|| value.to_owned()));
            let index = renamed.iter().chain(&outputs).position(|output| output == value).unwrap_or_default();
            Word::placeholder(&if index == 0 { "output".to_owned() } else { format!("output{}", index + 1) })
        } else if let Some((reading, argument)) = reading.as_ref().zip(argument)
            && depends_on_input(reading.command(), argument)
        {
            Word::placeholder(&argument.name)
        } else {
            continue;
        };
        let name = &text[..text.len() - value.len()];
        *word = if name.is_empty() { new } else { Word([vec![Part::Text(name.to_owned())], new.0].concat()) };
    }
    renamed.append(&mut outputs);
}

/// The new value for a slot, or for a file that was named after one.
fn filled(value: &str, fillings: &[Filling]) -> Option<String> {
    let bare = |text: &str| text.trim_start_matches("./").trim_end_matches('/').to_owned();
    if let Some(filling) = fillings.iter().find(|filling| bare(&filling.old) == bare(value)) {
        return Some(filling.new.clone());
    }
    let stem = |path: &str| {
        Some(formats::file_name(path).strip_suffix(formats::extension(path)?)?.strip_suffix('.')?.to_owned())
    };
    let (own, name) = (stem(value)?, formats::file_name(value));
    fillings.iter().find_map(|filling| {
        let old = stem(&filling.old).unwrap_or_else(|| formats::file_name(&filling.old).to_owned());
        let new = stem(&filling.new).unwrap_or_else(|| formats::file_name(&filling.new).to_owned());
        let is_named_after =
            own == old || own.starts_with(&old) && terms::words(&own).next() == terms::words(&old).next();
        (is_named_after && !old.is_empty())
            .then(|| format!("{}{new}{}", value.strip_suffix(name).unwrap_or_default(), &name[old.len()..]))
    })
}
