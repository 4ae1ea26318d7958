// Joins the address, the controls and the table.

/** @import { View } from "./address.js" */
import { filtersOf, parseAddress, toAddress, zoomOf } from "./address.js";
import { buildControls, updateControls } from "./controls.js";
import { detailOf } from "./detail.js";
import { byId, element } from "./dom.js";
import { LISTS, listOf } from "./lists.js";
import { rowsOf } from "./query.js";
import { prepareSearch } from "./search.js";
import { Table } from "./table.js";
import { drawTreemap } from "./treemap.js";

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
 * @param {View} view
 * @param {"push" | "replace"} how Whether Back should return to the view before.
 */
function go(view, how) {
  if (how === "push") {
    history.replaceState({ tableTop: table.scroller.scrollTop }, "");
    history.pushState({}, "", toAddress(view));
  } else {
    history.replaceState({}, "", toAddress(view));
  }
  render(view);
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
  if (hasOtherRows && opened.length > 0) table.scrollTo((table.rows.indexOf(opened[0]) - 2) * table.rowHeight());
  const hint = element("p", { className: "note" }, "Choose a row to see all that is known of it.");
  byId("detail").replaceChildren(...(opened.length > 0 ? opened.map((row) => detailOf(row, list)) : [hint]));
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
  // The browser restores the page's own position, if it has been here before.
  if (history.state?.tableTop !== undefined) table.scrollTo(history.state.tableTop);
  const isOfTheTable = Object.keys(view).some((key) => !(key in zoomOf(view)));
  if (history.state === null && location.hash.includes("=")) document.getElementById(isOfTheTable ? "explore" : "contents")?.scrollIntoView();
  if (history.state === null) history.replaceState({}, "");
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!link.hash.includes("=")) {
    // A section's name would take the place of the view in the address.
    byId(link.hash.slice(1)).scrollIntoView();
  } else if (link.classList.contains("zoom")) {
    go(parseAddress(link.hash), "push");
  } else {
    go({ ...zoomOf(current ?? {}), ...parseAddress(link.hash) }, "push");
    byId("explore").scrollIntoView();
  }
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
  document.addEventListener("click", followLink);
  addEventListener("popstate", followAddress);
  addEventListener("resize", redrawTreemap);
  followAddress();
}
