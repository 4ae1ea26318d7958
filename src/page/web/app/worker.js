// Runs the Rust code away from the page, so that the page answers meanwhile.

/** @import { FromWorker, ToWorker } from "./types.js" */

/**
 * As `src/page/web/exports.rs` has them.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => void} reset_buffer
 * @property {() => number} buffer_start
 * @property {() => number} buffer_length
 * @property {() => number} answer
 */

/** @type {Exports} */
let rust;
/** @type {Map<number, File>} */
let openFiles;

/** @param {FromWorker} message */
function send(message) {
  postMessage(message);
}

/**
 * @param {number} start Comes from Rust as a signed number.
 * @param {number} length
 * @returns {Uint8Array<ArrayBuffer>}
 */
function memoryAt(start, length) {
  return new Uint8Array(rust.memory.buffer, start >>> 0, length >>> 0);
}

/**
 * @param {number} id
 * @param {number} offset
 * @param {number} start
 * @param {number} length
 * @returns {number} How many bytes it read, or -1.
 */
function readFile(id, offset, start, length) {
  const file = /** @type {File} */ (openFiles.get(id));
  // Only a worker has this reader, and the types here are those of a window.
  const reader = new (Reflect.get(globalThis, "FileReaderSync"))();
  try {
    const bytes = new Uint8Array(reader.readAsArrayBuffer(file.slice(offset, offset + length)));
    memoryAt(start, length).set(bytes);
    send({ progress: { id, share: (offset + bytes.length) / (file.size || 1) } });
    return bytes.length;
  } catch {
    return -1;
  }
}

/**
 * @param {Blob} gzipped
 * @returns {Promise<Exports>}
 */
async function instantiate(gzipped) {
  const bytes = await new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const module = await WebAssembly.compile(bytes);
  /** @type {Record<string, Record<string, Function>>} */
  const imports = { page: { read_file: readFile } };
  // The library that reads jars declares imports of its own. The page reads no jar.
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] ??= () => {
      throw new Error(`${name} is not available`);
    };
  }
  return /** @type {Exports} */ (/** @type {unknown} */ ((await WebAssembly.instantiate(module, imports)).exports));
}

addEventListener("message", async (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  try {
    rust ??= await instantiate(data.module);
    openFiles = data.files;
    const request = new TextEncoder().encode(JSON.stringify(data.request, (_, value) => value?.toWellFormed?.() ?? value));
    rust.reset_buffer(request.length);
    memoryAt(rust.buffer_start(), request.length).set(request);
    const isDone = rust.answer();
    const answer = memoryAt(rust.buffer_start(), rust.buffer_length());
    send(isDone ? { answer: new Blob([answer]) } : { failure: JSON.parse(new TextDecoder().decode(answer)) });
  } catch (error) {
    const message = `The work stopped, most likely for lack of memory (${error}). The command \`aotscope report\` can use more.`;
    send({ failure: { message }, hasCrashed: true });
  }
});
