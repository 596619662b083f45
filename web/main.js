// The page: one step is the whole state, and every panel is drawn from it.
import { readAddress, writeAddress } from "./address.js";
import { showBoard } from "./board.js";
import { Camera } from "./camera.js";
import { bindControls } from "./controls.js";
import { clamp, field, numeral, part } from "./dom.js";
import { Figure } from "./figure.js";
import { watchGestures } from "./gestures.js";
import { Outline } from "./outline.js";
import { markLines, showForm, showSentence, showStack } from "./panels.js";
import { Player } from "./player.js";
import { Album, readRecording } from "./recording.js";
import { saveTree } from "./save.js";
import { TreeView } from "./tree.js";

/** A larger tree starts with its finished subtrees folded. */
const SMALL_TREE = 70;

const recording = readRecording(JSON.parse(part("recording").textContent ?? ""));
const { steps, nodes, forms } = recording;
const isGame = recording.players.length > 0;
const album = new Album(recording);
const outline = new Outline(recording, steps[steps.length - 1].accepted > SMALL_TREE);
const figure = new Figure(recording, album, outline);
const camera = new Camera(figure, 1 + nodes.reduce((most, node) => Math.max(most, node.depth), 0));
const tree = new TreeView(part("tree"), camera);
const player = new Player(steps, render);
let recursive = false;

function renderTree() {
  tree.show(player.step);
  part("follow").setAttribute("aria-pressed", String(camera.mode === "follow"));
  part("whole").setAttribute("aria-pressed", String(camera.mode === "whole"));
}

function render() {
  const { step, playing } = player;
  const { top, sentence } = steps[step];
  showBoard(part("board"), album.pictureOf(top), album.pictureOf(top.parent));
  showStack(recording, step, recursive);
  markLines(recording, step, forms[Number(recursive)]);
  showSentence(recording, step);
  renderTree();
  field("scrubber").value = String(step);
  field("scrubber").setAttribute("aria-valuetext", `step ${step}: ${sentence}`);
  part("sentence").setAttribute("aria-live", playing ? "off" : "polite");
  part("play").setAttribute("aria-pressed", String(playing));
  writeAddress(step, recursive);
}

/** @param {boolean} wanted */
function setForm(wanted, step = player.step) {
  recursive = wanted;
  part("loop").setAttribute("aria-pressed", String(!recursive));
  part("recursion").setAttribute("aria-pressed", String(recursive));
  showForm(forms[Number(recursive)]);
  if (step === player.step) render();
  else player.go(step);
}

function measure() {
  const { clientWidth, clientHeight } = part("tree-frame");
  [camera.width, camera.height] = [Math.max(clientWidth, 1), Math.max(clientHeight, 1)];
}

function followAddress() {
  const address = readAddress();
  setForm(address.recursive, address.step);
}

/** @param {() => void} change */
function onTree(change) {
  return () => {
    change();
    renderTree();
  };
}

/** @param {number} direction */
function changeSpeed(direction) {
  const menu = /** @type {HTMLSelectElement} */ (part("speed"));
  menu.selectedIndex = clamp(menu.selectedIndex + direction, 0, menu.length - 1);
  player.speed = Number(menu.value);
}

function topNode() {
  return steps[player.step].top;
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
    hiding ?? path.findLast((node) => outline.below(node, player.step).nodes) ?? nodes[0],
  );
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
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
  const limit = `This search is longer than a page holds. Only its first ${numeral(player.last)} steps are recorded${isGame ? "; try a later --position" : ""}.`;
  part("notice").textContent = text || (recording.complete ? "" : limit);
}

const landmark = isGame ? "label" : "solution";
const ARROWS = ["Left", "Right", "Up", "Down"].map((way) => `Shift+Arrow${way}`);

bindControls([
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
  { keys: ["n"], button: "next", summary: `Next ${landmark}`, act: () => player.seek(1) },
  { keys: ["p"], button: "previous", summary: `Previous ${landmark}`, act: () => player.seek(-1) },
  { keys: ["Home"], button: "first", summary: "First step", act: () => player.go(0) },
  { keys: ["End"], button: "last", summary: "Last step", act: () => player.go(player.last) },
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
  ...(isGame
    ? []
    : [
        {
          keys: ["r"],
          summary: "Show or hide rejected tries",
          act: () => part("rejected").click(),
        },
      ]),
  { keys: ["+", "="], button: "zoom-in", summary: "Zoom in", act: onTree(() => camera.zoom(1.4)) },
  { keys: ["-"], button: "zoom-out", summary: "Zoom out", act: onTree(() => camera.zoom(1 / 1.4)) },
  { keys: ARROWS, summary: "Pan", act: panByKey },
  {
    keys: ["c"],
    button: "follow",
    summary: "Follow the current node",
    act: onTree(() => (camera.mode = "follow")),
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
    act: () => notify(saveTree(figure, player.step)),
  },
  { keys: ["t"], button: "theme", summary: "Light or dark", act: toggleTheme },
  { keys: ["?"], button: "show-help", summary: "These keys", act: toggleHelp },
]);

watchGestures(part("tree"), camera, renderTree, (x, y, fold) => {
  const node = tree.nodeAt(x, y);
  if (node && fold) onTree(() => outline.toggle(node))();
  else if (node) player.go(node.born);
});

const configure = onTree(() =>
  outline.configure(field("rejected").checked, field("fold-finished").checked),
);
field("rejected").checked = outline.rejected;
field("fold-finished").checked = outline.foldsFinished;
field("scrubber").max = String(player.last);
part("rejected").addEventListener("change", configure);
part("fold-finished").addEventListener("change", configure);
part("scrubber").addEventListener("input", () => player.go(field("scrubber").valueAsNumber));
part("speed").addEventListener("change", () => changeSpeed(0));
part("loop").addEventListener("click", () => setForm(false));
part("recursion").addEventListener("click", () => setForm(true));
part("stack").addEventListener("click", ({ target }) => {
  const step = target instanceof Element && target.closest("li")?.dataset.step;
  if (step) player.go(Number(step));
});
addEventListener("hashchange", followAddress);

part("title").textContent = recording.title;
document.body.classList.toggle("game", isGame);
document.body.classList.toggle(
  "boardless",
  nodes.every((node) => !node.drawing[0]),
);
notify("");
measure();
followAddress();
new ResizeObserver(onTree(measure)).observe(part("tree-frame"));
