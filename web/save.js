// Saves the tree, as far as it has grown and as it is folded, as a figure that stands alone.
import { letterCount } from "./board.js";
import { numeral, part, svg } from "./dom.js";
import { CAPTION_ROOM, LABEL_ROOM, edgePath } from "./figure.js";
import { tidyPlaces } from "./layout.js";

/** @import { Figure } from "./figure.js" */

const MARGIN = 24;
const MOST_SAVED = 20000;

/**
 * Returns what went wrong, if anything did.
 * @param {Figure} figure
 * @param {number} step
 */
export function saveTree(figure, step) {
  const { recording, outline, slot, level } = figure;
  const nodes = [...outline.places.keys()].filter((node) => node.born <= step);
  if (nodes.length > MOST_SAVED)
    return `A figure holds ${numeral(MOST_SAVED)} nodes. Fold some subtrees first.`;
  const numbers = new Map(nodes.map((node, at) => [node, at]));
  const parents = nodes.map((node) => (node.parent && numbers.get(node.parent)) ?? -1);
  const places = tidyPlaces(parents);
  const title = `${recording.title}, at step ${numeral(step)}`;
  const span = (Math.max(...places) + 1) * slot;
  const width = Math.ceil(Math.max(span, 7 * letterCount(title))) + 2 * MARGIN;
  const depth = Math.max(...nodes.map((node) => node.depth));
  const height =
    Math.ceil(depth * level + figure.height + figure.costRoom) + CAPTION_ROOM + 3 * MARGIN;
  const made = svg(
    "svg",
    { role: "img", width, height, viewBox: `0 0 ${width} ${height}` },
    svg("title", {}, title),
    svg("style", {}, part("figure-style").textContent ?? ""),
    ...[...part("pieces").children].map((shapes) => shapes.cloneNode(true)),
    svg("rect", { class: "paper", width, height }),
    svg("text", { class: "summary", x: width / 2, y: height - MARGIN + 6 }, title),
  );
  const ended = recording.complete && step === recording.steps.length - 1;
  const current = [...outline.path].findLast((node) => numbers.has(node));
  const xs = places.map((place) => (width - span + slot) / 2 + place * slot);
  for (const [at, node] of nodes.entries()) {
    const y = MARGIN + node.depth * level;
    if (node.parent) {
      const outlet = figure.outlet(node.parent, step, xs[parents[at]], y - level);
      const d = edgePath(outlet, xs[at], y - LABEL_ROOM);
      const active = !ended && outline.path.has(node) && node.legal;
      made.append(svg("path", { class: active ? "edge active" : figure.edgeKind(node, step), d }));
    }
    const drawn = made.appendChild(figure.drawNode(node, step));
    drawn.setAttribute("transform", `translate(${xs[at]} ${y})`);
    if (ended || node !== current) continue;
    drawn.classList.add("current");
    drawn.firstChild?.after(figure.drawHalo());
  }
  download(new XMLSerializer().serializeToString(made), `tree-step-${step}.svg`);
  return "";
}

/**
 * @param {string} text
 * @param {string} name
 */
function download(text, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
