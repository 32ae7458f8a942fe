// The studies: questions that take longer, and the edits that they suggest.

import { follow, told } from "./api.js";
import { h, select, valueOf } from "./dom.js";
import { isTable, slot } from "./slots.js";
import { edit } from "./steps.js";
import { change, good, redraw, state, text } from "./store.js";
import { capital, rich, titled } from "./words.js";

/** @typedef {{ title: string, effect: string, edits: string[] }} Suggestion */

/** What the user has chosen for the studies. */
const options = { fighter: "", path: "", seen: "", values: "", edits: "3", may: "" };
/** @typedef {{ question: string, text: string, job: AbortController, progress?: { stage: string, share: number }, fault?: string, answer?: { html: string, suggestions: Suggestion[] }, applied?: Suggestion }} Run */
/** @type {Run | null} */
let run = null;
/** The last study that ended with an answer, once he has left it. @type {Run | null} */
let left = null;

/** @param {string} question @param {object} asked @param {number} width */
function start(question, asked, width) {
  run?.job.abort();
  /** @type {Run} */
  const mine = (run = { question, text: good().text, job: new AbortController() });
  const hear = (/** @type {any} */ message) => {
    Object.assign(mine, { progress: message.progress, answer: message.study });
    redraw();
  };
  const ended = () => (mine.fault = mine.answer ? undefined : "The study was interrupted.");
  follow("study", { ...asked, text: mine.text, width }, mine.job.signal, hear).then(ended, (error) => (mine.fault = told(error))).finally(redraw);
  redraw();
}

function leave() {
  run?.job.abort();
  if (run?.answer) left = run;
  run = null;
  redraw();
}

/** Every whole number in the pieces that are used, and in the fighters. */
function numbers() {
  /** @returns {import("./slots.js").Slot[]} */
  const within = (/** @type {import("./slots.js").Slot} */ it) => (isTable(it.value) ? it.keys.flatMap((key) => within(it.child(key))) : Number.isInteger(it.value) ? [it] : []);
  const pieces = Object.entries(good().model.used).flatMap(([section, names]) => names.map((name) => slot(section, name)));
  return [...pieces, slot("fighters"), slot("defaults"), slot("teams")].flatMap(within);
}

function sweepControls() {
  const all = numbers();
  if (state.lastNumber !== options.seen) Object.assign(options, { seen: state.lastNumber, path: state.lastNumber, values: "" });
  const chosen = all.find((it) => it.id === options.path) ?? all[0];
  if (!chosen) return { range: "", controls: [h("p.hint", {}, "This scenario has no number to sweep.")] };
  const [isRoll, isCount] = [chosen.value >= 15 && chosen.value <= 20 && chosen.path[0] === "styles", ["attacks", "cost"].includes(chosen.key) || chosen.path[0] === "teams"];
  const usual = isRoll ? "15..20" : `${Math.max(Math.min(isCount ? 1 : 0, chosen.value), chosen.value - 4)}..${chosen.value + 3}`;
  const controls = [
    select({ "aria-label": "The number to sweep", value: chosen.id }, all.map((it) => [it.id, it.label]), (path) => {
      Object.assign(options, { path, values: "" });
      redraw();
    }),
    h("input.short", { type: "text", "aria-label": "Its values", title: "Such as 0..6, or 1,2,4", value: options.values || usual, oninput: (/** @type {Event} */ event) => { options.values = valueOf(event); redraw(); } }),
  ];
  return { range: `${chosen.id}=${options.values || usual}`, controls };
}

/** @param {number} width */
function menu(width) {
  /** @param {"fighter" | "edits" | "may"} key @param {string} name @param {[string, string][]} all */
  const option = (key, name, all) => {
    if (!all.some(([value]) => value === options[key])) options[key] = all[0][0];
    return select({ "aria-label": name, value: options[key] }, all, (value) => {
      options[key] = value;
      redraw();
    });
  };
  const { used, sides } = good().model;
  const who = () => option("fighter", "For whom", [["", "Everyone"], ...sides.map((it) => /** @type {[string, string]} */ ([it, it]))]);
  /** @type {[string, string][]} */
  const scopes = ["styles", "rules"].flatMap((section) => (used[section] ?? []).map((it) => /** @type {[string, string]} */ ([slot(section, it).id, `Only ${titled(it)}`])));
  const limits = [option("edits", "How many edits", ["1", "2", "3", "4", "6"].map((it) => [it, it === "1" ? "1 edit" : `Up to ${it} edits`])), option("may", "What may change", [["", "Anywhere"], ...scopes])];
  const { range, controls } = sweepControls();
  /**
   * @param {string} study @param {string} question @param {string} about @param {import("./dom.js").Child[]} inputs
   * @param {() => object} [more]
   */
  const card = (study, question, about, inputs, more = () => ({})) =>
    h(".card.study", {}, h("h3", {}, question), h("p.hint", {}, about),
      h(".controls", {}, inputs, h("button.primary", { disabled: text() !== good().text, onclick: () => start(question, { study, ...more() }, width) }, capital(study))));
  const fighter = () => ({ fighter: options.fighter || null });
  const hasExpectations = slot("expect").value !== undefined;
  const addExpectations = h("button.link", { onclick: () => change({ tab: "system" }) }, "Add one under Scenario");
  const back = () => {
    run = left;
    redraw();
  };
  return h(".studies", {},
    left && h(".card.study", {}, h("h3", {}, "Your last study"), h("p.hint", {}, left.question), h(".controls", {}, h("button", { onclick: back }, "Show it again"))),
    card("tune", "What would balance it?", "Searches for the fewest edits that even the matchups, or meet your expectations.", limits, () => ({ edits: Number(options.edits), may: options.may || null })),
    card("sweep", "Where should one number be?", "Runs it through a range, and finds where the scores break even.", controls, () => ({ range })),
    card("worth", "What is each bonus worth?", "Ranks every row, move, feat and house rule by the points that it earns.", [who()], fighter),
    card("advise", "Is it the style, or the tactic?", "Finds what each tactic loses to best play, and a better one. It can take minutes.", [who()], fighter),
    card("rulings", "Which rulings matter?", "Flips each one, and shows the conclusions that depend on it.", []),
    card("check", "Do my expectations hold?", hasExpectations ? "Plays until each one passes or fails." : "This scenario has none yet.", [!hasExpectations && addExpectations]));
}

/** @param {number} width */
export function studies(width) {
  if (!run) return menu(width);
  const mine = run;
  const isRunning = !mine.answer && !mine.fault;
  const offer = (/** @type {Suggestion} */ it) => {
    // A sweep names its number by its path.
    const title = numbers().reduce((words, number) => words.replace(`Set ${number.id} `, `Set ${number.label} `), it.title);
    const apply = async () => {
      if (await edit([{ set: it.edits }], { label: title })) mine.applied = it;
      redraw();
    };
    const isApplied = mine.applied === it && text() !== mine.text;
    return h("li", {}, h("div", {}, h("b", {}, title), h("p.hint", {}, it.effect)),
      h("button.primary", { disabled: isApplied, "aria-label": `Apply: ${title}`, onclick: apply }, isApplied ? "Applied" : "Apply"));
  };
  const suggestions = mine.answer?.suggestions ?? [];
  return h(".stack.run", {},
    h("header", {}, h("h2", {}, mine.question), h("button", { onclick: leave }, isRunning ? "Stop" : "All studies")),
    isRunning && h(".stack", {}, h("p.hint", { role: "status" }, `${capital(mine.progress?.stage ?? "starting")}…`), h("progress", { max: 1, value: mine.progress?.share ?? 0, "aria-label": "Progress of the study" })),
    mine.fault && h("p.fault", { role: "alert" }, rich(mine.fault)),
    text() !== mine.text && h("p.note", {}, "You have edited the scenario since this study began. Its figures are for the scenario as it was; the scores above are up to date."),
    suggestions.length > 0 && h("ul.suggestions", {}, suggestions.map(offer)),
    h(".page", { html: mine.answer?.html ?? "" }));
}
