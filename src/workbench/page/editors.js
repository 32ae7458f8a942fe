// The left half of the page: a tab for each part of the scenario.

import { fighters, scenario, teams } from "./cast.js";
import { h, icon, tabs } from "./dom.js";
import { gear, moves, movesets, styles, tactics } from "./pieces.js";
import { houseRules, rulings } from "./rules.js";
import { previous, travel } from "./steps.js";
import { change, state } from "./store.js";
import { remarkLine, source } from "./text.js";
import { rich } from "./words.js";

/** Each tab's top-level key, its name, its icon and its editor. @type {[string, string, string, () => import("./dom.js").Child[]][]} */
const TABS = [
  ["styles", "Styles", "M3 4h14v12H3zM3 8h14M3 12h14M7.5 4v12", styles],
  ["moves", "Moves", "M11 2 4 11h5l-1 7 8-10h-5z", moves],
  ["movesets", "Move sets", "M3 4h14v12H3zM3 8h14M3 12h14M7.5 4v12", movesets],
  ["fighters", "Fighters", "M10 3a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM4 17c0-3.5 2.5-5 6-5s6 1.5 6 5", fighters],
  ["weapons", "Gear", "M10 2.5 4 5v5c0 3.5 2.5 6 6 7.5 3.5-1.5 6-4 6-7.5V5z", gear],
  ["teams", "Teams", "M7 4a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM2 16c0-3 2-4.5 5-4.5s5 1.5 5 4.5M13 4.2a2.5 2.5 0 0 1 0 4.6M14.5 11.8c2.2.5 3.5 1.8 3.5 4.2", teams],
  ["tactics", "Tactics", "M8 5h9M8 10h9M8 15h9M3.5 5h1M3.5 10h1M3.5 15h1", tactics],
  ["rulings", "Rulings", "M10 3v14M6 17h8M4 6h12M4 6l-2 6h4zM16 6l-2 6h4z", rulings],
  ["rules", "House rules", "M3 10l7-7 7 7M5 8.5V17h10V8.5M8.5 17v-5h3v5", houseRules],
  ["system", "Scenario", "M3 6h14M3 14h14M7 3.5v5M13 11.5v5", scenario],
  ["text", "Text", "M7 6l-4 4 4 4M13 6l4 4-4 4", source],
];

export function editors() {
  const all = TABS.filter(([key]) => key === "text" || state.good?.form.fields.some((it) => it.key === key));
  const [key, name, , editor] = all.find(([it]) => it === state.tab) ?? all[0];
  state.tab = key;
  const { errors, warnings } = state.reading;
  const badge = errors.length > 0 ? h("span.badge.error", {}, errors.length) : warnings.length > 0 && h("span.badge", {}, warnings.length);
  const rail = tabs("Parts of the scenario", all.map(([id, words, path]) => [id, icon(path), h("span", {}, words), id === "text" && badge]), key, (tab) => change({ tab, refusal: null }));
  const isLocked = key !== "text" && errors.length > 0;
  const lock = isLocked && h(".alert", { role: "alert" },
    h("p", {}, "The forms wait until the text is mended."),
    h("ul.remarks", {}, remarkLine(errors[0], "error")),
    previous() && h("button", { onclick: () => travel(previous) }, "Undo"));
  const refusal = state.refusal && h(".alert", { role: "alert" },
    h("p", {}, rich(state.refusal.message)), h("button.remove", { "aria-label": "Dismiss", onclick: () => change({ refusal: null }) }, "×"));
  return [
    h("nav.rail", {}, rail),
    h("section.editor", { role: "tabpanel", "aria-label": name }, lock, h(".pane", { key, class: `for-${key}`, inert: isLocked }, editor()), refusal),
  ];
}
