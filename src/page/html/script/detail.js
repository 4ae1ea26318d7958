// An opened row: what `aotscope explain` says of it.

/** @import { Finding, ListName, Row, SeenSize } from "./types.js" */
import { toAddress } from "./address.js";
import { codeInWords, element, withCode } from "./dom.js";
import { FILTER_TITLES, data, facet } from "./lists.js";

/**
 * @param {string} sentence With the names of rules between backticks.
 * @returns {HTMLElement}
 */
function paragraph(sentence) {
  return element("p", {}, ...withCode(sentence));
}

/**
 * @param {string} title
 * @param {(Node | string)[][]} items
 * @returns {HTMLElement[]} Nothing, without items.
 */
function titledList(title, items) {
  const list = element("ul", {});
  for (const item of items) list.append(element("li", {}, ...item));
  return items.length > 0 ? [element("h4", {}, title), list] : [];
}

/**
 * @param {SeenSize} seen
 * @returns {(Node | string)[]}
 */
function seenSize({ method, size }) {
  const name = data.texts[method];
  const label = name.includes("::") ? element("a", { className: "name", href: toAddress({ method: name }) }, name) : name;
  return [label, size > 0 ? `: ${size} bytes` : ": no C2 code yet"];
}

/**
 * @param {Finding} found
 * @returns {(Node | string)[]}
 */
function finding({ kind, evidence, advice }) {
  return [element("b", {}, `${kind}: `), evidence, paragraph(`What to do: ${data.texts[advice]}`)];
}

/**
 * @param {Row} row
 * @returns {HTMLElement[]}
 */
function ofMethod(row) {
  const { consequence, bug, production } = data.groups[row.traits];
  return [
    paragraph(`It was ${row.history}${consequence}.`),
    ...(row.stored ? [element("p", {}, row.stored)] : []),
    ...(bug ? [element("p", { className: "loss" }, `Disqualified: ${bug}.`)] : []),
    ...(row.log === undefined ? [] : [element("p", {}, data.texts[row.log])]),
    element("p", {}, `In production: ${production}.`),
    element("p", {}, `${row.bytes} ${row.bytes === 1 ? "byte" : "bytes"} of bytecode, and a profiled count of ${row.count}. Profile: ${row.profile ?? "none stored"}.`),
    ...titledList("Findings", (row.findings ?? []).map(finding)),
    ...titledList("Classes that its early C2 compile waits for", (row.awaited ?? []).map((text) => [element("code", {}, data.texts[text])])),
    ...titledList("Callee sizes that its C2 compile saw", (row.callees ?? []).map(seenSize)),
    ...titledList("Its size as other C2 compiles saw it", (row.callers ?? []).map(seenSize)),
    ...(row.profile ? [paragraph("`aotscope explain` also prints the profile's calls and branches.")] : []),
  ];
}

/**
 * @param {Row} row
 * @returns {HTMLElement[]}
 */
function ofClass(row) {
  const address = toAddress({ list: "methods", class: row.name, loader: facet(row, "loader")[0] });
  const methods = element("a", { className: "count", href: address }, String(row.count));
  return [element("p", {}, `${row.bytes} bytes in the cache${codeInWords(row.code)}. Methods with a training record: `, methods, ".")];
}

/**
 * @param {Row} row
 * @param {ListName} list
 * @returns {HTMLElement}
 */
export function detailOf(row, list) {
  const keys = ["jar", "loader", "initialised", "c2-again", "tier", "why", "change", "joined", "left"].filter((key) => facet(row, key).length > 0);
  const facts = keys.map((key) => `${FILTER_TITLES[key]}: ${facet(row, key).join(" + ")}`);
  const { cause } = data.groups[row.traits];
  return element(
    "article",
    { className: "explanation" },
    element("h3", { className: "name" }, row.name),
    element("p", { className: "note" }, facts.join(" · ")),
    ...(list === "methods" ? ofMethod(row) : list === "classes" ? ofClass(row) : []),
    ...(cause ? [element("p", {}, `Cause: ${cause}.`)] : []),
  );
}
