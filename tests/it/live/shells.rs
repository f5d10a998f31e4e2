//! The shell key and the completions, in real shells.

use crate::repl::world;
use crate::screen::Screen;
use crate::support::{ZYRA, live};

const PROMPT: &str = "ready>";
const KEY: &str = "\x07";

fn check(shell: &str, args: &[&str], setup: &str, history: &str) {
    let mut world = world();
    world.write("it's a\\b.grib2", "");
    world.write("notes.txt", "one\ntwo\n");
    world.set("LANG", "C.UTF-8").set("ZYRA", ZYRA);
    let mut command = world.command(format!("{}/{shell}", live("ZYRA_LIVE_SHELLS")));
    command.args(args);
    let mut screen = Screen::new(command);
    screen.send(&format!("{setup}; echo set''up\r")).sees("setup\n");

    screen.at(PROMPT).send("zzz qqq").send(KEY).sees("commands were suggested").at("ready> zzz qqq").send("\x15");
    screen.at(PROMPT).send("convert \"it's a\\b.grib2\" to netcdf as out.nc").send(KEY).at("--output out.nc");
    assert!(!world.exists("out.nc"));
    screen.submit().enter(PROMPT, &format!("{history} > seen; echo li''sted")).sees("listed\n");
    assert_eq!(world.read("out.nc"), "process convert-format it's a\\b.grib2 netcdf --output out.nc\n");
    assert!(world.read("seen").contains("process convert-format"));

    screen.at(PROMPT).send("count the lines in notes.txt").send(KEY).sees("ready> wc -").submit().sees("2 notes.txt");
    screen.at(PROMPT).send("zyra shell-i\t").at("zyra shell-init");
}

#[test]
#[ignore = "needs bash"]
fn bash() {
    let setup =
        r#"PS1='ready> '; eval "$($ZYRA shell-init bash --tool zyra --tool wc)"; eval "$($ZYRA completions bash)""#;
    check("bash", &["--norc"], setup, "history");
}

#[test]
#[ignore = "needs zsh"]
fn zsh() {
    let setup = r#"PS1='ready> '; autoload compinit; compinit -u; eval "$($ZYRA shell-init zsh --tool zyra --tool wc)"; eval "$($ZYRA completions zsh)""#;
    check("zsh", &["-f"], setup, "history");
}

#[test]
#[ignore = "needs fish"]
fn fish() {
    let setup = "function fish_prompt; printf 'ready> '; end; \
                 $ZYRA shell-init fish --tool zyra --tool wc | source; $ZYRA completions fish | source";
    check("fish", &["--no-config", "--interactive"], setup, "history");
}
