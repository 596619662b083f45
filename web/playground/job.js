// One command, in a worker of its own. Ending the worker stops anything that a script can do.

/**
 * @typedef {{ module: WebAssembly.Module, files: Record<string, string>, words: string[] }
 *   | { request: "record" | "move", argument: number }} Order
 * @typedef {{ ended: boolean, failed: boolean, stopped?: boolean, reply?: string }} Outcome
 * @typedef {{ line: string } | Outcome} Message
 */

/** @type {Outcome} */
const STOPPED = { ended: true, failed: false, stopped: true };

const workerAddress = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const packed = new Blob([Uint8Array.from(atob(ENGINE_BYTES), (letter) => letter.charCodeAt(0))]);
const compiled = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")))
  .arrayBuffer()
  .then((bytes) => WebAssembly.compile(bytes));

export class Job {
  ended = false;
  #worker = new Worker(workerAddress);
  /** @type {((outcome: Outcome) => void) | undefined} */
  #resolve;

  /**
   * @param {(line: string) => void} print
   * @param {() => void} changed is called when it becomes busy or idle
   */
  constructor(print, changed) {
    this.changed = changed;
    this.#worker.onmessage = (/** @type {MessageEvent<Message>} */ { data }) => {
      if (this.ended) return;
      if ("line" in data) print(data.line);
      else this.#settle(data);
    };
    this.#worker.onerror = (event) => {
      print(`backtrack: unfinished: the browser ended the run: ${event.message}`);
      this.#settle({ ended: true, failed: true });
    };
  }

  get busy() {
    return this.#resolve !== undefined;
  }

  /** @param {Outcome} outcome */
  #settle(outcome) {
    this.ended ||= outcome.ended;
    if (this.ended) this.#worker.terminate();
    this.#resolve?.(outcome);
    this.#resolve = undefined;
    this.changed();
  }

  /**
   * @param {Promise<Order> | Order} order
   * @returns {Promise<Outcome>}
   */
  async #send(order) {
    if (this.ended) return STOPPED;
    const outcome = new Promise((resolve) => (this.#resolve = resolve));
    this.changed();
    this.#worker.postMessage(await order);
    return outcome;
  }

  /**
   * `watch` and `play` do not end, but wait for requests.
   * @param {string[]} words
   * @param {Record<string, string>} files
   */
  start(words, files) {
    return this.#send(compiled.then((module) => ({ module, files, words })));
  }

  /**
   * @param {"record" | "move"} request
   * @param {number} argument
   */
  ask(request, argument) {
    return this.#send({ request, argument });
  }

  stop() {
    this.#settle(STOPPED);
  }
}
