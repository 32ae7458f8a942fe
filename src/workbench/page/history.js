// The list of steps, to go back to, to name and to compare with.

import { open } from "./dialogs.js";
import { h, valueOf } from "./dom.js";
import { goTo, pin } from "./steps.js";
import { redraw, state } from "./store.js";

export function openHistory() {
  /** The step whose name is being typed. */
  let naming = -1;
  const line = (/** @type {import("./store.js").Step} */ step) => {
    const name = (/** @type {Event} */ event) => {
      step.name = valueOf(event).trim() || undefined;
      if (state.baseline?.text === step.text) state.baseline.label = step.name ?? step.label;
      naming = -1;
      redraw();
    };
    const startNaming = () => {
      naming = step.id;
      redraw();
      setTimeout(() => /** @type {HTMLElement | null} */ (document.querySelector(".steps input"))?.focus());
    };
    const isBaseline = state.baseline?.text === step.text;
    const words = [step.name && h("b", {}, step.name), h("span", {}, step.label), step.text === state.saved.text && h("small", {}, "as saved")];
    return h("li", { key: step.id, "aria-current": step.id === state.at },
      naming === step.id
        ? h("input", { type: "text", "aria-label": "The step's name", value: step.name ?? "", onchange: name })
        : h("button.step", { onclick: () => goTo(step.id) }, words),
      h("button.quiet", { onclick: startNaming }, "Name"),
      h("button.quiet", { disabled: isBaseline, onclick: () => pin(step) }, isBaseline ? "Baseline" : "Pin"));
  };
  const body = () => [
    h("p.hint", {}, "Pick a step to go back to it. The later ones stay, so you can try another way."),
    h("ol.steps", {}, state.steps.toReversed().map(line)),
  ];
  open({ title: () => "History", size: "side", body });
}
