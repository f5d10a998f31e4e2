/** @typedef {{other: Item, kind: string, file: Item, line: number, guess: boolean}} Link */
/**
 * @typedef {object} Row
 * @property {string} kind
 * @property {string} name With the classes and functions around it.
 * @property {string} file
 * @property {number} line
 * @property {string} signature
 * @property {string} doc
 * @property {boolean} test
 * @property {number} twin How many earlier nodes have the same address.
 * @property {number} unresolved
 * @property {boolean} partial A slice holds only some of its edges.
 */
/** @typedef {Row & {address: string, dotted: string, lower: string, from: Link[], to: Link[]}} Item */
/**
 * @typedef {object} Data
 * @property {string} title
 * @property {number | null} around The node that a slice was cut around.
 * @property {string[]} kinds
 * @property {Partial<Row>[]} nodes
 * @property {number[][]} edges
 */

const PAGE = 100;
const KEPT_VISITS = 50;
const DRAWN = 14;
const ROW_HEIGHT = 30;
const BOX_WIDTH = 250;
/** The titles of a kind of edge, leaving a node and arriving at it. @type {Record<string, string[]>} */
const TITLES = {
  defines: ["Defines", "Defined in"],
  contains: ["Members", "Member of"],
  calls: ["Calls", "Called by"],
  uses: ["Uses", "Used by"],
  extends: ["Extends", "Extended by"],
  implements: ["Implements", "Implemented by"],
  returns: ["Returns", "Returned by"],
  reads_db: ["Reads from the database", "Read by"],
  writes_db: ["Writes to the database", "Written by"],
  imports: ["Imports", "Imported by"],
  depends_on: ["Depends on", "Needed by"],
};

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");

/** `a/b.py::C.m`, `a::b::C::m` and `a.b.C.m` all become `.a.b.C.m`. @param {string} text */
const dotted = (text) => `.${text}`
  .replace(/(\/(__init__|mod|index))?\.(pyw?|rs|[mc]?[jt]sx?|go|java|[ch](c|h|pp|xx)?)(?=:)/, "")
  .replace(/[.:/\\#]+/g, ".").replace(/\.$|\(\)$/, "");

/** @type {Item[]} */
const items = data.nodes.map((given) => {
  const row = { kind: "", name: "", file: "", line: 0, signature: "", doc: "", test: false, twin: 0, unresolved: 0, partial: false, ...given };
  const plain = row.file && row.kind !== "file" ? `${row.file}::${row.name}` : row.name;
  const path = dotted(row.kind === "file" ? `${plain}:` : plain);
  const address = row.twin ? `${plain}~${row.twin + 1}` : plain;
  return { ...row, address, dotted: path, lower: path.toLowerCase(), from: [], to: [] };
});
for (const [source, target, kind, file, line, guess] of data.edges) {
  const link = { kind: data.kinds[kind], file: items[file], line, guess: guess === 1 };
  items[source].to.push({ ...link, other: items[target] });
  items[target].from.push({ ...link, other: items[source] });
}
const byAddress = new Map(items.map((item) => [item.address, item]));
const center = data.around === null ? undefined : items[data.around];
const standing = (/** @type {Item} */ item) => (item.kind === "external" ? 2 : Number(item.test));
const byUse = (/** @type {Item} */ one, /** @type {Item} */ other) =>
  standing(one) - standing(other) || other.from.length - one.from.length;
const ranked = items.toSorted(byUse);

/**
 * Strings among the children become text, never markup.
 * @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children
 */
function make(tag, attributes, ...children) {
  const element = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return /** @type {HTMLElement} */ (element);
}

/** A link holds names and no numbers, so it outlives this export. @param {Item} item */
const href = (item) => `#${encodeURIComponent(item.address).replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
const describe = (/** @type {Item} */ item) =>
  item.file && item.kind !== "file" ? `${item.kind} ${item.file}:${item.line}` : item.kind;
const entry = (/** @type {Item} */ item, /** @type {string} */ note) =>
  make("li", {}, make("a", { href: href(item) }, item.name, make("small", {}, note)));

/** A list that shows more of its rows on demand. @template T @param {T[]} rows @param {(row: T) => HTMLElement} draw */
function paged(rows, draw) {
  const list = make("ul", {});
  const more = make("button", {});
  const extend = () => {
    const shown = list.children.length;
    // Doubling reaches the end of the longest list in a few steps.
    list.append(...rows.slice(shown, shown + Math.min(Math.max(PAGE, shown), 100 * PAGE)).map(draw));
    const left = rows.length - list.children.length;
    more.textContent = `Show more (${left} left)`;
    more.hidden = left === 0;
    return list.children[shown];
  };
  extend();
  more.addEventListener("click", () => extend().querySelector("a")?.focus());
  return make("div", {}, list, more);
}

/** The lists below hold the same links, so these are left out of the keyboard's order. @param {Item} item @param {number} x @param {number} y */
const box = (item, x, y) => make("svg:a", { href: href(item), tabindex: -1 },
  make("svg:title", {}, item.name),
  make("svg:rect", { x, y: y - 12, width: BOX_WIDTH, height: 24, rx: 5 }),
  make("svg:text", { x: x + BOX_WIDTH / 2, y: y + 4 }, item.name.length > 36 ? `…${item.name.slice(-35)}` : item.name));

/** One link to each neighbour, the most used first. @param {Link[]} links */
function neighbours(links) {
  const mentions = links.filter((link) => !["contains", "defines"].includes(link.kind));
  const certainLast = mentions.toSorted((one, other) => Number(other.guess) - Number(one.guess));
  const distinct = [...new Map(certainLast.map((link) => [link.other, link])).values()];
  return distinct.sort((one, other) => byUse(one.other, other.other));
}

/** What needs the item on its left, what it needs on its right. @param {Item} item */
function drawing(item) {
  const sides = [
    { links: neighbours(item.from), x: 0, near: 360, far: BOX_WIDTH, list: "incoming" },
    { links: neighbours(item.to), x: 720, near: 610, far: 720, list: "outgoing" },
  ];
  const rows = (/** @type {Link[]} */ links) => Math.min(links.length, DRAWN + 1);
  const height = Math.max(...sides.map(({ links }) => rows(links))) * ROW_HEIGHT;
  if (height === 0) return "";
  const middle = height / 2;
  const parts = sides.flatMap(({ links, x, near, far, list }) => links.slice(0, DRAWN + 1).flatMap((link, row) => {
    const y = middle + (row - (rows(links) - 1) / 2) * ROW_HEIGHT;
    if (row === DRAWN) {
      const more = make("svg:text", { x: x + BOX_WIDTH / 2, y: y + 4, class: "more" }, `${links.length - DRAWN} more below`);
      more.addEventListener("click", () => byId(list).scrollIntoView());
      return [more];
    }
    const bend = (near + far) / 2;
    const curve = `M${near} ${middle}C${bend} ${middle} ${bend} ${y} ${far} ${y}`;
    return [make("svg:path", { d: curve, class: link.guess ? "guess" : "" }), box(link.other, x, y)];
  }));
  return make("svg:svg", { viewBox: `-1 0 972 ${height}`, "aria-hidden": "true" }, ...parts, box(item, 360, middle));
}

/** @param {Link[]} links @param {"incoming" | "outgoing"} id */
const lists = (links, id) => make("div", { id }, ...Object.entries(TITLES).flatMap(([kind, [leaving, arriving]]) => {
  const group = links.filter((link) => link.kind === kind);
  const draw = (/** @type {Link} */ link) => entry(link.other, `${link.file.name}:${link.line}${link.guess ? " (guess)" : ""}`);
  return group.length ? [make("h3", {}, `${id === "incoming" ? arriving : leaving} (${group.length})`), paged(group, draw)] : [];
}));

const note = (/** @type {(Node | string)[]} */ ...content) => make("p", { class: "note" }, ...content);

/** @param {Item | undefined} item */
function sliceNote(item) {
  if (!center) return "";
  const caveat = item?.partial ? ` ${item.name} may have other edges than those shown.` : "";
  const link = make("a", { href: href(center) }, center.name);
  return note("This page is a slice of the graph: only the edges that touch ", link, `.${caveat}`);
}

/** @param {Item} item */
function details(item) {
  const uses = item.unresolved === 1 ? "1 use" : `${item.unresolved} uses`;
  return [
    make("h2", { tabindex: -1 }, item.name),
    make("small", {}, describe(item)),
    item.signature && make("pre", {}, item.signature),
    make("p", {}, item.doc),
    item.unresolved ? note(`This may be incomplete: ${uses} of this name could not be resolved. To list them, run `,
      make("code", {}, "zyra graph refs"), " on it.") : "",
    drawing(item),
    make("div", { id: "lists" }, lists(item.from, "incoming"), lists(item.to, "outgoing")),
  ];
}

/** What a link that leads nowhere may have meant. @param {string} address */
function missing(address) {
  const namesakes = find(address.replace(/^.*::|~\d+$/g, ""));
  return [
    make("h2", { tabindex: -1 }, "Not in this export"),
    make("p", {}, `${address} may have been moved, renamed or removed.${namesakes.length ? " These have a like name:" : ""}`),
    paged(namesakes, (item) => entry(item, describe(item))),
  ];
}

function linkedAddress() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

function show() {
  const address = linkedAddress();
  const item = address ? byAddress.get(address) : (center ?? ranked[0]);
  byId("detail").replaceChildren(sliceNote(item), ...(item ? details(item) : address ? missing(address) : ["The graph is empty."]));
  document.title = `${item ? `${item.name} · ` : ""}${byId("title").textContent}`;
  document.body.classList.remove("searching");
  byId("detail").scrollTop = 0;
}

const focusDetails = () => byId("detail").querySelector("h2")?.focus();

/** Whether the parts stand in the text, in order. @param {string} text @param {string[]} parts */
function holds(text, parts) {
  let at = 0;
  return parts.every((part) => {
    const found = text.indexOf(part, at);
    at = found + part.length;
    return found >= 0;
  });
}

/** The items that have every word in their name or path: exact names first, then by use. @param {string} query */
function find(query) {
  const typed = query.trim();
  const whole = dotted(typed);
  const lower = whole.toLowerCase();
  const last = lower.slice(lower.lastIndexOf("."));
  const words = lower.split(/\s+/).map((word) => word.split(".").filter(Boolean));
  const isOneName = words.flat().length === 1;
  const isFile = (/** @type {Item} */ item) => item.kind === "file" && item.name.toLowerCase().includes(typed.toLowerCase());
  /** The tests that an item can pass, the best first. @type {((item: Item) => boolean)[]} */
  const tiers = [
    (item) => item.name === typed && item.kind !== "external",
    (item) => item.dotted.endsWith(whole) && item.kind !== "external",
    (item) => item.lower.endsWith(lower) || (isFile(item) && `/${item.name}`.endsWith(`/${typed}`)),
    (item) => item.lower.endsWith(last) || item.lower.endsWith(lower.replace(/\s+/g, ".")),
    (item) => item.lower.startsWith(last, item.lower.lastIndexOf(".")),
    () => true,
  ];
  const matches = (/** @type {Item} */ item) =>
    isFile(item) || words.every((parts) => holds(isOneName ? item.name.toLowerCase() : item.lower, parts));
  const scored = ranked.filter(matches).map((item) => ({ item, tier: tiers.findIndex((passes) => passes(item)) }));
  return scored.sort((one, other) => one.tier - other.tier).map(({ item }) => item);
}

function search() {
  const isAsked = searchBox.value.trim() !== "";
  const found = isAsked ? find(searchBox.value) : ranked;
  const order = isAsked ? "exact names first" : "the most used first";
  byId("count").textContent = `${found.length} found${center ? " in this slice" : ""}${found.length > 1 ? `, ${order}` : ""}`;
  byId("results").replaceChildren(paged(found, (item) => entry(item, describe(item))));
}

/** @param {KeyboardEvent} event */
function steer(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const isTyping = target === searchBox;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const column = target.closest("nav, #incoming, #outgoing");
  const side = { ArrowLeft: "#incoming a", ArrowRight: "#outgoing a" }[event.key];
  if (side && target.closest("main") && !event.shiftKey) {
    /** @type {HTMLElement | null} */ (document.querySelector(side))?.focus();
  } else if (step === 1 && target.matches("h2")) {
    /** @type {HTMLElement | null} */ (document.querySelector("main li a"))?.focus();
  } else if (step && column) {
    const stops = [.../** @type {NodeListOf<HTMLElement>} */ (column.querySelectorAll("input, a, ul + button:not([hidden])"))];
    stops[stops.indexOf(target) + step]?.focus();
  } else if (!isTyping && ["/", "Escape"].includes(event.key)) {
    searchBox.focus();
    searchBox.select();
  } else if (isTyping && event.key === "Enter") {
    byId("results").querySelector("a")?.click();
  } else {
    return;
  }
  event.preventDefault();
}

function open() {
  show();
  focusDetails();
}

/**
 * The details as the reader left them, by the entry of the browser's history.
 * @type {Map<number, {nodes: Node[], title: string, focused: Element | null, inner: number, outer: number}>}
 */
const visits = new Map();

/** Names the present entry of the history. @returns {number} */
function visitNumber() {
  if (!history.state) history.replaceState(Math.random(), "");
  return history.state;
}

let visit = visitNumber();

/** Back and Forward return to the same place in the same lists. */
function navigate() {
  const detail = byId("detail");
  const focused = detail.contains(document.activeElement) ? document.activeElement : null;
  visits.set(visit, { nodes: [...detail.childNodes], title: document.title, focused, inner: detail.scrollTop, outer: scrollY });
  if (visits.size > KEPT_VISITS) visits.delete([...visits.keys()][0]);
  visit = visitNumber();
  const left = visits.get(visit);
  if (!left) return open();
  detail.replaceChildren(...left.nodes);
  document.title = left.title;
  document.body.classList.remove("searching");
  /** @type {HTMLElement | null} */ (left.focused ?? detail.querySelector("h2"))?.focus({ preventScroll: true });
  detail.scrollTop = left.inner;
  scrollTo(0, left.outer);
}

history.scrollRestoration = "manual";
byId("title").textContent = center ? `Code graph of ${data.title}, around ${center.name}` : `Code graph of ${data.title}`;
searchBox.addEventListener("input", search);
for (const type of ["input", "click"]) searchBox.addEventListener(type, () => document.body.classList.add("searching"));
byId("skip").addEventListener("click", open);
// A link to what is shown already changes no hash.
byId("results").addEventListener("click", ({ target }) => {
  if (/** @type {HTMLElement} */ (target).closest("a")?.hash === location.hash) open();
});
addEventListener("keydown", steer);
addEventListener("hashchange", navigate);
search();
show();
// On a phone, focus would bring up a keyboard over the page.
if (matchMedia("(pointer: fine)").matches) searchBox.focus();

export {};
