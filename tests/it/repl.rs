//! The interactive session, on a pipe and on a terminal.

use crate::screen::Screen;
use crate::support::{World, ZYRA};

const PROMPT: &str = "zyra>";
const QUESTION: &str = "[c]ancel?";
const CONVERT: &str = "zyra process convert-format hrrr.grib2 netcdf --output hrrr.nc";
const RED: u8 = 1;

/// A stand-in for the toolkit that notes its words in `ran`, and writes them to its `--output`.
pub fn world() -> World {
    let mut world = World::new();
    let script = r#"echo "$*" >> "$HOME/ran"; all=$*
case $all in
  *fail*) exit 7 ;;
  *slurp*) cat > /dev/null ;;
  *hang*) stty -echo; echo waiting; exec sleep 100 ;;
  *asks*) printf 'name? '; read -r name; echo "hello $name" ;;
esac
while [ $# -gt 0 ]; do [ "$1" = --output ] && printf '%s\n' "$all" > "$2"; shift; done; true"#;
    let toolkit = world.program("toolkit", script);
    world.set("ZYRA_TOOLKIT", toolkit).write("hrrr.grib2", "");
    world
}

fn session(world: &World, args: &[&str]) -> Screen {
    let mut command = world.command(ZYRA);
    command.arg("wizard").args(args);
    Screen::new(command)
}

fn ran(world: &World) -> Vec<String> {
    std::fs::read_to_string(world.home.join("ran")).unwrap_or_default().lines().map(str::to_owned).collect()
}

#[test]
fn a_request_builds_on_the_steps_that_ran() {
    let world = world();
    let lines =
        "\u{feff}convert hrrr.grib2 to netcdf\r\n\nmake a heatmap of t2m\nsame but with the viridis colormap\n:context";
    let run = world.zyra_with_input(&["wizard", "-y"], lines).success();
    let ran = ran(&world);
    assert!(
        ran[1].contains("--input hrrr.nc") && ran[2].contains("--var t2m") && ran[2].contains("--cmap viridis"),
        "{run}"
    );
    assert!(run.stdout.contains(&format!("Recent commands:\n  {CONVERT}\n")), "{run}");
}

#[test]
fn no_failure_ends_a_piped_session() {
    let mut world = world();
    world.set("OLLAMA_BASE_URL", format!("http://{}", hanging_up()));
    let lines = "zyra process decode-grib2 fail.grib2\nzyra process decode-grib2 slurp.grib2\nzyra process nope\n:histroy\n!9\n\
                 :tool absent-program\n:provider ollama\nconvert hrrr.grib2 to netcdf\n:history\nexit\n:help\n";
    let run = world.zyra_with_input(&["wizard", "-y"], lines).success();
    for expected in [
        "has no command `nope`",
        "did you mean :history?",
        "from 1 to 1",
        "no program `absent-program`",
        "in place of ollama",
    ] {
        assert!(run.stderr.contains(expected), "{expected}: {run}");
    }
    assert!(
        run.stdout.contains("exit code 7") && run.stdout.ends_with("[1] zyra process decode-grib2 slurp.grib2\n"),
        "{run}"
    );
}

/// A server that closes every connection.
fn hanging_up() -> std::net::SocketAddr {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    address
}

#[test]
fn history_is_listed_run_again_saved_and_cleared() {
    let world = world();
    let lines = format!(
        "{CONVERT}\nzwiz process decode-grib2 hrrr.grib2\n!1\n:history 1\n:save-history 'my list'\n:clear-history\n:history"
    );
    let run = world.zyra_with_input(&["wizard", "-y"], &lines).success();
    assert!(
        run.stdout.ends_with(&format!(
            "\n[3] {CONVERT}\nSaved 3 command(s) to $ROOT/work/my list\nHistory cleared.\nThe history is empty.\n"
        )),
        "{run}"
    );
    assert_eq!(world.read("my list"), format!("{CONVERT}\nzyra process decode-grib2 hrrr.grib2\n{CONVERT}\n"));
}

#[test]
fn a_dry_run_holds_for_every_helper() {
    let mut world = world();
    world.zyra_with_input(&["wizard", "-y"], CONVERT).success();
    let editor = world.program("ed", "echo 'zyra process decode-grib2 hrrr.grib2' > \"$1\"");
    world.set("EDITOR", editor);
    let lines =
        format!("{CONVERT}\n!1\n:retry 1\n:edit 1\n:undo\n:save-history list\n:clear-history\n:history\n:context");
    let run = world.zyra_with_input(&["wizard", "-y", "--dry-run"], &lines).success();
    assert!(run.stdout.ends_with(&format!("[1] {CONVERT}\nLast file: none\nRecent commands: none\n")), "{run}");
    assert!(ran(&world).len() == 1 && world.exists("hrrr.nc") && !world.exists("list"), "{run}");
}

#[test]
fn undo_restores_and_removes_and_spares_a_changed_file() {
    let world = world();
    world.write("hrrr.nc", "precious");
    let run = world
        .zyra_with_input(&["wizard", "-y"], &format!("{CONVERT}\nmake a heatmap of t2m\n:undo\n:context"))
        .success();
    assert!(
        run.stdout.contains("remove  hrrr.png")
            && run.stdout.contains("Last file: hrrr.nc")
            && !world.exists("hrrr.png"),
        "{run}"
    );
    assert_eq!(world.zyra(&["undo"]).code, 2);
    assert_eq!(world.zyra(&["undo", "--json"]).json()["changes"][0]["action"], "restore");

    world.write("hrrr.nc", "changed by hand");
    let refused = world.zyra(&["undo", "-y"]);
    assert!(refused.code == 1 && refused.stdout.contains("hrrr.nc: it has changed since"), "{refused}");
    std::fs::rename(world.work.join("hrrr.nc"), world.work.join("mine.nc")).unwrap();
    world.zyra(&["undo", "-y"]).success();
    assert_eq!([world.read("hrrr.nc"), world.read("mine.nc")], ["precious", "changed by hand"]);
    assert!(world.zyra(&["undo", "-y"]).stderr.contains("nothing to undo"));
}

#[test]
fn undo_says_that_an_upload_stays() {
    let world = world();
    world.zyra_with_input(&["wizard", "-y"], "zyra export s3 --input hrrr.grib2 --url s3://bucket/key").success();
    let run = world.zyra(&["undo", "-y"]);
    assert!(run.code == 1 && run.stdout.contains("uploaded or changed on another machine"), "{run}");
}

#[test]
fn a_correction_is_learned_until_it_is_forgotten() {
    let mut world = world();
    let editor = world
        .program("ed", "echo 'zyra visualize heatmap --input a.nc --var t2m --cmap magma --output a.png' > \"$1\"");
    world.set("EDITOR", editor);
    world.zyra(&["wizard", "--edit", "-y", "--prompt", "house style heatmap of t2m from a.nc"]).success();
    let again =
        |world: &World, flag| world.zyra(&["wizard", flag, "--prompt", "house style heatmap of rh from b.nc"]).stdout;
    assert!(again(&world, "--dry-run").contains("--input b.nc --var rh --cmap magma --output b.png"));
    assert!(again(&world, "--show-prompt").contains("--cmap magma --output a.png  # house style"));
    assert!(world.zyra_with_input(&["wizard"], ":learned\n:forget").stdout.contains("Forgot: house style"));
    assert!(!again(&world, "--dry-run").contains("magma"));
}

#[test]
fn a_failed_correction_and_a_follow_up_teach_nothing() {
    let mut world = world();
    let editor = world.program("ed", "case $(cat \"$1\") in *heatmap*) printf '%s --cmap magma' \"$(cat \"$1\")\" > \"$1\";; *other*) echo 'zyra process decode-grib2 fail.grib2' > \"$1\";; esac");
    world.set("EDITOR", editor);
    let lines = format!("convert other.grib2 to netcdf\n{CONVERT}\nmake a heatmap of t2m\n:learned");
    let run = world.zyra_with_input(&["wizard", "--edit", "-y"], &lines).success();
    assert!(ran(&world)[2].contains("magma") && run.stdout.contains("Nothing is learned yet"), "{run}");
}

#[test]
fn check_explains_a_valid_command_and_fails_any_other() {
    let world = world();
    let run = world.zyra(&["wizard", "--check", CONVERT]).success();
    assert!(run.stdout.contains("\n  --output hrrr.nc  ") && run.stdout.contains("effect: writes"), "{run}");
    for (line, cause) in [
        ("zyra visualize heatmap --colormap x", "did you mean --cmap?"),
        ("zyra process convert-format hrrr.grib2 netcdf", "needs --output"),
        ("rm x", "not among the chosen programs"),
        ("", "no command"),
    ] {
        let run = world.zyra(&["wizard", "--check", line]);
        assert!(run.code == 1 && run.stderr.contains(cause), "{run}");
        assert_eq!(world.zyra(&["wizard", "--json", "--check", line]).json()["valid"], false);
    }
    assert!(ran(&world).is_empty());
}

#[test]
fn the_line_for_a_shell_has_no_secret_and_no_bare_placeholder() {
    let world = world();
    let line = |request| world.zyra(&["wizard", "--for-shell", "bash", "--prompt", request]).success().stdout;
    assert!(line("make a heatmap").contains(" --input '<input>'"));
    let fetch = line("zyra acquire ftp ftp://host/a --password hunter22 -o a");
    assert!(fetch.starts_with(ZYRA) && fetch.contains("--password '<secret>'"), "{fetch}");
}

#[test]
fn completions_and_the_man_page_know_our_commands() {
    let world = world();
    for target in ["bash", "zsh", "fish", "man"] {
        assert!(world.zyra(&["completions", target]).success().stdout.contains("undo"), "{target}");
    }
    world.zyra(&["completions", "man", "-o", "man1"]).success();
    assert!(world.read("man1/zyra-wizard.1").contains("dry\\-run"));
}

#[test]
fn tab_completes_and_an_unknown_flag_turns_red() {
    let mut world = world();
    world.set("NO_COLOR", "").write("my data.nc", "");
    let mut screen = session(&world, &[]);
    screen.at(PROMPT).send("zyra visu\t").at("zyra visualize").send("heat\t").at("heatmap");
    screen.send("--input my\t").at("--input \"my data.nc\"").send("--c\t").sees("(default: YlOrBr)");
    screen.send("olormap x").coloured("--colormap", RED);
    screen.send("\x03").at(PROMPT).send("\x04").ends();
}

#[test]
fn typed_lines_come_back_in_a_later_run_without_their_secrets() {
    let mut world = world();
    world.set("NO_COLOR", "");
    let mut first = session(&world, &["-y"]);
    first
        .enter(PROMPT, "zyra acquire http https://example.org/a --auth ann:open5esame --output a")
        .enter(PROMPT, ":context");
    first.enter(PROMPT, "exit").ends();
    assert!(!world.read("../home/.zyra/wizard_input_history").contains("open5esame"));

    let mut second = session(&world, &["-y"]);
    second.at(PROMPT).send("\x1b[A").at(":context").send("\x03").at(PROMPT);
    second.send("zyra acq").sees("zyra acquire http").send("\x03").at(PROMPT);
    second.send("\x12example").sees("(search: example)").send("\r").at("--output a").submit();
    second.sees("needs --auth").at(":").send("bob:other9word\r").sees("$ zyra").at(PROMPT);
    assert!(ran(&world)[1].contains("--auth bob:other9word") && !second.text().contains("other9word"));
}

#[test]
fn the_question_explains_edits_in_place_and_cancels() {
    let world = world();
    let mut screen = session(&world, &[]);
    screen.enter(PROMPT, "convert hrrr.grib2 to netcdf").enter(QUESTION, "n").sees("Cancelled");
    screen.enter(PROMPT, ":context").sees("Last file: none");
    screen.enter(PROMPT, "heatmap of t2m from a.nc").enter(QUESTION, "x").sees("effect: writes").enter(QUESTION, "e");
    screen.sees("edit> zyra").at("a.png").send(" --no-coast\t").at("--no-coastline").submit();
    screen.enter(QUESTION, "r").sees("Learned").at(PROMPT);
    assert!(matches!(&ran(&world)[..], [only] if only.ends_with("--no-coastline")));
}

#[test]
fn another_reading_can_be_picked() {
    let world = world();
    let mut screen = session(&world, &["--prompt", "plot t2m from a.nc"]);
    screen.enter(QUESTION, "o").at("keeps the plan)");
    let offered = screen.text().split("  1. zyra ").nth(1).unwrap().lines().next().unwrap().to_owned();
    screen.enter("keeps the plan)", "1").enter(QUESTION, "r").ends();
    assert_eq!(ran(&world), [offered.trim()]);
}

#[test]
fn a_step_has_the_terminal_and_ctrl_c_gives_it_back() {
    let mut world = world();
    // The plain reader shows what is typed only if echo is on again.
    world.set("TERM", "dumb");
    let mut screen = session(&world, &["-y"]);
    screen.enter(PROMPT, "zyra process decode-grib2 asks.grib2").enter("name?", "Ann").sees("hello Ann");
    screen.enter(PROMPT, "zyra process decode-grib2 hang.grib2").sees("waiting").send("\x03").sees("Interrupted.");
    screen.enter(PROMPT, ":provider").sees("Provider: offline");
    assert_eq!(screen.cursor_queries(), 0);
}

#[test]
fn a_terminal_that_never_answers_is_asked_once() {
    let world = world();
    let mut command = world.command(ZYRA);
    command.arg("wizard");
    let mut screen = Screen::mute(command);
    screen.send(":provider mock\r").sees("Provider: mock");
    screen.enter(PROMPT, ":context").sees("Last file").enter(PROMPT, "quit").ends();
    assert_eq!(screen.cursor_queries(), 1);
}

#[test]
fn several_tools_complete_explain_and_pipe() {
    let world = world();
    let help = |name: &str, option: &str| {
        format!(
            "case $1 in -h|--help) printf 'Usage: {name} [OPTION]...\\n\\nOptions:\\n  {option}\\n  --help     show this help\\n'; exit;; esac"
        )
    };
    world.program("greet", &(help("greet", "--warmly   with feeling") + "\necho hello"));
    world.program("shout", &(help("shout", "--loudly   at full volume") + "\ntr a-z A-Z"));
    let mut screen = session(&world, &[]);
    screen.enter(PROMPT, ":tool greet").enter("greet>", ":tool +shout");
    screen.at("greet+shout>").send("greet --wa\t").at("--warmly").send("| shout --lo\t").at("--loudly").submit();
    screen.enter(QUESTION, "x").sees("with feeling").sees("at full volume").enter(QUESTION, "r").sees("HELLO");
    screen.enter("greet+shout>", ":tool -greet").enter("shout>", "!1").sees("greet is not among the chosen programs");
}

#[test]
fn cd_moves_the_session_whether_it_is_typed_or_part_of_a_plan() {
    let world = world();
    world.write("my data/inner/a.grib2", "");
    let lines = "cd absent\ncd 'my data'\ntouch one.txt\ncd inner && touch two.txt\ntouch three.txt\ncd -\nsort one.txt > four.txt\n:undo";
    let run = world.zyra_with_input(&["ask", "-y"], lines).success();
    assert!(run.stderr.contains("absent"), "{run}");
    let made =
        ["one.txt", "inner/two.txt", "inner/three.txt", "four.txt"].map(|it| world.exists(format!("my data/{it}")));
    assert_eq!(made, [true, true, true, false], "{run}");
}

#[test]
fn ask_has_a_short_prompt_and_completes_any_installed_program() {
    let world = world();
    world.program("zzyzx-tool", "");
    world.write("sub/a.txt", "");
    let mut command = world.command(ZYRA);
    command.arg("ask");
    let mut screen = Screen::new(command);
    screen.at("ask>").send("zzyz\t").at("zzyzx-tool").send("\x03").at("ask>");
    screen.send("sort --rev\t").at("sort --reverse").send("\x03").at("ask>");
    screen.send("cd s\t").at("cd sub/").submit().at("ask sub>").send("\x04").ends();
}

#[test]
fn the_preview_counts_what_a_pattern_will_delete() {
    let world = world();
    (0..14).for_each(|number| drop(world.write(format!("logs/{number:02}.log"), "")));
    let run = world.zyra_with_input(&["ask", "--dry-run"], "rm logs/*.log\nfind logs -name '*.tmp' -delete").success();
    assert!(run.stderr.contains("deletes 14 paths: logs/00.log, ") && run.stderr.contains(", and 2 more"), "{run}");
    assert!(run.stderr.contains("deletes nothing") && world.exists("logs/00.log"), "{run}");
}

#[test]
fn the_wizard_points_to_ask() {
    let world = world();
    let declined = world.zyra(&["wizard", "--dry-run", "list my git branches"]);
    assert!(declined.stderr.contains("`zyra ask` chooses among all installed programs"), "{declined}");
}

#[test]
fn the_preview_follows_a_test_of_contents_and_names_a_clash() {
    let world = world();
    for (path, text) in [("logs/a.log", "ERROR\n"), ("logs/b.log", "fine\n"), ("logs/old/b.log", "fine\n")] {
        world.write(path, text);
    }
    let lines = "find logs -type f -exec grep -q ERROR {} \\; -delete\nfind logs -name b.log -exec mv -t . {} +";
    let run = world.zyra_with_input(&["ask", "--dry-run"], lines).success();
    assert!(run.stderr.contains("deletes 1 path: logs/a.log\n") && world.exists("logs/a.log"), "{run}");
    assert!(run.stderr.contains("logs/old/b.log; more than one is called b.log"), "{run}");
}
