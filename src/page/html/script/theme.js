// The choice between light and dark, which the browser keeps for the next visit.

import { byId } from "./dom.js";

const THEME_KEY = "aotscope-theme";

/** @param {() => void} [onChange] */
export function offerThemes(onChange) {
  const style = document.documentElement.style;
  try {
    style.colorScheme = localStorage.getItem(THEME_KEY) ?? "";
  } catch {
    // A browser may refuse all storage. The choice then lasts until the page is left.
  }
  byId("theme").addEventListener("click", () => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    onChange?.();
    try {
      localStorage.setItem(THEME_KEY, style.colorScheme);
    } catch {
      // See above.
    }
  });
}
