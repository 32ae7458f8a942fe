// The inputs for one value: a number, dice, a text, a switch or a choice.

import { endTyping, h, icon, select, valueOf } from "./dom.js";
import { choices, listed, slot as slotAt } from "./slots.js";
import { redraw, state } from "./store.js";

/** @typedef {import("./slots.js").Slot} Slot */
/** @typedef {import("./store.js").Field} Field */
/** @typedef {import("./store.js").Shape} Shape */

const DIE_SIZES = [2, 3, 4, 6, 8, 10, 12, 20];
/** The tactics that need no list. */
const PLAYERS = ["adaptive", "optimal", "random"];
/** A number that is being typed counts after so many milliseconds without a key. */
const TYPING_PAUSE = 350;
let typingTimer = 0;

/** @param {Slot} slot @param {Field} field */
function common(slot, field) {
  const tone = slot.isChanged ? "changed" : slot.isInherited ? "inherited" : "";
  return { "aria-label": slot.label, "data-path": slot.id, title: (field.meaning + (field.otherwise ? ` If it is left out: ${field.otherwise}.` : "")).replaceAll("`", ""), "aria-invalid": slot.isRefused, class: tone };
}

/** What was typed, as the value that it stands for. @param {string} typed @param {Shape[]} shapes */
function parsed(typed, shapes) {
  const text = typed.trim().replace("−", "-");
  const number = (/** @type {string} */ it) => (/^[+-]?(\d+\.?\d*|\.\d+)$/.test(it) ? Number(it) : it);
  if (text === "") return undefined;
  if (shapes.every((it) => it.kind === "text")) return typed.trim().replace(/\s*\n\s*/g, " ");
  return shapes[0].kind === "levels" && text.includes(",") ? text.split(",").map((it) => number(it.trim())).filter((it) => it !== "") : number(text);
}

/** The next value up or down, if there is one. @param {any} value @param {number} by @param {Shape[]} shapes */
function stepped(value, by, shapes) {
  const dice = /^(\d*d)(\d+)(.*)$/i.exec(String(value));
  if (dice) {
    const size = by > 0 ? DIE_SIZES.find((it) => it > Number(dice[2])) : DIE_SIZES.findLast((it) => it < Number(dice[2]));
    return size && `${dice[1]}${size}${dice[3]}`;
  }
  const range = shapes.find((it) => it.min !== undefined);
  const [min, max] = [range?.min ?? -Infinity, range?.max ?? Infinity];
  const now = range?.kind === "roll" ? parseInt(value ?? 21) : Number(value ?? (range ? 0 : NaN));
  if (Number.isNaN(now)) return undefined;
  if (!range) return Number.isInteger(now) ? now + by : Math.round(now * 100 + by) / 100;
  const wholes = [Math.floor(now) + 1, Math.ceil(now) - 1].map((it) => Math.min(max, Math.max(min, it)));
  const all = [...wholes, ...shapes.flatMap((it) => it.words ?? []).map(Number)].filter((it) => (it - now) * by > 0);
  return all.toSorted((one, other) => (one - other) * by)[0];
}

/**
 * A box to type in. Numbers and dice also go up and down, by the arrow keys and by two buttons.
 * @param {Slot} slot @param {Field} field
 */
export function box(slot, field) {
  const shapes = choices(field.shape);
  const range = shapes.find((it) => it.min !== undefined);
  const isSigned = (range?.min ?? 0) < 0 && shapes.length === 1;
  const shown = (/** @type {any} */ it) => (isSigned && it > 0 ? `+${it}` : listed(it).join(", "));
  /** @param {any} value */
  const commit = (value) => {
    clearTimeout(typingTimer);
    if (slot.isRefused && value !== undefined && value === state.refusal?.value) return;
    if (JSON.stringify(value) !== JSON.stringify(slot.value)) void slot.set(value);
    else if (slot.isRefused) state.refusal = null;
    redraw();
  };
  /** @param {Event} event */
  const enter = (event) => {
    endTyping();
    commit(parsed(valueOf(event), shapes));
  };
  /** @param {number} by @param {any} from */
  const move = (by, from = slot.value) => {
    const value = stepped(from ?? field.usual ?? undefined, by, shapes);
    endTyping();
    if (value !== undefined) commit(value);
  };
  const steps = shapes.some((it) => ["whole", "roll", "dice", "number"].includes(it.kind)) && (range?.max ?? 0) < 1e9;
  const usual = field.usual === null ? field.otherwise?.replaceAll("`", "") : shown(field.usual);
  // A sentence or a condition may need several lines of the screen, though it is one line of text.
  const isProse = shapes.every((it) => it.kind === "text");
  const input = h(isProse ? "textarea" : "input", {
    ...common(slot, field),
    ...(isProse ? { rows: 1 } : { type: "text" }),
    autocomplete: "off",
    spellcheck: "false",
    placeholder: usual,
    value: shown(slot.isRefused ? state.refusal?.value : slot.value),
    onchange: enter,
    oninput: (/** @type {Event} */ event) => {
      const value = parsed(valueOf(event), shapes);
      clearTimeout(typingTimer);
      const fits = typeof value === "number" && range && value >= Number(range.min) && value <= Number(range.max);
      if (fits && steps) typingTimer = setTimeout(commit, TYPING_PAUSE, value);
    },
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (isProse && event.key === "Enter") {
        event.preventDefault();
        enter(event);
      }
      if (!by || !steps) return;
      event.preventDefault();
      move(by, parsed(valueOf(event), shapes));
    },
  });
  const button = (/** @type {number} */ by, /** @type {string} */ verb) =>
    h(`button.${verb.toLowerCase()}`, { tabindex: -1, "aria-label": `${verb} ${slot.label}`, onclick: () => move(by) }, icon(by > 0 ? "M5 12.5l5-5 5 5" : "M5 7.5l5 5 5-5"));
  const isWordy = shapes.some((it) => ["dice", "text", "number"].includes(it.kind));
  return steps ? h("span.stepper", { class: isWordy && "wordy" }, button(-1, "Lower"), input, button(1, "Raise")) : input;
}

/** @param {Slot} slot @param {Field} field */
export function toggle(slot, field) {
  const isOn = () => [true, "true"].includes(slot.value ?? field.usual ?? false);
  // With no fixed default, "not set" is a third state.
  if (field.usual === null) return choice(slot, field, ["true", "false"]);
  return h("input", { ...common(slot, field), type: "checkbox", role: "switch", checked: isOn(), onchange: () => slot.set(!isOn()) });
}

/** The words or names that a shape takes. @param {Shape} shape */
export function offered(shape) {
  const names = shape.section ? slotAt(shape.section).keys : [];
  return [...new Set([...(shape.words ?? []), ...names, ...(shape.section === "tactics" ? PLAYERS : [])])];
}

/**
 * @param {Slot} slot @param {Field} field @param {string[]} words
 * @param {() => any} [ownValue] What he starts from, if he may write the thing out in place of naming one.
 */
export function choice(slot, field, words, ownValue) {
  const OWN = "\n";
  const value = typeof slot.value === "object" ? OWN : String(slot.raw === "none" && words.includes("none") ? "none" : (slot.value ?? field.usual ?? ""));
  const said = (/** @type {string} */ word) => /** @type {[string, string]} */ ([word, word === "true" ? "yes" : word === "false" ? "no" : word]);
  const options = [...new Set([...words, value])].filter((it) => it !== "" && it !== OWN).map(said);
  if (field.usual === null && field.otherwise !== "required") options.unshift(["", field.otherwise?.replaceAll("`", "") ?? "none"]);
  if (ownValue) options.push([OWN, "his own…"]);
  return select({ ...common(slot, field), value }, options, (word) => {
    const typed = word === "true" || word === "false" ? word === "true" : word || undefined;
    void slot.set(word === OWN ? ownValue?.() : typed);
  });
}
