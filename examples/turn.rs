//! Drives one whole turn for the installed programs: `cargo run --example turn -- "count the lines of README.md"`.
//!
//! It needs no feature. Questions are read from stdin, and the records go to `.turn/`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;

use zyra_wizard::manifest::Catalog;
use zyra_wizard::pipeline::HostRunner;
use zyra_wizard::plan::Workspace;
use zyra_wizard::probe::Installed;
use zyra_wizard::session::{Answer, Effect, Event, Records, Session};

fn main() -> io::Result<ExitCode> {
    let folder = std::env::current_dir()?;
    let records = Records::new(folder.join(".turn"));
    let installed = Installed::new(std::env::vars_os()).with_cache(records.folder().join("manifests"));
    let mut session = Session::new(Catalog::default().with_installed(installed), Workspace::new(folder))
        .with_log(records.start_log()?)
        .with_records(records);

    let line = std::env::args().nth(1).unwrap_or_else(|| "count the lines of README.md".to_owned());
    // With no answer the turn is cancelled, which also suits a terminal that has gone.
    let outcome = session.drive(Event::Line(line), |effect| answer(effect).ok().flatten());
    writeln!(io::stdout(), "{outcome}; the history is now {:?}", session.history()?.lines()?)?;
    Ok(ExitCode::from(outcome.exit_code()))
}

fn answer(effect: Effect) -> io::Result<Option<Event>> {
    let mut out = io::stdout();
    match effect {
        Effect::Preview(preview) => {
            for step in preview.plan().steps() {
                writeln!(out, "{step}  ({})", step.effect())?;
            }
            for (number, reading) in (1..).zip(preview.readings()) {
                writeln!(out, "not sure; {number}: {}", reading.lines().join(" && "))?;
            }
        }
        Effect::Explain(explanation) => {
            for word in explanation.lines().flat_map(|(_, words)| words) {
                writeln!(out, "{}: {}", word.text(), word.meaning())?;
            }
        }
        Effect::Faults(invalid) => writeln!(out, "{invalid}")?,
        Effect::Note(note) => writeln!(out, "{note}")?,
        Effect::AskValue(missing) => return Ok(Some(Event::Value(ask(missing.name())?))),
        Effect::Edit(_) => return Ok(Some(Event::Edited(ask("the new command")?))),
        Effect::Decide(_) => {
            let answer = match ask("run, edit, explain, or a number")?.as_str() {
                "run" => Answer::Run,
                "edit" => Answer::Edit,
                "explain" => Answer::Explain,
                other => other.parse::<usize>().map_or(Answer::Cancel, |number| Answer::Pick(number.wrapping_sub(1))),
            };
            return Ok(Some(Event::Answer(answer)));
        }
        Effect::Run(job) => {
            let report = job.run(&mut HostRunner::default(), &AtomicBool::new(false), &mut |_| {});
            return Ok(Some(Event::Ran(report)));
        }
        _ => {}
    }
    Ok(None)
}

fn ask(question: &str) -> io::Result<String> {
    write!(io::stdout(), "{question}? ")?;
    io::stdout().flush()?;
    Ok(io::stdin().lines().next().transpose()?.unwrap_or_default().trim().to_owned())
}
