// Pasting a table from a book.

import { ask, told } from "./api.js";
import { close, open } from "./dialogs.js";
import { h, valueOf } from "./dom.js";
import { keysFor, slot } from "./slots.js";
import { edit, replace } from "./steps.js";
import { redraw, text } from "./store.js";
import { folded, rich, titled, toml } from "./words.js";

const EXAMPLE = "Hand to Hand: Street\nLevel 1: Two attacks per melee. +2 to roll with punch.\nLevel 2: +2 to parry and dodge.\nLevel 3: Kick attack does 1D6 damage.";

/** @param {(path: string[]) => void} show Opens the new table's editor. */
export function openImport(show) {
  let [pasted, name, fault, wantsFighter, timer] = ["", "", "", true, 0];
  /** @type {{ text: string, html: string, tables: string[][] } | null} */
  let preview = null;
  const read = async () => {
    const asked = { text: text(), pasted, name: name.trim() || null };
    const answer = pasted.trim() ? await ask("import", asked).catch(told) : "";
    if (pasted !== asked.pasted || (name.trim() || null) !== asked.name) return;
    [preview, fault] = typeof answer === "string" ? [null, answer] : [answer, ""];
    redraw();
  };
  /** @param {(value: string) => void} take */
  const reading = (take) => (/** @type {Event} */ event) => {
    take(valueOf(event));
    preview = null;
    clearTimeout(timer);
    timer = setTimeout(read, 200);
    redraw();
  };
  const add = async () => {
    if (!preview) return;
    const { tables } = preview;
    close();
    await replace(preview.text, `Imported ${tables.map(([, it]) => it).join(", ")}`);
    const isFree = (/** @type {string[]} */ [, it]) => !slot("fighters").keys.some((other) => folded(other) === folded(it));
    const fighters = tables.filter(isFree).map(([section, it]) => `${slot("fighters", titled(it)).id}=${toml(keysFor(section, it) ?? {})}`);
    if (wantsFighter && fighters.length > 0) await edit([{ set: fighters }], { label: "Added a fighter for it" });
    if (tables.length > 0) show(tables[0]);
  };
  const body = () => [
    h(".import", {},
      h(".stack", {},
        h("label.field", {}, h("span.name", {}, "A level table or a move set, from a book, a web page or a spreadsheet"),
          h("textarea", { rows: 16, autofocus: true, placeholder: EXAMPLE, value: pasted, oninput: reading((it) => (pasted = it)) })),
        h("label.field", {}, h("span.name", {}, "Name"), h("input", { type: "text", placeholder: "as in its heading", value: name, oninput: reading((it) => (name = it)) })),
        h("label.inline", {}, h("input", { type: "checkbox", role: "switch", checked: wantsFighter, onchange: () => (wantsFighter = !wantsFighter) }), "Add a fighter who has it")),
      h(".preview", { "aria-live": "polite" },
        fault ? h("p.fault", {}, rich(fault)) : !preview && h("p.empty", {}, "What duelsim reads in it shows here."),
        h(".page", { html: preview?.html ?? "" }))),
    h(".actions", {}, h("button", { onclick: close }, "Cancel"), h("button.primary", { disabled: !preview, onclick: add }, "Add to the scenario")),
  ];
  open({ title: () => "Paste a table", size: "wide", body });
}
