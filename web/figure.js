// How one node and one edge of the tree look, on the screen and in a saved figure.
import { boardSize, drawBoard, letterCount } from "./board.js";
import { clamp, shape, svg } from "./dom.js";
import { verdictAt, verdictWord } from "./recording.js";

/**
 * @import { Album, Recording, Try } from "./recording.js"
 * @import { Outline } from "./outline.js"
 */

export const LABEL_ROOM = 16;
export const CAPTION_ROOM = 18;
const COST_ROOM = 15;
const NAME_LETTERS = 20;
const SAMPLES = 200;
const BRIEF = new Intl.NumberFormat("en", { notation: "compact" });

/** @param {string} name */
function shortName(name) {
  const letters = [...name];
  return letters.length > NAME_LETTERS ? `${letters.slice(0, NAME_LETTERS).join("")}…` : name;
}

/**
 * An edge drops straight past the captions of its level, and only then turns.
 * @param {{ x: number, foot: number, turn: number }} from
 * @param {number} x
 * @param {number} y
 */
export function edgePath(from, x, y) {
  const [x0, foot, turn, middle, x1, y1] = [
    from.x,
    from.foot,
    from.turn,
    (from.turn + y) / 2,
    x,
    y,
  ].map((value) => Math.round(10 * value) / 10);
  return `M${x0} ${foot}V${turn}C${x0} ${middle} ${x1} ${middle} ${x1} ${y1}`;
}

export class Figure {
  /**
   * Every node gets one box, sized from a sample.
   * @param {Recording} recording
   * @param {Album} album
   * @param {Outline} outline
   */
  constructor(recording, album, outline) {
    this.recording = recording;
    this.album = album;
    this.outline = outline;
    const { nodes } = recording;
    let [width, height, letters] = [0, 0, 10];
    for (let at = 0; at < nodes.length; at += Math.ceil(nodes.length / SAMPLES)) {
      const size = boardSize(album.pictureOf(nodes[at]));
      [width, height] = [Math.max(width, size.width), Math.max(height, size.height)];
      letters = Math.max(
        letters,
        letterCount(shortName(nodes[at].name)),
        nodes[at].costs.length - 2,
      );
    }
    for (const player of recording.players)
      letters = Math.max(letters, 9 + letterCount(shortName(player)));
    const scale = clamp(64 / Math.max(height, 1), 0.05, width > 1.5 * height ? 1.4 : 2);
    this.width = Math.max(width * scale, 20);
    this.height = Math.max(height * scale, 20);
    this.slot = Math.max(this.width, 7 * letters) + 18;
    this.costRoom = nodes.some((node) => node.costs) ? COST_ROOM : 0;
    this.level = this.height + LABEL_ROOM + this.costRoom + CAPTION_ROOM + 22;
  }

  /**
   * @param {Try} node
   * @param {number} step
   */
  caption(node, step) {
    const verdict = verdictAt(node, step);
    const word = verdict === "rejected" ? "" : verdictWord(verdict);
    if (node.mover && (word === "good" || word === "bad"))
      return `${word} for ${shortName(node.mover)}`;
    if (node.pruned <= step && verdict !== "pruned") return `${word}, pruned`;
    if (word || !this.outline.isFolded(node)) return word;
    const { nodes, solutions } = this.outline.below(node, step);
    return nodes ? `+${BRIEF.format(nodes)}${solutions ? ` ★${BRIEF.format(solutions)}` : ""}` : "";
  }

  /**
   * Where the edges start that leave a node whose top is at x, y.
   * @param {Try} node
   * @param {number} step
   * @param {number} x
   * @param {number} y
   */
  outlet(node, step, x, y, scale = 1) {
    const turn = y + (this.height + this.costRoom + CAPTION_ROOM) * scale;
    const foot = y + (this.height + (node.costs ? this.costRoom : 0)) * scale;
    return { x, turn, foot: this.caption(node, step) ? turn : foot };
  }

  /**
   * The style of the edge into a node.
   * @param {Try} node
   * @param {number} step
   */
  edgeKind(node, step) {
    if (!node.legal) return "edge failed";
    const wins = verdictAt(node, step) === (node.mover === node.parent?.mover ? "good" : "bad");
    return wins || this.outline.below(node, step).solutions ? "edge winning" : "edge";
  }

  /** What stands behind the current node. */
  drawHalo() {
    const { width, height } = this;
    const box = { x: -width / 2 - 5, y: -4, width: width + 10, height: height + 9 };
    return svg("rect", { class: "halo", ...box, rx: 5 });
  }

  /**
   * The middle of its top is at the origin.
   * @param {Try} node
   * @param {number} step
   */
  drawNode(node, step) {
    const { width, height } = this;
    const verdict = verdictAt(node, step);
    const picture = this.album.pictureOf(node);
    const size = boardSize(picture);
    const scale = Math.min(width / Math.max(size.width, 1), height / Math.max(size.height, 1));
    const board = drawBoard(picture, this.album.pictureOf(node.parent), false);
    board.setAttribute("transform", `translate(${-width / 2} 0) scale(${scale})`);
    const box = { x: -width / 2, width, height };
    const made = svg("g", { class: `node ${verdict}`.trim(), "data-step": node.born });
    made.append(svg("title", {}, [node.record, verdict, node.reason].filter(Boolean).join(": ")));
    if (this.outline.isFolded(node) && this.outline.below(node, step).nodes)
      for (const style of ["dark", "frame"])
        made.append(svg("rect", { ...box, class: style, transform: "translate(4 4)" }));
    made.append(
      svg("rect", { ...box, class: "light" }),
      board,
      svg("rect", { ...box, class: "frame" }),
      svg("text", { class: "choice", y: -5 }, shortName(node.name)),
      svg("text", { class: "caption", y: height + this.costRoom + 16 }, this.caption(node, step)),
    );
    if (node.costs) made.append(svg("text", { class: "choice", y: height + 15 }, node.costs));
    if (verdict)
      made.append(
        shape(`badge-${verdict === "unsettled" ? "draw" : verdict}`, { x: width / 2 + 2, y: -3 }),
      );
    return made;
  }
}
