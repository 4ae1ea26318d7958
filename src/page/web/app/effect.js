// Shows what an edited rule changes. The Rust code has counted and ordered everything.

/** @import { EditedRule, Methods } from "./types.js" */
import { element } from "../../html/script/dom.js";

/**
 * @param {string} id
 * @param {string[]} titles
 * @param {(string | number)[][]} rows
 * @returns {HTMLElement}
 */
function tableOf(id, titles, rows) {
  const row = (/** @type {(string | number)[]} */ [first, ...cells]) =>
    element("tr", {}, element("th", { scope: "row" }, String(first)), ...cells.map((cell) => element("td", {}, String(cell))));
  return element("table", { id }, element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title))), ...rows.map(row));
}

/**
 * @param {string} title
 * @param {Methods} methods
 * @param {() => void} showAll
 * @returns {HTMLElement[]}
 */
function listOfMethods(title, { count, names }, showAll) {
  if (count === 0) return [];
  const list = element("ul", { ariaLabel: title, tabIndex: 0 });
  for (const name of names) list.append(element("li", { className: "name" }, name));
  const more = element("button", { type: "button", className: "action", onclick: showAll }, `Show the other ${count - names.length}`);
  return [element("h3", {}, `${title}: ${count}`), list, ...(names.length < count ? [element("p", {}, more)] : [])];
}

/**
 * @param {EditedRule} rule
 * @param {string} base The built-in rule that it started from.
 * @param {() => void} showAll Asks for the lists without their cut.
 * @returns {HTMLElement[]}
 */
export function effectOf({ levels, score, warnings }, base, showAll) {
  const counts = levels.map((level) => [level.name, level.before, level.after, level.joined.count, level.left.count]);
  const lists = levels.flatMap(({ name, joined, left }) => [...listOfMethods(`Joined ${name}`, joined, showAll), ...listOfMethods(`Left ${name}`, left, showAll)]);
  const scored = score
    ? [tableOf("score", ["Tier", "Compiles in production", `Spared by ${base}`, "Spared by your rule", "Left to compile", "Unused code"], score.rows), element("p", { className: "note" }, score.note)]
    : [element("p", { className: "note" }, "Add a log of production’s compiles under Files, to see how many of them the rule would spare.")];
  return [
    element("h2", {}, "The methods that it selects"),
    ...warnings.map((warning) => element("p", { className: "why" }, warning)),
    tableOf("levels", ["Level", base, "Your rule", "Joined", "Left"], counts),
    element("h3", {}, "Its score"),
    ...scored,
    ...(lists.length > 0 ? lists : [element("p", { id: "same" }, `Your rule selects the same methods as ${base}. Change its text to see which join and leave.`)]),
  ];
}
