// Reads what src/view/export/page.c recorded, and finds the tree in it.
//
// A step is a list of numbers: its role and its sentence, both as places in `texts`. A game's value
// adds its label. A solution, a prune and a recall add their verdict, the solution's cost and the
// best cost so far. The start and each try make a node, and add its name, its record, a mark, its
// costs and a drawing. The mark is the player to move in a game; otherwise 0 if the try is legal, or
// else one more than the depth of its conflict. A drawing is its rows, its columns (0 for lines of
// text), and pairs of a distance and a look for each cell that differs from the parent's.

/**
 * @typedef {[ground: string, ink: string, piece: string, text: number, attacked: number]} RawLook
 * @typedef {{ title: string, array: string, lines: [text: string, roles: string][] }} Form
 * @typedef {object} Raw
 * @property {string} title
 * @property {boolean} complete
 * @property {boolean} rejected whether the tree starts with the rejected tries shown
 * @property {string[]} players empty for a problem
 * @property {Form[]} forms the loop, and the recursion
 * @property {string[]} texts
 * @property {RawLook[]} looks
 * @property {number[][]} steps
 *
 * @typedef {object} Look
 * @property {string} ground
 * @property {string} ink
 * @property {string} piece
 * @property {string} text
 * @property {boolean} attacked
 * @typedef {{ rows: number, columns: number, lines: boolean, cells: Look[] }} Picture
 *
 * @typedef {object} Try
 * @property {Try | null} parent
 * @property {Try[]} children
 * @property {number} depth
 * @property {string} name
 * @property {string} record
 * @property {boolean} legal
 * @property {number} conflict a depth, or 0
 * @property {string} mover
 * @property {string} costs such as "cost 3, bound 5", or nothing
 * @property {string} verdict solution, best, pruned, remembered, rejected, good, bad, draw,
 *   unsettled or nothing
 * @property {number} born the step that makes it
 * @property {number} judged the step that gives its verdict
 * @property {number} pruned the step that prunes what is below it
 * @property {number} left the last step at or below it
 * @property {number[]} drawing
 *
 * @typedef {object} Step
 * @property {string} role
 * @property {string} sentence
 * @property {Try} top of the stack after it; the root if that is empty
 * @property {number} tries so far, like the next two
 * @property {number} accepted
 * @property {number} solutions
 * @property {string} best the best cost so far, or nothing
 *
 * @typedef {Omit<Raw, "steps" | "looks"> & { steps: Step[], looks: Look[], nodes: Try[] }} Recording
 */

/** @type {Look} */
const BLANK = { ground: "light", ink: "ink", piece: "", text: "", attacked: false };

/**
 * @param {Raw} raw
 * @param {number[]} numbers
 * @param {Try | null} parent
 * @param {number} born
 */
function readTry(raw, numbers, parent, born) {
  const [, , name, record, mark, costs] = numbers;
  const legal = raw.players.length > 0 || mark === 0;
  /** @type {Try} */
  const made = {
    parent,
    children: [],
    depth: parent ? parent.depth + 1 : 0,
    name: raw.texts[name],
    record: raw.texts[record],
    legal,
    conflict: legal ? 0 : mark - 1,
    mover: raw.players[mark - 1] ?? "",
    costs: raw.texts[costs],
    verdict: legal ? "" : "rejected",
    born,
    pruned: Infinity,
    judged: legal ? Infinity : born,
    left: raw.steps.length - 1,
    drawing: numbers.slice(6),
  };
  parent?.children.push(made);
  return made;
}

/**
 * A solution stays one when the branch under it is pruned.
 * @param {Raw} raw
 * @param {number[]} numbers
 * @param {Try} node
 * @param {number} step
 */
function judge(raw, [, , verdict, cost], node, step) {
  if (raw.texts[verdict] === "pruned") node.pruned = step;
  if (node.verdict) return;
  node.verdict = raw.texts[verdict];
  node.judged = step;
  const paid = raw.texts[cost];
  if (paid && !node.costs.startsWith(paid))
    node.costs = node.costs ? `${paid}, ${node.costs}` : paid;
}

/**
 * @param {Raw} raw
 * @returns {Recording}
 */
export function readRecording(raw) {
  const nodes = [readTry(raw, raw.steps[0], null, 0)];
  let [top] = nodes;
  let [accepted, solutions, best] = [0, 0, ""];
  const steps = raw.steps.map((numbers, at) => {
    const role = raw.texts[numbers[0]];
    if (top.parent && ["shift", "pop", "cutoff"].includes(role)) {
      top.left = at - 1;
      top = top.parent;
    }
    if (["first", "push", "shift"].includes(role)) {
      nodes.push((top = readTry(raw, numbers, top, at)));
      accepted += Number(top.legal);
    } else if (at && numbers.length > 2) {
      judge(raw, numbers, top, at);
      solutions += Number(role === "solution");
      best = raw.texts[numbers[4]] ?? "";
    }
    const sentence = raw.texts[numbers[1]];
    return { role, sentence, top, tries: nodes.length - 1, accepted, solutions, best };
  });
  const looks = raw.looks.map(([ground, ink, piece, text, attacked]) => {
    return { ground, ink, piece, text: raw.texts[text], attacked: attacked > 0 };
  });
  return { ...raw, steps, looks, nodes };
}

/**
 * From the root down to a node.
 * @param {Try} node
 */
export function pathTo(node) {
  const path = [node];
  for (let at = node.parent; at; at = at.parent) path.push(at);
  return path.reverse();
}

/**
 * @param {Try} node
 * @param {number} step
 */
export function verdictAt(node, step) {
  return node.judged <= step ? node.verdict : "";
}

/** @param {string} verdict */
export function verdictWord(verdict) {
  return verdict === "unsettled" ? "draw?" : verdict === "best" ? "new best" : verdict;
}

/**
 * Row 0 and column 0 are the labels.
 * @param {Picture} picture
 * @param {number} row
 * @param {number} column
 */
export function cellOf(picture, row, column) {
  const inside = row <= picture.rows && column <= picture.columns;
  return inside ? picture.cells[row * (picture.columns + 1) + column] : BLANK;
}

/**
 * @param {Look[]} looks
 * @param {Picture} earlier
 * @param {number[]} drawing
 * @returns {Picture}
 */
function redraw(looks, earlier, drawing) {
  const lines = drawing[0] > 0 && drawing[1] === 0;
  const [rows, columns] = [drawing[0], lines ? 1 : drawing[1]];
  const cells = [];
  for (let row = 0; row <= rows; row++)
    for (let column = 0; column <= columns; column++) cells.push(cellOf(earlier, row, column));
  for (let i = 2, at = 0; i < drawing.length; i += 2)
    cells[(at += drawing[i])] = looks[drawing[i + 1]];
  return { rows, columns, lines, cells };
}

const CELLS_KEPT = 4e6;

/** Works pictures out on demand, and keeps the latest. */
export class Album {
  /** @type {Map<Try, Picture>} */
  #known = new Map();
  #cells = 0;
  #looks;

  /** @param {Recording} recording */
  constructor(recording) {
    this.#looks = recording.looks;
  }

  /**
   * The root's parent has an empty picture.
   * @param {Try | null} node
   * @returns {Picture}
   */
  pictureOf(node) {
    const missing = [];
    for (; node && !this.#known.has(node); node = node.parent) missing.push(node);
    let picture = (node && this.#known.get(node)) ?? {
      rows: 0,
      columns: 0,
      lines: false,
      cells: [BLANK],
    };
    for (const next of missing.reverse()) {
      picture = redraw(this.#looks, picture, next.drawing);
      if ((this.#cells += picture.cells.length) > CELLS_KEPT) {
        this.#known.clear();
        this.#cells = 0;
      }
      this.#known.set(next, picture);
    }
    return picture;
  }
}
