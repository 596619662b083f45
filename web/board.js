// Draws a picture in SVG, in units of which a row takes 10, as src/view/export/board_svg.c does.
import { shape, svg } from "./dom.js";
import { cellOf } from "./recording.js";

/** @import { Look, Picture } from "./recording.js" */

/**
 * East Asian scripts and emoji count double.
 * @param {string} text
 */
export function letterCount(text) {
  return [...text].reduce((sum, letter) => sum + (letter >= "\u2e80" ? 2 : 1), 0);
}

/** @param {Picture} picture */
export function boardSize({ rows, columns, lines, cells }) {
  let letters = 1;
  for (let at = columns + 1; at < cells.length; at++)
    if (at % (columns + 1) && cells[at].text.length * 2 > letters)
      letters = Math.max(letters, letterCount(cells[at].text));
  const cell = lines ? 5 * letters + 4 : Math.max(10, 4 * letters + 2);
  return { cell, width: cell * columns, height: 10 * rows };
}

/**
 * @param {Look} look
 * @param {number} x
 * @param {number} y
 * @param {number} cell
 * @param {boolean} lines
 */
function drawContent(look, x, y, cell, lines) {
  if (look.piece) return shape(look.piece, { class: look.ink, x: x + (cell - 10) / 2, y });
  const style = `${lines ? "line" : "letter"} ${look.ink}`;
  return svg("text", { class: style, x: lines ? 2 : x + cell / 2, y: y + 7.5 }, look.text);
}

/**
 * @param {Picture} picture
 * @param {number} cell
 */
function drawRules({ rows, columns }, cell) {
  let d = "";
  for (let row = 1; row < rows; row++) d += `M0 ${10 * row}H${cell * columns}`;
  for (let column = 1; column < columns; column++) d += `M${cell * column} 0V${10 * rows}`;
  return svg("path", { class: "rules", d });
}

/**
 * @param {Picture} picture
 * @param {Picture} earlier one choice before
 * @param {boolean} large a large board also shows the attacked squares
 */
export function drawBoard(picture, earlier, large) {
  const { cell, width, height } = boardSize(picture);
  /** @type {Map<string, string>} */
  const grounds = new Map();
  const content = svg("g", {});
  let [fresh, attacked] = ["", ""];
  for (let row = 1; row <= picture.rows; row++)
    for (let column = 1; column <= picture.columns; column++) {
      const [look, was] = [cellOf(picture, row, column), cellOf(earlier, row, column)];
      const [x, y] = [(column - 1) * cell, (row - 1) * 10];
      const square = `M${x} ${y}h${cell}v10h-${cell}z`;
      if (look.ground !== "light")
        grounds.set(look.ground, (grounds.get(look.ground) ?? "") + square);
      if (look.piece || look.text) {
        const changed = look.piece !== was.piece || look.text !== was.text;
        const keepsTint = look.ground.startsWith("tint") && !look.piece && was.text;
        if (changed && !keepsTint && earlier.rows && !picture.lines && look.ink !== "refused")
          fresh += square;
        content.append(drawContent(look, x, y, cell, picture.lines));
        if (large && look.ground === "conflict")
          content.append(
            svg("path", { class: look.ink === "refused" ? "tried" : "culprit", d: square }),
          );
      } else if (large && look.attacked) {
        attacked += `M${x + cell / 2 - 1} ${y + 4}l2 2m0-2l-2 2`;
      }
    }
  const board = svg("g", {}, svg("rect", { class: "light", width, height }));
  for (const [ground, d] of [...grounds, ["fresh", fresh], ["attacked", attacked]])
    if (d) board.append(svg("path", { class: ground, d }));
  if (!picture.lines) board.append(drawRules(picture, cell));
  board.append(content);
  return board;
}

/**
 * The large board, with its labels.
 * @param {Element} frame
 * @param {Picture} picture
 * @param {Picture} earlier
 */
export function showBoard(frame, picture, earlier) {
  const { cell, width, height } = boardSize(picture);
  const size = Math.min(5, Math.max(width, height) / 18);
  const labels = svg("g", { class: "axis", "font-size": size });
  let margin = 0;
  for (let row = 1; row <= picture.rows; row++) {
    const { text } = cellOf(picture, row, 0);
    margin = Math.max(margin, letterCount(text) * size * 0.6);
    labels.append(
      svg("text", { x: -size / 2, y: 10 * row - 5 + size / 3, "text-anchor": "end" }, text),
    );
  }
  for (let column = 1; column <= picture.columns; column++) {
    const { text } = cellOf(picture, 0, column);
    const fitting = Math.min(size, cell / (0.6 * letterCount(text) + 0.3));
    const place = { x: cell * (column - 0.5), y: -size / 2, "text-anchor": "middle" };
    labels.append(svg("text", { ...place, "font-size": fitting }, text));
  }
  const [left, top] = [margin + size, 1.6 * size];
  frame.setAttribute("viewBox", `${-left} ${-top} ${width + left + 1} ${height + top + 1}`);
  frame.replaceChildren(drawBoard(picture, earlier, true), labels);
}
