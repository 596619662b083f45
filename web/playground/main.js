// The playground: an editor beside the viewer. The search is watched in one worker, which starts
// again after each edit. Any other verb runs in a second.
import { flushAddress, readAddress, writeAddress } from "../address.js";
import { field, html, part } from "../dom.js";
import { Recording } from "../recording.js";
import { showRecording, suspend } from "../viewer.js";
import * as drafts from "./drafts.js";
import { Editor } from "./editor.js";
import { Job } from "./job.js";
import { Match } from "./match.js";
import { Squares } from "./squares.js";
import { GROUPS, SUBJECTS, isGame, splitArguments } from "./subjects.js";

/** @import { Subject } from "./subjects.js" */

/** In milliseconds: from the last edit to the new search. */
const SETTLING = 600;
const FIRST_STEPS = 3000;
const SECONDS_TO_THINK = "2";

const editor = new Editor(part("editor"), edited, restart);
const squares = new Squares(editor);
let { place, draft } = drafts.choose(readAddress());
let settling = 0;
/** @type {{ watch?: Job, other?: Job }} */
const jobs = {};

function subject() {
  return /** @type {Subject} */ (SUBJECTS.get(draft.subject));
}

function showActivity() {
  part("stop").setAttribute("aria-disabled", String(!jobs.watch?.busy && !jobs.other?.busy));
  document.body.classList.toggle("recording", jobs.watch?.busy ?? false);
}

/** @param {string} line */
function print(line) {
  const row = part("output").appendChild(html("div", {}, line));
  const number = Number(line.split(`${subject().file}:`)[1]?.match(/^\d+/));
  if (!number || !line.startsWith("backtrack:")) return;
  const button = html("button", {}, `Go to line ${number}`);
  button.addEventListener("click", () => editor.goTo(number));
  row.className = "error";
  row.append(" ", button);
  editor.markError(number, line.replace("backtrack: ", ""));
}

function clearAnswer() {
  jobs.other?.stop();
  jobs.other = undefined;
  for (const id of ["output", "status"]) part(id).replaceChildren();
  part("match").hidden = true;
}

/**
 * @param {"watch" | "other"} slot
 * @param {string} verb
 * @param {string[]} options
 */
function launch(slot, verb, ...options) {
  const { words, file } = subject();
  const command = [verb, ...words, ...splitArguments(draft.args), ...options];
  const job = new Job(print, showActivity);
  jobs[slot]?.stop();
  jobs[slot] = job;
  const started = job.start(command, { ...EXAMPLE_FILES, ...(file && { [file]: draft.text }) });
  return { job, started, command: `backtrack ${command.join(" ")}` };
}

/** The viewer keeps the last search, dimmed, until there is a new one. */
async function watch() {
  clearTimeout(settling);
  settling = 0;
  clearAnswer();
  editor.clearError();
  drafts.putInAddress(draft);
  suspend(subject().label);
  const { depth } = subject();
  const options = [
    ...(draft.remembers ? ["--remember"] : []),
    ...(depth && !draft.args.includes("--depth") ? ["--depth", String(depth)] : []),
  ];
  const { job, started } = launch("watch", "watch", ...options);
  const next = async (/** @type {number} */ count) => {
    const { reply } = await job.ask("record", count);
    return reply === undefined ? undefined : JSON.parse(reply);
  };
  const first = (await started).ended ? undefined : await next(FIRST_STEPS);
  if (!first?.steps.length) return;
  showRecording(new Recording(first), next);
}

function restart() {
  writeAddress({ step: "0" });
  watch();
}

function edited() {
  const remembers = field("remember").checked;
  draft = { ...draft, text: editor.text, args: field("args").value, remembers };
  drafts.save(place, draft);
  if (draft.subject === "queens") squares.show();
  part("unsaved").hidden = drafts.isSaved(place);
  restartSoon();
}

function restartSoon() {
  drafts.putInAddress();
  clearTimeout(settling);
  settling = window.setTimeout(restart, SETTLING);
}

function openDraft() {
  drafts.save(place, draft);
  showDraft();
}

function showDraft() {
  const { file } = subject();
  const links = drafts.linkPlaces().map((value, at) => {
    const label = SUBJECTS.get(drafts.load(value)?.subject ?? "")?.label;
    return html("option", { value }, `Link ${at + 1}: ${label}`);
  });
  part("links").replaceChildren(...links);
  part("links").hidden = !links.length;
  document.body.classList.toggle("game", isGame(draft.subject));
  field("remember").disabled = ["queens", "cover"].includes(draft.subject) && !draft.remembers;
  field("subject").value = place;
  field("args").value = draft.args;
  field("remember").checked = draft.remembers;
  editor.open(place, draft.text, file?.endsWith(".lua") ?? false);
  part("editor").hidden = !file;
  part("verb-check").hidden = !file?.endsWith(".lua");
  part("queens").hidden = draft.subject !== "queens";
  if (draft.subject === "queens") squares.show();
}

/** @param {string} verb */
async function run(verb) {
  if (settling) restart();
  clearAnswer();
  const draws = !subject().file?.endsWith(".lua");
  const options = { solve: draws ? ["--show"] : [], play: ["--think", SECONDS_TO_THINK] }[verb];
  const { job, started, command } = launch("other", verb, ...(options ?? []));
  const began = performance.now();
  part("output").append(html("div", { class: "command" }, `$ ${command}`));
  part("status").textContent = "Running…";
  const { ended, failed, stopped } = await started;
  if (job !== jobs.other || stopped) return;
  const seconds = ((performance.now() - began) / 1000).toFixed(2);
  part("status").textContent = !ended ? "" : failed ? "No answer." : `Done in ${seconds} s.`;
  if (!ended) await new Match(job).start();
}

function stop() {
  const busy = Object.values(jobs).filter((job) => job?.busy);
  if (!busy.length) return;
  for (const job of busy) job.stop();
  if (jobs.other?.ended) part("turn").textContent = "This game was stopped. Play starts another.";
  part("status").textContent = "Stopped before the end.";
}

async function copyLink() {
  if (settling) restart();
  flushAddress();
  part("status").textContent = !drafts.fitsALink(draft)
    ? "This text is too long for a link. Send it as a file."
    : ((await navigator.clipboard?.writeText(location.href).then(
        () => "The link is copied.",
        () => undefined,
      )) ?? "The address bar has the link.");
}

for (const [label, members] of Object.entries(GROUPS)) {
  const options = members.map(([value, member]) => html("option", { value }, member.label));
  part("links").before(html("optgroup", { label }, ...options));
}
part("subject").addEventListener("change", () => {
  place = field("subject").value;
  draft = drafts.load(place) ?? draft;
  openDraft();
  restart();
});
part("reset").addEventListener("click", () => {
  const first = drafts.original(draft.subject);
  field("args").value = first.args;
  field("remember").checked = first.remembers;
  editor.text = first.text;
  edited();
});
for (const id of ["args", "remember"]) part(id).addEventListener("input", edited);
for (const verb of ["count", "solve", "estimate", "check", "play"])
  part(`verb-${verb}`).addEventListener("click", () => run(verb));
part("verb-watch").addEventListener("click", restart);
part("stop").addEventListener("click", stop);
part("copy-link").addEventListener("click", copyLink);
part("licence-text").textContent = LICENCES;
drafts.watchOtherTabs((changed) => {
  if (changed !== place) return;
  draft = drafts.load(place) ?? draft;
  showDraft();
  restartSoon();
});
addEventListener("hashchange", () => {
  ({ place, draft } = drafts.choose(readAddress()));
  openDraft();
  watch();
});

openDraft();
watch();
