// Changing the text. Each change is a step, and going back forgets none: steps form a tree.

import { ask, told } from "./api.js";
import { endTyping } from "./dom.js";
import { change, redraw, state, step, text } from "./store.js";

/** @typedef {{ set: string[] } | { clear: string[] } | { reset: string[] }} Change */
/**
 * What an edit is called. With an `id`, quick edits of one field make one step, which is told `from` its first value.
 * @typedef {{ label: string, id?: string, from?: string, to?: string, value?: any }} Origin
 */

const MAX_STEPS = 200;
const MAX_LETTERS = 2_000_000;
/** Edits of one field within so many milliseconds of each other make one step. */
const PAUSE = 1500;

/** @type {{ id?: string, from?: string, step: number, time: number } | null} */
let last = null;
/** @type {{ changes: Change[], origin: Origin, done: (isMade: boolean) => void }[]} */
const queue = [];
/** @type {Map<string, any>} */
const systems = new Map();
let typingTimer = 0;

/** Makes a text the current one. @param {string} newText @param {Origin} origin */
export function record(newText, origin) {
  if (newText === text()) return;
  const isPinned = step().name || text() === state.baseline?.text || text() === state.saved.text;
  const goesOn = origin.id && last?.id === origin.id && last.step === state.at && Date.now() - last.time < PAUSE && !isPinned;
  const from = goesOn ? last?.from : origin.from;
  const label = origin.to === undefined ? origin.label : `${origin.label}: ${from} → ${origin.to}`;
  if (goesOn) {
    Object.assign(step(), { text: newText, label });
  } else {
    const id = Math.max(...state.steps.map((it) => it.id)) + 1;
    state.steps.push({ id, parent: state.at, text: newText, label });
    state.at = id;
    forgetOldest();
  }
  last = { id: origin.id, from, step: state.at, time: Date.now() };
  redraw();
}

/** Named steps go last. */
function forgetOldest() {
  const isTooMuch = () => state.steps.length > MAX_STEPS || state.steps.reduce((sum, it) => sum + it.text.length, 0) > MAX_LETTERS;
  while (state.steps.length > 2 && isTooMuch()) {
    const gone = state.steps.slice(1, -1).find((it) => !it.name) ?? state.steps[0];
    for (const it of state.steps) if (it.parent === gone.id) it.parent = gone.parent;
    state.steps = state.steps.filter((it) => it !== gone);
  }
}

/** @param {any} reading */
async function adopt(reading) {
  const system = reading.model?.system;
  if (system && !systems.has(system)) systems.set(system, await ask("form", { system }));
  if (reading.text !== text() || queue.length > 0) return;
  state.reading = reading;
  if (system) state.good = { text: reading.text, model: reading.model, form: systems.get(system).form, builtIn: systems.get(system).built_in };
  redraw();
}

export async function reread() {
  const asked = text();
  await ask("read", { text: asked }).then(adopt).catch((error) => adopt({ text: asked, errors: [{ message: told(error) }], warnings: [] }));
}

/** A whole new text, as from an import. @param {string} newText @param {string} label */
export function replace(newText, label) {
  record(newText, { label });
  return reread();
}

/** @param {string} newText */
export function typed(newText) {
  record(newText, { label: "Edited the text", id: "text" });
  clearTimeout(typingTimer);
  typingTimer = setTimeout(reread, 200);
}

/**
 * Has the server make an edit in the text. Edits are made in their order, each in the text that the last one left.
 * @param {Change[]} changes @param {Origin} origin @returns {Promise<boolean>} Whether it was made.
 */
export function edit(changes, origin) {
  return new Promise((done) => {
    const waiting = queue.length > 1 ? queue[queue.length - 1] : null;
    if (origin.id && waiting?.origin.id === origin.id) {
      queue.pop()?.done(false);
      origin = { ...origin, from: waiting.origin.from };
    }
    queue.push({ changes, origin, done });
    change({ pending: queue.length, refusal: null });
    if (queue.length === 1) void workThrough();
  });
}

async function workThrough() {
  const { changes, origin, done } = queue[0];
  const before = text();
  let reading = null;
  try {
    reading = await ask("edit", { text: before, changes });
    // The user may have typed, or gone back, meanwhile.
    if (text() === before) record(reading.text, origin);
    else reading = null;
  } catch (error) {
    state.refusal = { id: origin.id ?? "", value: origin.value, message: `${origin.label}: not changed. ${told(error)}` };
  }
  queue.shift();
  if (queue.length > 0) void workThrough();
  else await (reading ? adopt(reading) : reread());
  change({ pending: queue.length });
  done(reading !== null);
}

/** @param {number} id */
export function goTo(id) {
  last = null;
  endTyping();
  change({ at: id, refusal: null });
  void reread();
}

export function previous() {
  return state.steps.find((it) => it.id === step().parent);
}

export function next() {
  return state.steps.findLast((it) => it.parent === state.at);
}

/** Resolves once every edit is in the text. */
export async function settled() {
  while (state.pending > 0) await new Promise((go) => setTimeout(go, 20));
}

/** @param {() => import("./store.js").Step | undefined} which */
export async function travel(which) {
  await settled();
  const target = which();
  if (target) goTo(target.id);
}

/** Makes a step's text the baseline. @param {import("./store.js").Step} which */
export function pin(which) {
  change({ baseline: { text: which.text, label: which.name ?? which.label, isPinned: true } });
}
