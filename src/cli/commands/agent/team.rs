//! Turning a project's agents into a team: a model, a sandbox and tools for each.

use std::path::PathBuf;

use super::args::Flags;
use super::models;
use super::place::Place;
use crate::agent::project::{Model, Profile};
use crate::agent::team::{Member, Team};
use crate::agent::tools::{handoff, use_skill};
use crate::cli::provider::{Choice, MOCK};
use crate::cli::{Error, Result, memory_setup, sandbox};
use crate::model::Provider;
use crate::pipeline::Runner;
use crate::sandbox::Mounts;

/// The agents that a run can reach, the first being the one that starts, and their models.
pub(super) struct Roster<'a> {
    place: &'a Place,
    flags: &'a Flags,
    /// Each with its place in `models`.
    agents: Vec<(&'a Profile, usize)>,
    /// Never empty.
    pub(super) models: Vec<(Choice, Box<dyn Provider>)>,
}

impl<'a> Roster<'a> {
    /// `last` had the conversation when a resumed session ended.
    pub(super) fn gather(place: &'a Place, flags: &'a Flags, last: Option<&str>) -> Result<Self> {
        let mut roster = Self { place, flags, agents: Vec::new(), models: Vec::new() };
        let Some(loaded) = &place.project else {
            roster.connect(&Model::default())?;
            return Ok(roster);
        };
        let usual = last.and_then(|name| loaded.project.find(name).ok()).unwrap_or(0);
        let first = flags.place.agent.as_ref().map_or(Ok(usual), |name| loaded.project.find(name));
        for agent in loaded.project.reachable(first.map_err(Error::failed)?) {
            let model = roster.connect(&agent.model)?;
            roster.agents.push((agent, model));
        }
        Ok(roster)
    }

    fn connect(&mut self, model: &Model) -> Result<usize> {
        let (context, flags) = (&self.place.base, self.flags.model());
        let choice = models::choose(model, &flags, context)?;
        if let Some(loaded) = &self.place.project
            && choice.name() != MOCK
            && choice.name() != Choice::needing_model(&flags, context)?.name()
        {
            loaded.require_trust(&format!("send your files to {}", choice.name()), context)?;
        }
        // One mock serves all, so that its script runs on through handoffs.
        let is_same =
            |other: &Choice| other.name() == choice.name() && (other.name() == MOCK || other.asks_like(&choice));
        if let Some(known) = self.models.iter().position(|(other, _)| is_same(other)) {
            return Ok(known);
        }
        let provider = choice.require(context)?;
        self.models.push((choice, provider));
        Ok(self.models.len() - 1)
    }

    /// What the project builds its sandboxes from.
    pub(super) fn recipes(&self) -> Vec<PathBuf> {
        let all = self.place.project.iter().flat_map(|loaded| &loaded.project.agents);
        all.filter_map(|agent| agent.sandbox.as_ref()?.build.as_ref()?.dockerfile.canonicalize().ok()).collect()
    }

    /// The sandbox that the project or a flag asks for.
    pub(super) fn sandbox(&self, agent: Option<&Profile>) -> Result<Option<Box<dyn Runner>>> {
        let named = agent.and_then(|agent| agent.sandbox.as_ref());
        let has_shell = !self.flags.read_only && agent.is_none_or(Profile::has_shell);
        if !has_shell || named.is_none() && !self.flags.sandbox.is_set() {
            return Ok(None);
        }
        self.open_sandbox(named).map(Some)
    }

    /// The sandbox for commands that nobody is asked about, if one can be had and the user has not said no to it.
    pub(super) fn sandbox_for_auto(&self) -> Result<Option<Box<dyn Runner>>> {
        let context = &self.place.work;
        let wish =
            context.env().get("ZYRA_AUTO_SANDBOX").map(|word| memory_setup::switch(&word).ok_or(word)).transpose();
        let wish =
            wish.map_err(|word| Error::usage(format_args!("ZYRA_AUTO_SANDBOX must be true or false, not `{word}`")))?;
        if self.flags.no_sandbox || self.flags.read_only || wish == Some(false) {
            return Ok(None);
        }
        // Podman would pull an image, which lacks the user's tools, so it serves only one who has set it up.
        let is_set_up = context.config()?.sandbox.is_some();
        let opened = (is_set_up || crate::sandbox::bubblewrap::find().is_ok()).then(|| self.open_sandbox(None));
        match opened {
            Some(Ok(runner)) => {
                context.ui.notice("Shell commands run in the sandbox; --no-sandbox runs them on this machine.");
                return Ok(Some(runner));
            }
            Some(Err(error)) if is_set_up => return Err(error.hint("mend that, or pass --no-sandbox")),
            Some(Err(error)) => {
                context.ui.warn(format_args!("shell commands run on this machine, since {}", error.message))
            }
            None => context
                .ui
                .notice("Shell commands run on this machine: there is no sandbox. `zyra sandbox` says how to get one."),
        }
        Ok(None)
    }

    fn open_sandbox(&self, named: Option<&crate::sandbox::Settings>) -> Result<Box<dyn Runner>> {
        let (context, loaded) = (&self.place.work, self.place.project.as_ref());
        loaded.map(|loaded| loaded.allow_sandbox(named, context)).transpose()?;
        let assets = loaded.and_then(|loaded| loaded.project.assets.clone());
        let projects = loaded.map(|it| &it.root).into_iter().chain([&self.place.base.cwd]).cloned().collect();
        let mounts =
            Mounts { assets, projects, read_only: self.recipes(), is_for_agent: true, ..Mounts::new(&context.cwd) };
        let settings = named.cloned().unwrap_or_default().merged_over(&sandbox::defaults(context)?);
        sandbox::runner(&self.flags.sandbox.over(&settings), &mounts, context)
    }

    pub(super) fn team(&self) -> Result<Team<'_>> {
        let Some(project) = self.place.project.as_ref().map(|loaded| &loaded.project) else {
            return Ok(Team::default());
        };
        let member = |&(agent, model): &(&Profile, usize)| {
            let targets = agent.handoffs.iter().map(|&index| &project.agents[index]);
            let targets: Vec<_> = targets.map(|it| (it.name.clone(), it.description.clone())).collect();
            let handoff = (!targets.is_empty()).then(|| handoff::tool(targets));
            let skills = (!agent.skills.is_empty()).then(|| use_skill::tool(agent.skills.clone()));
            let runner = self.sandbox(Some(agent))?;
            Ok(Member {
                name: agent.name.clone(),
                provider: self.models[model].1.as_ref(),
                temperature: self.flags.temperature.or(agent.model.temperature),
                max_tokens: self.flags.max_tokens.or(agent.model.max_tokens),
                instructions: crate::agent::prompt::role(project, agent, runner.is_some()),
                runner,
                tools: agent.tools.clone(),
                own_tools: handoff.into_iter().chain(skills).collect(),
            })
        };
        self.agents.iter().map(member).collect::<Result<_>>().map(Team::new)
    }
}
