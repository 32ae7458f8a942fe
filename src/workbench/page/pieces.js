// The editors of content: level tables, moves, gear and tactics.

import { askName } from "./dialogs.js";
import { h } from "./dom.js";
import { openImport } from "./import.js";
import { at, fieldOf, formAt, keysFor, listed, slot } from "./slots.js";
import { edit } from "./steps.js";
import { good, redraw, state } from "./store.js";
import { adder, record, row, widget } from "./widgets.js";
import { capital, folded, label, rich, titled, toml } from "./words.js";

/** @typedef {import("./slots.js").Slot} Slot */
/** @typedef {import("./dom.js").Child} Child */

/** The piece that was picked last in each section, as its path. @type {Map<string, string[]>} */
const picked = new Map();
/** Those sections, the latest first. @type {string[]} */
let lastPicked = [];
/** The moves whose other keys are in view. @type {Set<string>} */
const unfolded = new Set();

/** @param {string} section */
export function used(section) {
  return good().model.used[section] ?? [];
}

/** @param {string[]} path */
export function pick(path) {
  picked.set(path[0], path);
  lastPicked = [path[0], ...lastPicked.filter((it) => it !== path[0])];
  redraw();
}

/** @param {string} section */
export function pickedIn(section) {
  return picked.get(section)?.[1];
}

/**
 * Asks for a name, and makes a piece of it.
 * @param {string} section @param {string} title @param {string} name @param {any} value
 * @param {(name: string) => string[]} [more] Edits that must come with it.
 */
export function create(section, title, name, value, more = () => []) {
  askName({ title, label: "Name", value: name, verb: "Create" }, async (given) => {
    if (slot(section).keys.some((it) => folded(it) === folded(given))) return "That name is taken.";
    const isMade = await edit([{ set: [`${slot(section, given).id}=${toml(value)}`, ...more(given)] }], { label: `Added ${given}` });
    const message = state.refusal?.message;
    state.refusal = null;
    if (isMade) pick([section, given]);
    return message;
  });
}

/** The buttons beside a piece's heading. @param {Slot} piece */
export function actions(piece) {
  const { source: _, ...own } = at(good().model.own, piece.path) ?? {};
  const copy = () => create(piece.path[0], `Copy ${piece.key}`, `${piece.key} 2`, Array.isArray(piece.value) ? piece.value : own);
  const remove = () => piece.set(undefined, { label: `Removed ${piece.key}` });
  return h(".actions", {},
    piece.isChanged && h("button.quiet", { title: "Undo every change to it", onclick: () => piece.restore() }, "Restore"),
    h("button.quiet", { onclick: copy, title: "Make a new one from this" }, "Copy"),
    piece.builtIn === undefined && piece.isWritten && h("button.quiet", { onclick: remove }, "Delete"));
}

/**
 * A row of the pieces in use, and the editor of the one that is picked.
 * @param {string[]} sections @param {(piece: Slot) => Child[]} editor @param {Child} [more]
 */
function shelf(sections, editor, more) {
  const all = sections.flatMap((section) => slot(section).keys.map((name) => slot(section, name)));
  const isUsed = (/** @type {Slot} */ it) => used(it.path[0]).includes(it.key);
  const wanted = slot(...(picked.get(lastPicked.find((it) => sections.includes(it)) ?? "") ?? [""])).id;
  const inUse = sections.flatMap((section) => used(section).map((name) => slot(section, name)));
  const piece = all.find((it) => it.id === wanted) ?? inUse[0] ?? all[0];
  if (!piece) return [];
  const near = [...inUse, ...all.filter((it) => !isUsed(it) && (it.isWritten || it.id === piece.id))];
  const pill = (/** @type {Slot} */ it) =>
    h("button.pill", { key: it.id, "aria-pressed": it.id === piece.id, class: it.isChanged && "changed", onclick: () => pick(it.path) }, titled(it.key));
  const far = all.filter((it) => !near.some((other) => other.id === it.id));
  const option = (/** @type {Slot} */ it) => /** @type {[string, string]} */ ([it.id, titled(it.key) + (it.path[0] === sections[0] ? "" : ` (${label(it.path[0])})`)]);
  const others = adder("Others…", "Open another", far.map(option), (id) => pick(far.find((it) => it.id === id)?.path ?? piece.path));
  return [
    h(".pills", {}, near.map(pill), h("span", { key: "others" }, others), h("span.end", { key: "more" }, more)),
    h(".piece", { key: piece.id }, h("header", {}, h("h2", {}, titled(piece.key)), actions(piece)), !isUsed(piece) && unused(piece), editor(piece)),
  ];
}

/** @param {Slot} piece */
function unused(piece) {
  const keys = keysFor(piece.path[0], piece.key);
  const add = keys && h("button.link", { onclick: () => create("fighters", `A fighter with ${piece.key}`, titled(piece.key), keys) }, "Add a fighter with it");
  return h("p.note", {}, "No fighter has this, so changing it moves nothing. ", add);
}

/** @param {Slot} piece */
function levelTable(piece) {
  const form = formAt(...piece.path);
  const isLevel = (/** @type {import("./store.js").Field} */ it) => /^\d+$/.test(it.key);
  const line = (/** @type {import("./store.js").Field} */ { key }) => {
    const level = piece.child(key);
    const restore = level.isChanged && h("button.remove", { title: "As the book has it", "aria-label": `Restore ${level.label}`, onclick: () => level.restore() }, "↺");
    return h("tr", {}, h("th", { scope: "row" }, key), h("td", {}, row(level, formAt(...level.path))), h("td", {}, restore));
  };
  const rest = { ...form, fields: form.fields.filter((it) => !isLevel(it)) };
  return [
    h("table.levels", {}, h("thead", {}, h("tr", {}, h("th", {}, "Level"), h("th", { colspan: 2 }, "Gains"))), h("tbody", {}, form.fields.filter(isLevel).map(line))),
    record(piece, rest, () => false),
  ];
}

function importButton() {
  return h("button.quiet", { onclick: () => openImport(pick) }, "Paste a table…");
}

export function styles() {
  return shelf(["styles", "trainings"], levelTable, importButton());
}

export function movesets() {
  const editor = (/** @type {Slot} */ piece) => [
    piece.path[0] === "movesets" && moveTable(listed(piece.child("moves").value).filter((it) => slot("moves", it).value)),
    record(piece, formAt(...piece.path)),
  ];
  return shelf(["movesets", "feats"], editor, importButton());
}

export function gear() {
  return shelf(["weapons", "armors"], (piece) => [record(piece, formAt(...piece.path))]);
}

export function tactics() {
  const entries = fieldOf(formAt("tactics", ""), "list");
  const editor = (/** @type {Slot} */ piece) => [
    h("p.hint", {}, rich("At each decision he takes the first entry that is legal. An entry is a move or a defence, with a condition if you like: `kick if foe.health > 10`.")),
    Array.isArray(piece.value) || typeof piece.value === "string" ? entries && widget(piece, entries) : record(piece, formAt(...piece.path)),
  ];
  return shelf(["tactics"], editor);
}

/** @param {string[]} names */
function moveTable(names) {
  const form = formAt("moves", "");
  const columns = form.fields.filter((it) => it.is_tuned || it.shape.kind === "dice");
  const rest = { ...form, fields: form.fields.filter((it) => !columns.includes(it)) };
  const lines = (/** @type {string} */ name) => {
    const [move, isOpen] = [slot("moves", name), unfolded.has(name) || pickedIn("moves") === name];
    const onclick = () => {
      if (isOpen) unfolded.delete(name);
      else unfolded.add(name);
      picked.delete("moves");
      redraw();
    };
    const traits = rest.fields.filter((it) => move.child(it.key).value === true && it.key !== "common").map((it) => label(it.key));
    const head = h("th", { scope: "row" }, h("button.fold", { "aria-expanded": isOpen, onclick }, titled(name)), h("small", {}, traits.join(", ")));
    const cells = columns.map((field) => h("td", {}, widget(move.child(field.key), { ...field, otherwise: field.otherwise && "–" })));
    const more = h("tr.more", { key: `${name} +` }, h("td", { colspan: columns.length + 1 }, record(move, rest, () => false), actions(move)));
    return [h("tr", { key: name }, head, cells), ...(isOpen ? [more] : [])];
  };
  const heads = columns.map((it) => h("th", { title: it.meaning }, capital(label(it.key))));
  return h("table.moves", {}, h("thead", {}, h("tr", {}, h("th", {}, "Move"), heads)), h("tbody", {}, names.flatMap(lines)));
}

export function moves() {
  const isNear = (/** @type {string} */ name) => used("moves").includes(name) || (slot("moves", name).isWritten && !slot("moves", name).builtIn);
  const [all, seed] = [slot("moves").keys, { damage: fieldOf(formAt("moves", ""), "damage")?.usual ?? "1D6", common: true }];
  const far = all.filter((it) => !isNear(it));
  return [
    h("header", {}, h("h2", {}, "Moves"), h("button.quiet", { onclick: () => create("moves", "A new move", "", seed) }, "+ New move")),
    h("p.hint", {}, "The moves that your fighters know. Open a move's name for the rest of what it does."),
    moveTable(all.filter(isNear)),
    far.length > 0 && h("details", {}, h("summary", {}, `${far.length} moves that nobody knows`), moveTable(far)),
  ];
}
