// The URL's fragment names a step and a form of the algorithm: #step=57&form=recursion.

/** A bare number is a step too. */
export function readAddress() {
  const text = location.hash.slice(1);
  const values = new URLSearchParams(text);
  const step = Number.parseInt(values.get("step") ?? text, 10);
  return { step: Number.isNaN(step) ? 0 : step, recursive: values.get("form") === "recursion" };
}

// Browsers refuse a page that rewrites its address very often.
const [BURST, PAUSE] = [30, 500];
let [allowance, refilled, pending] = [BURST, 0, 0];

/**
 * @param {number} step
 * @param {boolean} recursive
 */
export function writeAddress(step, recursive) {
  const now = performance.now();
  const fragment = `#step=${step}${recursive ? "&form=recursion" : ""}`;
  allowance = Math.min(BURST, allowance + (now - refilled) / PAUSE);
  refilled = now;
  clearTimeout(pending);
  if (fragment === (location.hash || "#step=0")) return;
  if (allowance < 1) {
    pending = setTimeout(writeAddress, PAUSE, step, recursive);
    return;
  }
  allowance--;
  try {
    history.replaceState(null, "", fragment);
  } catch {
    // A sandboxed frame has no address of its own to change.
  }
}
