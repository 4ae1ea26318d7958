// The table. Only the rows in sight are in the document, which keeps it quick at any length.

/** @import { Row } from "./types.js" */
/** @import { Column } from "./lists.js" */
import { byId, element } from "./dom.js";
import { splitDescriptor } from "./spelling.js";

/** Rows that are kept beyond each edge, so that scrolling shows no gap. */
const SPARE_ROWS = 6;

export class Table {
  /** @type {Row[]} */
  rows = [];
  /** @type {Column[]} */
  columns = [];
  /** @type {string | undefined} */
  openName;
  /** @type {Map<number, HTMLElement>} The rows in the document, by position. */
  drawn = new Map();
  /** The position of the one row that the Tab key stops at. */
  current = 0;

  /** @param {(row: Row) => void} onChoose */
  constructor(onChoose) {
    this.onChoose = onChoose;
    this.scroller = byId("scroller");
    this.body = byId("rows");
    this.scroller.addEventListener("scroll", () => this.draw());
    this.scroller.addEventListener("keydown", (event) => this.moveByKey(event));
    addEventListener("resize", () => this.draw());
  }

  /** @param {KeyboardEvent} event */
  moveByKey(event) {
    const page = Math.max(1, Math.floor(this.scroller.clientHeight / this.rowHeight()) - 1);
    /** @type {Record<string, number | undefined>} */
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity };
    const step = steps[event.key];
    if (step === undefined || this.rows.length === 0) return;
    event.preventDefault();
    const position = Math.min(Math.max(this.current + step, 0), this.rows.length - 1);
    const [top, bottom] = [position * this.rowHeight(), (position + 1) * this.rowHeight() + byId("titles").offsetHeight];
    this.scrollTo(Math.max(Math.min(this.scroller.scrollTop, top), bottom - this.scroller.clientHeight));
    this.makeCurrent(position)?.focus({ preventScroll: true });
  }

  /**
   * @param {number} position
   * @returns {HTMLButtonElement | undefined} Its button, if it is drawn.
   */
  makeCurrent(position) {
    this.current = position;
    for (const [other, node] of this.drawn) node.querySelector("button")?.setAttribute("tabindex", other === position ? "0" : "-1");
    return this.drawn.get(position)?.querySelector("button") ?? undefined;
  }

  /** @returns {number} In pixels. The style sheet sets it for each width of window. */
  rowHeight() {
    return Number.parseFloat(getComputedStyle(this.scroller).getPropertyValue("--row")) || 48;
  }

  /**
   * @param {Row[]} rows
   * @param {Column[]} columns
   */
  show(rows, columns) {
    Object.assign(this, { rows, columns, current: 0 });
    this.drawn.clear();
    this.body.replaceChildren();
    this.scrollTo(0);
  }

  /** @param {number} pixels */
  scrollTo(pixels) {
    this.body.style.height = `${this.rows.length * this.rowHeight()}px`;
    this.scroller.scrollTop = pixels;
    this.draw();
  }

  /** @param {string | undefined} name */
  markOpen(name) {
    this.openName = name;
    for (const [position, node] of this.drawn) this.mark(node, this.rows[position]);
  }

  /**
   * @param {HTMLElement} node
   * @param {Row} row
   */
  mark(node, row) {
    node.querySelector("button")?.setAttribute("aria-expanded", String(row.name === this.openName));
  }

  draw() {
    const height = this.rowHeight();
    this.body.style.height = `${this.rows.length * height}px`;
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / height) - SPARE_ROWS);
    const end = Math.min(this.rows.length, first + Math.ceil(this.scroller.clientHeight / height) + 2 * SPARE_ROWS);
    for (const [position, node] of this.drawn) {
      if (position < first || position >= end) {
        if (node.contains(document.activeElement)) this.scroller.focus({ preventScroll: true });
        node.remove();
        this.drawn.delete(position);
      }
    }
    // From the end, so that each goes before its successor. A row that stays keeps its focus.
    for (let position = end - 1; position >= first; position--) {
      if (!this.drawn.has(position)) {
        const node = this.rowAt(position);
        this.body.insertBefore(node, this.drawn.get(position + 1) ?? null);
        this.drawn.set(position, node);
      }
    }
    this.makeCurrent(this.drawn.has(this.current) ? this.current : Math.floor(this.scroller.scrollTop / height));
  }

  /**
   * @param {number} position
   * @returns {HTMLElement}
   */
  rowAt(position) {
    const row = this.rows[position];
    const [head, descriptor] = splitDescriptor(row.name);
    const split = head.includes("::") ? head.indexOf("::") + 2 : head.lastIndexOf(".") + 1;
    const owner = element("span", { className: "owner" }, element("bdi", {}, head.slice(0, split)));
    const member = element("span", { className: "member" }, element("b", {}, head.slice(split)), descriptor);
    const button = element("button", { type: "button", className: "name", title: row.name }, owner, member);
    const cells = this.columns.map((column) => {
      const value = column.value(row);
      const classes = [typeof value === "number" && "number", column.isMinor && "minor", value === "disqualified" && "loss"];
      return element("span", { role: "cell", className: classes.filter(Boolean).join(" ") }, String(value));
    });
    const node = element("div", { role: "row", className: "row" }, element("span", { role: "cell" }, button), ...cells);
    node.style.top = `calc(${position} * var(--row))`;
    node.ariaRowIndex = String(position + 2);
    node.addEventListener("click", () => {
      this.makeCurrent(position);
      this.onChoose(row);
    });
    this.mark(node, row);
    return node;
  }
}
