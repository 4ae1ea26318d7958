// The rule's text, its mistakes, and its saved file.

/** @import { Engine } from "./engine.js" */
/** @import { Chosen, Edit } from "./types.js" */
import { byId, element } from "../../html/script/dom.js";
import { effectOf } from "./effect.js";
import { Refusal } from "./engine.js";
import { save } from "./save.js";

const RULE_NAME = "my-rule";
const FIRST_ROWS = 100;

export class Editor {
  text = /** @type {HTMLTextAreaElement} */ (byId("rule-text"));
  base = /** @type {HTMLSelectElement} */ (byId("base"));
  /** @type {Map<string, string>} The text for each built-in rule, so that a look at another one loses no edit. */
  texts = new Map();
  /** @type {Chosen | undefined} */
  chosen;
  /** @type {Edit | undefined} The edit whose result is shown. */
  lastGood;
  isWorking = false;
  isOutOfDate = false;

  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    this.text.addEventListener("input", () => {
      this.texts.set(this.base.value, this.text.value);
      this.update(FIRST_ROWS);
    });
    this.text.addEventListener("scroll", () => (byId("lines").scrollTop = this.text.scrollTop));
    this.base.addEventListener("change", () => this.start());
    byId("save-rule").addEventListener("click", () => save(`${RULE_NAME}.toml`, this.text.value));
    byId("save-selection").addEventListener("click", () => this.saveSelection().catch((error) => this.showMistake(error)));
  }

  /** @param {Chosen} chosen */
  async open(chosen) {
    if (chosen === this.chosen) return;
    [this.chosen, this.lastGood] = [chosen, undefined];
    byId("effect").replaceChildren(element("p", { className: "note" }, "There is no result for these files yet."));
    if (this.texts.size === 0) {
      for (const { name, text } of await this.engine.askForJson({ kind: "rules" })) this.texts.set(name, text);
      this.base.replaceChildren(...[...this.texts.keys()].map((name) => element("option", {}, name)));
    }
    this.start();
  }

  start() {
    this.text.value = this.texts.get(this.base.value) ?? "";
    this.update(FIRST_ROWS);
  }

  /**
   * Keys that are typed during a request lead to one more request, and not to one each.
   * @param {number} [rows] Where each list is cut.
   */
  async update(rows) {
    this.isOutOfDate = true;
    if (this.isWorking) return;
    this.isWorking = true;
    byId("effect").ariaBusy = "true";
    while (this.isOutOfDate && this.chosen) {
      this.isOutOfDate = false;
      const edit = { base: this.base.value, name: RULE_NAME, text: this.text.value };
      try {
        const rule = await this.engine.askForJson({ kind: "edit", chosen: this.chosen, edit, rows });
        const hadFocus = byId("effect").contains(document.activeElement);
        byId("effect").replaceChildren(...effectOf(rule, edit.base, () => this.update()));
        if (hadFocus) byId("effect").querySelector("ul")?.focus();
        this.lastGood = edit;
        this.showMistake(undefined);
      } catch (error) {
        this.showMistake(error);
      }
    }
    this.isWorking = false;
    byId("effect").ariaBusy = "false";
  }

  /** @param {unknown} error Undefined if the rule is right. */
  showMistake(error) {
    const line = error instanceof Refusal ? error.line : undefined;
    const numbers = document.createDocumentFragment();
    this.text.value.split("\n").forEach((_, index) => numbers.append(element("div", { className: index + 1 === line ? "wrong" : "" }, String(index + 1))));
    byId("lines").replaceChildren(numbers);
    byId("lines").scrollTop = this.text.scrollTop;
    const kept = this.lastGood ? "\nThe result is that of the last text without a mistake." : "";
    Object.assign(byId("mistake"), { hidden: !error, textContent: error instanceof Error ? error.message + kept : "" });
    this.text.ariaInvalid = String(line !== undefined);
    /** @type {HTMLButtonElement} */ (byId("save-selection")).disabled = Boolean(error);
  }

  async saveSelection() {
    if (!this.chosen || !this.lastGood) return;
    save(`${RULE_NAME}-selection.json`, await this.engine.ask({ kind: "select", chosen: this.chosen, edit: this.lastGood }));
  }
}
