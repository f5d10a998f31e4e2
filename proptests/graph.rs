use std::fs;
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const FILES: [&str; 8] = ["a.py", "b.py", "p/__init__.py", "p/a.py", "a.ts", "b.ts", "lib.rs", "a.rs"];
const PYTHON: [&str; 8] = [
    "from a import *",
    "from p import A, f",
    "from .a import A",
    "class A:\n    def m(self): return f()",
    "class B(A):\n    def m(self): super().m()",
    "def f(): return A()",
    "def g(x): f().m(); x.m()",
    "def broken(:",
];
const SCRIPT: [&str; 4] = [
    "export * from './a';",
    "import { A } from './b';",
    "export class A { m() { return this; } }",
    "function g() { new A().m(); }",
];
const RUST: [&str; 4] = ["mod a; use a::*;", "pub struct A;", "impl A { fn m(&self) {} }", "fn g(a: A) { a.m() }"];

#[derive(Clone, Debug)]
enum Change {
    Write(&'static str, Vec<usize>),
    Rename(&'static str, &'static str),
    Delete(&'static str),
}

fn change() -> impl Strategy<Value = Change> {
    let file = || prop::sample::select(&FILES[..]);
    prop_oneof![
        4 => (file(), prop::collection::vec(0..8_usize, 1..7)).prop_map(|(file, lines)| Change::Write(file, lines)),
        1 => (file(), file()).prop_map(|(from, to)| Change::Rename(from, to)),
        1 => file().prop_map(Change::Delete),
    ]
}

fn apply(root: &Path, change: &Change) {
    match change {
        Change::Write(file, lines) => {
            let pool: &[&str] = match file.rsplit('.').next() {
                Some("py") => &PYTHON,
                Some("ts") => &SCRIPT,
                _ => &RUST,
            };
            let lines: Vec<_> = lines.iter().map(|line| pool[line % pool.len()]).collect();
            fs::write(root.join(file), lines.join("\n")).unwrap();
        }
        Change::Rename(from, to) if root.join(from).exists() => fs::rename(root.join(from), root.join(to)).unwrap(),
        Change::Delete(file) if root.join(file).exists() => fs::remove_file(root.join(file)).unwrap(),
        _ => {}
    }
}

fn graph(root: &Path, args: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_zyra"));
    let output = command.current_dir(root).env("HOME", root).arg("graph").args(args).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn learning_again_gives_the_graph_of_a_fresh_build(rounds in prop::collection::vec(prop::collection::vec(change(), 1..6), 2..6)) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        fs::create_dir(root.join("p")).unwrap();
        for round in &rounds {
            round.iter().for_each(|change| apply(root, change));
            graph(root, &["learn", "."]);
        }
        let everything = || [graph(root, &["export"]), graph(root, &["map", "--json"]), graph(root, &["stats"])];
        let updated = everything();
        fs::remove_dir_all(root.join(".zyra")).unwrap();
        graph(root, &["learn", "."]);
        prop_assert_eq!(updated, everything());
    }
}
