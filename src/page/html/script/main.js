// Joins the address, the controls and the table.

/** @import { View } from "./address.js" */
import { filtersOf, parseAddress, toAddress, zoomOf } from "./address.js";
import { buildControls, updateControls } from "./controls.js";
import { detailOf } from "./detail.js";
import { byId, element } from "./dom.js";
import { focusOn, keepingFocus, remember, returnTo } from "./focus.js";
import { LISTS, listOf } from "./lists.js";
import { rowsOf } from "./query.js";
import { prepareSearch } from "./search.js";
import { makeTablesSortable } from "./sorting.js";
import { Table } from "./table.js";
import { drawTreemap } from "./treemap.js";

/**
 * What an entry of the history keeps, so that Back returns the reader to the same spot.
 * @typedef {object} Spot
 * @property {number} [tableTop]
 * @property {number} [focus] As `remember` gave it.
 * @property {boolean} [isByLink] A link elsewhere on the page led to this entry.
 */

/** @type {View | undefined} */
let current;

const table = new Table((row) => {
  const isOpen = table.openName === row.name && !current?.method;
  go({ ...current, open: isOpen ? "" : row.name }, "replace");
  if (!isOpen) byId("detail").scrollIntoView({ block: "nearest" });
});

/** @param {View} changes */
function change(changes) {
  go({ ...current, open: "", ...changes }, "push");
}

/**
 * Adds an entry to the history.
 * @param {string} hash
 * @param {Element | null} from Has the focus again after Back.
 * @param {Spot} spot
 */
function pushEntry(hash, from, spot) {
  history.replaceState({ ...history.state, tableTop: table.scroller.scrollTop, focus: remember(from) }, "");
  history.pushState(spot, "", hash);
}

/**
 * @param {View} view
 * @param {"push" | "replace"} how Whether Back should return to the view before.
 */
function go(view, how) {
  if (how === "push") pushEntry(toAddress(view), document.activeElement, {});
  else history.replaceState({ isByLink: history.state?.isByLink }, "", toAddress(view));
  keepingFocus(() => render(view), byId("shown"));
}

/** @param {View} view */
function render(view) {
  const before = current;
  current = view;
  const differs = (/** @type {(view: View) => unknown} */ part) => !before || JSON.stringify(part(before)) !== JSON.stringify(part(view));
  const list = listOf(view);
  if (differs(listOf)) buildControls(list, change);
  const hasOtherRows = differs((it) => [listOf(it), it.q, it.sort, filtersOf(it)]);
  if (hasOtherRows) {
    table.show(rowsOf(view), LISTS[list].columns);
    updateControls(view, table.rows, change);
  }

  const opened = view.method ? table.rows : table.rows.filter((row) => row.name === view.open);
  table.markOpen(opened[0]?.name);
  if (hasOtherRows && opened.length > 0) {
    table.scrollTo((table.rows.indexOf(opened[0]) - 2) * table.rowHeight());
    table.makeCurrent(table.rows.indexOf(opened[0]));
  }
  if (hasOtherRows || differs((it) => it.open)) {
    const hint = element("p", { className: "note" }, "Choose a row to see all that is known of it.");
    byId("detail").replaceChildren(...(opened.length > 0 ? opened.map((row) => detailOf(row, list)) : [hint]));
    byId("detail").scrollTop = 0;
  }
  byId("return").classList.toggle("idle", !history.state?.isByLink);
  redrawTreemap();
}

function redrawTreemap() {
  const frame = document.getElementById("treemap");
  if (frame && current) drawTreemap(frame, current);
}

/** Shows the view of an address that was loaded, typed or returned to. */
function followAddress() {
  const view = parseAddress(location.hash);
  render(view);
  /** @type {Spot | null} */
  const spot = history.state;
  // The browser restores the page's own position, if it has been here before.
  if (spot?.tableTop !== undefined) table.scrollTo(spot.tableTop);
  returnTo(spot?.focus, byId("shown"));
  const isOfTheTable = Object.keys(view).some((key) => !(key in zoomOf(view)));
  if (spot === null && location.hash.includes("=")) {
    byId(isOfTheTable ? "explore" : "contents").scrollIntoView();
    focusOn(isOfTheTable ? placeInExplorer() : byId("contents"));
  }
  if (spot === null) history.replaceState({}, "");
}

/** @returns {HTMLElement} The opened row if there is one, and else the count above the rows. */
function placeInExplorer() {
  return byId(table.openName === undefined ? "shown" : "detail");
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!link.hash.includes("=")) {
    // The address stays, since a section's name would take the place of the view in it.
    pushEntry(location.href, link, {});
    byId(link.hash.slice(1)).scrollIntoView();
    focusOn(byId(link.hash.slice(1)));
  } else if (link.classList.contains("zoom")) {
    pushEntry(link.hash, link, {});
    render(parseAddress(link.hash));
    focusOn(/** @type {HTMLElement} */ (document.querySelector(".crumbs")));
  } else {
    const view = { ...zoomOf(current ?? {}), ...parseAddress(link.hash) };
    pushEntry(toAddress(view), link, { isByLink: true });
    render(view);
    byId("explore").scrollIntoView();
    focusOn(placeInExplorer());
  }
}

/** @param {KeyboardEvent} event */
function leaveExplorer(event) {
  // In the search box, Escape first clears the text.
  if (event.key !== "Escape" || (event.target instanceof HTMLInputElement && event.target.value)) return;
  if (history.state?.isByLink) history.back();
  else document.querySelector("header")?.querySelector("a")?.focus();
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

// Without the style sheet the table could not be laid out, and the plain one stays.
if (getComputedStyle(document.documentElement).getPropertyValue("--page")) {
  for (const id of ["explorer", "theme"]) byId(id).hidden = false;
  byId("plain").hidden = true;
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  box.addEventListener("focus", () => prepareSearch(table.rows));
  box.addEventListener("input", () => go({ ...current, q: box.value, open: "", method: "" }, "replace"));
  byId("theme").addEventListener("click", switchTheme);
  byId("return").addEventListener("click", () => history.back());
  byId("explorer").addEventListener("keydown", leaveExplorer);
  document.addEventListener("click", followLink);
  addEventListener("popstate", followAddress);
  addEventListener("resize", () => keepingFocus(redrawTreemap, byId("contents")));
  makeTablesSortable();
  followAddress();
}
