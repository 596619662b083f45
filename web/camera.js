// Which part of the tree is in view. A node's place and depth become a point on the screen.
import { clamp } from "./dom.js";

/** @import { Figure } from "./figure.js" */

/** At this scale, a label is 11 pixels high. */
const READABLE = 0.85;
const LARGEST = 5;

export class Camera {
  /** The place and the depth at the middle of the view. */
  place = 0;
  depth = 0;
  scale = 1;
  width = 1;
  height = 1;
  /** @type {"follow" | "whole" | "free"} */
  mode = "follow";

  /** Whether the scale was set by hand. Following then keeps it. */
  zoomed = false;

  /** @param {Figure} figure */
  constructor(figure) {
    this.figure = figure;
  }

  /** Asked for again, it also goes back to the usual scale. */
  follow() {
    this.zoomed &&= this.mode === "free";
    this.mode = "follow";
  }

  get slot() {
    return this.figure.slot * this.scale;
  }

  /** Levels stay apart when a wide tree is shrunk. */
  get level() {
    const apart =
      this.scale < 0.3 ? Math.min(90, this.height / (this.figure.outline.height + 1.5)) : 0;
    return Math.max(this.figure.level * this.scale, apart);
  }

  /** @param {number} place */
  x(place) {
    return this.width / 2 + (place - this.place) * this.slot;
  }

  /**
   * Of a node's top.
   * @param {number} depth
   */
  y(depth) {
    return (
      this.height / 2 + (depth - this.depth) * this.level - (this.figure.height * this.scale) / 2
    );
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.mode = "free";
    this.place -= dx / this.slot;
    this.depth -= dy / this.level;
  }

  /**
   * Keeps one point of the screen still.
   * @param {number} factor
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const [dx, dy] = [x - this.width / 2, y - this.height / 2];
    const least = Math.min(0.1, this.scale, this.#fitting() / 2);
    const follows = this.mode === "follow";
    this.pan(-dx, -dy);
    this.scale = clamp(this.scale * factor, least, LARGEST);
    this.pan(dx, dy);
    this.zoomed = true;
    if (follows) this.mode = "follow";
  }

  #fitting() {
    const { slot, level, outline } = this.figure;
    return Math.min(
      this.width / ((outline.width + 1.3) * slot),
      this.height / ((outline.height + 1) * level),
    );
  }

  /**
   * Moves no more than it must to show a node, unless the view was set by hand.
   * @param {number} place
   * @param {number} depth
   */
  aim(place, depth) {
    const { outline, level } = this.figure;
    const { levels } = this.figure.recording;
    const unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    if (this.mode === "free") {
      this.place = clamp(this.place, -1, outline.width + 1);
      this.depth = clamp(this.depth, -1, outline.height + 1);
      return;
    }
    const fitting = outline.foldsFinished ? this.height / (levels * level) : this.#fitting();
    const readable = Math.max(fitting, READABLE, unit / 2);
    this.zoomed &&= this.mode === "follow";
    if (!this.zoomed)
      this.scale = Math.min(this.mode === "whole" ? this.#fitting() : readable, 1.6 * unit);
    this.place = keepInView(this.place, place, this.width / this.slot / 2, outline.width, true);
    const deepest = Math.max(
      outline.height,
      this.mode === "whole" || !outline.foldsFinished ? 0 : levels - 1,
    );
    this.depth = keepInView(this.depth, depth, this.height / this.level / 2, deepest, false);
  }
}

/**
 * The middle of a view along one axis, on which the tree runs from 0 to `extent`.
 * @param {number} middle
 * @param {number} wanted
 * @param {number} half of the view
 * @param {number} extent
 * @param {boolean} centred what to do with room to spare
 */
function keepInView(middle, wanted, half, extent, centred) {
  const [edge, slack] = [half - 0.5, Math.max(0, half - 1.2)];
  if (edge < 0.25) return wanted;
  if (extent <= 2 * edge) return centred ? extent / 2 : edge;
  return clamp(clamp(middle, wanted - slack, wanted + slack), edge, extent - edge);
}
