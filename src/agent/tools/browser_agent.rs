//! `browser_agent`. Pages are long, so a nested agent reads them and only its answer enters the conversation.

use super::{Class, Tool};
use crate::agent::act::{Act, Work};

/// Of the tools of the MCP server called `browser`.
pub(super) const PREFIX: &str = "mcp__browser__";

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    /// What to do and what to report, with every address and value that it needs.
    task: String,
}

/// Handing over needs no yes, since each of the nested agent's calls passes the gate.
pub(super) fn tool<'a>() -> Tool<'a> {
    let description = "Hand a task to an agent that drives a web browser, and get its report.";
    Tool::new("browser_agent", description, Class::Changes, |Arguments { task }| {
        let system = include_str!("../../../prompts/browser.md");
        Ok(Act::free(task.clone(), Work::Delegate { task, system, prefix: PREFIX }))
    })
}
