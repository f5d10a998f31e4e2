//! Rust.

use super::check;

#[test]
fn rust_modules_traits_and_macros_resolve() {
    let project = r#"--- src/lib.rs
mod store;
use store::{Store as Db, Load};
fn list() { let db = Db::open().unwrap(); db.load(); assert!(db.size() > 0); }
fn app() { Router::new().route("/items", get(list)); }
--- src/store/mod.rs
pub trait Load { fn load(&self) { crate::app() } }
pub struct Store { size: usize }
impl Store {
    pub fn open() -> Option<Self> { None }
    pub fn size(&self) -> usize { self.size }
}
impl Load for Store {}
"#;
    check(project, &["calls"], &["list > Store.open", "list > Load.load", "list > Store.size", "Load.load > app"]);
    check(project, &["implements"], &["Store > Load"]);
    check(project, &["uses"], &["GET /items > list", "list > Store"]);
}

#[test]
fn items_of_iterators_and_arguments_of_callbacks_are_typed() {
    let project = "--- lib.rs
struct Entry;
impl Entry { fn path(&self) {} }
struct Walk;
impl Iterator for Walk { type Item = Result<Entry, ()>; fn next(&mut self) -> Option<Self::Item> { None } }
struct Tree;
impl IntoIterator for Tree { type Item = Result<Entry, ()>; fn into_iter(self) -> Walk { Walk } }
struct Guard(Entry);
impl Deref for Guard { fn deref(&self) -> &Entry { &self.0 } }
fn visit<F: Fn(u8, &Entry)>(visitor: F) {}
fn looped(walk: Walk) { for entry in walk { entry.unwrap().path() } }
fn converted(tree: Tree) { for entry in tree { entry?.path() } }
fn adapted(walk: Walk) { walk.filter_map(|entry| entry.ok()).for_each(|entry| entry.path()) }
fn counted(walk: Walk) { for (_, entry) in walk.flatten().enumerate() { entry.path() } }
fn guarded(guard: Guard) { guard.path() }
fn repeated(entry: Entry) { for _ in 0..2 { entry.path() } }
fn visited() { visit(|_, entry| entry.path()) }
";
    let callers = ["looped", "converted", "adapted", "counted", "guarded", "repeated", "visited"];
    let calls = callers.map(|caller| format!("{caller} > Entry.path"));
    check(project, &["calls"], &calls.iter().map(String::as_str).chain(["visited > visit"]).collect::<Vec<_>>());
}

#[test]
fn a_position_in_a_tuple_counts_the_parts_that_are_ignored() {
    let project = "--- lib.rs
struct A; impl A { fn run(&self) {} }
struct B; impl B { fn run(&self) {} }
fn second(pair: (A, B)) { let (_, b) = pair; b.run() }
fn last(all: (A, A, B)) { let (.., b) = all; b.run() }
";
    check(project, &["calls"], &["second > B.run", "last > A.run?", "last > B.run?"]);
}

#[test]
fn rust_globs_bring_variants_and_leave_cfg_choices_open() {
    let project = "--- lib.rs
mod a { pub fn run() {} }
mod b { pub fn run() {} }
#[cfg(unix)] use a::*;
#[cfg(windows)] use b::*;
struct Raw; impl Raw { fn len(&self) {} }
enum Inner { Held(Raw) }
fn size(inner: Inner) { use Inner::*; match inner { Held(raw) => raw.len() }; run() }
";
    check(project, &["calls"], &["size > Raw.len", "size > run?", "size > run?"]);
}

#[test]
fn a_use_under_cfg_leaves_a_globs_name_open() {
    let project = "--- lib.rs
mod a { pub fn run() {} pub fn stop() {} }
mod b { pub fn run() {} pub fn stop() {} }
use a::*;
#[cfg(other)] use b::run;
use b::stop;
fn both() { run(); stop() }
";
    check(project, &["calls"], &["both > run?", "both > run?", "both > stop"]);
}

#[test]
fn statics_in_macros_and_runs_of_items_resolve() {
    let project = "--- lib.rs
struct Entry; impl Entry { fn path(&self) {} }
thread_local! { pub static DEPTH: u8 = 0; }
lazy_static::lazy_static! { static ref NAMES: &'static str = make(); }
fn read() { DEPTH.with(|_| NAMES); }
fn pairs(all: Vec<Entry>) { all.windows(2).for_each(|pair| pair[0].path()) }
fn collected(all: Vec<Entry>) { let kept: Vec<_> = all.into_iter().collect(); kept[0].path() }
";
    check(project, &["calls"], &["pairs > Entry.path", "collected > Entry.path"]);
    check(project, &["uses"], &["read > DEPTH", "read > NAMES", "pairs > Entry", "collected > Entry"]);
}
