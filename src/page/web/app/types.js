// The shapes that pass between the page, its worker and the Rust code in `src/page/web`.

/**
 * @typedef {{id: number, name: string}} FileName
 * @typedef {"cache" | "logs" | "recordings" | "baseline"} Role
 * @typedef {Record<Role, FileName[]> & {own: string[]}} Chosen The arguments of `aotscope report`.
 * @typedef {{base: string, name: string, text: string}} Edit
 *
 * @typedef {{kind: "rules"}
 *   | {kind: "role", file: FileName}
 *   | {kind: "read" | "report", chosen: Chosen}
 *   | {kind: "edit" | "select", chosen: Chosen, edit: Edit, rows?: number}} Request
 *
 * @typedef {{message: string, line?: number | null}} Failure
 *
 * @typedef {{module: Blob, request: Request, files: Map<number, File>}} ToWorker
 * @typedef {{progress: {id: number, share: number}} | {answer: Blob} | {failure: Failure, hasCrashed?: boolean}} FromWorker
 *
 * @typedef {{count: number, names: string[]}} Methods
 * @typedef {{name: string, before: number, after: number, sizes: string[], joined: Methods, left: Methods}} LevelChanges
 * @typedef {{rows: string[][], times: string[][] | null, note: string}} Score
 * @typedef {{levels: LevelChanges[], score: Score | null, picture: string | null, reordered: number, note: string | null, warnings: string[]}} EditedRule
 */
export {};
