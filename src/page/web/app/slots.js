// The places where files are picked and dropped.

/** @import { Chosen, FileName, Role } from "./types.js" */
import { element } from "../../html/script/dom.js";

/** @typedef {(files: File[], role: Role | undefined) => void} OnFiles Without a role, each file's content decides. */

/** @returns {[Role, HTMLElement][]} */
function slots() {
  return [...document.querySelectorAll("div")].flatMap((slot) => (slot.dataset.role ? [[/** @type {Role} */ (slot.dataset.role), slot]] : []));
}

/** @param {OnFiles} onFiles */
export function listenForPicks(onFiles) {
  for (const [role, slot] of slots()) {
    const input = /** @type {HTMLInputElement} */ (slot.querySelector("input"));
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])];
      // Otherwise the same file could not be picked again.
      input.value = "";
      if (files.length > 0) onFiles(files, role);
    });
  }
}

/** @param {OnFiles} onFiles */
export function listenForDrops(onFiles) {
  addEventListener("message", ({ source, data }) => {
    if (source === document.querySelector("iframe")?.contentWindow) onFiles(data.files, undefined);
  });
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dragging");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    // The browser would leave the page, to show the file.
    event.preventDefault();
    const [role] = slots().find(([, slot]) => event.composedPath().includes(slot)) ?? [];
    onFiles(files, role === "cache" ? undefined : role);
  });
}

/**
 * @param {Chosen} chosen
 * @param {(role: Role, file: FileName) => void} onRemove
 */
export function showChosen(chosen, onRemove) {
  for (const [role, slot] of slots()) {
    const items = chosen[role].map((file) => {
      const onclick = () => {
        slot.querySelector("input")?.focus();
        onRemove(role, file);
      };
      return element("li", {}, element("span", { className: "name" }, file.name), element("button", { type: "button", ariaLabel: `Remove ${file.name}`, onclick }, "Remove"));
    });
    slot.querySelector("ul")?.replaceChildren(...items);
  }
}
