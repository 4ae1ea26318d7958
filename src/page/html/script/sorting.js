// Sorts the plain tables by a click on a column's title.

import { element } from "./dom.js";

/**
 * @param {HTMLTableCellElement} cell
 * @returns {number} -1 for a cell that has no number.
 */
function numberIn(cell) {
  const exact = cell.dataset.value ?? cell.querySelector("a")?.dataset.bytes;
  const number = Number.parseFloat(exact ?? cell.textContent ?? "");
  return Number.isNaN(number) ? -1 : number;
}

/**
 * A long table is in two parts, of which the second is folded away. Rows move between them.
 * @param {HTMLTableElement[]} parts
 * @param {number} column
 * @param {boolean} isDescending
 */
function sortParts(parts, column, isDescending) {
  const bodies = parts.map((part) => [...part.rows].slice(1));
  /** @type {(a: HTMLTableCellElement, b: HTMLTableCellElement) => number} */
  const compare = (a, b) => (column === 0 ? (a.textContent ?? "").localeCompare(b.textContent ?? "") : numberIn(a) - numberIn(b));
  const rows = bodies.flat().sort((a, b) => (isDescending ? -1 : 1) * compare(a.cells[column], b.cells[column]));
  parts.forEach((part, index) => {
    for (const row of rows.splice(0, bodies[index].length)) part.tBodies[0].append(row);
    for (const title of part.rows[0].cells) title.ariaSort = title.cellIndex !== column ? null : isDescending ? "descending" : "ascending";
  });
}

export function makeTablesSortable() {
  for (const frame of document.querySelectorAll(".sortable")) {
    const parts = [...frame.querySelectorAll("table")];
    for (const title of parts.flatMap((part) => [...part.rows[0].querySelectorAll("th")])) {
      const button = element("button", { type: "button", title: "Sort by this column" }, ...title.childNodes);
      button.addEventListener("click", () => sortParts(parts, title.cellIndex, title.ariaSort ? title.ariaSort === "ascending" : title.cellIndex > 0));
      title.append(button);
    }
  }
}
