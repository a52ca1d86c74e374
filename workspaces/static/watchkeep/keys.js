// Keys that work on every page: / searches, ? lists the keys, and g, then a letter, follows the
// link with that data-go. The list is made from the page, so it offers only what is there.

const OFF = "keys are off";
const list = document.getElementById("keys");
const switchedOff = document.getElementById("keys-off");

function kbd(key) {
  return Object.assign(document.createElement("kbd"), { textContent: key });
}

function lineFor(link) {
  const line = document.createElement("span");
  line.append(kbd("g"), " ", kbd(link.dataset.go), " ", link.dataset.goTo ?? link.textContent);
  return line;
}

function fill(id, lines) {
  const keys = document.getElementById(id);
  keys.replaceChildren(...lines);
  keys.parentElement.hidden = !lines.length;
}

function showList() {
  const own = document.querySelectorAll("main .keys > :has(kbd)");
  fill("keys-to-go", [...document.querySelectorAll("[data-go]")].map(lineFor));
  fill("keys-here", [...own].map((line) => line.cloneNode(true)));
  list.showModal();
}

function search() {
  const fields = [...document.querySelectorAll("[data-search]")];
  const field = fields.findLast((each) => each.checkVisibility());
  if (!field) return document.getElementById("to-search")?.click();
  field.focus();
  field.select();
}

let isGoing = false;

// It listens first, so that the d of "g d" does not also dismiss a candidate.
addEventListener(
  "keydown",
  (event) => {
    const { key, target } = event;
    if (list.open) return event.stopPropagation();
    if (key === "Escape" && target.matches("[data-search]")) return target.blur();
    if (key === "Shift" || event.repeat) return;
    const wasGoing = isGoing;
    isGoing = false;
    const isTyping = target.matches('textarea, select, input:not([type="checkbox"])');
    if (isTyping || localStorage.getItem(OFF) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (wasGoing && key.length === 1) document.querySelector(`[data-go="${CSS.escape(key)}"]`)?.click();
    else if (key === "g") isGoing = true;
    else if (key === "/") search();
    else if (key === "?") showList();
    else return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

addEventListener("pointerdown", () => (isGoing = false));
document.getElementById("show-keys").addEventListener("click", showList);
switchedOff.checked = Boolean(localStorage.getItem(OFF));
switchedOff.addEventListener("change", () => localStorage.setItem(OFF, switchedOff.checked || ""));
