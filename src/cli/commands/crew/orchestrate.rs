//! `zyra crew orchestrate`.

use std::io::IsTerminal;
use std::num::NonZeroUsize;

use serde_json::json;

use super::args::{Orchestrate, WorkerFlags};
use super::board::Board;
use super::{Desk, TEXT_LIMIT, settings, view};
use crate::agent::policy::Mode;
use crate::agent::session::Session;
use crate::agent::tools::{self, web_search::Engine};
use crate::agent::{Agent, Limits, Outcome, Setup, Workspace};
use crate::cli::commands::agent::setup;
use crate::cli::commands::undo;
use crate::cli::provider::{self, Choice};
use crate::cli::traces::{PARENT_VARIABLE, Tracer};
use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Error, Kind, Result};
use crate::crew::executor;
use crate::crew::orchestra::{Member, Merge, Orchestra, Plan, Report, conduct};
use crate::crew::watchers::Finding;
use crate::crew::{Manager, Status};
use crate::pipeline::HostRunner;
use crate::sys::files;
use crate::text::display::escape;
use crate::text::without_bom;
use crate::traces::Id;

const PARALLEL: usize = 4;
const MOST_PARALLEL: usize = 64;
/// What the lead can do without a worker.
const OWN_TOOLS: [&str; 3] = ["read_file", "glob", "grep"];

pub(super) fn run(args: Orchestrate, desk: &Desk<'_>) -> Result {
    let (context, task) = (desk.context, task(&args, desk.context)?);
    let config = &context.config()?.crew.orchestrator;
    let lead = settings::choose(&args.flags.model, &config.provider, &config.model, context)?;
    let provider = lead.require(context)?;
    let (plan, workers) = plan(args, &lead, context)?;
    let places = [context, &context.at(&plan.order.folder)];
    let (max_steps, rules) = (plan.watchers.budget.max_steps.get(), setup::settings(&places)?);
    let mut workspace = Workspace::new(&plan.order.folder, &context.home, &context.state, rules.permissions);
    workspace.secrets = setup::secrets(workers.iter().chain([&lead]), &places)?;
    let mut manager = Manager { secrets: workspace.secrets.clone(), ..desk.manager()? };
    let trace = Tracer::find(context)?.map(|tracer| (Id::under(tracer.parent), tracer));
    manager.environment.extend(trace.as_ref().map(|(id, _)| (PARENT_VARIABLE, id.traceparent().into())));
    context.catch_termination();
    let orchestra = Orchestra::new(&manager, plan, context.interrupt());

    let search = Engine { exa_key: None, url: None };
    let mut tools = orchestra.tools();
    tools.extend(tools::basic(&workspace, &[], &search).into_iter().filter(|tool| OWN_TOOLS.contains(&tool.name())));
    let usual_tokens = if lead.is_local() { setup::LOCAL_CONTEXT_TOKENS } else { setup::CONTEXT_TOKENS };
    let context_tokens = config.context_tokens.map_or(usual_tokens, NonZeroUsize::get);
    let setup = Setup {
        provider: provider.as_ref(),
        runner: Box::new(HostRunner::default()),
        is_sandboxed: false,
        workspace: &workspace,
        tools,
        hooks: rules.hooks,
        mode: Mode::Deny,
        // The budget watcher counts steps and tokens, over all prompts and workers.
        limits: Limits { turns: usize::MAX, budget: None, context_tokens },
        temperature: None,
        max_tokens: None,
        undo: undo::store(context),
        cancel: context.interrupt(),
    };
    let session = Session::new(&desk.store.runs(), provider.name(), provider.model());
    let mut agent = Agent::new(setup, session, Default::default());

    let (board, mut findings) = (Board::new(&context.ui, &workspace.secrets), Vec::new());
    let outcome = std::thread::scope(|scope| {
        let ((_running, end), board, orchestra) = (std::sync::mpsc::channel(), &board, &orchestra);
        scope.spawn(move || board.follow(orchestra, max_steps, &end));
        conduct(orchestra, &mut agent, &task, &mut |report| {
            board.tell(&report);
            if let Report::Finding(finding) = report {
                findings.push(finding.clone());
            }
        })
    })?;
    trace.inspect(|(id, tracer)| tracer.send_run(&agent.session, Some((*id, "orchestrator")), context));
    let outcome = match outcome {
        Outcome::Done(answer) => Outcome::Done(workspace.secrets.mask_known(&answer)),
        other => other,
    };
    conclude(outcome, &orchestra, &findings, desk)
}

fn task(args: &Orchestrate, context: &Context) -> Result<String> {
    let text = match (&args.task, &args.task_file) {
        (Some(task), _) if task != "-" => task.clone(),
        (_, Some(path)) if path.as_os_str() != "-" => {
            files::read_text(&context.cwd.join(path), TEXT_LIMIT).map_err(|error| Error::settings(path, error))?
        }
        (None, None) if std::io::stdin().is_terminal() => String::new(),
        _ => context.ui.read_stdin(TEXT_LIMIT)?,
    };
    match without_bom(&text).trim() {
        "" => Err(Error::usage("no task was given").hint("pass one with --task, --task-file or on stdin")),
        task if task.contains('\0') => Err(Error::usage("the task holds a NUL character; save it as UTF-8")),
        task => Ok(task.replace("\r\n", "\n")),
    }
}

/// The plan, and the workers' model if we provide it.
fn plan(args: Orchestrate, lead: &Choice, context: &Context) -> Result<(Plan, Option<Choice>)> {
    let config = &context.config()?.crew;
    let mut watchers = config.watchers.clone();
    let budget = &mut watchers.budget;
    budget.max_steps = args.max_steps.unwrap_or(budget.max_steps);
    budget.max_sessions = args.max_sessions.unwrap_or(budget.max_sessions);
    budget.max_tokens = args.token_budget.or(budget.max_tokens);
    if !args.scope.is_empty() {
        watchers.scope = args.scope.try_into().map_err(Error::usage)?;
    }
    let max_parallel = args.max_parallel.or(config.orchestrator.max_parallel).map_or(PARALLEL, NonZeroUsize::get);
    if max_parallel > MOST_PARALLEL {
        return Err(Error::usage(format_args!(
            "at most {MOST_PARALLEL} workers can run at a time, not {max_parallel}"
        )));
    }

    let mut model = provider::Flags { provider: args.worker_provider, model: args.worker_model, effort: None };
    if args.flags.executor.unwrap_or(config.executor) == executor::Kind::Agent && model.provider.is_none() {
        // The flags are for everybody. Without them, workers follow the lead unless they have settings of their own.
        let has_own = config.provider.is_some() || config.model.is_some();
        let (provider, name) = (args.flags.model.provider.clone(), args.flags.model.model.clone());
        model.provider = provider.or(Some(lead.name().to_owned()).filter(|_| config.provider.is_none()));
        model.model = model.model.or(name).or(lead.model_name().filter(|_| !has_own).map(str::to_owned));
        model.effort = args.flags.model.effort;
    }
    let flags = WorkerFlags { model, worktree: args.flags.worktree || args.merge, ..args.flags };
    let (order, workers) = settings::order(&flags, settings::Usual::Worktree, context)?;
    if order.checkout.is_none() && !flags.no_worktree {
        context.ui.notice("This is no git repository, so all workers share the folder.");
    }
    Ok((Plan { order, max_parallel, watchers, merges: args.merge }, workers))
}

fn conclude(outcome: Outcome, orchestra: &Orchestra<'_>, findings: &[Finding], desk: &Desk<'_>) -> Result {
    let (ui, members, (steps, tokens)) = (&desk.context.ui, orchestra.members(), orchestra.spent());
    let (status, answer) = match outcome {
        Outcome::Done(answer) => ("completed", Ok(answer)),
        Outcome::Blocked(reason) => {
            let is_budget = findings.iter().any(|finding| finding.stops && finding.watcher == "budget");
            let hint = is_budget.then(|| "--max-steps and --token-budget set the budgets".to_owned());
            ("stopped", Err(Error { hint, ..Error::failed(reason) }))
        }
        Outcome::Interrupted => ("interrupted", Err(Error::silent(Kind::Interrupted))),
        other => ("failed", setup::answer(other)),
    };
    if desk.as_json {
        let sessions = members.iter().map(|it| {
            view::summary(&it.session).with(json!({ "name": it.name, "merge": it.merge, "deleted": it.is_deleted }))
        });
        ui.json(&json!({
            "schema_version": 1, "status": status, "result": answer.as_ref().ok(),
            "error": answer.as_ref().err().map(|error| &error.message).filter(|message| !message.is_empty()),
            "steps": steps, "tokens": tokens, "sessions": sessions.collect::<Vec<_>>(), "watchers": findings,
        }))?;
    } else {
        answer.iter().try_for_each(|answer| ui.print(format_args!("{}\n", answer.trim_end())))?;
        summarize(&members, desk)?;
    }
    answer?;
    // Nothing that the user asked to have merged may be missing in silence.
    let is_whole = members.iter().all(|member| !matches!(member.merge, Some(Merge::HeldBack { .. })));
    if is_whole { Ok(()) } else { Err(Error::failed("some of the work was not merged")) }
}

fn summarize(members: &[Member], desk: &Desk<'_>) -> Result {
    let ui = &desk.context.ui;
    if members.is_empty() {
        ui.notice("No worker was started.");
        return Ok(());
    }
    let width = view::width(ui.is_terminal()).saturating_sub(46).max(20);
    let row = |Member { name, session, merge, is_deleted, .. }: &Member| {
        let work = match merge {
            Some(Merge::Merged { .. }) => Line::styled(Tone::Good, "merged"),
            _ if *is_deleted => "deleted".into(),
            Some(Merge::Unchanged) => "no changes".into(),
            Some(Merge::Kept | Merge::HeldBack { .. }) => Line::styled(Tone::Warning, "not merged"),
            None => "in place".into(),
        };
        vec![name.into(), Line::plain(&session.id), view::state(session), work, view::fit(&session.task, width).into()]
    };
    ui.table(&["NAME", "ID", "STATUS", "WORK", "TASK"], members.iter().map(row))?;
    let mut waiting = Vec::new();
    for Member { name, session, merge, .. } in members.iter().filter(|member| !member.is_deleted) {
        session.attention().inspect(|why| ui.warn(format_args!("{name}: {}", escape(why))));
        desk.warn_of_leftovers(session);
        match merge {
            Some(Merge::HeldBack { reason }) => ui.warn(format_args!("{name} was not merged: {}", escape(reason))),
            Some(Merge::Kept) if session.status == Status::Completed => waiting.push(session.id.as_str()),
            _ => {}
        }
    }
    if !waiting.is_empty() {
        let ids = waiting.join(" ");
        ui.notice(format_args!(
            "Your branch is as it was. Review with `zyra crew diff ID`, then:\n  zyra crew merge {ids}"
        ));
    }
    Ok(())
}
