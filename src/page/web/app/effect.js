// Shows what an edited rule changes. The Rust code has counted and ordered everything.

/** @import { EditedRule, Methods, Score } from "./types.js" */
import { element, withCode } from "../../html/script/dom.js";

/**
 * @param {string} id
 * @param {string[]} titles
 * @param {(string | number)[][]} rows
 * @returns {HTMLElement}
 */
function tableOf(id, titles, rows) {
  const row = (/** @type {(string | number)[]} */ [first, ...cells]) =>
    element("tr", {}, element("th", { scope: "row" }, String(first)), ...cells.map((cell) => element("td", {}, String(cell))));
  const head = element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title)));
  return element("div", { className: "scrolls" }, element("table", { id }, head, ...rows.map(row)));
}

/**
 * @param {string} title
 * @param {Methods} methods
 * @param {() => void} showAll
 * @returns {HTMLElement[]}
 */
function listOfMethods(title, { count, matching, names }, showAll) {
  if (count === 0) return [];
  const list = element("ul", { ariaLabel: title, tabIndex: 0 });
  for (const name of names) list.append(element("li", { className: "name" }, name));
  const more = element("button", { type: "button", className: "action", onclick: showAll }, `Show the other ${matching - names.length}`);
  const heading = matching < count ? `${title}: ${matching} of ${count} match` : `${title}: ${count}`;
  return [element("h3", {}, heading), list, ...(names.length < matching ? [element("p", {}, more)] : [])];
}

/**
 * @param {string | null} text
 * @returns {HTMLElement[]}
 */
function noteOf(text) {
  return text ? [element("p", { className: "note" }, text)] : [];
}

/**
 * @param {Score | null} score
 * @param {string} base
 * @returns {HTMLElement[]}
 */
function tablesOfScore(score, base) {
  if (!score) return noteOf("Add a log of production’s compiles under Files, to see how much of them the rule would spare.");
  const titles = [`Spared by ${base}`, "Spared by your rule", "Left to compile"];
  return [
    ...(score.times ? [tableOf("seconds", ["Compiles", "Time in production", ...titles], score.times)] : []),
    tableOf("score", ["Tier", "Compiles in production", ...titles, "Unused code"], score.rows),
    ...noteOf(score.note),
  ];
}

/**
 * @param {EditedRule} rule
 * @param {string} base The built-in rule that it started from.
 * @param {() => void} showAll Asks for the lists without their cut.
 * @returns {Element[]}
 */
export function effectOf({ levels, score, picture, reordered, note, warnings }, base, showAll) {
  const counts = levels.map((level) => [level.name, level.before, level.after, level.joined.count, level.left.count, ...level.sizes]);
  const lists = levels.flatMap(({ name, joined, left }) => [...listOfMethods(`Joined ${name}`, joined, showAll), ...listOfMethods(`Left ${name}`, left, showAll)]);
  const same = `Your rule selects the same methods as ${base}${reordered > 0 ? ", in another order" : ""}. Change its text to see which join and leave.`;
  return [
    // The templates of the report made this markup, and have escaped every name in it.
    ...(picture ? [element("h2", {}, "The time that it spares"), ...new DOMParser().parseFromString(picture, "text/html").body.children] : []),
    element("h2", {}, "The methods that it selects"),
    ...warnings.map((warning) => element("p", { className: "why" }, ...withCode(warning))),
    tableOf("levels", ["Level", base, "Your rule", "Joined", "Left", "Code before", "Code now"], counts),
    ...noteOf(note),
    element("h3", {}, "Its score"),
    ...tablesOfScore(score, base),
    ...(lists.length > 0 ? lists : [element("p", { id: "same" }, same)]),
  ];
}
