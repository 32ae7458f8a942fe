// Keys and values in words.

import { h } from "./dom.js";

/** The keys that a book prints otherwise. @type {Record<string, string>} */
const PRINTED = {
  ps: "P.S.", pp: "P.P.", pe: "P.E.", sdc: "S.D.C.", mdc: "M.D.C.", ar: "A.R.",
  wp: "weapon proficiencies", bab: "base attack", str: "Strength", dex: "Dexterity", con: "Constitution", dc: "save DC",
  armor: "armour", armors: "armour", movesets: "move sets", expect: "expectations", defaults: "everyone",
  rules: "house rules", max_rounds: "round limit", a: "fighter", b: "foe", modify: "modifiers", when: "triggers",
};

/** @param {string} key */
export function label(key) {
  return Object.hasOwn(PRINTED, key) ? PRINTED[key] : key.replaceAll("_", " ").replace(/ ar$/, " A.R.");
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A piece's name as a heading: "Martial arts". @param {string} name */
export function titled(name) {
  return capital(name.replace(/^wp-/, "W.P. ").replaceAll("-", " "));
}

/** A path as a trail: "Assassin, level 4, damage". @param {string[]} path */
export function trail(path) {
  const isPiece = path.length > 1 && !["defaults", "rulings", "expect", "matchups"].includes(path[0]);
  const isTable = ["styles", "trainings"].includes(path[0]);
  const word = (/** @type {string} */ key, /** @type {number} */ at) => {
    if (isPiece && at === 1) return key;
    return /^\d+$/.test(key) ? (isTable && at === 2 ? `level ${key}` : `entry ${Number(key) + 1}`) : label(key);
  };
  return capital(path.map(word).slice(isPiece ? 1 : 0).filter((it) => it !== "numbers").join(", "));
}

/** Text in which backticks mark code. @param {string} text */
export function rich(text) {
  return text.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));
}

/** What all the spellings of a name share. @param {string} name */
export function folded(name) {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

/** A value as TOML. @param {any} value @returns {string} */
export function toml(value) {
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  return `{ ${Object.entries(value).map(([key, it]) => `${JSON.stringify(key)} = ${toml(it)}`).join(", ")} }`;
}

/** A path as `--set` takes it. @param {string[]} path */
export function written(path) {
  return path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join(".");
}
