//! `zyra agent check`.

use std::path::PathBuf;

use serde_json::json;

use super::models::Partner;
use crate::agent::project::{FILE_NAME, Fault, Profile, Severity};
use crate::cli::agents::{self, Loaded};
use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Error, Kind, Result, provider, sandbox};
use crate::sandbox::{Engine, Settings};
use crate::text::display::count;

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra agent check\n  zyra agent check reports --strict --json")]
pub(super) struct Args {
    /// The project's folder or name [default: the nearest folder with an agents.yaml]
    #[arg(value_name = "PROJECT", conflicts_with = "project")]
    name: Option<PathBuf>,
    #[command(flatten)]
    project: agents::Flag,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result {
    let flag = agents::Flag { project: args.name.or(args.project.project) };
    let loaded = Loaded::read(&flag.require(context)?, context)?;
    let faults = faults(&loaded, &super::place::base(&flag, context)?)?;
    let errors = faults.iter().filter(|fault| fault.severity == Severity::Error).count();
    let is_valid = errors == 0 && (!args.strict || faults.is_empty());
    let agents = &loaded.project.agents;
    if args.json {
        let agent = |it: &Profile| {
            json!({
                "name": it.name, "tools": it.tools.builtin(), "sandbox": it.sandbox.as_ref().map(|it| it.engine()),
                "skills": it.skills.iter().map(|skill| &skill.name).collect::<Vec<_>>(),
                "handoffs": it.handoffs.iter().map(|&index| &agents[index].name).collect::<Vec<_>>(),
            })
        };
        let (path, agents) = (loaded.root.to_string_lossy(), agents.iter().map(agent).collect::<Vec<_>>());
        context.ui.json(&json!({ "valid": is_valid, "path": path, "agents": agents, "faults": faults }))?;
    } else {
        for fault in &faults {
            let label = match fault.severity {
                Severity::Error => Line::styled(Tone::Danger, "error: "),
                Severity::Warning => Line::styled(Tone::Warning, "warning: "),
            };
            context.ui.show(&label.join(Line::word(format_args!("{FILE_NAME}: {fault}"))))?;
        }
        let (agents, warnings) = (count(agents.len(), "agent"), count(faults.len() - errors, "warning"));
        context.ui.notice(format_args!("{agents}, {}, {warnings}.", count(errors, "error")));
    }
    if is_valid { Ok(()) } else { Err(Error::silent(Kind::Project)) }
}

fn missing_engine(settings: &Settings, context: &Context) -> Result<Option<String>> {
    let engine = settings.merged_over(&sandbox::defaults(context)?).engine();
    let program = if engine == Engine::Podman { "podman" } else { "bwrap" };
    Ok(which::which(program).is_err().then(|| format!("{engine} is not installed; `zyra sandbox status` says how")))
}

/// The file's own faults, and then what would stop a run on this machine.
fn faults(loaded: &Loaded, context: &Context) -> Result<Vec<Fault>> {
    let (project, mut faults) = (&loaded.project, loaded.project.faults.clone());
    faults.extend(agents::skills(&context.at(&loaded.root)).1.iter().map(|cause| Fault::error("", cause)));
    if project.errors().next().is_some() {
        return Ok(faults);
    }
    for (index, agent) in project.agents.iter().enumerate() {
        let key = |name: &str| format!("agents[{index}].{name}");
        let obstacle = Partner::of(agent, &provider::Flags::default(), context)?.obstacle();
        faults.extend(obstacle.map(|cause| Fault::warning(key("model"), cause)));
        match agent.sandbox.as_ref().filter(|_| agent.has_shell()) {
            Some(settings) => {
                faults.extend(missing_engine(settings, context)?.map(|it| Fault::warning(key("sandbox"), it)))
            }
            None if agent.has_shell() && project.assets.is_some() => {
                faults.push(Fault::warning(key("sandbox"), "it has none, so its shell commands can change the assets"));
            }
            None => {}
        }
    }
    let usual = provider::Choice::needing_model(&provider::Flags::default(), context)?.provider.value;
    let needs_trust = |agent: &Profile| {
        agent.model.provider.as_ref().is_some_and(|name| *name != usual && name != provider::MOCK)
            || agent.has_shell() && loaded.allow_sandbox(agent.sandbox.as_ref(), context).is_err()
    };
    if !loaded.is_trusted() && project.agents.iter().any(needs_trust) {
        faults.push(Fault::warning("", "its models and sandbox settings count only after `zyra trust`"));
    }
    Ok(faults)
}
