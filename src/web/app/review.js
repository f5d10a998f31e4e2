// @ts-check
// The proposals that wait for a decision.

import { PAGE_SIZE, api, aside, badge, button, element, pager, row, tell, when } from "./common.js";

/**
 * @typedef {import("./common.js").Visit} Visit
 * @typedef {import("./common.js").Content & {id: string, action: string, author: string, created_at: string,
 *   reason: string | null, record_id: string | null, stale: boolean,
 *   diff: {side: "both" | "old" | "new", text: string}[]}} Review
 */

/** @type {Record<string, string>} */
const ACTIONS = { create: "New record", change: "Correction", promote: "Keep for good", archive: "Archive" };
const TAGS = /** @type {const} */ ({ both: "div", old: "del", new: "ins" });

/** @type {(visit: Visit) => Promise<HTMLElement>} */
export const review = async (visit) => {
  const page = await api(`/proposals?limit=${PAGE_SIZE}&offset=${Number(visit.parameters.get("offset"))}`);
  return element("div", {},
    element("h1", {}, "Review"),
    aside(page.total ? "Agents cannot recall these until you accept them." : "Nothing waits for review."),
    visit.role !== "admin" && page.total > 0 && aside("Accepting and rejecting need the admin token."),
    ...page.results.map((/** @type {Review} */ proposal) => card(proposal, visit)),
    pager("review", visit.parameters, page.total),
  );
};

/** @type {(proposal: Review, visit: Visit) => HTMLElement} */
const card = (proposal, { role, refresh }) => {
  const reason = element("input", { placeholder: "Reason for rejecting (optional)", ariaLabel: "Reason for rejecting" });
  /** @type {(verb: string, done: string) => () => Promise<void>} */
  const decide = (verb, done) => async () => {
    await api(`/proposals/${proposal.id}/${verb}`, { reason: reason.value }).finally(refresh);
    tell(`${done}: ${proposal.title}`);
  };
  const accept = Object.assign(button("Accept", decide("accept", "Accepted"), "primary"), { disabled: proposal.stale });
  return element("article", { className: "card" },
    element("h2", {}, proposal.title),
    row(
      badge(ACTIONS[proposal.action]),
      element("span", { className: "dim" }, `${proposal.author} · ${when(proposal.created_at)} · ${proposal.id}`),
      proposal.record_id && element("a", { href: `#record?id=${proposal.record_id}`, className: "dim" }, "See the record"),
    ),
    proposal.reason && element("p", {}, `Reason: ${proposal.reason}`),
    proposal.stale && element("p", { className: "warning" }, "The record has changed since, so this can only be rejected."),
    element("div", { className: "diff" }, ...proposal.diff.map((line) => element(TAGS[line.side], {}, line.text))),
    role === "admin" && row(accept, button("Reject", decide("reject", "Rejected")), reason),
  );
};
