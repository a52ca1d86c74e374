// Settles a conflict's clashes one by one. The marks are those of memory/notes/merging.py.

import { field, pointAt, replace } from "./field.js";

const CLASH = /^<{7} your text\n(?<ours>[^]*?)^={7}\n(?<theirs>[^]*?)^>{7} saved meanwhile$\n?/gm;
const bar = document.getElementById("clashes");
const clashes = () => [...field.value.matchAll(CLASH)];

function count() {
  const left = clashes().length;
  bar.querySelector("span").textContent = left ? `${left} to settle. For the first:` : "All settled.";
  for (const button of bar.querySelectorAll("button")) button.hidden = !left;
}

function showFirst() {
  const [first] = clashes();
  if (first) field.scrollTop = pointAt(first.index).bottom - 60;
}

if (bar) {
  bar.hidden = false;
  bar.addEventListener("click", ({ target }) => {
    if (!target.value) return;
    const [{ 0: whole, index, groups }] = clashes();
    replace(index, index + whole.length, groups[target.value] ?? groups.ours + groups.theirs);
    showFirst();
  });
  field.addEventListener("input", count);
  count();
  showFirst();
}
