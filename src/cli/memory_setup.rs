//! What this machine's user has set up for memory's workflows, which no caller of a server can change.

use super::provider::{Choice, Flags};
use super::{Context, Error, Result};
use crate::memory::Extractors;

const MCP_SWITCH: &str = "ZYRA_MCP_ENABLED";

/// Whether memory is offered over MCP.
pub(super) fn offers_mcp(context: &Context) -> Result<bool> {
    let Some(text) = context.env().get(MCP_SWITCH) else { return Ok(context.config()?.memory.mcp.unwrap_or(true)) };
    switch(&text).ok_or_else(|| Error::usage(format_args!("{MCP_SWITCH} must be true or false, not `{text}`")))
}

/// The command comes from the user's own config file alone: not from a folder's files, and not from the store.
pub(super) fn extractors(context: &Context) -> Result<Extractors> {
    let line = context.config()?.memory.extract_command.as_deref().unwrap_or_default();
    let command = shlex::split(line);
    let command =
        command.ok_or_else(|| Error::settings(&context.config_path(), "memory.extract_command has an open quote"))?;
    // It runs without a shell, which would have done this.
    let at_home = |word: String| {
        word.strip_prefix("~/").map_or(word.clone(), |rest| context.home.join(rest).display().to_string())
    };
    let provider = Choice::needing_model(&Flags::default(), context)?.connect(context)?;
    Ok(Extractors { provider: provider.map(Into::into), command: command.into_iter().map(at_home).collect() })
}

pub(super) fn switch(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}
