// The right half of the page: the results, which follow the text.

import { follow, told } from "./api.js";
import { h, tabs } from "./dom.js";
import { openMatchup } from "./matchup.js";
import { pin } from "./steps.js";
import { change, redraw, state, step, text } from "./store.js";
import { studies } from "./studies.js";
import { rich } from "./words.js";

/**
 * @typedef {{ name: string, colour: string, score: string, range: string | null, change: string | null, direction: number, subject: object }} Standing
 * @typedef {{ html: string, standings: Standing[], duels: number, fight: string, is_final: boolean, baseline_fault: string | null }} Picture
 */

/** @type {[string, string][]} */
const VIEWS = [["balance", "Balance"], ["changes", "Changes"], ["studies", "Studies"], ["report", "Full report"], ["book", "Tables"]];
const MOST_CARDS = 16;

/** The request that is being answered. A picture is current only if it was made for this one. */
let wanted = { key: "", job: new AbortController(), share: 0, fault: "" };
/** @type {(Picture & { key: string, view: string }) | null} */
let picture = null;
let width = 0;

/** Asks for the results of the text, unless that has been done. The older request is stopped. */
function keepUp() {
  const asked = { text: state.good?.text, baseline: state.baseline?.text, view: state.view, width };
  const key = state.pending > 0 || !state.good || width === 0 ? "" : JSON.stringify(asked);
  if (key === wanted.key) return;
  wanted.job.abort();
  const mine = (wanted = { key, job: new AbortController(), share: 0, fault: "" });
  if (!key) return;
  const hear = (/** @type {any} */ message) => {
    if (message.picture) picture = { ...message.picture, key, view: asked.view };
    mine.share = message.progress?.share ?? 0;
    redraw();
  };
  const ended = () => {
    if (picture?.key !== key || !picture.is_final) mine.fault = "The work was interrupted.";
  };
  follow("live", asked, mine.job.signal, hear).then(ended, (error) => (mine.fault = told(error))).finally(redraw);
}

/** Charts are laid out for the room that they have. */
export function measure() {
  const room = (document.querySelector(".results .scroller")?.clientWidth ?? 0) - 48;
  if (room > 0 && (room < width || room > width + 20)) {
    width = room;
    redraw();
  }
}

function status() {
  const isTyping = text() !== state.good?.text;
  if (isTyping && state.reading.errors.length > 0) return ["error", state.good ? "Last good result: the text has errors" : "The text has errors"];
  if (wanted.fault) return ["error", "Not played"];
  if (isTyping || picture?.key !== wanted.key) return ["busy", "Playing…"];
  const sample = `${picture.duels.toLocaleString("en")} ${picture.fight}s a matchup`;
  return picture.is_final ? ["final", `Final · ${sample}`] : ["rough", `Provisional · ${sample}`];
}

/** @param {Standing} standing */
function card({ name, colour, score, range, change: moved, direction, subject }) {
  const swatch = h("svg.swatch", { viewBox: "0 0 10 10", "aria-hidden": true }, h("path", { d: "M5 0a5 5 0 1 0 0 10A5 5 0 0 0 5 0z", fill: colour }));
  const words = moved && (direction ? `${direction > 0 ? "▲" : "▼"} ${moved}` : `${moved}?`);
  const title = `${name}: mean score${range ? `, ${range}% at 95%` : ""}${moved ? `. ${moved} points from the baseline${direction ? "" : ", which noise may account for"}.` : ""}`;
  return h("button.standing", { key: name, title, onclick: () => openMatchup(subject) },
    h("span.who", {}, swatch, h("span", {}, name)), h("span.score", {}, score), h("span.moved", { class: ["down", "", "up"][direction + 1] }, words));
}

function baselineBar() {
  const { baseline } = state;
  const canPin = baseline?.text !== text() && text() === state.good?.text;
  return h(".baseline", {},
    baseline && h("span.name", { title: baseline.label }, "Baseline: ", h("b", {}, baseline.label)),
    baseline && h("button.remove", { "aria-label": "Drop the baseline", title: "Drop the baseline", onclick: () => change({ baseline: null }) }, "×"),
    h("button.quiet", { disabled: !canPin, title: "Compare later edits with the scenario as it is now", onclick: () => pin(step()) }, "Pin as baseline"));
}

export function results() {
  keepUp();
  const [kind, words] = status();
  const isStale = kind === "busy" || Boolean(wanted.fault);
  const isHere = picture?.view === state.view;
  const retry = () => {
    wanted.key = "";
    redraw();
  };
  const nothing = state.baseline ? "Nothing differs from the baseline yet. Change a number, and this shows what moved, and which moves are more than noise." : "Pin a baseline, and this shows what your edits change.";
  const standings = picture?.standings ?? [];
  return h("section.results", { "aria-label": "Results", "data-status": kind },
    h(".toolbar", {}, tabs("Views of the results", VIEWS, state.view, (view) => change({ view })), h("span.status", { class: kind, role: "status" }, words)),
    h("progress", { max: 1, value: wanted.share, hidden: !["busy", "rough"].includes(kind), "aria-label": "Progress" }),
    h(".scroller", { key: state.view, role: "tabpanel" },
      wanted.fault && h(".alert", { role: "alert" }, h("p", {}, rich(wanted.fault)), h("button", { onclick: retry }, "Try again")),
      state.good && baselineBar(),
      picture?.baseline_fault && h("p.note", {}, rich(`The baseline cannot be played: ${picture.baseline_fault}`)),
      standings.length <= MOST_CARDS && h(".standings", { class: `${isStale ? "stale" : ""} ${standings.length > 4 ? "many" : ""}` }, standings.map(card)),
      state.view === "studies" && state.good && studies(width),
      state.view === "changes" && isHere && !picture?.html && h("p.empty", {}, nothing),
      h(".page", { class: isStale && "stale", html: isHere ? picture?.html : "" })));
}
