// @ts-check
// The form that adds or corrects a record.

import { KINDS, Refused, api, aside, button, element, field, row, scopes, select, tell, warning, when } from "./common.js";
import { Edits, draftOf } from "./drafts.js";
import { content, loadRecord } from "./library.js";

/**
 * @typedef {import("./common.js").Visit} Visit
 * @typedef {Awaited<ReturnType<typeof loadRecord>>} Loaded
 * @typedef {{outcome: string, id: string, masked?: boolean, record?: object, proposal?: {note: string | null}}} Outcome
 */

const BLANK = { title: "", body: "", kind: "project", scope: "user:local", tags: "", evidence: "", reason: "" };
const LISTS = ["tags", "evidence"];

/** @type {(record: Loaded) => Record<string, string>} */
const fieldsOf = ({ has_title, title, body, kind, scope, tags, evidence }) =>
  ({ title: has_title ? title : "", body, kind, scope, tags: tags.join("\n"), evidence: evidence.join("\n"), reason: "" });

/** @type {(id: string) => string} */
const addressOf = (id) => `#${id.startsWith("m-") ? "record" : "review"}?id=${id}`;

/** Why nothing was stored.
 * @type {(done: Outcome) => string | undefined} */
const refusal = ({ outcome, record, proposal }) => ({
  unchanged: record ? "Not saved: a record says this already." : "Not saved: this waits for review already.",
  rejected: `Not saved: this was rejected before${proposal?.note ? ` (${proposal.note})` : ""}.`,
  archived: "Not saved: an archived record says this, and can be restored.",
})[outcome];

/** @type {(record: Loaded) => HTMLElement} */
const otherVersion = (record) => element("section", { className: "card", ariaLabel: "The other version" },
  warning("This record has changed since you began, so your text is not saved yet."),
  aside(`${record.history.at(-1)?.actor} saved revision ${record.revision} on ${when(record.updated_at)}:`),
  record.has_title && element("p", {}, element("strong", {}, record.title)),
  content(record),
  aside("The form has what you changed, and this version's other fields. It stays in the history if you save over it."),
);

/** @type {(visit: Visit) => Promise<HTMLElement>} */
export const edit = async ({ parameters, role, refresh }) => {
  const key = `record ${parameters.get("id") ?? "new"}`;
  /** @type {(error: Error) => undefined} */
  const unlessTyped = (error) => {
    if (!(error instanceof Refused && error.code === "not_found" && draftOf(key))) throw error;
  };
  const [old, known] = await Promise.all([parameters.has("id") ? loadRecord(parameters).catch(unlessTyped) : undefined, scopes()]);
  const saved = old ? fieldsOf(old) : BLANK;
  const edits = new Edits(key, saved, old?.revision ?? 0);
  const typed = edits.values;
  const controls = {
    title: element("input", { value: typed.title, placeholder: "The start of the body, unless you give one" }),
    body: element("textarea", { value: typed.body, rows: 8, required: true }),
    kind: select("kind", KINDS, typed.kind),
    scope: select("scope", [...new Set([...known, typed.scope])], typed.scope),
    tags: element("textarea", { value: typed.tags, rows: 2 }),
    evidence: element("textarea", { value: typed.evidence, rows: 2 }),
    reason: element("input", { value: typed.reason }),
  };
  Object.entries(controls).forEach(([name, control]) => (control.name = name));
  const notice = element("div");

  const isArchived = old?.status === "archived";
  // Only the admin can bring a record back.
  const target = isArchived && role !== "admin" ? undefined : old;

  /** @type {(record: Loaded) => Promise<number>} */
  const restore = async ({ id, revision }) => (await api(`/records/${id}/restore`, { expected_revision: revision })).record.revision;

  const save = async () => {
    const { reason, ...fields } = target ? edits.changes : edits.values;
    const sent = Object.entries(fields).map(([name, value]) => [name, LISTS.includes(name) ? value?.split("\n") : value]);
    /** @type {Outcome} */
    let done;
    try {
      const change = target && { reason, expected_revision: isArchived ? await restore(target) : target.revision };
      const path = `/records${target ? `/${target.id}/change` : ""}?approve=${role === "admin"}`;
      done = await api(path, { ...Object.fromEntries(sent), ...change });
    } catch (error) {
      const isStale = error instanceof Refused && error.code === "stale";
      // The record may be active again, though the change was refused.
      if (isStale || isArchived) await refresh();
      if (!isStale) throw error;
      return scrollTo(0, 0);
    }
    const cause = done.id === target?.id ? undefined : refusal(done);
    if (cause) return notice.replaceChildren(warning(cause), element("a", { href: addressOf(done.id) }, `See ${done.id}`));
    edits.drop();
    tell({ proposed: "Proposed for review.", unchanged: "Nothing was changed." }[done.outcome] ?? "Saved.");
    location.assign(addressOf(done.id) + (done.masked ? "&masked" : ""));
  };
  const discard = button("Discard my changes", async () => {
    edits.drop();
    await refresh();
  });
  discard.hidden = !edits.isDirty;
  /** @type {(event: Event) => void} */
  const oninput = ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    edits.note({ ...edits.values, [name]: value });
    discard.hidden = !edits.isDirty;
  };
  const verb = role === "admin" ? "Save" : "Propose";
  const label = isArchived ? (target ? "Restore and save" : "Propose as a new record") : old && edits.isOvertaken ? `${verb} over it` : verb;
  return element("div", {},
    element("h1", {}, old ? "Correct a record" : "Add a record"),
    !old && parameters.has("id") && warning("The record is gone. What you typed can be saved as a new one."),
    isArchived && warning("This record is archived, so agents do not recall it."),
    old && edits.isOvertaken ? otherVersion(old) : edits.isDirty && aside("This is what you typed before. It is not saved yet."),
    element("form", { className: "card", oninput },
      field("Title", controls.title),
      field("Body", controls.body),
      field("Kind", controls.kind),
      field("Scope", controls.scope),
      field("Tags, one a line", controls.tags),
      field("Evidence, one a line", controls.evidence),
      target && field("Reason for the change", controls.reason),
      notice,
      row(
        button(label, save, "primary"),
        discard,
        element("a", { href: old ? addressOf(old.id) : "#library" }, "Cancel"),
      ),
    ),
  );
};
