//! `zyra memory`.

pub(super) mod agents;
mod args;
mod erase;
mod events;
mod files;
mod handlers;
mod jobs;
mod migrate;
mod policy;
mod prompts;
mod serve;
mod show;
mod views;

use serde_json::json;

pub(crate) use self::args::Args;
use self::args::{Add, Command, Edit, Scopes};
use self::show::Output;
use crate::cli::{self, Context, Error, Kind, Result};
use crate::memory::{
    self, Actor, Capture, Change, Item, Listing, Memory, Outcome, Promotion, Query, Recall, Role, Sieve,
};
use crate::text::display::count;

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    let out = Output { ui: &context.ui, json: args.json };
    let open = || cli::memory::open(context);
    let admin = person(context, true)?;
    match args.command {
        Command::Add(add) => out.outcome(&self::add(add, &open()?, context)?),
        Command::Edit(edit) => out.outcome(&self::edit(edit, &open()?, context)?),
        Command::Search { query, more, only, limit } => {
            let query = Query { query: joined(query, &more)?, scope: only.scope, kind: only.kind, limit: Some(limit) };
            out.found(&open()?.search(&query)?)
        }
        Command::Context { task, scope, max_tokens, short_term } => out.recalled(&open()?.context(&Recall {
            query: task.join(" "),
            scopes: scope,
            max_tokens: Some(max_tokens),
            include_short_term: short_term,
        })?),
        Command::List { only, status, paging } => {
            let (offset, limit) = (paging.offset, Some(paging.limit));
            out.records(&open()?.list(&Listing { status, scope: only.scope, kind: only.kind, offset, limit })?)
        }
        Command::Show { id, revision } => out.item(&at_revision(open()?.get(&id, true)?, revision)?),
        Command::Review { id: Some(id), .. } => out.review(&open()?.review(&id)?),
        Command::Review { id: None, status, only, paging } => {
            let (offset, limit) = (paging.offset, Some(paging.limit));
            let sieve = Sieve { status, scope: only.scope, kind: only.kind, offset, limit, ..Sieve::default() };
            out.proposals(&open()?.proposals(&sieve)?, status)
        }
        Command::Accept { ids } => each(&ids, &open()?, &out, |memory, id| memory.accept(&admin, id)),
        Command::Reject { ids, reason } => {
            each(&ids, &open()?, &out, |memory, id| memory.reject(&admin, id, reason.as_deref()))
        }
        Command::Forget { ids } => each(&ids, &open()?, &out, |memory, id| memory.archive(&admin, id, None)),
        Command::Erase(args) => erase::run(&args, &admin, context, &out),
        Command::Restore { ids } => each(&ids, &open()?, &out, |memory, id| memory.restore(&admin, id, None)),
        Command::Promote { ids } => each(&ids, &open()?, &out, |memory, id| {
            memory.promote(&admin, &Promotion { id: id.to_owned(), ..Promotion::default() })
        }),
        Command::Scopes { command: None } => out.scopes(&open()?.scopes()?),
        Command::Scopes { command: Some(Scopes::Add { scope, label }) } => {
            let scope = open()?.add_scope(&admin, &scope, label.as_deref())?;
            out.warn_if_masked(memory::holds_secret(&label));
            out.either(&json!({"scope": scope}), format_args!("Added {scope}."))
        }
        Command::Status => out.status(&open()?.status()?),
        Command::Import { files, approve, scope } => {
            files::import(&files, scope.as_deref(), &person(context, approve)?, &open()?, &out)
        }
        Command::Export { output, format, scope } => files::export(scope, format, output.as_deref(), &open()?, &out),
        Command::Backup { file, output } => files::backup(file.or(output), &open()?, &out),
        Command::Embed => embed(&open()?, &out),
        Command::Jobs(args) => jobs::run(args, &admin, context, &out),
        Command::Policy(args) => policy::run(args, &admin, context, &out),
        Command::Events(args) => events::run(args, &admin, context, &out),
        Command::Prompts(args) => prompts::run(args, &out),
        Command::Views(command) => views::run(command, &admin, context, &out),
        Command::Agents(command) => agents::run(command, context, &out),
        Command::Migrate(args) => migrate::run(args, context, &out),
        Command::Serve(serve) => serve::run(serve, context, &out),
        Command::Token { role, new } => serve::token(role, new, context, &out),
    }
}

/// Whoever can run this program can open the database, so they are its admin.
fn person(context: &Context, approves: bool) -> Result<Actor> {
    let name = context.env().get("USER").or_else(|| context.env().get("USERNAME"));
    Ok(Actor::new(name.unwrap_or_else(|| "local user".to_owned()), Role::Admin).approving(approves)?)
}

/// A text may start with a dash. A word that does, with more words after it, is a slip in an option.
fn joined(first: String, more: &[String]) -> Result<String> {
    if first.starts_with('-') && !first.contains(' ') && !more.is_empty() {
        let hint = "`--help` lists the options; put a text that starts with a dash in quotes";
        return Err(Error::usage(format_args!("there is no option {first}")).hint(hint));
    }
    Ok(more.iter().fold(first, |text, word| text + " " + word))
}

fn text_or_stdin(text: String, context: &Context) -> Result<String> {
    if text == "-" { context.ui.read_stdin(files::SIZE_LIMIT) } else { Ok(text) }
}

fn add(add: Add, memory: &Memory, context: &Context) -> Result<Outcome> {
    let capture = Capture {
        body: text_or_stdin(joined(add.text, &add.more)?, context)?,
        title: add.fields.title,
        kind: add.fields.kind,
        scope: add.fields.scope,
        tags: add.fields.tags,
        evidence: add.fields.evidence,
        lifetime: None,
        ttl_seconds: add.ttl,
        idempotency_key: add.idempotency_key,
    };
    Ok(memory.capture(&person(context, !add.propose)?, &capture)?)
}

fn edit(edit: Edit, memory: &Memory, context: &Context) -> Result<Outcome> {
    let Item::Record { record, .. } = memory.get(&edit.id, false)? else {
        return Err(Error::failed("a proposal cannot be edited").hint("accept it, then edit its record"));
    };
    let given = |list: Vec<String>| Some(list).filter(|list| !list.is_empty());
    let change = Change {
        id: record.id,
        expected_revision: edit.revision.unwrap_or(record.revision),
        body: edit.body.map(|text| text_or_stdin(text, context)).transpose()?,
        title: edit.fields.title,
        kind: edit.fields.kind,
        scope: edit.fields.scope,
        tags: given(edit.fields.tags),
        evidence: given(edit.fields.evidence),
        reason: edit.reason,
        ..Change::default()
    };
    Ok(memory.change(&person(context, !edit.propose)?, &change)?)
}

fn at_revision(item: Item, revision: Option<u32>) -> Result<Item> {
    let Some(number) = revision else { return Ok(item) };
    let Item::Record { mut history, .. } = item else { return Err(Error::usage("a proposal has no revisions")) };
    history.retain(|revision| revision.record.revision <= number);
    match history.last().filter(|last| last.record.revision == number) {
        Some(last) => {
            let record = Box::new(last.record.clone());
            Ok(Item::Record { has_title: record.content.has_title(), record, history })
        }
        None => Err(Error::failed(format_args!("the record has no revision {number}"))),
    }
}

/// One failure does not keep the other ids from their turn.
fn each(
    ids: &[String],
    memory: &Memory,
    out: &Output<'_>,
    act: impl Fn(&Memory, &str) -> memory::Result<Outcome>,
) -> Result {
    let (mut result, mut results) = (Ok(()), Vec::new());
    for id in ids {
        match act(memory, id) {
            Ok(outcome) if out.json && ids.len() > 1 => results.push(serde_json::json!(outcome)),
            Ok(outcome) => out.outcome(&outcome)?,
            Err(error) if ids.len() == 1 => return Err(error.into()),
            Err(error) => {
                results.push(serde_json::json!({ "id": id, "error": error.to_string() }));
                out.ui.report(&error.into());
                result = Err(Error::silent(Kind::Failed));
            }
        }
    }
    if out.json && ids.len() > 1 {
        out.ui.json(&serde_json::json!({ "results": results }))?;
    }
    result
}

fn embed(memory: &Memory, out: &Output<'_>) -> Result {
    if memory.status()?.embedding_model.is_none() {
        let hint = "choose a provider that has one with `zyra wizard --init`, or set ZYRA_EMBEDDING_MODEL";
        return Err(Error::usage("no embedding model is set up").hint(hint));
    }
    let (bar, mut total) = (out.ui.progress("Embedding", None), 0);
    while let done @ 1.. = memory.embed()? {
        total += done;
        bar.set_message(format!("Embedded {total}"));
    }
    drop(bar);
    out.either(&json!({"embedded": total}), format_args!("Embedded {}.", count(total, "record")))
}
