//! The installed programs as this user has them, with a progress bar while one is learned.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, io};

use super::{Context, Error, Kind, Result};
use crate::manifest::Manifest;
use crate::pipeline::{Input, Output, Process, Runner};
use crate::probe::{self, Confinement, Installed, Observer, Progress};
use crate::sandbox::bubblewrap::Bubblewrap;
use crate::sandbox::{Host, Mounts, Settings};
use crate::sys::process::{Captured, Ending, Limits};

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

/// bubblewrap with its default settings. The user's own could open the network.
pub(super) struct Sandboxed(pub(super) Context);

impl Confinement for Sandboxed {
    fn run(
        &self,
        argv: Vec<String>,
        folder: &Path,
        variables: &[(&str, &str)],
        limits: Limits,
        cancel: &AtomicBool,
    ) -> io::Result<Captured> {
        let Self(context) = self;
        let host = Host {
            home: context.home.clone(),
            state: context.state.clone(),
            own_program: std::env::current_exe()?,
            toolkit: None,
            variables: context.env().variables().collect(),
            additions: Vec::new(),
        };
        let (stdin, stdout, stderr) = (Input::Null, Output::Capture(limits.bytes), Output::Capture(limits.bytes));
        let environment = variables.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect();
        let process =
            Process { stdin, stdout, stderr, environment, timeout: Some(limits.time), ..Process::new(argv, folder) };
        let exit = Bubblewrap::new(&Settings::default(), &Mounts::new(folder), &host)?.run(&[process], cancel)?;
        let ending = match exit.timed_out {
            _ if cancel.load(Ordering::Relaxed) => Ending::Cancelled,
            true => Ending::TimedOut,
            false => Ending::Exited(exit.code),
        };
        Ok(Captured { ending, stdout: exit.stdout.into_bytes(), stderr: exit.stderr.into_bytes() })
    }
}

impl fmt::Debug for Sandboxed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Sandboxed")
    }
}
