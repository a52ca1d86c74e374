// Makes the list of links an ARIA tree: one tab stop, arrow keys, and a menu for each row.

import { ask } from "./asking.js";
import "./dragging.js";
import { addressOf, close, fill, folderAt, isMovable, isOpen, levelOf, open, remember, top, tree } from "./rows.js";

const menu = document.getElementById("row-menu");
const opener = document.getElementById("tree-opener");
const WAS_IN_TREE = "notes-tree-had-focus";
let menuRow;

const inside = (row) => `?${new URLSearchParams({ path: `${folderAt(row)}/` })}`;
const commands = {
  new: (row) => location.assign(`${top}new/${inside(row)}`),
  newFolder: (row) => askFromTree(`${top}new-folder/${inside(row)}`),
  rename: (row) => isMovable(row) && askFromTree(addressOf("move", row)),
  move: (row) => isMovable(row) && askFromTree(addressOf("move", row), "[name=folder]"),
  remove: (row) => isMovable(row) && askFromTree(addressOf("delete", row)),
};

const keys = {
  ArrowDown: (row) => row.nextElementSibling?.focus(),
  ArrowUp: (row) => row.previousElementSibling?.focus(),
  ArrowRight: (row) => (isOpen(row) ? firstInside(row)?.focus() : open(row)),
  ArrowLeft: (row) => (isOpen(row) ? close(row) : above(row)?.focus()),
  Home: () => tree.firstElementChild.focus(),
  End: () => tree.lastElementChild.focus(),
  " ": (row) => (isOpen(row) ? close(row) : open(row)),
  F2: commands.rename,
  m: commands.move,
  n: commands.new,
  N: commands.newFolder,
  Delete: commands.remove,
  Backspace: commands.remove,
};

function firstInside(row) {
  const next = row.nextElementSibling;
  return next && levelOf(next) > levelOf(row) ? next : null;
}

function above(row) {
  let other = row;
  while (other && levelOf(other) >= levelOf(row)) other = other.previousElementSibling;
  return other;
}

// The answer loads a new page, in which the keyboard goes on from the tree.
async function askFromTree(address, field) {
  const form = await ask(address, field);
  form?.addEventListener("submit", () => sessionStorage.setItem(WAS_IN_TREE, "yes"));
}

function showMenu(row, { x, y }) {
  menuRow = row;
  for (const item of menu.children) item.hidden = !item.value.startsWith("new") && !isMovable(row);
  row.focus();
  menu.showPopover();
  menu.style.left = `${Math.min(x, innerWidth - menu.offsetWidth)}px`;
  menu.style.top = `${Math.min(y, innerHeight - menu.offsetHeight)}px`;
  menu.firstElementChild.focus();
}

const onRow = (type, handle) =>
  tree.addEventListener(type, (event) => {
    const row = event.target.closest("[role=treeitem]");
    if (row && !(event.ctrlKey || event.metaKey || event.altKey)) handle(row, event);
  });

onRow("keydown", (row, event) => {
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key](row);
});

onRow("click", async (row, event) => {
  const isOnArrow = event.detail && event.clientX < row.firstElementChild?.getBoundingClientRect().left;
  if (row.matches(".gap")) {
    event.preventDefault();
    (await fill(row))?.focus();
  } else if (event.target.matches("i")) {
    event.preventDefault();
    showMenu(row, event);
  } else if (row.dataset.kind === "folder" && isOnArrow) {
    event.preventDefault();
    keys[" "](row);
  }
});

// Also the menu key, and Shift+F10. Some systems send it while the button is still down, and its
// release would dismiss the menu.
onRow("contextmenu", (row, event) => {
  event.preventDefault();
  if (!event.buttons) return showMenu(row, event);
  addEventListener("pointerup", () => setTimeout(showMenu, 0, row, event), { once: true });
});

tree.addEventListener("focusin", ({ target }) => {
  for (const row of tree.querySelectorAll("[tabindex='0']")) row.tabIndex = -1;
  target.tabIndex = 0;
});

menu.addEventListener("click", ({ target }) => {
  menu.hidePopover();
  if (target.value) commands[target.value](menuRow);
});

menu.addEventListener("keydown", (event) => {
  const items = [...menu.children].filter((item) => !item.hidden);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Tab") menu.hidePopover();
  if (!step) return;
  event.preventDefault();
  items.at((items.indexOf(event.target) + step) % items.length).focus();
});

const current = tree.querySelector("[aria-current]");

function scrollToCurrent() {
  if (current) tree.scrollTop = current.offsetTop - tree.offsetTop - tree.clientHeight / 2;
}

opener.addEventListener("click", () => {
  opener.ariaExpanded = opener.ariaExpanded !== "true";
  scrollToCurrent();
});

for (const row of tree.children) row.tabIndex = row === (current ?? tree.firstElementChild) ? 0 : -1;
for (let row = current; row; row = above(row)) if (isOpen(row)) remember(row.dataset.path, true);
tree.classList.add("scripted");
document.getElementById("tree-keys").hidden = opener.hidden = false;
scrollToCurrent();
if (sessionStorage.getItem(WAS_IN_TREE) && !document.querySelector("[autofocus]")) {
  tree.querySelector("[tabindex='0']").focus();
}
sessionStorage.removeItem(WAS_IN_TREE);
