// What the page knows. The scenario's text is the only state of the scenario: all else here is read from it, or is
// about the screen.

/**
 * @typedef {{ kind: string, min?: number, max?: number, words?: string[], section?: string, form?: Form, item?: Shape, shapes?: Shape[] }} Shape
 * @typedef {{ key: string, shape: Shape, meaning: string, usual: any, otherwise: string | null, is_tuned: boolean }} Field
 * @typedef {{ name: string, fields: Field[], any: Field | null }} Form
 * @typedef {{ message: string, line?: number }} Remark
 * @typedef {{ id: number, parent: number | null, text: string, label: string, name?: string }} Step
 * @typedef {{ name?: string, stamp?: string | null, text?: string | null }} Disk
 *
 * @typedef {object} Model A text without errors, as the forms show it.
 * @property {string} system
 * @property {string} title
 * @property {any} values Every key, with all that is built in or inherited.
 * @property {any} own The same without what fighters and pieces inherit.
 * @property {any} written Only what the text itself says.
 * @property {Record<string, string[]>} used The pieces that fighters use, by section.
 * @property {string[]} sides Whoever stands on a side of a matchup.
 * @property {Record<string, string>} rule_texts
 */

export const state = {
  /** @type {Step[]} */
  steps: [],
  /** The id of the step whose text is being edited. */
  at: 0,
  /** @type {{ text: string, label: string, isPinned?: boolean } | null} */
  baseline: null,
  /** The file as it was opened or last saved. @type {Disk} */
  saved: {},
  /** What is wrong with the text that was read last. */
  reading: { text: "", errors: /** @type {Remark[]} */ ([]), warnings: /** @type {Remark[]} */ ([]) },
  /** The last text without errors. @type {{ text: string, model: Model, form: Form, builtIn: any } | null} */
  good: null,
  /** How many edits are on their way into the text. */
  pending: 0,
  /** The last edit, if it was refused. @type {{ id: string, value: any, message: string } | null} */
  refusal: null,
  /** The path of the number that was changed last, which a sweep offers first. */
  lastNumber: "",
  tab: "",
  view: "balance",
  /** @type {string} */
  notice: "",
};

let draw = () => {};
let isDue = false;

/** @param {() => void} drawing */
export function drawWith(drawing) {
  draw = drawing;
}

/** Draws the page again, once whatever is running has ended. */
export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

/** @param {Partial<typeof state>} changes */
export function change(changes) {
  Object.assign(state, changes);
  redraw();
}

export function step() {
  return state.steps.find((it) => it.id === state.at) ?? state.steps[0];
}

export function text() {
  return step().text;
}

/** For the forms, which are drawn only once a text has been read without errors. */
export function good() {
  if (!state.good) throw new Error("no text has been read");
  return state.good;
}
