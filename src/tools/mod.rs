//! The planner, the code graph and memory as tools for a model, whatever carries the calls: MCP, or an agent's loop.
//!
//! Invariant: no tool runs a command or approves anything.

pub(crate) mod graph;
pub(crate) mod memory;
pub(crate) mod plan;
pub(crate) mod prompts;

use std::sync::atomic::AtomicBool;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::memory::{Actor, Role};

const ARGUMENTS_LIMIT: usize = 1 << 20;
/// Of a listing, so that one answer does not fill a model's window.
const TEXT_BYTES: usize = 24_000;

type Run = dyn Fn(Value, &Call<'_>) -> Result<Output, Failure> + Send + Sync;

pub(crate) struct Tool {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    /// The JSON Schema of the arguments.
    pub(crate) schema: Map<String, Value>,
    /// The least role that may call it. A reader's tools change nothing.
    pub(crate) role: Role,
    run: Box<Run>,
}

struct Call<'a> {
    actor: Actor,
    cancel: &'a AtomicBool,
}

pub(crate) struct Output {
    /// For the model.
    pub(crate) text: String,
    /// For programs: always an object.
    pub(crate) data: Value,
}

/// Why a call failed, in words that a model can act on.
#[derive(Debug)]
pub(crate) struct Failure(pub(crate) String);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NoArguments {}

impl Tool {
    fn new<A: DeserializeOwned + JsonSchema>(
        name: &'static str,
        description: &'static str,
        role: Role,
        run: impl Fn(A, &Call<'_>) -> Result<Output, Failure> + Send + Sync + 'static,
    ) -> Self {
        let run = move |arguments: Value, call: &Call<'_>| run(typed(arguments)?, call);
        Self { name, description, schema: schema::<A>(), role, run: Box::new(run) }
    }

    /// Blocks until done. An admin counts as a writer here.
    pub(crate) fn call(&self, arguments: Value, actor: &Actor, cancel: &AtomicBool) -> Result<Output, Failure> {
        actor.require(self.role)?;
        if crate::model::weight(&arguments) > ARGUMENTS_LIMIT {
            return Err(Failure(format!("the arguments are larger than the limit of {} MiB", ARGUMENTS_LIMIT >> 20)));
        }
        (self.run)(arguments, &Call { actor: actor.as_agent(), cancel })
    }
}

impl Output {
    fn json(value: &impl Serialize) -> Result<Self, Failure> {
        let data = serde_json::to_value(value)?;
        Ok(Self { text: data.to_string(), data })
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

fn typed<A: DeserializeOwned>(arguments: Value) -> Result<A, Failure> {
    let arguments = if arguments.is_null() { Map::new().into() } else { arguments };
    serde_path_to_error::deserialize(arguments).map_err(|error| Failure(format!("invalid arguments: {error}")))
}

/// With no references and no unions with null, which some vendors' models refuse.
pub(crate) fn schema<A: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<A>().as_object().cloned().unwrap_or_default();
    schema.retain(|key, _| key != "title");
    let properties = schema.entry("properties").or_insert_with(|| Map::new().into());
    for property in properties.as_object_mut().into_iter().flat_map(Map::values_mut).filter_map(Value::as_object_mut) {
        property.retain(|key, value| key != "format" && !value.is_null());
        if let Some(Value::Array(choices)) = property.get_mut("enum") {
            choices.retain(|choice| !choice.is_null());
        }
        if let Some(first) = property.get("type").and_then(|types| types.get(0)).cloned() {
            property.insert("type".to_owned(), first);
        }
    }
    schema
}
