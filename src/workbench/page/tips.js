// A chart's tips. The mark that is nearest to the pointer tells its figure, and the arrow keys go from mark to mark.

/** How far from a mark the pointer may be, in pixels. */
const REACH = 28;

const tip = Object.assign(document.createElement("div"), { className: "tip", popover: "manual", role: "status" });
/** @type {SVGElement | null} */
let current = null;

/** @param {EventTarget | null} target @returns {SVGElement[]} */
function marksAround(target) {
  const chart = target instanceof Element ? target.closest("[data-chart]") : null;
  return chart ? [.../** @type {NodeListOf<SVGElement>} */ (chart.querySelectorAll(".marks rect"))] : [];
}

/** @param {MouseEvent} event */
function nearest({ target, clientX: x, clientY: y }) {
  let [best, least] = [/** @type {SVGElement | null} */ (null), REACH];
  for (const mark of marksAround(target)) {
    const { left, right, top, bottom } = mark.getBoundingClientRect();
    const outside = Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    // Among marks that overlap, the one whose middle is nearest.
    const distance = outside + Math.hypot((left + right) / 2 - x, (top + bottom) / 2 - y) / 1000;
    if (distance < least) [best, least] = [mark, distance];
  }
  return best;
}

/** @param {SVGElement | null} mark */
function show(mark) {
  if (mark === current) return;
  current?.classList.remove("current");
  current?.closest("[data-chart]")?.classList.remove("opens");
  current = mark;
  tip.hidePopover();
  if (!mark) return;
  const opens = Boolean(mark.dataset.subject) && !mark.closest("dialog");
  mark.classList.add("current");
  mark.closest("[data-chart]")?.classList.toggle("opens", opens);
  const line = (/** @type {string} */ textContent, className = "") => Object.assign(document.createElement("div"), { textContent, className });
  tip.replaceChildren(...(mark.dataset.tip ?? "").split("\n").map((it) => line(it)), ...(opens ? [line("Click to open the matchup", "cue")] : []));
  tip.showPopover();
  const [box, { width, height }] = [mark.getBoundingClientRect(), tip.getBoundingClientRect()];
  tip.style.left = `${Math.max(8, Math.min(innerWidth - width - 8, (box.left + box.right - width) / 2))}px`;
  tip.style.top = `${box.top - height > 16 ? box.top - height - 8 : box.bottom + 8}px`;
}

/** A tip must not outlive its chart. */
export function dropStaleTip() {
  if (current && (!current.isConnected || current.closest(".stale"))) show(null);
}

/** @param {(subject: object) => void} open Opens a mark's matchup. */
export function watchCharts(open) {
  /** @param {SVGElement | null} mark */
  const choose = (mark) => {
    if (!mark?.dataset.subject || mark.closest("dialog")) return show(mark);
    show(null);
    open(JSON.parse(mark.dataset.subject));
  };
  document.body.append(tip);
  document.addEventListener("pointermove", (event) => show(nearest(event)));
  document.addEventListener("click", (event) => choose(nearest(event)));
  document.addEventListener("scroll", () => show(null), true);
  document.addEventListener("focusout", () => show(null));
  document.addEventListener("keydown", (event) => {
    const marks = marksAround(event.target);
    const at = current ? marks.indexOf(current) : -1;
    if (marks.length === 0) return;
    if (event.key === "Enter" && at >= 0) {
      event.preventDefault();
      return choose(current);
    }
    const inColumn = (/** @type {SVGElement} */ it) => it.getAttribute("x") === current?.getAttribute("x");
    const moves = {
      ArrowRight: () => marks[at + 1],
      ArrowLeft: () => marks[at - 1],
      ArrowDown: () => marks.slice(at + 1).find(inColumn),
      ArrowUp: () => marks.slice(0, at).findLast(inColumn),
    };
    const move = Object.entries(moves).find(([key]) => key === event.key)?.[1];
    if (!move) return;
    event.preventDefault();
    show(at < 0 ? marks[0] : (move() ?? current));
  });
}
