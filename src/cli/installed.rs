//! The installed programs as this user has them, with a progress bar while one is learned.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Context, Error, Kind, Result};
use crate::manifest::Manifest;
use crate::probe::{self, Installed, Observer, Progress};

pub(super) fn programs(context: &Context) -> Installed {
    let man_path = context.env().get("MANPATH").map(|folders| ("MANPATH".into(), folders.into()));
    Installed::new(std::env::vars_os().chain(man_path)).with_cache(folder(context)).with_observer(context.clone())
}

/// What the program says about itself, without overlays.
pub(super) fn manifest(name: &str, context: &Context) -> Result<Manifest> {
    programs(context).facts(&located(name, context)).map_err(explain)
}

/// Like [`manifest`], asking the program again whatever the cache holds.
pub(super) fn fresh_manifest(name: &str, context: &Context) -> Result<Manifest> {
    programs(context).fresh_facts(&located(name, context)).map_err(explain)
}

pub(super) fn folder(context: &Context) -> PathBuf {
    context.state.join("cache/manifests")
}

/// A program that the user names may be anywhere that their shell would find it.
fn located(name: &str, context: &Context) -> String {
    match which::which(name) {
        Ok(file) if cfg!(unix) => context.cwd.join(file).to_string_lossy().into_owned(),
        _ => name.to_owned(),
    }
}

fn explain(error: probe::Error) -> Error {
    match error {
        probe::Error::Cancelled => Error::silent(Kind::Interrupted),
        probe::Error::Absent { .. } => Error::usage(error).hint("install it, or describe it with --manifest"),
        other => Error::failed(other).hint("describe it in a manifest of your own, and pass that with --manifest"),
    }
}

impl Observer for Context {
    fn start(&self, program: &str) -> Progress {
        let bar = self.ui.progress(&format!("Learning {program}"), Some(1));
        Box::new(move |done, known| {
            bar.set_length(known as u64);
            bar.set_position(done as u64);
        })
    }

    fn warn(&self, message: &str) {
        self.ui.warn(message);
    }

    fn cancel_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(self.interrupt())
    }
}
