// What the person has typed, kept in the browser's storage for each subject. What comes in a link
// gets a place of its own, so that it replaces nothing.
import { writeAddress } from "../address.js";
import { SUBJECTS } from "./subjects.js";

/**
 * @typedef {object} Draft
 * @property {string} subject
 * @property {string} text
 * @property {string} args
 * @property {boolean} remembers
 */

// A draft's place is its subject's name, or "link N".
const PREFIX = "backtrack-playground:";
const LONGEST_IN_A_LINK = 100000;

/** @type {Map<string, string>} what storage has refused, as it does when it is full or turned off */
const unsaved = new Map();

/** @param {string} name */
function read(name) {
  try {
    return unsaved.get(name) ?? localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} text
 */
function write(name, text) {
  try {
    localStorage.setItem(PREFIX + name, text);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, text);
  }
}

/** @param {string} place */
export function isSaved(place) {
  return !unsaved.has(place);
}

/**
 * @param {string} subject
 * @returns {Draft}
 */
export function original(subject) {
  const { text = "", args = "", remembers = false } = SUBJECTS.get(subject) ?? {};
  return { subject, text, args, remembers };
}

/**
 * A space comes before each text, since the address leaves out a field that is empty.
 * @param {Draft} draft
 */
function toFields({ subject, text, args, remembers }) {
  return { subject, args: ` ${args}`, remember: remembers ? "yes" : "no", rules: ` ${text}` };
}

/**
 * @param {URLSearchParams} fields
 * @returns {Draft | undefined}
 */
function fromFields(fields) {
  const first = original(fields.get("subject") ?? "");
  if (!SUBJECTS.has(first.subject)) return undefined;
  return {
    subject: first.subject,
    text: fields.get("rules")?.replace(/^ /, "") ?? first.text,
    args: fields.get("args")?.replace(/^ /, "") ?? first.args,
    remembers: fields.has("remember") ? fields.get("remember") === "yes" : first.remembers,
  };
}

/** @param {string} place */
export function load(place) {
  const kept = fromFields(new URLSearchParams(read(place) ?? ""));
  return kept ?? (SUBJECTS.has(place) ? original(place) : undefined);
}

/**
 * @param {string} place
 * @param {Draft} draft
 */
export function save(place, draft) {
  write(place, String(new URLSearchParams(toFields(draft))));
  write("last", place);
}

/** @param {Draft} draft */
export function fitsALink(draft) {
  return draft.text.length <= LONGEST_IN_A_LINK;
}

/**
 * Without a draft, it takes the last one out, so that a reload turns to storage.
 * @param {Draft} [draft]
 */
export function putInAddress(draft) {
  const none = { subject: "", args: "", remember: "", rules: "" };
  writeAddress(draft && fitsALink(draft) ? toFields(draft) : none);
}

/**
 * The draft that an address names, or else the last one.
 * @param {URLSearchParams} address
 * @returns {{ place: string, draft: Draft }}
 */
export function choose(address) {
  const draft = fromFields(address);
  const last = read("last") ?? "";
  if (!draft) {
    const kept = load(last);
    return kept ? { place: last, draft: kept } : { place: "queens", draft: original("queens") };
  }
  const isSame = (/** @type {string} */ place) =>
    JSON.stringify(load(place)) === JSON.stringify(draft);
  const known = [last, draft.subject, ...linkPlaces()].find(isSame);
  return { place: known ?? `link ${linkPlaces().length + 1}`, draft };
}

export function linkPlaces() {
  const places = [];
  while (load(`link ${places.length + 1}`)) places.push(`link ${places.length + 1}`);
  return places;
}

/** @param {(place: string) => void} changed by this page in another tab */
export function watchOtherTabs(changed) {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) changed(key.slice(PREFIX.length));
  });
}
