//! The wizard's questions, on a pseudo-terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::support::{World, ZYRA};
use crate::wizard::{script, world};

const QUESTION: &str = "[c]ancel? ";

fn in_shell(world: &World, line: &str) -> PtySession {
    let mut shell = world.command("sh");
    shell.args(["-c", line, ZYRA]);
    spawn_command(shell, Some(60_000)).unwrap()
}

fn answer(session: &mut PtySession, question: &str, text: &str) {
    session.exp_string(question).unwrap();
    session.send_line(text).unwrap();
}

#[test]
fn anything_but_an_explicit_yes_is_no() {
    let world = world();
    for reply in ["n", "no", "q", "", "c", "rubbish"] {
        let mut session = world.terminal(&["wizard", "--prompt", "run ok.yaml"]);
        answer(&mut session, QUESTION, reply);
        session.exp_string("nothing was run").unwrap();
    }
    let mut session = world.terminal(&["wizard", "--no-edit", "--prompt", "run ok.yaml"]);
    answer(&mut session, "Execute these commands? [y/N]: ", "r");
    session.exp_string("nothing was run").unwrap();
    assert!(!world.exists("calls"));
}

#[test]
fn the_question_goes_to_the_terminal_when_input_is_piped() {
    let world = world();
    let mut session = in_shell(&world, r#"echo c | "$0" wizard --prompt "run ok.yaml"; echo "exit $?""#);
    answer(&mut session, QUESTION, "r");
    session.exp_string("exit 0").unwrap();
    assert_eq!(world.read("calls"), "[run][ok.yaml]\n");
}

#[test]
fn an_approved_step_has_the_terminal() {
    let world = world();
    let mut session = world.terminal(&["wizard", "-y", "--allow-destructive", "--prompt", "run ask.yaml"]);
    answer(&mut session, "$ zyra run ask.yaml", "hello");
    session.exp_string("got hello").unwrap();
}

#[test]
fn missing_values_are_asked_for_and_stay_one_word() {
    let mut world = world();
    script(&mut world, "zyra export ftp ftp://h/a --password <password>");
    let mut session = in_shell(&world, r#"stty echo; "$0" wizard --prompt "send it""#);
    answer(&mut session, "--password (", "s3cret");
    assert!(!session.exp_string("--input (").unwrap().contains("s3cret"));
    session.send_line("it's; my file.csv").unwrap();
    answer(&mut session, QUESTION, "r");
    assert!(!session.exp_eof().unwrap().contains("s3cret"));
    assert_eq!(world.read("calls"), "[export][ftp][ftp://h/a][--password][s3cret][--input][it's; my file.csv]\n");
}

#[test]
fn ctrl_c_stops_the_step_and_restores_the_terminal() {
    let world = world();
    let mut session = in_shell(
        &world,
        r#"trap : INT; stty echo; "$0" wizard -y --allow-destructive --prompt "run hang.yaml"; echo "exit $?"; stty -a"#,
    );
    session.exp_string("hanging").unwrap();
    session.send_control('c').unwrap();
    session.exp_string("exit 130").unwrap();
    assert!(session.exp_eof().unwrap().contains(" echo "));
}
