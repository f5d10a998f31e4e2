//! JavaScript and TypeScript.

use super::check;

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
async function asserted() { const m = <Lib>(await import('./lib')); m.f(); }
function caught() { import('./lib').catch(log).then(m => m.f()); }
interface Lib { f(): void }
";
    check(
        project,
        &["calls"],
        &["cast > f", "inline > f", "unpacked > f", "chained > f", "picked > f", "asserted > f", "caught > f"],
    );
}

#[test]
fn a_module_stands_for_its_default_export_only_in_commonjs() {
    let project = "--- es.ts
export default function main() {}
export function other() {}
--- common.js
module.exports = function whole() {};
--- use.ts
import * as es from './es';
const common = require('./common');
function run() { es.other(); return [es, common]; }
";
    check(project, &["uses"], &["run > whole"]);
    check(project, &["imports"], &["use.ts > es.ts", "use.ts > common.js", "use.ts > whole"]);
}

#[test]
fn a_namespace_names_what_it_holds() {
    let project = "--- a.ts
export namespace Units { export const METRE = 1; export function scale() { return METRE; } }
--- b.ts
import { Units } from './a';
function run() { return Units.scale() * Units.METRE; }
";
    check(project, &["calls", "uses"], &["run > Units.scale", "run > Units.METRE", "Units.scale > Units.METRE"]);
}
