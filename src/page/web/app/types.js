// The shapes that pass between the page, its worker and the Rust code in `src/page/web`.

/**
 * @typedef {{id: number, name: string, isSample?: boolean}} FileName
 * @typedef {"cache" | "logs" | "recordings" | "baseline"} Role
 * @typedef {Record<Role, FileName[]> & {own: string[]}} Chosen The arguments of `aotscope report`.
 * @typedef {object} State
 * @property {Chosen} chosen
 * @property {Blob} [report] The report on those files, if they have a cache.
 * @property {string[]} notes Warnings about those files.
 * @property {string} news What the last change did.
 * @property {string[]} errors What the last change could not do.
 *
 * @typedef {{base: string, name: string, text: string}} Edit
 *
 * @typedef {{kind: "rules"}
 *   | {kind: "role", file: FileName}
 *   | {kind: "read" | "report", chosen: Chosen}
 *   | {kind: "edit" | "select", chosen: Chosen, edit: Edit, rows?: number, filter?: string}} Request
 *
 * @typedef {{message: string, line?: number | null}} Failure
 *
 * @typedef {{module: Blob, request: Request, files: Map<number, File>}} ToWorker
 * @typedef {{progress: {id: number, share: number}} | {answer: Blob} | {failure: Failure, hasCrashed?: boolean}} FromWorker
 *
 * @typedef {{count: number, matching: number, names: string[]}} Methods
 * @typedef {{name: string, before: number, after: number, sizes: string[], joined: Methods, left: Methods}} LevelChanges
 * @typedef {{rows: string[][], times: string[][] | null, note: string}} Score
 * @typedef {{levels: LevelChanges[], score: Score | null, picture: string | null, reordered: number, note: string | null, warnings: string[]}} EditedRule
 */
export {};
