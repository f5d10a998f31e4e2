//! The `graph_*` tools.

use std::path::Path;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Failure, Output, TEXT_BYTES, Tool};
use crate::graph::{self, Answer, Graph, NodeKind, Reach, Report};
use crate::memory::Role;

const FEW: usize = 20;
const MANY: usize = 100;
const DEPTH: usize = 3;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// Words to look for in names, paths and summaries; * matches anything.
    query: String,
    /// List only this kind of definition.
    #[schemars(extend("enum" = NodeKind::ALL))]
    kind: Option<String>,
    /// The most results to return.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Symbol {
    /// A name, Class.method, path::name, path:line, the path of a file, or a route such as "GET /users".
    symbol: String,
    /// The most entries in each list.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Walk {
    /// A name, Class.method, path::name, path:line, the path of a file, or a route such as "GET /users".
    symbol: String,
    /// How many levels to follow. Default: 3.
    depth: Option<usize>,
    /// The most entries in each list.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Overview {
    /// The most files to show. Default: 20.
    max_files: Option<usize>,
}

impl Walk {
    fn reach(&self, limit: usize) -> Reach {
        Reach { depth: self.depth.unwrap_or(DEPTH), limit: self.limit.unwrap_or(limit), guesses: true }
    }
}

/// Each call finds the graph from `folder` anew, so it sees what was learned in the meantime.
pub(crate) fn tools(folder: &Path) -> Vec<Tool> {
    vec![
        tool(
            folder,
            "graph_search",
            "Find where classes, functions, methods, routes and files are defined, by part of their name.",
            |graph, search: Search| {
                let kind = search.kind.map(|kind| NodeKind::from_str(&kind, true)).transpose().map_err(Failure)?;
                output(graph.search(&search.query, kind, search.limit.unwrap_or(FEW)))
            },
        ),
        tool(
            folder,
            "graph_explain",
            "Describe a class, function or file: its place, its members, what it needs and what needs it.",
            |graph, asked: Symbol| output(graph.explain(&asked.symbol, asked.limit.unwrap_or(FEW))),
        ),
        tool(folder, "graph_refs", "List every line that calls, uses or imports a symbol.", |graph, asked: Symbol| {
            output(graph.refs(&asked.symbol, asked.limit.unwrap_or(MANY), true))
        }),
        tool(
            folder,
            "graph_trace",
            "Show the tree of calls that starts at a function or route.",
            |graph, walk: Walk| output(graph.trace(&walk.symbol, walk.reach(MANY), false)),
        ),
        tool(
            folder,
            "graph_impact",
            "Show what may break if a symbol or file changes: its dependents, the tests to run, and the risk. Call it \
             before an edit.",
            |graph, walk: Walk| output(graph.impact(&walk.symbol, walk.reach(FEW))),
        ),
        tool(
            folder,
            "graph_map",
            "Give an overview of the project: its most important files and their main definitions.",
            |graph, overview: Overview| output(graph.map(overview.max_files.unwrap_or(FEW))),
        ),
    ]
}

fn tool<A: DeserializeOwned + JsonSchema + 'static>(
    folder: &Path,
    name: &'static str,
    description: &'static str,
    ask: fn(&Graph, A) -> Result<Output, Failure>,
) -> Tool {
    let folder = folder.to_owned();
    Tool::new(name, description, Role::Reader, move |arguments, _| {
        ask(&Graph::find(&folder).map_err(failure)?, arguments)
    })
}

fn output<T: Report>(answer: graph::Result<Answer<T>>) -> Result<Output, Failure> {
    let answer = answer.map_err(failure)?;
    let (mut text, mut data) = (answer.text(TEXT_BYTES), serde_json::to_value(&answer)?);
    if let Some(warning) = answer.warning() {
        text += &format!("warning: {warning}\n");
        data["warning"] = warning.into();
    }
    Ok(Output { text, data: within_limit(data) })
}

/// Some clients give a model the data in place of the text, so it has the same limit.
fn within_limit(mut data: Value) -> Value {
    fn cut(value: &mut Value, most: usize) {
        match value {
            Value::Array(items) => {
                items.truncate(most);
                items.iter_mut().for_each(|item| cut(item, most));
            }
            Value::Object(fields) => fields.values_mut().for_each(|field| cut(field, most)),
            _ => {}
        }
    }
    let mut most = 2 * MANY;
    while most > 0 && data.to_string().len() > TEXT_BYTES {
        most = most * 3 / 4;
        cut(&mut data, most);
        data["truncated"] = true.into();
    }
    data
}

fn failure(error: graph::Error) -> Failure {
    Failure(error.hint().map_or_else(|| error.to_string(), |hint| format!("{error}\nhint: {hint}")))
}
