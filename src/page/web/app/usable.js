// Finds out which of the wanted files can be used together, so that a wrong one does not take the others with it.

/** @import { Chosen, FileName } from "./types.js" */
import { NOTHING, withFiles } from "./choices.js";
import { Refusal } from "./engine.js";

/**
 * @param {Chosen} wanted
 * @param {Chosen} before These files are known to work together.
 * @param {(chosen: Chosen) => Promise<unknown>} read Fails if it cannot use them.
 * @param {string[]} errors Gets the reason for each part that is left out.
 * @returns {Promise<Chosen>}
 */
export async function usablePart(wanted, before, read, errors) {
  /** @type {(chosen: Chosen) => Promise<string | undefined>} */
  const faultOf = (chosen) => read(chosen).then(() => undefined, (error) => (error instanceof Refusal ? error.message : Promise.reject(error)));
  // Without a cache, nothing can be checked yet.
  if (wanted.cache.length === 0 || !(await faultOf(wanted))) return wanted;

  let usable = { ...NOTHING, cache: wanted.cache };
  const ofCache = await faultOf(usable);
  if (ofCache) {
    errors.push(ofCache);
    const isNew = (/** @type {FileName} */ file) => !before.logs.includes(file) && !before.recordings.includes(file);
    const others = { ...wanted, cache: [], logs: wanted.logs.filter(isNew), recordings: wanted.recordings.filter(isNew) };
    return wanted.cache[0] === before.cache[0] ? before : usablePart({ ...withFiles(before, others), own: wanted.own }, before, read, errors);
  }
  /** @type {(change: Partial<Chosen>) => Promise<string | undefined>} */
  const tryWith = async (change) => {
    const fault = await faultOf({ ...usable, ...change });
    if (!fault) usable = { ...usable, ...change };
    return fault;
  };
  for (const key of /** @type {const} */ (["own", "baseline"])) {
    const fault = await tryWith({ [key]: wanted[key] });
    if (fault) errors.push(fault);
    if (fault) await tryWith({ [key]: before[key] });
  }
  for (const role of /** @type {const} */ (["logs", "recordings"])) {
    // A later part of a log fails on its own, so each file that failed is tried again after the others.
    for (const isLastRound of [false, true]) {
      for (const file of wanted[role].filter((it) => !usable[role].includes(it))) {
        const fault = await tryWith({ [role]: [...usable[role], file] });
        if (fault && isLastRound) errors.push(fault);
      }
    }
  }
  return usable;
}
