//! Python.

use super::check;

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
fn a_modules_loop_and_with_bind_variables() {
    let project = "--- a.py
for name, size in rows: pass
with open('f') as log: pass
def show():
    for size in []: print(name, size, log)
";
    check(project, &["uses"], &["show > name", "show > log"]);
}
