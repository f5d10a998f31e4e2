// @ts-check
// The policy, the scopes, and what the server was started with.

import { MASKED, Refused, api, aside, button, element, facts, field, row, section, select, tell, warning, when } from "./common.js";
import { Edits, clear, kept } from "./drafts.js";

/**
 * @typedef {import("./common.js").Visit} Visit
 * @typedef {{effect: string, source: string, type: string, scope: string, credential: string, trusted: boolean}} Rule
 * @typedef {{version: string, mcp: boolean, provider: string | null, extract_command: string | null,
 *   half_life_days: number | null}} Server
 * @typedef {Record<string, any> & {revision: number, sources: Rule[]}} Policy
 */

const PATTERNS = /** @type {const} */ ([
  ["source", "Source", "ci"],
  ["type", "Event type", "release"],
  ["scope", "Scope", "repository:*"],
  ["credential", "Credential", "writer"],
]);

/** @type {(visit: Visit) => Promise<HTMLElement>} */
export const settings = async (visit) => {
  const [policy, server, status, { scopes }] = await Promise.all(["/policy", "/server", "/status", "/scopes"].map((path) => api(path)));
  return element("div", {},
    element("h1", {}, "Settings"),
    aside(visit.role === "admin" ? "A save applies at once, to every server on this store." : "Changing these needs the admin token."),
    policyForm(policy, server, visit),
    scopeList(scopes, visit),
    section("This server",
      aside("These come from ~/.zyra_wizard.yaml and the environment, and change with a restart."),
      facts([
        ["Store", `${status.store}, at ${status.location}`],
        ["Address", location.origin],
        ["MCP", server.mcp ? `${location.origin}/mcp` : "switched off"],
        ["Provider", server.provider ?? "none"],
        ["Extraction command", server.extract_command ?? "none (memory.extract_command)"],
        ["Embeddings", status.embedding_model ?? "none: search goes by keywords"],
        ["Age weighting", server.half_life_days ? `a half-life of ${server.half_life_days} days` : "off"],
        ["Version", server.version],
      ]),
    ),
  );
};

/** @type {(saved: Policy, server: Server, visit: Visit) => HTMLElement} */
const policyForm = (saved, server, { role, refresh }) => {
  const { revision, updated_by: by, updated_at: at, ...settings } = saved;
  const edits = role === "admin" ? new Edits("policy", settings, revision) : undefined;
  const draft = edits?.values ?? settings;
  /** @type {Record<string, string>} */
  const labels = { sources: "Source rules" };
  /** @type {(name: string, label: string, help: string) => HTMLElement} */
  const toggle = (name, label, help) => {
    labels[name] = label;
    const box = element("input", { name, type: "checkbox", checked: draft[name], oninput: () => (draft[name] = box.checked) });
    return element("div", {}, element("label", { className: "check" }, box, label), aside(help));
  };
  /** @type {(name: string, label: string, min: number, max: number, help?: string) => HTMLElement} */
  const number = (name, label, min, max, help) => {
    labels[name] = label;
    const input = element("input", { name, type: "number", min: `${min}`, max: `${max}`, required: true, value: `${draft[name] ?? ""}` });
    input.oninput = () => (draft[name] = input.valueAsNumber);
    return field(label, input, help);
  };
  /** @type {(name: string, label: string, choices: Record<string, string>, help: string) => HTMLElement} */
  const choice = (name, label, choices, help) => {
    labels[name] = label;
    const options = Object.entries(choices).map(([value, text]) => element("option", { value, selected: value === draft[name] }, text));
    const list = element("select", { name, oninput: () => (draft[name] = list.value) }, ...options);
    return field(label, list, help);
  };
  /** @type {(...children: HTMLElement[]) => HTMLElement} */
  const grid = (...children) => element("div", { className: "grid" }, ...children);

  const state = element("span", { className: "dim" });
  const bar = element("div", { className: "row savebar" });
  const discard = button("Discard my changes", async () => {
    edits?.drop();
    await refresh();
  });
  const changed = () => {
    edits?.note(draft);
    const usual = by ? `Revision ${revision}, saved by ${by} on ${when(at)}` : "These are the defaults.";
    state.replaceChildren(edits?.isDirty ? "Not saved yet." : usual);
    bar.classList.toggle("unsaved", edits?.isDirty);
    discard.hidden = !edits?.isDirty;
  };
  const save = async () => {
    try {
      await api("/policy", { ...edits?.changes, expected_revision: revision });
    } catch (error) {
      if (!(error instanceof Refused && error.code === "stale")) throw error;
      // The last save's notice may still be up.
      tell("");
      await refresh();
      return scrollTo(0, 0);
    }
    edits?.drop();
    await refresh();
    tell("The policy is saved.");
  };
  bar.append(button(edits?.isOvertaken ? "Save over it" : "Save", save, "primary"), discard, state);
  changed();
  const form = element("form", { oninput: changed }, element("fieldset", { disabled: role !== "admin" },
    section("Gathering",
      toggle("gathering", "Gather facts from events", "Hooks and other systems send events. Only those that a source rule allows are read."),
      grid(
        choice("review", "Review", { strict: "Strict", relaxed: "Relaxed" },
          "Strict: every fact is a proposal. Relaxed: a trusted source's plain facts become short-term records; decisions and rules still wait."),
        choice("extraction", "Extraction", {
          literal: "Literal, with no model",
          provider: `Provider (${server.provider ?? "not set up"})`,
          command: `Command (${server.extract_command ?? "not set up"})`,
        }, "Literal takes lines such as “Decision: …”. The others send the event's text to a model or a program."),
      ),
      grid(
        number("candidates_per_event", "Facts from one event", 1, 50),
        number("events_per_hour", "Events an hour", 1, 100000),
        number("pending_limit", "Pause at this many proposals", 1, 100000),
      ),
    ),
    section("Source rules",
      aside("An event must match all four patterns of a rule that allows, and no rule that denies. * stands for any text."),
      rules(draft.sources, changed),
    ),
    section("Retention, in days", grid(
      number("short_term_days", "Short-term records", 1, 366),
      number("checkpoint_days", "Checkpoints", 1, 366),
      number("event_days", "Events", 1, 366),
      number("interview_days", "Interviews", 1, 366),
    )),
    section("Tidying",
      toggle("consolidation", "Propose merging records that say nearly the same", "These are proposals too: nothing is archived until you accept."),
      grid(
        number("similarity_percent", "Shared wording, in percent", 50, 100),
        number("recheck_days", "Question records unchanged for, in days", 0, 36500, "0 is never."),
      ),
    ),
    role === "admin" && bar,
  ));
  if (edits?.isOvertaken) {
    form.prepend(element("section", { className: "card", ariaLabel: "The other version" },
      warning("Not saved: the policy has changed since you began."),
      aside(`${by} saved revision ${revision} on ${when(at)}. The form keeps your changes. For those settings, that revision has:`),
      facts(Object.keys(edits.changes).map((name) => [labels[name], inWords(settings[name])])),
    ));
  }
  return form;
};

/** @type {(setting: unknown) => string} */
const inWords = (setting) => {
  if (typeof setting === "boolean") return setting ? "on" : "off";
  if (!Array.isArray(setting)) return String(setting);
  /** @type {(rule: Rule) => string} */
  const line = (rule) => [rule.effect, ...PATTERNS.map(([name]) => rule[name]), rule.trusted ? "trusted" : ""].join(" ").trim();
  return setting.map(line).join("; ") || "none";
};

/** @type {(list: Rule[], changed: () => void) => HTMLElement} */
const rules = (list, changed) => {
  const rows = element("div");
  /** @type {(label: string, edit: () => void) => HTMLElement} */
  const action = (label, edit) => button(label, async () => {
    [edit, draw, changed].forEach((step) => step());
    // The pressed button may be gone with its rule.
    if (label === "Remove") add.focus();
  });
  /** @type {(rule: Rule, index: number) => HTMLElement} */
  const line = (rule, index) => {
    const effect = select("effect", ["allow", "deny"], rule.effect);
    const trusted = element("input", { type: "checkbox", checked: rule.trusted, disabled: rule.effect === "deny" });
    effect.oninput = trusted.oninput = () => {
      trusted.disabled = effect.value === "deny";
      trusted.checked &&= !trusted.disabled;
      Object.assign(rule, { effect: effect.value, trusted: trusted.checked });
    };
    const patterns = PATTERNS.map(([name, label, placeholder]) => {
      const input = element("input", { value: rule[name], placeholder, required: true, oninput: () => (rule[name] = input.value) });
      return field(label, input);
    });
    return element("div", { className: "rule" },
      field(`Rule ${index + 1}`, effect),
      ...patterns,
      element("label", { className: "check" }, trusted, "Trusted"),
      action("Remove", () => list.splice(index, 1)),
    );
  };
  const draw = () => rows.replaceChildren(...(list.length ? list.map(line) : [element("p", {}, "There are no rules, so every event is ignored.")]));
  draw();
  const blank = { effect: "allow", source: "", type: "", scope: "", credential: "", trusted: false };
  const add = action("Add a rule", () => list.push({ ...blank }));
  return element("div", {}, rows, row(add));
};

/** @type {(scopes: {scope: string, label: string | null, records: number}[], visit: Visit) => HTMLElement} */
const scopeList = (scopes, { role }) => {
  const list = element("div");
  /** @type {(known: typeof scopes) => void} */
  const draw = (known) => list.replaceChildren(facts(known.map(({ scope, label, records }) =>
    [scope, `${label ? `${label} · ` : ""}${records} ${records === 1 ? "record" : "records"}`])));
  const scope = kept("new scope", element("input", { placeholder: "department:ocean", ariaLabel: "New scope", required: true }));
  const label = kept("new label", element("input", { placeholder: "Label (optional)", ariaLabel: "Label" }));
  const add = async () => {
    const added = await api("/scopes", { scope: scope.value, label: label.value });
    draw((await api("/scopes")).scopes);
    [scope, label].forEach(clear);
    tell(`Added ${added.scope}.${added.masked ? ` ${MASKED}` : ""}`, added.masked);
  };
  draw(scopes);
  return section("Scopes",
    aside("A scope says where a record applies. It hides nothing: every reader can search them all."),
    list,
    role === "admin" && element("form", { className: "row" }, scope, label, button("Add scope", add, "primary")),
  );
};
