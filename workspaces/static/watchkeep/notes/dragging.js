// Dropping a row on a folder sends the same form as Move does. Below the last row is the top level.

import { addressOf, folderAt, isMovable, nameOf, open, parentOf, rowOfFolder, tree } from "./rows.js";

const OPENS_AFTER_MS = 700;
let dragged, marked, opening;

// The folder that a drop here would move it into, or null.
function destination({ target }) {
  if (!dragged) return null;
  const row = target.closest("[role=treeitem]");
  const folder = row ? folderAt(row) : "";
  const { kind, path } = dragged.dataset;
  const isInItself = kind === "folder" && `${folder}/`.startsWith(`${path}/`);
  return isInItself || folder === parentOf(path) ? null : folder;
}

function mark(element) {
  if (element === marked) return;
  clearTimeout(opening);
  marked?.classList.remove("target");
  marked = element;
  marked?.classList.add("target");
  if (marked && marked !== tree) opening = setTimeout(open, OPENS_AFTER_MS, marked);
}

tree.addEventListener("dragstart", (event) => {
  const row = event.target.closest?.("[role=treeitem]");
  if (!row || !isMovable(row)) return event.preventDefault();
  dragged = row;
  row.classList.add("dragged");
  event.dataTransfer.effectAllowed = "copyMove";
  // Dropped into the editor, a note becomes a link.
  if (row.dataset.kind === "note") {
    event.dataTransfer.clearData();
    event.dataTransfer.setData("text/plain", `[[${row.dataset.path}]]`);
  }
});

for (const type of ["dragenter", "dragover"]) {
  tree.addEventListener(type, (event) => {
    const folder = destination(event);
    mark(folder === null ? null : (rowOfFolder(folder) ?? tree));
    if (folder === null) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "move";
  });
}

tree.addEventListener("dragleave", ({ relatedTarget }) => tree.contains(relatedTarget) || mark(null));

tree.addEventListener("dragend", () => {
  dragged?.classList.remove("dragged");
  dragged = null;
  mark(null);
});

tree.addEventListener("drop", (event) => {
  const folder = destination(event);
  if (folder === null) return;
  event.preventDefault();
  const form = document.getElementById("dropped");
  form.action = addressOf("move", dragged);
  form.elements.name.value = nameOf(dragged.dataset.path);
  form.elements.folder.value = folder;
  form.submit();
});
