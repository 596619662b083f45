// Which step is shown, and the clock that plays them.
import { clamp } from "./dom.js";

/** @import { Step } from "./recording.js" */

export class Player {
  step = 0;
  /** Steps a second. */
  speed = 2;
  playing = false;
  #frame = 0;

  /**
   * @param {Step[]} steps
   * @param {() => void} changed
   */
  constructor(steps, changed) {
    this.steps = steps;
    this.last = steps.length - 1;
    this.changed = changed;
  }

  /**
   * Also pauses.
   * @param {number} step
   */
  go(step) {
    cancelAnimationFrame(this.#frame);
    this.playing = false;
    this.step = clamp(step, 0, this.last);
    this.changed();
  }

  /**
   * To the nearest solution or label, or else to that end.
   * @param {1 | -1} direction
   */
  seek(direction) {
    let step = this.step + direction;
    while (step > 0 && step < this.last && !isLandmark(this.steps[step], step)) step += direction;
    this.go(step);
  }

  toggle() {
    if (this.playing) {
      this.go(this.step);
      return;
    }
    this.step = this.step === this.last ? 0 : this.step;
    this.playing = true;
    this.changed();
    let [then, owed] = [performance.now(), 0.5];
    const tick = (/** @type {number} */ now) => {
      owed += (clamp(now - then, 0, 250) * this.speed) / 1000;
      then = now;
      this.#frame = requestAnimationFrame(tick);
      if (owed < 1) return;
      this.step += Math.floor(owed);
      owed %= 1;
      if (this.step >= this.last) this.go(this.last);
      else this.changed();
    };
    this.#frame = requestAnimationFrame(tick);
  }
}

/**
 * @param {Step} step
 * @param {number} at its number
 */
function isLandmark({ top }, at) {
  return top.legal && top.judged === at;
}
