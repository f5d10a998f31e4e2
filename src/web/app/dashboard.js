// @ts-check
// The state of memory at a glance: counts, recent records, gathered events and jobs in trouble.

import { KINDS, api, aside, badge, button, element, row, section, tell, when } from "./common.js";
import { graph } from "./graph.js";

/**
 * @typedef {import("./graph.js").Glimpse} Glimpse
 * @typedef {{id: string, source: string, type: string, status: string, reason: string | null, received_at: string,
 *   facts: {outcome: string, id: string}[]}} Gathered
 * @typedef {{kind: string, status: string, attempts: number, last_error: string | null}} Job
 */

const DAYS = 14;
const EVENTS = 8;

/** @type {(visit: import("./common.js").Visit) => Promise<HTMLElement>} */
export const dashboard = async ({ role, refresh }) => {
  const [status, overview, events, policy, jobs] = await Promise.all([
    ...["/status", "/overview", `/events?limit=${EVENTS}`, "/policy"].map((path) => api(path)),
    role === "admin" ? api("/jobs") : { results: [] },
  ]);
  /** @type {Glimpse[]} */
  const records = overview.records;
  const isSample = records.length < status.approved + status.short_term;
  return element("div", {},
    element("h1", {}, "Dashboard"),
    element("div", { className: "tiles" },
      tile(status.pending, "to review", "#review"),
      tile(status.approved, "approved", "#library"),
      tile(status.short_term, "short-term", "#library"),
      tile(status.archived, "archived", "#library?status=archived"),
    ),
    trouble(jobs.results.filter((/** @type {Job} */ job) => job.last_error), refresh),
    section("Recent records", records.length
      ? graph(records.slice(0, overview.graphed), overview.links)
      : element("p", {}, "Nothing is remembered yet. ", element("a", { href: "#prompts" }, "Give an agent a prompt"), " to begin.")),
    records.length > 0 && element("div", { className: "pair" },
      section(`Added in the last ${DAYS} days`, activity(records)),
      section("By kind", kinds(records)),
    ),
    isSample && aside(`The two charts count the newest ${records.length} records.`),
    section("Gathered events",
      !policy.gathering && element("p", {}, "Gathering is off. ", element("a", { href: "#settings" }, "Settings"), " turns it on."),
      policy.gathering && events.results.length === 0 && element("p", {}, "No event has been allowed in yet."),
      ...events.results.map(event),
      events.results.length === EVENTS && aside(`These are the newest ${EVENTS}. \`zyra memory events\` lists more.`),
    ),
  );
};

/** @type {(count: number, label: string, href: string) => HTMLElement} */
const tile = (count, label, href) => element("a", { className: "card", href }, element("strong", {}, count.toLocaleString()), label);

/** @type {(className: string, share: number, title?: string) => HTMLElement} */
const bar = (className, share, title = "") => {
  const node = element("span", { className, title });
  node.style.setProperty("--share", `${share * 100}%`);
  return node;
};

/** @type {(records: Glimpse[]) => HTMLElement} */
const activity = (records) => {
  const days = Array.from({ length: DAYS }, (_, index) => {
    const day = new Date();
    day.setDate(day.getDate() - DAYS + 1 + index);
    const count = records.filter((it) => new Date(it.created_at).toDateString() === day.toDateString()).length;
    return { name: day.toLocaleDateString(undefined, { month: "short", day: "numeric" }), count };
  });
  const most = Math.max(1, ...days.map((day) => day.count));
  const said = days.map(({ name, count }) => `${name}: ${count}`);
  return element("div", {},
    element("div", { className: "columns", role: "img", ariaLabel: said.join(", ") },
      ...days.map(({ count }, index) => element("div", {}, count > 0 && `${count}`, bar("", count / most, said[index])))),
    element("div", { className: "row spread dim" }, element("span", {}, days[0].name), element("span", {}, "Today")),
  );
};

/** @type {(records: Glimpse[]) => HTMLElement} */
const kinds = (records) => {
  const counts = KINDS.map((kind) => records.filter((it) => it.kind === kind).length);
  return element("div", { className: "bars" }, ...KINDS.flatMap((kind, index) => [
    element("a", { href: `#library?kind=${kind}` }, kind),
    bar(`kind-${kind}`, counts[index] / Math.max(...counts)),
    element("span", { className: "dim" }, `${counts[index]}`),
  ]));
};

/** @type {(event: Gathered) => HTMLElement} */
const event = ({ id, source, type, status, reason, received_at, facts }) => element("div", { className: "item" },
  row(
    element("strong", {}, `${source} · ${type}`),
    badge(status, status === "failed" ? "warning" : ""),
    element("span", { className: "dim" }, `${id} · ${when(received_at)}`),
  ),
  facts.length > 0 && row(...facts.map((fact) =>
    element("a", { href: `#${fact.id.startsWith("m-") ? "record" : "review"}?id=${fact.id}` }, `${fact.outcome} ${fact.id.slice(0, 8)}`))),
  reason && aside(reason),
);

/** @type {(jobs: Job[], refresh: () => Promise<void>) => import("./common.js").Child} */
const trouble = (jobs, refresh) => jobs.length > 0 && section("Jobs that failed",
  ...jobs.slice(0, EVENTS).map((job) => element("p", { className: "warning" },
    `${job.kind}, attempt ${job.attempts}${job.status === "failed" ? " and given up" : ""}: ${job.last_error}`)),
  jobs.length > EVENTS && aside(`${jobs.length - EVENTS} more have failed. \`zyra memory jobs\` lists them all.`),
  row(button("Try again now", async () => {
    await api("/jobs/retry", {}).finally(refresh);
    tell("They run again in a moment.");
  })),
);
