//! `zyra agent init`. It never replaces a file.

use std::path::PathBuf;

use serde_json::json;

use crate::agent::project::FILE_NAME;
use crate::cli::agents::registry;
use crate::cli::provider::{self, Choice};
use crate::cli::{Context, Error, Result};
use crate::sys::files::{self, Access};

const FILES: [(&str, &str); 6] = [
    ("INSTRUCTIONS.md", include_str!("INSTRUCTIONS.md")),
    ("agents/prompts/default.md", include_str!("default.md")),
    ("agents/prompts/reviewer.md", include_str!("reviewer.md")),
    ("assets/README.md", include_str!("assets.md")),
    ("sandbox/Dockerfile", include_str!("Dockerfile")),
    (".zyra/sessions/.gitignore", "*\n"),
];
const CONTAINER: [&str; 3] = ["build:", "  dockerfile: sandbox/Dockerfile", "persist: true"];

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra agent init\n  zyra agent init reports --provider ollama --model qwen3")]
pub(super) struct Args {
    /// The project's folder [default: the working folder]
    dir: Option<PathBuf>,
    #[command(flatten)]
    model: provider::Flags,
    /// Run shell commands in a container built from the Dockerfile [default: bubblewrap on Linux]
    #[arg(long)]
    podman: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let file = include_str!("agents.yaml")
        .replace("{sandbox}", &sandbox(args.podman || !cfg!(target_os = "linux")))
        .replace("{models}", &models(&args.model, context)?);
    let folder = context.cwd.join(args.dir.clone().unwrap_or_default());
    let root = files::create_folder(&folder, Access::Shared).and_then(|()| folder.canonicalize());
    let root = root.map_err(|error| Error::file("create", &folder, error))?;
    crate::sandbox::remove_leftovers(&root);
    if root.join(FILE_NAME).symlink_metadata().is_ok() {
        let refusal = Error::failed(format_args!("{} has an {FILE_NAME} already", root.display()));
        return Err(refusal.hint("`zyra agent check` checks it"));
    }
    let (mut created, mut kept) = (Vec::new(), Vec::new());
    // agents.yaml comes last, so that a failed run can be repeated.
    for (name, content) in FILES.into_iter().chain([(FILE_NAME, file.as_str())]) {
        let path = root.join(name);
        if path.symlink_metadata().is_ok() {
            kept.push(name);
        } else {
            files::write_atomic(&path, content, Access::Shared).map_err(|error| Error::file("write", &path, error))?;
            created.push(name);
        }
    }
    // A Dockerfile that was there before is a stranger's until the user says otherwise.
    if !kept.contains(&"sandbox/Dockerfile") {
        context
            .project()
            .trust_text(&root.join(FILE_NAME), &file)
            .unwrap_or_else(|error| context.ui.warn(error.message));
    }
    registry::add(&root, context);
    if args.json {
        return context.ui.json(&json!({ "path": root.to_string_lossy(), "created": created, "kept": kept }));
    }
    created.iter().try_for_each(|name| context.ui.print(format_args!("created  {name}")))?;
    kept.iter().try_for_each(|name| context.ui.print(format_args!("kept     {name}")))?;
    context.ui.notice(format_args!("Next, in {}: `zyra agent check`, then `zyra agent chat`.", root.display()));
    Ok(())
}

fn models(flags: &provider::Flags, context: &Context) -> Result<String> {
    let choice = Choice::needing_model(flags, context)?;
    if choice.is_offline() {
        return Ok("# models:\n#   main:\n#     provider: ollama\n#     model: qwen3\n# model: main".to_owned());
    }
    // A JSON string is a YAML string, whatever it holds.
    let model = choice.model_name().map(|name| format!("\n    model: {}", json!(name))).unwrap_or_default();
    let effort = flags.effort.map(|effort| format!("\n    effort: {}", effort.as_str())).unwrap_or_default();
    Ok(format!("models:\n  main:\n    provider: {}{model}{effort}\nmodel: main", choice.name()))
}

fn sandbox(is_podman: bool) -> String {
    let (mark, lead) =
        if is_podman { ("", "") } else { ("# ", "  # With these lines, Podman takes the place of bubblewrap:\n") };
    format!("  network: false\n{lead}{}", CONTAINER.map(|line| format!("  {mark}{line}")).join("\n"))
}
