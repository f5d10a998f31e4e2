//! From a call to the words of a command line.

use super::call::Call;
use super::offers::{self, Use};
use crate::manifest::{Argument, Grammar, Kind, Manifest, Role, formats};
use crate::plan::check;
use crate::syntax::{self, Part, Statement, Word};

pub(super) fn statements(calls: &[Call<'_, '_>]) -> Vec<Statement> {
    let pipeline = |calls: &[Call<'_, '_>]| Statement {
        commands: calls.iter().flat_map(|call| statement(call).commands).collect(),
        ..Statement::default()
    };
    let with_source = |statement: Statement| Statement { source: statement.to_string(), ..statement };
    calls.chunk_by(|_, next| next.is_piped).map(pipeline).map(with_source).collect()
}

fn statement(call: &Call<'_, '_>) -> Statement {
    let (manifest, command) = (call.ranked.manifest, call.ranked.command);
    let mut offers: Vec<_> = call.offers.iter().collect();
    offers.sort_by_key(|offer| offer.tokens.start);
    let mut uses: Vec<_> = offers
        .iter()
        .flat_map(|offer| offer.uses())
        .map(|(argument, values)| Use { argument, values: values.to_vec() })
        .collect();
    // Left out, a positional's place would be taken by its neighbour.
    let lacking =
        check::lacking(&call.reading()).into_iter().filter(|argument| !argument.is_option() && argument.required);
    uses.extend(lacking.map(|argument| Use { argument, values: Vec::new() }));
    let source = call.paths(Role::Input).next().map(|(_, path)| formats::file_name(path).to_owned());
    for Use { argument, values } in &mut uses {
        // A destination that ends in a slash is a folder, and the command wants the name of a file.
        let wants_file = argument.role() == Some(Role::Output) && matches!(argument.kind(), Kind::File | Kind::Url);
        if let (Some(value), Some(name)) =
            (values.first_mut().filter(|value| wants_file && value.ends_with('/')), &source)
        {
            value.push_str(name);
        }
    }
    line(
        manifest,
        &command.path,
        &offers::arguments(command)
            .flat_map(|declared| uses.iter().filter(move |used| std::ptr::eq(used.argument, declared)).cloned())
            .collect::<Vec<_>>(),
    )
}

/// `uses` are in the manifest's order. What is read comes first and what is written last, as people write it.
pub(super) fn line(manifest: &Manifest, path: &str, uses: &[Use<'_>]) -> Statement {
    let grammar = manifest.command(path).and_then(|command| command.grammar).unwrap_or(manifest.grammar);
    let (mut options, positionals): (Vec<_>, Vec<_>) =
        uses.iter().partition(|Use { argument, .. }| argument.is_option());
    options.sort_by_key(|Use { argument, .. }| {
        [Some(Role::Input), None, Some(Role::Output)].iter().position(|role| *role == argument.role)
    });
    let options: Vec<_> =
        options.into_iter().flat_map(|Use { argument, values }| option(argument, values, grammar)).collect();
    let looks_like_option = |value: &String| value.starts_with('-') && value.len() > 1;
    let needs_terminator = positionals.iter().any(|Use { values, .. }| values.iter().any(looks_like_option));
    let positionals = positionals.into_iter().flat_map(|Use { argument, values }| values_of(argument, values));

    let mut words: Vec<_> = manifest.title(path).split(' ').map(Word::literal).collect();
    // In argparse an option with a list would swallow the positionals after it; elsewhere options come first by custom,
    // except for programs like find, whose one-dash words are expressions about the paths before them.
    let has_expressions = uses.iter().any(|Use { argument, .. }| {
        argument.name.len() > 2 && argument.is_option() && !argument.name.starts_with("--")
    });
    if (grammar != Grammar::Getopt || has_expressions) && !needs_terminator {
        words.extend(positionals.chain(options));
    } else {
        words.extend(options.into_iter().chain(needs_terminator.then(|| Word::literal("--"))).chain(positionals));
    }
    Statement::of(words)
}

fn option(argument: &Argument, values: &[String], grammar: Grammar) -> Vec<Word> {
    let uses = if values.len() > argument.arity().max.max(1) { values.chunks(1).collect() } else { vec![values] };
    let spell = |values: &[String]| {
        let is_dashed = |value: &String| {
            value.starts_with('-') && (grammar == Grammar::Clap || value.parse::<f64>().is_err() || value.contains('e'))
        };
        let mut words = values_of(argument, values);
        let must_attach = argument.attached
            || argument.arity().min == 0
            || grammar != Grammar::Getopt && values.iter().any(is_dashed);
        if let ([only], true) = (&mut words[..], must_attach) {
            let joint = if argument.name.starts_with("--") { "=" } else { "" };
            let mut joined = Word::literal(format!("{}{joint}", argument.name));
            joined.0.append(&mut only.0);
            return vec![joined];
        }
        [vec![Word::literal(&argument.name)], words].concat()
    };
    uses.into_iter().flat_map(spell).collect()
}

/// The values, or placeholders where they are needed and not known.
fn values_of(argument: &Argument, values: &[String]) -> Vec<Word> {
    if values.is_empty() {
        return vec![Word::placeholder(&argument.name); argument.arity().min.max(usize::from(!argument.is_option()))];
    }
    values.iter().map(|value| word(argument, value)).collect()
}

fn word(argument: &Argument, value: &str) -> Word {
    let is_pattern = value.contains(['*', '?'])
        && argument.kind().is_place()
        && argument.arity().max > 1
        && formats::scheme(value).is_none();
    let parsed = || {
        syntax::parse(value)
            .pop()
            .filter(|statement| statement.unsupported.is_none() && statement.to_string() == value)?
            .commands
            .pop()?
            .words
            .pop()
    };
    if let Some(pattern) = is_pattern.then(parsed).flatten().filter(|word| word.text() == value) {
        return pattern;
    }
    match value
        .rsplit_once('$')
        .filter(|(_, name)| !name.is_empty() && crate::text::redact::is_reference(&format!("${name}")))
    {
        Some((before, name)) if argument.is_secret() || before.is_empty() => {
            Word(vec![Part::Text(before.to_owned()), Part::Variable(name.trim_matches(['{', '}']).to_owned())])
        }
        _ if argument.path_arg || argument.kind().is_place() || argument.kind() == Kind::Any => Word::path(value),
        _ => Word::literal(value),
    }
}
