//! Putting an agent together from the flags, the settings and the folder.

use super::args::{Flags, Format};
use super::console::Console;
use super::sessions;
use crate::agent::hooks::Moment;
use crate::agent::policy::Mode;
use crate::agent::settings::Settings;
use crate::agent::skills::{Skill, Skills};
use crate::agent::tools::{self, web_search::Engine};
use crate::agent::{Agent, Job, Limits, Outcome, Setup, Workspace, prompt};
use crate::cli::commands::{mcp, undo};
use crate::cli::provider::{self, Choice};
use crate::cli::{Context, Error, Kind, Result, catalog, memory};
use crate::mcp::client::Servers;
use crate::pipeline::HostRunner;
use crate::text::redact::{self, Secrets};
use crate::tools::Failure;
use crate::tools::plan::Planning;

const SETTINGS: &str = "settings.json";
const CONTEXT_TOKENS: usize = 80_000;
const LOCAL_CONTEXT_TOKENS: usize = 24_000;
/// A shorter value is too likely to be an ordinary word in code as well.
const SHORTEST_SECRET: usize = 8;

/// An agent with all that a command needs around it.
pub(super) struct Desk<'a> {
    pub(super) agent: Agent<'a>,
    pub(super) console: Console<'a>,
    pub(super) servers: &'a Servers,
    pub(super) settings: &'a Settings,
    pub(super) flags: &'a Flags,
    pub(super) context: &'a Context,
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
    let model = provider::Flags { effort: flags.model.effort.or(flags.reasoning_effort), ..flags.model.clone() };
    let choice = Choice::resolve(&model, context)?;
    let provider = choice.require(context)?;
    let mut settings = settings(context)?;
    settings.allow_hosts.extend(flags.allow_host.iter().cloned());
    let (session, stored) = sessions::open(flags, provider.as_ref(), context)?;
    let mut workspace = Workspace::new(&context.cwd, &context.home, &context.state, settings.permissions.clone());
    workspace.secrets = secrets(&choice, context)?;
    let servers = mcp::registry::connect(&mut workspace.secrets, context)?;
    for (name, cause) in &servers.failed {
        context.ui.warn(format_args!("the MCP server {name} is left out: {cause}"));
    }

    let memory = memory::open(context)?;
    let search = Engine { exa_key: context.env().get("EXA_API_KEY"), url: context.env().get("ZYRA_SEARCH_URL") };
    let planning = || {
        let catalog = catalog::load(&flags.selection, context).map_err(|error| Failure(error.message))?;
        let workspace = crate::plan::Workspace::new(&context.cwd).with_home(&context.home);
        Ok(Planning { catalog, workspace, provider: None, memory: memory.clone() })
    };
    let mut tools = tools::basic(&workspace, &settings.allow_hosts, &search);
    tools.push(tools::shared::plan_command(&planning));
    tools.extend(tools::shared::graph(&workspace).chain(tools::shared::memory(&memory)));
    tools.extend(tools::mcp::tools(&servers.connected));
    let names_no_tool = |rule: &&crate::agent::policy::Rule| !tools.iter().any(|tool| rule.is_for(tool.name()));
    for rule in settings.permissions.deny.iter().filter(names_no_tool).cloned().map(String::from) {
        if !rule.starts_with("mcp__") {
            context.ui.warn(format_args!("the deny rule {rule} names no tool"));
        }
    }

    let usual_tokens = if choice.name() == "ollama" { LOCAL_CONTEXT_TOKENS } else { CONTEXT_TOKENS };
    let context_tokens = flags.context_tokens.unwrap_or(usual_tokens);
    let setup = Setup {
        provider: provider.as_ref(),
        runner: Box::new(HostRunner::default()),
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
        agent: Agent::new(setup, session, stored.transcript),
        console: Console::new(format, flags.include_reasoning, &workspace.secrets, context),
        servers: &servers,
        settings: &settings,
        flags,
        context,
        first_request: stored.title,
    };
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
        let request = skill.map_or_else(|| request.to_owned(), |skill| skill.prompt(request));
        if self.first_request.is_empty() {
            self.first_request.clone_from(&request);
        }
        let topic = [&request, &self.first_request].map(|text| crate::text::display::head(text, 1000)).join("\n");
        let memories = memory::for_prompt(&topic, self.context);
        let extra = self.flags.system.as_deref().unwrap_or_default();
        let (system, warnings) = prompt::system(self.agent.setup.workspace, self.agent.setup.mode, &memories, extra);
        warnings.iter().for_each(|warning| self.context.ui.warn(warning));
        let job = Job { system, allowed_tools: skill.and_then(|skill| skill.allowed_tools.clone()) };
        self.agent.prompt(&request, &job, &mut self.console)
    }

    /// Read anew each time, so that a skill can be edited during a chat.
    pub(super) fn skills(&self) -> Skills {
        let own = self.context.project().place_for("skills");
        let root = own.ancestors().nth(2).unwrap_or(&self.context.cwd).join("skills");
        let mut folders = vec![self.context.state.join("skills"), own.clone(), root, self.context.cwd.join("skills")];
        folders.dedup();
        let (skills, faults) = Skills::load(&folders);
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
pub(super) fn answer(outcome: Outcome) -> Result<String> {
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
        Outcome::Failed(error) => Err(error.into()),
    }
}

/// A file that cannot be read is an error, since going on would drop its deny rules.
fn settings(context: &Context) -> Result<Settings> {
    let (project, mut all) = (context.project(), Settings::default());
    for (path, is_users) in [(Some(context.state.join(SETTINGS)), true), (project.setting(SETTINGS), false)] {
        let Some(file) = path.map(|path| project.read(&path)).transpose()?.flatten() else { continue };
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

/// The values that no prompt or session may hold: the model's key, and the secrets in the environment and `.env`.
fn secrets(choice: &Choice, context: &Context) -> Result<Secrets> {
    let project = context.project();
    // Trusted or not, its values are secret.
    let dotenv = project.read(&project.dotenv()).ok().flatten().map(|file| file.text).unwrap_or_default();
    let variables = context.env().variables().chain(dotenvy::from_read_iter(dotenv.as_bytes()).flatten());
    let mut secrets = Secrets::default();
    for (name, value) in variables {
        let found = if redact::is_secret_name(&name) { vec![value.as_str()] } else { redact::find(&value) };
        found.into_iter().filter(|value| value.len() >= SHORTEST_SECRET).for_each(|value| secrets.add(value));
    }
    choice
        .key(context)?
        .iter()
        .filter(|key| key.secret.len() >= SHORTEST_SECRET)
        .for_each(|key| secrets.add(&key.secret));
    Ok(secrets)
}
