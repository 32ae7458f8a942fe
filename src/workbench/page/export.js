// Files to take away. The browser downloads them.

import { follow, told } from "./api.js";
import { open } from "./dialogs.js";
import { h } from "./dom.js";
import { saveAs } from "./file.js";
import { redraw, state, text } from "./store.js";
import { rich } from "./words.js";

const KINDS = [
  ["report", "The report", "One page with every chart, which opens anywhere."],
  ["tables", "Printable tables", "The level tables, moves and house rules in use, in a rulebook's words."],
  ["markdown", "Tables as Markdown", "The same, to paste into your own document."],
  ["figures", "The figures", "Every tally as JSON, just as `duelsim run --json` gives it."],
];

/** @param {string} name @param {string} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function openExport() {
  let [job, news] = [new AbortController(), ""];
  const fetchFile = (/** @type {string} */ kind) => {
    job.abort();
    [job, news] = [new AbortController(), "Playing…"];
    const hear = (/** @type {any} */ { file }) => {
      if (!file) return;
      download(file.name, file.text);
      news = `Downloaded \`${file.name}\`.`;
    };
    follow("export", { text: text(), kind }, job.signal, hear).catch((error) => (news = told(error))).finally(redraw);
    redraw();
  };
  const option = (/** @type {string} */ name, /** @type {string} */ about, /** @type {() => void} */ onclick) =>
    h("button.option", { onclick }, h("b", {}, name), h("span.hint", {}, rich(about)));
  const body = () => [
    h(".stack", {}, KINDS.map(([kind, name, about]) => option(name, about, () => fetchFile(kind))),
      state.saved.name && option("Save under another name", "A new scenario beside this one, which you then go on editing.", saveAs)),
    h("p.hint", { role: "status" }, rich(news)),
  ];
  open({ title: () => "Export", body, onClose: () => job.abort() });
}
