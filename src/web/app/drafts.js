// @ts-check
// What is typed and not yet saved. It outlives a redraw, a reload, a lost sign-in and the tab itself.
// Each draft belongs to one tab. When that tab is gone, the next one that opens the same form takes the draft over.

import { api, tell } from "./common.js";

const PREFIX = "zyra-memory-draft ";
/** Holds the tab's name only while it reloads, since a duplicate of a tab gets a copy of its session storage. */
const RELOADING = "zyra-memory-tab";
const TAB = sessionStorage.getItem(RELOADING) ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
sessionStorage.removeItem(RELOADING);
addEventListener("pagehide", () => sessionStorage.setItem(RELOADING, TAB));
addEventListener("pageshow", () => sessionStorage.removeItem(RELOADING));
// The browser gives the lock up with the tab, also after a crash. Only HTTPS and localhost have locks.
navigator.locks?.request(TAB, { mode: "shared" }, () => new Promise(() => {}));

/** The tabs that were open when last looked at.
 * @type {(string | undefined)[]} */
let openTabs = [];

/** @type {(key: string) => string} */
const ownName = (key) => `${PREFIX}${key}\n${TAB}`;

/** @type {() => {name: string, key: string, tab: string}[]} */
const allDrafts = () => Object.keys(localStorage).filter((name) => name.startsWith(PREFIX)).map((name) => {
  const [key, tab] = name.slice(PREFIX.length).split("\n");
  return { name, key, tab: tab ?? "" };
});

/** Learns which tabs are open, and drops the drafts about what was erased. Tells whether one of those was this tab's.
 * @type {() => Promise<boolean>} */
export const tidyDrafts = async () => {
  openTabs = (await navigator.locks?.query())?.held?.map((lock) => lock.name) ?? [];
  const about = allDrafts().flatMap((draft) => draft.key.match(/ ([mp]-\w+)$/i)?.slice(1).map((id) => ({ ...draft, id })) ?? []);
  /** @type {string[]} */
  const erased = about.length > 0 ? (await api("/erased")).results : [];
  // Another tab's draft is left to it while it is open, so that it takes the text off its page too.
  const gone = about.filter(({ id, tab }) =>
    (tab === TAB || !openTabs.includes(tab)) && erased.some((whole) => whole.startsWith(id.toLowerCase())));
  gone.forEach(({ name }) => localStorage.removeItem(name));
  const wasOwn = gone.some(({ tab }) => tab === TAB);
  if (wasOwn) tell("What you typed was about a text that has been erased, so it is dropped too.");
  return wasOwn;
};

/** @type {(key: string) => any} */
export const draftOf = (key) => {
  const own = localStorage.getItem(ownName(key));
  const left = own === null && allDrafts().find((draft) => draft.key === key && !openTabs.includes(draft.tab));
  if (!left) return JSON.parse(own ?? "null");
  const value = JSON.parse(localStorage.getItem(left.name) ?? "null");
  localStorage.removeItem(left.name);
  saveDraft(key, value);
  return value;
};

/** @type {(key: string, value: unknown) => void} */
const saveDraft = (key, value) => {
  try {
    localStorage.setItem(ownName(key), JSON.stringify(value));
  } catch {
    tell("The browser has no room to keep this text, so save it before you leave the page.", true);
  }
};

/** @type {(key: string) => void} */
const dropDraft = (key) => localStorage.removeItem(ownName(key));

/** Gives a field its draft, and keeps what is typed in it.
 * @type {(key: string, input: HTMLInputElement) => HTMLInputElement} */
export const kept = (key, input) => {
  input.value = draftOf(key) ?? "";
  input.addEventListener("input", () => (input.value ? saveDraft(key, input.value) : dropDraft(key)));
  return input;
};

/** Empties a field that is `kept`.
 * @type {(input: HTMLInputElement) => void} */
export const clear = (input) => {
  input.value = "";
  input.dispatchEvent(new Event("input"));
};

/**
 * The unsaved changes to something that has revisions. Only changed fields are kept and sent, so a save leaves alone
 * what somebody else has changed meanwhile.
 * @template {Record<string, unknown>} Fields
 */
export class Edits {
  /** @param {string} key @param {Fields} saved @param {number} revision */
  constructor(key, saved, revision) {
    /** @type {{revision: number, changes: Partial<Fields>}} */
    const draft = draftOf(key) ?? { revision, changes: {} };
    this.key = key;
    this.saved = saved;
    /** The revision that the typing began at. */
    this.base = draft.revision;
    this.changes = draft.changes;
    this.note(this.values);
    this.isOvertaken = this.isDirty && this.base !== revision;
    if (!this.isOvertaken) this.base = revision;
  }

  /** @returns {Fields} */
  get values() {
    return structuredClone({ ...this.saved, ...this.changes });
  }

  get isDirty() {
    return Object.keys(this.changes).length > 0;
  }

  /** @param {Fields} values */
  note(values) {
    const changed = Object.entries(values).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(this.saved[name]));
    this.changes = /** @type {Partial<Fields>} */ (structuredClone(Object.fromEntries(changed)));
    if (this.isDirty) saveDraft(this.key, { revision: this.base, changes: this.changes });
    else dropDraft(this.key);
  }

  drop() {
    this.note(this.saved);
  }
}
