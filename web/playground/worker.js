// Runs one command of the engine. src/playground/playground.h describes the other side.

/** @import { Order, Message } from "./job.js" */

/**
 * @typedef {object} Engine
 * @property {(words: string[]) => void} callMain
 * @property {(argument: number) => number} _playground_record
 * @property {(argument: number) => number} _playground_move
 * @property {object} FS
 * @property {(name: string) => void} FS.mkdir
 * @property {(name: string) => void} FS.chdir
 * @property {(name: string) => void} FS.unlink
 * @property {(name: string) => { exists: boolean }} FS.analyzePath
 * @property {(name: string, text: string) => void} FS.writeFile
 * @property {(name: string, how: { encoding: "utf8" }) => string} FS.readFile
 */

const NEWLINE = 10;
const REPLY = "/reply";
/** A script may print without end. */
const MOST_LINES = 1000;
const LAST_LINES = 5;
const MOST_LETTERS = 20000;

/** @type {Engine} */
let engine;
let lines = 0;
/** @type {string[]} the answer or the error comes last */
let lastLines = [];

/** @param {Message} report */
function send(report) {
  if ("ended" in report) for (const line of lastLines.splice(0)) postMessage({ line });
  postMessage(report);
}

/** @param {string} line */
function print(line) {
  const cut = line.length > MOST_LETTERS ? `${line.slice(0, MOST_LETTERS)}… (cut short)` : line;
  if (++lines <= MOST_LINES) send({ line: cut });
  else if (lines === MOST_LINES + 1) send({ line: "… (only the last of further lines are shown)" });
  if (lines > MOST_LINES) lastLines = [...lastLines.slice(-LAST_LINES), cut];
}

/** @type {number[]} */
let bytes = [];

function endLine() {
  print(new TextDecoder().decode(Uint8Array.from(bytes)));
  bytes = [];
}

/** @param {number} byte */
function collect(byte) {
  if (byte === NEWLINE) endLine();
  else if (bytes.length <= 4 * MOST_LETTERS) bytes.push(byte);
}

/** @param {Extract<Order, { words: string[] }>} order */
async function start({ module, files, words }) {
  /** @type {number | undefined} */
  let status;
  engine = await createEngine({
    stdout: collect,
    stderr: collect,
    stdin: () => null,
    /** @type {(code: number, reason: unknown) => void} */
    quit(code, reason) {
      status = code;
      throw reason;
    },
    /** @type {(imports: WebAssembly.Imports, done: (made: WebAssembly.Instance) => void) => {}} */
    instantiateWasm: (imports, done) => WebAssembly.instantiate(module, imports).then(done),
  });
  engine.FS.mkdir("/work");
  engine.FS.chdir("/work");
  for (const [name, text] of Object.entries(files)) engine.FS.writeFile(name, text);
  engine.callMain(words);
  if (bytes.length) endLine();
  send({ ended: status !== undefined, failed: (status ?? 0) > 1 });
}

/** @param {Extract<Order, { request: string }>} order */
function answer({ request, argument }) {
  const failed = !engine[`_playground_${request}`](argument);
  const { FS } = engine;
  const reply = FS.analyzePath(REPLY).exists ? FS.readFile(REPLY, { encoding: "utf8" }) : undefined;
  if (reply !== undefined) FS.unlink(REPLY);
  send({ ended: failed, failed, reply });
}

addEventListener("message", async (/** @type {MessageEvent<Order>} */ { data }) => {
  try {
    await ("words" in data ? start(data) : answer(data));
  } catch (error) {
    send({ line: `backtrack: unfinished: the browser ended the run: ${error}` });
    send({ ended: true, failed: true });
  }
});
