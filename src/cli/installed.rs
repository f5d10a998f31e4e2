//! The installed programs as this user has them, with a progress bar while one is learned.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, io};

use super::{Context, Error, Kind, Result};
use crate::manifest::{Manifest, Overlays};
use crate::pipeline::{Input, Output, Process, Runner};
use crate::probe::{self, Confinement, Installed, Observer, Progress, Question};
use crate::sandbox::bubblewrap::Bubblewrap;
use crate::sandbox::{Host, Mounts, Settings};
use crate::sys::process::{Captured, Ending};

pub(super) fn programs(context: &Context) -> Installed {
    let man_path = context.env().get("MANPATH").map(|folders| ("MANPATH".into(), folders.into()));
    // Not from `.env`, by which a folder could open the sandbox.
    let confines_named = !std::env::var("ZYRA_LEARN_IN_SANDBOX").is_ok_and(|value| ["false", "0"].contains(&&*value));
    Installed::new(std::env::vars_os().chain(man_path))
        .with_cache(folder(context))
        .with_observer(context.clone())
        .with_confinement(Sandboxed(context.clone()), confines_named)
}

/// The manifest of a program that the user has named.
pub(super) fn manifest(name: &str, overlays: Overlays, context: &Context) -> Result<Manifest> {
    programs(context).with_overlays(overlays).learn_as_needed(&located(name, context)).map_err(explain)
}

/// All that the program says about itself, without overlays and whatever the cache holds.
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
        probe::Error::Overlay(error) => error.into(),
        other => Error::failed(other).hint(
            "describe it in a manifest of your own, and pass that with --manifest; if it needs your files to start, \
             set ZYRA_LEARN_IN_SANDBOX=false",
        ),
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
struct Sandboxed(Context);

impl Confinement for Sandboxed {
    fn run(&self, question: Question<'_>, cancel: &AtomicBool) -> io::Result<Captured> {
        let Question { file, words, folder, variables: environment, limits } = question;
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
        let argv = [&*file.to_string_lossy()].iter().chain(words).map(|word| (*word).to_owned()).collect();
        // A script may load what lies beside it.
        let real = crate::sys::paths::real(file);
        let beside =
            real.parent().filter(|it| !context.home.starts_with(it) && !folder.starts_with(it)).unwrap_or(&real);
        let mounts = Mounts { read_only: vec![beside.to_owned()], ..Mounts::new(folder) };
        let process =
            Process { stdin, stdout, stderr, environment, timeout: Some(limits.time), ..Process::new(argv, folder) };
        let exit = Bubblewrap::new(&Settings::default(), &mounts, &host)?.run(&[process], cancel)?;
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
