// @ts-check
// The records: their list, and one with its history.

import {
  KINDS, MASKED, PAGE_SIZE, api, article, aside, badge, button, element, filters, pageOf, pager, row, scopes, select, tell, warning, when,
} from "./common.js";

/**
 * @typedef {import("./common.js").Visit} Visit
 * @typedef {import("./common.js").MemoryRecord} MemoryRecord
 * @typedef {{action: string, actor: string, reason: string | null, record: MemoryRecord}} Revision
 */

const EXCERPT = 300;
/** The most results that the server gives for a search. */
const MOST_FOUND = 1000;
/** @type {Record<string, string>} */
const OUTCOMES = {
  updated: "Saved.",
  proposed: "Proposed for review.",
  unchanged: "Nothing changed: this is so already, or proposed already.",
  rejected: "Not saved: this was rejected before.",
  archived: "This record is archived.",
};

/** @type {(record: MemoryRecord) => HTMLElement} */
const labels = (record) => row(
  record.status !== "active" && badge(record.status, "warning"),
  record.expires_at && badge(`short-term, until ${when(record.expires_at)}`, "warning"),
  badge(record.kind),
  badge(record.scope),
  ...record.tags.map((tag) => badge(`#${tag}`)),
);

/** @type {(visit: Visit) => Promise<HTMLElement>} */
export const library = async ({ parameters }) => {
  const query = parameters.get("query");
  /** @type {(offset: number) => Promise<{results: MemoryRecord[], total: number, more?: boolean, warning?: string}>} */
  const load = async (offset) => {
    const asked = new URLSearchParams({ ...Object.fromEntries(parameters), offset: String(offset), limit: String(PAGE_SIZE) });
    if (!query) return api(`/records?${asked}`);
    ["status", "offset"].forEach((name) => asked.delete(name));
    asked.set("limit", String(Math.min(offset + PAGE_SIZE, MOST_FOUND)));
    const found = await api(`/search?${asked}`);
    return { ...found, results: found.results.slice(offset), total: found.results.length };
  };
  const [page, known] = await Promise.all([pageOf("library", parameters, load), scopes()]);
  const isCut = page.more && page.total >= MOST_FOUND;
  const status = select("status", ["active", "archived", "expired"], query ? "active" : parameters.get("status"));
  return element("div", {},
    element("h1", {}, "Library"),
    filters("library",
      element("input", { type: "search", name: "query", value: query ?? "", placeholder: "Ask a question", ariaLabel: "Search" }),
      select("scope", known, parameters.get("scope"), "every scope"),
      select("kind", KINDS, parameters.get("kind"), "every kind"),
      Object.assign(status, { disabled: Boolean(query), title: "A search looks at active records only" }),
    ),
    page.warning && aside(page.warning),
    page.results.length === 0 && aside("No records match."),
    ...page.results.map((record) => article(record.id,
      element("h2", {}, element("a", { href: `#record?id=${record.id}` }, record.title)),
      record.body !== record.title &&
        element("p", {}, record.body.length > EXCERPT ? `${record.body.slice(0, EXCERPT)}…` : record.body),
      labels(record),
    )),
    isCut && aside(`A search shows the best ${MOST_FOUND}. Add a word or a filter to reach the others.`),
    pager("library", parameters, page.total, page.more && !isCut),
  );
};

/** @type {(record: MemoryRecord) => HTMLElement} */
export const content = (record) => element("div", {},
  element("p", { className: "body" }, record.body),
  ...record.evidence.map((evidence) => aside(`Evidence: ${evidence}`)),
  labels(record),
);

/** @type {(parameters: URLSearchParams) => Promise<MemoryRecord & {has_title: boolean, history: Revision[]}>} */
export const loadRecord = (parameters) => api(`/records/${encodeURIComponent(parameters.get("id") ?? "")}`);

/** @type {(visit: Visit) => Promise<HTMLElement>} */
export const record = async ({ parameters, role, refresh }) => {
  const shown = await loadRecord(parameters);
  const [isAdmin, canChange] = [role === "admin", role !== "reader" && shown.status !== "archived"];
  /** @type {(label: string, path: string) => HTMLElement} */
  const act = (label, path) => button(label, async () => {
    const done = await api(`/records/${shown.id}/${path}`, { expected_revision: shown.revision }).finally(refresh);
    tell(OUTCOMES[done.outcome]);
  });
  return element("div", {},
    element("h1", {}, shown.title),
    aside(`${shown.id} · revision ${shown.revision} · from ${shown.author}`),
    parameters.has("masked") && warning(MASKED),
    element("article", { className: "card" }, content(shown)),
    row(
      canChange && button("Correct", async () => location.assign(`#edit?id=${shown.id}`)),
      canChange && shown.expires_at && act("Keep for good", `promote?approve=${isAdmin}`),
      isAdmin && shown.status !== "archived" && act("Archive", "archive"),
      isAdmin && shown.status !== "active" && act("Restore", "restore"),
    ),
    element("section", {},
      element("h2", {}, "History"),
      ...shown.history.toReversed().map(({ action, actor, reason, record: old }) => element("details", { className: "card" },
        element("summary", {}, `${old.revision}. ${action} · ${actor} · ${when(old.updated_at)}${reason ? ` · ${reason}` : ""}`),
        element("p", {}, element("strong", {}, old.title)),
        content(old),
      )),
    ),
  );
};
