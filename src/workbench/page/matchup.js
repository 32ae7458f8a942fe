// One matchup, opened from a chart: its distributions, a fight roll by roll, and the two sides' sheets.

import { follow, told } from "./api.js";
import { open } from "./dialogs.js";
import { h, select, tabs } from "./dom.js";
import { good, redraw } from "./store.js";
import { rich } from "./words.js";

/** @param {string} narration */
function story(narration) {
  const kind = (/** @type {string} */ line) => (/^\s*\[/.test(line) ? "state" : /^\s/.test(line) ? "roll" : /^\w+ \d+$/.test(line) ? "round" : "");
  return h(".story", {}, narration.split("\n").map((line) => h("p", { class: kind(line) }, line.trim())));
}

/** @param {{ fighter?: string, foe?: string, level?: number }} subject */
export function openMatchup(subject) {
  /** @type {{ title: string, pairs: string[][], pair: number, levels: number[], level: number, html: string, sheets: string, narration: string } | null} */
  let shown = null;
  let [fight, part, fault, isBusy, job] = [0, "odds", "", true, new AbortController()];
  const load = () => {
    job.abort();
    [job, isBusy, fault] = [new AbortController(), true, ""];
    const asked = { text: good().text, subject, fight, width: Math.min(820, innerWidth - 96) };
    const hear = (/** @type {any} */ message) => {
      if (message.matchup) [shown, isBusy] = [message.matchup, false];
      redraw();
    };
    follow("matchup", asked, job.signal, hear).catch((error) => (fault = told(error))).finally(redraw);
    redraw();
  };
  const body = () => {
    if (fault || !shown) return [h(fault ? "p.fault" : "p.hint", {}, rich(fault || "Playing…"))];
    const { pairs, pair, levels, level } = shown;
    const go = (/** @type {number} */ toPair, /** @type {number} */ toLevel) => {
      subject = { fighter: pairs[toPair][0], foe: pairs[toPair][1], level: toLevel };
      load();
    };
    const another = () => {
      fight += 1;
      load();
    };
    const parts = tabs("Parts of the matchup", [["odds", "How it goes"], ["fight", "One fight"], ["sheets", "The fighters"]], part, (id) => {
      part = id;
      redraw();
    });
    return [
      h(".toolbar", {}, parts,
        select({ "aria-label": "Matchup", value: pair }, pairs.map(([a, b], at) => [String(at), `${a} v ${b}`]), (at) => go(Number(at), level)),
        levels.length > 1 && select({ "aria-label": "Level", value: level }, levels.map((it) => [String(it), `Level ${it}`]), (it) => go(pair, Number(it)))),
      part === "fight"
        ? h(".stack", { key: part, class: isBusy && "stale" }, h("div", {}, h("button", { onclick: another }, "Roll another fight")), story(shown.narration))
        : h(".page", { key: part, class: isBusy && "stale", html: part === "odds" ? shown.html : shown.sheets }),
    ];
  };
  open({ title: () => shown?.title ?? "The matchup", size: "wide", body, onClose: () => job.abort() });
  load();
}
