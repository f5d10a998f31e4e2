use std::sync::atomic::AtomicBool;

use super::*;
use crate::manifest::Manifest;
use crate::model::{MockProvider, Reply};
use crate::pipeline::{Confined, Exit, Process, Runner};
use crate::plan::{Draft, Verdict, validate};

const PICS: &str = r#"{
  "": {"program": "pics", "subcommand_required": true},
  "shrink": {"description": "Shrink a picture", "effects": ["reads"],
    "positionals": [{"name": "file", "help": "The picture", "required": true}],
    "options": {"--width": {"help": "How wide", "type": "int", "nargs": 1},
                "--login": {"help": "Who", "secret": true, "nargs": 1}}},
  "wipe": {"description": "Wipe the album", "effects": ["destructive"]},
  "share": {"description": "Reveal the album's token", "effects": ["reads"], "human_only": true}}"#;

/// Notes what it is asked to run, and fails on the word `broken.png`.
#[derive(Default)]
struct Noting(Vec<String>);

impl Runner for Noting {
    fn run(&mut self, pipeline: &[Process], _: &AtomicBool) -> std::io::Result<Exit> {
        self.0.extend(pipeline.iter().map(|process| process.argv().join(" ")));
        Ok(Exit::new(if pipeline[0].argv().contains(&"broken.png".to_owned()) { 7 } else { 0 }))
    }
}

impl Confined for Noting {}

struct Bench {
    session: Session,
    log: Log,
    runner: Noting,
    _folder: tempfile::TempDir,
}

impl Bench {
    fn new(settings: Settings) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (catalog, records) =
            (Catalog::new([Manifest::from_json(PICS).unwrap()]), Records::new(folder.path().join("state")));
        let log = records.start_log().unwrap();
        let session = Session::new(catalog, Workspace::new(folder.path())).with_settings(settings);
        Self {
            session: session.with_records(records).with_log(log.clone()),
            log,
            runner: Noting::default(),
            _folder: folder,
        }
    }

    fn with_replies(mut self, replies: &'static [&'static str]) -> Self {
        let (mut model, mut replies) = (MockProvider::new(), replies.iter());
        model.expect_name().return_const("model".to_owned());
        model.expect_model().return_const(None);
        model
            .expect_complete()
            .returning(move |_, _, _| Ok(Reply::new(format!("```\n{}\n```", replies.next().unwrap()))));
        self.session.set_provider(Some(Arc::new(model)));
        self
    }

    /// Takes a turn in which the person gives these replies, and no others.
    fn turn(&mut self, start: Event, replies: impl IntoIterator<Item = Event>) -> Outcome {
        let (mut replies, never) = (replies.into_iter(), AtomicBool::new(false));
        let outcome = self.session.drive(start, |effect| match effect {
            Effect::Consult(consultation) => Some(Event::Consulted(consultation.send(&never))),
            Effect::Run(job) => Some(Event::Ran(job.run(&mut self.runner, &never, &mut |_| {}))),
            Effect::Rehearse(trial) => Some(Event::Dropped(trial.run(&mut self.runner, &never, &mut |_| {}))),
            Effect::AskValue(_) | Effect::Decide(_) | Effect::Choose(_) | Effect::Edit(_) => replies.next(),
            _ => None,
        });
        assert!(replies.next().is_none(), "a reply was not asked for");
        outcome
    }

    fn history(&self) -> Vec<String> {
        self.session.history().unwrap().lines().unwrap()
    }

    fn logged(&self) -> Vec<String> {
        self.log.events().unwrap().iter().map(|event| event["type"].as_str().unwrap().to_owned()).collect()
    }

    fn lessons(&self) -> Vec<String> {
        let lessons = self.session.records().unwrap().lessons().load().unwrap().rows;
        lessons.into_iter().map(|example| format!("{} => {}", example.request, example.command)).collect()
    }
}

fn command(text: &str) -> Event {
    Event::Command(text.to_owned())
}

fn request(text: &str) -> Event {
    Event::Request(text.to_owned())
}

const RUN: Event = Event::Answer(Answer::Run);

#[test]
fn a_whole_turn_asks_edits_runs_records_and_learns() {
    let mut bench = Bench::new(Settings::default()).with_replies(&["pics shrink <file>"]);
    let replies = [
        Event::Value("my cat.png".into()),
        Event::Answer(Answer::Explain),
        Event::Answer(Answer::Edit),
        Event::Edited("pics shrink cat.png --wide 9".into()),
        Event::Edited("pics shrink cat.png --width 9".into()),
        RUN,
    ];
    assert!(matches!(bench.turn(request("make it a thumbnail"), replies), Outcome::Done));
    assert_eq!(bench.runner.0, ["pics shrink cat.png --width 9"]);
    assert_eq!(bench.history(), bench.runner.0);
    assert_eq!(bench.logged(), ["user_prompt", "arg_resolve", "edit", "exec", "result"]);
    assert_eq!(bench.lessons(), ["make it a thumbnail => pics shrink cat.png --width 9"]);
}

#[test]
fn an_event_that_the_turn_does_not_wait_for_changes_nothing() {
    let mut bench = Bench::new(Settings::default());
    assert!(bench.session.step(RUN).is_empty() && bench.session.step(Event::Mend).is_empty());
    assert!(matches!(bench.session.step(command("pics shrink"))[..], [Effect::Preview(_), Effect::AskValue(_)]));
    assert!(bench.session.step(RUN).is_empty() && bench.session.step(command("pics wipe")).is_empty());
    assert!(matches!(bench.session.step(Event::Value("a.png".into()))[..], [Effect::Preview(_), Effect::Decide(_)]));
    assert!(matches!(bench.session.step(Event::Cancel)[..], [Effect::Finish(Outcome::Cancelled)]));
    assert!(bench.session.step(RUN).is_empty());
}

#[test]
fn the_reply_to_a_cancelled_request_does_not_answer_the_next() {
    let mut bench = Bench::new(Settings::default().unattended(true)).with_replies(&["pics shrink old.png"]);
    let Some(Effect::Consult(first)) = bench.session.step(request("the old one")).pop() else { panic!() };
    bench.session.step(Event::Cancel);
    bench.session.step(request("the new one"));
    assert!(bench.session.step(Event::Consulted(first.send(&AtomicBool::new(false)))).is_empty());
}

#[test]
fn a_dry_run_runs_nothing_and_still_notes_its_request() {
    let mut bench = Bench::new(Settings::default().dry_run(true).unattended(true)).with_replies(&["pics shrink a.png"]);
    assert!(matches!(bench.turn(request("shrink a.png"), []), Outcome::Previewed));
    assert!(bench.runner.0.is_empty() && bench.history().is_empty());
    assert_eq!(bench.session.context().last_request(), Some("shrink a.png"));
    assert_eq!(bench.logged(), ["user_prompt", "dry_run", "result"]);
}

#[test]
fn a_rule_does_not_pass_what_needs_a_person() {
    let rule = Settings::default().unattended(true);
    for (settings, line, runs) in [
        (rule, "pics shrink a.png", true),
        (rule, "pics wipe", false),
        (rule.allow_destructive(true), "pics wipe", true),
        (rule.allow_destructive(true), "pics share", false),
        (rule.rehearse(true), "pics share", false),
    ] {
        let mut bench = Bench::new(settings);
        let outcome = bench.turn(command(line), []);
        assert_eq!((matches!(outcome, Outcome::Refused(_)), bench.runner.0.is_empty()), (!runs, !runs), "{line}");
    }
}

#[test]
fn a_dropped_rehearsal_leaves_no_history() {
    let mut bench = Bench::new(Settings::default());
    assert!(matches!(bench.turn(command("pics wipe"), [Event::Answer(Answer::Rehearse)]), Outcome::Dropped));
    assert!(bench.runner.0 == ["pics wipe"] && bench.history().is_empty());
}

#[test]
fn a_failure_keeps_the_lines_before_it_and_its_fix_teaches_nothing() {
    let replies = &["pics shrink a.png\npics shrink broken.png\npics shrink c.png", "pics shrink b.png"];
    let mut bench = Bench::new(Settings::default().offer_fixes(true)).with_replies(replies);
    assert_eq!(bench.turn(request("shrink them all"), [RUN]).exit_code(), 7);
    assert!(bench.history() == ["pics shrink a.png"] && bench.session.can_mend());
    let replies = [Event::Answer(Answer::Edit), Event::Edited("pics shrink d.png".into()), RUN];
    assert!(matches!(bench.turn(Event::Mend, replies), Outcome::Done));
    assert!(bench.lessons().is_empty() && !bench.session.can_mend());
}

#[test]
fn a_secret_reaches_the_step_and_no_record() {
    let mut bench = Bench::new(Settings::default());
    bench.turn(command("pics shrink a.png --login <login>"), [Event::Value("open5esame".into()), RUN]);
    assert_eq!(bench.runner.0, ["pics shrink a.png --login open5esame"]);
    let records = format!("{:?} {:?}", bench.history(), bench.log.events().unwrap());
    assert!(records.contains("--login <secret>") && !records.contains("open5esame"), "{records}");
}

#[test]
fn a_plan_in_doubt_comes_with_the_best_three_and_a_pick_is_asked_about_again() {
    let mut bench = Bench::new(Settings::default());
    let session = &mut bench.session;
    let doubtful = |width: u32| {
        let plan =
            validate(Draft::parse(&format!("pics shrink a.png --width {width}")), &session.catalog, &session.workspace);
        plan.unwrap().with_verdict(Verdict { is_doubtful: true, ..Verdict::default() })
    };
    session.offer(doubtful(1).with_alternatives((2..6).map(doubtful).collect()));
    let effects = std::mem::take(&mut session.effects);
    assert!(matches!(&effects[..], [Effect::Preview(preview), Effect::Decide(_)] if preview.readings().len() == 3));
    let effects = session.step(Event::Answer(Answer::Pick(2)));
    let [Effect::Preview(_), Effect::Decide(choice)] = &effects[..] else { panic!("{effects:?}") };
    assert_eq!(choice.plan().lines(), ["pics shrink a.png --width 3"]);
}

#[test]
fn a_copy_that_fails_stops_the_line_unless_a_person_agrees() {
    for (answer, runs) in [(None, false), (Some(false), false), (Some(true), true)] {
        let mut bench = Bench::new(Settings::default());
        std::fs::write(bench.session.workspace.resolve("sizes.txt"), "precious").unwrap();
        bench.session.step(command("pics shrink a.png > sizes.txt"));
        let Some(Effect::Run(mut job)) = bench.session.step(RUN).pop() else { panic!() };
        // After the preview, a file takes the place of the store.
        std::fs::write(bench.session.state_file("undo").unwrap(), "").unwrap();
        if let Some(answer) = answer {
            job = job.ask_before_loss(move || answer);
        }
        let report = job.run(&mut bench.runner, &AtomicBool::new(false), &mut |_| {});
        assert_eq!((report.is_done(), bench.runner.0.len()), (runs, usize::from(runs)), "{answer:?}");
    }
}
