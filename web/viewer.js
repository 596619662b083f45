// The viewer: one step of a recording is the whole state, and every panel is drawn from it.
import { readAddress, writeAddress } from "./address.js";
import { showBoard } from "./board.js";
import { Camera } from "./camera.js";
import { bindControls } from "./controls.js";
import { clamp, field, numeral, part } from "./dom.js";
import { Figure } from "./figure.js";
import { watchGestures } from "./gestures.js";
import { Outline } from "./outline.js";
import { markLines, showForm, showRejection, showSentence, showStack } from "./panels.js";
import { Player } from "./player.js";
import { Album, stepOf } from "./recording.js";
import { saveTree } from "./save.js";
import { TreeView } from "./tree.js";

/**
 * @import { Recording, Stretch } from "./recording.js"
 * @import { Action } from "./controls.js"
 */

/** A larger tree starts with its finished subtrees folded. */
const SMALL_TREE = 70;

/** @type {Recording} */
let recording;
/** @type {Outline} */
let outline;
/** @type {Camera} */
let camera;
/** @type {TreeView} */
let tree;
/** @type {Player} */
let player;
let [recursive, scrubbing, isLive, suspended] = [false, false, false, true];

function isLarge() {
  return !recording.complete || recording.steps[player.last].accepted > SMALL_TREE;
}

function renderTree() {
  tree.show(player.step);
  part("follow").setAttribute("aria-pressed", String(camera.mode === "follow"));
  part("whole").setAttribute("aria-pressed", String(camera.mode === "whole"));
}

/** It names only the settings that differ from those at the start. */
function renderAddress() {
  const differs = (/** @type {HTMLInputElement} */ box) =>
    box.checked === box.defaultChecked ? "" : box.checked ? "yes" : "no";
  const settings = {
    form: recursive ? "recursion" : "",
    rejected: differs(field("rejected")),
    fold: differs(field("fold-finished")),
    speed: player.speed === 2 ? "" : String(player.speed),
    theme: document.documentElement.dataset.theme ?? "",
  };
  if (!player.waiting)
    writeAddress({ step: String(player.step), ...settings }, player.playing || scrubbing);
}

function render() {
  const { step, playing, waiting } = player;
  const { top, sentence } = recording.steps[step];
  const { album } = camera.figure;
  showBoard(part("board"), album.pictureOf(top), album.pictureOf(top.parent));
  showRejection(top);
  showStack(recording, step, recursive);
  markLines(recording, step, recording.forms[Number(recursive)]);
  showSentence(recording, step, player.grows);
  renderTree();
  notify("");
  field("scrubber").max = String(player.last);
  field("scrubber").value = String(step);
  field("scrubber").setAttribute("aria-valuetext", `step ${step}: ${sentence}`);
  part("sentence").setAttribute("aria-live", playing || waiting ? "off" : "polite");
  part("play").setAttribute("aria-pressed", String(playing || waiting));
  renderAddress();
}

/** @param {boolean} wanted */
function setForm(wanted, step = player.step) {
  recursive = wanted;
  part("loop").setAttribute("aria-pressed", String(!recursive));
  part("recursion").setAttribute("aria-pressed", String(recursive));
  showForm(recording.forms[Number(recursive)]);
  if (step === player.step) render();
  else player.go(step);
}

function measure() {
  const { clientWidth, clientHeight } = part("tree-frame");
  [camera.width, camera.height] = [Math.max(clientWidth, 1), Math.max(clientHeight, 1)];
}

/** @param {URLSearchParams} address */
export function followAddress(address) {
  for (const [name, id] of Object.entries({ rejected: "rejected", fold: "fold-finished" }))
    field(id).checked = address.has(name) ? address.get(name) === "yes" : field(id).defaultChecked;
  outline.configure(field("rejected").checked, field("fold-finished").checked);
  field("speed").value = address.get("speed") ?? "2";
  field("speed").value ||= "2";
  player.speed = Number(field("speed").value);
  const theme = address.get("theme");
  if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
  setForm(address.get("form") === "recursion", Number.parseInt(address.get("step") ?? "", 10) || 0);
}

/** @param {() => void} change */
function onTree(change) {
  return () => {
    if (suspended) return;
    change();
    renderTree();
    notify("");
  };
}

/** @param {number} direction */
function changeSpeed(direction) {
  const menu = /** @type {HTMLSelectElement} */ (part("speed"));
  menu.selectedIndex = clamp(menu.selectedIndex + direction, 0, menu.length - 1);
  player.speed = Number(menu.value);
  renderAddress();
}

function topNode() {
  return recording.steps[player.step].top;
}

/** @param {number} direction */
function goToSibling(direction) {
  const siblings =
    topNode().parent?.children.filter(
      (node) => node.legal || outline.rejected || node === topNode(),
    ) ?? [];
  const sibling = siblings[siblings.indexOf(topNode()) + direction];
  if (sibling) player.go(sibling.born);
}

/** Folds the nearest node of the path that has something under it, or opens what hides the top. */
function toggleFold() {
  const path = [...outline.path];
  const hiding = path.find((node) => outline.isFolded(node));
  outline.toggle(
    hiding ?? path.findLast((node) => outline.below(node, player.step).nodes) ?? recording.nodes[0],
  );
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  writeAddress({ theme: dataset.theme });
}

/** @param {string} key */
function panByKey(key) {
  const along = (/** @type {string} */ way) => (key.endsWith(way) ? 80 : 0);
  camera.pan(along("Left") - along("Right"), along("Up") - along("Down"));
  renderTree();
}

function toggleHelp() {
  const help = /** @type {HTMLDialogElement} */ (part("help"));
  if (help.open) help.close();
  else help.showModal();
}

/** @param {string} text */
function notify(text) {
  const limit = `This search is longer than a page holds. Only its first ${numeral(player.last)} steps are recorded; try --depth.`;
  const cut = !recording.complete && !isLive;
  const notices = [text, recording.notice, cut ? limit : ""].filter(Boolean).join(" ");
  if (part("notice").textContent !== notices) part("notice").textContent = notices;
}

const ARROWS = ["Left", "Right", "Up", "Down"].map((way) => `Shift+Arrow${way}`);

/** @type {Action[]} */
const ON_A_RECORDING = [
  { keys: [" "], button: "play", summary: "Play or pause", act: () => player.toggle() },
  {
    keys: ["ArrowRight", "PageDown"],
    button: "forward",
    summary: "Step",
    act: () => player.go(player.step + 1),
  },
  {
    keys: ["ArrowLeft", "PageUp"],
    button: "back",
    summary: "Step back",
    act: () => player.go(player.step - 1),
  },
  { keys: ["n"], button: "next", summary: "Next solution or label", act: () => player.seek(1) },
  {
    keys: ["p"],
    button: "previous",
    summary: "Previous solution or label",
    act: () => player.seek(-1),
  },
  { keys: ["Home"], button: "first", summary: "First step", act: () => player.go(0) },
  { keys: ["End"], button: "last", summary: "Last step", act: () => player.goToEnd() },
  { keys: ["[", "]"], summary: "Slower, faster", act: (key) => changeSpeed(key === "]" ? 1 : -1) },
  {
    keys: ["ArrowUp"],
    summary: "Jump to the parent node",
    act: () => player.go(topNode().parent?.born ?? 0),
  },
  {
    keys: ["ArrowDown"],
    summary: "Jump to the first child",
    act: () =>
      player.go(
        topNode().children.find((node) => node.legal || outline.rejected)?.born ?? player.step,
      ),
  },
  {
    keys: [",", "."],
    summary: "Jump to the previous or next sibling",
    act: (key) => goToSibling(key === "." ? 1 : -1),
  },
  {
    keys: ["a"],
    summary: "Switch between the loop and the recursion",
    act: () => setForm(!recursive),
  },
  { keys: ["f"], summary: "Fold or open the current subtree", act: onTree(toggleFold) },
  {
    keys: ["d"],
    summary: "Fold all finished subtrees, or none",
    act: () => part("fold-finished").click(),
  },
  { keys: ["r"], summary: "Show or hide rejected tries", act: () => part("rejected").click() },
  { keys: ["+", "="], button: "zoom-in", summary: "Zoom in", act: onTree(() => camera.zoom(1.4)) },
  { keys: ["-"], button: "zoom-out", summary: "Zoom out", act: onTree(() => camera.zoom(1 / 1.4)) },
  { keys: ARROWS, summary: "Pan", act: panByKey },
  {
    keys: ["c"],
    button: "follow",
    summary: "Follow the current node",
    act: onTree(() => camera.follow()),
  },
  {
    keys: ["w"],
    button: "whole",
    summary: "Fit the whole tree",
    act: onTree(() => (camera.mode = "whole")),
  },
  {
    keys: ["s"],
    button: "save",
    summary: "Save the tree as SVG",
    act: () => notify(saveTree(camera.figure, player.step)),
  },
];

bindControls([
  ...ON_A_RECORDING.map((action) => ({
    ...action,
    act: (/** @type {string} */ key) => !suspended && action.act(key),
  })),
  { keys: ["t"], button: "theme", summary: "Light or dark", act: toggleTheme },
  { keys: ["?"], button: "show-help", summary: "These keys", act: toggleHelp },
]);

watchGestures(
  part("tree"),
  () => camera,
  renderTree,
  (x, y, fold) => {
    const node = tree.nodeAt(x, y);
    if (node && fold) onTree(() => outline.toggle(node))();
    else if (node) player.go(stepOf(node));
  },
);

const configure = onTree(() => {
  outline.configure(field("rejected").checked, field("fold-finished").checked);
  renderAddress();
});
part("rejected").addEventListener("change", configure);
part("fold-finished").addEventListener("change", configure);
part("scrubber").addEventListener("input", () => {
  scrubbing = true;
  player.go(field("scrubber").valueAsNumber);
  scrubbing = false;
});
part("speed").addEventListener("change", () => changeSpeed(0));
part("loop").addEventListener("click", () => setForm(false));
part("recursion").addEventListener("click", () => setForm(true));
part("stack").addEventListener("click", ({ target }) => {
  const step = target instanceof Element && target.closest("li")?.dataset.step;
  if (step) player.go(Number(step));
});
new ResizeObserver(onTree(measure)).observe(part("tree-frame"));

/**
 * Shows it in place of any other, at the step and with the settings of the address.
 * @param {Recording} shown
 * @param {(count: number) => Promise<Stretch | undefined>} [next] makes further steps
 */
export function showRecording(shown, next) {
  const supply = async (/** @type {number} */ count) => {
    const stretch = await next?.(count);
    if (stretch) shown.append(stretch);
    outline.refresh();
    return stretch !== undefined;
  };
  player?.close();
  setSuspended(false);
  [recording, isLive] = [shown, next !== undefined];
  player = new Player(recording, render, next && supply);
  outline = new Outline(recording, isLarge());
  camera = new Camera(new Figure(recording, new Album(recording), outline));
  tree = new TreeView(part("tree"), camera);
  field("rejected").defaultChecked = outline.rejected;
  field("fold-finished").defaultChecked = outline.foldsFinished;
  part("title").textContent = recording.title;
  part("key").textContent = recording.key;
  const boardless = recording.nodes.every((node) => !node.drawing[0]);
  document.body.classList.toggle("game", recording.players.length > 0);
  document.body.classList.toggle("boardless", boardless);
  measure();
  followAddress(readAddress());
}

/** @param {boolean} wanted */
function setSuspended(wanted) {
  suspended = wanted;
  document.body.classList.toggle("outdated", wanted);
  for (const panel of document.querySelectorAll("main, footer"))
    panel.toggleAttribute("inert", wanted);
}

/**
 * Until the next recording, the viewer takes no input and leaves the address alone.
 * @param {string} title of what is to come
 */
export function suspend(title) {
  player?.close();
  setSuspended(true);
  part("title").textContent = title;
  for (const id of ["tally", "notice"]) part(id).replaceChildren();
}
