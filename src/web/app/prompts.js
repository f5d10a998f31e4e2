// @ts-check
// The workflows as text to paste into an agent, and the interviews that can be resumed.

import { api, aside, badge, button, element, field, row, section, tell, when } from "./common.js";
import { kept } from "./drafts.js";

/**
 * @typedef {{name: string, title: string, description: string, arguments: Record<string, string>}} Prompt
 * @typedef {{session_key: string, focus: string, scope: string, questions: number, finished: boolean,
 *   updated_at: string}} Interview
 */

/** @type {() => Promise<HTMLElement>} */
export const prompts = async () => {
  const [all, interviews] = await Promise.all([api("/prompts"), api("/interviews")]);
  const open = interviews.results.filter((/** @type {Interview} */ it) => !it.finished);
  return element("div", {},
    element("h1", {}, "Prompts"),
    aside("Paste one into an agent that has the memory's tools. MCP clients also offer them by name."),
    open.length > 0 && section("Unfinished interviews", ...open.map(interview)),
    ...all.results.map(card),
  );
};

/** @type {(name: string, values: () => Record<string, string>) => {fill: () => Promise<void>, copy: () => Promise<void>, text: HTMLElement}} */
const rendering = (name, values) => {
  const text = element("pre", { hidden: true });
  const fill = async () => void (text.textContent = (await api(`/prompts/${name}`, values())).text);
  const copy = async () => {
    await fill();
    try {
      await navigator.clipboard.writeText(text.textContent ?? "");
      tell("Copied.");
    } catch {
      // A page without TLS has no clipboard, unless it is on this machine.
      text.hidden = false;
      getSelection()?.selectAllChildren(text);
      tell("The prompt is selected: press Ctrl+C or ⌘C.");
    }
  };
  return { fill, copy, text };
};

/** @type {(prompt: Prompt) => HTMLElement} */
const card = (prompt) => {
  const inputs = Object.keys(prompt.arguments).map((name) => kept(`prompt ${prompt.name} ${name}`, element("input", { name })));
  const { fill, copy, text } = rendering(prompt.name, () => Object.fromEntries(inputs.map((it) => [it.name, it.value])));
  const show = button("Show", async () => {
    await fill();
    text.hidden = !text.hidden;
    show.textContent = text.hidden ? "Show" : "Hide";
  });
  return element("form", { className: "card" },
    element("h2", {}, `${prompt.title} `, badge(prompt.name)),
    element("p", {}, prompt.description),
    element("details", { open: inputs.some((input) => input.value) },
      element("summary", { className: "dim" }, "Fill in details"),
      element("div", { className: "grid" }, ...inputs.map((input) => field(prompt.arguments[input.name], input))),
    ),
    row(button("Copy", copy, "primary"), show),
    text,
  );
};

/** @type {(interview: Interview) => HTMLElement} */
const interview = ({ session_key, focus, scope, questions, updated_at }) => {
  const { copy, text } = rendering("grill_me", () => ({ session_key }));
  return element("div", { className: "item" },
    element("div", { className: "row spread" },
      element("div", {}, element("strong", {}, focus), aside(`${scope} · ${questions} asked · ${when(updated_at)}`)),
      button("Copy a prompt to resume", copy),
    ),
    text,
  );
};
