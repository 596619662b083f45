// The mouse and fingers on the tree: drag to pan, wheel or pinch to zoom, and click. Where the page
// scrolls, the wheel and a finger that goes up or down are left to it.
import { pageScrolls } from "./dom.js";

/** @import { Camera } from "./camera.js" */

const SLOP = 5;

/**
 * @param {HTMLElement} frame
 * @param {() => Camera} cameraNow
 * @param {() => void} moved
 * @param {(x: number, y: number, fold: boolean) => void} clicked
 */
export function watchGestures(frame, cameraNow, moved, clicked) {
  /** @type {Map<number, { x: number, y: number }>} */
  const pointers = new Map();
  let [dragging, fold] = [false, false];

  const pointOf = (/** @type {MouseEvent} */ event) => {
    const { left, top } = frame.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  frame.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    pointers.set(event.pointerId, pointOf(event));
    dragging = pointers.size > 1;
    fold =
      event.shiftKey || (event.target instanceof Element && event.target.closest(".fold") !== null);
    frame.setPointerCapture(event.pointerId);
  });

  frame.addEventListener("pointermove", (event) => {
    const [was, now] = [pointers.get(event.pointerId), pointOf(event)];
    if (!was || (!dragging && Math.hypot(now.x - was.x, now.y - was.y) < SLOP)) return;
    const scrolls = event.pointerType === "touch" && pageScrolls();
    if (!dragging && scrolls && Math.abs(now.y - was.y) > Math.abs(now.x - was.x) / 2) return;
    dragging = true;
    const camera = cameraNow();
    const other = [...pointers.values()].find((point) => point !== was);
    if (other) {
      const reach = (/** @type {typeof now} */ point) =>
        Math.hypot(point.x - other.x, point.y - other.y) + 1;
      camera.zoom(reach(now) / reach(was), (now.x + other.x) / 2, (now.y + other.y) / 2);
    }
    if (!other || camera.mode !== "follow")
      camera.pan((now.x - was.x) / pointers.size, (now.y - was.y) / pointers.size);
    pointers.set(event.pointerId, now);
    moved();
  });

  frame.addEventListener("pointerup", (event) => {
    const { x, y } = pointOf(event);
    if (pointers.delete(event.pointerId) && !dragging) clicked(x, y, fold);
  });
  frame.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));

  const wheel = (/** @type {WheelEvent} */ event) => {
    const { x, y } = pointOf(event);
    if (pageScrolls() && !event.ctrlKey) return;
    const camera = cameraNow();
    const unit = event.deltaMode ? 30 : 1;
    event.preventDefault();
    camera.zoom(Math.exp((-event.deltaY * unit) / (event.ctrlKey ? 100 : 400)), x, y);
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) camera.pan(-event.deltaX * unit, 0);
    moved();
  };
  frame.addEventListener("wheel", wheel, { passive: false });
}
