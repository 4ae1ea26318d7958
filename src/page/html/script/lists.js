// The lists: their rows, columns and filters.

/** @import { Data, ListName, Row } from "./types.js" */
/** @import { View } from "./address.js" */
import { byId, fileName } from "./dom.js";

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {(row: Row) => string | number} value
 * @property {boolean} [isMinor] A narrow window leaves it to the opened row.
 *
 * @typedef {object} List
 * @property {string} title
 * @property {string} order Its order until a column is chosen.
 * @property {string} scope What it holds, for a search without hits.
 * @property {string[]} filters
 * @property {Column[]} columns After the name.
 */

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");

/**
 * @param {Row} row
 * @param {string} key
 * @returns {string[]}
 */
export function facet(row, key) {
  return data.groups[row.traits].facets[key] ?? data.groups[row.place].facets[key] ?? [];
}

/** @type {Record<string, string | undefined>} */
export const FILTER_TITLES = {
  jar: "Jar or module", package: "Package", loader: "Loader", top: "Top-level compile", highest: "Highest level", finding: "Finding",
  topic: "Summary count", disqualified: "Disqualified", current: "Current rule", old: "Old rule", lost: "Disqualified at",
  stored: "Stored code", "only-predicted": "Selected, not stored", "only-stored": "Stored, not selected",
  code: "Whose code", hot: "Hot", compiled: "Compiled at tier", ids: "Compile ids", waits: "Waits for", lacked: "Lacked",
  "reached-c2": "Reached C2", "c2-again": "Compiled by C2 again",
  initialised: "Initialised", why: "How it shows", what: "Kind", cause: "Cause", tier: "Tier", change: "Change",
  hidden: "Made for a lambda", joined: "Joined", left: "Left", class: "Class", method: "Method",
};

/** @type {Record<string, string | undefined>} Any other value of these three filters needs only spaces for its dashes. */
const VALUE_TITLES = {
  "hidden-class": "lambda or method handle", generated: "made at run time", skipped: "skipped by the JVM", "too-big": "too big to compile",
  "loaded-again": "loaded from elsewhere", "reached-c2": "reached C2", "stopped-short": "stopped short of C2", "congested-queue": "long queue for C2",
};

/**
 * @param {string} key
 * @param {string} value As an address spells it.
 * @returns {string}
 */
export function valueInWords(key, value) {
  if (key === "jar") return fileName(value);
  if (!["cause", "topic", "finding"].includes(key)) return value;
  return (Object.hasOwn(VALUE_TITLES, value) && VALUE_TITLES[value]) || value.replaceAll("-", " ");
}

/** @type {(key: string, title: string, isMinor?: boolean) => Column} */
const facetColumn = (key, title, isMinor) => ({ key, title, isMinor, value: (row) => facet(row, key).map((it) => valueInWords(key, it)).join(" + ") || "-" });
/** @type {(key: string, title: string, isMinor?: boolean) => Column} */
const tierColumn = (key, title, isMinor) => ({ key, title, isMinor, value: (row) => Number(facet(row, key)[0] ?? 0) });
/** @type {Column} */
const JAR_COLUMN = { key: "jar", title: "Jar or module", isMinor: true, value: (row) => fileName(facet(row, "jar")[0] ?? "-") };

const HAS_STORED_CODE = data.groups.some((group) => group.facets.stored);

/** @type {Record<ListName, List>} */
export const LISTS = {
  methods: {
    title: "Methods",
    order: "hottest first: by highest level, then top-level compile, then profiled count",
    scope: data.trained
      ? "This list holds only the methods with a training record: those that training compiled, inlined or considered."
      : "The cache has no training data, so no method has a record.",
    filters: ["code", "jar", "package", "loader", "top", "highest", "disqualified", "finding"],
    columns: [
      tierColumn("top", "Top-level compile"),
      tierColumn("highest", "Highest level", true),
      { key: "count", title: "Profiled count", isMinor: true, value: (row) => row.count ?? 0 },
      { key: "bytes", title: "Bytecode bytes", isMinor: true, value: (row) => row.bytes ?? 0 },
      HAS_STORED_CODE ? facetColumn("stored", "Stored code", true) : facetColumn("current", "Current rule", true),
      { key: "old", title: "Old rule", isMinor: true, value: (row) => (facet(row, "disqualified")[0] === "yes" ? "disqualified" : facet(row, "old").join(" + ") || "-") },
    ],
  },
  classes: {
    title: "Classes",
    order: "biggest first",
    scope: "This list holds every class in the cache.",
    filters: ["code", "jar", "package", "loader", "initialised"],
    columns: [
      { key: "bytes", title: "Bytes", value: (row) => row.bytes ?? 0 },
      { key: "count", title: "Trained methods", isMinor: true, value: (row) => row.count ?? 0 },
      facetColumn("loader", "Loader", true),
      JAR_COLUMN,
    ],
  },
  unreached: {
    title: "Untrained own classes",
    order: "those that the cache lacks first",
    scope: "This list holds the classes of own code that training never loaded, or of which it recorded no method.",
    filters: ["why", "package"],
    columns: [facetColumn("why", "How it shows")],
  },
  missed: {
    title: "Missed in production",
    order: "what training could add first",
    scope: "This list holds what production loaded outside the cache, or compiled without a record.",
    filters: ["what", "cause", "jar", "package", "tier"],
    columns: [facetColumn("what", "Kind"), facetColumn("tier", "Tier", true), facetColumn("cause", "Cause", true), JAR_COLUMN],
  },
  changes: {
    title: "Changes",
    order: "added, removed, then moved, each hottest first",
    scope: "This list holds the methods that the current rule selects otherwise than in the baseline.",
    filters: ["change", "package", "joined", "left"],
    columns: [facetColumn("change", "Change"), facetColumn("joined", "Joined", true), facetColumn("left", "Left", true)],
  },
};

/**
 * @param {View} view
 * @returns {ListName}
 */
export function listOf(view) {
  const names = /** @type {ListName[]} */ (Object.keys(LISTS));
  return names.find((name) => name === view.list) ?? names.find((name) => data.lists[name].length > 0) ?? "methods";
}
