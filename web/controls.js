// Ties each action to its keys and its button, and lists them all as help.
import { html, pageScrolls, part } from "./dom.js";

/**
 * @typedef {object} Action
 * @property {string[]} keys as KeyboardEvent names them; an arrow may follow "Shift+"
 * @property {string} [button] an element's id
 * @property {string} summary
 * @property {(key: string) => void} act
 */

/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

/** @param {string} key */
function keyName(key) {
  return key.replace(/Arrow\w+| /, (name) => KEY_NAMES[name]);
}

/**
 * Whether the focused control, or a page that scrolls, has its own use for a key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  if (document.querySelector("dialog[open]")) return key !== "?";
  if (target instanceof Element && target.closest("aside")) return true;
  const moves = ["ArrowUp", "ArrowDown"].includes(key);
  if (target instanceof HTMLSelectElement) return moves;
  if (moves && pageScrolls()) return true;
  if (target instanceof HTMLInputElement && target.type === "range") return false;
  return key === " " && (target instanceof HTMLButtonElement || target instanceof HTMLInputElement);
}

/** @param {Action[]} actions */
export function bindControls(actions) {
  for (const { keys, button, summary, act } of actions) {
    const names = keys.map((key) => html("kbd", {}, keyName(key)));
    part("keys").append(html("dt", {}, ...names), html("dd", {}, summary));
    if (!button) continue;
    part(button).title = `${summary} (${keyName(keys[0])})`;
    part(button).addEventListener("click", () => act(keys[0]));
    if (!part(button).textContent?.match(/\w/)) part(button).setAttribute("aria-label", summary);
  }
  document.addEventListener("keydown", (event) => {
    const key =
      event.key.length === 1
        ? event.key.toLowerCase()
        : (event.shiftKey ? "Shift+" : "") + event.key;
    const action = actions.find(({ keys }) => keys.includes(key));
    if (!action || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
    event.preventDefault();
    action.act(key);
  });
  // After a click, Space should play, and not press that button again.
  document.addEventListener("click", ({ detail, target }) => {
    if (target instanceof Element && target.closest("aside") && !target.closest(".verbs")) return;
    const control =
      target instanceof Element &&
      target.closest("button, label")?.parentElement?.querySelector(":focus");
    if (detail && control instanceof HTMLElement) control.blur();
  });
}
