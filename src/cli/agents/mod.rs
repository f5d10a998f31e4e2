//! Finding and loading the agent project that a command is about.

pub(super) mod registry;

use std::path::{Path, PathBuf};

use super::{Context, Error, Kind, Result, provider};
use crate::agent::project::{FILE_NAME, Project};
use crate::agent::skills::Skills;
use crate::sandbox::Settings;

#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "project_choice")]
pub(crate) struct Flag {
    /// The project's folder, or its name in `zyra agent list` [default: the nearest folder with an agents.yaml]
    #[arg(long, global = true, value_name = "NAME|DIR")]
    pub(crate) project: Option<PathBuf>,
}

pub(super) struct Loaded {
    pub(super) root: PathBuf,
    pub(super) project: Project,
    is_trusted: bool,
}

impl Flag {
    /// The project's folder, with its links resolved.
    pub(super) fn root(&self, context: &Context) -> Result<Option<PathBuf>> {
        let Some(given) = &self.project else { return Ok(context.project().agents_root().map(Path::to_owned)) };
        let folder = context.cwd.join(given);
        let folder = if folder.ends_with(FILE_NAME) { folder.with_file_name("") } else { folder };
        if folder.join(FILE_NAME).is_file() {
            return folder.canonicalize().map(Some).map_err(|error| Error::file("read", &folder, error));
        }
        let mut named = registry::read(context)?;
        named.retain(|root| registry::name(root).eq_ignore_ascii_case(&given.to_string_lossy()));
        named.retain(|root| root.join(FILE_NAME).is_file());
        let cause = match named.len() {
            1 => return Ok(named.pop()),
            0 => format!("{} is neither a folder with an {FILE_NAME} nor a known project", given.display()),
            count => format!("{count} projects are called {}; give the folder", given.display()),
        };
        Err(Error::failed(cause).hint("`zyra agent list` shows the known projects"))
    }

    pub(super) fn require(&self, context: &Context) -> Result<PathBuf> {
        let absent = || Error::new(Kind::Project, format_args!("there is no {FILE_NAME} in this folder or above it"));
        self.root(context)?.ok_or_else(|| absent().hint("`zyra agent init` makes one; --project names another folder"))
    }
}

impl Loaded {
    /// With whatever faults it has.
    pub(super) fn read(root: &Path, context: &Context) -> Result<Self> {
        let path = root.join(FILE_NAME);
        let file = context.project().read(&path).map_err(|error| Error { kind: Kind::Project, ..error })?;
        let file = file.ok_or_else(|| Error::new(Kind::Project, format_args!("{} is not a file", path.display())))?;
        let project = Project::load(root, &file.text, &skills(&context.at(root)).0, &provider::names());
        Ok(Self { root: root.to_owned(), project, is_trusted: file.trusted })
    }

    /// Refuses one that has errors.
    pub(super) fn valid(root: &Path, context: &Context) -> Result<Self> {
        let loaded = Self::read(root, context)?;
        let first = loaded.project.errors().next().map(ToString::to_string);
        match first {
            None => Ok(loaded),
            Some(fault) => Err(loaded.error(fault, context).hint("`zyra agent check` lists all that is wrong")),
        }
    }

    pub(super) fn is_trusted(&self) -> bool {
        self.is_trusted
    }

    /// `what` is the thing that only a trusted file may do.
    pub(super) fn require_trust(&self, what: &str, context: &Context) -> Result {
        if self.is_trusted {
            return Ok(());
        }
        let refusal = self.error(format_args!("it can {what} only once you trust it"), context);
        Err(refusal.hint(format_args!("read it, then run `zyra trust` in {}", self.root.display())))
    }

    /// A time limit and `network: false` can only take something away, so they need no trust.
    pub(super) fn allow_sandbox(&self, settings: Option<&Settings>, context: &Context) -> Result {
        let plain = |it: &Settings| Settings {
            network: it.network.and(Some(false)),
            timeout: it.timeout,
            ..Settings::default()
        };
        if settings.is_none_or(|it| *it == plain(it)) {
            Ok(())
        } else {
            self.require_trust("set up a sandbox", context)
        }
    }

    fn error(&self, cause: impl std::fmt::Display, context: &Context) -> Error {
        let path = self.root.join(FILE_NAME);
        Error::new(
            Kind::Project,
            format_args!("{}: {cause}", path.strip_prefix(&context.cwd).unwrap_or(&path).display()),
        )
    }
}

/// The skills that hold in the context's folder, and why any file was left out.
pub(super) fn skills(context: &Context) -> (Skills, Vec<String>) {
    let own = context.project().place_for("skills");
    let root = own.ancestors().nth(2).unwrap_or(&context.cwd).join("skills");
    let mut folders = vec![context.state.join("skills"), own.clone(), root, context.cwd.join("skills")];
    folders.dedup();
    Skills::load(&folders)
}
