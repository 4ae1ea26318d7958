// Keeps what the user typed through a reload, and through Back and Forward. It stays in this tab, and goes when the tab closes.

/**
 * @param {string} key
 * @returns {any} Undefined if nothing was kept.
 */
export function keptText(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`aotscope-${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function keepText(key, value) {
  try {
    sessionStorage.setItem(`aotscope-${key}`, JSON.stringify(value));
  } catch {
    // A browser may refuse all storage. It then asks before the page is left.
    onbeforeunload = (event) => event.preventDefault();
  }
}
