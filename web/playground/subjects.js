// What can be chosen. A subject with a file has its text in the editor.

/**
 * @typedef {object} Subject
 * @property {string} label
 * @property {string[]} words what comes before its arguments in a command
 * @property {string} args at first
 * @property {string} [file]
 * @property {string} [text] at first
 * @property {boolean} [remembers] at first
 * @property {number} [depth] to which an endless tree is watched
 */

/** @param {number} size */
export function emptyBoard(size) {
  return `${Array(size).fill(".").join(" ")}\n`.repeat(size);
}

/**
 * @param {string} name
 * @param {string} label
 * @returns {[string, Subject]}
 */
function game(name, label, args = "") {
  return [name, { label, words: [name], args, remembers: true }];
}

/**
 * @param {string} name
 * @param {string} label
 * @returns {[string, Subject]}
 */
function script(name, label, args = "", remembers = false) {
  const file = `${name}.lua`;
  return [name, { label, words: [file], args, file, text: EXAMPLE_FILES[file], remembers }];
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string} file
 * @returns {[string, Subject]}
 */
function input(name, label, file, text = EXAMPLE_FILES[file]) {
  return [name, { label, words: [name, file], args: "", file, text }];
}

/** @type {Record<string, [string, Subject][]>} */
export const GROUPS = {
  Puzzles: [
    input("queens", "Queens", "board.txt", emptyBoard(6)),
    input("cover", "Exact cover", "rota.dlx"),
  ],
  Games: [
    game("tictactoe", "Tic-tac-toe"),
    game("connect4", "Connect Four"),
    game("dodgem", "Dodgem", "3"),
    game("sugar", "The sugar-packet game", "3"),
  ],
  "Problems in Lua": [
    script("subset_sum", "Subset sum", "15 8 6 7 5 3"),
    script("toroidal", "Queens on a torus", "5"),
    script("regions", "Queens in regions"),
    script("segment", "Splitting text into words"),
    script("knapsack", "Knapsack", "10 5:10 4:40 6:30 3:50"),
    script("increasing", "Longest increasing subsequence", "3 1 4 1 5 9 2 6"),
    script("lcs", "Longest common subsequence", "stack track", true),
    script("chain", "Addition chains", "15"),
    script("jugs", "Water jugs", "4 3 5"),
    ["slide", { ...script("slide", "Sliding tiles", "123405786")[1], depth: 6 }],
  ],
  "Games in Lua": [
    script("nim", "Nim", "1 2 3"),
    script("hex", "Hex", "3", true),
    script("kalah", "Kalah", "3 2", true),
    script("mu_torere", "Mū tōrere", "", true),
  ],
};

export const SUBJECTS = new Map(Object.values(GROUPS).flat());

/**
 * Quotation marks keep an argument whole.
 * @param {string} text
 */
export function splitArguments(text) {
  return [...text.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    (word) => word[1] ?? word[2] ?? word[0],
  );
}

/** @param {string} name */
export function isGame(name) {
  return [...GROUPS.Games, ...GROUPS["Games in Lua"]].some(([own]) => own === name);
}
