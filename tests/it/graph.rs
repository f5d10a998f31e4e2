use crate::support::World;

const DB: &str = "def logged(f): return f\n\nclass User:\n    def save(self): pass\n\ndef save(): pass\n";
const APP: &str =
    "from db import User, logged\n\n@logged\ndef create():\n    User().save()\n\ndef main():\n    create()\n";

fn learned() -> World {
    let world = World::new();
    world.write("db.py", DB);
    world.write("app.py", APP);
    world.write("tests/test_app.py", "from app import create\n\ndef test_create():\n    create()\n");
    world.zyra(&["graph", "learn"]).success();
    world
}

fn commit(world: &World) {
    for args in ["init -q", "add .", "-c user.name=t -c user.email=t@example.com commit -qm start"] {
        assert!(world.command("git").args(args.split(' ')).status().unwrap().success());
    }
}

/// The risk, then the names of the changed symbols, the dependents and the tests.
fn impact(world: &World, subject: &str) -> [String; 4] {
    world.zyra(&["graph", "learn"]).success();
    let impact = world.zyra(&["graph", "impact", subject, "--depth", "1", "--json"]).success().json();
    let names = |list: &str| {
        let items = impact[list]["items"].as_array().unwrap().iter();
        items.map(|item| item.get("symbol").unwrap_or(item)["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    [impact["risk"].as_str().unwrap().to_owned(), names("changed"), names("dependents"), names("tests")]
}

fn export(world: &World) -> String {
    world.zyra(&["graph", "export", "--format", "jsonl"]).success().stdout
}

#[test]
fn every_query_answers_in_text_and_json() {
    let world = learned();
    for (query, expected) in [
        (&["search", "creat"][..], "create  function  app.py:4"),
        (&["explain", "User"], "Called by  1"),
        (&["refs", "User.save"], "\napp.py:5: User().save()  calls  in create"),
        (&["refs", "db.py::save"], "0 references"),
        (&["trace", "app.main"], "    User.save  method  db.py:4"),
        (&["impact-change", "db.py"], "test_create  calls create"),
        (&["map", "--max-files", "1"], "db.py  used by 1 file"),
        (&["stats"], "Files  3"),
        (&["knowledge", "db"], "## Used by\n\n- [`app.py`](app.py.md)"),
        (&["knowledge"], "Wrote 5 pages"),
    ] {
        let text = world.zyra(&[&["graph"], query].concat()).success();
        assert!(text.stdout.contains(expected), "{query:?}: {text}");
        assert_eq!(world.zyra(&[&["graph"], query, &["--json"]].concat()).json()["changed_files"]["total"], 0);
    }
}

#[test]
fn unknown_and_ambiguous_names_fail_with_a_way_out() {
    let world = learned();
    for (name, hint) in [("save", "db.py::User.save"), ("craete", "did you mean create?")] {
        let run = world.zyra(&["graph", "impact", name]);
        assert!(run.code == 1 && run.stderr.contains(hint), "{run}");
    }
}

#[test]
fn a_decorators_uses_count_as_its_impact() {
    let impact = learned().zyra(&["graph", "impact", "logged", "--json"]).json();
    assert_eq!(impact["dependents"]["items"][0]["symbol"]["name"], "create");
    assert_eq!(impact["tests"]["items"][0]["symbol"]["name"], "test_create");
}

#[test]
fn a_diff_is_placed_rightly_however_old_the_graph_is() {
    let world = learned();
    let pulled = format!("{}{DB}", "x = 1\n".repeat(40));
    world.write("db.py", &pulled);
    commit(&world);
    world.write("db.py", format!("# a remark\n{}", pulled.replace("(self): pass", "(self):\n        one = 1")));
    let run = world.zyra(&["graph", "impact", "--diff", "--json"]).success();
    assert_eq!((&run.json()["changed"]["total"], run.stderr.as_str()), (&1.into(), ""), "{run}");
    assert_eq!(run.json()["changed"]["items"][0]["name"], "User.save");
}

#[test]
fn unfit_and_ignored_files_are_left_out() {
    let world = learned();
    let before = export(&world);
    world.write("huge.py", "x = 1\n".repeat(400_000));
    world.write("binary.py", b"\0\x01");
    world.write("bundle.js", "f();".repeat(1_000));
    world.write("deep.py", format!("{}{}", "[".repeat(3_000), "]".repeat(3_000)));
    world.write("ignored.py", DB);
    world.write(".gitignore", "ignored.py\n");
    let run = world.zyra(&["graph", "learn"]).success();
    for notice in ["huge.py: larger", "binary.py: binary", "bundle.js: minified", "deep.py: nested"] {
        assert!(run.stderr.contains(notice), "{run}");
    }
    assert_eq!(export(&world), before);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let world = learned();
    let before = export(&world);
    world.write("app.py", format!("\u{feff}{}", APP.replace('\n', "\r\n")));
    world.zyra(&["graph", "learn"]).success();
    assert_eq!(export(&world), before);
}

#[test]
fn a_half_written_or_damaged_graph_is_recovered_from() {
    let world = learned();
    let before = export(&world);
    world.write(".zyra/graph/graph.db.new", "what a killed run leaves");
    assert_eq!(export(&world), before);
    world.write(".zyra/graph/graph.db", "damaged".repeat(100));
    assert_eq!(world.zyra(&["graph", "stats"]).code, 1);
    world.zyra(&["graph", "learn"]).success();
    assert_eq!(export(&world), before);
}

#[test]
fn text_from_the_code_stays_text_in_exports() {
    let world = learned();
    world.write("odd.py", "@app.get('/</script>\"x')\ndef odd(): pass\n");
    world.zyra(&["graph", "learn"]).success();
    for (format, expected) in [("html", "/\\u003c/script>"), ("dot", "</script>\\\"x"), ("mermaid", "#62;#34;x")] {
        let run = world.zyra(&["graph", "export", "--format", format, "--around", "odd.py"]).success();
        assert!(run.stdout.contains(expected), "{run}");
    }
}

#[test]
fn an_export_replaces_only_an_earlier_export() {
    let world = learned();
    assert_eq!((world.zyra(&["graph", "export", "-o", "db.py"]).code, world.read("db.py").as_str()), (1, DB));
    for format in ["jsonl", "dot", "mermaid", "html", "jsonl"] {
        world.zyra(&["graph", "export", "--format", format, "-o", "out"]).success();
    }
}

#[test]
fn removed_code_that_is_still_used_is_a_high_risk() {
    let world = World::new();
    let (library, user) =
        ("def a(): pass\n\ndef b(): pass\n\ndef c(): pass\n", "from lib import b\n\ndef run():\n    b()\n");
    world.write("lib.py", library);
    world.write("use.py", user);
    commit(&world);
    world.write("lib.py", library.replace("def b(): pass\n\n", ""));
    assert_eq!(impact(&world, "--diff"), ["high", "b", "run use.py", ""]);
    world.write("lib.py", library.replace("def b", "def d"));
    assert_eq!(impact(&world, "--diff"), ["high", "b d", "run use.py", ""]);
    world.write("use.py", user.replace(" b", " d"));
    assert_eq!(impact(&world, "--diff")[0], "low");
    world.write("use.py", user);
    std::fs::remove_file(world.work.join("lib.py")).unwrap();
    world.write("moved.py", library);
    assert_eq!(impact(&world, "--diff"), ["high", "lib.py a b c", "run use.py", ""]);
    world.write("use.py", format!("\n{}", user.replace("lib", "moved")));
    assert_eq!(impact(&world, "--diff")[0], "low");
}

#[test]
fn a_folder_stands_for_its_files_and_a_fixture_for_its_tests() {
    let world = World::new();
    world.write("app/__init__.py", "");
    world.write("app/core.py", "def a(): pass\ndef b(): pass\n");
    world.write("main.py", "from app.core import a\nfrom app.core import b\n");
    world.write("tests/conftest.py", "from app.core import a\n@fixture\ndef made(): a()\n");
    world.write("tests/test_a.py", "def test_a(made): pass\n");
    for folder in ["app/", "app", "./app"] {
        assert_eq!(impact(&world, folder)[1..], ["app/__init__.py app/core.py", "main.py", "test_a"]);
    }
    let references = world.zyra(&["graph", "refs", "app/core.py"]).success().stdout;
    assert!(references.contains("main.py:1: from app.core import a  imports\nmain.py:2: "), "{references}");
}

#[test]
fn references_are_lines_that_an_editor_can_follow() {
    let world = learned();
    let secret = format!("ghp_{}", "aB3".repeat(12));
    world.write("conf.py", format!("TOKEN = '{secret}'\n"));
    world.write("tests/test_conf.py", format!("import conf\nassert conf.TOKEN == '{secret}'\r\n"));
    world.zyra(&["graph", "learn"]).success();
    let mut command = world.command(env!("CARGO_BIN_EXE_zyra"));
    let below = command.current_dir(world.work.join("tests")).args(["graph", "refs", "create"]).output().unwrap();
    let lines: Vec<_> = str::from_utf8(&below.stdout).unwrap().lines().skip(1).collect();
    let expected = [
        "../app.py:8: create()  calls  in main",
        "test_app.py:1: from app import create  imports",
        "test_app.py:4: create()  calls  in test_create",
    ];
    assert_eq!(lines, expected);

    let run = world.zyra(&["graph", "refs", "TOKEN", "--json"]).success();
    assert!(run.json()["symbol"]["kind"] == "constant" && !run.stdout.contains(&secret), "{run}");
    assert!(run.json()["references"]["items"][0]["text"].as_str().unwrap().starts_with("assert conf.TOKEN =="));
    world.write("app.py", format!("\n{APP}"));
    assert!(world.zyra(&["graph", "refs", "create"]).stdout.contains("app.py:8: (changed since it was learned)"));
}

#[test]
fn an_answer_that_may_be_incomplete_lists_the_unresolved_uses() {
    let world = World::new();
    let classes: String = "ABCD".chars().map(|name| format!("class {name}:\n    def tidy(self): pass\n")).collect();
    world.write("a.py", format!("{classes}def known(): B().tidy(); 'text'.tidy()\ndef loose(thing): thing.tidy()\n"));
    world.write("b.js", "thing.tidy();\n");
    world.zyra(&["graph", "learn"]).success();
    for query in [["refs", "A.tidy"], ["explain", "A.tidy"], ["impact", "A"], ["trace", "loose"]] {
        let run = world.zyra(&[&["graph"], &query[..]].concat()).success();
        assert!(run.stdout.ends_with("a.py:10: def loose(thing): thing.tidy()  unresolved tidy\n"), "{run}");
        assert!(run.stderr.contains("may be incomplete: 1 use"), "{run}");
    }
    let complete = world.zyra(&["graph", "refs", "known", "--json"]).success();
    assert_eq!((&complete.json()["unresolved"]["total"], complete.stderr.as_str()), (&0.into(), ""));
}

#[test]
fn the_references_of_an_override_name_the_method_that_is_called() {
    let world = World::new();
    world.write("a.py", "class A:\n    def m(self): pass\nclass B(A):\n    def m(self): pass\ndef f(a: A): a.m()\n");
    world.zyra(&["graph", "learn"]).success();
    let run = world.zyra(&["graph", "refs", "B.m"]).success();
    assert!(run.stdout.ends_with("May also be called through  1\n  a.py::A.m\n"), "{run}");
}

#[test]
fn classes_constructors_and_namespaces_are_named_as_in_their_language() {
    let world = World::new();
    world.write(
        "shop/Cart.java",
        "package shop;\r\nclass Cart {\r\n  Cart() {}\r\n  Object copy() { return new Cart(); }\r\n}\r\n",
    );
    world.write("a.hpp", "#define QUIET \r\nnamespace db { struct Table { void put() {} }; }\r\n");
    world.write("a.cpp", "#include \"a.hpp\"\n#ifdef QUIET\nvoid fill(db::Table& table) { table.put(); }\n#endif\n");
    world.zyra(&["graph", "learn"]).success();
    for (name, head, place) in [
        ("shop.Cart", "Cart  class", "shop/Cart.java:4: "),
        ("Cart.Cart", "Cart.Cart  method", "shop/Cart.java:4: "),
        ("db::Table::put", "db.Table.put  method", "a.cpp:3: "),
        ("QUIET", "QUIET  constant", "a.cpp:2: "),
    ] {
        let run = world.zyra(&["graph", "refs", name]).success();
        assert!(run.stdout.starts_with(head) && run.stdout.contains(place), "{run}");
    }
}

#[test]
fn a_call_that_a_syntax_error_hides_is_unresolved() {
    let world = World::new();
    world.write("a.go", "package a\nfunc work() {}\n");
    world.write("b.go", "package a\n// work() is called below.\nvar x = `\nvar y = work(1)\nvar z = `a`\n");
    world.zyra(&["graph", "learn"]).success();
    let references = world.zyra(&["graph", "refs", "work"]).success();
    assert!(
        references.stdout.ends_with("b.go:4: var y = work(1)  unresolved work\n")
            && !references.stdout.contains("b.go:2"),
        "{references}"
    );
}

#[test]
fn the_page_counts_only_the_unresolved_uses_that_refs_lists() {
    let world = World::new();
    let classes = "class User:\n    def save(self): pass\n\nclass Post:\n    def save(self): pass\n";
    world.write("a.py", format!("{classes}\ndef create(record): record.save()\n"));
    world.zyra(&["graph", "learn"]).success();
    assert_eq!(world.zyra(&["graph", "refs", "User.save", "--json"]).success().json()["unresolved"]["total"], 0);
    let page = world.zyra(&["graph", "export", "--format", "html"]).success().stdout;
    assert!(page.contains("User.save") && !page.contains("\"unresolved\":"));
}
