//! `zyra key` with a real Secret Service, on a bus of its own.

use crate::support::{World, ZYRA, live};

#[test]
#[ignore = "needs GNOME Keyring"]
fn a_secret_goes_into_the_keyring_and_not_into_the_file() {
    let script = r#"set -e
printf pw | "$1" --foreground --unlock --components=secrets >/dev/null 2>&1 &
trap "kill $!" EXIT
owned() { dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.NameHasOwner string:org.freedesktop.secrets; }
for _ in $(seq 300); do owned | grep -q true && break; sleep 0.1; done
echo very-secret | "$2" key add openai
"$2" key show openai --reveal
! grep -q very-secret "$HOME/.zyra/keys.json" || echo leaked
"$2" key rm openai"#;
    let mut world = World::new();
    world.set("XDG_RUNTIME_DIR", world.root.clone());
    let mut command = world.command("dbus-run-session");
    let output = command.args(["--", "sh", "-c", script, "sh", &live("ZYRA_LIVE_KEYRING"), ZYRA]).output().unwrap();
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert_eq!(stdout, "very-secret\n", "{stderr}");
    assert!(stderr.contains("Stored openai/default in the system keyring.\n"), "{stderr}");
    assert!(stderr.contains("Removed openai/default.\n"), "{stderr}");
    assert!(!stderr.contains("still in the system keyring"), "{stderr}");
}
