//! Opening memory, for every command that uses it.

use std::path::{Path, PathBuf};

use super::memory_store::Place;
use super::provider::{Choice, Flags};
use super::{Context, Error, Result};
use crate::memory::{self, Embedder, Memory, Scope, Settings};
use crate::sys::git;

impl From<memory::Error> for Error {
    fn from(error: memory::Error) -> Self {
        let hint = match error {
            memory::Error::Unknown { what: "scope", .. } => Some("`zyra memory scopes` lists them"),
            memory::Error::Unknown { what: "proposal", .. } => Some("`zyra memory review` lists those that wait"),
            memory::Error::Unknown { what: "view of", .. } => Some("`zyra memory views` lists them"),
            memory::Error::Unknown { what: "sync issue", .. } => Some("`zyra memory issues` lists them"),
            memory::Error::Unknown { what: "job", .. } => Some("`zyra memory jobs` lists them"),
            memory::Error::Unknown { .. } => Some("`zyra memory list` and `zyra memory search` show ids"),
            memory::Error::Stale { .. } => Some("`zyra memory show ID` has it as it is now; reject a stale proposal"),
            memory::Error::Archived(_) => Some("`zyra memory restore ID` brings it back"),
            memory::Error::Newer { .. } => Some("upgrade zyra"),
            _ => None,
        };
        Self { hint: hint.map(str::to_owned), ..Self::failed(error) }
    }
}

/// Memory as seen from the working folder. The store is not touched until it is used.
pub(super) fn open(context: &Context) -> Result<Memory> {
    with(
        Settings { repository: repository(&workspace(context)), embedder: embedder(context)?, ..Settings::default() },
        context,
    )
}

/// Cursor starts the user's MCP servers in the home folder, and names the open folders in a variable.
fn workspace(context: &Context) -> PathBuf {
    let named = (context.cwd == context.home).then(|| context.env().get("WORKSPACE_FOLDER_PATHS")).flatten();
    context.cwd.join(named.as_deref().and_then(|folders| folders.split(',').next()).unwrap_or_default())
}

/// For a server, whose callers work in folders of their own.
pub(super) fn open_shared(context: &Context) -> Result<Memory> {
    let extractors = super::memory_setup::extractors(context)?;
    with(Settings { embedder: embedder(context)?, extractors, ..Settings::default() }, context)
}

/// By keywords alone, and `None` if nothing was ever stored.
pub(super) fn open_if_used(context: &Context) -> Result<Option<Memory>> {
    let settings = || Settings { repository: repository(&context.cwd), ..Settings::default() };
    Place::chosen(context)?.may_exist().then(|| with(settings(), context)).transpose()
}

/// The approved records that bear on `request`, for a model's prompt. A failure is only worth a warning.
pub(super) fn for_prompt(request: &str, context: &Context) -> String {
    let recalled = open_if_used(context).and_then(|memory| Ok(memory.map(|it| it.for_prompt(request)).transpose()?));
    let recalled = recalled.inspect_err(|error| context.ui.warn(format_args!("memory is left out: {}", error.message)));
    recalled.ok().flatten().unwrap_or_default()
}

fn with(settings: Settings, context: &Context) -> Result<Memory> {
    let half_life_days = context.config()?.memory.half_life_days;
    if half_life_days.is_some_and(|days| days.is_nan() || days <= 0.0) {
        return Err(Error::settings(&context.config_path(), "memory.half_life_days must be more than 0"));
    }
    Ok(Memory::new(Place::chosen(context)?.store, Settings { half_life_days, ..settings }))
}

pub(super) fn repository(folder: &Path) -> Option<Scope> {
    Scope::of_origin(&git::config(git::top(folder)?, &["--local", "--get", "remote.origin.url"]))
}

/// Embedding sends every record to the provider, so a key that happens to be in the environment does not turn it on.
fn embedder(context: &Context) -> Result<Option<Embedder>> {
    let wish = context.config()?.memory.embeddings;
    let named = context.env().get("ZYRA_EMBEDDING_MODEL");
    let is_chosen = context.env().get("ZYRA_LLM_PROVIDER").is_some() || context.config()?.provider.is_some();
    if !wish.unwrap_or(is_chosen || named.is_some()) {
        return Ok(None);
    }
    let choice = Choice::needing_model(&Flags::default(), context)?;
    let Some(model) = choice.preset.and_then(|preset| named.or_else(|| preset.embedding_model.clone())) else {
        return Ok(None);
    };
    let model = format!("{}/{model}", choice.name());
    Ok(choice.connect(context)?.map(|provider| Embedder { provider: provider.into(), model }))
}
