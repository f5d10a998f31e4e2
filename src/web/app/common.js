// @ts-check
// What every page uses. Record text reaches the document only as text nodes, through `element`.

/**
 * @typedef {{title: string, body: string, kind: string, scope: string, tags: string[], evidence: string[]}} Content
 * @typedef {Content & {id: string, status: string, lifetime: string, expires_at: string | null, revision: number,
 *   author: string, updated_at: string}} MemoryRecord
 * @typedef {{side: "both" | "old" | "new", text: string}} DiffLine
 * @typedef {Node | string | false | null | undefined} Child
 */

/**
 * @typedef {object} Visit
 * @property {string} role
 * @property {URLSearchParams} parameters
 * @property {() => Promise<void>} refresh Draws the page anew.
 * @property {() => Promise<void>} recount Brings the numbers in the header up to date.
 * @property {(poll: () => Promise<void>) => void} follow Has `poll` called every few seconds while the page is shown.
 */

export const TOKEN = "zyra-memory-token";
export const SIGNED_OUT = "signedout";
export const MASKED = "What looked like a secret was replaced by <secret> before it was stored.";
export const PAGE_SIZE = 20;
export const KINDS = ["project", "decision", "rule", "reference", "user", "feedback"];
/** Characters that would hide or reorder what a reviewer reads. */
const DECEPTIVE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\u200b\u2060-\u2064\ufeff\u{e0000}-\u{e007f}]/gu;

export class Unauthorized extends Error {}

export class Refused extends Error {
  code = "";
}

/** @type {(text: string) => string} */
export const visible = (text) => text.replace(DECEPTIVE, (it) => `\\u{${it.codePointAt(0)?.toString(16)}}`);

/** @type {(path: string, body?: object) => Promise<any>} */
export const api = async (path, body) => {
  const headers = { Authorization: `Bearer ${localStorage.getItem(TOKEN)}`, "Content-Type": "application/json" };
  const response = await fetch(`/api${path}`, { headers, method: body ? "POST" : "GET", body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The server does not answer. Is `zyra memory serve` still running?")));
  if (response.status === 401) {
    dispatchEvent(new Event(SIGNED_OUT));
    throw new Unauthorized("You are signed out, perhaps since the server has restarted. Sign in, and try again.");
  }
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Refused(answer.error.message), { code: answer.error.code });
  return answer;
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children) {
    if (typeof child === "string") node.append(visible(child));
    else if (child) node.append(child);
  }
  return node;
}

/** @type {number | undefined} */
let fading;

/** @type {(text: string, failed?: boolean) => void} */
export const tell = (text, failed = false) => {
  const message = /** @type {HTMLElement} */ (document.getElementById("message"));
  Object.assign(message, { textContent: visible(text), className: failed ? "failed" : "" });
  clearTimeout(fading);
  fading = setTimeout(() => message.replaceChildren(), failed ? 15000 : 4000);
};

/** In a form, Enter presses the primary one.
 * @type {(label: string, work: () => Promise<void>, className?: string) => HTMLButtonElement} */
export const button = (label, work, className = "") => {
  const node = element("button", { className, type: className === "primary" ? "submit" : "button" }, label);
  node.onclick = async (event) => {
    event.preventDefault();
    // The second half of a double click could land on the proposal that has moved into this one's place.
    if (event.detail > 1 || node.ariaDisabled || (node.type === "submit" && node.form?.reportValidity() === false)) return;
    // Not `disabled`, which would take the focus away.
    node.ariaDisabled = "true";
    const done = work().catch((error) => tell(error.message, true));
    // What is typed now would not be sent, and would be dropped with what was.
    const fields = [...(node.form ?? node.closest("article, main"))?.querySelectorAll("input, textarea") ?? []]
      .map((it) => /** @type {HTMLInputElement} */ (it)).filter((it) => !it.readOnly);
    const lists = [...node.form?.querySelectorAll("select") ?? []].filter((it) => !it.disabled);
    fields.forEach((it) => (it.readOnly = true));
    lists.forEach((it) => (it.disabled = true));
    await done;
    fields.forEach((it) => (it.readOnly = false));
    lists.forEach((it) => (it.disabled = false));
    node.ariaDisabled = null;
  };
  return node;
};

/** Has Enter in a field that is in no form press a button.
 * @type {(input: HTMLInputElement, pressed: HTMLButtonElement) => void} */
export const onEnter = (input, pressed) => input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || event.repeat) return;
  event.preventDefault();
  pressed.click();
});

/** @type {(...children: Child[]) => HTMLElement} */
export const row = (...children) => element("div", { className: "row" }, ...children);

/** @type {(text: string, className?: string) => HTMLElement} */
export const badge = (text, className = "") => element("span", { className: `badge ${className}` }, text);

/** @type {(text: string) => HTMLElement} */
export const aside = (text) => element("p", { className: "dim" }, text);

/** @type {(name: string, choices: string[], chosen?: string | null, any?: string, labels?: Record<string, string>) => HTMLSelectElement} */
export const select = (name, choices, chosen, any, labels = {}) => element("select", { name, ariaLabel: name },
  any && element("option", { value: "" }, any),
  ...choices.map((value) => element("option", { value, selected: value === chosen }, labels[value] ?? value)),
);

/** @type {(label: string, control: HTMLElement, help?: string) => HTMLElement} */
export const field = (label, control, help) => element("div", {}, element("label", {}, label, control), help && aside(help));

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const section = (title, ...children) => element("section", { className: "card" }, element("h2", {}, title), ...children);

/** @type {(pairs: string[][]) => HTMLElement} */
export const facts = (pairs) => element("dl", { className: "facts" },
  ...pairs.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));

/** @type {(time: string) => string} */
export const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(text: string) => HTMLElement} */
export const warning = (text) => element("p", { className: "warning", role: "alert" }, text);

const SIDES = /** @type {const} */ ({ both: "div", old: "del", new: "ins" });

/** @type {(lines: DiffLine[]) => HTMLElement} */
export const diff = (lines) => element("div", { className: "diff" }, ...lines.map((line) => element(SIDES[line.side], {}, line.text)));

/** A card that the focus can find again after a redraw.
 * @type {(id: string, ...children: Child[]) => HTMLElement} */
export const article = (id, ...children) => {
  const node = element("article", { className: "card" }, ...children);
  node.dataset.part = id;
  return node;
};

/** @type {() => Promise<string[]>} */
export const scopes = async () => (await api("/scopes")).scopes.map((/** @type {{scope: string}} */ it) => it.scope);

/** A form whose values become the parameters of a page.
 * @type {(page: string, ...controls: HTMLElement[]) => HTMLElement} */
export const filters = (page, ...controls) => {
  const form = element("form", { className: "row", role: "search" }, ...controls, element("button", {}, "Search"));
  form.onsubmit = (event) => {
    event.preventDefault();
    const given = [...new FormData(form)].map(([name, value]) => [name, String(value)]).filter(([, value]) => value);
    location.hash = `${page}?${new URLSearchParams(given)}`;
  };
  form.querySelectorAll("select").forEach((list) => (list.onchange = () => form.requestSubmit()));
  return form;
};

/** @type {(page: string, parameters: URLSearchParams, offset: number) => string} */
const address = (page, parameters, offset) => `#${page}?${new URLSearchParams({ ...Object.fromEntries(parameters), offset: String(offset) })}`;

/**
 * The part of a list that the address asks for. If the list has shrunk to before it, that is its last page.
 * @template {{total: number}} Page
 * @param {string} page
 * @param {URLSearchParams} parameters
 * @param {(offset: number) => Promise<Page>} load
 * @returns {Promise<Page>}
 */
export async function pageOf(page, parameters, load) {
  const [offset, asked] = [Math.max(0, Math.floor(Number(parameters.get("offset")) || 0)), location.hash];
  const found = await load(offset);
  if (offset === 0 || offset < found.total) return found;
  const last = Math.max(0, Math.ceil(found.total / PAGE_SIZE) - 1) * PAGE_SIZE;
  parameters.set("offset", String(last));
  if (location.hash === asked) history.replaceState(history.state, "", address(page, parameters, last));
  return load(last);
}

/** With `more`, the list goes on past `total` to an end that is not known.
 * @type {(page: string, parameters: URLSearchParams, total: number, more?: boolean) => Child} */
export const pager = (page, parameters, total, more = false) => {
  const offset = Math.max(0, Number(parameters.get("offset")) || 0);
  /** @type {(label: string, to: number) => HTMLElement} */
  const link = (label, to) => element("a", { href: address(page, parameters, Math.max(to, 0)) }, label);
  const end = Math.min(offset + PAGE_SIZE, total);
  return (offset > 0 || end < total || more) && row(
    offset > 0 && link("Previous", offset - PAGE_SIZE),
    element("span", { className: "dim" }, `${Math.min(offset + 1, end)} to ${end}${more ? ", and more match" : ` of ${total}`}`),
    (end < total || more) && link("Next", end),
  );
};
