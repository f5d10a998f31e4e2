//! The routes of the JSON API. Their requests and answers are those of the MCP tools and of `--json`.
//!
//! Invariant: every route is in [`all`], which `GET /api/routes` lists and the test of roles is held against.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::api::{Asked, Route, get, post};
use crate::memory::views::Settlement;
use crate::memory::{Result, Role, holds_secret};
use crate::tools::{self, prompts};

const DEFAULT_PAGE: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expectation {
    expected_revision: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rejection {
    reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewScope {
    scope: String,
    label: Option<String>,
}

#[derive(Deserialize)]
struct PolicyChange {
    expected_revision: u32,
    #[serde(flatten)]
    settings: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Paging {
    #[serde(default)]
    offset: usize,
    limit: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Newest {
    limit: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settling {
    choice: Settlement,
}

pub(super) fn all() -> Vec<Route> {
    vec![
        get("/routes", |_| listed(Ok(all().iter().map(|it| format!("{} /api{}", it.method, it.path)).collect()))),
        get("/me", |it| Ok(json!({"name": it.actor.name(), "role": it.actor.role()}))),
        get("/server", server),
        get("/status", |it| it.memory.status()),
        get("/overview", |it| it.memory.overview()),
        get("/scopes", |it| it.memory.scopes()),
        post("/scopes", add_scope),
        get("/search", |it| it.memory.search(&it.query()?)),
        post("/context", |it| it.memory.context(&it.body()?)),
        post("/checkpoints", |it| it.memory.checkpoint(&it.actor, &it.body()?)),
        get("/records", |it| it.memory.list(&it.query()?)),
        post("/records", |it| it.memory.capture(&it.approver()?, &it.body()?)),
        get("/records/{id}", |it| it.memory.get(&it.id, true)),
        post("/records/{id}/change", |it| it.memory.change(&it.approver()?, &it.body_with_id()?)),
        post("/records/{id}/promote", |it| it.memory.promote(&it.approver()?, &it.body_with_id()?)),
        post("/records/{id}/archive", |it| it.memory.archive(&it.actor, &it.id, expected(it)?)),
        post("/records/{id}/restore", |it| it.memory.restore(&it.actor, &it.id, expected(it)?)),
        get("/erased", |it| listed(it.memory.erased_ids())),
        get("/proposals", |it| it.memory.proposals(&it.query()?)),
        get("/proposals/{id}", |it| it.memory.review(&it.id)),
        post("/proposals/{id}/accept", |it| it.memory.accept(&it.actor, &it.id)),
        post("/proposals/{id}/reject", reject),
        get("/policy", |it| it.memory.policy()),
        post("/policy", set_policy),
        get("/events", |it| listed(it.memory.events(it.query::<Newest>()?.limit.unwrap_or(DEFAULT_PAGE)))),
        post("/events", |it| it.memory.ingest(&it.actor, it.body()?)),
        post("/grill", |it| it.memory.grill(&it.actor, &it.body()?)),
        get("/interviews", |it| listed(it.memory.interviews())),
        post("/discover", |it| it.memory.discover(&it.actor, &it.body()?)),
        get("/prompts", |_| Ok(json!({"results": prompts::all()}))),
        post("/prompts/{id}", |it| Ok(json!({"text": prompts::named(&it.id)?.render(&it.fields()?)?}))),
        post("/tools/{id}", |it| tools::memory::call(&it.memory, &it.id, it.fields()?.into(), &it.actor)),
        get("/sync", |it| it.memory.sync_state(&it.actor)),
        post("/sync", |it| it.memory.request_sync(&it.actor).map(|()| json!({"queued": true}))),
        post("/sync/issues/{id}", |it| it.memory.settle_issue(&it.actor, &it.id, it.body::<Settling>()?.choice)),
        get("/jobs", jobs),
        post("/jobs/retry", |it| Ok(json!({"retried": it.memory.retry_jobs(&it.actor)?}))),
    ]
}

fn listed<T: Serialize>(results: Result<Vec<T>>) -> Result<Value> {
    Ok(json!({"results": results?}))
}

fn expected(it: &Asked) -> Result<Option<u32>> {
    Ok(it.body::<Expectation>()?.expected_revision)
}

fn server(it: &Asked) -> Result<Value> {
    let mut server = serde_json::to_value(it.memory.equipment())?;
    (server["version"], server["mcp"]) = (env!("CARGO_PKG_VERSION").into(), it.mcp.into());
    Ok(server)
}

fn jobs(it: &Asked) -> Result<impl Serialize + use<>> {
    it.actor.require(Role::Admin)?;
    let page: Paging = it.query()?;
    it.memory.jobs(page.offset, page.limit.unwrap_or(DEFAULT_PAGE))
}

fn set_policy(it: &Asked) -> Result<impl Serialize + use<>> {
    it.actor.require(Role::Admin)?;
    let change: PolicyChange = it.body()?;
    it.memory.set_policy(&it.actor, change.expected_revision, change.settings)
}

fn add_scope(it: &Asked) -> Result<Value> {
    let new: NewScope = it.body()?;
    let mut added = json!({"scope": it.memory.add_scope(&it.actor, &new.scope, new.label.as_deref())?});
    if holds_secret(&new.label) {
        added["masked"] = true.into();
    }
    Ok(added)
}

fn reject(it: &Asked) -> Result<impl Serialize + use<>> {
    it.memory.reject(&it.actor, &it.id, it.body::<Rejection>()?.reason.as_deref())
}
