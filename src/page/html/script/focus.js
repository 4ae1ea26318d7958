// Keeps the keyboard's place when a link leads elsewhere, or a part of the page is drawn anew.

/** @type {HTMLElement[]} The elements that the reader has left. An entry of the history holds a position in it. */
const places = [];

/**
 * @param {Element | null} node
 * @returns {number | undefined} What `returnTo` takes.
 */
export function remember(node) {
  return node instanceof HTMLElement && node !== document.body ? places.push(node) - 1 : undefined;
}

/**
 * @param {number | undefined} place
 * @param {HTMLElement} otherwise For when that element is gone, and none has taken its place.
 */
export function returnTo(place, otherwise) {
  const node = place === undefined ? undefined : places[place];
  if (!node) return;
  const isSame = (/** @type {HTMLElement} */ other) => other.className === node.className && other.textContent === node.textContent;
  /** @type {HTMLElement[]} */
  const candidates = node.isConnected ? [node] : [...document.querySelectorAll("a"), ...document.querySelectorAll("button")].filter(isSame);
  focusOn(candidates[0] ?? otherwise);
}

/** @param {HTMLElement} node It is not scrolled to, since each caller decides what is in sight. */
export function focusOn(node) {
  node.focus({ preventScroll: true });
}

/**
 * @param {() => void} redraw
 * @param {HTMLElement} otherwise Gets the focus, if the element that had it is gone afterwards.
 */
export function keepingFocus(redraw, otherwise) {
  const focused = document.activeElement;
  redraw();
  if (focused && !focused.isConnected) returnTo(remember(focused), otherwise);
}
