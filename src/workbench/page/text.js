// The scenario's text, with its errors at their lines. A coloured copy lies under a transparent text area.

import { h, valueOf } from "./dom.js";
import { typed } from "./steps.js";
import { change, state, text } from "./store.js";
import { capital, rich } from "./words.js";

/** @typedef {import("./store.js").Remark} Remark */

/** A longer text is shown plain, since colouring it at each key would be slow. */
const MOST_COLOURED_LINES = 2000;
const TOKENS = /(#.*)|("(?:[^"\\]|\\.)*"|'[^']*')|(^\s*\[+[\w"' .-]+\]+)|((?<![\w-])[+-]?\d[\d_.]*(?![\w-]|\s*=)|\btrue\b|\bfalse\b)/g;
const KINDS = ["comment", "string", "heading", "number"];

/** @param {string} line */
function coloured(line) {
  const parts = [];
  let end = 0;
  for (const match of line.length < 1000 ? line.matchAll(TOKENS) : []) {
    parts.push(line.slice(end, match.index), h(`span.${KINDS[match.slice(1).findIndex(Boolean)]}`, {}, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, line.slice(end)];
}

/** Opens the text with the caret at a line. @param {number} line */
function showLine(line) {
  change({ tab: "text" });
  setTimeout(() => {
    const start = text().split("\n").slice(0, line - 1).reduce((sum, it) => sum + it.length + 1, 0);
    const area = /** @type {HTMLTextAreaElement | null} */ (document.querySelector(".source textarea"));
    area?.setSelectionRange(start, start);
    area?.focus({ preventScroll: true });
    document.querySelector(`.source .line:nth-child(${line})`)?.scrollIntoView({ block: "center" });
  });
}

/** @param {Remark} remark @param {string} kind */
export function remarkLine({ line, message }, kind) {
  return h(`li.${kind}`, {}, line && h("button.link", { onclick: () => showLine(line) }, `Line ${line}`), " ", rich(capital(message)));
}

export function source() {
  const { errors, warnings } = state.reading;
  const lines = text().split("\n");
  const line = (/** @type {string} */ words, /** @type {number} */ at) => {
    const kind = errors.some((it) => it.line === at + 1) ? "error" : warnings.some((it) => it.line === at + 1) && "warning";
    return h(".line", { class: kind }, coloured(words));
  };
  const copy = lines.length > MOST_COLOURED_LINES ? h(".line", {}, `${text()}\n`) : lines.map(line);
  const area = h("textarea", {
    "aria-label": "The scenario's text", "aria-invalid": errors.length > 0, spellcheck: "false", autocapitalize: "off", value: text(),
    oninput: (/** @type {Event} */ event) => typed(valueOf(event)),
  });
  const remarks = [...errors.map((it) => remarkLine(it, "error")), ...warnings.map((it) => remarkLine(it, "warning"))];
  return [
    h(".source", {}, h(".layers", {}, h(".copy", { "aria-hidden": true }, copy), area)),
    h("ul.remarks", { "aria-live": "polite" }, remarks),
  ];
}
