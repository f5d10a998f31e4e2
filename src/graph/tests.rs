//! Name resolution, as small projects and the edges that they must have.

use super::{Format, Graph, learn};

/// `project` is files, each under a line `--- path`. `expected` is every edge of `kinds` to the project's own code, as
/// `source > target`, with `?` for a guess.
#[track_caller]
fn check(project: &str, kinds: &[&str], expected: &[&str]) {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in project.split("--- ").filter_map(|file| file.split_once('\n')).filter(|file| !file.0.is_empty())
    {
        let path = root.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    learn(root.path(), false, &|_, _| {}).unwrap();
    let rows = Graph::find(root.path()).unwrap().export(Format::Jsonl, None).unwrap().result;
    let rows = rows.lines().map(|row| serde_json::from_str::<serde_json::Value>(row).unwrap());
    let rows = rows.filter(|row| kinds.iter().any(|kind| row["kind"] == *kind) && !row["target_file"].is_null());
    let show = |row: serde_json::Value| {
        format!("{} > {}{}", row["source"], row["target"], if row["guess"] == true { "?" } else { "" }).replace('"', "")
    };
    let (mut found, mut expected) = (rows.map(show).collect::<Vec<_>>(), expected.to_vec());
    found.sort();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn builtins_and_variables_hide_definitions() {
    let project = "--- a.py
class Door:
    def open(self): return open('f')
def run(): pass
def shadowed(run): run()
def comprehension(jobs): return [run() for run in jobs]
def plain(): run()
";
    check(project, &["calls"], &["plain > run"]);
}

#[test]
fn aliases_relative_imports_and_reexports_are_followed() {
    let project = "--- src/pkg/__init__.py
from .core import work as job
from .more import *
from . import core
--- src/pkg/core.py
def work(): pass
--- src/pkg/more.py
def extra(): pass
--- main.py
import pkg.core as c, pkg
from pkg import job, extra
def a(): c.work()
def b(): job()
def d(): extra()
def e(): pkg.core.work()
";
    check(project, &["calls"], &["a > work", "b > work", "d > extra", "e > work"]);
}

#[test]
fn receivers_are_typed_and_a_bare_name_is_a_guess() {
    let project = "--- a.py
class Base:
    def ping(self): pass
class Left(Base): pass
class Right(Base):
    def ping(self): super().ping()
class Both(Left, Right):
    def __init__(self, peers: 'list[Base]'): self.peers = peers
    def own(self): self.ping()
    def each(self):
        for peer in self.peers: peer.ping()
def make() -> Right | None: pass
def returned(): make().ping()
def unknown(thing): thing.each()
";
    let expected = [
        "Right.ping > Base.ping",
        "Both.own > Right.ping",
        "Both.each > Base.ping",
        "returned > make",
        "returned > Right.ping",
        "unknown > Both.each?",
    ];
    check(project, &["calls"], &expected);
}

#[test]
fn cycles_and_syntax_errors_lose_nothing_else() {
    let project = "--- a.py
from b import loop, B
class A(B): pass
def good(): A().missing(); loop()
def broken(:
--- b.py
from a import loop, A
class B(A): pass
";
    check(project, &["calls"], &["good > A"]);
}

#[test]
fn a_half_written_statement_hides_nothing_after_it() {
    let statements = [
        "x = (1,",
        "x = [{1: 2,\n        3",
        "x = ([1)",
        "x = 1)",
        "x = 'a",
        "x = ('a  # (",
        "x =",
        "x.",
        "if x",
        "if (x:",
        "x = \"\"\"a",
    ];
    for statement in statements {
        let project = format!(
            "--- a.py\ndef broken():\n    {statement}\n\ndef after():\n    last()\nclass C:\n    def m(self): after()\ndef last(): pass\n"
        );
        check(&project, &["calls"], &["after > last", "C.m > after"]);
    }
    let project = "--- a.py\ndef a():\n    x = b(1,\n    c()\ndef b(x,\n    return c()\n@b\ndef c(:\n    a()\n";
    check(project, &["calls"], &["a > b", "a > c", "b > c", "c > a"]);
}

#[test]
fn routers_of_any_name_and_class_based_views_reach_their_handlers() {
    let project = "--- a.js
const api = express.Router(), v2 = require('express').Router(), client = axios.create();
function list() {}
api.get('/a', list); v2.post('/b', list); client.get('/c', list);
--- urls.py
class Base:
    def post(self): pass
class Page(Base):
    def get(self): pass
    def other(self): pass
urlpatterns = [path('p/', Page.as_view())]
";
    let scripts = ["GET /a > list", "POST /b > list", "a.js > list", "a.js > api", "a.js > v2", "a.js > client"];
    let views = ["ANY /p/ > Page", "ANY /p/ > Page.get", "ANY /p/ > Base.post", "urlpatterns > Page"];
    check(project, &["uses"], &[&scripts[..], &views].concat());
}

#[test]
fn tests_use_the_fixtures_that_they_name() {
    let project = "--- conftest.py
@pytest.fixture
def db(): pass
--- tests/test_a.py
def test_a(user, tmp_path): pass
@pytest.fixture()
def user(db: object): pass
class TestB:
    def test_b(self, user): pass
@pytest.mark.usefixtures('db')
def test_c(): pass
def helper(db): pass
";
    check(project, &["uses"], &["test_a > user", "user > db", "TestB.test_b > user", "test_c > db"]);
}

#[test]
fn python_routes_and_models_are_found() {
    let project = "--- models.py
from django.db import models
from sqlalchemy.orm import declarative_base
Base = declarative_base()
class User(models.Model): pass
class Order(Base): pass
--- api.py
from models import User, Order
router = APIRouter(prefix='/v1')
@router.get('/users')
def users(): return User.objects.filter(active=True)
@app.route('/orders', methods=['POST'])
def order(session): session.add(Order())
urlpatterns = [path('all/', users)]
";
    check(project, &["reads_db"], &["users > User"]);
    check(project, &["writes_db"], &["order > Order"]);
    let routes = ["GET /v1/users > users", "POST /orders > order", "ANY /all/ > users"];
    check(
        project,
        &["uses"],
        &[&routes[..], &["urlpatterns > users", "users > User", "users > router", "Order > Base"]].concat(),
    );
}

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
fn scripts_resolve_through_both_module_systems() {
    let project = r#"--- tsconfig.json
{"compilerOptions": {"paths": {"@/*": ["lib/*"],}} /* aliases */}
--- lib/index.ts
export * from "./store.js";
--- lib/store.ts
export class Store { load(): void {} }
--- view.ts
import { Store } from "@/index";
class View { constructor(private store: Store) {} show() { this.store.load(); } }
--- util.js
function tidy() {}
module.exports = { tidy };
--- server.js
const { tidy } = require("./util");
app.get("/tidy", (request, response) => tidy());
"#;
    check(project, &["calls"], &["View.show > Store.load", "GET /tidy > tidy"]);
}

#[test]
fn go_packages_embedding_and_interfaces_resolve() {
    let project = r#"--- go.mod
module example.com/shop
--- store/a.go
package store
type Loader interface { Load() }
type base struct{}
type Store struct { *base }
func Open() (*Store, error) { return nil, nil }
--- store/b.go
package store
func (b *base) Load() {}
--- main.go
package main
import db "example.com/shop/store"
func main() { s, _ := db.Open(); s.Load() }
"#;
    check(project, &["calls"], &["main > Open", "main > base.Load"]);
    check(project, &["implements"], &["base > Loader?", "base.Load > Loader.Load?"]);
}

#[test]
fn constants_and_module_variables_are_nodes() {
    let python = "--- conf.py
LIMIT = 3
client, spare = None, None
class Color:
    RED = 1
def connect():
    global client
    client = LIMIT
--- use.py
import conf
from conf import LIMIT as most
DOUBLE = most * 2
def paint(LIMIT): return conf.Color.RED, LIMIT
";
    let uses = ["connect > client", "connect > client", "connect > LIMIT", "DOUBLE > LIMIT"];
    check(python, &["uses"], &[&uses[..], &["paint > Color", "paint > Color.RED"]].concat());
    check(python, &["imports"], &["use.py > conf.py", "use.py > LIMIT"]);

    let rust = r#"--- lib.rs
const MAX: usize = 1;
static TABLE: [u8; MAX] = [0];
fn matched(n: usize) { match n { MAX => {} _ => {} } }
macro_rules! limited { ($($n:expr),*) => { $(check($n, MAX);)* } }
fn printed() { println!("{MAX} {{TABLE}}"); }
"#;
    check(rust, &["uses"], &["TABLE > MAX", "matched > MAX", "printed > MAX", "lib.rs > MAX"]);

    let script = "--- a.ts
export const LIMIT = 1;
export let count = 0;
export enum Mode { Fast }
function bump() { count = 1; }
--- b.ts
import { LIMIT, Mode } from './a';
function run() { return [LIMIT, Mode.Fast]; }
";
    check(script, &["uses"], &["bump > count", "run > LIMIT", "run > Mode", "run > Mode.Fast"]);
    check("--- a.go\npackage a\nconst Max = 1\nvar names = map[int]int{Max: 2}\n", &["uses"], &["names > Max"]);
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
fn jsdoc_comments_type_javascript() {
    let project = "--- a.js
class Option { get() {} }
class Command {
  constructor() {
    /** @type {Array<Option | null>} */
    this.options = [];
  }
  /**
   * @param {{a: string}} other
   * @param {?Option} [option] - may be left out
   * @returns {Option[]}
   */
  given(other, option) { option.get(); other.get(); }
  held() { this.options[0].get(); }
  returned() { this.given()[0].get(); }
}
";
    let callers = ["Command.given > Option.get", "Command.held > Option.get", "Command.returned > Option.get"];
    check(project, &["calls"], &[&callers[..], &["Command.returned > Command.given"]].concat());
}

#[test]
fn dynamic_imports_lead_to_the_modules_own_definitions() {
    let project = "--- lib.ts
export function f() {}
--- use.ts
async function cast() { const m = (await import('./lib')) as Lib; m.f(); }
async function inline() { ((await import('./lib')) as unknown as Lib).f(); }
async function unpacked() { const { f } = (await import('./lib')) as Lib; f(); }
function chained() { import('./lib').then(m => m.f()); }
function picked() { import('./lib').then(({ f }) => f()); }
interface Lib { f(): void }
";
    check(project, &["calls"], &["cast > f", "inline > f", "unpacked > f", "chained > f", "picked > f"]);
}

#[test]
fn java_packages_members_and_lambdas_resolve() {
    let project = "--- src/shop/Store.java
package shop;
import java.util.*;
public class Store extends Base {
    public static final int LIMIT = 1;
    private Item first;
    private Map<String, List<Item>> shelves;
    public static Store open() { return new Store(); }
    public Item first() { return first; }
    @Override void close() { super.close(); }
    void each() { shelves.get(null).forEach(item -> item.price()); }
    class Clerk { void leave() { close(); } }
}
--- src/shop/Base.java
package shop;
class Base { void close() {} }
record Item(int size) { void price() {} }
--- src/app/Main.java
package app;
import shop.*;
import static shop.Store.open;
class Main { int run() { var store = open(); store.first().price(); return Store.LIMIT; } }
";
    let store = [
        "Store.open > Store",
        "Store.close > Base.close",
        "Store.each > Item.price",
        "Store.Clerk.leave > Store.close",
    ];
    let main = ["Main.run > Store.open", "Main.run > Store.first", "Main.run > Item.price"];
    check(project, &["calls"], &[&store[..], &main].concat());
    check(project, &["extends", "implements"], &["Store > Base", "Store.close > Base.close"]);
}

#[test]
fn an_overload_is_chosen_by_its_arguments_or_guessed() {
    let java = r#"--- A.java
class Text { void mark() {} }
class Count { void mark() {} }
class A {
    Text make(String text) { return null; }
    Count make(int count) { return null; }
    void text() { make("a").mark(); }
    void count(int n) { make(n).mark(); }
    void open() { make(Outside.get()); }
}
"#;
    let chosen = ["A.text > A.make", "A.text > Text.mark", "A.count > A.make", "A.count > Count.mark"];
    check(java, &["calls"], &[&chosen[..], &["A.open > A.make?"; 2]].concat());
}

#[test]
fn c_links_through_headers_and_keeps_static_names_apart() {
    let project = r#"--- include/lib.h
#ifndef LIB_H
#define LIB_H
#define TWICE(x) /* both */ \
    (work(x), work(x))
typedef struct { int size; } Job;
API int CALL work(Job FAR *job);
#endif
--- src/lib.c
#include <lib.h>
static int helper(void) { return 0; }
#ifdef WIDE
int CALL work(Job *job) {
#else
int work(Job *job, int narrow) {
#endif
    return helper();
}
#if 0
void gone(void) { helper(); }
#endif
--- src/main.c
#include "lib.h"
int main(void) { Job job; TWICE(&job); helper(); return work(&job); }
"#;
    check(project, &["calls"], &["TWICE > work", "work > helper", "main > TWICE", "main > work"]);
    check(project, &["uses"], &["include/lib.h > Job", "include/lib.h > work", "work > Job", "main > Job"]);
    check(project, &["imports"], &["src/lib.c > include/lib.h", "src/main.c > include/lib.h"]);
}

#[test]
fn cpp_namespaces_out_of_line_methods_and_smart_pointers_resolve() {
    let project = r#"--- db.h
namespace db {
QUIET_WARNINGS(4251)
class EXPORT Base { public: virtual void Close() = 0; };
class Table : public Base {
 public:
  void Close() override;
  void Put(int key) LOCKED(mutex_);
  struct Row;
 private:
  std::vector<std::unique_ptr<Row>> rows_ GUARDED_BY(mutex_);
};
Table* Open();
}
--- db.cc
#include "db.h"
namespace db {
struct Table::Row { void Drop(); };
void Table::Row::Drop() {}
void Table::Close() { for (auto& row : rows_) row->Drop(); }
void Table::Put(int key) { Close(); }
}
db::Table* db::Open() { return new Table(); }
--- db_test.cc
#include "db.h"
using namespace db;
TEST(Tables, Take) { auto* table = Open(); table->Put(1); }
"#;
    let calls = ["db.Table.Close > db.Table.Row.Drop", "db.Table.Put > db.Table.Close", "db.Open > db.Table"];
    check(project, &["calls"], &[&calls[..], &["Tables.Take > db.Open", "Tables.Take > db.Table.Put"]].concat());
    check(project, &["extends", "implements"], &["db.Table > db.Base", "db.Table.Close > db.Base.Close"]);
}

#[test]
fn a_files_own_overload_does_not_hide_one_that_a_header_declares() {
    let project = r#"--- lib.h
struct Packed { void size() {} };
Packed* pack(int a, int b);
--- lib.cc
#include "lib.h"
Packed* pack(int a, int b) { return 0; }
--- use.cc
#include "lib.h"
static void pack(int a, int b, int c) {}
void run() { pack(1, 2)->size(); }
"#;
    check(project, &["calls"], &["run > pack", "run > Packed.size"]);
}
