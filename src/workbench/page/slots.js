// A slot is one place in the scenario that a form can read and change.

import { edit } from "./steps.js";
import { good, state } from "./store.js";
import { toml, trail, written } from "./words.js";

/** @typedef {import("./steps.js").Origin} Origin */

/** @param {any} value */
export function isTable(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** One value stands for a list of itself. @param {any} value @returns {any[]} */
export function listed(value) {
  return value === undefined ? [] : [value].flat();
}

/** @param {any} tree @param {string[]} path */
export function at(tree, path) {
  return path.reduce((node, key) => (isTable(node) && Object.hasOwn(node, key) ? node[key] : undefined), tree);
}

/** The same whatever the order of keys, and without what is set to nothing. @param {any} value @returns {any} */
function plain(value) {
  if (!isTable(value)) return value === "none" ? undefined : value;
  const entries = Object.keys(value).toSorted().map((key) => [key, plain(value[key])]).filter(([, it]) => it !== undefined);
  return entries.length > 0 ? entries : undefined;
}

/** @param {any} value */
function spoken(value) {
  if (value === undefined) return "none";
  const words = isTable(value) || listed(value).some(isTable) ? "…" : listed(value).join(", ");
  return words.length > 40 ? `${words.slice(0, 40)}…` : words;
}

export class Slot {
  /**
   * @param {string[]} path
   * @param {Slot} [holder] No path leads into a list, so a slot within one is changed through the slot that holds it.
   * @param {boolean} [isItem] Whether the holder is that list.
   */
  constructor(path, holder, isItem = false) {
    this.path = path;
    this.holder = holder;
    this.isItem = isItem;
    this.key = path[path.length - 1];
    this.id = written(path);
    this.label = trail(path);
  }

  /** @param {string} key @returns {Slot} */
  child(key) {
    return new Slot([...this.path, key], this.holder && this);
  }

  /** @param {number} index @returns {Slot} */
  item(index) {
    return new Slot([...this.path, String(index)], this, true);
  }

  /** @returns {any} */
  get raw() {
    if (!this.holder) return at(good().model.values, this.path);
    return this.isItem ? listed(this.holder.value)[Number(this.key)] : at(this.holder.value, [this.key]);
  }

  /** @returns {any} */
  get value() {
    return this.raw === "none" ? undefined : this.raw;
  }

  /** The keys of its table that have a value. */
  get keys() {
    return isTable(this.value) ? Object.keys(this.value).filter((key) => this.value[key] !== "none") : [];
  }

  get isRefused() {
    return state.refusal?.id === this.id;
  }

  get isWritten() {
    return at(good().model.written, this.path) !== undefined;
  }

  /** Whether a fighter or a piece has it only from another, or from the defaults. */
  get isInherited() {
    return !this.holder && this.value !== undefined && at(good().model.own, this.path) === undefined;
  }

  get builtIn() {
    return at(good().builtIn, this.path);
  }

  /** Whether it lies in a built-in piece, and differs from it. */
  get isChanged() {
    const isBuiltIn = !this.holder && this.path.length > 1 && at(good().builtIn, this.path.slice(0, 2)) !== undefined;
    const bothWays = [this.value, this.builtIn].map((it) => JSON.stringify(plain(it))?.toLowerCase());
    return isBuiltIn && this.isOverridden && bothWays[0] !== bothWays[1];
  }

  get isOverridden() {
    return at(good().model.written, this.path.slice(0, 2)) !== undefined;
  }

  /**
   * The form shows the new value at once, and the text follows.
   * @param {any} value With none, the value is taken away.
   * @param {Origin} [origin]
   * @returns {Promise<boolean>}
   */
  set(value, origin) {
    const [from, to] = [spoken(this.value), spoken(value)];
    origin ??= { label: this.label, id: this.id, value, ...(from === to || [from, to].includes("…") ? {} : { from, to }) };
    if (this.holder) {
      const whole = this.isItem ? [...listed(this.holder.value)] : { ...this.holder.value };
      if (value !== undefined) whole[this.key] = value;
      else if (this.isItem) whole.splice(Number(this.key), 1);
      else delete whole[this.key];
      return this.holder.set(this.isItem && whole.length === 0 ? undefined : whole, origin);
    }
    if (typeof value === "number") state.lastNumber = this.id;
    // A fighter who loses a value of his own goes back to that of everyone.
    const removal = this.path[0] === "fighters" && this.path.length === 3 && this.isWritten ? { reset: this.path } : { clear: this.path };
    const made = edit([value === undefined ? removal : { set: [`${this.id}=${toml(value)}`] }], origin);
    const table = this.path.slice(0, -1).reduce((node, key) => (isTable(at(node, [key])) ? node[key] : (node[key] = {})), good().model.values);
    if (value === undefined) delete table[this.key];
    else table[this.key] = value;
    return made;
  }

  /** Puts back what is built in. */
  restore() {
    const origin = { label: `${this.label}: restored` };
    const isPatch = this.path.length === 2;
    return isPatch ? edit([{ reset: this.path }], origin) : this.set(structuredClone(this.builtIn), origin);
  }
}

/** @param {string[]} path */
export function slot(...path) {
  return new Slot(path);
}

/** The field of a key of a form. @param {import("./store.js").Form | undefined} form @param {string} key */
export function fieldOf(form, key) {
  return form?.fields.find((it) => it.key === key) ?? form?.any ?? undefined;
}

/** All that a shape may be. @param {import("./store.js").Shape} shape @returns {import("./store.js").Shape[]} */
export function choices(shape) {
  return shape.shapes?.flatMap(choices) ?? [shape];
}

/** The form of the tables at a path. @param {string[]} path @returns {import("./store.js").Form} */
export function formAt(...path) {
  const inner = (/** @type {import("./store.js").Form} */ form, /** @type {string} */ key) => {
    const shape = fieldOf(form, key)?.shape;
    return (shape && choices(shape.item ?? shape).find((it) => it.form)?.form) ?? { name: "", fields: [], any: null };
  };
  return path.reduce(inner, good().form);
}

/** A fighter's keys for having a piece, where he needs no more than its name. @param {string} section @param {string} name */
export function keysFor(section, name) {
  const names = (/** @type {import("./store.js").Shape} */ shape) => choices(shape.item ?? shape).some((it) => it.section === section);
  const field = formAt("defaults").fields.find((it) => names(it.shape));
  const { count: _, tactics: __, ...first } = at(good().model.own, ["fighters", slot("fighters").keys[0]]) ?? {};
  return field && { ...first, [field.key]: field.shape.item ? [name] : name };
}
