// The stack, the pseudocode and the sentence.
import { html, numeral, part } from "./dom.js";
import { pathTo, verdictAt, verdictWord } from "./recording.js";

/** @import { Form, Recording, Try } from "./recording.js" */

const MOST_RECORDS = 200;

/**
 * In the recursion, a level is a call.
 * @param {Try} node
 * @param {Form} form
 * @param {boolean} recursive
 */
function recordText(node, form, recursive) {
  const [routine] = form.lines[0][0].split("(");
  if (!recursive) return node.record;
  return form.array
    ? `${routine}(${form.array}, ${node.depth}): j = ${node.name}`
    : `${routine}: ${node.record}`;
}

/**
 * A label is about the position that a move makes.
 * @param {string} note
 * @param {Try} node
 */
function noteText(note, node) {
  if (note === "good" || note === "bad") return `${note} for ${node.mover}`;
  return [node.costs, verdictWord(note)].filter(Boolean).join(" · ");
}

/**
 * @param {Try[]} stack
 * @param {Form} form
 * @param {number} size
 */
function arrayText(stack, form, size) {
  const filled = stack.filter((node) => node.legal).map((node) => node.name);
  return `${form.array} = [${Array.from({ length: size }, (_, at) => filled[at] ?? "·").join(" ")}]`;
}

/**
 * @param {Recording} recording
 * @param {number} step
 * @param {boolean} recursive
 */
export function showStack(recording, step, recursive) {
  const { top, role } = recording.steps[step];
  const form = recording.forms[Number(recursive)];
  const stack = pathTo(top).slice(1);
  const records = stack.slice(-MOST_RECORDS).map((node) => {
    const note =
      node === top ? verdictAt(node, step) : node.depth === top.conflict ? "conflict" : "";
    const text = html("span", {}, recordText(node, form, recursive));
    const attributes = { class: note, "data-step": node.born, title: node.record };
    return html("li", attributes, text, html("small", {}, noteText(note, node)));
  });
  if (stack.length > MOST_RECORDS)
    records.unshift(html("li", { class: "none" }, `${numeral(stack.length - MOST_RECORDS)} more`));
  if (!stack.length) records.push(html("li", { class: "none" }, "empty"));
  part("stack").replaceChildren(...records.reverse());
  part("stack-title").textContent = recursive ? "Calls" : "Stack";
  const filled = stack.length - Number(!top.legal);
  const drops = role === "pop" && filled > 0 && !recording.players.length;
  part("filled").textContent = form.array
    ? arrayText(stack, form, recording.nodes[0].drawing[0])
    : `filled = ${filled}${drops ? ` → ${filled - 1}` : ""}`;
}

/** @param {Form} form */
export function showForm(form) {
  part("form-title").textContent = form.title;
  part("code").replaceChildren(...form.lines.map(([text]) => html("li", {}, text)));
}

/**
 * The step's own line is current. A try also marks the line that judges it.
 * @param {Recording} recording
 * @param {number} step
 * @param {Form} form
 */
export function markLines({ steps }, step, form) {
  const { role, top } = steps[step];
  const verdict = step && top.born === step ? (top.legal ? "accept" : "reject") : "none";
  const unfills = role === "shift" && steps[step - 1].top.legal;
  for (const [at, line] of [...part("code").children].entries()) {
    const roles = form.lines[at][1].split(" ");
    const also = [verdict, unfills ? "unfill" : "none"].find((name) => roles.includes(name));
    line.className = roles.includes(role) ? "current" : (also ?? "");
    line.setAttribute("aria-current", roles.includes(role) ? "step" : "false");
  }
}

/**
 * A drawing may not show a try that has left its state as it was, so the board says so.
 * @param {Try} top
 */
export function showRejection({ legal, name, reason }) {
  part("rejection").textContent = legal ? "" : `✗ ${name}: ${reason || "the rules reject it"}`;
}

/**
 * @param {Recording} recording
 * @param {number} step
 * @param {boolean} grows whether more steps can be had
 */
export function showSentence({ steps, complete, players }, step, grows) {
  const { sentence, role, top, tries, solutions, best } = steps[step];
  const cut = !complete && !grows && step === steps.length - 1;
  part("sentence").textContent = cut
    ? `${sentence} The recording ends here, but the search goes on.`
    : sentence;
  part("sentence").className = role === "end" ? role : verdictAt(top, step);
  const tally = [`tries ${numeral(tries)}`];
  if (!players.length) tally.push(`solutions ${numeral(solutions)}`);
  if (best) tally.push(`best cost ${best}`);
  part("tally").textContent = tally.join(" · ");
  part("position").textContent =
    `step ${numeral(step)} of ${numeral(steps.length - 1)}${grows ? "+" : ""}`;
  part("board-title").textContent = top.mover ? `${top.mover} to move` : "Board";
}
