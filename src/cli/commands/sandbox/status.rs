//! `zyra sandbox status`, and what `zyra doctor` shares with it.

use serde::Serialize;
use serde_json::json;

use super::Scope;
use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Error, Result, sandbox};
use crate::sandbox::bubblewrap::{self, Bubblewrap};
use crate::sandbox::podman::{Image, Podman, inventory};
use crate::sandbox::rehearsal::Rehearsal;
use crate::sandbox::{Engine, Mounts, Settings};
use crate::text::display::escape;

/// Whether something can be used here.
#[derive(Serialize)]
pub(in crate::cli) struct Standing {
    pub(in crate::cli) version: Option<String>,
    pub(in crate::cli) problem: Option<String>,
    pub(in crate::cli) hint: Option<String>,
}

impl Standing {
    fn of(version: Result<String>) -> Self {
        match version {
            Ok(version) => Self { version: Some(version), problem: None, hint: None },
            Err(error) => Self { version: None, problem: Some(error.message), hint: error.hint },
        }
    }

    fn rows(&self, name: &str) -> Vec<Vec<Line>> {
        let state = match &self.problem {
            None => {
                Line::styled(Tone::Good, "works").text(format_args!(" ({})", self.version.as_deref().unwrap_or("")))
            }
            Some(problem) => Line::styled(Tone::Warning, escape(problem)),
        };
        let hint = self.hint.iter().map(|hint| vec![Line::default(), Line::styled(Tone::Accent, "hint: ").text(hint)]);
        [vec![name.into(), state]].into_iter().chain(hint).collect()
    }
}

/// Found by starting it, in a folder of its own.
pub(in crate::cli) fn bubblewrap_standing(context: &Context) -> Standing {
    let try_out = || {
        let version = bubblewrap::version()?;
        let folder = tempfile::tempdir().map_err(Error::failed)?;
        let mounts = Mounts::new(folder.path());
        Bubblewrap::new(&Settings::default(), &mounts, &sandbox::host(&mounts, context)?)?.try_out()?;
        Ok(version)
    };
    Standing::of(try_out())
}

pub(in crate::cli) fn rehearsal_standing(context: &Context) -> Standing {
    let try_out = || {
        bubblewrap::check_overlay()?;
        let (folder, state) =
            (tempfile::tempdir().map_err(Error::failed)?, tempfile::tempdir().map_err(Error::failed)?);
        let host = sandbox::host(&Mounts::new(folder.path()), context)?;
        let mut rehearsal = Rehearsal::begin(folder.path(), state.path())?;
        rehearsal.runner(&Settings::default(), &[], &host)?.try_out()?;
        Ok(bubblewrap::version()?)
    };
    Standing::of(try_out())
}

pub(in crate::cli) fn podman_standing() -> Standing {
    Standing::of(Podman::find().and_then(|podman| podman.version().map(str::to_owned)).map_err(Error::from))
}

pub(super) fn show(scope: &Scope, json: bool, context: &Context) -> Result {
    let (settings, engine) = (&scope.settings, scope.settings.engine());
    let (bubblewrap, podman_state) = (bubblewrap_standing(context), podman_standing());
    let rehearsal = rehearsal_standing(context);
    let podman = Podman::find().ok().filter(|_| podman_state.problem.is_none());
    let containers = podman.as_ref().map(|it| inventory::containers(it, false)).transpose()?.unwrap_or_default();
    let mut problems: Vec<_> = settings.faults().iter().map(|(key, why)| format!("sandbox.{key}: {why}")).collect();
    let mut image = None;
    if engine == Engine::Podman {
        problems.extend(podman.as_ref().and_then(|it| it.check_limits(settings).err()).map(|error| error.message));
        match Image::of(settings) {
            Ok(found) => image = Some((podman.as_ref().is_some_and(|it| found.id(it).is_some()), found.name)),
            Err(error) => problems.push(error.message),
        }
    }
    let has_engine = if engine == Engine::Podman { &podman_state } else { &bubblewrap }.problem.is_none();
    let is_ready = has_engine && problems.is_empty() && image.as_ref().is_none_or(|(is_present, _)| *is_present);
    let mut given = json!(settings);
    given.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
    if json {
        let image = image.map(|(is_present, name)| json!({"name": name, "present": is_present}));
        return context.ui.json(&json!({
            "engine": engine, "ready": is_ready, "problems": problems, "settings": given, "image": image,
            "bubblewrap": bubblewrap, "rehearsal": rehearsal, "podman": podman_state,
            "containers": containers,
        }));
    }
    let readiness = if is_ready { Line::styled(Tone::Good, "ready") } else { Line::styled(Tone::Warning, "not ready") };
    let mut rows = vec![vec!["sandbox".into(), Line::plain(format_args!("{engine}, ")).join(readiness)]];
    rows.extend(problems.iter().map(|problem| vec![Line::default(), Line::styled(Tone::Danger, escape(problem))]));
    if let Some((is_present, name)) = image {
        let note = if is_present { "" } else { " (missing; `zyra sandbox up` gets it)" };
        rows.push(vec!["image".into(), Line::plain(escape(&name)).add(Tone::Warning, note)]);
    }
    rows.push(vec!["network".into(), if settings.has_network() { "on" } else { "off" }.into()]);
    let others = given.as_object().into_iter().flatten();
    let others = others.filter(|(key, _)| !["engine", "image", "build", "network"].contains(&key.as_str()));
    rows.extend(others.map(|(key, value)| vec![key.into(), value.as_str().map_or(value.into(), Line::plain)]));
    rows.extend(bubblewrap.rows("bubblewrap"));
    if bubblewrap.problem.is_none() {
        rows.extend(rehearsal.rows("rehearsal"));
    }
    rows.extend(podman_state.rows("podman"));
    rows.extend(containers.iter().map(|container| {
        let detail = format!(" ({}, for {})", container.state, container.workspace.display());
        vec!["container".into(), Line::plain(&container.name).add(Tone::Dim, escape(&detail))]
    }));
    context.ui.table(&[], rows)
}
