// The URL's fragment holds the step and the settings, as in #step=57&form=recursion.
//
// Browsers refuse a page that rewrites its address very often. So while the search plays, a key is
// held or a slider is dragged, it is written twice a second, and at once when that ends.

const PAUSE = 500;
let [held, pending] = [false, 0];
let values = readAddress();

/** A bare number is a step. */
export function readAddress() {
  const text = location.hash.slice(1);
  return new URLSearchParams(/^\d+$/.test(text) ? { step: text } : text);
}

export function flushAddress() {
  clearTimeout(pending);
  pending = 0;
  const fragment = `#${values}`;
  if (fragment === (location.hash || "#step=0")) return;
  try {
    history.replaceState(null, "", fragment);
  } catch {
    // A sandboxed frame has no address of its own to change.
  }
}

/**
 * @param {Record<string, string>} changes an empty value takes its name out
 * @param {boolean} [often] more changes will follow at once
 */
export function writeAddress(changes, often) {
  for (const [name, value] of Object.entries(changes))
    if (value) values.set(name, value);
    else values.delete(name);
  if (often || held) pending ||= window.setTimeout(flushAddress, PAUSE);
  else flushAddress();
}

addEventListener("keydown", (event) => (held = event.repeat), true);
addEventListener("hashchange", () => (values = readAddress()));
for (const end of ["keyup", "pointerup", "change", "blur"])
  addEventListener(end, () => {
    held = false;
    if (pending) flushAddress();
  });
