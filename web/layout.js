// A tidy layout in linear time. It is the one of src/view/export/layout.c, which explains it.

/** One node's place, with what is needed to find it. */
class Spot {
  /** @type {Spot[]} */
  children = [];
  /** @type {Spot | undefined} */
  thread;
  /** @type {Spot} */
  owner = this;
  place = 0;
  offset = 0;
  push = 0;
  taper = 0;

  /** @param {Spot | undefined} parent */
  constructor(parent) {
    this.parent = parent;
    this.rank = parent ? parent.children.push(this) - 1 : 0;
  }
}

/** A walk down one side of a forest. */
class Contour {
  offset = 0;

  /**
   * @param {Spot} at
   * @param {boolean} right
   */
  constructor(at, right) {
    this.at = at;
    this.right = right;
  }

  get below() {
    return this.at.children.at(this.right ? -1 : 0) ?? this.at.thread;
  }

  descend() {
    this.offset += this.at.offset;
    this.at = this.below ?? this.at;
  }

  /**
   * Goes on along a deeper contour, if this one has ended.
   * @param {Contour} deeper
   */
  join(deeper) {
    if (this.below || !deeper.below) return false;
    this.at.thread = deeper.below;
    this.at.offset = deeper.offset + deeper.at.offset - this.offset;
    return true;
  }
}

/**
 * @param {Spot} left
 * @param {Spot} right
 * @param {number} distance
 */
function pushApart(left, right, distance) {
  const share = distance / (right.rank - left.rank);
  left.taper += share;
  right.taper -= share;
  right.push += distance;
  right.place += distance;
  right.offset += distance;
}

/**
 * Returns the new `deepest`.
 * @param {Spot[]} siblings
 * @param {Spot} child
 * @param {Spot} deepest
 */
function clearElders(siblings, child, deepest) {
  const [farLeft, left] = [
    new Contour(siblings[0], false),
    new Contour(siblings[child.rank - 1], true),
  ];
  const [right, farRight] = [new Contour(child, false), new Contour(child, true)];
  while (left.below && right.below) {
    for (const side of [farLeft, left, right, farRight]) side.descend();
    farRight.at.owner = child;
    const overlap = left.at.place + left.offset + 1 - right.at.place - right.offset;
    if (overlap <= 0) continue;
    pushApart(left.at.owner.parent === child.parent ? left.at.owner : deepest, child, overlap);
    right.offset += overlap;
    farRight.offset += overlap;
  }
  farRight.join(left);
  return farLeft.join(right) ? child : deepest;
}

/** @param {Spot} parent */
function arrangeChildren(parent) {
  const { children } = parent;
  let [deepest] = children;
  for (const child of children.slice(1)) {
    const place = children[child.rank - 1].place + 1;
    child.offset = place - child.place;
    child.place = place;
    deepest = clearElders(children, child, deepest);
  }
  for (let rank = children.length - 1, push = 0, taper = 0; rank >= 0; rank--) {
    const child = children[rank];
    child.place += push;
    child.offset += push;
    taper += child.taper;
    push += child.push + taper;
  }
  parent.place = (children[0].place + children[children.length - 1].place) / 2;
}

/**
 * @param {number[]} parents of each node, in the order of the search; the root's is -1
 * @returns {number[]} each node's place across the page, from 0
 */
export function tidyPlaces(parents) {
  /** @type {Spot[]} */
  const spots = [];
  for (const parent of parents) spots.push(new Spot(spots[parent]));
  for (let at = spots.length - 1; at >= 0; at--)
    if (spots[at].children.length) arrangeChildren(spots[at]);
  let least = Infinity;
  for (const spot of spots) {
    spot.place += spot.parent?.offset ?? 0;
    spot.offset += spot.parent?.offset ?? 0;
    least = Math.min(least, spot.place);
  }
  return spots.map((spot) => spot.place - least);
}
