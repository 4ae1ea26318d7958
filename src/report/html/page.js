"use strict";
(() => {
  // Only a page of rows is in the document, which keeps it quick at any number of methods.
  const PAGE = 30;
  const byId = (id) => document.getElementById(id);
  const { texts, rows } = JSON.parse(byId("data").textContent);
  const methods = rows.map(([name, top, highest, count, bytes, [disqualified, application], history, indices]) => {
    const [loader, current, old, consequence, bug, production, awaited] = indices.map((index) => texts[index]);
    const key = name.toLowerCase().replaceAll("/", ".").replace("::", ".");
    return { name, key, top, highest, count, bytes, disqualified, application, history, loader, current, old, consequence, bug, production, awaited };
  });
  let sorted = methods;
  let matching = methods;
  let shown = 0;

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    node.className = className;
    node.append(...children);
    return node;
  }

  function explanation(method) {
    const lines = [
      `It was ${method.history}${method.consequence}.`,
      method.bug && `Disqualified: ${method.bug}.`,
      `In production: ${method.production}.`,
      method.awaited && `C2 waits for ${method.awaited}.`,
    ];
    const withCode = (line) => line.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
    const cell = element("td", "", ...lines.filter(Boolean).map((line) => element("p", "", ...withCode(line))));
    cell.colSpan = 8;
    return element("tr", "explanation", cell);
  }

  function row(method) {
    const [, owner, name, descriptor] = method.name.match(/^(.*?::)?(.*?)(\([^(]*)?$/s);
    const button = element("button", "name", owner ?? "", element("b", "", name), element("span", "note", descriptor ?? ""));
    button.type = "button";
    button.ariaExpanded = "false";
    const tr = element(
      "tr",
      "method",
      element("td", "", button),
      element("td", "", method.loader),
      ...[method.top, method.highest, method.count, method.bytes].map((value) => element("td", "number", String(value))),
      element("td", "", method.current),
      method.disqualified ? element("td", "loss", "✕ dropped") : element("td", "", method.old),
    );
    tr.addEventListener("click", () => {
      const wasOpen = button.ariaExpanded === "true";
      button.ariaExpanded = String(!wasOpen);
      if (wasOpen) tr.nextSibling.remove();
      else tr.after(explanation(method));
    });
    return tr;
  }

  function show(count) {
    const added = matching.slice(shown, shown + count).map(row);
    shown += added.length;
    byId("rows").append(...added);
    byId("shown").textContent = `${shown} shown, ${matching.length} of ${methods.length} match`;
    byId("more").hidden = shown === matching.length;
    return added;
  }

  function hasInOrder(text, parts) {
    let from = 0;
    return parts.every((part) => {
      const at = text.indexOf(part, from);
      from = at + part.length;
      return at >= 0;
    });
  }

  function filter() {
    const parts = byId("search").value.trim().toLowerCase().replaceAll("/", ".").replace("::", ".").split("*");
    const onlyApplication = byId("only-application").checked;
    const onlyDisqualified = byId("only-disqualified").checked;
    matching = sorted.filter(
      (method) =>
        (!onlyApplication || method.application) &&
        (!onlyDisqualified || method.disqualified) &&
        hasInOrder(method.key, parts),
    );
    shown = 0;
    byId("rows").replaceChildren();
    show(PAGE);
  }

  function sortBy(button) {
    const heading = button.parentElement;
    const key = button.dataset.sort;
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : heading.classList.contains("number");
    for (const other of heading.parentElement.children) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    const sign = descending ? -1 : 1;
    sorted = [...methods].sort((a, b) => (a[key] < b[key] ? -sign : a[key] > b[key] ? sign : 0));
    filter();
  }

  for (const id of ["search", "only-application", "only-disqualified"]) byId(id).addEventListener("input", filter);
  for (const button of document.querySelectorAll("[data-sort]")) button.addEventListener("click", () => sortBy(button));
  for (const link of document.querySelectorAll("[data-search]")) {
    link.addEventListener("click", () => {
      byId("search").value = link.textContent;
      byId("only-application").checked = byId("only-disqualified").checked = false;
      filter();
    });
  }
  byId("more").addEventListener("click", () => show(4 * PAGE)[0].querySelector("button").focus());
  byId("theme").addEventListener("click", () => {
    const style = document.documentElement.style;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  });
  filter();
})();
