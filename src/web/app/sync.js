// @ts-check
// The views, how their last sync went, and the issues that wait for a person.

import { PAGE_SIZE, api, article, aside, badge, button, diff, element, pageOf, pager, row, section, tell, when } from "./common.js";

/**
 * @typedef {import("./common.js").Visit} Visit
 * @typedef {{at: string, published: number, proposed: number, error: string | null}} Report
 * @typedef {{scope: string, kind: string, location: string, last_sync: Report | null, open_issues: number}} View
 * @typedef {{id: string, scope: string, kind: string, place: string, record_id: string | null, message: string,
 *   found_at: string, choices: string[], settlement: string | null, diff?: import("./common.js").DiffLine[]}} Issue
 */

/** @type {Record<string, {label: string, chosen: string}>} */
const CHOICES = {
  keep_memory: { label: "Keep the record", chosen: "The next sync writes the record over the view's version." },
  keep_view: { label: "Propose the view's version", chosen: "The next sync proposes the view's version for review." },
  dismiss: { label: "Dismiss", chosen: "Dismissed, until either side changes." },
};
const PATIENCE_SECONDS = 60;

/** @type {(visit: Visit) => Promise<HTMLElement>} */
export const sync = async ({ role, parameters, refresh }) => {
  /** @type {{views: View[], issues: Issue[]}} */
  const { views, issues } = await api("/sync");
  /** Waits until the views that `isAsked` picks have synced again, or the reader has gone elsewhere. */
  const follow = async (/** @type {(view: View) => boolean} */ isAsked) => {
    const before = new Map(views.map((view) => [view.scope, view.last_sync?.at]));
    const waits = (/** @type {View} */ view) => isAsked(view) && view.last_sync?.at === before.get(view.scope);
    tell("Syncing…");
    for (let second = 0; second < PATIENCE_SECONDS; second++) {
      await new Promise((resolve) => setTimeout(resolve, 1000));
      const asked = (await api("/sync")).views.filter(isAsked);
      if (!page.isConnected) return;
      if (asked.some(waits)) continue;
      await refresh();
      const failed = asked.some((/** @type {View} */ view) => view.last_sync?.error);
      return tell(failed ? "A view could not be synced." : "Synced.", failed);
    }
    tell("The sync goes on in the background.");
  };
  /** @type {(issue: Issue, choice: string) => HTMLElement} */
  const settle = (issue, choice) => button(CHOICES[choice].label, async () => {
    await api(`/sync/issues/${encodeURIComponent(issue.id)}`, { choice });
    await (choice === "dismiss" ? refresh() : follow((view) => view.scope === issue.scope));
  });
  /** @type {(issue: Issue) => HTMLElement} */
  const card = (issue) => article(issue.id,
    element("h2", {}, issue.place),
    row(
      badge(issue.kind, issue.settlement ? "" : "warning"),
      element("span", { className: "dim" }, `${issue.scope} · ${when(issue.found_at)} · ${issue.id}`),
      issue.record_id && element("a", { href: `#record?id=${issue.record_id}`, className: "dim" }, "See the record"),
    ),
    element("p", { className: "body" }, issue.message),
    issue.diff && aside(issue.diff.some((line) => line.side !== "both")
      ? "Lines marked − are only in the record, and lines marked + only in the view."
      : "The record says:"),
    issue.diff && diff(issue.diff),
    issue.settlement && aside(CHOICES[issue.settlement].chosen),
    role === "admin" && row(...issue.choices.filter((it) => it !== issue.settlement).map((choice) => settle(issue, choice))),
  );
  const { offset } = await pageOf("sync", parameters, async (offset) => ({ offset, total: issues.length }));
  const openFirst = issues.toSorted((a, b) => Number(Boolean(a.settlement)) - Number(Boolean(b.settlement)));
  /** @type {HTMLElement} */
  const page = element("div", {},
    element("div", { className: "row spread heading" },
      element("h1", {}, "Sync"),
      role === "admin" && views.length > 0 && button("Sync now", () => api("/sync", {}).then(() => follow(() => true)), "primary"),
    ),
    aside("A view publishes a scope's approved records to git or Confluence. An edit made there comes back as a proposal."),
    section("Views", ...(views.length ? views.map(view) : [
      element("p", {}, "There are none yet. To add one:"),
      element("pre", {}, "zyra memory views add SCOPE --git REMOTE\nzyra memory views add SCOPE --confluence PAGE_URL"),
    ])),
    views.length > 0 && element("section", {},
      element("h2", {}, "Issues"),
      issues.length === 0 && aside("There are no sync issues."),
      ...openFirst.slice(offset, offset + PAGE_SIZE).map(card),
      pager("sync", parameters, issues.length),
    ),
  );
  return page;
};

/** @type {(view: View) => HTMLElement} */
const view = ({ scope, kind, location, last_sync: last, open_issues: open }) => element("div", { className: "item" },
  row(element("strong", {}, scope), badge(kind), open > 0 && badge(`${open} ${open === 1 ? "issue" : "issues"}`, "warning")),
  element("p", {}, location),
  !last && aside("Not synced yet."),
  last && !last.error && aside(`Last synced ${when(last.at)}: ${last.published} published, ${last.proposed} proposed.`),
  last?.error && element("p", { className: "warning" }, `The sync of ${when(last.at)} failed: ${last.error}`),
);
