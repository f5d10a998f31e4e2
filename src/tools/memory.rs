//! The `memory_*` tools.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Call, Failure, NoArguments, Output, TEXT_BYTES, Tool};
use crate::memory::Role::{Reader, Writer};
use crate::memory::{Actor, Error, Memory, Result, Role};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Get {
    /// A record's id (m-…) or a proposal's (p-…).
    id: String,
    /// Also return every earlier revision of a record.
    #[serde(default)]
    history: bool,
}

type Run = dyn Fn(&Memory, &Actor, Value) -> Result<Value> + Send + Sync;

/// A tool that is not yet bound to a memory.
struct Definition {
    name: &'static str,
    role: Role,
    description: &'static str,
    schema: fn() -> Map<String, Value>,
    run: Box<Run>,
}

fn tool<A: DeserializeOwned + JsonSchema + 'static, T: Serialize + 'static>(
    name: &'static str,
    role: Role,
    description: &'static str,
    run: fn(&Memory, &Actor, A) -> Result<T>,
) -> Definition {
    let run = move |memory: &Memory, actor: &Actor, arguments: Value| {
        let arguments = super::typed(arguments).map_err(|Failure(cause)| Error::Invalid(cause))?;
        Ok(serde_json::to_value(run(memory, actor, arguments)?)?)
    };
    Definition { name, role, description, schema: super::schema::<A>, run: Box::new(run) }
}

pub(crate) fn tools(memory: &Memory) -> Vec<Tool> {
    let bound = definitions().into_iter().map(|Definition { name, role, description, schema, run }| {
        let memory = memory.clone();
        let run = move |arguments, call: &Call<'_>| Output::json(&within_limit(run(&memory, &call.actor, arguments)?));
        Tool { name, description, schema: schema(), role, run: Box::new(run) }
    });
    bound.collect()
}

/// Leaves out the results of a search that do not fit. The best one stays, however long it is.
fn within_limit(mut answer: Value) -> Value {
    if let Some(Value::Array(results)) = answer.get_mut("results") {
        let totals = results.iter().scan(0, |total, result| {
            *total += result.to_string().len();
            Some(*total)
        });
        let fitting = totals.take_while(|total| *total <= TEXT_BYTES).count().max(1);
        if fitting < results.len() {
            results.truncate(fitting);
            answer["truncated"] = true.into();
        }
    }
    answer
}

/// As [`Tool::call`], for programs, which tell errors apart by their code.
pub(crate) fn call(memory: &Memory, name: &str, arguments: Value, actor: &Actor) -> Result<Value> {
    let tool = definitions().into_iter().find(|tool| tool.name == name);
    let tool = tool.ok_or_else(|| Error::unknown("tool", name))?;
    actor.require(tool.role)?;
    (tool.run)(memory, &actor.as_agent(), arguments)
}

/// What a tool does and takes, for a caller that has no MCP to ask.
pub(crate) fn describe(name: &str) -> Option<Value> {
    let tool = definitions().into_iter().find(|tool| tool.name == name)?;
    Some(serde_json::json!({"name": name, "description": tool.description, "arguments": (tool.schema)()}))
}

fn definitions() -> Vec<Definition> {
    vec![
        tool(
            "memory_status",
            Reader,
            "Count the records and the proposals that wait for review, and name the default scope.",
            |memory, _, NoArguments {}| memory.status(),
        ),
        tool(
            "memory_policies",
            Reader,
            "Read what the admin has set: whether events are gathered and from which sources, how long short-term \
             records and checkpoints live, and the limits on proposals. No tool can change it.",
            |memory, _, NoArguments {}| memory.policy(),
        ),
        tool(
            "memory_scopes",
            Reader,
            "List the scopes (organization, department, repository, user), and whether each applies here.",
            |memory, _, NoArguments {}| memory.scopes(),
        ),
        tool(
            "memory_search",
            Reader,
            "Search memory with a question or keywords. Returns approved records, and short-term ones marked by \
             `lifetime`, best first. Search before you capture.",
            |memory, _, query| memory.search(&query),
        ),
        tool(
            "memory_get",
            Reader,
            "Read one record with its current revision, or see what became of a proposal.",
            |memory, _, get: Get| memory.get(&get.id, get.history),
        ),
        tool(
            "memory_context",
            Reader,
            "Get the approved facts, decisions and rules that bear on a task, as text within a token budget. Call it \
             when you start a task.",
            |memory, _, recall| memory.context(&recall),
        ),
        tool(
            "memory_capture",
            Writer,
            "Remember one fact, decision or rule. A long-term one becomes a proposal, which is not found until a \
             person accepts it. `outcome` is `unchanged` if it is known already, and `rejected` or `archived` if a \
             person has turned it down: do not try again.",
            |memory, actor, capture| memory.capture(actor, &capture),
        ),
        tool(
            "memory_propose_change",
            Writer,
            "Propose a correction to a record, or that it be archived. A person decides; only a correction to a \
             short-term record applies at once.",
            |memory, actor, change| memory.change(actor, &change),
        ),
        tool(
            "memory_checkpoint",
            Writer,
            "Save the state of a task so that a later session can resume it. It replaces that session's last \
             checkpoint, needs no review, and expires.",
            |memory, actor, checkpoint| memory.checkpoint(actor, &checkpoint),
        ),
        tool(
            "memory_promote",
            Writer,
            "Propose that a short-term record or a checkpoint be kept for good. A person decides.",
            |memory, actor, promotion| memory.promote(actor, &promotion),
        ),
        tool(
            "memory_grill",
            Writer,
            "Keep the state of an interview that you hold with the user. `start` it; while `needs_preparation`, \
             `prepare` one question and show the user `ask_question`; send their `answer`, or `skip`; `wrap_up` \
             proposes one record for each answered track. `status` resumes it. Never answer for the user.",
            |memory, actor, request| memory.grill(actor, &request),
        ),
        tool(
            "memory_discover",
            Writer,
            "Propose up to three business rules that this repository's code enforces, each with a stable id and \
             evidence. Call it without rules first, to see the known ids. A known id reuses its proposal or corrects \
             its record, and a rejected wording stays rejected.",
            |memory, actor, discovery| memory.discover(actor, &discovery),
        ),
    ]
}
