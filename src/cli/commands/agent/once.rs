//! `zyra agent run`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::{Flags, Format};
use super::piped;
use super::setup::{self, Desk};
use crate::agent::attach::Attachment;
use crate::cli::{Context, Error, Result};
use crate::sys::files::{self, Access};
use crate::text::without_bom;

const PROMPT_LIMIT: u64 = 4 << 20;

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra agent run \"fix the failing test\" --permission auto --sandbox
  zyra agent run /review --output-format json
  zyra agent run \"list the open risks\" --agent reviewer --quiet --out risks.md
  cat build.log | zyra agent run \"explain this, with @Makefile\"")]
pub(super) struct Args {
    /// The task, or /SKILL and its arguments [default: read from stdin]
    prompt: Vec<String>,
    /// How to print what happens
    #[arg(long, ignore_case = true, default_value = "text", value_name = "FORMAT")]
    output_format: Format,
    /// The same as --output-format json
    #[arg(long, conflicts_with = "output_format")]
    json: bool,
    /// Print only the answer
    #[arg(short, long)]
    quiet: bool,
    /// Write the answer to this file too
    #[arg(short, long, visible_alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let (prompt, format) = (prompt(&args.prompt, context)?, if args.json { Format::Json } else { args.output_format });
    let input = if args.prompt.is_empty() || args.prompt == ["-"] { None } else { piped::read(&context.ui)? };
    let out = args.out.as_ref().map(|path| context.cwd.join(path));
    if let Some(folder) = out.as_ref().filter(|path| path.is_dir()) {
        return Err(Error::usage(format_args!("--out needs a file, and {} is a folder", folder.display())));
    }
    let context = &mut context.clone();
    context.ui = context.ui.clone().quiet(args.quiet || context.ui.is_quiet());
    // Ending by a signal would leave a tool's processes running, and the edits without their undo record.
    context.catch_termination();
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGHUP, context.interrupt().clone());
    setup::with_agent(&args.flags, format, context, |desk| {
        if let Some(input) = input {
            let attachment = Attachment::of_output("this input", "", &input, desk.agent.setup.workspace);
            desk.agent.attach(attachment, &mut desk.console);
        }
        work(desk, &prompt, format, out.as_deref())
    })
}

fn prompt(words: &[String], context: &Context) -> Result<String> {
    let mut prompt = words.join(" ");
    if prompt == "-" || words.is_empty() && !std::io::stdin().is_terminal() {
        prompt = context.ui.read_stdin(PROMPT_LIMIT)?;
    }
    match without_bom(&prompt).trim() {
        "" => {
            Err(Error::usage("no task was given").hint("pass one as an argument or on stdin, or use `zyra agent chat`"))
        }
        prompt => Ok(prompt.to_owned()),
    }
}

fn work(desk: &mut Desk<'_>, prompt: &str, format: Format, out: Option<&Path>) -> Result {
    let (turns, usage) = (desk.agent.transcript.turns, desk.agent.transcript.usage);
    let (id, provider) = (desk.agent.session.id.clone(), desk.agent.setup.provider);
    let (request, skill) = match setup::slash_command(prompt) {
        None => (prompt, None),
        Some((name, rest)) => {
            let unknown =
                || Error::failed(format_args!("there is no skill /{name}")).hint("/skills lists them in a chat");
            (rest, Some(desk.skills().find(name).cloned().ok_or_else(unknown)?))
        }
    };
    desk.console
        .event(json!({"type": "session", "session_id": id, "provider": provider.name(), "model": provider.model()}));
    let outcome = desk.ask(request, skill.as_ref());
    let status = outcome.status();
    let (answer, now) = (setup::answer(outcome), &desk.agent.transcript);
    desk.console.check()?;
    if format != Format::Text {
        let result = json!({
            "type": "result", "schema_version": 1, "session_id": id, "status": status,
            "result": answer.as_ref().ok().map(|text| desk.agent.setup.workspace.secrets.mask_known(text)),
            "error": answer.as_ref().err().map(|error| &error.message).filter(|message| !message.is_empty()),
            "turns": now.turns - turns,
            "usage": {
                "input_tokens": now.usage.input_tokens() - usage.input_tokens(),
                "output_tokens": now.usage.output_tokens() - usage.output_tokens(),
                "cache_read_tokens": now.usage.cache_read_tokens() - usage.cache_read_tokens(),
                "cache_write_tokens": now.usage.cache_write_tokens() - usage.cache_write_tokens(),
            },
        });
        if format == Format::Json {
            desk.context.ui.json(&result)
        } else {
            desk.context.ui.write(format!("{result}\n"))
        }?;
    }
    let answer = desk.agent.setup.workspace.secrets.mask_known(answer?.trim_end()) + "\n";
    let write =
        |path| files::write_atomic(path, answer, Access::Shared).map_err(|error| Error::file("write", path, error));
    out.map_or(Ok(()), write)
}
