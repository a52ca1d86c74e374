// Offers what to link while a `[[` is open before the caret.

import { field, form, pointAt, replace } from "./field.js";

const OPEN_LINK = /\[\[([^[\]|\n]{0,200})$/;
const REST_OF_LINK = /^[^[\]|\n]{0,200}(?:]]|(?=\|[^[\]\n]{0,200}]]))/;
const PAUSE_MS = 80;
const list = document.getElementById("completions");
let chosen, shownFor, pause, asking;

const typedSoFar = () => field.value.slice(0, field.selectionStart).slice(-210).match(OPEN_LINK)?.[1];

async function look(typed) {
  asking = new AbortController();
  const body = new URLSearchParams({
    csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value,
    typed,
    source: form.dataset.source || `${form.elements.folder.value}/`,
    text: typed.startsWith("#") ? field.value : "",
  });
  try {
    const response = await fetch(form.dataset.completions, { method: "POST", body, signal: asking.signal });
    show((await response.json()).offers, typed);
  } catch (error) {
    if (error.name !== "AbortError") hide(); // typing goes on without offers
  }
}

function show(offers, typed) {
  if (!offers.length || typed !== typedSoFar()) return hide();
  list.replaceChildren(...offers.map(option));
  list.hidden = false;
  shownFor = typed;
  const { left, bottom } = pointAt(field.selectionStart - typed.length);
  list.style.left = `${Math.max(0, Math.min(left - 12, form.clientWidth - list.offsetWidth))}px`;
  list.style.top = `${field.offsetTop + bottom - field.scrollTop + 6}px`;
  choose(list.firstElementChild);
}

function option({ link, label, detail }, number) {
  const item = Object.assign(document.createElement("li"), { id: `offer-${number}`, role: "option" });
  item.dataset.link = link;
  item.append(
    Object.assign(document.createElement("span"), { textContent: label }),
    Object.assign(document.createElement("span"), { textContent: detail, className: "help" }),
  );
  return item;
}

function choose(item) {
  chosen?.removeAttribute("aria-selected");
  chosen = item;
  item.setAttribute("aria-selected", "true");
  item.scrollIntoView({ block: "nearest" });
  field.setAttribute("aria-activedescendant", item.id);
}

function stopAsking() {
  clearTimeout(pause);
  asking?.abort();
}

function hide() {
  stopAsking();
  list.hidden = true;
  field.removeAttribute("aria-activedescendant");
}

// Inside a finished link it replaces the target, and keeps an alias.
function accept({ dataset: { link } }) {
  const caret = field.selectionStart;
  const rest = field.value.slice(caret).match(REST_OF_LINK)?.[0] ?? "";
  const hasAlias = field.value[caret + rest.length] === "|" && !rest.endsWith("]]");
  hide();
  replace(caret - typedSoFar().length, caret + rest.length, hasAlias ? link : `${link}]]`);
}

// A fast typist is ahead of the list, and means what it is about to show.
async function acceptChosen() {
  if (shownFor !== typedSoFar()) {
    stopAsking();
    await look(typedSoFar() ?? "");
  }
  if (!list.hidden && shownFor === typedSoFar()) accept(chosen);
}

const keys = {
  ArrowDown: () => choose(chosen.nextElementSibling ?? list.firstElementChild),
  ArrowUp: () => choose(chosen.previousElementSibling ?? list.lastElementChild),
  Enter: acceptChosen,
  Tab: acceptChosen,
  Escape: hide,
};

field.setAttribute("aria-autocomplete", "list");
field.setAttribute("aria-controls", list.id);

field.addEventListener("input", () => {
  const typed = typedSoFar();
  if (typed === undefined) return hide();
  stopAsking();
  pause = setTimeout(look, PAUSE_MS, typed);
});

field.addEventListener("keydown", (event) => {
  if (["ArrowLeft", "ArrowRight", "Home", "End", "PageUp", "PageDown"].includes(event.key)) hide();
  const isPlain = !(event.isComposing || event.ctrlKey || event.metaKey || event.shiftKey);
  if (list.hidden || !isPlain || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});

field.addEventListener("blur", hide);
field.addEventListener("pointerdown", hide);
list.addEventListener("mousedown", (event) => {
  event.preventDefault(); // the field keeps its focus
  const item = event.target.closest("li");
  if (item) accept(item);
});
