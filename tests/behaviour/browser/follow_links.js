/**
 * Follows every count on the page, and compares it with the rows that the table then has.
 * `unlinked` has the title of each column whose counts are no links.
 * @returns {{followed: number, wrong: string[], unlinked: string[]}}
 */
export function followLinks() {
  const status = /** @type {HTMLElement} */ (document.getElementById("shown"));
  /** @type {HTMLAnchorElement[]} */
  const links = [...document.querySelectorAll("a")].filter((link) => link.matches(".count, .size, [data-count]"));
  const wrong = links.flatMap((link) => {
    link.click();
    const { bytes, count } = link.dataset;
    const [said, found] = bytes ? [bytes, status.dataset.bytes] : [count ?? link.textContent, status.textContent?.split(" ")[0]];
    return said === found && location.hash.length > 1 ? [] : [`${link.hash}: ${said}, and the table has ${found}`];
  });

  // A whole number that stands alone is a count. The plain table has tiers, the explorer each row's own facts, and a chart its axes.
  /** @type {Set<string>} */
  const unlinked = new Set();
  const texts = document.createTreeWalker(/** @type {Node} */ (document.querySelector("main")), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const parent = texts.currentNode.parentElement;
    if (!/^\d+$/.test(texts.currentNode.textContent?.trim() ?? "") || !parent || parent.closest("a, #explore, svg")) continue;
    const cell = parent.closest("td");
    const title = cell?.closest("table")?.rows[0].cells[cell.cellIndex]?.textContent;
    unlinked.add(title ?? parent.outerHTML);
  }
  return { followed: links.length, wrong, unlinked: [...unlinked] };
}
