//! `policy`.

use serde_json::{Map, Value, json};

use super::show::{Output, when};
use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Error, Result, memory, memory_setup};
use crate::memory::{Actor, Extraction, SavedPolicy, SourceRule, Verdict};

const SOURCES: &str = "sources";
const MEANINGS: &[(&str, &str)] = &[
    ("gathering", "whether facts are drawn from events"),
    ("review", "strict, or relaxed: a trusted source's plain facts become short-term records"),
    ("extraction", "literal, provider, or command (memory.extract_command in the config file)"),
    ("candidates_per_event", "the most facts from one event"),
    ("events_per_hour", "further events are ignored"),
    ("pending_limit", "with this many proposals waiting, memory adds none by itself"),
    ("short_term_days", "the usual life of a short-term record"),
    ("checkpoint_days", "the usual life of a checkpoint"),
    ("event_days", "how long an event is kept"),
    ("interview_days", "how long an interview can be resumed"),
    ("recheck_days", "propose archiving records unchanged for this long; 0 is never"),
    ("consolidation", "whether to propose merging records that say nearly the same"),
    ("similarity_percent", "how much of their wording those must share"),
];

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Change settings of the memory's policy; `zyra memory policy` lists them
    #[command(after_help = "Examples:\n  zyra memory policy set gathering=on extraction=provider")]
    Set {
        /// A setting and its new value
        #[arg(value_name = "NAME=VALUE", required = true)]
        settings: Vec<String>,
        /// Refuse the change unless the policy is at this revision
        #[arg(long, value_name = "N")]
        revision: Option<u32>,
    },
    /// Add a source rule that lets the memory gather from matching events; * stands for any text
    #[command(after_help = "Examples:\n  zyra memory policy allow ci --type release --scope '*' --credential writer")]
    Allow {
        #[command(flatten)]
        patterns: Patterns,
        /// Under review=relaxed, its plain facts become short-term records at once
        #[arg(long)]
        trusted: bool,
    },
    /// Add a source rule that keeps matching events out of the memory, whatever other rules allow
    #[command(
        after_help = "Examples:\n  zyra memory policy deny '*' --scope repository:example.org/payroll",
        mut_arg("kind", anything),
        mut_arg("scope", anything),
        mut_arg("credential", anything)
    )]
    Deny(Patterns),
    /// Remove a source rule from the memory's policy
    #[command(alias = "rm", after_help = "Examples:\n  zyra memory policy remove 2")]
    Remove {
        /// The rule's number in `zyra memory policy`
        #[arg(value_name = "NUMBER")]
        number: usize,
    },
}

#[derive(Debug, clap::Args)]
struct Patterns {
    /// The events' source
    #[arg(value_name = "SOURCE")]
    source: String,
    /// The events' type
    #[arg(long = "type", value_name = "TYPE")]
    kind: String,
    /// The events' scope
    #[arg(long, value_name = "SCOPE")]
    scope: String,
    /// Who sends them: writer or admin for a token, or a login name for this program
    #[arg(long, value_name = "NAME")]
    credential: String,
}

/// Allowing must be spelled out; denying need not be.
fn anything(argument: clap::Arg) -> clap::Arg {
    argument.required(false).default_value("*")
}

pub(super) fn run(args: Args, admin: &Actor, context: &Context, out: &Output<'_>) -> Result {
    let memory = memory::open(context)?;
    let saved = memory.policy()?;
    let (mut sources, mut expected) = (saved.policy.sources.clone(), saved.revision);
    let mut add = |effect, Patterns { source, kind, scope, credential }, trusted| {
        sources.push(SourceRule { effect, source, kind, scope, credential, trusted });
    };
    let mut changes = Map::new();
    match args.command {
        None => return show(&saved, context, out),
        Some(Command::Set { settings, revision }) => {
            changes = parse(&settings, &saved.policy.fields())?;
            expected = revision.unwrap_or(expected);
        }
        Some(Command::Allow { patterns, trusted }) => add(Verdict::Allow, patterns, trusted),
        Some(Command::Deny(patterns)) => add(Verdict::Deny, patterns, false),
        Some(Command::Remove { number }) if (1..=sources.len()).contains(&number) => drop(sources.remove(number - 1)),
        Some(Command::Remove { number }) => {
            return Err(
                Error::failed(format_args!("there is no source rule {number}")).hint("`zyra memory policy` lists them")
            );
        }
    }
    changes.entry(SOURCES).or_insert(json!(sources));
    let saved = memory.set_policy(admin, expected, changes).map_err(|error| match error {
        crate::memory::Error::Invalid(_) => Error::usage(error),
        crate::memory::Error::Stale { .. } => Error::failed(error).hint("`zyra memory policy` shows it as it is now"),
        other => other.into(),
    })?;
    show(&saved, context, out)
}

/// `NAME=VALUE` or `NAME VALUE`, with each value read as the type that the setting has.
fn parse(words: &[String], current: &Map<String, Value>) -> Result<Map<String, Value>> {
    let (mut changes, mut words) = (Map::new(), words.iter());
    while let Some(word) = words.next() {
        let pair = word.split_once('=').or_else(|| Some((word, words.next()?)));
        let (name, text) =
            pair.ok_or_else(|| Error::usage(format_args!("`{word}` has no value")).hint("write NAME=VALUE"))?;
        let (name, text) = (name.trim().to_lowercase().replace('-', "_"), text.trim());
        let wrong = |wanted| Error::usage(format_args!("{name} must be {wanted}, not `{text}`"));
        let value = match current.get(&name) {
            Some(Value::Bool(_)) => memory_setup::switch(text).ok_or_else(|| wrong("on or off"))?.into(),
            Some(Value::Number(_)) => text.parse::<u32>().map_err(|_| wrong("a whole number"))?.into(),
            Some(Value::Array(_)) => serde_json::from_str(text).map_err(|_| wrong("a JSON list"))?,
            None if name.contains("command") => {
                let hint = "set memory.extract_command in ~/.zyra_wizard.yaml, and then extraction=command here";
                return Err(Error::usage("the policy is shared, so it names no program").hint(hint));
            }
            _ => text.to_lowercase().into(),
        };
        changes.insert(name, value);
    }
    Ok(changes)
}

fn show(saved: &SavedPolicy, context: &Context, out: &Output<'_>) -> Result {
    let policy = &saved.policy;
    if policy.gathering && !policy.sources.iter().any(|rule| rule.effect == Verdict::Allow) {
        out.ui.warn("gathering is on, but no rule allows a source; add one with `zyra memory policy allow`");
    }
    if policy.extraction == Extraction::Command && context.config()?.memory.extract_command.is_none() {
        out.ui.warn("extraction is by command, but ~/.zyra_wizard.yaml has no memory.extract_command");
    }
    if out.json {
        return out.ui.json(saved);
    }
    let fields = policy.fields();
    let setting = |(name, meaning): &(&str, &str)| {
        let value = match &fields[*name] {
            Value::Bool(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
            Value::String(word) => word.clone(),
            other => other.to_string(),
        };
        vec![Line::plain(name), Line::styled(Tone::Strong, value), Line::styled(Tone::Dim, meaning)]
    };
    out.ui.table(&[], MEANINGS.iter().map(setting))?;
    let rule = |(rule, number): (&SourceRule, usize)| {
        let effect = match rule.effect {
            Verdict::Allow => Line::styled(Tone::Good, if rule.trusted { "allow, trusted" } else { "allow" }),
            Verdict::Deny => Line::styled(Tone::Danger, "deny"),
        };
        let patterns = [&rule.source, &rule.kind, &rule.scope, &rule.credential].map(Line::plain);
        [Line::plain(number), effect].into_iter().chain(patterns).collect()
    };
    if !policy.sources.is_empty() {
        out.ui.print("")?;
        let headings = ["RULE", "EFFECT", "SOURCE", "TYPE", "SCOPE", "CREDENTIAL"];
        out.ui.table(&headings, policy.sources.iter().zip(1..).map(rule))?;
    }
    if let Some((by, at)) = saved.updated_by.as_ref().zip(saved.updated_at) {
        out.ui.notice(format_args!("Revision {}, saved by {by} on {}.", saved.revision, when(at)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_is_explained() {
        let fields = SavedPolicy::default().policy.fields();
        assert!(fields.keys().filter(|name| *name != SOURCES).eq(MEANINGS.iter().map(|(name, _)| name)));
    }
}
