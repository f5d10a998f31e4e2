// @ts-check
// Signs in, and draws the page that the address names: `#PAGE?PARAMETERS`.

import { SIGNED_OUT, TOKEN, Unauthorized, api, aside, button, element, row, tell } from "./common.js";
import { dashboard } from "./dashboard.js";
import { tidyDrafts } from "./drafts.js";
import { edit } from "./edit.js";
import { library, record } from "./library.js";
import { entry, here, leave, placeIn, returnTo } from "./place.js";
import { prompts } from "./prompts.js";
import { review } from "./review.js";
import { settings } from "./settings.js";
import { sync } from "./sync.js";

const PAGES = new Map(Object.entries({ review, library, record, edit, dashboard, sync, prompts, settings }));
/** The page that a lost sign-in interrupted. The next sign-in link leads back to it. */
const INTERRUPTED = "zyra-memory-interrupted";
const POLL_SECONDS = 4;

let latest = 0;
/** What is drawn: its entry in the history, and how it keeps up with the server.
 * @type {{entry: string, name: string, poll?: () => Promise<void>} | undefined} */
let shown;

/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(title: string) => HTMLElement} */
const signIn = (title) => {
  const token = element("input", { type: "password", placeholder: "Token or link", ariaLabel: "Token", required: true, pattern: "[ -~]+" });
  const submit = async () => {
    localStorage.setItem(TOKEN, token.value.trim().replace(/.*#token=/, ""));
    await api("/me").catch((error) => Promise.reject(error instanceof Unauthorized ? new Error("That token is not valid.") : error));
    tell("");
    await refresh();
  };
  return element("form", { className: "card" },
    element("h2", {}, title),
    aside("Open the link that `zyra memory serve` printed, or paste it or the output of `zyra memory token admin`."),
    row(token, button("Sign in", submit, "primary")),
  );
};

/** Asks above the page, which stays as it is. */
const askToSignIn = () => {
  if (part("gate").hasChildNodes()) return;
  const wasIn = localStorage.getItem(TOKEN) !== null;
  if (wasIn) localStorage.setItem(INTERRUPTED, location.hash);
  part("gate").append(signIn(wasIn ? "Sign in again: what you typed is kept" : "Sign in"));
};

const signOut = async () => {
  localStorage.removeItem(TOKEN);
  await refresh();
};

/** The numbers beside the links.
 * @type {() => Promise<Record<string, number>>} */
const counts = async () => {
  // Trouble with the views is for their own page to show.
  const [{ total }, { issues }] = await Promise.all([api("/proposals?limit=1"), api("/sync").catch(() => ({ issues: [] }))]);
  return { review: total, sync: issues.filter((/** @type {{settlement: string | null}} */ issue) => !issue.settlement).length };
};

/** @type {(numbers: Record<string, number>) => void} */
const showCounts = (numbers) => part("nav").querySelectorAll("a").forEach((link) => {
  const name = link.hash.slice(1);
  if (link.lastChild) link.lastChild.textContent = numbers[name] ? ` (${numbers[name]})` : "";
});

/** @type {(role: string, current: string) => void} */
const drawHeader = (role, current) => {
  const links = Object.entries({
    review: "Review", library: "Library", edit: "Add", dashboard: "Dashboard", sync: "Sync", prompts: "Prompts", settings: "Settings",
  });
  part("nav").replaceChildren(...links.filter(([to]) => to !== "edit" || role !== "reader").map(([to, label]) =>
    element("a", { href: `#${to}`, ariaCurrent: to === current ? "page" : null }, label, element("span"))));
  part("account").replaceChildren(element("span", {}, `${role} `), button("Sign out", signOut));
};

/** @type {(error: Error) => HTMLElement} */
const failure = (error) => element("div", { className: "card" },
  element("p", { className: "warning", role: "alert" }, error.message), row(button("Try again", refresh)));

/** Draws the page anew, and keeps the reader's place in it.
 * @type {() => Promise<void>} */
const refresh = async () => {
  if (location.hash.startsWith("#token=")) {
    localStorage.setItem(TOKEN, location.hash.slice("#token=".length));
    history.replaceState(null, "", localStorage.getItem(INTERRUPTED) || "#review");
  }
  const turn = ++latest;
  const [name, query] = (location.hash.slice(1) || "review").split("?");
  /** @type {NonNullable<typeof shown>} */
  const next = { entry: entry(), name };
  /** @type {HTMLElement} */
  let page;
  try {
    if (!localStorage.getItem(TOKEN)) throw new Unauthorized();
    const [{ role }, numbers] = await Promise.all([api("/me"), counts(), tidyDrafts()]);
    const recount = () => counts().then(showCounts, () => {});
    const visit = { role, parameters: new URLSearchParams(query), refresh, recount, follow: (/** @type {() => Promise<void>} */ poll) => void (next.poll = poll) };
    page = await (PAGES.get(name) ?? review)(visit).catch(failure);
    // A slow answer must not draw over a later page.
    if (turn !== latest) return;
    drawHeader(role, name === "record" || (name === "edit" && query) ? "library" : name);
    showCounts(numbers);
    part("gate").replaceChildren();
    localStorage.removeItem(INTERRUPTED);
  } catch (error) {
    if (turn !== latest) return;
    if (error instanceof Unauthorized) {
      if (shown?.entry === next.entry && localStorage.getItem(TOKEN)) return;
      ["nav", "account", "page", "gate"].forEach((id) => part(id).replaceChildren());
      shown = undefined;
      return askToSignIn();
    }
    page = failure(/** @type {Error} */ (error));
  }
  const stays = shown?.entry === next.entry;
  // A new search or filter keeps the focus in its form.
  const keepsFocus = shown?.name === name && document.activeElement?.closest("form");
  const place = stays ? here() : placeIn(next.entry) ?? { ...(keepsFocus ? here() : { control: null, part: null }), top: 0 };
  if (shown && !stays) {
    leave(shown.entry);
    // A failure is about the page that is left.
    if (part("message").className === "failed") tell("");
  }
  shown = next;
  part("page").replaceChildren(page);
  returnTo(place);
};

const poll = async () => {
  if (shown && !part("gate").hasChildNodes()) {
    // What is drawn stays while the server is away.
    if (await tidyDrafts().catch(() => false)) await refresh();
    if (!document.hidden) await Promise.all([counts().then(showCounts), shown?.poll?.()]).catch(() => {});
  }
  setTimeout(poll, POLL_SECONDS * 1000);
};

addEventListener("hashchange", refresh);
addEventListener("pagehide", () => shown && leave(shown.entry));
addEventListener(SIGNED_OUT, askToSignIn);
// Another tab has signed in or out.
addEventListener("storage", (event) => event.key === TOKEN && refresh());
refresh().then(() => setTimeout(poll, POLL_SECONDS * 1000));
