// The editors of rulings and house rules.

import { h } from "./dom.js";
import { actions, create, pickedIn, used } from "./pieces.js";
import { formAt, listed, slot } from "./slots.js";
import { good, redraw } from "./store.js";
import { record, widget } from "./widgets.js";
import { capital, label, rich, titled } from "./words.js";

/** Whether each rule's workings are in view, where the user has said. @type {Map<string, boolean>} */
const unfolded = new Map();

export function rulings() {
  const line = (/** @type {import("./store.js").Field} */ field) => {
    const ruling = slot("rulings", field.key);
    const isChanged = ruling.raw !== undefined && String(ruling.raw) !== String(field.usual);
    const meaning = field.meaning.replace("`true`", "yes").replace("`false`", "no").replaceAll('"', "");
    return h(".ruling", { key: field.key, class: isChanged && "changed" },
      h("div", {}, h("h3", {}, capital(label(field.key))), h("p.hint", {}, rich(meaning))), widget(ruling, field));
  };
  return [
    h("header", {}, h("h2", {}, "Rulings")),
    h("p.hint", {}, "Where groups read the rules differently. The Rulings study shows which of them matter here."),
    h("div", {}, formAt("rulings").fields.map(line)),
  ];
}

export function houseRules() {
  const [inForce, form] = [slot("house_rules"), formAt("rules", "")];
  const number = formAt("rules", "", "numbers").any;
  const card = (/** @type {string} */ name) => {
    const rule = slot("rules", name);
    const isOn = listed(inForce.value).includes(name);
    const flip = () => {
      const names = isOn ? listed(inForce.value).filter((it) => it !== name) : [...listed(inForce.value), name];
      void inForce.set(names.length > 0 ? names : undefined, { label: `${titled(name)}: ${isOn ? "off" : "on"}` });
    };
    const isUsed = isOn || used("rules").includes(name);
    const isOpen = unfolded.get(name) ?? pickedIn("rules") === name;
    const amount = (/** @type {string} */ key) =>
      number && h("span.chip", { key }, h("span", {}, label(key)), widget(rule.child("numbers").child(key), number));
    const fold = h("button.fold", { key: "fold", "aria-expanded": isOpen, onclick: () => { unfolded.set(name, !isOpen); redraw(); } }, "How it works");
    return h(".card", { key: name, class: isUsed && "on" },
      h("header", {},
        h("label", {}, h("input", { type: "checkbox", role: "switch", checked: isOn, onchange: flip }), h("h3", {}, titled(name))),
        isUsed && !isOn && h("small", {}, "Some fighters have it already")),
      h("p", {}, good().model.rule_texts[name]),
      h(".chips", {}, isUsed ? rule.child("numbers").keys.map(amount) : [], fold),
      isOpen && h(".stack", {}, record(rule, form, (it) => it.key === "text"), actions(rule)));
  };
  const names = slot("rules").keys;
  const isOwn = (/** @type {string} */ name) => slot("rules", name).builtIn === undefined;
  const seed = { text: "He has +{extra} to damage at half his health.", numbers: { extra: 2 }, modify: [{ if: "2 * me.health <= me.max_health", damage: "extra" }] };
  return [
    h("header", {}, h("h2", {}, "House rules"), h("button.quiet", { onclick: () => create("rules", "A new house rule", "", seed) }, "+ New rule")),
    h("p.hint", {}, "A rule that is switched on holds for everyone. To give one to a single fighter, open him under Fighters."),
    h(".stack", {}, [...names.filter(isOwn), ...names.filter((it) => !isOwn(it))].map(card)),
  ];
}
