// @ts-check
// One proposal as a card, and deciding it.

import { MASKED, api, article, badge, button, diff, element, onEnter, row, when } from "./common.js";
import { clear, kept } from "./drafts.js";

/**
 * @typedef {import("./common.js").Content & {id: string, action: string, status: string, author: string,
 *   created_at: string, reason: string | null, record_id: string | null, stale: boolean, decided_by: string | null,
 *   decided_at: string | null, note: string | null, diff: import("./common.js").DiffLine[]}} Review
 * @typedef {"accept" | "reject"} Verb
 * @typedef {{isDone: boolean, text: string, masked?: boolean}} Result
 */

/** @type {Record<string, string>} */
export const ACTIONS = { create: "New record", change: "Correction", promote: "Keep for good", archive: "Archive" };

/** @type {(proposal: Review) => string} */
const fate = ({ status, decided_by, decided_at, note }) =>
  `It was ${status} by ${decided_by} on ${when(decided_at ?? "")}${note ? `: ${note}` : "."}`;

/** A card stays in the document while its proposal changes, so that it keeps its text, its tick and the focus. */
export class Card {
  /** @param {Review} proposal @param {boolean} mayDecide @param {(card: Card, verb: Verb) => Promise<void>} onDecide */
  constructor(proposal, mayDecide, onDecide) {
    const { id, title, action, author, created_at, reason, record_id } = proposal;
    this.proposal = proposal;
    this.state = element("p");
    this.accept = button("Accept", () => onDecide(this, "accept"), "primary");
    this.reject = button("Reject", () => onDecide(this, "reject"));
    this.reason = kept(`reason ${id}`, element("input", { placeholder: "Reason for rejecting (optional)", ariaLabel: "Reason for rejecting" }));
    onEnter(this.reason, this.reject);
    this.tick = element("input", { type: "checkbox", ariaLabel: `Select ${title}` });
    const decides = mayDecide && proposal.status === "pending";
    // Accept is the card's first stop, so that Tab and Enter go from one card to the next.
    this.node = article(id,
      element("h2", {}, title),
      row(badge(ACTIONS[action]), element("span", { className: "dim" }, `${author} · ${when(created_at)} · ${id}`)),
      reason && element("p", {}, `Reason: ${reason}`),
      this.state,
      diff(proposal.diff),
      row(
        ...(decides ? [this.accept, this.reject, this.reason] : [this.reason.value !== "" && this.reason]),
        decides && element("label", { className: "check" }, this.tick, "Select"),
        record_id && element("a", { href: `#record?id=${record_id}`, className: "dim" }, "See the record"),
      ),
    );
    this.show(proposal);
  }

  get isPending() {
    return this.proposal.status === "pending";
  }

  /** @param {Review} proposal */
  show(proposal) {
    const isNews = this.isPending && proposal.status !== "pending";
    this.proposal = proposal;
    const state = this.isPending ? proposal.stale && "The record has changed since, so this can only be rejected." : fate(proposal);
    this.state.replaceChildren(element("span", {}, state));
    this.state.hidden = !state;
    if (isNews || proposal.stale) this.state.className = "warning";
    this.accept.disabled = !this.isPending || proposal.stale;
    this.reject.disabled = this.tick.disabled = !this.isPending;
    this.tick.checked &&= this.isPending;
  }

  async reload() {
    this.show(await api(`/proposals/${this.proposal.id}`));
  }

  /**
   * Says what became of it, which is not what was asked for if somebody else was first.
   * @param {Verb} verb
   * @param {string} [usualReason] For a card with no reason of its own.
   * @returns {Promise<Result>}
   */
  async decide(verb, usualReason = "") {
    const { id, title } = this.proposal;
    const done = await api(`/proposals/${id}/${verb}`, { reason: this.reason.value || usualReason }).catch(async (error) => {
      await this.reload().catch(() => {});
      if (this.isPending) throw error;
    });
    if (done && !(done.outcome === "unchanged" && done.proposal)) {
      clear(this.reason);
      const text = `${verb === "accept" ? "Accepted" : "Rejected"}: ${title}`;
      return { isDone: true, text: done.masked ? `${text}. ${MASKED}` : text, masked: done.masked };
    }
    await this.reload();
    return { isDone: false, text: `Nothing changed. ${fate(this.proposal)}` };
  }
}
