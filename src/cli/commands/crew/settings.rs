//! What the flags and the `crew` section of the config file make of a worker.

use std::num::NonZeroU32;

use super::args::WorkerFlags;
use crate::cli::agents::Loaded;
use crate::cli::provider::{self, Choice};
use crate::cli::{Context, Error, Result};
use crate::crew::Order;
use crate::crew::executor::Kind;
use crate::crew::session::{Permission, Sandbox, Worker, spelling};
use crate::crew::worktree::Checkout;

const TIMEOUT: u32 = 3600;

/// Flags, then the environment, then this `provider` and `model` from the `crew` section, then the file's general ones.
pub(super) fn choose(
    flags: &provider::Flags,
    provider: &Option<String>,
    model: &Option<String>,
    context: &Context,
) -> Result<Choice> {
    if let Some(name) = provider.as_ref().filter(|name| !provider::names().contains(&&*name.trim().to_lowercase())) {
        return Err(Error::settings(&context.config_path(), format_args!("unknown provider `{name}` under `crew`"))
            .hint(format_args!("choose one of {}", provider::names().join(", "))));
    }
    let chosen = flags.provider.clone().or_else(|| context.env().get("ZYRA_LLM_PROVIDER"));
    let meant_for = provider.as_ref().or(context.config()?.provider.as_ref());
    let fits = chosen.as_ref().zip(meant_for).is_none_or(|(chosen, meant)| chosen.eq_ignore_ascii_case(meant.trim()));
    let model = model.clone().filter(|_| fits && context.env().get("ZYRA_LLM_MODEL").is_none());
    let provider = flags.provider.clone().or(provider.clone().filter(|_| chosen.is_none()));
    Choice::needing_model(
        &provider::Flags { provider, model: flags.model.clone().or(model), effort: flags.effort },
        context,
    )
}

/// Where workers work, unless a flag says.
#[derive(Clone, Copy)]
pub(super) enum Usual {
    InPlace,
    /// In place if git tracks nothing of the folder.
    WorktreeIfTracked,
    Worktree,
}

/// What the flags order, and the worker's model if we provide it. All that would fail each worker fails here.
pub(super) fn order(flags: &WorkerFlags, usual: Usual, context: &Context) -> Result<(Order, Option<Choice>)> {
    let config = &context.config()?.crew;
    let given = flags.dir.as_ref().map_or_else(
        || context.cwd.clone(),
        |dir| match dir.strip_prefix("~") {
            Ok(rest) => context.home.join(rest),
            Err(_) => context.cwd.join(dir),
        },
    );
    let folder = given.canonicalize().ok().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| Error::usage(format_args!("{} is not a folder", given.display())))?;
    let context = &context.at(&folder);

    let (executor, sandbox) = (flags.executor.unwrap_or(config.executor), flags.sandbox.or(config.sandbox));
    let (choice, provider, model) = match executor {
        Kind::Agent => {
            let model = config.model.clone().filter(|_| config.executor == executor);
            let choice = choose(&flags.model, &config.provider, &model, context)?;
            let is_chosen = flags.model.provider.is_some() || config.provider.is_some();
            if project_names_model(context)? && !is_chosen {
                // The agent settles it, and asks for trust where that is needed.
                (Some(choice), None, flags.model.model.clone().or(model))
            } else {
                choice.require(context)?;
                let (provider, model) = (choice.name().to_owned(), choice.model_name().map(str::to_owned));
                (Some(choice), Some(provider), model)
            }
        }
        Kind::Codex => {
            check_codex(flags, sandbox)?;
            (None, None, flags.model.model.clone().or(config.model.clone().filter(|_| config.executor == executor)))
        }
    };
    let usual_permission = if sandbox.is_some() { Permission::Auto } else { Permission::Edits };
    let worker = Worker {
        executor,
        provider,
        model,
        effort: flags.model.effort.as_ref().map(spelling),
        permission: flags.permission.or(config.permission).unwrap_or(usual_permission),
        sandbox,
        max_turns: flags.max_turns.or(config.max_turns).map(NonZeroU32::get),
        timeout: flags.timeout.or(config.timeout).map_or(TIMEOUT, NonZeroU32::get),
    };

    let wants_worktree = match usual {
        _ if flags.worktree || flags.no_worktree => flags.worktree,
        Usual::InPlace => false,
        Usual::WorktreeIfTracked if Checkout::lacks(&folder) => {
            context.ui.notice("Nothing of this folder is committed, so the worker works in it and not in a worktree.");
            false
        }
        Usual::WorktreeIfTracked | Usual::Worktree => true,
    };
    let checkout = wants_worktree.then(|| Checkout::find(&folder)).transpose();
    let checkout =
        checkout.map_err(|error| Error::usage(error).hint("--no-worktree works in the folder itself"))?.flatten();
    match &checkout {
        None if flags.worktree => {
            return Err(Error::usage(format_args!(
                "a worktree needs a git repository, and {} is in none",
                folder.display()
            )));
        }
        Some(checkout) if checkout.is_dirty()? => {
            context.ui.notice("A worktree starts from your last commit, without your uncommitted changes.");
        }
        _ => {}
    }
    Ok((Order { folder, checkout, worker }, choice))
}

/// Whether the folder has an `agents.yaml` that chooses a model. One with faults is an error.
fn project_names_model(context: &Context) -> Result<bool> {
    let loaded = context.project().agents_root().map(|root| Loaded::valid(root, context)).transpose()?;
    let mut agents = loaded.iter().flat_map(|loaded| &loaded.project.agents);
    Ok(agents.any(|agent| agent.model.provider.is_some() || agent.model.model.is_some()))
}

fn check_codex(flags: &WorkerFlags, sandbox: Option<Sandbox>) -> Result {
    if flags.model.provider.is_some() || flags.max_turns.is_some() {
        return Err(
            Error::usage("codex takes no provider and no --max-turns from us").hint("set it up in its own config.toml")
        );
    } else if let Some(named) = sandbox.filter(|sandbox| *sandbox != Sandbox::Auto) {
        return Err(Error::usage(format_args!("codex has its own sandbox, and cannot be put in {}", spelling(&named))));
    }
    find_codex().map(drop)
}

pub(in crate::cli) fn find_codex() -> Result<std::path::PathBuf> {
    which::which("codex").map_err(|_| {
        Error::usage("there is no program `codex` on PATH").hint("install it with `npm install -g @openai/codex`")
    })
}
