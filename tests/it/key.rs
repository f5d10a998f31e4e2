use std::os::unix::fs::PermissionsExt;

use insta::assert_snapshot;

use crate::server::{Answer, Server};
use crate::support::World;

const LONG: &str = "abcdefghijklmnopqrstuvwxyz";

/// A world that leaves the keyring of whoever runs the tests alone.
pub fn world() -> World {
    let mut world = World::new();
    world.set("ZYRA_KEYRING", "file");
    world
}

#[test]
fn a_piped_key_is_stored_privately_and_shown_masked() {
    let world = world();
    let added = world.zyra_with_input(&["key", "add", "OpenAI"], &format!("\u{feff}{LONG}\r\n")).success();
    assert_eq!(added.stderr.lines().next(), Some("Stored openai/default in $ROOT/home/.zyra/keys.json (mode 0600)."));
    assert_eq!(world.home.join(".zyra/keys.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(world.zyra(&["key", "show", "openai"]).stdout, "****wxyz\n");
    assert_eq!(world.zyra(&["key", "show", "openai", "--reveal"]).stdout.trim_end(), LONG);
    assert!(!world.zyra(&["key", "ls", "--json"]).stdout.contains(LONG));
}

#[test]
fn a_typed_key_is_not_echoed() {
    let world = world();
    let mut terminal = world.terminal(&["key", "add", "groq"]);
    terminal.exp_string("(not shown as you type): ").unwrap();
    terminal.send_line(LONG).unwrap();
    let rest = terminal.exp_eof().unwrap();
    assert!(rest.contains("Stored groq/default") && !rest.contains(LONG), "{rest}");
}

#[test]
fn a_key_on_the_command_line_is_refused_and_not_repeated() {
    for args in [&["key", "add", "openai", LONG][..], &["key", "add", LONG]] {
        let run = world().zyra_with_input(args, "x");
        assert!(run.code == 2 && !run.to_string().contains(LONG), "{run}");
    }
    assert_eq!(world().zyra_with_input(&["key", "add", "openai"], "two\nlines").code, 2);
}

#[test]
fn use_and_rm_move_the_active_key() {
    let world = world();
    world.zyra_with_input(&["key", "add", "openai/a"], "first").success();
    world.zyra_with_input(&["key", "add", "openai/b"], "it's;$(x)").success();
    assert_eq!(world.zyra(&["key", "env"]).stdout, "export OPENAI_API_KEY=first\n");
    world.zyra(&["key", "use", "openai/B"]).success();
    let script = world.zyra(&["key", "env", "openai"]).stdout + "printf %s \"$OPENAI_API_KEY\"";
    assert_eq!(world.command("sh").args(["-c", &script]).output().unwrap().stdout, b"it's;$(x)");
    assert_eq!(world.zyra(&["key", "rm", "openai"]).code, 2);
    world.zyra(&["key", "rm", "openai/b"]).success();
    assert_eq!(world.zyra(&["key", "ls", "--json"]).json()["keys"][0]["active"], true);
    assert_snapshot!(world.zyra(&["key", "show", "openai/b"]), @r"
    --- stderr
    error: there is no stored key openai/b
      hint: see `zyra key ls`, or add it with `zyra key add openai/b`
    --- exit 1
    ");
}

#[test]
fn check_tries_each_key() {
    let server = Server::start(|request| match &*request.headers["authorization"] {
        "Bearer good-key" => Answer::text("OK"),
        other => Answer::new(401, format!("bad: {other}")),
    });
    let mut world = world();
    world.set("OPENAI_BASE_URL", &server.address);
    world.zyra_with_input(&["key", "add", "openai/a"], "good-key").success();
    world.zyra_with_input(&["key", "add", "openai/b"], "stale-key").success();
    world.zyra(&["key", "check", "openai/a"]).success();
    let run = world.zyra(&["key", "ls", "--check", "--json"]);
    assert_eq!((run.code, &run.json()["keys"][1]["error"]), (4, &"HTTP 401: bad: Bearer <secret>".into()));
}

#[test]
fn a_damaged_store_is_reported_and_left_alone() {
    let world = world();
    let path = world.write(world.home.join(".zyra/keys.json"), format!("{{\n\"keys\": \"{LONG}\"}}"));
    let run = world.zyra_with_input(&["key", "add", "openai"], "x");
    assert_eq!((run.code, &*run.stderr), (2, "error: $ROOT/home/.zyra/keys.json: damaged at line 2\n"));
    assert!(world.read(path).contains(LONG));
}

#[test]
fn concurrent_additions_lose_nothing() {
    let world = &world();
    std::thread::scope(|scope| {
        for number in 0..6 {
            scope.spawn(move || world.zyra_with_input(&["key", "add", &format!("groq/k{number}")], "x").success());
        }
    });
    assert_eq!(world.zyra(&["key", "ls", "--json"]).json()["keys"].as_array().unwrap().len(), 6);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_keyring_plain_text_needs_a_yes() {
    let mut world = World::new();
    world.set("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", world.root.display()));
    let run = world.zyra_with_input(&["key", "add", "openai"], LONG);
    assert!(run.code == 2 && run.stderr.contains("ZYRA_KEYRING=file"), "{run}");
    for (answer, is_stored) in [("", false), ("y", true)] {
        let mut terminal = world.terminal(&["key", "add", "openai"]);
        for (question, answer) in [("as you type): ", LONG), ("as plain text", answer)] {
            terminal.exp_string(question).unwrap();
            terminal.send_line(answer).unwrap();
        }
        terminal.exp_eof().unwrap();
        assert_eq!(world.home.join(".zyra/keys.json").exists(), is_stored);
    }
}

#[test]
fn a_key_alone_serves_the_agent_and_the_planner_only_after_a_yes() {
    let plan = ["wizard", "--dry-run", "--prompt", "convert a.grib2 to netcdf"];
    for (answer, is_used) in [("", false), ("y", true)] {
        let server = Server::script(vec![Answer::text("```\nzyra --help\n```")]);
        let mut world = world();
        world.set("OPENAI_API_KEY", LONG).set("OPENAI_BASE_URL", &server.address);
        let run = world.zyra(&plan).success();
        assert!(run.stderr.contains("--provider openai") && server.received().is_empty(), "{run}");

        let mut terminal = world.terminal(&plan);
        terminal.exp_string("for planning? [y/N]: ").unwrap();
        terminal.send_line(answer).unwrap();
        terminal.exp_eof().unwrap();
        let before = server.received().len();
        assert!(!world.terminal(&plan).exp_eof().unwrap().contains("[y/N]"));
        assert_eq!((before > 0, server.received().len() > before), (is_used, is_used));

        let before = server.received().len();
        world.zyra(&["agent", "run", "go"]).success();
        assert_eq!(server.received().len(), before + 1);
    }
}

#[test]
fn a_key_travels_unencrypted_only_to_an_address_that_says_so() {
    let build =
        |url| zyra_wizard::providers::Settings::new("openai").unwrap().with_key(LONG).with_base_url(url).build();
    assert!(build("llm.example:8080").unwrap_err().to_string().contains("unencrypted"));
    assert!(["http://llm.example:8080", "localhost:8080", "llm.example"].into_iter().all(|url| build(url).is_ok()));
}
