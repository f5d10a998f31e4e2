//! Makes manifest entries from a command's help and its man page.
//!
//! Invariant: the help decides what the installed version takes, and the man page adds to it. Whatever neither can
//! vouch for is recorded as a gap.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::page::{Listed, Page, Style, USAGE_LIMIT};
use super::usage::{self, Form, Node};
use super::{Promise, infer, option, words};
use crate::manifest::{Argument, Arity, Command, Gap, Grammar, Need};

const SUMMARY_LIMIT: usize = 160;
const DOC_LIMIT: usize = 700;
const HELP_LIMIT: usize = 260;
const EXAMPLE_LIMIT: usize = 40;
const TERM_WORDS: usize = 4;
const MANY_OPTIONS: usize = 20;

/// Everything that was found out about one command.
#[derive(Debug, Default)]
pub(crate) struct Sources {
    pub(crate) path: String,
    /// Its row in its parent's list.
    pub(crate) listed: Listed,
    pub(crate) help: Option<Page>,
    pub(crate) manual: Option<Page>,
    /// The man page belongs to another installation, and so perhaps to another version.
    pub(crate) is_manual_foreign: bool,
    /// Its parent's help is its help too, so the parent's options are its own.
    pub(crate) shares_help: bool,
    /// The program's own man page describes this subcommand.
    pub(crate) is_in_main_manual: bool,
    /// What the shells' completion scripts say.
    pub(crate) completions: Page,
}

/// The command's entry, followed by those of the subcommands that only its usage lines show.
pub(crate) fn assemble(program: &str, sources: Sources, style: Style) -> Vec<Command> {
    let Sources { path, listed, help, manual, is_manual_foreign, shares_help, is_in_main_manual, completions } =
        sources;
    let has_help = help.is_some();
    let (has_manual, manual) = (manual.is_some(), manual.unwrap_or_default());
    let mut page = help.unwrap_or_default();
    let (in_help, had_usage) = (page.options.len(), !page.usages.is_empty());
    let is_generated = matches!(page.style, Style::Argparse | Style::Clap);
    let unlisted = manual
        .options
        .iter()
        .filter(|theirs| !theirs.help.is_empty() && theirs.spellings().all(|name| page.option(name).is_none()));
    let is_excerpt = !is_generated && (in_help == 0 || unlisted.count() > 5 + in_help / 2);
    merge_options(&mut page, &manual, !is_manual_foreign || is_excerpt);
    // A script's options may be those of any subcommand.
    if (is_excerpt || page.is_partial) && page.commands.is_empty() {
        for option in &completions.options {
            if page.option(&option.name).is_none() {
                page.add_option(option.clone());
            }
        }
    }
    let is_complete =
        shares_help || is_generated || !is_excerpt && !page.is_partial && (has_manual || style != Style::Git);

    let row_usage = if shares_help && listed.usage.is_empty() { "[ARGUMENT...]" } else { &listed.usage };
    let own_row = format!("{program} {path} {row_usage}");
    let row = (!row_usage.is_empty() && !had_usage).then_some(&own_row);
    let from_manual = manual.usages.iter().filter(|_| !had_usage || !is_generated);
    let lines: Vec<_> = page.usages.iter().chain(row).chain(from_manual).take(USAGE_LIMIT).collect();
    let forms: Vec<_> = lines.iter().filter_map(|line| usage::parse(line, program, &path)).collect();
    let marks_values = lines.iter().any(|line| line.contains('<'));
    // The help and the man page may each have a name of their own for one value.
    let branches_in = |usages: &[String]| {
        let forms = usages.iter().take(USAGE_LIMIT).filter_map(|line| usage::parse(line, program, &path)).collect();
        // One bare word, as in `trace host`, is the name of a value.
        split(forms, true, marks_values).1.len() > usize::from(!marks_values)
    };
    let may_branch =
        page.commands.is_empty() && !is_generated && (branches_in(&page.usages) || branches_in(&manual.usages));
    let (own, branches) = split(forms, may_branch, marks_values);

    let mut command = Command::new(&path);
    let parent = path.rsplit_once(' ').map_or(String::new(), |(parent, _)| format!("{parent} "));
    let stated = if page.aliases.is_empty() { &manual.aliases } else { &page.aliases };
    let stated = stated.iter().filter(|it| !path.is_empty() && **it != listed.name && !listed.aliases.contains(it));
    command.aliases = listed.aliases.iter().chain(stated).map(|alias| format!("{parent}{alias}")).collect();
    command.operand_keys = std::mem::take(&mut page.operand_keys);
    command.plus_word = !page.commands.is_empty() && lines.iter().any(|line| line.contains(" [+"));
    let summary = [&manual.summary, &listed.summary, &page.summary].into_iter().find(|text| !text.is_empty());
    command.description = words::opening(summary.map_or("", |text| text), SUMMARY_LIMIT);
    let texts = [&listed.summary, &page.summary, &page.doc, &manual.doc].into_iter();
    let doc =
        texts.filter(|text| **text != command.description).fold(String::new(), |doc, text| words::combine(&doc, text));
    command.doc = words::opening(&doc, DOC_LIMIT);
    command.runs_program = listed.is_indirect;
    command.gaps.extend((!is_complete).then_some(Gap::Options));
    page.terms.extend(manual.terms.iter().cloned());
    let has_children = !page.commands.is_empty() || !branches.is_empty();
    apply_forms(&mut command, &own, &mut page, has_children);
    command.subcommand_required |= own.is_empty() && !branches.is_empty();

    command.subcommand_required &= !page.has_default_command;
    // argparse writes the words that it hands on as dots alone.
    if page.style == Style::Argparse && !has_children && page.usages.iter().any(|line| line.ends_with("] ...")) {
        command.positionals.push(Argument { trailing: true, ..Argument::new("arguments", Arity::ANY) });
    }

    // Bare words in a usage may be the names of values.
    let is_guess = !branches.is_empty() && (!marks_values || branches.len() < 3 && style != Style::Git);
    let has_unlisted = has_children && (page.has_default_command || page.has_more_commands && !is_generated);
    command.gaps.extend((is_guess || has_unlisted).then_some(Gap::Subcommands));
    // Nothing is known of what follows a subcommand that no text lists.
    if !has_children && command.positionals.iter().any(|it| it.name == "subcommand") {
        command.gaps.retain(|gap| *gap == Gap::Subcommands);
        command.gaps.extend([Gap::Options, Gap::Positionals]);
    }

    let mut entries = Vec::new();
    for (name, forms) in branches {
        entries.push(branch(&command, &name, &forms, &page, &manual));
    }
    if !is_generated {
        command.mentioned = unlisted_names(&page, &manual, &completions);
    }
    let has_manual = has_manual && !is_manual_foreign && !manual.mentions.is_empty() || is_in_main_manual && has_help;
    let has_more = page.promise.max(manual.promise) != Promise::NoMore
        && !has_no_long_options(&page, &command.mentioned)
        || own.iter().any(|nodes| Form::read(nodes, &page).borrows_options)
        || style == Style::Git
        || listed.is_indirect;
    if page.has_only_letters || has_manual && !has_more {
        // A subcommand whose text speaks of options may have others than its usage shows.
        let plain =
            entries.iter_mut().filter(|it| !words::occurs("option_nouns", &format!("{} {}", it.description, it.doc)));
        // A long option would have been mentioned. A letter is too easily missed.
        let gaps = plain.chain([&mut command]).flat_map(|entry| &mut entry.gaps);
        gaps.filter(|gap| **gap == Gap::Options).for_each(|gap| *gap = Gap::ShortOptions);
    }
    command.options = page.options.into();
    for option in &mut command.options {
        option.inherited |= !entries.is_empty();
        // clap's help does not show which options may be repeated.
        option.repeatable |= style == Style::Clap && option.takes_value();
    }
    entries.insert(0, command);
    for example in page.examples.into_iter().chain(manual.examples) {
        let line = format!("{} ", example.command);
        let is_about =
            |entry: &&mut Command| line.starts_with(&format!("{} ", format!("{program} {}", entry.path).trim_end()));
        if let Some(entry) =
            entries.iter_mut().rev().find(is_about).filter(|entry| entry.examples.len() < EXAMPLE_LIMIT)
        {
            entry.examples.push(example);
        }
    }
    page.values.extend(&manual.values);
    for entry in &mut entries {
        infer::annotate(entry, program);
        entry.options.iter_mut().for_each(|option| option.usual_values = page.values.of(option));
        entry
            .options
            .iter_mut()
            .chain(&mut entry.positionals)
            .for_each(|one| one.help = words::opening(&one.help, HELP_LIMIT));
    }
    entries
}

/// The options that only a sentence or a script names, and the subcommands that only the man page has.
fn unlisted_names(page: &Page, manual: &Page, completions: &Page) -> Vec<String> {
    let mentions = [page, manual, completions].into_iter().flat_map(|source| &source.mentions);
    let is_listed = |name: &String| page.commands.iter().any(|row| row.name == *name);
    let commands =
        manual.commands.iter().map(|row| &row.name).filter(|name| !page.commands.is_empty() && !is_listed(name));
    let is_unlisted = |name: &&String| match name.starts_with('-') {
        true => page.option(name).is_none(),
        false => !page.commands.is_empty() && !is_listed(name),
    };
    // A table may give several in one term, as in `dump keys|modes`.
    let terms =
        page.terms.iter().chain(&manual.terms).flat_map(|(term, _)| term.split([' ', '|', ',']).take(TERM_WORDS));
    let terms = terms.filter(|word| words::is_command_name(word) && !infer::is_placeholder(word)).map(str::to_owned);
    let names: BTreeSet<_> =
        mentions.filter(is_unlisted).chain(commands).cloned().chain(terms.filter(|it| is_unlisted(&it))).collect();
    names.into_iter().collect()
}

/// Whether it has many options, and hardly any text spells one with two dashes.
fn has_no_long_options(page: &Page, mentioned: &[String]) -> bool {
    let names = || page.options.iter().flat_map(Argument::spellings).chain(mentioned.iter().map(String::as_str));
    let long = names().filter(|name| name.starts_with("--") && !["--help", "--version"].contains(name)).count();
    page.options.len() >= MANY_OPTIONS && long * MANY_OPTIONS < names().count()
}

pub(crate) fn grammar(style: Style) -> Grammar {
    match style {
        Style::Argparse => Grammar::Argparse,
        Style::Clap => Grammar::Clap,
        Style::Getopt | Style::Git => Grammar::Getopt,
    }
}

/// Adds the man page's text, and with `adds` its options.
fn merge_options(page: &mut Page, manual: &Page, adds: bool) {
    let in_help = page.options.len();
    let mut documented = vec![false; in_help];
    for theirs in &manual.options {
        let by_name = page.options[..in_help].iter().position(|ours| ours.answers_to(&theirs.name));
        let by_alias =
            || page.options[..in_help].iter().position(|ours| theirs.spellings().any(|name| ours.answers_to(name)));
        let Some(at) = by_name.or_else(by_alias) else {
            if adds {
                page.add_option(theirs.clone());
            }
            continue;
        };
        let new: Vec<_> =
            theirs.spellings().filter(|name| adds && page.option(name).is_none()).map(str::to_owned).collect();
        let ours = &mut page.options[at];
        ours.aliases.extend(new);
        // A bare name in the help says nothing about a value.
        if ours.help.is_empty() && !ours.takes_value() && ours.name == theirs.name {
            *ours = Argument { aliases: std::mem::take(&mut ours.aliases), ..theirs.clone() };
        }
        if !std::mem::replace(&mut documented[at], true) {
            ours.help = words::combine(&ours.help, &theirs.help);
        }
        if adds && theirs.attached && !ours.takes_value() {
            option::make_value_optional(ours, theirs.value_name.clone());
        }
    }
    // Nearly every option has a negation; only those that the manual thinks worth a word are worth proposing.
    for (option, is_documented) in page.options.iter_mut().zip(documented) {
        option.hidden =
            option.help.is_empty() && option.name.starts_with("--no-") && !is_documented && !manual.options.is_empty();
    }
}

type Forms = Vec<Vec<Node>>;

/// The command's own forms, and those of each subcommand that they show.
fn split(forms: Forms, may_branch: bool, marks_values: bool) -> (Forms, IndexMap<String, Forms>) {
    let (mut own, mut named) = (Vec::new(), IndexMap::<_, Forms>::new());
    for (name, nodes) in forms.iter().filter(|_| may_branch).flat_map(|form| usage::branches(form, marks_values)) {
        name.map_or(&mut own, |name| named.entry(name).or_default()).push(nodes);
    }
    // Where values are not marked, one bare word is more likely a value's name.
    if named.len() > 1 || named.len() == 1 && marks_values && own.is_empty() {
        (own, named)
    } else {
        (forms, IndexMap::new())
    }
}

/// The entry of a subcommand that has no help of its own.
fn branch(parent: &Command, name: &str, forms: &Forms, page: &Page, manual: &Page) -> Command {
    let mut command = Command::new(format!("{} {name}", parent.path).trim_start());
    let row = manual.commands.iter().find(|row| row.name == name).map(|row| &row.summary);
    let term = page.terms.iter().find(|(term, _)| term == name).map(|(_, text)| text);
    let mention = || {
        words::sentences(&manual.doc)
            .find(|sentence| sentence.contains(&command.path) && sentence.len() < DOC_LIMIT / 2)
    };
    let text = row.or(term).map(String::as_str).or_else(mention).unwrap_or_default();
    command.description = words::opening(words::sentences(text).next().unwrap_or_default(), SUMMARY_LIMIT);
    command.doc = words::opening(text.strip_prefix(&command.description).unwrap_or(text), DOC_LIMIT);
    if command.description.is_empty() {
        command.description = words::combine(name, &parent.description);
    }
    // Usage lines are a summary, and seldom show every option.
    command.gaps.push(Gap::Options);
    let mut own = Page { style: page.style, terms: page.terms.clone(), ..Page::default() };
    for form in forms.iter().map(|nodes| Form::read(nodes, page)) {
        for shown in form.options {
            let mut option = page.option(&shown.name).cloned().unwrap_or(shown);
            let explains = |sentence: &&str| sentence.split([' ', ',']).any(|word| option.answers_to(word));
            if let Some(sentence) = words::sentences(text).find(explains).filter(|_| option.help.is_empty()) {
                option.help = sentence.to_owned();
            }
            if own.option(&option.name).is_none() {
                own.add_option(option);
            }
        }
    }
    apply_forms(&mut command, forms, &mut own, false);
    command.options = own.options.into();
    command
}

/// Sets the positionals so that every form fits, and adds the options that only the forms show to `page`.
fn apply_forms(command: &mut Command, forms: &Forms, page: &mut Page, has_children: bool) {
    let mut forms: Vec<_> = forms.iter().map(|nodes| Form::read(nodes, page)).collect();
    for option in forms.iter_mut().flat_map(|form| std::mem::take(&mut form.options)) {
        if page.option(&option.name).is_none() {
            page.add_option(option);
        }
    }
    if forms.iter().any(|form| form.borrows_options) && !command.gaps.contains(&Gap::Options) {
        command.gaps.push(Gap::Options);
    }
    if page.style == Style::Argparse || page.style == Style::Clap && forms.len() == 1 {
        let is_alone = |name: &String| {
            !page.usages.iter().any(|line| line.contains(&format!("({name}")) || line.contains(&format!("| {name}")))
        };
        let required: Vec<_> = forms.iter().flat_map(|form| &form.selectors).filter(|name| is_alone(name)).collect();
        page.options
            .iter_mut()
            .for_each(|option| option.required |= required.iter().any(|name| option.answers_to(name)));
    }
    if has_children {
        let is_slot = |one: &Argument| {
            one.name.split(['-', '_']).any(|word| words::is("subcommand", word))
                || page.commands.iter().any(|row| one.choices.contains(&row.name) || one.name == row.name)
                || one.name == "choice"
        };
        let needs_child = |form: &Form| form.positionals.iter().any(|one| is_slot(one) && one.arity().min > 0);
        command.subcommand_required = !forms.is_empty() && forms.iter().all(needs_child);
        for form in &mut forms {
            form.positionals.truncate(form.positionals.iter().position(is_slot).unwrap_or(usize::MAX));
        }
        // A word that is no subcommand should be reported as that.
        if !page.commands.is_empty() {
            forms.retain(|form| form.selectors.is_empty() || form.positionals.is_empty());
        }
    }
    command.is_sketch = !page.has_generated_usage();
    if forms.is_empty() {
        return command.gaps.extend((!has_children).then_some(Gap::Positionals));
    }
    command.positionals = widest(&forms);
    for at in 0..command.positionals.len() {
        if command.positionals[..at].iter().any(|other| other.name == command.positionals[at].name) {
            command.positionals[at].name += &(at + 1).to_string();
        }
    }
    relax(command, &forms, page, command.is_sketch && !has_children);
    for positional in &mut command.positionals {
        let text = page.terms.iter().find(|(term, _)| term.eq_ignore_ascii_case(&positional.name));
        positional.help = text.map(|(_, text)| text.clone()).unwrap_or_default();
        option::describe_value(positional);

        positional.required = positional.arity().min > 0;
    }
}

/// The positionals of the plainest form, with room for the most words that any form takes.
fn widest(forms: &[Form]) -> Vec<Argument> {
    let with_some = || forms.iter().filter(|form| !form.positionals.is_empty());
    let plain = || with_some().filter(|form| form.selectors.is_empty());
    // Only the form of a wrapper has a place for another program's options.
    let wrapper = plain().find(|form| form.positionals[0].name.split('-').next() == Some("program"));
    let Some(main) = wrapper.or(plain().next()).or(with_some().next()) else {
        return Vec::new();
    };
    let mut positionals = main.positionals.clone();
    for other in forms.iter().map(|form| &form.positionals) {
        let (room, wanted) = (usage::count(&positionals).max, usage::count(other).max);
        let repeated = other.iter().position(|one| one.arity().max == usize::MAX);
        match repeated.and_then(|at| positionals.get_mut(at)) {
            _ if wanted <= room => {}
            Some(positional) => usage::repeat(positional),
            None => {
                let more = other.iter().skip(positionals.len());
                positionals
                    .extend(more.map(|one| Argument { nargs: Some(Arity { min: 0, ..one.arity() }), ..one.clone() }));
            }
        }
    }
    positionals
}

/// Lets the positionals go that some form does without, either always or when its option is given.
///
/// A usage line that was written by hand is a sketch: it proves that a word is needed, but not that one is too many.
fn relax(command: &mut Command, forms: &[Form], page: &Page, is_sketch: bool) {
    let least = |form: &Form| usage::count(&form.positionals).min;
    let plain = forms.iter().filter(|form| form.selectors.is_empty()).map(least).min().unwrap_or(usize::MAX);
    let mut has_gap = is_sketch && usage::count(&command.positionals).max != usize::MAX;
    let mut needs = Vec::new();
    let is_listing = is_sketch && words::is("listing_commands", command.path.rsplit(' ').next().unwrap_or_default());
    let answers_alone = |option: &&Argument| {
        let opening = words::sentences(&option.help).next().unwrap_or_default();
        let tells =
            words::is("telling", opening.split(' ').next().unwrap_or_default()) && words::occurs("told", opening);
        let is_named_so = option.name.starts_with("--list") || option.name == "--print";
        is_sketch
            && page.style != Style::Git
            && (tells || is_named_so)
            && !["--help", "--version", "--verbose"].contains(&&*option.name)
    };
    for (before, positional) in command.positionals.iter_mut().filter(|one| one.arity().min > 0).enumerate() {
        if before >= plain || is_listing {
            positional.nargs = Some(Arity { min: 0, ..positional.arity() });
            continue;
        }
        let selectors = forms.iter().filter(|form| least(form) <= before).flat_map(|form| &form.selectors);
        // `-b <branch>` stands in for `<branch>`.
        let supplies =
            |option: &&Argument| page.style == Style::Git && option.value_name.as_ref() == Some(&positional.name);
        let others = page.options.iter().filter(|option| supplies(option) || answers_alone(option));
        let unless: Vec<_> = selectors.chain(others.map(|option| &option.name)).cloned().collect();
        has_gap |= !unless.is_empty();
        needs.push(Need { any: vec![positional.name.clone()], unless, ..Need::default() });
    }
    // Under a gap, only a need makes a positional required.
    if has_gap {
        command.gaps.push(Gap::Positionals);
        command.needs = needs;
    }
}
