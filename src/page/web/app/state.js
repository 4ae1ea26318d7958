// The one state of the page. Only `change` replaces it, and everything on the page is drawn from it.

/** @import { Engine } from "./engine.js" */
/** @import { Chosen, State } from "./types.js" */
import { NOTHING, inWords } from "./choices.js";
import { usablePart } from "./usable.js";

/** @typedef {(chosen: Chosen, errors: string[]) => Chosen | Promise<Chosen>} Wish It may add a message for each file that it refuses. */

export class Store {
  /** @type {State} */
  state = { chosen: NOTHING, notes: [], errors: [], news: "" };
  /** @type {Promise<void>} Settles when the last change has ended. */
  queue = Promise.resolve();
  waiting = 0;

  /**
   * @param {Engine} engine
   * @param {(state: State, before: State) => Promise<unknown>} draw
   * @param {(step: string | undefined, share?: number) => void} showProgress
   */
  constructor(engine, draw, showProgress) {
    this.engine = engine;
    this.draw = draw;
    this.showProgress = showProgress;
  }

  /** @param {Wish} wish Gets the files as they are once the earlier changes have ended, so it undoes none of those. */
  change(wish) {
    this.waiting++;
    this.queue = this.queue.then(async () => {
      this.showProgress("Opening…");
      const before = this.state;
      this.state = await this.stateAfter(wish).catch((error) => ({ ...before, news: "", errors: [error.message] }));
      await this.draw(this.state, before);
      if (--this.waiting === 0) this.showProgress(undefined);
    });
  }

  /**
   * @param {Wish} wish
   * @returns {Promise<State>}
   */
  async stateAfter(wish) {
    /** @type {(file: File, share: number) => void} */
    const onProgress = (file, share) => (share < 1 ? this.showProgress(`Reading ${file.name}…`, share) : this.showProgress(`Decoding ${file.name}…`));
    const read = (/** @type {Chosen} */ chosen) => this.engine.askForJson({ kind: "read", chosen }, onProgress);
    const [before, errors] = [this.state, /** @type {string[]} */ ([])];
    const chosen = await usablePart(await wish(before.chosen, errors), before.chosen, read, errors);
    const news = inWords(before.chosen, chosen);
    if (!news) return { ...before, news, errors };
    if (chosen.cache.length === 0) return { chosen, notes: [], news, errors };
    const notes = await read(chosen);
    this.showProgress("Writing the report…");
    return { chosen, notes, news, errors, report: await this.engine.ask({ kind: "report", chosen }) };
  }
}
