// The tabs, filters and column titles. Each shows the view, and none holds state of its own.

/** @import { ListName, Row } from "./types.js" */
/** @import { View } from "./address.js" */
import { filtersOf, toAddress } from "./address.js";
import { byId, element, inUnits } from "./dom.js";
import { FILTER_TITLES, LISTS, data, listOf, valueInWords } from "./lists.js";

/** @typedef {(changes: View) => void} Change */

/**
 * @param {ListName} list
 * @param {Change} change
 */
export function buildControls(list, change) {
  const names = /** @type {ListName[]} */ (Object.keys(LISTS)).filter((name) => name === list || data.lists[name].length > 0);
  const tab = (/** @type {ListName} */ name) => element("a", { href: toAddress({ list: name }), ariaCurrent: String(name === list) }, LISTS[name].title);
  byId("tabs").replaceChildren(...names.map(tab));

  const used = new Set(data.lists[list].flatMap((row) => [row.traits, row.place]));
  const menus = LISTS[list].filters.flatMap((key) => {
    const values = [...new Set([...used].flatMap((group) => data.groups[group].facets[key] ?? []))].sort();
    const menu = element("select", { name: key }, element("option", { value: "" }, "any"));
    for (const value of values) menu.append(element("option", { value }, valueInWords(key, value)));
    menu.addEventListener("change", () => change({ [key]: menu.value }));
    return values.length > 0 ? [element("label", {}, FILTER_TITLES[key] ?? key, menu)] : [];
  });
  byId("filters").replaceChildren(...menus);

  const [sample] = data.lists[list];
  const columns = [{ key: "name", title: "Name", isMinor: false, value: () => "" }, ...LISTS[list].columns];
  const titles = columns.map(({ key, title, isMinor, value }) => {
    const isNumber = sample !== undefined && typeof value(sample) === "number";
    const button = element("button", { type: "button", name: key }, title);
    const cell = element("span", { role: "columnheader", className: `${isNumber ? "number" : ""} ${isMinor ? "minor" : ""}` }, button);
    button.addEventListener("click", () => {
      const isDescending = cell.ariaSort ? cell.ariaSort === "ascending" : isNumber;
      change({ sort: isDescending ? `-${key}` : key });
    });
    return cell;
  });
  byId("titles").replaceChildren(...titles);
  byId("scroller").dataset.list = list;
}

/**
 * @param {View} view
 * @param {Row[]} rows
 * @param {Change} change
 */
export function updateControls(view, rows, change) {
  const list = listOf(view);
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  if (box.value !== (view.q ?? "")) box.value = view.q ?? "";
  for (const menu of byId("filters").querySelectorAll("select")) menu.value = view[menu.name] ?? "";

  let order = LISTS[list].order;
  for (const button of byId("titles").querySelectorAll("button")) {
    const direction = view.sort === button.name ? "ascending" : view.sort === `-${button.name}` ? "descending" : null;
    if (button.parentElement) button.parentElement.ariaSort = direction;
    if (direction) order = `by ${button.textContent?.toLowerCase()}, ${direction}`;
  }

  const chips = filtersOf(view).map(([key, value]) => {
    const chip = element("button", { type: "button", className: "chip", title: "Remove this filter" }, `${FILTER_TITLES[key] ?? key}: ${valueInWords(key, value)} ×`);
    chip.addEventListener("click", () => change(key === "compiled" ? { compiled: "", ids: "" } : { [key]: "" }));
    return chip;
  });
  byId("chips").replaceChildren(...chips);

  const bytes = list === "classes" ? rows.reduce((sum, row) => sum + (row.bytes ?? 0), 0) : 0;
  const status = byId("shown");
  status.textContent = `${rows.length} of ${data.lists[list].length} shown${bytes ? `, with ${inUnits(bytes)}` : ""}. Order: ${order}.`;
  status.dataset.bytes = String(bytes);
  byId("scroller").ariaRowCount = String(rows.length + 1);

  const asked = [view.q && `“${view.q}”`, chips.length > 0 && "the filters above"].filter(Boolean).join(" and ");
  const clear = element("a", { href: toAddress({ list }) }, "Show all");
  byId("empty").hidden = rows.length > 0;
  byId("empty").replaceChildren(...(asked ? [`Nothing matches ${asked}. ${LISTS[list].scope} `, clear] : [`This list is empty. ${LISTS[list].scope}`]));
}
