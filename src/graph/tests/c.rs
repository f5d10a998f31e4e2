//! C and C++.

use super::check;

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
