//! `zyra graph`.

mod args;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;

pub(crate) use self::args::Args;
use self::args::Command;
use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Error, Result, Ui};
use crate::graph::{self, Answer, Format, Graph, Language, Reach, Report};
use crate::sys::git;
use crate::sys::process::Limits;
use crate::text::display::count;

const MAX_TEXT_BYTES: usize = 8 << 20;
const MAX_NOTICES: usize = 10;
const GIT_LIMITS: Limits = Limits { time: Duration::from_secs(60), bytes: 64 << 20 };

impl From<graph::Error> for Error {
    fn from(error: graph::Error) -> Self {
        Self { hint: error.hint(), ..Self::failed(error) }
    }
}

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    let out = Output { ui: &context.ui, json: args.json };
    let open = || Graph::find(&context.cwd);
    let reach = |depth: u8, limit, no_guesses: bool| Reach { depth: depth.into(), limit, guesses: !no_guesses };
    match args.command {
        Command::Learn { dir, full } => learn(dir, full, context, &out),
        Command::Search { query, kind, limit } => match open()?.search(&query.join(" "), kind, limit) {
            Ok(answer) if answer.result.is_empty() => out.answer(Ok(answer), |_| {
                out.ui.notice("Nothing matches.");
                Ok(())
            }),
            answer => out.show(answer),
        },
        Command::Explain { symbol, limit } => out.show(open()?.explain(&symbol, limit)),
        Command::Refs { symbol, limit, no_guesses } => out.show(open()?.refs(&symbol, limit, !no_guesses)),
        Command::Trace { symbol, depth, limit, external, no_guesses } => {
            out.show(open()?.trace(&symbol, reach(depth, limit, no_guesses), external))
        }
        Command::Impact { symbol, base, depth, limit, no_guesses, diff: _ } => {
            // A diff's line numbers mean nothing in a graph of other text.
            if let Some(root) = Graph::nearest_root(&context.cwd).filter(|_| symbol.is_none())
                && let Err(error) = graph::learn(root, false, &|_, _| {})
            {
                out.ui.warn(format_args!("cannot bring the graph up to date: {error}"));
            }
            let (graph, reach) = (open()?, reach(depth, limit, no_guesses));
            out.show(match symbol {
                Some(symbol) => graph.impact(&symbol, reach),
                None => {
                    graph.impact_of_diff(&git_diff(graph.root(), base.as_deref().unwrap_or("HEAD"), context)?, reach)
                }
            })
        }
        Command::Map { max_files } => out.show(open()?.map(max_files)),
        Command::Stats => out.show(open()?.stats()),
        Command::Knowledge { topic: Some(topic) } => {
            out.answer(open()?.page(&topic), |page| out.ui.print(page.result.markdown.trim_end()))
        }
        Command::Knowledge { topic: None } => out.answer(open()?.write_pages(), |Answer { result, .. }| {
            let folder = result.folder.strip_prefix(&context.cwd).unwrap_or(&result.folder).display();
            out.ui.print(format_args!(
                "Wrote {} to {folder}. Start with INDEX.md or architecture.md.",
                count(result.pages, "page")
            ))
        }),
        Command::Export { format, around, output } => {
            let format = format.or_else(|| format_of(output.as_deref()?)).unwrap_or(Format::Jsonl);
            let answer = open()?.export(format, around.as_deref())?;
            answer.warning().inspect(|warning| out.ui.warn(warning));
            let Some(path) = output.filter(|path| path != "-") else { return out.ui.write(answer.result) };
            super::export_file::write(&path, answer.result, Format::is_export)?;
            if out.json {
                out.ui.json(&json!({"path": path.to_string_lossy()}))
            } else {
                out.ui.done(format_args!("Wrote {}.", path.display()))
            }
        }
    }
}

fn format_of(output: &Path) -> Option<Format> {
    match output.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "html" | "htm" => Some(Format::Html),
        "dot" | "gv" => Some(Format::Dot),
        "mmd" | "mermaid" => Some(Format::Mermaid),
        _ => None,
    }
}

struct Output<'a> {
    ui: &'a Ui,
    json: bool,
}

impl Output<'_> {
    fn answer<T: serde::Serialize>(
        &self,
        answer: graph::Result<Answer<T>>,
        print: impl FnOnce(&Answer<T>) -> Result,
    ) -> Result {
        match &answer {
            Err(error @ graph::Error::Ambiguous { candidates, total, .. }) if self.json => {
                self.ui.json(&json!({ "error": error.to_string(), "hint": error.hint(), "reason": "ambiguous", "total": total, "candidates": candidates }))?;
            }
            Err(error @ graph::Error::Unknown { similar, .. }) if self.json => {
                self.ui.json(&json!({ "error": error.to_string(), "hint": error.hint(), "reason": "unknown", "similar": similar }))?;
            }
            _ => {}
        }
        let answer = answer?;
        if self.json { self.ui.json(&answer) } else { print(&answer) }?;
        answer.warning().inspect(|warning| self.ui.warn(warning));
        Ok(())
    }

    fn show<T: Report>(&self, answer: graph::Result<Answer<T>>) -> Result {
        self.answer(answer, |answer| {
            if !self.ui.is_terminal() {
                return self.ui.write(answer.text(MAX_TEXT_BYTES));
            }
            answer.rows(true).into_iter().try_for_each(|row| {
                let tone = if row.is_heading { Tone::Strong } else { Tone::Plain };
                let gap = if row.detail.is_empty() { "" } else { "  " };
                self.ui.show(
                    &Line::styled(Tone::Dim, row.branch).add(tone, row.label).text(gap).add(Tone::Dim, row.detail),
                )
            })
        })
    }
}

fn learn(dir: Option<PathBuf>, full: bool, context: &Context, out: &Output<'_>) -> Result {
    let root = dir.as_deref().unwrap_or(&context.cwd);
    if let Some(outer) = Graph::nearest_root(&context.cwd).filter(|outer| dir.is_none() && *outer != root) {
        out.ui.notice(format_args!(
            "This folder gets a graph of its own; the one in {} stays as it is.",
            outer.display()
        ));
    }
    let bar = out.ui.progress("Learning", Some(0));
    let learned = graph::learn(root, full, &|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    drop(bar);
    let learned = learned?;
    if out.json {
        return out.ui.json(&learned);
    }
    let skipped = learned.skipped.iter().map(|skipped| format!("Skipped {}: {}", skipped.file, skipped.reason));
    // Sound C often parses only after its macros are expanded, so those files get one line between them.
    let (with_macros, broken): (Vec<_>, Vec<_>) =
        learned.syntax_errors.iter().partition(|file| matches!(Language::of(file), Some(Language::C | Language::Cpp)));
    let partial = broken.iter().map(|file| format!("Read around syntax errors in {file}"));
    let partial = partial.chain((!with_macros.is_empty()).then(|| {
        format!(
            "Read around macros or syntax errors in {}; --json lists them",
            count(with_macros.len(), "C or C++ file")
        )
    }));
    let notices: Vec<_> = learned.problems.iter().cloned().chain(skipped).chain(partial).collect();
    notices.iter().take(MAX_NOTICES).for_each(|notice| out.ui.notice(notice));
    if notices.len() > MAX_NOTICES {
        out.ui.notice(format_args!("… and {} more; --json lists them all", notices.len() - MAX_NOTICES));
    }
    if learned.files == 0 {
        out.ui.warn(format_args!(
            "{} holds no Python, Rust, JavaScript, TypeScript, Go, Java, C or C++ files",
            root.display()
        ));
    }
    let (files, nodes, edges) =
        (count(learned.files, "file"), count(learned.nodes, "node"), count(learned.edges, "edge"));
    out.ui.print(format_args!(
        "Learned {files} ({} parsed, {} removed): {nodes}, {edges}.",
        learned.parsed, learned.removed
    ))?;
    if !learned.frameworks.is_empty() {
        out.ui.print(format_args!("Frameworks: {}", learned.frameworks.join(", ")))?;
    }
    Ok(())
}

fn git_diff(root: &Path, base: &str, context: &Context) -> Result<String> {
    let mut git = git::command(root);
    git.args(["-c", "core.quotePath=false", "diff", "--unified=0"]);
    git.args(["--no-prefix", "--no-renames", "--relative", "--no-color", "--no-ext-diff", "--no-textconv"]);
    git.args(["--inter-hunk-context=0", "--end-of-options", base, "--"]);
    let done = git::run(&mut git, b"", GIT_LIMITS, 0, context.interrupt());
    context.check_interrupt()?;
    let (_, diff) = done.map_err(|cause| {
        Error::failed(format_args!("cannot get the git diff: {}", cause.lines().next().unwrap_or("git failed")))
            .hint("a diff needs a git repository that has this revision; otherwise name a symbol or a file")
    })?;
    Ok(String::from_utf8_lossy(&diff).into_owned())
}
