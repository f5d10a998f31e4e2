// @ts-check
// What is typed and not yet saved. It outlives a redraw, a reload, a lost sign-in and the tab itself.

import { tell } from "./common.js";

const PREFIX = "zyra-memory-draft ";

/** This tab's own draft goes first, since another tab may have the same form open.
 * @type {(key: string) => any} */
export const draftOf = (key) => JSON.parse(sessionStorage.getItem(PREFIX + key) ?? localStorage.getItem(PREFIX + key) ?? "null");

/** @type {(key: string, value: unknown) => void} */
export const saveDraft = (key, value) => {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    tell("The browser has no room to keep this text, so save it before you leave the page.", true);
  }
};

/** @type {(key: string) => void} */
export const dropDraft = (key) => {
  const own = sessionStorage.getItem(PREFIX + key);
  sessionStorage.removeItem(PREFIX + key);
  if (own === null || own === localStorage.getItem(PREFIX + key)) localStorage.removeItem(PREFIX + key);
};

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
