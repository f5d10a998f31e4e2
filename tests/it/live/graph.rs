//! The exported graph in Chromium.

use std::process::Command;

use crate::support::{World, live};

#[test]
#[ignore = "needs Chromium"]
fn the_page_finds_exact_names_keeps_its_links_and_works_by_keyboard_and_touch() {
    let world = World::new();
    let loaders: String = (0..149).map(|n| format!("def load_{n}(): shared(); load_{}()\n", n + 1)).collect();
    world.write("many.py", format!("def shared(): pass\n{loaders}def load_149(): shared()\n"));
    world.write(
        "pkg/tags.py",
        "from many import shared\ndef load(): shared()\nclass Store:\n    def open(self): pass\n",
    );
    world.write("web.py", "@app.get('/</script> 100%')\ndef odd(): pass\n");
    world.zyra(&["graph", "learn"]).success();
    world.zyra(&["graph", "export", "-o", "whole.html"]).success();
    world.zyra(&["graph", "export", "--around", "load", "-o", "slice.html"]).success();
    world.write("added.py", "def first(): pass\n");
    world.zyra(&["graph", "learn"]).success();
    world.zyra(&["graph", "export", "-o", "later.html"]).success();

    let mut python = Command::new(live("ZYRA_LIVE_CHROMIUM_PYTHON"));
    python.args(["-c", include_str!("graph_page.py"), &live("ZYRA_LIVE_CHROMIUM")]).arg(&world.work);
    let output = python.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
