//! `zyra key`.

use std::io::{self, IsTerminal};

use serde_json::{Value, json};

use crate::cli::provider::keys::{add, store};
use crate::cli::provider::{Choice, check};
use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Error, Kind, Result};
use crate::keys::{self, Entry};
use crate::providers::Preset;

const NAME_LIMIT: usize = 64;

/// Store API keys for the model providers
///
/// Keys go into the system keyring, or with your yes into a file that only you can read. A key in the
/// environment always wins over a stored one.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  zyra key add openai\n  zyra key add anthropic/work < key.txt\n  zyra key ls --check\n  eval \"$(zyra key env)\""
)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Store a key, read from stdin or asked for without echo
    #[command(after_help = "Examples:\n  zyra key add openai\n  zyra key add openai/work < key.txt")]
    Add {
        #[command(flatten)]
        key: Named,
        /// Catches a secret given here by mistake, which the usual error would print
        #[arg(hide = true)]
        misplaced: Option<String>,
    },
    /// List the stored keys
    #[command(visible_alias = "list")]
    #[command(after_help = "Examples:\n  zyra key ls --check")]
    Ls {
        /// Also try each key
        #[arg(long)]
        check: bool,
    },
    /// Choose a provider's active key
    #[command(after_help = "Examples:\n  zyra key use openai/work")]
    Use(Named),
    /// Try stored keys with one small request each
    #[command(after_help = "Examples:\n  zyra key check openai")]
    Check {
        /// Only this provider's keys, or only this key
        #[arg(value_name = "PROVIDER[/NAME]")]
        key: Option<String>,
    },
    /// Show a stored key, masked
    #[command(after_help = "Examples:\n  zyra key show openai/work")]
    Show {
        #[command(flatten)]
        key: Named,
        /// Print the secret itself
        #[arg(long)]
        reveal: bool,
    },
    /// Forget a stored key
    #[command(visible_alias = "remove")]
    #[command(after_help = "Examples:\n  zyra key rm openai/work")]
    Rm(Named),
    /// Print the active keys as shell exports, for other tools
    #[command(after_help = "Examples:\n  zyra key env openai")]
    Env {
        /// Only these providers
        #[arg(value_name = "PROVIDER")]
        providers: Vec<String>,
    },
}

#[derive(Debug, clap::Args)]
struct Named {
    /// A provider such as openai, with a name if you keep several keys for it
    #[arg(value_name = "PROVIDER[/NAME]")]
    key: String,
}

pub(in crate::cli) fn run(Args { action, json }: Args, context: &Context) -> Result {
    let done = |entry: &Entry, sentence: String| {
        if json { context.ui.json(&describe(entry)) } else { context.ui.done(sentence) }
    };
    match action {
        Action::Add { misplaced: Some(_), .. } => {
            Err(Error::usage("a key is never taken from the command line, where `ps` and the shell's history keep it")
                .hint("leave it out to be asked, or pipe it in; consider replacing the one that you just typed"))
        }
        Action::Add { key, .. } => {
            let (preset, name) = parse(&key.key)?;
            let entry = add(&preset.name, name.unwrap_or(keys::DEFAULT_NAME), &read_secret(preset, context)?, context)?;
            done(&entry, format!("Stored {entry} in {}.", store(context).whereabouts(&entry)))?;
            advise(&entry, preset, context);
            Ok(())
        }
        Action::Use(key) => {
            let (preset, name) = parse(&key.key)?;
            let entry = store(context).activate(&preset.name, name)?;
            done(&entry, format!("{entry} is now the active key."))?;
            advise(&entry, preset, context);
            Ok(())
        }
        Action::Rm(key) => {
            let (preset, name) = parse(&key.key)?;
            let keys::Changed { entry, leftover } = store(context).remove(&preset.name, name)?;
            leftover.iter().for_each(|warning| context.ui.warn(warning));
            done(&entry, format!("Removed {entry}."))
        }
        Action::Ls { check } => list(&store(context).read()?.entries, check, json, context),
        Action::Check { key } => {
            let mut keys = store(context).read()?;
            if let Some((preset, name)) = key.as_deref().map(parse).transpose()? {
                let found = keys.find(&preset.name, name)?.name.clone();
                keys.entries.retain(|entry| entry.provider == preset.name && (name.is_none() || entry.name == found));
            }
            list(&keys.entries, true, json, context)
        }
        Action::Show { key, reveal } => show(&key.key, reveal, json, context),
        Action::Env { providers } => export(&providers, json, context),
    }
}

/// Errors do not quote `text`: it may be a secret in the wrong place.
fn parse(text: &str) -> Result<(&'static Preset, Option<&str>)> {
    let (provider, name) = text.split_once('/').map_or((text, None), |(provider, name)| (provider, Some(name)));
    let unknown = || Error::usage("that is not a provider").hint(format_args!("choose one of {}", Preset::names()));
    let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if name.is_some_and(|name| !(1..=NAME_LIMIT).contains(&name.len()) || !is_plain(name)) {
        return Err(Error::usage(format_args!("a key's name is 1 to {NAME_LIMIT} letters, digits, `-`, `_` or `.`")));
    }
    Ok((Preset::named(provider).ok_or_else(unknown)?, name))
}

fn read_secret(preset: &Preset, context: &Context) -> Result<String> {
    if io::stdin().is_terminal() {
        return context.ui.ask_secret(&format!("Key for {} (not shown as you type): ", preset.name));
    }
    context.ui.read_stdin(2 * keys::SECRET_LIMIT as u64)
}

/// Says what would still keep `entry` from being used.
fn advise(entry: &Entry, preset: &Preset, context: &Context) {
    if let Some(name) = preset.key_variables.iter().find(|name| context.env().get(name).is_some()) {
        context.ui.warn(format_args!("{name} is set, and wins over stored keys"));
    } else if !entry.active {
        context.ui.notice(format_args!("To make it the active key: zyra key use {entry}"));
    } else if context.config().is_ok_and(|config| config.provider.is_none()) {
        context.ui.notice(format_args!(
            "Use it with --provider {}, or make that the default with `zyra wizard --init`.",
            preset.name
        ));
    }
}

fn describe(entry: &Entry) -> Value {
    let store = if entry.is_in_keyring() { "keyring" } else { "file" };
    json!({"provider": entry.provider, "name": entry.name, "active": entry.active, "store": store, "added_at": entry.added})
}

fn try_key(entry: &Entry, context: &Context) -> Result {
    let (preset, _) = parse(&entry.provider)?;
    let client = Choice::of(preset, context)?.settings(context)?.with_key(entry.secret()?).with_retries(1).build()?;
    check::round_trip(&client, context).map(drop)
}

fn list(entries: &[Entry], check: bool, json: bool, context: &Context) -> Result {
    let (mut objects, mut rows, mut failure) = (Vec::new(), Vec::new(), None);
    for entry in entries {
        let mut object = describe(entry);
        let store = object["store"].as_str().unwrap_or_default();
        let active = if entry.active { "yes" } else { "no" };
        let mut row: Vec<Line> = vec![entry.into(), active.into(), store.into(), entry.added.date_naive().into()];
        match check.then(|| try_key(entry, context)) {
            None => {}
            Some(Err(error)) if error.kind == Kind::Interrupted => return Err(error),
            Some(Ok(())) => {
                object["ok"] = true.into();
                row.push(Line::styled(Tone::Good, "works"));
            }
            Some(Err(error)) => {
                row.push(Line::styled(Tone::Danger, &error.message));
                (object["ok"], object["error"]) = (false.into(), error.message.into());
                failure = failure.filter(|&kind| kind == Kind::Credentials).or(Some(error.kind));
            }
        }
        objects.push(object);
        rows.push(row);
    }
    if json {
        context.ui.json(&json!({ "keys": objects }))?;
    } else if entries.is_empty() {
        context.ui.notice("No keys are stored. Add one with `zyra key add PROVIDER`.");
    } else {
        context.ui.table(&["KEY", "ACTIVE", "STORE", "ADDED", "CHECK"][..4 + usize::from(check)], rows)?;
    }
    failure.map_or(Ok(()), |kind| Err(Error::silent(kind)))
}

fn show(key: &str, reveal: bool, json: bool, context: &Context) -> Result {
    let (preset, name) = parse(key)?;
    let keys = store(context).read()?;
    let entry = keys.find(&preset.name, name)?;
    let secret = entry.secret()?;
    let shown = match secret.len() {
        _ if reveal => secret,
        // The end tells keys apart, and is too little of a long one to help a guess.
        20.. => format!("****{}", crate::text::display::tail(&secret, 4)),
        _ => "****".to_owned(),
    };
    let mut object = describe(entry);
    object["key"] = shown.as_str().into();
    if json { context.ui.json(&object) } else { context.ui.print(shown) }
}

fn export(providers: &[String], json: bool, context: &Context) -> Result {
    let keys = store(context).read()?;
    let named = providers
        .iter()
        .map(|text| parse(text).and_then(|(preset, name)| Ok((preset, keys.find(&preset.name, name)?))));
    let mut chosen = named.collect::<Result<Vec<_>>>()?;
    if providers.is_empty() {
        chosen.extend(Preset::all().iter().filter_map(|preset| Some((preset, keys.active(&preset.name)?))));
    }
    let mut variables = indexmap::IndexMap::new();
    for (preset, entry) in chosen {
        variables.insert(&preset.key_variables[0], entry.secret()?);
    }
    if json {
        return context.ui.json(&variables);
    }
    variables.iter().try_for_each(|(name, secret)| {
        context.ui.print(format_args!("export {name}={}", shlex::try_quote(secret).map_err(Error::failed)?))
    })
}
