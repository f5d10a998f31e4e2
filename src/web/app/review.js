// @ts-check
// The proposals: those that wait for a decision, and those that were decided.

import {
  KINDS, MASKED, PAGE_SIZE, Refused, api, aside, button, element, filters, onEnter, pageOf, pager, row, scopes, select, tell, warning,
} from "./common.js";
import { clear, kept } from "./drafts.js";
import { land } from "./place.js";
import { ACTIONS, Card } from "./proposal.js";

/**
 * @typedef {import("./common.js").Visit} Visit
 * @typedef {import("./proposal.js").Review} Review
 * @typedef {import("./proposal.js").Verb} Verb
 * @typedef {{results: Review[], total: number}} Page
 */

const FILTERS = ["query", "scope", "kind", "action"];

/** @type {(parameters: URLSearchParams) => Promise<Page>} */
const load = async (parameters) => {
  const [id, status] = [parameters.get("id"), parameters.get("status") ?? "pending"];
  if (id) return { results: [await api(`/proposals/${encodeURIComponent(id)}`)], total: 1 };
  const asked = new URLSearchParams([...parameters].filter(([name]) => FILTERS.includes(name)));
  const order = `status=${encodeURIComponent(status)}&latest=${status !== "pending"}`;
  return pageOf("review", parameters, (offset) => api(`/proposals?${order}&limit=${PAGE_SIZE}&offset=${offset}&${asked}`));
};

/** @type {(parameters: URLSearchParams, total: number) => string} */
const summary = (parameters, total) => {
  const status = parameters.get("status") ?? "pending";
  if (total === 0 && FILTERS.some((name) => parameters.has(name))) return `No ${status} proposal matches.`;
  if (status !== "pending") return total ? `${total} ${status}, the latest first.` : `No proposal was ${status}.`;
  return total ? "Agents cannot recall these until you accept them." : "Nothing waits for review.";
};

/** The cards of one page. It changes only those that must change, and moves none but after the reader's own decision. */
class Queue {
  /** @type {Card[]} */
  cards = [];
  /** Updates and decisions take turns, so that no late answer brings a decided card back. */
  turn = Promise.resolve();
  state = aside("");
  list = element("div");
  end = element("div");
  all = element("input", { type: "checkbox" });
  reason = kept("reason for several", element("input", { placeholder: "Reason for rejecting them (optional)", ariaLabel: "Reason for all selected" }));
  count = element("span", { className: "dim" });
  rejectAll = button("Reject selected", () => this.decide(this.selected, "reject", this.reason));
  selection = element("div", { className: "row savebar unsaved", hidden: true },
    this.count,
    button("Accept selected", () => this.decide(this.selected, "accept"), "primary"),
    this.rejectAll,
    this.reason,
  );
  selectAll = element("label", { className: "check" }, this.all, "Select all on this page");

  /** @param {Visit} visit */
  constructor(visit) {
    this.visit = visit;
    onEnter(this.reason, this.rejectAll);
    this.list.onchange = () => this.showSelection();
    this.all.onchange = () => {
      this.cards.forEach((card) => (card.tick.checked = this.all.checked && card.isPending));
      this.showSelection();
    };
  }

  get selected() {
    return this.cards.filter((card) => card.tick.checked);
  }

  showSelection() {
    const [selected, open] = [this.selected.length, this.cards.filter((card) => card.isPending).length];
    this.selectAll.hidden = this.visit.role !== "admin" || open < 2;
    Object.assign(this.all, { checked: selected > 0 && selected === open, indeterminate: selected > 0 && selected < open });
    this.selection.hidden = selected === 0;
    this.count.textContent = `${selected} selected`;
  }

  /** @param {Page} page */
  show({ results, total }) {
    const { role, parameters } = this.visit;
    for (const proposal of results) {
      const known = this.cards.find((card) => card.proposal.id === proposal.id);
      if (known) known.show(proposal);
      else this.list.append(this.add(new Card(proposal, role === "admin", (card, verb) => this.decide([card], verb))));
    }
    this.state.textContent = summary(parameters, total);
    const links = element("div", {}, pager("review", parameters, total));
    if (links.textContent !== this.end.textContent) this.end.replaceChildren(links);
    this.showSelection();
  }

  /** @param {Card} card */
  add(card) {
    this.cards.push(card);
    return card.node;
  }

  /** @param {(card: Card) => boolean} isGone */
  remove(isGone) {
    this.cards.filter(isGone).forEach((card) => card.node.remove());
    this.cards = this.cards.filter((card) => card.node.parentNode);
  }

  /** @param {() => Promise<void>} work */
  inTurn(work) {
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    return done;
  }

  /** Adds the proposals that are new, and marks those that were decided elsewhere. */
  async update() {
    const page = await load(this.visit.parameters);
    const missing = this.cards.filter((card) => card.isPending && !page.results.some(({ id }) => id === card.proposal.id));
    await Promise.all(missing.map((card) => card.reload().catch((error) => {
      if (!(error instanceof Refused && error.code === "not_found")) throw error;
      this.remove((erased) => erased === card);
    })));
    this.show(page);
  }

  /** @param {Card[]} cards @param {Verb} verb @param {HTMLInputElement} [reason] */
  decide(cards, verb, reason) {
    return this.inTurn(async () => {
      /** @type {(import("./proposal.js").Result & {card: Card})[]} */
      const results = [];
      for (const card of cards) {
        const result = await card.decide(verb, reason?.value).catch((error) => ({ isDone: false, text: error.message }));
        results.push({ ...result, card });
      }
      const [done, failed] = [true, false].map((isDone) => results.filter((result) => result.isDone === isDone));
      if (reason && failed.length === 0) clear(reason);
      if (done.length > 0) await this.moveOn(done.map((result) => result.card));
      else this.showSelection();
      const masked = done.some((result) => result.masked);
      const several = `${verb === "accept" ? "Accepted" : "Rejected"} ${done.length} of ${cards.length}.`;
      const troubles = failed.slice(0, 1).map(({ card, text }) => `${card.proposal.title}: ${text}`);
      const text = cards.length === 1 ? results[0].text : [several, ...troubles, ...(masked ? [MASKED] : [])].join(" ");
      tell(text, failed.length > 0 || masked);
    });
  }

  /** Takes decided cards away, and puts the focus before the next one.
   * @param {Card[]} decided */
  async moveOn(decided) {
    const passed = this.cards.slice(0, this.cards.indexOf(decided[0]));
    this.remove((card) => decided.includes(card) || (!card.isPending && !card.reason.value));
    const next = () => this.cards.find((card) => card.isPending && !passed.includes(card))?.node;
    const waiting = next();
    land(waiting ?? this.end);
    await Promise.all([this.update().catch(() => {}), this.visit.recount()]);
    // A card that was passed over must not take the next Enter, so after the last one the focus stays at the end.
    if (!waiting && document.activeElement === this.end) land(next());
  }
}

/** @type {(visit: Visit) => Promise<HTMLElement>} */
export const review = async (visit) => {
  const { parameters, role } = visit;
  const [page, known] = await Promise.all([load(parameters), scopes()]);
  const queue = new Queue(visit);
  queue.show(page);
  const [isOne, status] = [parameters.has("id"), parameters.get("status") ?? "pending"];
  if (status === "pending") visit.follow(() => queue.inTurn(() => queue.update()));
  return element("div", {},
    element("h1", {}, "Review"),
    isOne ? row(element("a", { href: "#review" }, "See all that wait")) : filters("review",
      element("input", { type: "search", name: "query", value: parameters.get("query") ?? "", placeholder: "Words or an author", ariaLabel: "Filter" }),
      select("status", ["pending", "accepted", "rejected", "withdrawn"], status),
      select("action", Object.keys(ACTIONS), parameters.get("action"), "every request", ACTIONS),
      select("scope", [...new Set([...known, ...page.results.map((proposal) => proposal.scope)])], parameters.get("scope"), "every scope"),
      select("kind", KINDS, parameters.get("kind"), "every kind"),
    ),
    !isOne && queue.state,
    parameters.has("masked") && warning(MASKED),
    role !== "admin" && status === "pending" && page.total > 0 && aside("Accepting and rejecting need the admin token."),
    queue.selectAll,
    queue.list,
    queue.end,
    queue.selection,
  );
};
