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
import { offerThemes } from "./theme.js";
import { drawTreemap } from "./treemap.js";

/**
 * What an entry of the history keeps, so that Back returns the reader to the same spot.
 * @typedef {object} Spot
 * @property {number} [tableTop]
 * @property {number} [focus] As `remember` gave it.
 * @property {number} [stepsFromLink] How many entries ago the reader followed a link from elsewhere on the page.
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
  const steps = history.state?.stepsFromLink;
  if (how === "push") pushEntry(toAddress(view), document.activeElement, { stepsFromLink: steps && steps + 1 });
  else history.replaceState({ stepsFromLink: steps }, "", toAddress(view));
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
  byId("return").classList.toggle("idle", !history.state?.stepsFromLink);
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
    if (isOfTheTable) showExplorer();
    else showSection("contents");
  }
  if (spot === null) history.replaceState({}, "");
}

/** @param {string} id */
function showSection(id) {
  byId(id).scrollIntoView();
  focusOn(byId(id));
}

/** In a narrow window the opened row is below the list, so it needs a second scroll. */
function showExplorer() {
  const place = byId(table.openName === undefined ? "shown" : "detail");
  byId("explore").scrollIntoView();
  if (place.getBoundingClientRect().top > byId("scroller").getBoundingClientRect().bottom) place.scrollIntoView({ block: "nearest" });
  focusOn(place);
}

function returnToLink() {
  history.go(-history.state.stepsFromLink);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!link.hash.includes("=")) {
    // The address stays, since a section's name would take the place of the view in it.
    pushEntry(location.href, link, {});
    showSection(link.hash.slice(1));
  } else if (link.closest("#tabs")) {
    go({ ...zoomOf(current ?? {}), q: current?.q, ...parseAddress(link.hash) }, "push");
    focusOn(byId("shown"));
  } else if (link.classList.contains("zoom")) {
    pushEntry(link.hash, link, {});
    render(parseAddress(link.hash));
    // A shorter list below the map would leave the reader in the next section.
    const path = /** @type {HTMLElement} */ (document.querySelector(".crumbs"));
    path.scrollIntoView({ block: "nearest" });
    focusOn(path);
  } else {
    const view = { ...zoomOf(current ?? {}), ...parseAddress(link.hash) };
    pushEntry(toAddress(view), link, { stepsFromLink: 1 });
    render(view);
    showExplorer();
  }
}

/** @param {KeyboardEvent} event */
function leaveExplorer(event) {
  // In the search box, Escape first clears the text.
  if (event.key !== "Escape" || (event.target instanceof HTMLInputElement && event.target.value)) return;
  if (history.state?.stepsFromLink) returnToLink();
  else document.querySelector("header")?.querySelector("a")?.focus();
}

// Without the style sheet the table could not be laid out, and the plain one stays.
if (getComputedStyle(document.documentElement).getPropertyValue("--page")) {
  for (const id of ["explorer", "theme"]) byId(id).hidden = false;
  byId("plain").hidden = true;
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  box.addEventListener("focus", () => prepareSearch(table.rows));
  box.addEventListener("input", () => go({ ...current, q: box.value, open: "", method: "" }, "replace"));
  offerThemes();
  byId("return").addEventListener("click", returnToLink);
  byId("explorer").addEventListener("keydown", leaveExplorer);
  document.addEventListener("click", followLink);
  addEventListener("popstate", followAddress);
  addEventListener("resize", () => keepingFocus(redrawTreemap, byId("contents")));
  makeTablesSortable();
  followAddress();
}
