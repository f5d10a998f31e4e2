//! The examinations of our folders, the settings and the toolkit.

use std::process::Command;
use std::time::Duration;

use super::Finding;
use crate::cli::{Context, Error, Kind, Result, catalog};
use crate::sys::process::{self, Ending, Limits};
use crate::text::display;

const VERSION_LIMITS: Limits = Limits { time: Duration::from_secs(30), bytes: 64 << 10 };

pub(super) fn state(context: &Context) -> Result<Vec<Finding>> {
    let existing = context.state.ancestors().find(|folder| folder.exists()).unwrap_or(&context.state);
    tempfile::tempfile_in(existing)
        .map_err(|error| Error::file("write in", existing, error).hint("set ZYRA_HOME to a writable folder"))?;
    Ok(vec![Finding::ok("state", context.state.display())])
}

pub(super) fn config(context: &Context) -> Result<Vec<Finding>> {
    context.config()?;
    let path = context.config_path();
    Ok(vec![Finding::ok("config", format_args!("{}{}", path.display(), if path.exists() { "" } else { " (absent)" }))])
}

pub(super) fn toolkit(context: &Context) -> Result<Vec<Finding>> {
    let program = match crate::cli::toolkit::find_for_certain(context) {
        Err(Error { kind: Kind::Failed, message, hint }) => {
            return Ok(vec![Finding::warning(
                "toolkit",
                format_args!("{message}; planning works without it"),
                hint.unwrap_or_default(),
            )]);
        }
        found => found?,
    };
    let done = process::capture(Command::new(&program).arg("--version"), &[], VERSION_LIMITS, context.interrupt())
        .map_err(|error| Error::file("run", &program, error))?;
    let (stdout, stderr) = (String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
    if done.ending != Ending::Exited(0) {
        let cause = stderr.trim_end().lines().next_back().unwrap_or("it does not answer --version");
        let hint = format!("reinstall it with `{}`", crate::cli::toolkit::INSTALL);
        return Err(Error::file("run", &program, display::shorten(cause, 300)).hint(hint));
    }
    let is_version = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
    let installed = stdout
        .split_whitespace()
        .map(|word| word.trim_start_matches('v'))
        .find(is_version)
        .unwrap_or("an unknown version");
    let detail = format!("{installed} at {}", program.display());
    Ok(vec![match catalog::toolkit(context)?.version() {
        Some(described) if described != installed => {
            let detail = format_args!("{detail}, but the manifest describes {described}");
            Finding::warning("toolkit", detail, "run `zyra generate-manifest` to describe the installed version")
        }
        _ => Finding::ok("toolkit", detail),
    }])
}

pub(super) fn manifest(context: &Context) -> Result<Vec<Finding>> {
    let catalog = catalog::load(&catalog::Selection::default(), context)?;
    let describe = |manifest: &crate::manifest::Manifest| {
        let commands =
            display::count(manifest.commands.iter().filter(|command| !command.subcommand_required).count(), "command");
        Finding::ok(
            "manifest",
            format_args!("{} {}: {commands}", manifest.program(), manifest.version().unwrap_or("(no version)")),
        )
    };
    Ok(catalog.manifests.iter().map(describe).collect())
}

pub(super) fn trust(context: &Context) -> Result<Vec<Finding>> {
    let describe = |file: crate::cli::project::ProjectFile| match file.trusted {
        true => Finding::ok("trust", file.path.display()),
        false => Finding::warning(
            "trust",
            format_args!("{} is not trusted", file.path.display()),
            "read it, then run `zyra trust`",
        ),
    };
    Ok(context.project().files()?.into_iter().map(describe).collect())
}
