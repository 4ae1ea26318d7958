// The shape of the data that `data/mod.rs` writes into the page.

/**
 * What rows are filtered by. A link such as `#top=3&highest=4` asks for the rows that have each value.
 * @typedef {Record<string, string[] | undefined>} Facets
 *
 * @typedef {object} Group What many rows have in common.
 * @property {Facets} facets
 * @property {string} [consequence] What the rules do with such a method.
 * @property {string} [bug]
 * @property {string} [production]
 * @property {string} [cause] Why the cache lacks it.
 *
 * @typedef {object} SeenSize
 * @property {number} method A position in `texts`.
 * @property {number} size
 *
 * @typedef {object} Finding
 * @property {string} kind
 * @property {string} evidence
 * @property {number} advice A position in `texts`.
 *
 * @typedef {object} Row A method, a class, something that production missed, or a change.
 * @property {string} name
 * @property {number} traits A position in `groups`.
 * @property {number} place The same, for its jar and package.
 * @property {number} [bytes]
 * @property {number} [count] A method's profiled count, or a class's trained methods.
 * @property {string} [history]
 * @property {string} [stored] What the cache stores of a method's code.
 * @property {Record<string, number>} [code] The bytes of a class's compiled code, by level.
 * @property {string} [profile]
 * @property {Record<string, number>} [ids] The id of its last compile, by tier.
 * @property {number} [log] A position in `texts`, as are the next two.
 * @property {number[]} [awaited]
 * @property {number[]} [lacked]
 * @property {Finding[]} [findings]
 * @property {SeenSize[]} [callees]
 * @property {SeenSize[]} [callers]
 *
 * @typedef {"methods" | "classes" | "unreached" | "missed" | "changes"} ListName
 *
 * @typedef {object} Data
 * @property {string[]} texts
 * @property {Group[]} groups
 * @property {Record<ListName, Row[]>} lists
 * @property {boolean} trained Whether the cache has training data.
 * @property {{name: string, bytes: number}[]} shared The bytes that belong to no class.
 */
export {};
