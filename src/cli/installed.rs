//! The manifests of other installed programs: from the cache, or learned at first use.

use std::path::{Path, PathBuf};

use super::{Context, Error, Kind, Result};
use crate::manifest::Manifest;
use crate::probe::cache::{self, Stamp};
use crate::probe::{self, Program};

/// Where pages may be when they are not beside the program: version managers' folders, then the system's.
const OTHER_MANUALS: [&str; 4] =
    ["~/.rustup/toolchains/*/share/man", "/usr/local/share/man", "/opt/homebrew/share/man", "/usr/share/man"];

/// What the program says about itself, without overlays.
pub(super) fn manifest(name: &str, context: &Context) -> Result<Manifest> {
    let program = find(name, context)?;
    let stamp = Stamp::of(&program);
    cache::load(&folder(context), &program, &stamp).map_or_else(|| learn(&program, &stamp, context), Ok)
}

/// Like [`manifest`], asking the program again whatever the cache holds.
pub(super) fn fresh_manifest(name: &str, context: &Context) -> Result<Manifest> {
    let program = find(name, context)?;
    learn(&program, &Stamp::of(&program), context)
}

pub(super) fn folder(context: &Context) -> PathBuf {
    context.state.join("cache/manifests")
}

fn find(name: &str, context: &Context) -> Result<Program> {
    let absent = || {
        Error::usage(format_args!("there is no program `{name}` on PATH"))
            .hint("install it, or describe it with --manifest")
    };
    let file = context.cwd.join(which::which(name).map_err(|_| absent())?);
    let man_path = context.env().get("MANPATH").unwrap_or_default();
    let man_path = std::env::split_paths(&man_path).filter(|folder| folder.is_absolute()).collect();
    let home = glob::Pattern::escape(&context.home.to_string_lossy());
    let matches = |pattern: &&str| {
        let mut folders: Vec<_> =
            glob::glob(&pattern.replacen('~', &home, 1)).into_iter().flatten().flatten().collect();
        folders.reverse();
        folders
    };
    let name = Path::new(name).file_name().ok_or_else(absent)?.to_string_lossy().into_owned();
    let environment = probe::Environment::of(std::env::vars_os());
    Ok(Program { name, file, man_path, environment, other_manuals: OTHER_MANUALS.iter().flat_map(matches).collect() })
}

fn learn(program: &Program, stamp: &Stamp, context: &Context) -> Result<Manifest> {
    let bar = context.ui.progress(&format!("Learning {}", program.name), Some(1));
    let on_progress = |done: usize, known: usize| {
        bar.set_length(known as u64);
        bar.set_position(done as u64);
    };
    let manifest = probe::learn(program, context.interrupt(), &on_progress).map_err(|error| match error {
        probe::Error::Cancelled => Error::silent(Kind::Interrupted),
        other => Error::failed(other).hint("describe it in a manifest of your own, and pass that with --manifest"),
    })?;
    drop(bar);
    if let Err(error) = cache::store(&folder(context), program, stamp, &manifest) {
        context.ui.warn(format_args!(
            "cannot keep the manifest of {} in {}: {error}",
            program.name,
            folder(context).display()
        ));
    }
    Ok(manifest)
}
