//! `zyra sandbox`.

mod status;
mod storage;

use std::path::PathBuf;

use serde_json::json;

pub(super) use self::status::{Standing, bubblewrap_standing, podman_standing, rehearsal_standing};
use crate::cli::agents::{self, Loaded, registry};
use crate::cli::sandbox::{self, Flag};
use crate::cli::{Context, Error, Result};
use crate::sandbox::podman::{Image, Podman};
use crate::sandbox::{Engine, Mounts, Settings};

/// Look at the sandbox, prepare it ahead of a run, or clean up after it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra sandbox
  zyra sandbox up --image docker.io/library/python:3.13-slim
  zyra sandbox clean")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    project: agents::Flag,
    /// Use the settings of this agent of the project [default: the first with a sandbox]
    #[arg(long, global = true, value_name = "NAME")]
    agent: Option<String>,
    /// Use this engine, whatever the settings say
    #[arg(long, global = true, ignore_case = true)]
    engine: Option<Engine>,
    /// Use this container image, whatever the settings say
    #[arg(long, global = true, value_name = "NAME")]
    image: Option<String>,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Show the settings, and what is installed, pulled and running
    #[command(after_help = "Examples:\n  zyra sandbox status --json")]
    Status,
    /// Get the image if it is missing, and prove that the sandbox starts
    #[command(after_help = "Examples:\n  zyra sandbox up --project reports")]
    Up,
    /// Pull the image again, or build it afresh from its Dockerfile
    #[command(after_help = "Examples:\n  zyra sandbox pull")]
    Pull,
    /// Remove the containers that this program made
    #[command(after_help = "Examples:\n  zyra sandbox clean --all")]
    Clean {
        /// Also remove the images that it built and the containers' home folders
        #[arg(long)]
        all: bool,
    },
    /// Show the disk space that Podman and each project's sandbox take
    #[command(after_help = "Examples:\n  zyra sandbox disk")]
    Disk,
}

/// What the commands work on.
struct Scope {
    settings: Settings,
    workspace: PathBuf,
    /// The name and the folder of each known project.
    projects: Vec<(String, PathBuf)>,
}

fn scope(args: &Args, context: &Context) -> Result<Scope> {
    let flag = Flag { sandbox: Some(args.engine), image: args.image.clone() };
    let projects =
        registry::read(context)?.into_iter().map(|root| (registry::name(&root).into_owned(), root)).collect();
    let mut settings = sandbox::defaults(context)?;
    // `clean` is the way out of a bad state, so no project may stand in its way.
    let root = match (&args.action, &args.agent) {
        (Some(Action::Clean { .. }), _) => None,
        (_, Some(_)) => Some(args.project.require(context)?),
        (_, None) => args.project.root(context)?,
    };
    if let Some(loaded) = root.map(|root| Loaded::valid(&root, context)).transpose()? {
        let project = &loaded.project;
        let block = match &args.agent {
            Some(name) => project.agents[project.find(name).map_err(Error::failed)?].sandbox.as_ref(),
            None => project.agents.iter().find_map(|agent| agent.sandbox.as_ref()),
        };
        if matches!(args.action, Some(Action::Up | Action::Pull)) {
            loaded.allow_sandbox(block, context)?;
        }
        settings = block.cloned().unwrap_or_default().merged_over(&settings);
    }
    Ok(Scope { settings: flag.over(&settings), workspace: context.cwd.clone(), projects })
}

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    scope(&args, context).and_then(|scope| match args.action {
        None | Some(Action::Status) => status::show(&scope, args.json, context),
        Some(Action::Up) => up(&scope, args.json, context),
        Some(Action::Pull) => pull(&scope.settings, args.json, context),
        Some(Action::Clean { all }) => storage::clean(all, args.json, context),
        Some(Action::Disk) => storage::disk(&scope, args.json, context),
    })
}

fn up(scope: &Scope, json: bool, context: &Context) -> Result {
    let (engine, mounts) = (scope.settings.engine(), Mounts { is_for_agent: true, ..Mounts::new(&scope.workspace) });
    drop(sandbox::runner(&scope.settings, &mounts, context)?);
    let image = (engine == Engine::Podman).then(|| Image::of(&scope.settings)).transpose()?.map(|image| image.name);
    if json {
        return context.ui.json(&json!({"engine": engine, "image": image, "ready": true}));
    }
    let image = image.map(|image| format!(" with {image}")).unwrap_or_default();
    context.ui.print(format_args!("The sandbox is ready: {engine}{image}."))
}

fn pull(settings: &Settings, json: bool, context: &Context) -> Result {
    sandbox::check(settings)?;
    if settings.engine() == Engine::Bubblewrap {
        return Err(Error::usage("the sandbox is bubblewrap, which has no image")
            .hint("name one with --image, or with `image` or `build` in the settings"));
    }
    let (podman, image) = (Podman::find()?, Image::of(settings)?);
    podman.start_machine(settings)?;
    sandbox::fetch(&image, &podman, true, context)?;
    if json {
        return context.ui.json(&json!({"image": image.name, "id": image.id(&podman), "built": image.is_built()}));
    }
    context.ui.print(image.name)
}
