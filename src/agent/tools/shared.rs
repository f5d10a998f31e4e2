//! The planner's, the graph's and memory's tools, which the MCP server offers too.

use std::sync::Arc;

use serde_json::Value;

use super::{Class, Tool};
use crate::agent::Workspace;
use crate::agent::act::Act;
use crate::memory::{Actor, Memory, Role};
use crate::model;
use crate::tools::plan::Planning;
use crate::tools::{self, Failure};

const MEMORY_TOOLS: [&str; 5] =
    ["memory_search", "memory_get", "memory_context", "memory_capture", "memory_propose_change"];

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Request {
    /// What to do, in plain language, with the names of its files.
    request: String,
}

/// They answer from a graph that has taken in every change so far.
pub(crate) fn graph(workspace: &Workspace) -> impl Iterator<Item = Tool<'_>> {
    tools::graph::tools(&workspace.root).into_iter().map(move |tool| adapt(tool, Some(workspace)))
}

/// Those that write need no yes: what they store waits for the user's review, or is short-term and marked so.
pub(crate) fn memory<'a>(memory: &Memory) -> impl Iterator<Item = Tool<'a>> + use<'a> {
    let chosen = tools::memory::tools(memory).into_iter().filter(|tool| MEMORY_TOOLS.contains(&tool.name));
    chosen.map(|tool| adapt(tool, None))
}

/// `load` is called only when the model wants a plan, since manifests take time to load.
pub(crate) fn plan_command<'a>(load: &'a (dyn Fn() -> Result<Planning, Failure> + Sync)) -> Tool<'a> {
    let description = "Turn a request into commands that are checked against the real program (the Zyra toolkit, \
                       unless the user chose others), each with its effect. Runs nothing.";
    Tool::new("plan_command", description, Class::Reads, move |Request { request }| {
        Ok(Act::call(request.clone(), move |cancel| Ok(load()?.plan(&request, cancel)?.text)))
    })
}

fn adapt(tool: tools::Tool, graph_of: Option<&Workspace>) -> Tool<'_> {
    let spec = model::Tool::new(tool.name, tool.description, tool.schema.clone().into());
    let class = if tool.role == Role::Reader { Class::Reads } else { Class::Changes };
    let tool = Arc::new(tool);
    Tool::untyped(spec, class, move |arguments: Value| {
        let tool = Arc::clone(&tool);
        Ok(Act::call(arguments.to_string(), move |cancel| {
            graph_of.map(Workspace::refresh_graph).transpose()?;
            Ok(tool.call(arguments.clone(), &actor(), cancel)?.text)
        }))
    })
}

fn actor() -> Actor {
    Actor::new("agent", Role::Writer)
}
