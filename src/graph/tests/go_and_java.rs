//! Go and Java.

use super::check;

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
