// Hands a file to the user.

import { element } from "../../html/script/dom.js";

/** A download has started by then. */
const KEEP_MILLISECONDS = 60_000;

/**
 * @param {string} name
 * @param {Blob | string} content
 */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
}
