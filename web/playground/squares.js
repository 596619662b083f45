// A board of queens to click. It shows the editor's text, if that is a plain grid, and edits it.
import { clamp, field, html, part } from "../dom.js";
import { emptyBoard } from "./subjects.js";

/** @import { Editor } from "./editor.js" */

const LARGEST = 32;

/** @type {Record<string, { next: string, word: string, sign: string }>} */
const MARKS = {
  ".": { next: "Q", word: "free", sign: "" },
  Q: { next: "#", word: "a queen", sign: "♛" },
  "#": { next: ".", word: "blocked", sign: "" },
};
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {string} text */
function readGrid(text) {
  const rows = text
    .trim()
    .split("\n", LARGEST + 1)
    .map((row) => [...row.replaceAll(" ", "")]);
  const fits = (/** @type {string[]} */ row) =>
    row.length === rows.length && row.every((mark) => mark in MARKS);
  return rows.length <= LARGEST && rows.every(fits) ? rows : [];
}

export class Squares {
  /** @type {string[][]} */
  #grid = [];
  /** The one square that Tab reaches. The arrows move it. */
  #chosen = 0;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    const board = part("squares");
    board.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement) this.#change([...board.children].indexOf(target));
    });
    board.addEventListener("keydown", (event) => this.#move(event));
    part("size").addEventListener("change", () => this.#resize(field("size").valueAsNumber));
  }

  /** @param {string[][]} grid */
  #write(grid) {
    this.editor.text = grid.map((row) => `${row.join(" ")}\n`).join("");
  }

  /** @param {number} at */
  #change(at) {
    const size = this.#grid.length;
    const row = this.#grid[Math.floor(at / size)];
    row[at % size] = MARKS[row[at % size]].next;
    this.#chosen = at;
    this.#write(this.#grid);
  }

  /** @param {number} wanted */
  #resize(wanted) {
    const empty = readGrid(emptyBoard(clamp(Math.round(wanted) || 1, 1, LARGEST)));
    this.#write(empty.map((row, r) => row.map((free, c) => this.#grid[r]?.[c] ?? free)));
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [size, [down, right]] = [this.#grid.length, ARROWS[event.key]];
    const row = clamp(Math.floor(this.#chosen / size) + down, 0, size - 1);
    this.#chosen = row * size + clamp((this.#chosen % size) + right, 0, size - 1);
    this.show();
    /** @type {HTMLElement} */ (part("squares").children[this.#chosen]).focus();
  }

  show() {
    const board = part("squares");
    const marks = (this.#grid = readGrid(this.editor.text)).flat();
    const size = this.#grid.length;
    if (board.children.length !== marks.length) {
      board.replaceChildren(...marks.map(() => html("button", {})));
      this.#chosen = 0;
    }
    board.style.setProperty("--size", String(size));
    field("size").disabled = !size && this.editor.text.trim() !== "";
    field("size").value = size ? String(size) : "";
    for (const [at, mark] of marks.entries()) {
      const [square, row, column] = [board.children[at], Math.floor(at / size), at % size];
      square.textContent = MARKS[mark].sign;
      square.className = mark === "#" ? "shut" : (row + column) % 2 ? "odd" : "";
      square.setAttribute("tabindex", at === this.#chosen ? "0" : "-1");
      square.setAttribute(
        "aria-label",
        `row ${row + 1}, column ${column + 1}: ${MARKS[mark].word}`,
      );
    }
  }
}
