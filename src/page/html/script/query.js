// From a view to its rows.

/** @import { Row } from "./types.js" */
/** @import { View } from "./address.js" */
import { filtersOf } from "./address.js";
import { LISTS, data, listOf } from "./lists.js";
import { search } from "./search.js";
import { splitDescriptor } from "./spelling.js";

/**
 * @param {View} view
 * @returns {Row[]}
 */
export function rowsOf(view) {
  const list = listOf(view);
  let rows = view.q?.trim() ? search(data.lists[list], view.q) : data.lists[list];
  for (const [key, value] of filtersOf(view)) rows = rows.filter(testFor(key, value, view));

  const [, minus, key] = view.sort?.match(/^(-?)(.*)$/s) ?? [];
  const valueOf = key === "name" ? (/** @type {Row} */ row) => row.name : LISTS[list].columns.find((it) => it.key === key)?.value;
  if (!valueOf) return rows;
  const sign = minus ? -1 : 1;
  const keyed = rows.map((row) => ({ row, value: valueOf(row) }));
  return keyed.sort((a, b) => (a.value < b.value ? -sign : a.value > b.value ? sign : 0)).map(({ row }) => row);
}

/**
 * @param {string} key
 * @param {string} value
 * @param {View} view
 * @returns {(row: Row) => boolean}
 */
function testFor(key, value, view) {
  switch (key) {
    case "method":
      return (row) => row.name === value || splitDescriptor(row.name)[0] === value;
    case "class":
      return (row) => row.name === value || row.name.startsWith(`${value}::`);
    case "waits":
    case "lacked": {
      const text = data.texts.indexOf(value);
      return (row) => (key === "waits" ? row.awaited : row.lacked)?.includes(text) ?? false;
    }
    case "compiled":
      return (row) => row.ids?.[value] !== undefined;
    case "ids": {
      const [first, last] = value.split("-").map(Number);
      return ({ ids = {} }) => ids[view.compiled ?? ""] >= first && ids[view.compiled ?? ""] <= last;
    }
    default: {
      const hasIt = data.groups.map(({ facets }) => Object.hasOwn(facets, key) && facets[key]?.includes(value) === true);
      return (row) => hasIt[row.traits] || hasIt[row.place];
    }
  }
}
