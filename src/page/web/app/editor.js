// The rule's text, its mistakes, and its saved file.

/** @import { Engine } from "./engine.js" */
/** @import { Chosen, Edit } from "./types.js" */
import { byId, element } from "../../html/script/dom.js";
import { effectOf } from "./effect.js";
import { Refusal } from "./engine.js";
import { save } from "./save.js";
import { keepText, keptText } from "./typed.js";

/**
 * @typedef {object} Draft A rule that the user can start from. Each keeps its own edits.
 * @property {string} title
 * @property {string} base The built-in rule that it is compared with.
 * @property {string} original
 * @property {string} text
 */

const RULE_NAME = "my-rule";
const FIRST_ROWS = 100;
/** The command has the same limit for a rule file. */
const MAX_RULE_BYTES = 4 << 20;

export class Editor {
  text = /** @type {HTMLTextAreaElement} */ (byId("rule-text"));
  menu = /** @type {HTMLSelectElement} */ (byId("base"));
  filter = /** @type {HTMLInputElement} */ (byId("method-filter"));
  /** @type {{drafts: Draft[], current: number}} */
  kept = keptText("rules") ?? { drafts: [], current: 0 };
  /** @type {{edit: Edit, chosen: Chosen} | undefined} What the result on the page was made from. */
  shown;
  /** @type {Promise<void> | undefined} */
  work;
  isOutOfDate = false;

  /**
   * @param {Engine} engine
   * @param {() => Chosen} chosen Gives the page's files as they are now.
   */
  constructor(engine, chosen) {
    this.engine = engine;
    this.chosen = chosen;
    this.text.addEventListener("input", () => this.setText(this.text.value));
    this.text.addEventListener("scroll", () => (byId("lines").scrollTop = this.text.scrollTop));
    this.filter.addEventListener("input", () => this.update(FIRST_ROWS));
    this.menu.addEventListener("change", () => this.choose(this.menu.selectedIndex));
    byId("reset-rule").addEventListener("click", () => this.setText(this.draft().original));
    byId("save-rule").addEventListener("click", () => this.saveIfRight(`${RULE_NAME}.toml`, async ({ edit }) => edit.text));
    byId("save-selection").addEventListener("click", () => this.saveIfRight(`${RULE_NAME}-selection.json`, (shown) => engine.ask({ kind: "select", ...shown })));
    const picker = /** @type {HTMLInputElement} */ (byId("pick-rule"));
    picker.addEventListener("change", async () => {
      const [file] = picker.files ?? [];
      picker.value = "";
      if (file) await this.load(file).then(() => this.open(), (error) => this.showMistake(error));
    });
  }

  /** @returns {Draft} */
  draft() {
    return this.kept.drafts[this.kept.current];
  }

  async addBuiltInRules() {
    /** @type {{name: string, text: string}[]} */
    const rules = await this.engine.askForJson({ kind: "rules" });
    if (this.kept.drafts.length === 0) this.kept.drafts = rules.map(({ name, text }) => ({ title: name, base: name, original: text, text }));
  }

  /** @param {File} file A saved rule. It is compared with the current rule, which is the first. */
  async load(file) {
    if (file.size > MAX_RULE_BYTES) throw new Error(`${file.name}: it is larger than the limit of 4 MiB for a rule.`);
    // Unlike `file.text()`, this reader knows UTF-16 by its byte-order mark, as the command does.
    const reader = new FileReader();
    await new Promise((onloadend) => Object.assign(reader, { onloadend }).readAsText(file));
    if (reader.error) throw new Error(`${file.name}: it cannot be read.`);
    const text = String(reader.result).replace(/\r\n?/g, "\n");
    await this.addBuiltInRules();
    this.kept.current = this.kept.drafts.push({ title: file.name, base: this.kept.drafts[0].base, original: text, text }) - 1;
    keepText("rules", this.kept);
  }

  async open() {
    if (this.shown?.chosen !== this.chosen()) {
      this.shown = undefined;
      byId("effect").replaceChildren(element("p", { className: "note" }, "There is no result for these files yet."));
    }
    try {
      await this.addBuiltInRules();
    } catch (error) {
      return this.showMistake(error);
    }
    this.menu.replaceChildren(...this.kept.drafts.map(({ title }) => element("option", {}, title)));
    return this.choose(this.kept.current);
  }

  /** @param {number} position */
  choose(position) {
    this.kept.current = this.menu.selectedIndex = position;
    return this.setText(this.draft().text);
  }

  /** @param {string} text */
  setText(text) {
    if (this.text.value !== text) this.text.value = text;
    this.draft().text = text;
    keepText("rules", this.kept);
    /** @type {HTMLButtonElement} */ (byId("reset-rule")).disabled = text === this.draft().original;
    return this.update(FIRST_ROWS);
  }

  /**
   * Keys that are typed during a request lead to one more request, and not to one each.
   * @param {number} [rows] Where each list is cut.
   */
  update(rows) {
    this.isOutOfDate = true;
    byId("effect").ariaBusy = "true";
    const work = async () => {
      while (this.isOutOfDate && this.chosen().cache.length > 0) {
        this.isOutOfDate = false;
        await this.showEffect(rows).then(() => this.showMistake(undefined), (error) => this.showMistake(error));
      }
    };
    return (this.work ??= work().finally(() => {
      this.work = undefined;
      byId("effect").ariaBusy = "false";
    }));
  }

  /** @param {number | undefined} rows */
  async showEffect(rows) {
    const asked = { chosen: this.chosen(), edit: { base: this.draft().base, name: RULE_NAME, text: this.draft().text } };
    const rule = await this.engine.askForJson({ kind: "edit", ...asked, rows, filter: this.filter.value });
    const hadFocus = byId("effect").contains(document.activeElement);
    byId("effect").replaceChildren(...effectOf(rule, asked.edit.base, () => this.update()));
    if (hadFocus) byId("effect").querySelector("ul")?.focus();
    this.shown = asked;
  }

  /** @param {unknown} error Undefined if the rule is right. */
  showMistake(error) {
    const line = error instanceof Refusal ? error.line : undefined;
    const numbers = document.createDocumentFragment();
    this.text.value.split("\n").forEach((_, index) => numbers.append(element("div", { className: index + 1 === line ? "wrong" : "" }, String(index + 1))));
    byId("lines").replaceChildren(numbers);
    byId("lines").scrollTop = this.text.scrollTop;
    const kept = this.shown ? "\nThe result is that of the last text without a mistake." : "";
    Object.assign(byId("mistake"), { hidden: !error, textContent: error instanceof Error ? error.message + kept : "" });
    this.text.ariaInvalid = String(line !== undefined);
    for (const id of ["save-rule", "save-selection"]) /** @type {HTMLButtonElement} */ (byId(id)).disabled = this.shown?.edit.text !== this.text.value;
  }

  /**
   * The last key may not have been checked yet, so this waits for its result.
   * @param {string} name
   * @param {(shown: {edit: Edit, chosen: Chosen}) => Promise<Blob | string>} content
   */
  async saveIfRight(name, content) {
    await this.work;
    if (this.shown?.edit.text === this.text.value) await content(this.shown).then((it) => save(name, it), (error) => this.showMistake(error));
  }
}
