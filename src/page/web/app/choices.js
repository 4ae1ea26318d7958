// What adding and removing files does to the chosen ones, and the sentence that says so.

/** @import { Chosen, FileName, Role } from "./types.js" */

/** @type {Chosen} */
export const NOTHING = { cache: [], logs: [], recordings: [], baseline: [], own: [] };

/** @type {Record<Role, string>} */
const NOUNS = { cache: "the cache", logs: "the log", recordings: "the recording", baseline: "the baseline" };
export const ROLES = /** @type {Role[]} */ (Object.keys(NOUNS));

/**
 * Logs and recordings are of one cache, so they go when it goes.
 * @param {Chosen} chosen
 * @returns {Chosen}
 */
function withoutCache(chosen) {
  return chosen.cache.length > 0 ? { ...chosen, cache: [], logs: [], recordings: [] } : chosen;
}

/**
 * @param {Chosen} chosen
 * @param {Record<Role, FileName[]>} added With at most one cache and one baseline.
 * @returns {Chosen}
 */
export function withFiles(chosen, added) {
  const kept = added.cache.length > 0 ? { ...withoutCache(chosen), cache: added.cache } : chosen;
  const baseline = added.baseline.length > 0 ? added.baseline : kept.baseline;
  return { ...kept, baseline, logs: [...kept.logs, ...added.logs], recordings: [...kept.recordings, ...added.recordings] };
}

/**
 * @param {Chosen} chosen
 * @param {Role} role
 * @param {FileName} file An earlier change may have taken it away already.
 * @returns {Chosen}
 */
export function withoutFile(chosen, role, file) {
  if (chosen.cache.includes(file)) return withoutCache(chosen);
  return { ...chosen, [role]: chosen[role].filter((other) => other !== file) };
}

/**
 * @param {Chosen} before
 * @param {Chosen} after
 * @returns {string} Empty if nothing has changed.
 */
export function inWords(before, after) {
  /** @type {(verb: string, one: Chosen, other: Chosen) => string[]} */
  const sentence = (verb, one, other) => {
    const files = ROLES.flatMap((role) => one[role].filter((file) => !other[role].includes(file)).map((file) => `${NOUNS[role]} ${file.name}`));
    return files.length > 0 ? [`${verb} ${new Intl.ListFormat("en-GB").format(files)}.`] : [];
  };
  const own = after.own.join(" ");
  const ofOwnCode = own === before.own.join(" ") ? [] : [own ? `Own code is now ${own}.` : "Own code is no longer named."];
  const sentences = [...sentence("Added", after, before), ...sentence("Removed", before, after), ...ofOwnCode];
  return [...sentences, ...(sentences.length > 0 && after.cache.length === 0 ? ["A report needs a cache."] : [])].join(" ");
}
