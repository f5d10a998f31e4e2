//! From a model's reply to steps, and from steps to a runner: the library's two seams.

use std::sync::atomic::AtomicBool;

use mockall::mock;
use zyra_wizard::model::{self, OnEvent, Provider, Reply, Request};
use zyra_wizard::pipeline::{self, Exit, Outcome, Process, Runner, Unattended};
use zyra_wizard::plan::{Draft, Plan, Workspace, validate};
use zyra_wizard::planner::Planner;

use crate::offline::toolkit;

mock! {
    Model {}
    impl Provider for Model {
        fn name(&self) -> &str;
        fn model(&self) -> Option<String>;
        fn complete<'a>(&self, request: &Request, cancel: &AtomicBool, on_event: &mut OnEvent<'a>) -> Result<Reply, model::Error>;
    }
}

mock! {
    Host {}
    impl Runner for Host {
        fn run(&mut self, pipeline: &[Process], cancel: &AtomicBool) -> std::io::Result<Exit>;
    }
}

fn plan_from(reply: &str) -> Plan {
    let (mut model, reply) = (MockModel::new(), reply.to_owned());
    model.expect_name().return_const("model".to_owned());
    model.expect_complete().times(1..=3).returning(move |_, _, _| Ok(Reply::new(&reply)));
    let workspace = Workspace::new("/nonexistent").with_variables([("PRIVATE".to_owned(), "x".to_owned())]);
    Planner::new(toolkit(), &workspace).plan_with("hm", &model, &AtomicBool::new(false)).unwrap().into_plan()
}

#[track_caller]
fn check(reply: &str, lines: &[&str]) {
    assert_eq!(plan_from(reply).lines(), lines, "{reply}");
}

#[test]
fn fences_count_and_without_them_lines_and_inline_code_do() {
    check(
        "Not `zyra run a.yaml` but:\n~~~sh\n$ zyra run \\\n b.yaml\n~~~\n```yaml\nzyra run c.yaml\n```",
        &["zyra run b.yaml"],
    );
    check("Here: ```zyra run a.yaml``` and\n```\r\nzyra run b.yaml", &["zyra run a.yaml", "zyra run b.yaml"]);
    check(
        "1. zyra run a.yaml\n2. Then `zyra run b.yaml`, with `zyra` installed.",
        &["zyra run a.yaml", "zyra run b.yaml"],
    );
}

#[test]
fn reasoning_proposes_nothing() {
    check("zyra run a.yaml</think>zyra run b.yaml", &["zyra run b.yaml"]);
    check("<think>zyra run a.yaml", &[]);
}

#[test]
fn lines_for_other_programs_are_left_out() {
    let plan = plan_from("```\ncd /tmp && zyra run a.yaml; rm -rf x\ncat <<END\nzyra run b.yaml\nEND\n```");
    assert_eq!(plan.lines(), ["cd /tmp", "zyra run a.yaml"]);
    assert_eq!(plan.rejected()[0].reason(), "rm is not among the chosen programs");
}

#[test]
fn one_bad_command_sinks_the_reply() {
    for bad in [
        "zyra run a | tee b",
        "zyra run `id`",
        "X=1 zyra run a",
        "zyra run $PRIVATE",
        "zyra runn a",
        "if true; then\nzyra run a\nfi",
    ] {
        check(&format!("```\nzyra run good.yaml\n{bad}\n```"), &[]);
    }
}

#[test]
fn valid_commands_keep_their_words() {
    for line in [
        "zyra run p.yaml",
        "zyra export local -i a b",
        "zyra decimate local --input=a b",
        "zyra render heatmap --colorb --input a.npy --output b.png",
    ] {
        check(line, &[line]);
    }
}

#[test]
fn a_placeholder_for_an_output_gets_a_name_that_later_steps_share() {
    let reply =
        "zyra process convert-format a.grib2 geotiff -o '<output-file>'\nzyra render heatmap --input <output-file>";
    check(
        reply,
        &["zyra process convert-format a.grib2 geotiff -o a.tif", "zyra render heatmap --input a.tif --output a.png"],
    );
}

#[test]
fn the_runner_gets_each_line_until_one_fails() {
    let draft = Draft::parse("zyra run 'a b.yaml' | zyra run c.yaml\nzyra run d.yaml\nzyra run e.yaml");
    let plan = validate(draft, toolkit(), &Workspace::new("/nonexistent")).unwrap();
    let mut host = MockHost::new();
    host.expect_run()
        .withf(|line, _| line.len() == 2 && line[0].argv() == ["zyra", "run", "a b.yaml"])
        .once()
        .returning(|_, _| Ok(Exit::new(0)));
    host.expect_run().withf(|line, _| line[0].argv()[2] == "d.yaml").once().returning(|_, _| Ok(Exit::new(3)));
    let approved = pipeline::approve(plan, &mut Unattended::default().allow_destructive(true)).unwrap().unwrap();
    assert_eq!(pipeline::run(&approved, &mut host).unwrap(), Outcome::Failed(Exit::new(3)));
}
