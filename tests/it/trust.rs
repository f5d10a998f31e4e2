use insta::assert_snapshot;

use crate::support::World;

#[test]
fn trust_follows_the_content() {
    let world = World::new();
    world.write(".env", "A=1\n");
    world.write(".zyra/overlays/git.yaml", "");
    world.zyra(&["trust"]).success();
    world.write(".env", "A=2\n");
    assert_snapshot!(world.zyra(&["trust", "--status"]), @r"
    untrusted  .env
    trusted    .zyra/overlays/git.yaml
    --- exit 0
    ");
    assert_eq!(world.zyra(&["trust", "--revoke", "--json"]).json()["files"][1]["trusted"], false);
}

#[test]
fn the_users_own_folder_is_no_project() {
    let mut world = World::new();
    world.write(world.home.join(".zyra/settings.json"), "{}");
    world.work = world.home.clone();
    assert_eq!(world.zyra(&["trust", "--status", "--json"]).json()["files"], serde_json::json!([]));
}

#[test]
fn an_untrusted_dotenv_cannot_choose_a_program() {
    let world = World::new();
    let toolkit = world.program("other", "echo ran");
    world.write(".env", format!("\u{feff}ZYRA_TOOLKIT={}\r\n", toolkit.display()));
    let refused = world.zyra(&["process"]);
    assert!(refused.stderr.contains("ZYRA_TOOLKIT in .env is ignored") && refused.stdout.is_empty(), "{refused}");
    world.zyra(&["trust"]).success();
    assert_eq!(world.zyra(&["process"]).stdout, "ran\n");
}
