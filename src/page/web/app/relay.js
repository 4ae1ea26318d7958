// Runs in the report's frame, and hands dropped files to the page.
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
