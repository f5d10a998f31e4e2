//! The agent's tools. Each turns its arguments into an [`Act`], and does nothing itself.

mod ask_user;
pub(super) mod bash;
mod browser_agent;
pub(super) mod change;
mod edit_file;
mod glob;
mod grep;
pub(crate) mod handoff;
mod http;
pub(crate) mod mcp;
mod read_file;
pub(crate) mod shared;
mod todo_write;
pub(crate) mod use_skill;
pub(super) mod walk;
mod web_fetch;
pub(crate) mod web_search;
mod write_file;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Workspace;
use super::act::Act;
use crate::model;
use crate::tools::Failure;

/// The tools that send what the model writes to other people's servers.
pub(super) const WEB: [&str; 2] = ["web_fetch", "web_search"];
const ARGUMENTS_LIMIT: usize = 2 << 20;
const TOO_LARGE: &str = "the arguments are larger than the limit of 2 MiB; do the work in several calls";

type Prepare<'a> = dyn Fn(Value) -> Result<Act<'a>, Failure> + 'a;

pub(crate) struct Tool<'a> {
    pub(crate) spec: model::Tool,
    pub(crate) class: Class,
    prepare: Box<Prepare<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// Changes nothing, so its calls run side by side.
    Reads,
    /// Changes nothing either, but talks to the user.
    Talks,
    Changes,
}

impl<'a> Tool<'a> {
    pub(crate) fn new<A: DeserializeOwned + JsonSchema>(
        name: &str,
        description: &str,
        class: Class,
        prepare: impl Fn(A) -> Result<Act<'a>, Failure> + 'a,
    ) -> Self {
        Self::untyped(
            model::Tool::new(name, description, crate::tools::schema::<A>().into()),
            class,
            move |arguments| {
                let arguments = serde_path_to_error::deserialize(arguments);
                prepare(arguments.map_err(|error| Failure(format!("invalid arguments: {error}")))?)
            },
        )
    }

    fn untyped(spec: model::Tool, class: Class, prepare: impl Fn(Value) -> Result<Act<'a>, Failure> + 'a) -> Self {
        Self { spec, class, prepare: Box::new(prepare) }
    }

    pub(crate) fn name(&self) -> &str {
        self.spec.name()
    }

    pub(super) fn prepare(&self, arguments: Value) -> Result<Act<'a>, Failure> {
        match arguments {
            Value::Null => (self.prepare)(Map::new().into()),
            Value::Object(_) => (self.prepare)(arguments),
            _ if arguments == TOO_LARGE => Err(Failure(TOO_LARGE.to_owned())),
            _ => Err(Failure("invalid arguments: they must be one JSON object".to_owned())),
        }
    }
}

/// Leaves only the reason in place of arguments that are past the limit, so that nothing copies or stores them.
pub(super) fn drop_if_too_large(arguments: &mut Value) {
    if model::weight(arguments) > ARGUMENTS_LIMIT {
        *arguments = TOO_LARGE.into();
    }
}

fn check_length(what: &str, text: &str, limit: usize) -> Result<(), Failure> {
    if text.len() > limit {
        return Err(Failure(format!("the {what} is longer than the limit of {} KiB", limit >> 10)));
    }
    Ok(())
}

/// The tools that need no other part of the program. `hosts` may be fetched although they are private.
pub(crate) fn basic<'a>(
    workspace: &'a Workspace,
    hosts: &'a [String],
    search: &'a web_search::Engine,
) -> Vec<Tool<'a>> {
    vec![
        bash::tool(workspace),
        read_file::tool(workspace),
        write_file::tool(workspace),
        edit_file::tool(workspace),
        glob::tool(workspace),
        grep::tool(workspace),
        web_fetch::tool(workspace, hosts),
        web_search::tool(search),
        todo_write::tool(),
        ask_user::tool(),
    ]
}
