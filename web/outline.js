// Which nodes the tree shows, and where. Nodes that are yet to come have their places kept, so that
// the tree stays still while it grows.
import { tidyPlaces } from "./layout.js";
import { pathTo } from "./recording.js";

/** @import { Recording, Try } from "./recording.js" */

/** A subtree this small is not worth folding. */
const TWIG = 3;

export class Outline {
  /** @type {Map<Try, number>} each node's place, in the order of the search */
  places = new Map();
  /** @type {Set<Try>} from the root to the top of the stack */
  path = new Set();
  width = 0;
  height = 0;

  /** @type {Map<Try, boolean>} folded or opened by hand */
  #chosen = new Map();
  /** @type {Try | undefined} the deepest open node of the path, when the places were found */
  #laidFor;

  /**
   * @param {Recording} recording
   * @param {boolean} foldsFinished
   */
  constructor(recording, foldsFinished) {
    this.steps = recording.steps;
    this.root = recording.nodes[0];
    this.rejected = recording.rejected;
    this.foldsFinished = foldsFinished;
  }

  /**
   * What has been found under a node by this step.
   * @param {Try} node
   * @param {number} step
   */
  below(node, step) {
    const first = this.steps[node.born];
    const last = this.steps[Math.min(step, node.left, this.steps.length - 1)];
    const nodes = this.rejected ? last.tries - first.tries : last.accepted - first.accepted;
    return { nodes, solutions: last.solutions - first.solutions };
  }

  /** @param {Try} node */
  isFolded(node) {
    const idle = this.foldsFinished && !this.path.has(node);
    return this.#chosen.get(node) ?? (idle && this.below(node, node.left).nodes > TWIG);
  }

  /** @param {Try} node */
  toggle(node) {
    this.#chosen.set(node, !this.isFolded(node));
    this.#laidFor = undefined;
  }

  /**
   * @param {boolean} rejected
   * @param {boolean} foldsFinished
   */
  configure(rejected, foldsFinished) {
    if (foldsFinished !== this.foldsFinished) this.#chosen.clear();
    this.rejected = rejected;
    this.foldsFinished = foldsFinished;
    this.#laidFor = undefined;
  }

  /** The recording has grown. */
  refresh() {
    this.#laidFor = undefined;
  }

  /**
   * Returns the node that stands for the top of the stack, which may be hidden.
   * @param {Try} top
   */
  update(top) {
    const path = pathTo(top);
    this.path = new Set(path);
    const open = !this.foldsFinished ? this.root : top.legal ? top : (top.parent ?? top);
    if (open !== this.#laidFor) this.#lay();
    this.#laidFor = open;
    return path.findLast((node) => this.places.has(node)) ?? this.root;
  }

  #lay() {
    /** @type {[Try[], number[]]} */
    const [nodes, parents] = [[], []];
    const waiting = [{ node: this.root, parent: -1 }];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const parent = nodes.push(next.node) - 1;
      parents.push(next.parent);
      if (this.isFolded(next.node)) continue;
      for (const node of next.node.children.toReversed())
        if (node.legal || this.rejected) waiting.push({ node, parent });
    }
    const places = tidyPlaces(parents);
    this.places = new Map(nodes.map((node, at) => [node, places[at]]));
    this.width = places.reduce((most, place) => Math.max(most, place));
    this.height = nodes.reduce((most, node) => Math.max(most, node.depth), 0);
  }
}
