//! What a session says and shows beside its plans.

use super::{lines, plan, world, world_with_toolkit};
use crate::support::{World, ZYRA};

#[test]
fn questions_are_answered_from_the_manifest() {
    for (question, answer) in [
        ("what colormaps are there?", "viridis, plasma"),
        ("what does --extent do?", "west east south north"),
        ("what options does contour take?", "--filled"),
        ("what can you do?", "zyra visualize: "),
    ] {
        let run = World::new().zyra(&["wizard", "--prompt", question]).success();
        assert!(run.stdout.contains(answer), "{run}");
        let report = plan(&World::new(), question);
        assert!(report["answer"].as_str().is_some_and(|it| it.contains(answer)), "{report:#}");
    }
}

#[test]
fn a_failure_shows_its_cause_and_no_traceback() {
    let mut world = World::new();
    let script = "printf 'Traceback (most recent call last):\\n  File \"a.py\", line 1\\nKeyError: no such thing\\n' >&2; exit 1";
    world.set("ZYRA_TOOLKIT", world.program("toolkit", script));
    let run = world.zyra(&["wizard", "-y", "--prompt", "heatmap of t2m from a.nc"]);
    assert!(
        run.code == 1 && run.stderr.contains("error: KeyError: no such thing") && !run.stderr.contains("a.py"),
        "{run}"
    );
}

#[test]
fn a_finished_picture_is_shown_or_offered() {
    for (variable, value, flag, shown) in [
        ("TERM", "xterm-kitty", "-y", "_Ga=T,f=100"),
        ("TERM_PROGRAM", "WezTerm", "-y", "]1337;File=inline=1"),
        ("DISPLAY", ":unused", "--no-edit", "Open a.png?"),
    ] {
        let mut world = world_with_toolkit();
        let mut terminal =
            world.set(variable, value).terminal(&["wizard", flag, "--prompt", "heatmap of t2m from a.nc"]);
        if flag != "-y" {
            terminal.exp_string("[y/N]").unwrap();
            terminal.send_line("y").unwrap();
        }
        terminal.exp_string(shown).unwrap();
    }
}

#[test]
fn the_shown_lines_run_in_a_shell_where_zyra_is_the_toolkit() {
    let world = world();
    world.write("m.csv", "year;co2\n2000;369\n2001;371\n");
    world.program("zyra", r#"[ "$1" = visualize ] && touch drawn"#);
    let line = lines(&plan(&world, "plot m.csv")).join(" && ");
    assert!(world.command("bash").args(["-c", &line]).status().unwrap().success(), "{line}");
    assert!(world.exists("m-co2-plain.csv") && world.exists("drawn"));

    std::os::unix::fs::symlink(ZYRA, world.root.join("bin/zwiz")).unwrap();
    let shown = world.zyra(&["wizard", "--dry-run", "--prompt", "plot m.csv"]).stdout;
    assert!(shown.contains("\n  zwiz data subset m.csv") && shown.contains("\n  zyra visualize timeseries"), "{shown}");
}
