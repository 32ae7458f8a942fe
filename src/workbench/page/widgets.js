// Forms made from the table of fields: a widget for each shape that a key can take.

import { endTyping, h, select, valueOf } from "./dom.js";
import { box, choice, offered, toggle } from "./inputs.js";
import { choices, fieldOf, isTable, listed, slot as slotAt } from "./slots.js";
import { redraw } from "./store.js";
import { capital, label } from "./words.js";

/** @typedef {import("./slots.js").Slot} Slot */
/** @typedef {import("./store.js").Field} Field */
/** @typedef {import("./store.js").Form} Form */
/** @typedef {import("./dom.js").View} View */

/** What a new table of each form starts as, so that it is valid from the first. @type {Record<string, object>} */
const SEEDS = {
  expect: { min: 0.35, max: 0.65 },
  exception: { reason: "Accepted." },
  modifier: { damage: 1 },
  trigger: { on: "hit", do: "foe.health -= 1" },
  track: { max: 1 },
  "granted move": { damage: 1 },
};

/** The fields that the user has asked to see, though they have no value yet. @type {Set<string>} */
const revealed = new Set();

/** @param {Slot} slot */
function reveal(slot) {
  revealed.add(slot.id);
  redraw();
  focusOn(slot);
}

/** @param {Slot} slot */
function focusOn(slot) {
  setTimeout(() => /** @type {HTMLElement | null} */ (document.querySelector(`[data-path="${CSS.escape(slot.id)}"]`))?.focus());
}

/** @param {Slot} slot */
function remover(slot) {
  const onclick = () => {
    revealed.delete(slot.id);
    if (slot.value === undefined) redraw();
    else void slot.set(undefined, { label: `${slot.label}: removed${typeof slot.value === "string" ? ` ${slot.value}` : ""}` });
  };
  return h("button.remove", { "aria-label": `Remove ${slot.label}`, title: "Remove", onclick }, "×");
}

/** @param {string} text @param {string} name @param {(string | [string, string])[]} options @param {(value: string) => void} onPick */
export function adder(text, name, options, onPick) {
  // An arrow key on a closed list would pick its first entry.
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    /** @type {HTMLSelectElement} */ (event.currentTarget).showPicker();
  };
  return options.length > 0 && select({ class: "adder", "aria-label": name, title: name, value: "", onkeydown }, [["", text], ...options], (it) => it && onPick(it));
}

/** A box whose text is taken when it is entered. @param {Record<string, any>} props @param {(text: string) => Promise<boolean>} onEnter */
function entry(props, onEnter) {
  const onchange = async (/** @type {Event} */ event) => {
    const [input, text] = [/** @type {HTMLInputElement} */ (event.currentTarget), valueOf(event).trim()];
    input.value = "";
    endTyping();
    if (text && !(await onEnter(text))) input.value ||= text;
  };
  return h("input.entry", { type: "text", key: "new", autocomplete: "off", spellcheck: "false", ...props, onchange });
}

/** @param {Slot} slot @param {Field} field @returns {View} */
export function widget(slot, field) {
  const shapes = choices(field.shape);
  const of = (/** @type {string} */ kind) => shapes.find((it) => it.kind === kind);
  const [named, table, list] = [of("name"), of("table"), of("list")];
  const inner = () => {
    if (table?.form && (isTable(slot.value) || !list)) return tableOf(slot, table.form);
    return listOf(slot, { ...field, usual: null, otherwise: null, shape: list?.item ?? field.shape });
  };
  if (named && (table || list)) {
    const own = () => {
      const pieces = slotAt(named.section ?? "");
      const { source: _, ...piece } = pieces.child(slot.value ?? field.usual ?? pieces.keys[0]).value ?? pieces.child(pieces.keys[0]).value;
      return table ? piece : (piece.list ?? Object.values(piece));
    };
    return h(".stack", {}, choice(slot, field, offered(named), own), typeof slot.value === "object" && inner());
  }
  if (table || list) return inner();
  if (shapes.every((it) => it.kind === "word" || it.kind === "name")) return choice(slot, field, shapes.flatMap(offered));
  return of("flag") ? toggle(slot, field) : box(slot, field);
}

/** @param {Slot} slot @param {Field} field That of an item. */
function listOf(slot, field) {
  const [items, shapes] = [listed(slot.value).map((_, at) => slot.item(at)), choices(field.shape)];
  const add = (/** @type {any} */ value) =>
    slot.set([...listed(slot.value), value], { label: `${slot.label}: added ${isTable(value) ? "one" : value}` });
  if (shapes.every((it) => it.kind === "word" || it.kind === "name")) {
    const rest = shapes.flatMap(offered).filter((it) => !listed(slot.value).includes(it));
    const chips = items.map((it) => h("span.chip", { class: slot.isInherited && "inherited" }, String(it.value), remover(it)));
    return h(".chips", {}, chips, adder("+ Add", `Add to ${slot.label}`, rest, add));
  }
  const form = shapes.length === 1 ? shapes[0].form : undefined;
  /** @param {number} at @param {number} by */
  const mover = (at, by) => {
    const onclick = () => {
      const all = [...listed(slot.value)];
      all.splice(at + by, 0, ...all.splice(at, 1));
      void slot.set(all, { label: `${slot.label}: reordered` });
    };
    const name = `Move ${items[at].label} ${by < 0 ? "up" : "down"}`;
    return h("button.remove", { disabled: !items[at + by], "aria-label": name, title: name, onclick }, by < 0 ? "↑" : "↓");
  };
  const line = (/** @type {Slot} */ item, /** @type {number} */ at) => {
    const isPlain = !isTable(item.value) && shapes.some((it) => it.kind === "text");
    const input = widget(item, isPlain ? { ...field, shape: { kind: "text" } } : field);
    return h("li", {}, input, !form && items.length > 1 && [mover(at, -1), mover(at, 1)], remover(item));
  };
  const more = form
    ? h("button.quiet", { onclick: () => add(SEEDS[form.name] ?? {}) }, `+ Add ${form.name === "expect" ? "an expectation" : `a ${form.name}`}`)
    : shapes.some((it) => it.kind === "text") && entry({ placeholder: "Add an entry…", "aria-label": `Add to ${slot.label}` }, add);
  return h(".stack", {}, items.length > 0 && h("ol.lines", {}, items.map(line)), more);
}

/** @param {Slot} slot @param {Form} form */
function tableOf(slot, form) {
  if (form.name === "row") return row(slot, form);
  const any = form.any;
  if (!any) return h(".nested", {}, record(slot, form));
  const named = (/** @type {string} */ key) => h("li", { key }, h("span.name", {}, key), widget(slot.child(key), any), remover(slot.child(key)));
  const add = (/** @type {string} */ name) => slot.child(name).set(slot.child(name).value ?? seedOf(any));
  return h(".stack", {}, h("ul.lines", {}, slot.keys.map(named)), entry({ placeholder: "Add a name…", "aria-label": `Add to ${slot.label}` }, add));
}

/**
 * A table's fields, side by side. Those that are neither set nor `isMain` wait in a list.
 * @param {Slot} slot @param {Form} form @param {(field: Field) => boolean} [isMain]
 */
export function record(slot, form, isMain = (field) => field.shape.kind !== "flag" && (field.usual !== null || field.otherwise !== null)) {
  const isShown = (/** @type {Field} */ it) => isMain(it) || slot.child(it.key).value !== undefined || revealed.has(slot.child(it.key).id);
  const item = (/** @type {Field} */ field) => {
    const child = slot.child(field.key);
    const kinds = choices(field.shape).map((it) => it.kind);
    const isChips = field.shape.item && choices(field.shape.item).every((it) => it.words || it.section);
    const isLong = kinds.some((it) => ["list", "table", "text"].includes(it)) && !kinds.includes("whole");
    const isWide = isChips ? child.value !== undefined : kinds.includes("name") ? typeof child.value === "object" : isLong;
    const canReset = child.path[0] === "fighters" && child.path.length === 3 && child.isWritten && field.otherwise !== "required";
    const reset = canReset && h("button.remove", { tabindex: -1, title: "Back to the default", "aria-label": `Reset ${child.label}`, onclick: () => child.set(undefined) }, "↺");
    const name = h(".name", { title: field.meaning.replaceAll("`", "") }, capital(label(field.key)), reset);
    return h(".field", { key: field.key, class: isWide && "wide" }, name, widget(child, field));
  };
  const rest = form.fields.filter((it) => !isShown(it)).map((it) => /** @type {[string, string]} */ ([it.key, capital(label(it.key))]));
  const more = adder("+ More", `More for ${slot.label}`, rest, (key) => reveal(slot.child(key)));
  return h(".record", {}, form.fields.filter(isShown).map(item), more && h(".field.wide", { key: "+" }, more));
}

/** A chip for each move or family in one of a row's tables. @param {Slot} slot @param {Form} form */
function innerChips(slot, form) {
  const chip = (/** @type {string} */ key) => {
    const [child, field] = [slot.child(key), fieldOf(form, key)];
    return h("span.chip", { key: child.id, class: child.isChanged && "changed" },
      h("span", {}, form.any ? `${key} ${label(slot.key).replace("move ", "")}` : `${label(slot.key)} ${key}`), field && widget(child, field), remover(child));
  };
  const add = (/** @type {string} */ key) => {
    revealed.delete(slot.id);
    void slot.child(key).set(seedOf(fieldOf(form, key)));
  };
  const rest = (form.any ? slotAt("moves").keys : form.fields.map((it) => it.key)).filter((it) => !slot.keys.includes(it));
  const asking = h("span.chip", { key: slot.id }, label(slot.key), adder("which?", `Add to ${slot.label}`, rest, add));
  return [...slot.keys.map(chip), ...(revealed.has(slot.id) ? [asking] : [])];
}

/** What a new value starts as. @param {Field | undefined} field */
function seedOf(field) {
  if (field?.shape.form) return SEEDS[field.shape.form.name] ?? {};
  return { dice: "1D6", roll: 19 }[field?.shape.kind ?? ""] ?? Math.max(1, field?.shape.min ?? 1);
}

/** What one level gives, as a book lists it. @param {Slot} slot @param {Form} form @returns {View} */
export function row(slot, form) {
  const moves = slot.child("moves");
  const chip = (/** @type {Field} */ field) => {
    const child = slot.child(field.key);
    const props = { key: field.key, class: child.isChanged && "changed" };
    if (field.key === "moves") {
      const isNew = (/** @type {string} */ name) => child.isChanged && !listed(child.builtIn).includes(name);
      return listed(child.value).map((name, at) => h("span.chip.move", { key: `move ${name}`, class: isNew(name) && "changed" }, name, remover(child.item(at))));
    }
    if (field.shape.form) return innerChips(child, field.shape.form);
    const isAmount = field.shape.kind === "whole" && field.key !== "behind";
    const parts = [widget(child, field), h("span", {}, field.key === "attacks" && child.value === 1 ? "attack" : label(field.key))];
    return [h("span.chip", props, isAmount ? parts : parts.toReversed(), remover(child))];
  };
  const isShown = (/** @type {Field} */ it) => slot.child(it.key).value !== undefined || revealed.has(slot.child(it.key).id);
  /** @type {[string, string][]} */
  const rest = form.fields.filter((it) => (!isShown(it) || it.shape.form) && it.key !== "moves").map((it) => [it.key, capital(label(it.key))]);
  const meaning = fieldOf(form, "moves")?.meaning ?? "";
  // The defences that a row can unlock are named only in its meaning.
  const defences = meaning.split("`").filter((_, at) => at % 2);
  const learnable = slotAt("moves").keys.filter((it) => slotAt("moves", it, "common").value !== true).concat(defences);
  for (const name of learnable) if (!listed(moves.value).includes(name)) rest.push([`:${name}`, `Move: ${name}`]);
  const add = (/** @type {string} */ key) => {
    const shape = fieldOf(form, key)?.shape;
    if (!shape) return void moves.set([...listed(moves.value), key.slice(1)], { label: `${slot.label}: added ${key.slice(1)}` });
    if (shape.min === undefined) return reveal(slot.child(key));
    void slot.child(key).set(seedOf(fieldOf(form, key)));
    focusOn(slot.child(key));
  };
  return h(".chips", {}, form.fields.filter(isShown).flatMap(chip), h("span", { key: "+" }, adder("+", `Add to ${slot.label}`, rest, add)));
}
