// Finds the rows that a typed text names.

/** @import { Row } from "./types.js" */
import { readSpelling, searchKey, splitDescriptor } from "./spelling.js";

/** @typedef {{owner: string, head: string, descriptor: string}} Keys */

/** @type {WeakMap<Row, Keys>} */
const knownKeys = new WeakMap();

/**
 * @param {Row} row
 * @returns {Keys}
 */
function keysOf(row) {
  let keys = knownKeys.get(row);
  if (!keys) {
    const [head, descriptor] = splitDescriptor(row.name);
    const [key, separator] = [searchKey(head), head.indexOf("::")];
    keys = { owner: separator < 0 ? key : key.slice(0, separator), head: key, descriptor };
    knownKeys.set(row, keys);
  }
  return keys;
}

/**
 * Does beforehand what would hold up the first key.
 * @param {Row[]} rows
 */
export function prepareSearch(rows) {
  rows.forEach(keysOf);
}

/**
 * @param {string} text
 * @param {string[]} parts What lies between the wildcards.
 * @returns {boolean} Whether they match the whole text.
 */
function matchesWhole(text, parts) {
  if (parts.length === 1) return text === parts[0];
  let from = parts[0].length;
  const hasMiddle = text.startsWith(parts[0]) && parts.slice(1, -1).every((part) => {
    const at = text.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
  const last = parts[parts.length - 1];
  return hasMiddle && text.length - last.length >= from && text.endsWith(last);
}

/**
 * A whole name finds what `aotscope explain` does, and anything else is one or more parts of a name.
 * Parameter types are never searched.
 * @param {Row[]} rows All of a list, so that a name means the same under any filter.
 * @param {string} typed
 * @returns {Row[]}
 */
export function search(rows, typed) {
  const { heads, fits } = readSpelling(typed);
  const named = (/** @type {string} */ prefix) => {
    const patterns = heads.map((head) => (prefix + head).split("*"));
    const canBeClass = !typed.includes("(");
    return rows.filter((row) => {
      const { owner, head, descriptor } = keysOf(row);
      return patterns.some((parts) => matchesWhole(head, parts) || (canBeClass && matchesWhole(owner, parts))) && fits(descriptor);
    });
  };
  const isOneWord = /^\w*$/.test(typed.trim());
  for (const prefix of isOneWord ? [] : ["", "*."]) {
    const found = named(prefix);
    if (found.length > 0) return found;
  }
  const words = heads[0].split(/\s+/).map((word) => `*${word}*`.split("*"));
  return rows.filter((row) => words.every((parts) => matchesWhole(keysOf(row).head, parts)) && fits(keysOf(row).descriptor));
}
