//! Putting an agent together from the flags, the settings and the folder.

use std::path::{Path, PathBuf};

use super::args::{Flags, Format};
use super::console::Console;
use super::place::Place;
use super::sessions;
use super::team::Roster;
use crate::agent::attach::Attachment;
use crate::agent::detail::Detail;
use crate::agent::hooks::Moment;
use crate::agent::policy::{Mode, Rule};
use crate::agent::session::{Session, Stored};
use crate::agent::settings::Settings;
use crate::agent::skills::{Skill, Skills};
use crate::agent::tools::{self, Class, web_search::Engine};
use crate::agent::{self, Agent, Job, Limits, Outcome, Setup, Tethered, Workspace, prompt};
use crate::cli::commands::{mcp, undo};
use crate::cli::provider::Choice;
use crate::cli::traces::Tracer;
use crate::cli::{Context, Error, Kind, Result, agents, catalog, memory};
use crate::mcp::client::Servers;
use crate::model::ErrorKind;
use crate::sys::files::{self, Access};
use crate::text::redact::Secrets;
use crate::tools::Failure;
use crate::tools::plan::Planning;

const SETTINGS: &str = "settings.json";
pub(in crate::cli) const CONTEXT_TOKENS: usize = 80_000;
pub(in crate::cli) const LOCAL_CONTEXT_TOKENS: usize = 24_000;

/// An agent with all that a command needs around it.
pub(super) struct Desk<'a> {
    pub(super) agent: Agent<'a>,
    pub(super) console: Console<'a>,
    pub(super) servers: &'a Servers,
    pub(super) settings: &'a Settings,
    pub(super) flags: &'a Flags,
    pub(super) context: &'a Context,
    /// Supplies the keys.
    pub(super) base: &'a Context,
    project: Option<&'a Path>,
    roster: &'a Roster<'a>,
    tracer: Option<Tracer>,
    /// What the present conversation is about, for recalling memories.
    pub(super) first_request: String,
}

/// Runs `work` between the session's first and last hooks.
pub(super) fn with_agent(
    flags: &Flags,
    format: Format,
    context: &Context,
    work: impl FnOnce(&mut Desk<'_>) -> Result,
) -> Result {
    let place = Place::find(&flags.place, context)?;
    let (base, context) = (&place.base, &place.work);
    let resumed = sessions::resume(flags, base)?;
    let roster = Roster::gather(&place, flags, resumed.as_ref().and_then(|(_, stored)| stored.agent.as_deref()))?;
    let (choice, provider) = &roster.models[0];
    let (session, stored) = resumed.unwrap_or_else(|| {
        (Session::new(&sessions::folder(base), provider.name(), provider.model()), Stored::default())
    });
    let mut settings = settings(&[base, context])?;
    settings.allow_hosts.extend(flags.allow_host.iter().cloned());
    let mut workspace = Workspace::new(&context.cwd, &context.home, &context.state, settings.permissions.clone());
    workspace.secrets = secrets(roster.models.iter().map(|(choice, _)| choice), &[base, context])?;
    workspace.assets = place.project.as_ref().and_then(|loaded| loaded.project.assets.clone());
    workspace.recipes = roster.recipes();
    let sandbox = if place.project.is_none() { roster.sandbox(None)? } else { None };
    let servers = mcp::registry::connect(&mut workspace.secrets, base)?;
    for (name, cause) in &servers.failed {
        context.ui.warn(format_args!("the MCP server {name} is left out: {cause}"));
    }

    let memory = memory::open(context)?;
    let search = Engine { exa_key: base.env().get("EXA_API_KEY"), url: base.env().get("ZYRA_SEARCH_URL") };
    let planning = || {
        let catalog = catalog::load(&flags.selection, context).map_err(|error| Failure(error.message))?;
        let workspace = crate::plan::Workspace::new(&context.cwd).with_home(&context.home);
        Ok(Planning {
            catalog: catalog.into(),
            workspace,
            provider: None,
            memory: memory.clone(),
            undo: undo::store(context),
            spelling: context.ui.spelling(),
        })
    };
    let mut tools = tools::basic(&workspace, &settings.allow_hosts, &search);
    tools.push(tools::shared::plan_command(&planning));
    tools.extend(tools::shared::graph(&workspace).chain(tools::shared::memory(&memory)));
    tools.extend(tools::mcp::tools(&servers.connected));
    let names_no_tool = |rule: &&Rule| !tools.iter().any(|tool| rule.is_for(tool.name()));
    for rule in settings.permissions.deny.iter().filter(names_no_tool).cloned().map(String::from) {
        if !rule.starts_with("mcp__") {
            context.ui.warn(format_args!("the deny rule {rule} names no tool"));
        }
    }

    tools.retain(|tool| !flags.read_only || tool.class != Class::Changes);

    let (team, tracer, is_sandboxed) = (roster.team()?, Tracer::find(base)?, sandbox.is_some());
    let usual_tokens = if choice.is_local() { LOCAL_CONTEXT_TOKENS } else { CONTEXT_TOKENS };
    let context_tokens = flags.context_tokens.unwrap_or(usual_tokens);
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let withheld = agent::secrets::withheld(names, &settings.allow_env);
    let setup = Setup {
        provider: provider.as_ref(),
        runner: sandbox.unwrap_or_else(|| Box::new(Tethered { withheld })),
        is_sandboxed,
        workspace: &workspace,
        tools,
        hooks: settings.hooks.clone(),
        mode: if flags.plan { Mode::Plan } else { flags.permission },
        limits: Limits { turns: flags.max_turns, budget: flags.token_budget, context_tokens },
        temperature: flags.temperature,
        max_tokens: flags.max_tokens,
        undo: undo::store(context),
        cancel: context.interrupt(),
    };
    let mut desk = Desk {
        agent: Agent::new(setup, session, stored.transcript).with_team(team),
        console: Console::new(format, flags.include_reasoning, &workspace.secrets, context),
        servers: &servers,
        settings: &settings,
        flags,
        context,
        base,
        project: place.project.as_ref().map(|loaded| loaded.root.as_path()),
        roster: &roster,
        tracer,
        first_request: stored.title,
    };
    desk.contain_auto()?;
    desk.agent.announce(Moment::SessionStart, None, &mut desk.console);
    let result = work(&mut desk);
    desk.agent.announce(Moment::SessionEnd, None, &mut desk.console);
    result
}

impl Desk<'_> {
    /// Hands the agent a request, which is the arguments of `skill` where there is one.
    pub(super) fn ask(&mut self, request: &str, skill: Option<&Skill>) -> Outcome {
        if skill.is_some_and(|skill| skill.is_read_only) {
            self.agent.setup.mode = Mode::Plan;
        }
        for attachment in Attachment::mentioned_in(request, self.agent.setup.workspace, &mut self.console) {
            match attachment {
                Ok(attachment) => self.agent.attach(attachment, &mut self.console),
                Err(cause) => self.context.ui.warn(cause),
            }
        }
        let request = skill.map_or_else(|| request.to_owned(), |skill| skill.prompt(request));
        if self.first_request.is_empty() {
            self.first_request.clone_from(&request);
        }
        let topic = [&request, &self.first_request].map(|text| crate::text::display::head(text, 1000)).join("\n");
        let memories = memory::for_prompt(&topic, self.context);
        let extra = self.flags.system.as_deref().unwrap_or_default();
        let (system, warnings) = prompt::system(self.agent.setup.workspace, self.agent.setup.mode, &memories, extra);
        warnings.iter().for_each(|warning| self.context.ui.warn(warning));
        let system = system + &prompt::sandbox(self.agent.setup.is_sandboxed);
        let job = Job { system, allowed_tools: skill.and_then(|skill| skill.allowed_tools.clone()) };
        if let Some(skill) = skill {
            self.agent.note(Detail::Skill { name: skill.name.clone() }, &mut self.console);
        }
        let outcome = self.agent.prompt(&request, &job, &mut self.console);
        if let Some(tracer) = &self.tracer {
            tracer.send_run(&self.agent.session, None, self.context);
        }
        outcome
    }

    /// Moves the shell into a sandbox once nobody is asked about its commands. It stays there.
    pub(super) fn contain_auto(&mut self) -> Result {
        if self.agent.setup.mode == Mode::Auto
            && !self.agent.is_sandboxed_throughout()
            && let Some(runner) = self.roster.sandbox_for_auto()?
        {
            (self.agent.setup.runner, self.agent.setup.is_sandboxed) = (runner, true);
        }
        Ok(())
    }

    /// Read anew each time, so that a skill can be edited during a chat.
    pub(super) fn skills(&self) -> Skills {
        let (skills, faults) = agents::skills(&self.context.at(self.project.unwrap_or(&self.context.cwd)));
        faults.iter().for_each(|fault| self.context.ui.warn(fault));
        skills
    }
}

/// The name and the rest of `/name rest`. A path such as `/etc/hosts` is not one.
pub(super) fn slash_command(line: &str) -> Option<(&str, &str)> {
    let line = line.trim().strip_prefix('/')?;
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (!name.contains('/')).then(|| (name, rest.trim()))
}

/// The model's last words, or why there are none.
pub(in crate::cli) fn answer(outcome: Outcome) -> Result<String> {
    let limit = |what: &str, flag: &str| {
        Error::failed(format_args!("the agent stopped at its limit of {what}"))
            .hint(format_args!("tell it to go on (after `agent run`, with --continue), or raise {flag}"))
    };
    match outcome {
        Outcome::Done(answer) => Ok(answer),
        Outcome::TurnLimit => Err(limit("turns", "--max-turns")),
        Outcome::TokenLimit => Err(limit("tokens", "--token-budget")),
        Outcome::Interrupted => Err(Error::silent(Kind::Interrupted)),
        Outcome::Blocked(reason) => Err(Error::failed(reason)),
        Outcome::Failed(error) if error.kind() == ErrorKind::Truncated => {
            Err(Error::from(error).hint("raise --max-tokens, or tell it to go on in smaller steps"))
        }
        Outcome::Failed(error) => Err(error.into()),
    }
}

/// A file that cannot be read is an error, since going on would drop its deny rules.
pub(in crate::cli) fn settings(places: &[&Context]) -> Result<Settings> {
    let (context, mut all) = (places[0], Settings::default());
    let mut paths = vec![(context.state.join(SETTINGS), true)];
    paths.extend(places.iter().filter_map(|place| Some((place.project().setting(SETTINGS)?, false))));
    paths.dedup();
    for (path, is_users) in paths {
        let Some(file) = context.project().read(&path)? else { continue };
        let (settings, unknown) = Settings::parse(&file.text).map_err(|error| Error::settings(&file.path, error))?;
        let path = file.path.display();
        unknown.iter().for_each(|key| context.ui.warn(format_args!("{path}: unknown key `{key}` is ignored")));
        if all.add(settings, is_users || file.trusted) {
            context
                .ui
                .warn(format_args!("only the deny rules of {path} count until you review it and run `zyra trust`"));
        }
    }
    Ok(all)
}

/// Adds allow rules to the project's settings, which stay trusted. A file that is not trusted is left alone.
pub(super) fn save_rules(rules: &[Rule], context: &Context) -> Result<PathBuf> {
    let project = context.project();
    let path = project.setting(SETTINGS).unwrap_or_else(|| context.project_folder().join(".zyra").join(SETTINGS));
    let old = project.read(&path)?;
    if old.as_ref().is_some_and(|file| !file.trusted) && path != context.state.join(SETTINGS) {
        return Err(Error::settings(&path, "review it and run `zyra trust` first"));
    }
    let text = Settings::with_allowed(old.as_ref().map_or("", |file| &file.text), rules)
        .map_err(|error| Error::settings(&path, error))?;
    files::write_atomic(&path, &text, Access::Shared).map_err(|error| Error::file("write", &path, error))?;
    project.trust_text(&path, &text).map(|()| path)
}

/// The values that no prompt or session may hold: the model's key, and the secrets in the environment and the folders' files.
pub(in crate::cli) fn secrets<'a>(
    choices: impl IntoIterator<Item = &'a Choice>,
    places: &[&Context],
) -> Result<Secrets> {
    let keys = choices.into_iter().filter_map(|choice| choice.key(places[0]).transpose());
    let keys = keys.map(|key| key.map(|key| key.secret)).collect::<Result<Vec<_>>>()?;
    // A crew's worktree has its `.env` in the user's own checkout.
    let mut folders: Vec<_> = places.iter().flat_map(|place| [place.cwd.clone(), place.project_folder()]).collect();
    folders.sort();
    folders.dedup();
    Ok(agent::secrets::gather(places[0].env().variables(), &keys, &folders))
}
