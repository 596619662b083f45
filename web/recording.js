// Reads what src/view/export/recorder.c wrote, and finds the tree in it. It comes in stretches. Each
// has the next steps, and the texts and looks that are new. The first also describes the subject.
//
// A step is a list of numbers: its role and its sentence, both as places in `texts`. A game's value
// adds its label. A solution, a prune and a recall add their verdict, the solution's cost and the
// best cost so far. The start and each try make a node, and add its name, its record, a mark, its
// costs, the reason for a rejection, and a drawing.
//
// The mark is the player to move in a game; otherwise 0 if the try is legal, or
// else one more than the depth of its conflict. A drawing is its rows, its columns (0 for lines of
// text), and pairs of a distance and a look for each cell that differs from the parent's.

/**
 * @typedef {[ground: string, ink: string, piece: string, text: number, attacked: number]} RawLook
 * @typedef {{ title: string, array: string, lines: [text: string, roles: string][] }} Form
 * @typedef {object} Subject
 * @property {string} title
 * @property {string} key how to read a drawing, or nothing
 * @property {string} notice
 * @property {boolean} rejected whether the tree starts with the rejected tries shown
 * @property {string[]} players empty for a problem
 * @property {Form[]} forms the loop, and the recursion
 * @typedef {{ steps: number[][], texts: string[], looks: RawLook[], complete: boolean }} Stretch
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
 * @property {string} reason for a rejection, or nothing
 * @property {string} verdict solution, best, pruned, remembered, rejected, good, bad, draw,
 *   unsettled or nothing
 * @property {number} born the step that makes it
 * @property {number} judged the step that gives its verdict
 * @property {number} pruned the step that prunes what is below it
 * @property {number} left the last step at or below it; Infinity until that is known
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
 */

/** @type {Look} */
const BLANK = { ground: "light", ink: "ink", piece: "", text: "", attacked: false };

/**
 * @param {Recording} recording
 * @param {number[]} numbers
 * @param {Try | null} parent
 * @param {number} born
 */
function readTry(recording, numbers, parent, born) {
  const [, , name, record, mark, costs, reason] = numbers;
  const legal = recording.players.length > 0 || mark === 0;
  /** @type {Try} */
  const made = {
    parent,
    children: [],
    depth: parent ? parent.depth + 1 : 0,
    name: recording.texts[name],
    record: recording.texts[record],
    legal,
    conflict: legal ? 0 : mark - 1,
    mover: recording.players[mark - 1] ?? "",
    costs: recording.texts[costs],
    reason: recording.texts[reason],
    verdict: legal ? "" : "rejected",
    born,
    pruned: Infinity,
    judged: legal ? Infinity : born,
    left: Infinity,
    drawing: numbers.slice(7),
  };
  parent?.children.push(made);
  return made;
}

/**
 * A solution stays one when the branch under it is pruned.
 * @param {Recording} recording
 * @param {number[]} numbers
 * @param {Try} node
 * @param {number} step
 */
function judge(recording, [, , verdict, cost], node, step) {
  if (recording.texts[verdict] === "pruned") node.pruned = step;
  if (node.verdict) return;
  node.verdict = recording.texts[verdict];
  node.judged = step;
  const paid = recording.texts[cost];
  if (paid && !node.costs.startsWith(paid))
    node.costs = node.costs ? `${paid}, ${node.costs}` : paid;
}

export class Recording {
  /** @type {Step[]} */
  steps = [];
  /** @type {Try[]} */
  nodes = [];
  /** @type {string[]} */
  texts = [];
  /** @type {Look[]} */
  looks = [];
  levels = 1;
  complete = false;

  /** @param {Subject & Stretch} first */
  constructor(first) {
    this.title = first.title;
    this.key = first.key;
    this.notice = first.notice;
    this.rejected = first.rejected;
    this.players = first.players;
    this.forms = first.forms;
    this.append(first);
  }

  /** @param {Stretch} stretch */
  append({ steps, texts, looks, complete }) {
    for (const text of texts) this.texts.push(text);
    for (const [ground, ink, piece, text, attacked] of looks)
      this.looks.push({ ground, ink, piece, text: this.texts[text], attacked: attacked > 0 });
    for (const numbers of steps) this.steps.push(this.#readStep(numbers));
    this.complete = complete;
  }

  /**
   * @param {number[]} numbers
   * @returns {Step}
   */
  #readStep(numbers) {
    const at = this.steps.length;
    const [role, sentence] = [this.texts[numbers[0]], this.texts[numbers[1]]];
    if (!at) this.nodes.push(readTry(this, numbers, null, 0));
    const first = { top: this.nodes[0], accepted: 0, solutions: 0, best: "" };
    let { top, accepted, solutions, best } = this.steps.at(-1) ?? first;
    if (top.parent && ["shift", "pop", "cutoff"].includes(role)) {
      top.left = at - 1;
      top = top.parent;
    }
    if (["first", "push", "shift"].includes(role)) {
      this.nodes.push((top = readTry(this, numbers, top, at)));
      this.levels = Math.max(this.levels, top.depth + 1);
      accepted += Number(top.legal);
    } else if (at && numbers.length > 2) {
      judge(this, numbers, top, at);
      solutions += Number(role === "solution");
      best = this.texts[numbers[4]] ?? "";
    }
    return { role, sentence, top, tries: this.nodes.length - 1, accepted, solutions, best };
  }
}

/**
 * The step that a click on a node leads to.
 * @param {Try} node
 */
export function stepOf(node) {
  return node.verdict === "solution" || node.verdict === "best" ? node.judged : node.born;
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
