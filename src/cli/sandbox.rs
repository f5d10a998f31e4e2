//! From the flags and the settings to a sandbox that works, or to exit code 5.

use super::{Context, Error, Kind, Result, catalog, toolkit};
use crate::pipeline::Runner;
use crate::sandbox::bubblewrap::Bubblewrap;
use crate::sandbox::podman::{Container, Image, Podman};
use crate::sandbox::rehearsal::{self, Recovered};
use crate::sandbox::{self, Engine, Host, Mounts, Settings};
use crate::sys::git;

#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "sandbox_flags")]
pub(crate) struct Flag {
    /// Run commands in a sandbox that can write only the workspace and has no keys and no network
    #[arg(long, value_name = "ENGINE", num_args = 0..=1, require_equals = true, ignore_case = true)]
    pub(crate) sandbox: Option<Option<Engine>>,
    /// The container image of the sandbox; implies --sandbox=podman
    #[arg(long, value_name = "NAME")]
    pub(crate) image: Option<String>,
}

impl Flag {
    pub(super) fn is_set(&self) -> bool {
        self.sandbox.is_some() || self.image.is_some()
    }

    /// What the flags say, merged over `base`.
    pub(super) fn over(&self, base: &Settings) -> Settings {
        Settings { engine: self.sandbox.flatten(), image: self.image.clone(), ..Settings::default() }.merged_over(base)
    }
}

/// The `sandbox:` section of the user's own settings.
pub(super) fn defaults(context: &Context) -> Result<Settings> {
    Ok(context.config()?.sandbox.clone().unwrap_or_default().resolved_against(&context.home))
}

/// Pulls or builds the image if there is need.
pub(super) fn runner(settings: &Settings, mounts: &Mounts, context: &Context) -> Result<Box<dyn Runner>> {
    check(settings)?;
    let host = host(mounts, context)?;
    // A plan's first command tells as much as a trial, but an agent would spend tokens before its first.
    let tries_out = mounts.is_for_agent;
    if settings.engine() == Engine::Bubblewrap {
        let mut runner = Bubblewrap::new(settings, mounts, &host)?;
        tries_out.then(|| runner.try_out()).transpose()?;
        return Ok(Box::new(runner));
    }
    let podman = Podman::find()?;
    podman.start_machine(settings)?;
    podman.check_limits(settings)?;
    let image = Image::of(settings)?;
    if image.id(&podman).is_none() {
        podman.version()?;
        fetch(&image, &podman, false, context)?;
    }
    let mut runner = Container::new(podman, &image, (settings, mounts, &host), is_own)?;
    tries_out.then(|| runner.try_out()).transpose()?;
    Ok(Box::new(runner))
}

pub(super) fn check(settings: &Settings) -> Result {
    let faults: Vec<_> = settings.faults().iter().map(|(key, message)| format!("sandbox.{key}: {message}")).collect();
    if faults.is_empty() { Ok(()) } else { Err(Error::new(Kind::Sandbox, faults.join("\n"))) }
}

pub(super) fn fetch(image: &Image, podman: &Podman, afresh: bool, context: &Context) -> Result {
    context.ui.notice(format_args!("{} {}", if image.is_built() { "Building" } else { "Pulling" }, image.name));
    Ok(image.fetch(podman, afresh)?)
}

pub(super) fn host(mounts: &Mounts, context: &Context) -> Result<Host> {
    Ok(Host {
        home: context.home.clone(),
        state: context.state.clone(),
        own_program: context.own_program()?,
        toolkit: toolkit::find(context).ok(),
        variables: context.env().variables().collect(),
        additions: if git::top(&mounts.workspace).is_some() { git_identity(mounts) } else { Vec::new() },
    })
}

/// Git's settings are hidden, since they can hold tokens; a commit still needs its author.
fn git_identity(mounts: &Mounts) -> Vec<(String, String)> {
    let text = git::config(&mounts.workspace, &["--get-regexp", r"^user\.(name|email)$"]);
    let settings = text.lines().filter_map(|line| line.strip_prefix("user.")?.split_once(' '));
    let variables = |(key, value): (&str, &str)| {
        ["AUTHOR", "COMMITTER"].map(|role| (format!("GIT_{role}_{}", key.to_uppercase()), value.to_owned()))
    };
    settings.flat_map(variables).collect()
}

fn is_own(arguments: &[String]) -> bool {
    arguments.iter().find(|word| !word.starts_with('-')).is_some_and(|word| catalog::is_own(word))
}

/// Clears up after a killed run, and finishes applying its rehearsal. Whatever may change files calls this first.
pub(super) fn recover(context: &Context) {
    sandbox::remove_leftovers(&context.cwd);
    let ui = &context.ui;
    let found = rehearsal::recover(&context.state);
    for Recovered { folder, outcome } in found
        .inspect_err(|error| ui.warn(format_args!("cannot look for unfinished rehearsals: {error}")))
        .unwrap_or_default()
    {
        let folder = folder.display();
        match outcome {
            Ok(()) => ui.warn(format_args!(
                "finished applying a rehearsal that was cut short in {folder}; `zyra undo` there takes it back"
            )),
            Err(error) => ui.warn(format_args!("cannot finish the rehearsal that was cut short in {folder}: {error}")),
        }
    }
}

/// This program's run inside bubblewrap.
pub(super) fn run_inside() -> Result {
    match std::env::current_exe().and_then(|own| sandbox::inside::run(&own)) {
        Ok(0) => Ok(()),
        Ok(code) => Err(Error::silent(Kind::Step(code))),
        Err(error) => Err(Error::failed(format_args!("cannot start the command in the sandbox: {error}"))),
    }
}

impl From<sandbox::Error> for Error {
    fn from(error: sandbox::Error) -> Self {
        Self { kind: Kind::Sandbox, message: error.message, hint: error.hint }
    }
}
