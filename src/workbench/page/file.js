// The scenario's file: opening it, keeping unsaved edits in a draft, saving, and noticing a change on disk.

import { ask, Refusal, told } from "./api.js";
import { askName, askWhich, close, open } from "./dialogs.js";
import { h } from "./dom.js";
import { replace, reread, settled } from "./steps.js";
import { change, redraw, state, text } from "./store.js";
import { titled } from "./words.js";

/** @typedef {import("./store.js").Disk} Disk */

const LOOK_EVERY = 2000;
const tab = crypto.randomUUID();

export const file = {
  /** The file as it is now, where that is not as it was saved. @type {Disk | null} */
  changed: null,
  /** Another tab has opened the scenario since. */
  isElsewhere: false,
  /** The server has stopped answering. */
  isLost: false,
  /** Why the draft could not be written. */
  fault: "",
};
/** The draft as the server has it, and whether a newer one is on its way. */
let [kept, isKeeping] = ["null", false];
let isSaving = false;

export function isUnsaved() {
  return state.saved.name ? text() !== state.saved.text : state.steps.length > 1;
}

/** Nothing, where the file says it all. */
function draft() {
  const { steps, at, baseline, saved } = state;
  const isNeeded = isUnsaved() || baseline?.isPinned || steps.some((it) => it.name);
  return isNeeded ? { text: text(), steps, at, baseline, saved } : null;
}

/** Writes the draft, unless it is as the server has it. */
export async function keep() {
  const now = JSON.stringify(draft());
  if (now === kept || isKeeping || file.isElsewhere || file.isLost || file.fault) return;
  isKeeping = true;
  try {
    file.isElsewhere = Boolean((await ask("keep", { tab, draft: draft() })).is_elsewhere);
    if (!file.isElsewhere) kept = now;
  } catch (error) {
    if (error instanceof Refusal) file.fault = told(error);
    else file.isLost = true;
  }
  isKeeping = false;
  redraw();
}

/** Whether closing the page now would lose an edit. */
export function isAtRisk() {
  return state.pending > 0 || (isUnsaved() && JSON.stringify(draft()) !== kept);
}

/** Takes from a draft all that is sound. Its text is sure to be. @param {any} found */
function restore(found) {
  const isStep = (/** @type {any} */ it) =>
    Number.isSafeInteger(it?.id) && typeof it.text === "string" && typeof it.label === "string" && ["string", "undefined"].includes(typeof it.name);
  const steps = Array.isArray(found.steps) ? found.steps : [];
  if (steps.every(isStep) && steps.find((/** @type {any} */ it) => it.id === found.at)?.text === found.text) {
    Object.assign(state, { steps, at: found.at });
  } else {
    state.steps.push({ id: 1, parent: 0, text: found.text, label: "Unsaved edits" });
    state.at = 1;
  }
  const { baseline, saved } = found;
  if (baseline === null || (typeof baseline?.text === "string" && typeof baseline.label === "string")) state.baseline = baseline;
  // The edits were made in the file as it was then, so saving them must ask if it has changed since.
  if (state.saved.name) state.saved = { name: state.saved.name, stamp: String(saved?.stamp), text: typeof saved?.text === "string" ? saved.text : null };
}

export async function openFile() {
  const { disk, draft: found, note } = await ask("open", { tab });
  const first = disk.text ?? (disk.name ? "" : (await ask("examples")).examples[0].text);
  Object.assign(state, { saved: disk, steps: [{ id: 0, parent: null, text: first, label: "As opened" }], baseline: { text: first, label: "As opened" } });
  if (found) restore(found);
  kept = JSON.stringify(found ?? null);
  state.notice = note ? `The unsaved edits of last time could not be read. ${note}.` : found && isUnsaved() ? "Your unsaved edits are back." : "";
  await reread();
  if (!found && !state.good) state.baseline = null;
  await compare(disk);
  setInterval(look, LOOK_EVERY);
  addEventListener("focus", look);
}

async function look() {
  if (document.hidden || isSaving) return;
  const before = state.saved;
  try {
    const disk = await ask("disk");
    if (file.isLost) void reread();
    file.isLost = false;
    if (state.saved === before && !isSaving) await compare(disk);
  } catch {
    file.isLost = true;
  }
  redraw();
}

/** A change on disk is taken at once where no edit is at stake. @param {Disk} disk */
async function compare(disk) {
  file.changed = disk.stamp === state.saved.stamp || disk.name !== state.saved.name ? null : disk;
  if (file.changed && typeof disk.text === "string" && state.pending === 0 && (!isUnsaved() || disk.text === text())) await takeFromDisk();
}

/** The edits stay in the history. */
export async function takeFromDisk() {
  const disk = await ask("disk");
  if (typeof disk.text !== "string") return;
  [state.saved, file.changed] = [disk, null];
  await replace(disk.text, "Changed on disk");
}

export async function takeOver() {
  await ask("open", { tab });
  [file.isElsewhere, kept] = [false, ""];
  redraw();
}

/** @param {string} name @param {string | null | undefined} stamp @returns {Promise<string | undefined>} Why not. */
async function write(name, stamp) {
  await settled();
  const saving = text();
  isSaving = true;
  const answer = await ask("save", { tab, name, text: saving, stamp }).catch(told);
  isSaving = false;
  if (typeof answer === "string") return answer;
  if (answer.is_elsewhere) {
    file.isElsewhere = true;
  } else if (answer.is_changed) {
    const overwrite = async () => change({ notice: (await write(name, answer.stamp)) ?? "" });
    const isOpen = name === state.saved.name;
    const what = !isOpen ? "exists already" : answer.stamp ? "has changed on disk" : "is gone from the disk";
    const cost = answer.stamp ? "If you replace it, what it holds now is lost." : "You can write it again.";
    askWhich(`${name} ${what}`, cost, [["Save under another name", saveAs], [answer.stamp ? "Replace it" : "Write it again", overwrite], ["Cancel", close]]);
  } else {
    Object.assign(file, { changed: null, fault: "" });
    change({ saved: { name, stamp: answer.stamp, text: saving }, notice: "" });
    kept = "";
  }
  redraw();
  return undefined;
}

export function saveAs() {
  const stem = state.saved.name?.replace(/\.toml$/, "-2") ?? "my-game";
  const words = { title: "Save the scenario", label: "File name", value: `${stem}.toml`, verb: "Save", note: state.saved.name ? "It goes beside the present file." : "It goes in the folder where you started the workbench." };
  askName(words, (name) => write(name.endsWith(".toml") ? name : `${name}.toml`, null));
}

export async function save() {
  if (!state.saved.name) return saveAs();
  const fault = await write(state.saved.name, state.saved.stamp);
  if (fault) change({ notice: `Not saved. ${fault}` });
}

export async function openExamples() {
  // An example would take the place of his game, and one press of Save would then lose it.
  if (state.saved.name) {
    const words = `This workbench is for ${state.saved.name}. To try an example beside it, start a second one with no file:`;
    open({ title: () => "Start from an example", body: () => [h("p", {}, words), h("p", {}, h("code", {}, "duelsim serve"))] });
    return;
  }
  /** @type {{ examples: { title: string, system: string, text: string }[] }} */
  const { examples } = await ask("examples");
  const button = (/** @type {typeof examples[0]} */ it) => {
    const onclick = () => {
      close();
      change({ baseline: { text: it.text, label: "As opened" }, tab: "" });
      void replace(it.text, `Opened “${it.title}”`);
    };
    return h("button.option", { onclick }, h("b", {}, it.title));
  };
  const group = (/** @type {string} */ system) => h(".stack", {}, h("h3", {}, titled(system)), examples.filter((it) => it.system === system).map(button));
  open({ title: () => "Start from an example", body: () => [...new Set(examples.map((it) => it.system))].map(group) });
}
