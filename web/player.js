// Which step is shown, and the clock that plays them. It asks for more steps as it nears the last.
import { clamp } from "./dom.js";

/**
 * @import { Recording, Step } from "./recording.js"
 * @typedef {(count: number) => Promise<boolean>} Supply adds about that many steps, if it can
 */

/** So many steps are kept ready, and one key goes no further than so many into the unknown. */
const [AHEAD, LEAP] = [1000, 100000];

export class Player {
  step = 0;
  /** Steps a second. */
  speed = 2;
  playing = false;
  /** Whether it waits for the steps that it was sent to. */
  waiting = false;
  #frame = 0;
  #journeys = 0;
  /** @type {Promise<void> | undefined} */
  #request;

  /**
   * @param {Recording} recording
   * @param {() => void} changed
   * @param {Supply} [supply]
   */
  constructor(recording, changed, supply) {
    this.recording = recording;
    this.changed = changed;
    this.supply = supply;
  }

  get last() {
    return this.recording.steps.length - 1;
  }

  get grows() {
    return this.supply !== undefined && !this.recording.complete;
  }

  close() {
    cancelAnimationFrame(this.#frame);
    this.#journeys++;
    this.supply = undefined;
    this.changed = () => {};
  }

  /** @param {number} count */
  #fetch(count) {
    this.#request ??= this.supply?.(clamp(count, AHEAD, LEAP)).then((more) => {
      this.#request = undefined;
      if (!more) this.supply = undefined;
      this.changed();
    });
    return this.#request;
  }

  /** @param {number} step */
  #show(step) {
    this.step = clamp(step, 0, this.last);
    if (this.grows && !this.waiting && this.last - this.step < AHEAD) this.#fetch(2 * AHEAD);
    this.changed();
  }

  /**
   * Also pauses. It stops early at a step that `arrived` accepts, or if it is sent elsewhere.
   * @param {number} step
   * @param {(step: number) => boolean} [arrived]
   */
  async go(step, arrived) {
    cancelAnimationFrame(this.#frame);
    this.playing = false;
    const journey = ++this.#journeys;
    for (let at = this.step; journey === this.#journeys;) {
      const reach = clamp(step, 0, this.last);
      let found = false;
      while (arrived && at !== reach && !found) found = arrived((at += Math.sign(reach - at)));
      this.waiting = !found && step > this.last && this.grows;
      this.#show(found ? at : reach);
      if (!this.waiting) return;
      await this.#fetch(arrived ? this.last : step - this.last + AHEAD);
    }
  }

  goToEnd() {
    this.go(this.last + LEAP);
  }

  /**
   * To the nearest solution or label, or else to that end.
   * @param {1 | -1} direction
   */
  seek(direction) {
    const { steps } = this.recording;
    this.go(direction > 0 ? this.last + LEAP : 0, (step) => isLandmark(steps[step], step));
  }

  toggle() {
    if (this.playing || this.waiting) {
      this.go(this.step);
      return;
    }
    this.playing = true;
    this.#show(this.step === this.last && !this.grows ? 0 : this.step);
    let [then, owed] = [performance.now(), 0.5];
    const tick = (/** @type {number} */ now) => {
      owed += (clamp(now - then, 0, 250) * this.speed) / 1000;
      then = now;
      this.#frame = requestAnimationFrame(tick);
      if (owed < 1) return;
      const step = this.step + Math.floor(owed);
      owed %= 1;
      if (step >= this.last && !this.grows) this.go(this.last);
      else this.#show(step);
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
