// The address holds the whole view, as `#key=value&…`.

/** @typedef {Record<string, string | undefined>} View */

/** Every other key of a view is a filter. */
const OTHER_KEYS = ["list", "q", "sort", "open", "zoom-jar", "zoom-package"];

/**
 * @param {string} hash
 * @returns {View} Empty for the name of a section.
 */
export function parseAddress(hash) {
  const pairs = hash.slice(1).split("&").filter((pair) => pair.includes("="));
  return Object.fromEntries(pairs.map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)].map(decoded)));
}

/**
 * @param {string} text
 * @returns {string} As it is, if it was cut in the middle of an escape.
 */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * @param {View} view
 * @returns {string}
 */
export function toAddress(view) {
  const pairs = Object.entries(view).flatMap(([key, value]) => (value ? [`${key}=${encodeURIComponent(value)}`] : []));
  return `#${pairs.join("&") || "list=methods"}`;
}

/**
 * @param {View} view
 * @returns {[key: string, value: string][]}
 */
export function filtersOf(view) {
  return Object.entries(view).flatMap(([key, value]) => (value && !OTHER_KEYS.includes(key) ? [[key, value]] : []));
}

/**
 * @param {View} view
 * @returns {View} What belongs to the treemap, and stays when the list changes.
 */
export function zoomOf(view) {
  return { "zoom-jar": view["zoom-jar"], "zoom-package": view["zoom-package"] };
}
