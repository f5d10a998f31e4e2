//! What all commands do in the same way.

use serde_json::Value;

use crate::agent::{call, script};
use crate::support::{Run, World, ZYRA};

fn run(world: &World, line: &str) -> Run {
    world.zyra(&line.split(' ').collect::<Vec<_>>())
}

fn with_graph() -> World {
    let mut world = World::new();
    world.set("ZYRA_KEYRING", "file").write("a.py", "def launch():\n    pass\n");
    script(&mut world, &[call("write_file", serde_json::json!({"path": "b", "content": "b"}))]);
    run(&world, "graph learn").success();
    world
}

#[test]
fn an_empty_listing_says_so_on_stderr_alone() {
    let world = with_graph();
    let lines = "undo --list,agent sessions,agent list,crew ls,crew history,mcp list,key ls,memory list,memory review,\
                 memory jobs,memory views,memory issues,memory search absent,graph search absent,recipe list";
    for line in lines.split(',') {
        let run = run(&world, line).success();
        assert!(run.stdout.is_empty() && !run.stderr.is_empty(), "{line}\n{run}");
    }
}

#[test]
fn the_name_of_something_that_is_not_there_exits_with_1() {
    let world = with_graph();
    run(&world, "agent init").success();
    let lines = "agent inspect zz,agent run go --resume zz,agent run go --project zz,agent run go --agent zz,\
                 agent run /zz,agent check zz,sandbox status --agent zz,crew show zz,crew history zz,mcp get zz,\
                 mcp remove zz,key show openai/zz,key rm openai/zz,key use openai/zz,memory show m-abcd,\
                 memory accept p-abcd,memory prompts zz,graph explain zz,graph knowledge zz,recipe show zz,recipe run zz";
    for line in lines.split(',') {
        let run = run(&world, line);
        assert!(run.code == 1 && run.stdout.is_empty() && run.stderr.contains("error:"), "{line}\n{run}");
    }
}

/// The name of each field that holds a time.
fn times(value: &Value) -> Vec<String> {
    let is_time = |value: &Value| value.as_str().is_some_and(|it| chrono::DateTime::parse_from_rfc3339(it).is_ok());
    match value {
        Value::Array(items) => items.iter().flat_map(times).collect(),
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, it)| if is_time(it) { vec![name.clone()] } else { times(it) }).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn a_time_in_json_is_named_at_or_is_the_ts_of_a_logs_row() {
    let world = with_graph();
    world.zyra_with_input(&["key", "add", "openai"], "not-a-real-key").success();
    for line in ["agent run go --permission edits", "crew spawn go", "memory add Buoys"] {
        run(&world, line).success();
    }
    for line in ["undo --list", "agent sessions", "agent inspect", "crew ls", "key ls", "memory list", "crew history"] {
        let names = times(&run(&world, &format!("{line} --json")).success().json());
        let is_right = |name: &String| if line == "crew history" { name == "ts" } else { name.ends_with("_at") };
        assert!(!names.is_empty() && names.iter().all(is_right), "{line}: {names:?}");
    }
}

#[test]
fn doctor_takes_no_second_copy_of_ours_for_the_toolkit() {
    let mut world = World::new();
    let toolkit = |world: &World| {
        let checks = run(world, "doctor --json").json()["checks"].as_array().unwrap().clone();
        checks.into_iter().find(|check| check["name"] == "toolkit").unwrap()["detail"].to_string()
    };
    let real = world.work.join("zyra");
    std::fs::rename(world.program("zyra", "echo Zyra 0.1.56"), real).unwrap();
    world.program("zyra", &format!("exec {ZYRA} \"$@\""));
    assert!(toolkit(&world).contains("not installed"));
    world.set("PATH", format!("{0}/bin:{0}/work:/usr/bin:/bin", world.root.display()));
    assert!(toolkit(&world).contains("0.1.56 at $ROOT/work/zyra"));
}

#[test]
fn a_program_that_was_not_chosen_comes_with_the_way_to_choose_it() {
    let world = World::new();
    for line in ["ls -l", "zyra process decode-grib2 a.grib2 | wc"] {
        let run = world.zyra(&["wizard", "--check", line]);
        assert!(run.code == 1 && run.stderr.contains("--tool") && !run.stderr.contains("whitelist"), "{run}");
    }
}

#[test]
fn a_change_is_confirmed_on_stderr_unless_quiet() {
    let world = with_graph();
    for line in ["graph export -o g.html", "generate-manifest --tool ls -o ls.json", "mcp add time date", "mcp rm time"]
    {
        let run = run(&world, line).success();
        assert!(run.stdout.is_empty() && !run.stderr.is_empty(), "{line}\n{run}");
    }
    assert_eq!(run(&world, "--quiet graph export -o g.html").to_string(), "--- exit 0");
}

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let world = with_graph();
    for text in ["precious", r#"{"scripts": {"test": "jest"}}"#] {
        world.write("p.json", text);
        for line in ["generate-manifest --tool ls -o p.json", "graph export -o p.json", "memory export -o p.json"] {
            assert_eq!((run(&world, line).code, world.read("p.json")), (1, text.to_owned()), "{line}");
        }
    }
    run(&world, "generate-manifest --tool ls -o m.json").success();
    run(&world, "generate-manifest --tool wc -o m.json").success();
}

#[test]
fn a_pipe_after_an_unattended_ask_gets_only_what_the_commands_print() {
    let world = World::new();
    world.write("pets.txt", "dog\ncat\n");
    let run = world.zyra(&["ask", "-y", "sort -u pets.txt"]).success();
    assert!(run.stdout == "cat\ndog\n" && run.stderr.contains("$ sort -u pets.txt"), "{run}");
}

#[test]
fn a_mistyped_or_renamed_command_is_named_as_such() {
    let world = World::new();
    for (line, meant) in [("undoo", "`zyra undo`"), ("memroy list", "`zyra memory`")] {
        let run = run(&world, line);
        assert!(run.code == 2 && run.stderr.contains(meant) && !run.stderr.contains("toolkit"), "{run}");
    }
    let renamed = world.zyra(&["wizard", "--check", "datavizhub process decode-grib2 a.grib2"]);
    assert!(renamed.stderr.contains("write `zyra`"), "{renamed}");
}
