// @ts-check
// Where the reader is on a page: the scroll position and the focus. Drawing a page anew would lose both.

/** @typedef {{top: number, control: string | null, part: string | null}} Place */

const CONTROLS = "a, button, input, select, textarea, summary";
history.scrollRestoration = "manual";

/** @type {(node: Element) => string | null} */
const partOf = (node) => node.closest("[data-part]")?.getAttribute("data-part") ?? null;

/** What a control is known by from one drawing to the next.
 * @type {(node: Element) => string} */
const nameOf = (node) => `${node.tagName} ${partOf(node)} ${node.getAttribute("name") ?? node.getAttribute("href") ?? node.textContent}`;

/** @type {() => Place} */
export const here = () => {
  const focused = document.activeElement;
  return { top: scrollY, control: focused?.matches(CONTROLS) ? nameOf(focused) : null, part: focused && partOf(focused) };
};

/** Makes the next Tab go on from `node`.
 * @type {(node: Element | null | undefined, options?: FocusOptions) => void} */
export const land = (node, options) => {
  if (!(node instanceof HTMLElement || node instanceof SVGElement)) return;
  if (!node.matches(CONTROLS)) node.tabIndex = -1;
  node.focus(options);
};

/** Focuses the same control, else the part that it was in, else the page's heading.
 * @type {(place: Place) => void} */
export const returnTo = ({ top, control, part }) => {
  const same = [...document.querySelectorAll(`main :is(${CONTROLS})`)].find((node) => nameOf(node) === control);
  const around = [...document.querySelectorAll("main [data-part]")].find((node) => partOf(node) === part);
  land(same ?? around ?? document.querySelector("h1"), { preventScroll: true });
  scrollTo(0, top);
};

/** Names the present entry of the browser's history.
 * @type {() => string} */
export const entry = () => {
  if (!history.state?.entry) history.replaceState({ entry: `zyra-memory-place ${Math.random()}` }, "");
  return history.state.entry;
};

/** @type {(entry: string) => void} */
export const leave = (entry) => sessionStorage.setItem(entry, JSON.stringify(here()));

/** @type {(entry: string) => Place | null} */
export const placeIn = (entry) => JSON.parse(sessionStorage.getItem(entry) ?? "null");
