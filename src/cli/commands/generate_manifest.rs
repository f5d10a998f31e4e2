//! `zyra generate-manifest`.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use serde_json::json;

use crate::cli::catalog::{self, ZYRA};
use crate::cli::{Context, Error, Kind, Result, installed, toolkit};
use crate::manifest::{INDEX_FILE, Manifest, Overlay};
use crate::probe;
use crate::sys::files::{self, Access};

const LEGACY_FILE: &str = "zyra_capabilities.json";
const SIZE_LIMIT: u64 = 128 << 20;

/// Describe a program's commands in a manifest
///
/// With no options it asks the installed Zyra toolkit's parser and keeps the result as your own copy, which the wizard
/// then uses in place of the bundled one.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra generate-manifest
  zyra generate-manifest -o zyra.json
  zyra generate-manifest --argparse ./tool.py --overlay tool.yaml -o tool.json --check")]
pub(crate) struct Args {
    /// Write here: one file if the name ends in .json, else a folder of files with an index; - is stdout
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Describe this installed program instead of zyra
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Describe this Python script by asking its argparse parser
    #[arg(long, value_name = "SCRIPT", conflicts_with = "tool", requires = "output")]
    argparse: Option<PathBuf>,
    /// Also apply this overlay file
    #[arg(long, value_name = "FILE", requires = "output")]
    overlay: Vec<PathBuf>,
    /// Keep only what the parser enforces: no help text and no overlays
    #[arg(long, conflicts_with = "overlay")]
    facts_only: bool,
    /// Write nothing, and fail if the files are not what would be written
    #[arg(long)]
    check: bool,
    /// Where to put the single-file copy of a folder [default: zyra_capabilities.json in that folder]
    #[arg(long, value_name = "FILE")]
    legacy_output: Option<PathBuf>,
    /// Write the single-file copy of a folder (the default)
    #[arg(long, overrides_with = "no_legacy_json")]
    legacy_json: bool,
    /// Write no single-file copy
    #[arg(long)]
    no_legacy_json: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    let mut manifest = generate(&args, context)?;
    if args.facts_only {
        manifest.strip_help();
    } else if args.output.is_some() {
        manifest = match manifest.program() {
            ZYRA => catalog::whole_zyra(manifest.with_toolkit_overlay(), context)?,
            _ => catalog::with_overlays(manifest, context)?,
        };
        for path in &args.overlay {
            catalog::apply_users(&mut manifest, &Overlay::load(path)?, path, context);
        }
    }
    let files = lay_out(&args, &manifest, context);
    if args.output.as_deref() == Some(Path::new("-")) {
        return context.ui.write(&files[0].1);
    }

    let is_stale = |(path, text): &&(PathBuf, String)| {
        // A checkout may have turned the line ends into CRLF.
        !files::read_text(path, 2 * text.len() as u64).is_ok_and(|present| present.lines().eq(text.lines()))
    };
    let stale: Vec<_> = files.iter().filter(is_stale).collect();
    // In a folder with no index, a namesake of one of our files is somebody else's.
    let is_foreign_folder =
        args.output.as_ref().is_some_and(|folder| folder.is_dir() && !folder.join(INDEX_FILE).exists());
    if let Some((path, _)) =
        stale.iter().find(|(path, _)| is_foreign_folder && !args.check && path.exists() && !path.ends_with(LEGACY_FILE))
    {
        return Err(Error::failed(format_args!("{} exists and is no part of a manifest", path.display()))
            .hint("choose another folder"));
    }
    let named = [&args.output, &args.legacy_output];
    let is_named = |path: &PathBuf| named.iter().any(|it| it.as_ref() == Some(path));
    if let Some((path, _)) = stale.iter().find(|(path, _)| !args.check && is_named(path) && holds_other_data(path)) {
        return Err(Error::failed(format_args!("{} exists and is not an earlier manifest", path.display()))
            .hint("choose another name, or remove it first"));
    }
    let access = if args.output.is_some() { Access::Shared } else { Access::Private };
    for (path, text) in stale.iter().filter(|_| !args.check) {
        files::write_atomic(path, text, access).map_err(|error| Error::file("write", path, error))?;
    }
    let cache = installed::folder(context);
    let place = args.output.as_ref().or(files.first().map(|file| &file.0)).unwrap_or(&cache).display();
    if args.json {
        let files =
            files.iter().map(|file| json!({ "path": file.0.to_string_lossy(), "stale": stale.contains(&file) }));
        context.ui.json(&json!({ "program": manifest.program(), "version": manifest.version(), "files": files.collect::<Vec<_>>() }))?;
    } else if !args.check {
        context.ui.notice(format_args!("Wrote the manifest of {} to {place}", manifest.program()));
    } else if stale.is_empty() {
        context.ui.print(format_args!("{place} is up to date"))?;
    }
    match stale.first().filter(|_| args.check) {
        Some((path, _)) => {
            Err(Error::failed(format_args!("{} is stale", path.display())).hint("run this again without --check"))
        }
        None => Ok(()),
    }
}

/// Nearly any JSON object reads as a manifest, but only in a real one does each entry list its options.
fn holds_other_data(path: &Path) -> bool {
    let is_manifest = |text: &str| {
        let entries = serde_json::from_str::<serde_json::Map<_, _>>(text);
        entries.is_ok_and(|entries| entries.values().all(|entry| entry.get("options").is_some()))
    };
    path.is_file() && !files::read_text(path, SIZE_LIMIT).is_ok_and(|text| text.trim().is_empty() || is_manifest(&text))
}

fn generate(args: &Args, context: &Context) -> Result<Manifest> {
    if let Some(script) = &args.argparse {
        let name = script.file_name().unwrap_or_default().to_string_lossy();
        // A script that is not on PATH has to be run by its path.
        let path = if script.components().count() > 1 { script.clone() } else { Path::new(".").join(script) };
        let program = if which::which(&*name).is_ok() { name } else { path.to_string_lossy() };
        return ask_parser(script, &program, context);
    } else if let Some(name) = args.tool.as_deref().filter(|&name| name != ZYRA) {
        return installed::fresh_manifest(name, context);
    }
    let program = match toolkit::find_for_certain(context) {
        Ok(program) => program,
        Err(error) if error.kind == Kind::Failed && args.output.is_some() && !args.facts_only => {
            context
                .ui
                .notice("The Python toolkit is not installed, so this is the manifest that the wizard has of it.");
            return catalog::toolkit(context);
        }
        Err(error) => return Err(error),
    };
    let mut manifest = ask_parser(&program, ZYRA, context)?;
    manifest.commands.retain(|command| !catalog::is_own(&command.path));
    Ok(manifest)
}

fn ask_parser(script: &Path, name: &str, context: &Context) -> Result<Manifest> {
    let overlay = Overlay::shipped(name).unwrap_or_default();
    let _spinner = context.ui.progress(&format!("Asking the parser of {name}"), None);
    let cancel = context.interrupt();
    let environment = probe::Environment::of(std::env::vars_os());
    probe::argparse::ask(script, name, &overlay.unlisted().collect::<Vec<_>>(), &environment, cancel).map_err(|error| {
        if cancel.load(Ordering::Relaxed) { Error::silent(Kind::Interrupted) } else { Error::failed(error) }
    })
}

/// Each file to write, with its text. A folder's index comes after the files that it names.
fn lay_out(args: &Args, manifest: &Manifest, context: &Context) -> Vec<(PathBuf, String)> {
    let single = || if args.facts_only { manifest.to_json() } else { manifest.to_json_with_aliases() };
    let is_file =
        |path: &Path| path == "-" || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let (mut files, legacy) = match &args.output {
        None if manifest.program() == ZYRA => (vec![(catalog::users_copy(context), manifest.to_json())], None),
        // The wizard reads another program's manifest from the cache, which learning it has just renewed.
        None => (Vec::new(), None),
        Some(path) if is_file(path) => (vec![(path.clone(), single())], None),
        Some(folder) => {
            let parts = manifest.to_folder().into_iter().map(|(name, text)| (folder.join(name), text));
            (parts.collect(), Some(folder.join(LEGACY_FILE)))
        }
    };
    files.extend(args.legacy_output.clone().or(legacy).filter(|_| !args.no_legacy_json).map(|path| (path, single())));
    files
}
