// The three views, the report's frame, and the messages above them.

import { byId, element, withCode } from "../../html/script/dom.js";

/** @typedef {"files" | "report" | "rule"} ViewName */

/** @type {ViewName[]} */
export const VIEWS = ["files", "report", "rule"];

/** @param {ViewName} shown */
export function showView(shown) {
  for (const view of VIEWS) {
    byId(view).hidden = view !== shown;
    byId(`show-${view}`).ariaCurrent = String(view === shown);
  }
  byId("notes").hidden = shown !== "report";
  document.querySelector("main")?.scrollTo(0, 0);
  byId(shown).focus({ preventScroll: true });
}

/**
 * Shows a report in a new frame, in place of the last one.
 * @param {Blob | undefined} report
 * @returns {Promise<unknown>} Settles when it has loaded.
 */
export function showReport(report) {
  URL.revokeObjectURL(byId("report").querySelector("iframe")?.src ?? "");
  byId("report").replaceChildren();
  for (const id of ["show-report", "show-rule", "save-report"]) /** @type {HTMLButtonElement} */ (byId(id)).disabled = !report;
  if (!report) return Promise.resolve(showView("files"));
  const relay = `\u003cscript type="module">${byId("relay").textContent}\u003c/script>`;
  const frame = element("iframe", { title: "The report", src: URL.createObjectURL(new Blob([report, relay], { type: "text/html" })) });
  // The report measures its own width as it loads, so it must be in sight by then.
  showView("report");
  byId("report").append(frame);
  frame.addEventListener("load", passThemeToReport);
  return new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
}

/**
 * @param {string | undefined} step Undefined when the work is over.
 * @param {number} [share] From 0 to 1, if it is known.
 */
export function showProgress(step, share) {
  byId("work").hidden = step === undefined;
  byId("step").textContent = step ?? "";
  if (share === undefined) byId("progress").removeAttribute("value");
  else byId("progress").setAttribute("value", String(share));
}

/** @param {{news: string, errors: string[], notes: string[]}} messages */
export function showMessages({ news, errors, notes }) {
  Object.assign(byId("news"), { hidden: !news, textContent: news });
  Object.assign(byId("error"), { hidden: errors.length === 0, textContent: errors.join("\n") });
  byId("notes").replaceChildren(...notes.map((note) => element("p", { className: "why" }, ...withCode(note))));
}

export function passThemeToReport() {
  document.querySelector("iframe")?.contentWindow?.postMessage({ theme: document.documentElement.style.colorScheme }, "*");
}
