//! A command's entry, written for a model to read.

use std::collections::{BTreeSet, HashSet};

use crate::manifest::{Argument, Arity, Command, Manifest, Need, ValueType};
use crate::text::display::shorten;
use crate::text::terms;

const HELP_LIMIT: usize = 110;
const CHOICE_LIMIT: usize = 12;
const EXAMPLES: usize = 2;

/// How much of an entry to write.
#[derive(Clone, Copy)]
pub(super) struct Detail {
    /// How many options get their help. The others are only named.
    pub(super) explained: usize,
    /// The bytes for those names.
    pub(super) names: usize,
}

/// What a request is about.
pub(super) struct Topic {
    stems: Vec<String>,
    /// The words of the offline planner's draft.
    drafted: HashSet<String>,
}

fn stems(text: &str) -> impl Iterator<Item = String> {
    terms::words(text).filter(|word| !terms::is_stop_word(&word.to_lowercase())).map(terms::stem)
}

impl Topic {
    pub(super) fn new<'a>(request: &str, drafted: impl IntoIterator<Item = &'a String>) -> Self {
        let drafted = drafted.into_iter().map(|word| word.split('=').next().unwrap_or(word).to_owned());
        Self { stems: Vec::from_iter(stems(request).collect::<HashSet<_>>()), drafted: drafted.collect() }
    }

    pub(super) fn shared(&self, text: &str) -> usize {
        // Stemming is slow, and changes at most the last two letters of what it keeps.
        let may_match = |word: &&str| {
            let initial = word.as_bytes()[0].to_ascii_lowercase();
            let alike = self.stems.iter().filter(|stem| stem.as_bytes()[0] == initial);
            let mut kept = alike.map(|stem| &stem.as_bytes()[..stem.len().saturating_sub(2).max(1)]);
            kept.any(|kept| word.as_bytes().get(..kept.len()).is_some_and(|it| it.eq_ignore_ascii_case(kept)))
                || !word.is_ascii()
        };
        let shared = terms::words(text).filter(may_match).flat_map(stems).filter(|stem| self.stems.contains(stem));
        shared.collect::<BTreeSet<_>>().len()
    }

    fn relevance(&self, option: &Argument, command: &Command) -> usize {
        let is_needed =
            option.required || command.needs.iter().flat_map(|need| &need.any).any(|name| option.answers_to(name));
        let is_drafted = option.spellings().any(|spelling| self.drafted.contains(spelling));
        let phrases = option.cues.iter().chain(&option.choices).chain(option.values.values().flatten());
        let named = self.shared(&phrases.fold(option.name.clone(), |all, phrase| all + " " + phrase));
        10 * usize::from(is_drafted) + 4 * usize::from(is_needed) + 3 * named + self.shared(&option.help)
    }
}

pub(super) fn entry(manifest: &Manifest, command: &Command, topic: &Topic, detail: Detail) -> String {
    let usage: String =
        command.positionals.iter().filter(|one| !one.hidden).map(|one| format!(" {}", value(one))).collect();
    let mut lines = vec![format!("## {}{usage}", manifest.title(&command.path)), command.description.clone()];
    let explained = |argument: &Argument, head: String| {
        let default =
            argument.default.as_ref().filter(|_| argument.takes_value()).map(|value| format!(" (default {value})"));
        let formats = (!argument.formats.is_empty()).then(|| format!(" ({})", argument.formats.join(", ")));
        let help = shorten(&argument.help, HELP_LIMIT);
        format!("  {head}: {help}{}{}", formats.unwrap_or_default(), shorten(&default.unwrap_or_default(), 40))
    };
    let described =
        command.positionals.iter().filter(|one| !one.hidden && !one.help.is_empty() && detail.explained > 0);
    lines.extend(described.map(|one| explained(one, format!("<{}>", one.name))));

    let is_above = |other: &&Command| {
        other.path != command.path && format!("{} ", command.path).starts_with(format!("{} ", other.path).trim_start())
    };
    let inherited = manifest.commands.near_or_root(&command.path).filter(is_above).flat_map(|other| &other.options);
    let inherited = inherited.filter(|option| option.inherited && command.argument(&option.name).is_none());
    let options = command.options.iter().chain(inherited).filter(|option| !option.hidden && !option.exits);
    let mut options: Vec<_> = options.map(|option| (topic.relevance(option, command), option)).collect();
    options.sort_by_key(|(relevance, _)| std::cmp::Reverse(*relevance));
    let (first, rest) = options.split_at(detail.explained.min(options.len()));
    lines.extend(first.iter().map(|(_, option)| explained(option, head(option))));
    let mut room = detail.names;
    let fits = |name: &String| room.checked_sub(name.len() + 2).map(|left| room = left).is_some();
    let names: Vec<_> = rest.iter().map(|(_, option)| head(option)).take_while(fits).collect();
    lines.extend((!names.is_empty()).then(|| format!("  Options: {}", names.join(", "))));

    lines.extend(command.needs.iter().map(need));
    lines.extend(command.exclusive.iter().map(|group| {
        format!("  {} one of {}.", if group.required { "Exactly" } else { "At most" }, group.arguments.join(", "))
    }));
    let mut examples: Vec<_> = command.examples.iter().filter(|_| detail.explained > 0).collect();
    examples.sort_by_cached_key(|example| std::cmp::Reverse(topic.shared(&example.request)));
    lines.extend(
        examples
            .iter()
            .take(EXAMPLES)
            .map(|example| format!("  Example: {}  # {}", example.command, shorten(&example.request, HELP_LIMIT))),
    );
    lines.join("\n") + "\n"
}

fn head(option: &Argument) -> String {
    let value = match option.takes_value() {
        false => String::new(),
        true if option.attached => format!(
            "[{}{}]",
            if option.name.starts_with("--") { "=" } else { "" },
            value(option).trim_matches(['[', ']'])
        ),
        true => format!(" {}", value(option)),
    };
    format!("{}{value}{}", option.name, if option.required { " (required)" } else { "" })
}

fn value(argument: &Argument) -> String {
    let name = match (&argument.choices[..], argument.value_type) {
        ([_, ..], _) => {
            let more = if argument.choices.len() > CHOICE_LIMIT { "|…" } else { "" };
            format!("{{{}{more}}}", argument.choices[..argument.choices.len().min(CHOICE_LIMIT)].join("|"))
        }
        _ if !argument.is_option() => format!("<{}>", argument.name),
        (_, ValueType::Int | ValueType::Float) => "N".to_owned(),
        _ => argument.value_name.clone().unwrap_or_else(|| if argument.path_arg { "PATH" } else { "X" }.to_owned()),
    };
    match argument.arity() {
        Arity { min: 0, max: 1 } => format!("[{name}]"),
        Arity { min: 0, .. } => format!("[{name}...]"),
        Arity { min, max } if min == max => vec![name; min.min(CHOICE_LIMIT)].join(" "),
        _ => format!("{name}..."),
    }
}

fn need(need: &Need) -> String {
    let values = if need.is.is_empty() { "given".to_owned() } else { need.is.join(" or ") };
    let when = need.when.as_ref().map(|name| format!(" when {name} is {values}")).unwrap_or_default();
    let unless = (!need.unless.is_empty()).then(|| format!(", except with {}", need.unless.join(" or ")));
    format!(
        "  {} {}{when}{}.",
        if need.advice.is_some() { "Usually wants" } else { "Needs" },
        need.any.join(" or "),
        unless.unwrap_or_default()
    )
}
