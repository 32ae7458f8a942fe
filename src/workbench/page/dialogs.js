// The one dialog, and the two questions that are asked in it most.

import { h, valueOf } from "./dom.js";
import { redraw } from "./store.js";
import { rich } from "./words.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {{ title: () => string, body: () => Child[], size?: "wide" | "side", onClose?: () => void }} Dialog */

/** @type {(Dialog & { key: number }) | null} */
let current = null;
let count = 0;

/** @param {Dialog} wanted */
export function open(wanted) {
  close();
  current = { ...wanted, key: ++count };
  redraw();
}

export function close() {
  const closing = current;
  current = null;
  // The browser then gives the focus back to whatever had it.
  document.querySelector("dialog")?.close();
  closing?.onClose?.();
  redraw();
}

export function dialog() {
  if (!current) return null;
  const shown = current;
  const onmousedown = (/** @type {Event} */ event) => {
    if (event.target === event.currentTarget && shown.size) close();
  };
  const props = { key: shown.key, class: shown.size, "aria-labelledby": "dialog-title", onmousedown, onclose: () => current === shown && close() };
  const head = h("header", {}, h("h2", { id: "dialog-title" }, shown.title()), h("button.remove", { "aria-label": "Close", onclick: close }, "×"));
  return h("dialog", props, h(".sheet", {}, head, h(".body", {}, shown.body())));
}

/**
 * @param {{ title: string, label: string, value: string, verb: string, note?: string }} words
 * @param {(name: string) => Promise<string | undefined> | string | undefined} take Gives the reason if it will not do.
 */
export function askName({ title, label, value, verb, note }, take) {
  let fault = "";
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const asking = current;
    fault = value.trim() ? ((await take(value.trim())) ?? "") : "Give it a name.";
    if (!fault && current === asking) close();
    redraw();
  };
  const oninput = (/** @type {Event} */ event) => (value = valueOf(event));
  const onfocus = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.currentTarget).select();
  const body = () => [
    h("form.stack", { onsubmit },
      h("label.field", {}, h("span.name", {}, label), h("input", { type: "text", value, autofocus: true, autocomplete: "off", oninput, onfocus })),
      note && h("p.hint", {}, note),
      fault && h("p.fault", { role: "alert" }, rich(fault)),
      h(".actions", {}, h("button", { type: "button", onclick: close }, "Cancel"), h("button.primary", {}, verb))),
  ];
  open({ title: () => title, body });
}

/** The first choice is the safe one. @param {string} title @param {string} text @param {[string, () => void][]} answers */
export function askWhich(title, text, answers) {
  const button = (/** @type {[string, () => void]} */ [words, act], /** @type {number} */ at) =>
    h("button", { class: at === 0 && "primary", autofocus: at === 0, onclick: () => { close(); act(); } }, words);
  open({ title: () => title, body: () => [h("p", {}, text), h(".actions", {}, answers.map(button).toReversed())] });
}
