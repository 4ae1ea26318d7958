// Runs in the report's frame. It hands dropped files to the page, and makes the report a part of that page.
// Opened from a disk, the page may not reach into that frame. A saved report does not have this script.

addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});

addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length === 0) return;
  event.preventDefault();
  parent.postMessage({ files }, "*");
});

// The page has the one button for light and dark.
document.getElementById("theme")?.remove();
addEventListener("message", ({ source, data }) => {
  if (source === parent) document.documentElement.style.colorScheme = data.theme;
});

// Here the advice names the page's boxes, where a saved report names the command's options.
for (const advice of document.querySelectorAll("span")) {
  if (advice.dataset.withBoxes) advice.textContent = advice.dataset.withBoxes;
}
