// Describes elements as plain data, and brings the page into line with a description. Elements that stay keep their
// focus, their scrolling and what is being typed in them.

/** @typedef {{ tag: string, props: Record<string, any>, children: Child[] }} View */
/** @typedef {View | string | number | false | null | undefined} Child */

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();
/** The input that holds typing which a redraw must not replace. @type {EventTarget | null} */
let typing = null;

document.addEventListener("input", (event) => {
  typing = isBox(event.target) ? event.target : null;
}, true);
document.addEventListener("focusout", endTyping, true);

/** Whether it is a form's box, whose typing counts once it is entered. @param {EventTarget | null} target */
export function isBox(target) {
  return target instanceof Element && target.matches("input[type=text], textarea[data-path]");
}

export function endTyping() {
  typing = null;
}

/**
 * @param {string} selector A tag with any classes, as in `button.primary`.
 * @param {Record<string, any>} [props] Attributes and `on…` handlers. `key` tells an element from its siblings, and
 *   `html` is markup from the server, which has escaped the user's text.
 * @param {(Child | Child[])[]} children
 * @returns {View}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props.class].filter(Boolean).join(" ");
  return { tag: tag || "div", props: { ...props, class: names || undefined }, children: children.flat() };
}

/** @param {string} path The outline of a 20 by 20 icon. */
export function icon(path) {
  return h("svg.icon", { viewBox: "0 0 20 20", "aria-hidden": "true" }, h("path", { d: path }));
}

/** @param {Element} parent @param {Child[]} children */
export function patch(parent, children) {
  children.forEach((child, at) => {
    const here = parent.childNodes[at];
    if (!child || typeof child !== "object") {
      const text = child || child === 0 ? String(child) : "";
      if (!(here instanceof Text)) place(parent, new Text(text), here);
      else if (here.data !== text) here.data = text;
      return;
    }
    const fits = (/** @type {Node} */ node) => shown.get(node)?.tag === child.tag && shown.get(node)?.props.key === child.props.key;
    const later = () => (child.props.key === undefined ? undefined : [...parent.childNodes].slice(at).find(fits));
    const found = here && fits(here) ? here : later();
    // Moving an element would take its focus, so those before it go instead.
    if (found) while (parent.childNodes[at] !== found) parent.childNodes[at].remove();
    const element = found instanceof Element ? found : created(child.tag);
    if (!found) place(parent, element, here, child.props.key !== undefined);
    update(element, child);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** @param {string} tag */
function created(tag) {
  return ["svg", "path"].includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

/** @param {Element} parent @param {Node} node @param {ChildNode | undefined} here */
function place(parent, node, here, hasKey = false) {
  if (here && !(hasKey && shown.get(here)?.props.key !== undefined)) here.replaceWith(node);
  else parent.insertBefore(node, here ?? null);
}

/** @param {Element} element @param {View} view */
function update(element, view) {
  const before = shown.get(element)?.props ?? {};
  const { key: _, html, value, checked, ...props } = view.props;
  shown.set(element, view);
  for (const name of new Set([...Object.keys(before), ...Object.keys(props)])) {
    const wanted = props[name];
    if (name.startsWith("on")) Reflect.set(element, name, wanted ?? null);
    else if (wanted === before[name] || ["key", "html", "value", "checked"].includes(name)) continue;
    else if (wanted === undefined || wanted === null || (wanted === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, wanted === true && !name.startsWith("aria-") ? "" : wanted);
  }
  if (html === undefined) patch(element, view.children);
  else if (html !== before.html) fill(element, html);
  if (checked !== undefined) Reflect.set(element, "checked", checked);
  const differs = element instanceof HTMLOptionElement || String(Reflect.get(element, "value")) !== String(value);
  if (value !== undefined && element !== typing && differs) Reflect.set(element, "value", value);
}

/** The folds that were open stay open. @param {Element} element @param {string} html */
function fill(element, html) {
  const open = new Set([...element.querySelectorAll("details[open] > summary")].map((it) => it.textContent));
  element.innerHTML = html;
  for (const summary of element.querySelectorAll("summary")) summary.parentElement?.toggleAttribute("open", open.has(summary.textContent));
  for (const chart of element.querySelectorAll("[data-chart]")) chart.setAttribute("tabindex", "0");
}

/** The value of the input that an event is for. @param {Event} event */
export function valueOf(event) {
  return /** @type {HTMLInputElement} */ (event.currentTarget).value;
}

/**
 * @param {Record<string, any>} props
 * @param {(string | [string, string])[]} options Each a value, or a value and its label.
 * @param {(value: string) => void} onPick
 */
export function select(props, options, onPick) {
  const all = options.map((it) => (typeof it === "string" ? [it, it] : it));
  const onchange = (/** @type {Event} */ event) => onPick(valueOf(event));
  return h("select", { ...props, onchange }, all.map(([value, label]) => h("option", { value }, label)));
}

/**
 * A row of tabs, which the arrow keys move along.
 * @param {string} label
 * @param {[string, ...Child[]][]} all Each an id, and what the tab shows.
 * @param {string} chosen
 * @param {(id: string) => void} onPick
 */
export function tabs(label, all, chosen, onPick) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = (all.findIndex(([id]) => id === chosen) + step + all.length) % all.length;
    /** @type {HTMLElement} */ (/** @type {Element} */ (event.currentTarget).children[next]).focus();
    onPick(all[next][0]);
  };
  const tab = (/** @type {[string, ...Child[]]} */ [id, ...content]) =>
    h("button", { role: "tab", "aria-selected": id === chosen, tabindex: id === chosen ? 0 : -1, onclick: () => onPick(id) }, content);
  return h(".tabs", { role: "tablist", "aria-label": label, onkeydown }, all.map(tab));
}
