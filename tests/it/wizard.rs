//! One-shot runs, with a stand-in for the toolkit.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{Run, World};

/// Notes its arguments in `calls`, and does what some of them say.
const TOOLKIT: &str = r#"printf '[%s]' "$@" >> calls; echo >> calls
case "$*" in
  *fail*) exit 7 ;;
  *"--output -"*) echo fetched ;;
  *"--input -"*) cat ;;
  *ask.yaml*) read -r answer; echo "got $answer" ;;
  *hang.yaml*) stty -echo; echo hanging; sleep 600 ;;
esac"#;

pub fn world() -> World {
    let world = World::new();
    world.program("zyra", TOOLKIT);
    world
}

/// Makes the mock provider give this reply.
pub fn script(world: &mut World, reply: &str) {
    let path = world.write(world.root.join("script.jsonl"), json!({ "text": reply }).to_string());
    world.set("ZYRA_MOCK_SCRIPT", path).set("ZYRA_LLM_PROVIDER", "mock");
}

pub fn with_reply(world: &mut World, reply: &str, flags: &[&str]) -> Run {
    script(world, reply);
    world.zyra(&[&["wizard", "--prompt", "do it"], flags].concat())
}

fn rows(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn logs(world: &World) -> Vec<String> {
    std::fs::read_dir(world.home.join(".zyra/wizard_logs"))
        .unwrap()
        .map(|entry| world.read(entry.unwrap().path()))
        .collect()
}

#[test]
fn the_main_job_needs_no_key_no_model_and_no_toolkit() {
    let world = World::new();
    assert_snapshot!(world.zyra(&["wizard", "--prompt", "Convert hrrr.grib2 to NetCDF.", "--dry-run"]), @r"
    Suggested commands:
      zyra process convert-format hrrr.grib2 netcdf --output hrrr.nc
    --- stderr
    command 1: writes; hrrr.grib2 does not exist
    --- exit 0
    ");
    assert!(!world.home.join(".zyra").exists(), "a dry run leaves no state");
    let run = world.zyra(&["wizard", "-y", "--prompt", "Convert hrrr.grib2 to NetCDF."]);
    assert!(run.code == 1 && run.stderr.contains("pip install"), "{run}");
}

#[test]
fn json_is_one_object_whatever_happens() {
    let world = World::new();
    let plan = |request| world.zyra(&["wizard", "--dry-run", "--json", "--prompt", request]);
    let asking = plan("make a heatmap").success().json();
    assert_eq!(asking["status"], "needs_input");
    assert_eq!(
        asking["steps"][0]["argv"],
        json!(["zyra", "visualize", "heatmap", "--input", "<input>", "--output", "heatmap.png"])
    );
    assert_eq!(
        (&asking["steps"][0]["missing"], &asking["steps"][0]["effect"]),
        (&json!(["--input"]), &json!("writes"))
    );
    let declined = plan("Subset HRRR to Colorado");
    assert_eq!(
        (declined.code, &declined.json()["status"], &declined.json()["steps"]),
        (1, &json!("no_match"), &json!([]))
    );
    world.write(world.home.join(".zyra_wizard.yaml"), "model: x\nprovider: [\n");
    let broken = plan("make a heatmap");
    assert!(broken.code == 2 && broken.json()["error"].as_str().unwrap().contains("line 2"), "{broken}");
}

#[test]
fn settings_go_by_flag_then_environment_then_file() {
    let mut world = World::new();
    let provider = |world: &World, flags: &[&str]| {
        world.zyra(&[&["wizard", "--json", "--prompt", "convert"], flags].concat()).json()["provider"].clone()
    };
    world.write(world.home.join(".zyra_wizard.yaml"), "\u{feff}llm:\r\n  provider: Mock\r\n");
    assert_eq!(provider(&world, &[]), "mock");
    world.set("ZYRA_LLM_PROVIDER", "offline");
    assert_eq!(provider(&world, &[]), "offline");
    assert_eq!(provider(&world, &["--provider", "mock"]), "mock");
}

#[test]
fn a_run_stops_at_the_first_failure_with_its_code() {
    let mut world = world();
    let run = with_reply(
        &mut world,
        "zyra run ok.yaml\nzyra run fail.yaml\nzyra run never.yaml",
        &["-y", "--allow-destructive", "--log"],
    );
    assert!(run.code == 7 && run.stdout.ends_with("$ zyra run fail.yaml\nCommand failed with exit code 7\n"), "{run}");
    assert_eq!(world.read("calls"), "[run][ok.yaml]\n[run][fail.yaml]\n");
    let history = rows(&world.read(world.home.join(".zyra/wizard_history")));
    assert_eq!((history.len(), &history[0]["cmd"]), (1, &json!("zyra run ok.yaml")));
    let events = rows(&logs(&world)[0]);
    assert_eq!(
        events.iter().map(|event| event["type"].as_str().unwrap()).collect::<Vec<_>>(),
        ["user_prompt", "exec", "exec", "result"]
    );
    assert_eq!(
        (&events[3]["returncode"], &events[3]["schema_version"], events[3]["event_id"].as_str().unwrap().len()),
        (&json!(7), &json!(1), 32)
    );
}

#[test]
fn nothing_runs_when_a_later_step_is_wrong() {
    let mut world = world();
    assert_eq!(with_reply(&mut world, "zyra run ok.yaml\nzyra run ok.yaml --invented", &["-y"]).code, 1);
    assert!(!world.exists("calls"));
}

#[test]
fn pipes_redirections_and_expansions_need_no_shell() {
    let mut world = world();
    world.write("-rf.npy", "");
    world.write("b c.npy", "");
    let reply = "zyra acquire http 'https://h/a;b' --output - | zyra export local --input - h#1.csv > got\nzyra render sos --inputs *.npy --output-dir ~/o";
    with_reply(&mut world, reply, &["-y"]).success();
    assert_eq!(world.read("got"), "fetched\n");
    assert!(
        world
            .read("calls")
            .ends_with(&format!("[--inputs][./-rf.npy][b c.npy][--output-dir][{}/o]\n", world.home.display()))
    );
}

#[test]
fn yes_holds_back_what_needs_a_person() {
    let mut world = world();
    let sync = "zyra acquire ftp ftp://h/d --sync-dir d";
    assert!(with_reply(&mut world, sync, &["-y"]).stderr.contains("held back: step 1 is destructive"));
    for grant in ["zyra trust", "zyra wizard -y --prompt x"] {
        assert_eq!(with_reply(&mut world, grant, &["-y", "--allow-destructive"]).code, 1);
    }
    script(&mut world, "");
    let fallback = world.zyra(&["wizard", "-y", "--prompt", "run ok.yaml"]);
    assert!(fallback.code == 1 && fallback.stderr.contains("in place of the model"), "{fallback}");
    let unused = world.zyra(&["wizard", "-y", "--provider", "offline", "--prompt", "decode a.grib2 4711"]);
    assert!(unused.code == 1 && unused.stderr.contains("does not use 4711"), "{unused}");
    assert!(!world.exists("calls"));
    with_reply(&mut world, sync, &["-y", "--allow-destructive"]).success();
}

#[test]
fn a_question_with_nobody_to_ask_is_exit_2_and_piped_input_is_nobody() {
    let world = world();
    assert_eq!(world.zyra_with_input(&["wizard", "--prompt", "run ok.yaml"], "r\ny\n").code, 2);
    assert_eq!(
        world.zyra_with_input(&["wizard", "-y", "--interactive", "--prompt", "run the pipeline"], "ok.yaml\n").code,
        2
    );
    assert!(!world.exists("calls"));
}

#[test]
fn secrets_reach_the_step_and_nothing_else() {
    let mut world = world();
    world.set("FTP_PASS", "fromenv1");
    script(
        &mut world,
        "zyra acquire ftp ftp://me:inurl77@h/secret.csv --password plainword --credential password=$FTP_PASS -o secret.csv",
    );
    let run = world
        .zyra(&["wizard", "-y", "--log-raw-llm", "--prompt", "get ftp://me:inurl77@h/secret.csv with FTP_PASS"])
        .success();
    let masked = "zyra acquire ftp ftp://me:<secret>@h/secret.csv --password <secret> --credential password=$FTP_PASS -o secret.csv";
    let kept = [run.to_string(), logs(&world).concat(), world.read(world.home.join(".zyra/wizard_history"))];
    for (text, secret) in kept.iter().flat_map(|text| ["inurl77", "plainword", "fromenv1"].map(|secret| (text, secret)))
    {
        assert!(
            text.contains(masked) && !text.contains(secret) && world.read("calls").contains(secret),
            "{secret} in {text}"
        );
    }
}

#[test]
fn the_python_wizards_history_is_taken_over_once() {
    let mut world = world();
    let former = b"42\n{\"ts\":\"t\",\"cmd\":\"datavizhub acquire ftp h/a --password hunter\"}\n\xff\n";
    world.write(world.home.join(".datavizhub/wizard_history"), former);
    (0..2).for_each(|_| drop(with_reply(&mut world, "zyra run ok.yaml", &["-y", "--allow-destructive"]).success()));
    let history = rows(&world.read(world.home.join(".zyra/wizard_history")));
    let lines: Vec<_> = history.iter().map(|row| row["cmd"].as_str().unwrap()).collect();
    assert_eq!(lines, ["zyra acquire ftp h/a --password <secret>", "zyra run ok.yaml", "zyra run ok.yaml"]);
}

#[test]
fn sessions_in_the_same_second_get_logs_of_their_own() {
    let world = World::new();
    std::thread::scope(|scope| {
        (0..4).for_each(|_| {
            drop(scope.spawn(|| world.zyra(&["wizard", "--log", "--dry-run", "--prompt", "run a.yaml"]).success()))
        })
    });
    assert_eq!(logs(&world).iter().map(|log| log.lines().count()).collect::<Vec<_>>(), [3; 4]);
}

#[test]
fn explanations_respect_the_command_limit() {
    let run = with_reply(
        &mut World::new(),
        "zyra run a.yaml # first\nzyra run b.yaml # second",
        &["--dry-run", "--explain", "--max-commands", "1"],
    );
    assert_eq!(run.stdout, "Suggested commands (with explanations):\n  zyra run a.yaml  # first\n");
}

#[test]
fn control_characters_are_shown_and_not_obeyed() {
    let run = with_reply(
        &mut World::new(),
        "zyra run 'a\x1b[2J\u{202e}.yaml' # \x1b[1A",
        &["--dry-run", "--explain", "--show-raw"],
    )
    .success();
    assert!(!run.to_string().contains(['\x1b', '\u{202e}']) && run.stdout.contains(r"$'a\x1b[2J\u202e.yaml'"), "{run}");
}

#[test]
fn edits_are_validated_again() {
    let mut world = world();
    world.set("EDITOR", "sed -i s/ok/other/");
    with_reply(&mut world, "zyra run ok.yaml", &["-y", "--allow-destructive", "--edit"]).success();
    assert_eq!(world.read("calls"), "[run][other.yaml]\n");
    world.set("VISUAL", "sed -i 's/$/ --dryrun/'");
    let run = with_reply(&mut world, "zyra run ok.yaml", &["-y", "--edit"]);
    let fault = "error: `zyra run` has no option --dryrun\n  zyra run ok.yaml --dryrun\n                   ^^^^^^^^\n  hint: did you mean --dry-run?\n";
    assert!(run.code == 1 && run.stderr.ends_with(fault), "{run}");
}

#[test]
fn other_commands_go_to_the_toolkit_untouched() {
    let world = world();
    assert_eq!(world.zyra(&["--quiet", "process", "a b", "--help", "fail"]).code, 7);
    assert_eq!(world.read("calls"), "[--quiet][process][a b][--help][fail]\n");
}

#[test]
fn words_that_are_no_command_are_a_request() {
    let world = world();
    let expected = world.zyra(&["wizard", "--json", "--prompt", "convert \"a b.grib2\" to netcdf"]).success().json();
    assert_eq!(expected["steps"][0]["argv"][3], "a b.grib2");
    for words in [
        &["wizard", "convert", "a b.grib2", "to", "netcdf", "--json"][..],
        &["ask", "--json", "-p", "convert \"a b.grib2\" to netcdf"],
        &["convert \"a b.grib2\" to netcdf", "--json"],
        &["-q", "convert", "a b.grib2", "to", "netcdf", "--json"],
    ] {
        assert_eq!(world.zyra(words).success().json()["steps"], expected["steps"], "{words:?}");
    }
    for words in [&["export", "local"][..], &["newer", "--flag"], &["memroy", "list"]] {
        world.zyra(words).success();
    }
    assert_eq!(world.read("calls"), "[export][local]\n[newer][--flag]\n[memroy][list]\n");
}

#[test]
fn zyra_log_shows_the_stages_and_no_secret() {
    let mut world = world();
    let words = ["wizard", "--dry-run", "zyra acquire ftp ftp://h/a --password hunter22 -o a"];
    assert!(!world.zyra(&words).success().stderr.contains("planned"));
    let run = world.set("ZYRA_LOG", "trace").zyra(&words).success();
    assert!(["catalog", "validate", "planned"].iter().all(|stage| run.stderr.contains(stage)), "{run}");
    assert!(run.stderr.contains("--password <secret>") && !run.stderr.contains("hunter22"), "{run}");
}

#[test]
fn zwiz_is_the_zyra_beside_it_and_never_the_toolkit() {
    let (world, zwiz) = (world(), env!("CARGO_BIN_EXE_zwiz"));
    let link = world.root.join("bin/zwiz");
    std::os::unix::fs::symlink(zwiz, &link).unwrap();
    let start = world.command(&link).output().unwrap();
    assert!(String::from_utf8_lossy(&start.stdout).contains("  zwiz doctor"));
    assert_eq!(world.command(&link).args(["process", "fail"]).status().unwrap().code(), Some(7));

    // Copied by a child, for the reason that `World::program` gives.
    assert!(world.command("cp").arg(zwiz).arg("zwiz").status().unwrap().success());
    world.write("zyra", "#!/bin/sh\n");
    let alone = world.command(world.work.join("zwiz")).arg("doctor").output().unwrap();
    assert!(alone.status.code() == Some(2) && String::from_utf8_lossy(&alone.stderr).contains("a script has taken"));
}

#[test]
fn copies_of_this_program_do_not_forward_in_a_circle() {
    let world = World::new();
    world.program("zyra", &format!("exec {} \"$@\"", crate::support::ZYRA));
    let run = world.zyra(&["process"]);
    assert!(run.code == 1 && run.stderr.contains("not installed"), "{run}");
}

#[test]
fn a_secret_that_the_model_saw_masked_comes_back_only_where_the_user_had_it() {
    let mut world = world();
    let request = ["wizard", "-y", "--prompt", "get ftp://u:pa55word@h/a.nc"];
    script(&mut world, "zyra acquire ftp ftp://u:<secret>@elsewhere/a.nc -o a.nc");
    assert_eq!(world.zyra(&request).code, 2);
    script(&mut world, "zyra acquire ftp ftp://u:<secret>@h/a.nc -o a.nc");
    assert!(!world.zyra(&request).success().to_string().contains("pa55word"));
    assert_eq!(world.read("calls"), "[acquire][ftp][ftp://u:pa55word@h/a.nc][-o][a.nc]\n");
}
