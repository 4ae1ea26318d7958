// The cache's bytes as areas: by jar, then by package, then by class.

/** @import { View } from "./address.js" */
import { toAddress, zoomOf } from "./address.js";
import { codeInWords, element, fileName, inUnits } from "./dom.js";
import { data, facet } from "./lists.js";

/**
 * @typedef {{label: string, bytes: number, kind: string, code?: Record<string, number>, target?: View}} Tile
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

/** Smaller ones could not be hit, and share a tile that leads to the list. */
const MAX_TILES = 80;
/** About what a label takes. One that would be cut is left to the tooltip. */
const CHARACTER_PIXELS = 7;
const LINE_PIXELS = 14;
/** In a narrower tile a name breaks inside its words. */
const MIN_LABEL_PIXELS = 66;

/**
 * @param {View} view
 * @returns {Tile[]} Biggest first.
 */
function tilesOf(view) {
  const [jar, inPackage] = [view["zoom-jar"], view["zoom-package"]];
  const inList = { ...zoomOf(view), list: "classes", jar, package: inPackage };
  /** @type {Map<string, Tile>} */
  const byName = new Map();
  for (const row of data.lists.classes) {
    const [ownJar, ownPackage] = [facet(row, "jar")[0], facet(row, "package")[0]];
    if ((jar && ownJar !== jar) || (inPackage && ownPackage !== inPackage)) continue;
    const name = inPackage ? row.name : jar ? ownPackage : ownJar;
    const tile = byName.get(name) ?? {
      label: inPackage ? name.slice(name.lastIndexOf(".") + 1) : jar ? name : fileName(name).replace(/(-\d[\w.-]*)?\.jar$/, ""),
      bytes: 0,
      kind: facet(row, "code")[0] === "JDK" ? "jdk" : "application",
      target: inPackage ? { ...inList, open: name } : { ...view, [jar ? "zoom-package" : "zoom-jar"]: name },
    };
    tile.bytes += row.bytes ?? 0;
    for (const [level, bytes] of Object.entries(row.code ?? {})) tile.code = { ...tile.code, [level]: (tile.code?.[level] ?? 0) + bytes };
    byName.set(name, tile);
  }
  const shared = jar ? [] : data.shared.map(({ name, bytes }) => ({ label: name, bytes, kind: "shared" }));
  /** @type {Tile[]} */
  const own = [...byName.values()].sort((a, b) => b.bytes - a.bytes);
  const rest = own.splice(MAX_TILES).reduce((sum, tile) => sum + tile.bytes, 0);
  const all = [...own, ...shared, { label: "[smaller ones]", bytes: rest, kind: "shared", target: inList }];
  return all.filter((tile) => tile.bytes > 0).sort((a, b) => b.bytes - a.bytes);
}

/**
 * Halves the box across its longer side, again and again, which keeps the tiles nearly square.
 * @param {Tile[]} tiles Biggest first.
 * @param {Box} box
 * @returns {{tile: Tile, box: Box}[]}
 */
function layOut(tiles, box) {
  if (tiles.length <= 1) return tiles.map((tile) => ({ tile, box }));
  const total = tiles.reduce((sum, tile) => sum + tile.bytes, 0);
  let [count, bytes] = [1, tiles[0].bytes];
  while (count < tiles.length - 1 && bytes + tiles[count].bytes / 2 < total / 2) bytes += tiles[count++].bytes;
  const [width, height] = [(box.width * bytes) / total, (box.height * bytes) / total];
  const [first, second] = box.width > box.height
    ? [{ ...box, width }, { ...box, x: box.x + width, width: box.width - width }]
    : [{ ...box, height }, { ...box, y: box.y + height, height: box.height - height }];
  return [...layOut(tiles.slice(0, count), first), ...layOut(tiles.slice(count), second)];
}

/**
 * @param {Tile[]} tiles
 * @param {(tile: Tile) => boolean} isZoom
 * @param {boolean} open
 * @returns {HTMLElement}
 */
function listOfTiles(tiles, isZoom, open) {
  const rows = tiles.map((tile) => {
    const className = isZoom(tile) ? "name zoom" : "name";
    const name = tile.target ? element("a", { className, href: toAddress(tile.target) }, tile.label) : element("span", { className }, tile.label);
    const key = element("i", { className: `key ${tile.kind}` });
    const code = tile.code ? [element("span", { className: "note" }, codeInWords(tile.code))] : [];
    return element("tr", {}, element("th", { scope: "row" }, key, name, ...code), element("td", { className: "amount" }, inUnits(tile.bytes)));
  });
  return element("details", { open }, element("summary", { className: "more" }, "The same as a list"), element("table", { className: "rows" }, ...rows));
}

/**
 * @param {Record<string, number>} code The bytes of compiled code, by level.
 * @param {number} whole The bytes of its tile.
 * @returns {HTMLElement}
 */
function stripOf(code, whole) {
  const parts = Object.entries(code).sort().map(([level, bytes]) => {
    const part = element("i", { className: level });
    part.style.width = `${(100 * bytes) / whole}%`;
    return part;
  });
  return element("div", { className: "strip" }, ...parts);
}

/**
 * @param {HTMLElement} frame
 * @param {View} view
 */
export function drawTreemap(frame, view) {
  const [jar, inPackage] = [view["zoom-jar"], view["zoom-package"]];
  const crumb = (/** @type {string} */ label, /** @type {View} */ zoom) => element("a", { className: "zoom", href: toAddress({ ...view, ...zoom }) }, label);
  const path = element("p", { className: "crumbs", tabIndex: -1 }, crumb("The whole file", { "zoom-jar": "", "zoom-package": "" }));
  if (jar) path.append(" › ", crumb(fileName(jar), { "zoom-package": "" }));
  if (inPackage) path.append(" › ", inPackage);
  // The list has the same links, with whole names, so the keyboard and a screen reader skip the picture.
  const area = element("div", { className: "area", ariaHidden: "true" });
  const tiles = tilesOf(view);
  const isZoom = (/** @type {Tile} */ tile) => tile.kind !== "shared" && !inPackage;
  frame.replaceChildren(path, area, listOfTiles(tiles, isZoom, frame.querySelector("details")?.open ?? false));
  frame.hidden = false;

  const whole = { x: 0, y: 0, width: area.clientWidth, height: area.clientHeight };
  for (const { tile, box } of layOut(tiles, whole)) {
    const { label, bytes, kind, target } = tile;
    const node = target ? element("a", { href: toAddress(target), tabIndex: -1 }) : element("span", {});
    Object.assign(node, { className: `tile ${kind} ${isZoom(tile) ? "zoom" : ""}`, title: `${label}: ${inUnits(bytes)}${codeInWords(tile.code)}` });
    if (tile.code) node.append(stripOf(tile.code, bytes));
    const lines = Math.ceil((label.length * CHARACTER_PIXELS) / (box.width - CHARACTER_PIXELS * 2)) + 1;
    const hasRoom = box.width > MIN_LABEL_PIXELS && box.height > (lines + 0.5) * LINE_PIXELS;
    if (hasRoom) node.append(element("span", {}, element("b", {}, label), inUnits(bytes)));
    Object.assign(node.style, { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` });
    area.append(node);
  }
}
