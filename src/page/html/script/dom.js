// Builds elements. Names from a cache only ever become text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/**
 * @param {string} id One that the page has.
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {number} bytes
 * @returns {string} As the command prints it, in powers of 1,000.
 */
export function inUnits(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999950 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/**
 * @param {string} source A jar's path, or a module.
 * @returns {string}
 */
export function fileName(source) {
  // A backslash parts the folders of Windows, unless it starts the escape of a control character.
  return source.split(/\/|\\(?!u[0-9a-f]{4})/).filter(Boolean).pop() ?? source;
}

/**
 * @param {Record<string, number> | undefined} code The bytes of compiled code, by level.
 * @returns {string} Empty without any.
 */
export function codeInWords(code) {
  const parts = Object.entries(code ?? {}).sort().map(([level, bytes]) => `${level} ${inUnits(bytes)}`);
  return parts.length > 0 ? ` (compiled code: ${parts.join(", ")})` : "";
}

/**
 * @param {string} sentence With names and commands between backticks.
 * @returns {(Node | string)[]}
 */
export function withCode(sentence) {
  return sentence.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}
