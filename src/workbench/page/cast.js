// The editors of who fights: the fighters, the teams, and the scenario's own settings.

import { h, select } from "./dom.js";
import { box } from "./inputs.js";
import { actions, create, pick, pickedIn } from "./pieces.js";
import { at, choices, fieldOf, formAt, isTable, listed, slot } from "./slots.js";
import { good } from "./store.js";
import { adder, record, widget } from "./widgets.js";
import { toml } from "./words.js";

/** @typedef {import("./slots.js").Slot} Slot */
/** @typedef {import("./store.js").Field} Field */

/** Those of a fighter's fields that are in view even where he leaves them out. @param {Field} field */
function isMain({ key, shape, usual, otherwise }) {
  const isGear = choices(shape.item ?? shape).some((it) => it.section) && !["extends", "tactics", "skills", "off_hand"].includes(key);
  return isGear || (shape.kind !== "flag" && usual !== 0 && (usual !== null || otherwise !== null));
}

export function fighters() {
  const names = slot("fighters").keys;
  const name = pickedIn("fighters") === "" ? "" : (names.find((it) => it === pickedIn("fighters")) ?? names[0]);
  const pill = (/** @type {string} */ it) => h("button.pill", { key: it, "aria-pressed": it === name, onclick: () => pick(["fighters", it]) }, it || "Everyone");
  const add = () => create("fighters", "A new fighter", "", at(good().model.own, ["fighters", name || names[0]]));
  const fighter = name ? slot("fighters", name) : slot("defaults");
  const form = formAt("defaults");
  const isRequired = (/** @type {Field} */ it) => it.otherwise === "required";
  const required = form.fields.filter(isRequired).map((it) => (name ? it : { ...it, otherwise: "each his own" }));
  const fields = [...required, ...form.fields.filter((it) => !isRequired(it))];
  const isIdle = name && slot("teams").keys.length === 0 && !good().model.sides.some((it) => it.startsWith(name));
  return [
    h(".pills", {}, [...names, ""].map(pill), h("span.end", { key: "+" }, h("button.quiet", { onclick: add }, "+ New fighter"))),
    h(".piece", { key: fighter.id },
      h("header", {}, h("h2", {}, name || "Everyone"), name && actions(fighter)),
      h("p.hint", {}, name ? "Grey values are the defaults, or those of Everyone." : "These hold for every fighter who does not set them himself."),
      isIdle && h("p.note", {}, "He is in no matchup. Add one under Scenario."),
      record(fighter, { ...form, fields }, isMain)),
  ];
}

/** How many of each fighter a team has, however it is written. @param {Slot} team @returns {Record<string, number>} */
function members(team) {
  if (isTable(team.value)) return team.value;
  /** @type {Record<string, number>} */
  const counts = {};
  for (const name of listed(team.value)) counts[name] = (counts[name] ?? 0) + (slot("fighters", name, "count").value ?? 1);
  return counts;
}

export function teams() {
  const count = formAt("teams", "").any;
  const card = (/** @type {string} */ name) => {
    const team = slot("teams", name);
    // A list is shown as counts, and the server rewrites it so at the first change.
    good().model.values.teams[name] = good().model.own.teams[name] = members(team);
    const without = (/** @type {string} */ who) => Object.fromEntries(Object.entries(team.value).filter(([it]) => it !== who));
    const member = (/** @type {string} */ who) =>
      h("span.chip", { key: who }, count && box(team.child(who), count), h("span", {}, who),
        h("button.remove", { "aria-label": `Remove ${who} from ${name}`, onclick: () => team.set(without(who), { label: `${name}: removed ${who}` }) }, "×"));
    const more = adder("+ Add", `Add to ${name}`, slot("fighters").keys.filter((it) => !team.keys.includes(it)), (who) => void team.child(who).set(1));
    return h(".card", { key: name }, h("header", {}, h("h3", {}, name), actions(team)), h(".chips", {}, team.keys.map(member), h("span", { key: "+" }, more)));
  };
  // A team needs a foe. Where every pair of teams meets, it has one already.
  const add = () => {
    const [first, second = first] = slot("fighters").keys;
    const [others, listedPairs] = [slot("teams").keys, slot("matchups").value];
    const pairs = (/** @type {string} */ name) => [...(listedPairs ?? []), [name, others[0] ?? second]];
    create("teams", "A new team", "", { [first]: 2 }, (name) => (listedPairs || others.length === 0 ? [`matchups=${toml(pairs(name))}`] : []));
  };
  return [
    h("header", {}, h("h2", {}, "Teams"), h("button.quiet", { onclick: add }, "+ New team")),
    h("p.hint", {}, "A team stands on one side of a fight. Who meets whom is set under Scenario."),
    h(".stack", {}, slot("teams").keys.map(card)),
  ];
}

function matchups() {
  const [all, names] = [slot("matchups"), [...slot("fighters").keys, ...slot("teams").keys]];
  const pairs = all.value ?? [];
  const side = (/** @type {Slot} */ it) => select({ value: it.value, "aria-label": it.label }, [...new Set([...names, it.value])], (name) => void it.set(name));
  const line = (/** @type {unknown} */ _, /** @type {number} */ index) => {
    const pair = all.item(index);
    const remove = h("button.remove", { "aria-label": `Remove ${pair.label}`, onclick: () => pair.set(undefined, { label: "Removed a matchup" }) }, "×");
    return h("li", {}, side(pair.item(0)), "against", side(pair.item(1)), remove);
  };
  const sides = good().model.sides;
  const present = () => (all.value ?? sides.flatMap((one, index) => sides.slice(index + 1).map((other) => [one, other])));
  const isNew = (/** @type {string[]} */ pair) => !pairs.some((/** @type {string[]} */ it) => pair.every((name) => it.includes(name)));
  const another = () => names.flatMap((one) => names.map((other) => [one, other])).find(isNew) ?? [names[0], names[0]];
  const add = () => all.set([...present(), ...(all.value ? [another()] : [])], { label: all.value ? "Added a matchup" : "Listed the matchups" });
  return h(".stack", {},
    pairs.length > 0 ? h("ol.lines", {}, pairs.map(line)) : h("p.hint", {}, `Every pair of ${slot("teams").keys.length > 0 ? "teams" : "fighters"} meets.`),
    h(".chips", {}, h("button.quiet", { onclick: add }, pairs.length > 0 ? "+ Add a matchup" : "Pick the matchups"),
      pairs.length > 0 && h("button.quiet", { onclick: () => all.set(undefined, { label: "Every pair meets" }) }, "Let every pair meet")));
}

export function scenario() {
  const { form } = good();
  const isSetting = (/** @type {Field} */ it) => !["table", "list"].includes(it.shape.kind) && it.key !== "system";
  const expect = fieldOf(form, "expect");
  return [
    h("header", {}, h("h2", {}, "Scenario")),
    record(slot(), { ...form, fields: form.fields.filter(isSetting) }, (it) => ["title", "levels", "duels", "seed", "max_rounds"].includes(it.key)),
    h("h3", {}, "Matchups"),
    matchups(),
    h("h3", {}, "Expectations"),
    h("p.hint", {}, "What you want to hold, such as a score between 0.35 and 0.65. The Check study judges them, and Tune aims for them."),
    expect && widget(slot("expect"), expect),
  ];
}
