// A game against the solver. src/playground/play.c keeps the positions.
import { html, part } from "../dom.js";

/**
 * @import { Job } from "./job.js"
 * @typedef {object} Position
 * @property {string} figure in SVG
 * @property {string} news of the solver's move
 * @property {string} name of the player to move
 * @property {string} result once the game is over
 * @property {number} mover
 * @property {number} plies
 * @property {string[]} moves
 */

const [LOOK, SOLVER_MOVES, TAKE_BACK] = [-1, -2, -3];

export class Match {
  /** @type {Position | undefined} none after a failure */
  #now;
  #person = 0;
  /** @type {number[]} the plies at which the person has moved */
  #turns = [];
  #news = "";

  /** @param {Job} job */
  constructor(job) {
    this.job = job;
  }

  async start() {
    await this.#ask(LOOK);
    this.#person = this.#now?.mover ?? 0;
    this.#show();
  }

  /** @param {number} move */
  async #ask(move) {
    const { reply } = await this.job.ask("move", move);
    this.#now = reply === undefined ? undefined : JSON.parse(reply);
    this.#news = move === SOLVER_MOVES ? `${this.#news} ${this.#now?.news ?? ""}` : "";
  }

  async #letSolverReply() {
    while (this.#now?.moves.length && this.#now.mover !== this.#person) {
      this.#show();
      await this.#ask(SOLVER_MOVES);
    }
  }

  /** @param {number} move */
  async #play(move) {
    this.#turns.push(this.#now?.plies ?? 0);
    await this.#ask(move);
    await this.#letSolverReply();
  }

  async #changeSides() {
    [this.#person, this.#turns, this.#news] = [3 - this.#person, [], ""];
    await this.#letSolverReply();
  }

  async #takeBack() {
    const plies = this.#turns.pop() ?? Infinity;
    while (this.#now && this.#now.plies > plies) await this.#ask(TAKE_BACK);
  }

  /**
   * @param {string} label
   * @param {() => Promise<void>} act
   */
  #button(label, act) {
    const made = html("button", {}, label);
    made.addEventListener("click", async () => {
      if (this.job.busy) return;
      await act();
      this.#show();
      if (document.activeElement === document.body) part("match").querySelector("button")?.focus();
    });
    return made;
  }

  #show() {
    if (!this.#now || this.job.ended) return;
    const { figure, name, result, mover, moves } = this.#now;
    const waits = moves.length > 0 && mover !== this.#person;
    const turn = waits ? `${name} is thinking.` : `You are ${name}. Choose a move.`;
    const status = `${this.#news} ${result ? `The game is over: ${result}.` : turn}`.trim();
    const src = `data:image/svg+xml,${encodeURIComponent(figure)}`;
    const offered = moves.map((label, at) => this.#button(label, () => this.#play(at)));
    const others = [
      ...(this.#turns.length ? [this.#button("Take back", () => this.#takeBack())] : []),
      ...(moves.length ? [this.#button("Change sides", () => this.#changeSides())] : []),
    ];
    part("position-figure").replaceChildren(html("img", { src, alt: "The position" }));
    part("turn").textContent = status;
    part("moves").replaceChildren(...(waits ? [] : offered));
    part("match-actions").replaceChildren(...(waits ? [] : others));
    part("match").hidden = false;
  }
}
