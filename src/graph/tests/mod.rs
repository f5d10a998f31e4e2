//! Name resolution, as small projects and the edges that they must have. The cases here span languages.

mod c;
mod go_and_java;
mod python;
mod rust;
mod scripts;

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
