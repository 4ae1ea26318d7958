// Sends requests to the worker, one at a time.

/** @import { Failure, FileName, FromWorker, Request, ToWorker } from "./types.js" */
import { byId } from "../../html/script/dom.js";

/** The Rust code refused a request. Work that was cancelled or that crashed ends with a plain `Error`. */
export class Refusal extends Error {
  /** @param {Failure} failure */
  constructor({ message, line }) {
    super(message);
    this.line = line ?? undefined;
  }
}

/**
 * @param {string} id The element with this id holds a file in Base64.
 * @returns {Blob}
 */
export function embedded(id) {
  const text = atob(byId(id).textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes]);
}

export class Engine {
  module = embedded("module");
  script = URL.createObjectURL(new Blob([byId("worker").textContent ?? ""], { type: "text/javascript" }));
  /** @type {Worker | undefined} */
  worker;
  /** @type {Map<number, File>} */
  files = new Map();
  /** @type {Promise<unknown>} Settles when the last request has ended. */
  queue = Promise.resolve();
  /** @type {((error: Error) => void) | undefined} Ends the request that is running. */
  refuse;

  /**
   * @param {File} file
   * @returns {FileName} How requests name it.
   */
  register(file) {
    const id = this.files.size;
    this.files.set(id, file);
    return { id, name: file.name };
  }

  /**
   * @param {Request} request
   * @param {(file: File, share: number) => void} [onProgress] Is told how much of a file has been read.
   * @returns {Promise<Blob>}
   */
  ask(request, onProgress) {
    const answer = this.queue.then(() => this.run(request, onProgress));
    this.queue = answer.catch(() => {});
    return answer;
  }

  /**
   * @param {Request} request
   * @param {(file: File, share: number) => void} [onProgress]
   * @returns {Promise<any>} The answer, parsed.
   */
  async askForJson(request, onProgress) {
    return JSON.parse(await (await this.ask(request, onProgress)).text());
  }

  /**
   * @param {Request} request
   * @param {(file: File, share: number) => void} [onProgress]
   * @returns {Promise<Blob>}
   */
  run(request, onProgress) {
    return new Promise((resolve, reject) => {
      this.refuse = reject;
      const worker = (this.worker ??= new Worker(this.script));
      worker.onerror = () => this.stop("This browser could not start the page's worker.");
      worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
        if ("progress" in data) onProgress?.(/** @type {File} */ (this.files.get(data.progress.id)), data.progress.share);
        else if ("answer" in data) resolve(data.answer);
        else if (data.hasCrashed) this.stop(data.failure.message);
        else reject(new Refusal(data.failure));
      };
      worker.postMessage(/** @satisfies {ToWorker} */ ({ module: this.module, request, files: this.files }));
    });
  }

  /**
   * Ends the work at once. The next request starts a new worker, which reads its files again.
   * @param {string} message
   */
  stop(message) {
    this.worker?.terminate();
    this.worker = undefined;
    this.refuse?.(new Error(message));
  }
}
