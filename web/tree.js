// The growing tree on the screen. Only what is in view is drawn, and from afar a node is a dot, so
// the cost of a frame hardly depends on the size of the tree.
import { svg } from "./dom.js";
import { LABEL_ROOM, edgePath } from "./figure.js";
import { verdictAt } from "./recording.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Try } from "./recording.js"
 * @typedef {{ node: Try, x: number, y: number }} Sighting
 */

const LEAST_BOARD = 22;
const MOST_BOARDS = 400;
/** In pixels. Of like nodes that lie closer than this, only the first is drawn. */
const LEAST_GAP = 2;

export class TreeView {
  /** @type {Sighting[]} */
  #seen = [];
  /** @type {Map<Try, { key: string, element: SVGElement }>} */
  #drawn = new Map();
  /** @type {{ node: Try, place: number }[]} where the path lay in the last frame */
  #anchors = [];
  #lines = svg("g", {});
  #boards = svg("g", {});

  /**
   * @param {Element} frame
   * @param {Camera} camera
   */
  constructor(frame, camera) {
    this.frame = frame;
    this.camera = camera;
    this.figure = camera.figure;
    frame.replaceChildren(this.#lines, this.#boards);
  }

  /** @param {number} step */
  show(step) {
    const { camera, figure } = this;
    const { outline } = figure;
    const current = outline.update(figure.recording.steps[step].top);
    this.#holdStill();
    camera.aim(outline.places.get(current) ?? 0, current.depth);
    const paths = this.#survey(step);
    const near = figure.height * camera.scale >= Math.min(LEAST_BOARD, figure.height / 2);
    const detailed = near && this.#seen.length <= MOST_BOARDS;
    if (!detailed) this.#addDots(paths, step, current);
    this.#lines.replaceChildren(
      ...[...paths].map(([style, d]) => svg("path", { class: style, d })),
    );
    this.#lines.setAttribute("class", detailed ? "" : "afar");
    this.#placeBoards(detailed ? this.#seen : [], step, current);
  }

  /**
   * The node at a point of the screen.
   * @param {number} x
   * @param {number} y
   */
  nodeAt(x, y) {
    const { width, height } = this.figure;
    const { scale } = this.camera;
    const distance = (/** @type {Sighting} */ at) =>
      Math.max(
        Math.abs(x - at.x) - (width * scale) / 2,
        Math.abs(y - at.y - (height * scale) / 2) - (height * scale) / 2,
      );
    let [found] = this.#seen;
    for (const at of this.#seen) if (distance(at) < distance(found)) found = at;
    return found && distance(found) < 10 ? found.node : undefined;
  }

  /** When the layout changes, the deepest node that was on the path stays where it was. */
  #holdStill() {
    const { places, path } = this.figure.outline;
    const anchor = this.#anchors.findLast(({ node }) => places.has(node));
    if (anchor) this.camera.place += (places.get(anchor.node) ?? 0) - anchor.place;
    this.#anchors = [...path]
      .filter((node) => places.has(node))
      .map((node) => ({ node, place: places.get(node) ?? 0 }));
  }

  /**
   * Finds the nodes in view, and returns the edges by their style.
   * @param {number} step
   */
  #survey(step) {
    const { camera, figure } = this;
    const { places, path } = figure.outline;
    const { scale, slot, level, width, height } = camera;
    const paths = new Map(
      ["edge", "edge failed", "edge winning", "edge active"].map((style) => [style, ""]),
    );
    this.#seen = [];
    /** @type {Map<string, number[]>} by style and depth, how far right the last node lay */
    const reached = new Map([...paths.keys()].map((style) => [style, []]));
    for (const [node, place] of places) {
      if (node.born > step) break;
      const [x, y] = [camera.x(place), camera.y(node.depth)];
      const from = node.parent ? camera.x(places.get(node.parent) ?? 0) : x;
      const beside = Math.max(x, from) < -slot || Math.min(x, from) > width + slot;
      if (beside || y < -level || y > height + level) continue;
      const style = path.has(node) && node.legal ? "edge active" : figure.edgeKind(node, step);
      const last = reached.get(style) ?? [];
      if (x < last[node.depth] + LEAST_GAP && !path.has(node)) continue;
      last[node.depth] = x;
      if (x > -slot && x < width + slot) this.#seen.push({ node, x, y });
      if (!node.parent) continue;
      const outlet = figure.outlet(node.parent, step, from, y - level, scale);
      const d =
        slot > 8
          ? edgePath(outlet, x, y - LABEL_ROOM * scale)
          : `M${from | 0} ${outlet.foot | 0}L${x | 0} ${y | 0}`;
      paths.set(style, paths.get(style) + d);
    }
    return paths;
  }

  /**
   * A bad or rejected node is a square, and any other is round.
   * @param {Map<string, string>} paths
   * @param {number} step
   * @param {Try} current
   */
  #addDots(paths, step, current) {
    const middle = (this.figure.height * this.camera.scale) / 2;
    for (const style of ["", "rejected", "bad", "good", "solution", "best", "current"])
      paths.set(`dot ${style}`, "");
    for (const { node, x, y } of this.#seen) {
      const style = `dot ${node === current ? "current" : verdictAt(node, step)}`;
      paths.set(style, `${paths.get(style) ?? ""}M${x | 0} ${(y + middle) | 0}h0`);
    }
  }

  /**
   * @param {Try} node
   * @param {number} step
   */
  #drawBoard(node, step) {
    const { figure } = this;
    const { width, height } = figure;
    const element = figure.drawNode(node, step);
    element.prepend(figure.drawHalo());
    if (figure.outline.below(node, step).nodes) {
      const d = figure.outline.isFolded(node) ? "M-3.5 0h7M0-3.5v7" : "M-3.5 0h7";
      const place = { class: "fold", transform: `translate(${-width / 2} ${height})` };
      element.append(svg("g", place, svg("circle", { r: 7 }), svg("path", { d })));
    }
    return element;
  }

  /**
   * Boards that have not changed since the last frame are only moved.
   * @param {Sighting[]} seen
   * @param {number} step
   * @param {Try} current
   */
  #placeBoards(seen, step, current) {
    const { figure } = this;
    const old = this.#drawn;
    this.#drawn = new Map();
    for (const { node, x, y } of seen) {
      const parts = [
        figure.caption(node, step),
        figure.outline.isFolded(node),
        figure.outline.below(node, step).nodes > 0,
      ];
      const key = parts.join();
      const kept = old.get(node);
      const element =
        kept?.key === key ? kept.element : this.#boards.appendChild(this.#drawBoard(node, step));
      if (element === kept?.element) old.delete(node);
      element.setAttribute("transform", `translate(${x} ${y}) scale(${this.camera.scale})`);
      element.classList.toggle("current", node === current);
      this.#drawn.set(node, { key, element });
    }
    for (const { element } of old.values()) element.remove();
  }
}
