// A conversation's page: the composer, replies as they are written, and staying at the bottom.

import { morph } from "./morph.js";

const NEAR_PX = 48;
const [composer, field, timeline, drafts, answer, toLatest] = [
  "composer", "text", "timeline", "draft", "answer", "to-latest",
].map((id) => document.getElementById(id));
const hasKeyboard = !matchMedia("(pointer: coarse)").matches;

// Enter sends, except on a phone, which has no other way to break a line. It is also how an
// input method takes a word, which Safari tells only by 229.
field?.addEventListener("keydown", (event) => {
  const isPlain = hasKeyboard && !(event.shiftKey || event.altKey || event.ctrlKey || event.metaKey);
  if (event.key !== "Enter" || !isPlain || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  if (field.value.trim()) composer.requestSubmit();
});

// A card's buttons come back to that card.
timeline?.addEventListener("submit", ({ target }) => {
  const { next } = target.elements;
  if (next) next.value = `${location.pathname}${location.search}#${target.closest(".said").id}`;
});

function followTheEnd() {
  const root = document.documentElement;
  const toEnd = () => scrollTo(0, root.scrollHeight);
  let follows = !location.hash;
  let lastY = scrollY;
  // Only moving up lets go: a growing reply also leaves the reader short of the end, for a moment.
  function look() {
    if (root.scrollHeight - innerHeight - scrollY < NEAR_PX) follows = true;
    else if (scrollY < lastY) follows = false;
    lastY = scrollY;
    toLatest.hidden = follows;
  }
  function follow() {
    toEnd();
    look();
  }
  history.scrollRestoration = "manual";
  addEventListener("scroll", look, { passive: true });
  addEventListener("load", look);
  new ResizeObserver(() => {
    if (scrollY < lastY) look();
    if (follows) follow();
  }).observe(document.body);
  // A fold opens under the pointer, and must not be pushed away from it.
  timeline.addEventListener("click", ({ target }) => {
    if (target.closest("details:not([open]) > summary")) follows = false;
  });
  timeline.addEventListener("toggle", look, true);
  toLatest.addEventListener("click", follow);
  composer?.addEventListener("chat:taken", follow);
}

function showDrafts() {
  const written = new Map(); // by the key of the entry that each becomes
  const isEntered = (key) => timeline.querySelector(`[data-entry="${CSS.escape(key)}"]`);
  let { writer } = timeline.dataset;

  function draw() {
    const wanted = drafts.cloneNode(false);
    const last = [...timeline.querySelectorAll(".said:has(> .speaker)")].at(-1);
    if (written.size && (!last || last.matches(".prompt"))) {
      wanted.append(element("p", { className: "speaker", textContent: timeline.dataset.agent }));
    }
    for (const html of written.values()) {
      wanted.append(element("div", { className: "prose", innerHTML: html }));
    }
    morph(drafts, wanted);
  }

  document.addEventListener("live:draft", ({ detail: { key, html } }) => {
    if (isEntered(key) || written.get(key) === html) return;
    written.set(key, html);
    draw();
  });
  document.addEventListener("live:read", () => {
    const hasEnded = !timeline.dataset.writer || (writer && writer !== timeline.dataset.writer);
    ({ writer } = timeline.dataset);
    for (const key of written.keys()) if (hasEnded || isEntered(key)) written.delete(key);
    draw();
  });
}

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// What is typed outlasts a reload, and a visit to Remember.
function keepWhatIsTyped() {
  const name = `chat:${composer.dataset.savedAs}`;
  const save = () => sessionStorage.setItem(name, field.value);
  let sent = "";
  field.value ||= sessionStorage.getItem(name) ?? "";
  field.addEventListener("input", save);
  composer.addEventListener("htmx:beforeSend", () => (sent = field.value));
  composer.addEventListener("chat:taken", () => {
    if (field.value.startsWith(sent)) field.setRangeText("", 0, sent.length);
    save();
  });
}

// Stop, a model or an answer: the button is about to go, and typing is what comes next.
function returnToComposer() {
  const focus = () => hasKeyboard && field.focus({ preventScroll: true });
  function closeStatus() {
    document.getElementById("status")?.remove();
    focus();
  }
  document.addEventListener("htmx:beforeSend", ({ target }) => {
    (target.closest(".menu") ?? target.querySelector(".menu"))?.removeAttribute("open");
    focus();
  });
  answer.addEventListener("click", ({ target }) => {
    if (target.closest("[data-closes-status]")) closeStatus();
  });
  field.addEventListener("keydown", ({ key }) => key === "Escape" && closeStatus());
  focus();
}

if (drafts) {
  followTheEnd();
  showDrafts();
  if (composer) {
    keepWhatIsTyped();
    returnToComposer();
  }
}
