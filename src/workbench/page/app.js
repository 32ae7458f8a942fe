// The page as a whole: its top bar, its notices, and its keys.

import { told } from "./api.js";
import { dialog } from "./dialogs.js";
import { h, icon, isBox, patch } from "./dom.js";
import { editors } from "./editors.js";
import { download, openExport } from "./export.js";
import { file, isAtRisk, isUnsaved, keep, openExamples, openFile, save, saveAs, takeFromDisk, takeOver } from "./file.js";
import { openHistory } from "./history.js";
import { openMatchup } from "./matchup.js";
import { measure, results } from "./results.js";
import { next, previous, travel } from "./steps.js";
import { change, drawWith, redraw, state, step, text } from "./store.js";
import { dropStaleTip, watchCharts } from "./tips.js";
import { rich } from "./words.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));

function topBar() {
  const { name } = state.saved;
  const [undo, redo] = [`Undo: ${step().label}`, `Redo: ${next()?.label}`];
  return h("header.top", {},
    h("img", { src: new URL("icon.svg", import.meta.url).href, alt: "duelsim", width: 26, height: 26 }),
    h(".title", {}, h("h1", {}, state.good?.model.title ?? name),
      h("span.file", { class: isUnsaved() && "unsaved" }, name ? `${name} · ${isUnsaved() ? "unsaved edits" : "saved"}` : "Not saved yet")),
    h("button.quiet", { onclick: openExamples }, "Examples"),
    h("button.quiet", { "aria-label": "Undo", title: previous() && undo, disabled: !previous(), onclick: () => travel(previous) }, icon("M7 4 3 8l4 4M3 8h9a4.5 4.5 0 0 1 0 9H9")),
    h("button.quiet", { "aria-label": "Redo", title: next() && redo, disabled: !next(), onclick: () => travel(next) }, icon("M13 4l4 4-4 4M17 8H8a4.5 4.5 0 0 0 0 9h3")),
    h("button.quiet", { onclick: openHistory }, "History"),
    h("button", { onclick: openExport }, "Export"),
    h("button.primary", { onclick: save }, "Save"));
}

/** The gravest thing that there is to say of the file. */
function notice() {
  /** @param {string} words @param {[string, () => unknown][]} buttons */
  const bar = (words, ...buttons) => h(".notice", { role: "alert" }, h("p", {}, rich(words)), buttons.map(([name, onclick]) => h("button", { onclick }, name)));
  if (file.isLost) {
    const fate = isAtRisk() ? "Your last edits are only on this page." : "Your edits are kept.";
    return bar(`The workbench has stopped. ${fate} Run \`duelsim serve\` again, and open its new address.`, ["Download the text", () => download(state.saved.name ?? "scenario.toml", text())]);
  }
  if (file.isElsewhere) return bar("This scenario has been opened in another tab, so edits here are not kept.", ["Take up that tab's edits", () => location.reload()], ["Go on here", takeOver]);
  if (state.notice) return bar(state.notice, ["OK", () => change({ notice: "" })]);
  if (file.changed?.stamp) return bar(`${file.changed.name} has changed on disk, and you have unsaved edits here.`, ["Load it; mine stay in History", takeFromDisk], ["Save mine under another name", saveAs]);
  if (file.changed) return bar(`${file.changed.name} is gone from the disk.`, ["Save it again", save]);
  return file.fault && bar(`Unsaved edits would not outlast this page. ${file.fault}`);
}

function draw() {
  patch(root, [topBar(), notice(), h("main", {}, editors(), results()), dialog()]);
  document.title = `${isUnsaved() ? "• " : ""}${state.good?.model.title ?? "Scenario"} – duelsim`;
  const shown = root.querySelector("dialog");
  if (shown && !shown.open) shown.showModal();
  measure();
  dropStaleTip();
  void keep();
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || root.querySelector("dialog:not(.side)")) return;
  const key = event.key.toLowerCase();
  if (!["s", "z", "y"].includes(key)) return;
  event.preventDefault();
  if (key !== "s") return void travel(key === "y" || event.shiftKey ? next : previous);
  // What is being typed in a form counts too.
  if (isBox(event.target)) event.target?.dispatchEvent(new Event("change"));
  void (event.shiftKey ? saveAs() : save());
}

try {
  await openFile();
  drawWith(draw);
  redraw();
  watchCharts(openMatchup);
  addEventListener("keydown", shortcut);
  addEventListener("resize", measure);
  addEventListener("beforeunload", (event) => isAtRisk() && event.preventDefault());
} catch (error) {
  patch(root, [h("p.empty", {}, rich(told(error)))]);
}
