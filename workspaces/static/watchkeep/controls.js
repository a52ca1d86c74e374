// Small behaviours that pages ask for with data- attributes. Forms work without them.

const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });

on("submit", "form", (form, event) => {
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

on("click", "[data-copy]", async (button) => {
  const source = button.previousElementSibling;
  getSelection().selectAllChildren(source);
  // The clipboard API is missing on plain HTTP, where the selection is copied instead.
  if (navigator.clipboard) await navigator.clipboard.writeText(source.textContent);
  else document.execCommand("copy");
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
});

on("keydown", "textarea", (field, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    field.form.requestSubmit(field.form.querySelector("button"));
  }
});

// Menus close on Escape and on a click elsewhere. What was typed in one stays.
on("keydown", ".menu[open]", (menu, event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!event.composedPath().includes(menu)) menu.open = false;
  }
});

document.addEventListener(
  "toggle",
  ({ target }) => target.matches(".menu[open]") && target.querySelector("textarea")?.focus(),
  true,
);

// On a narrow screen, the current tab may be past the edge.
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.getBoundingClientRect().right + 48 - innerWidth;
}

// On a narrow screen, a table's rows stack, and each cell carries its column's name.
for (const table of document.querySelectorAll("[data-stacks]")) {
  const names = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.trim());
  for (const cell of table.querySelectorAll("tbody td")) cell.dataset.column = names[cell.cellIndex];
  table.classList.add("stacks");
}

// An entry that a link leads to is unfolded.
const unfoldTarget = () => document.querySelector(":target")?.querySelector(":is(.entry, .result) .fold")?.toggleAttribute("open", true);
addEventListener("load", unfoldTarget);
addEventListener("hashchange", unfoldTarget);

// A form that was refused may be below a long list.
document.querySelector('.card.form [role="alert"]')?.scrollIntoView({ block: "center" });

// A short name follows the name, until someone types in it.
for (const slug of document.querySelectorAll("[data-slug-of]")) {
  let follows = !slug.value;
  slug.addEventListener("input", () => (follows = !slug.value));
  document.getElementById(slug.dataset.slugOf).addEventListener("input", ({ target }) => {
    const words = target.value.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g);
    if (follows) slug.value = (words ?? []).join("-");
  });
}

// A count of the characters in a field.
for (const count of document.querySelectorAll("[data-length-of]")) {
  document.getElementById(count.dataset.lengthOf).addEventListener("input", ({ target }) => {
    count.textContent = [...target.value].length.toLocaleString("en");
  });
}

// A form that htmx could not send keeps its text, and says why.
let toastTimer;
function toast(text) {
  const element = document.getElementById("toast");
  Object.assign(element, { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 8000);
}

document.addEventListener("htmx:sendError", () => toast("Not sent: the server cannot be reached."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isOurs = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(isOurs ? xhr.responseText : `Not sent: the server answered ${xhr.status}.`);
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname !== detail.pathInfo.requestPath) {
    detail.shouldSwap = false;
    toast("Not sent: you are signed out. Sign in in another tab, then reload.");
  }
});

// A long text is sent only to a server that will take it, since the way to sign in would lose it.
on("submit", "[data-keeps-text]", async (form, event) => {
  event.preventDefault();
  const answer = await fetch(form.action, { method: "HEAD", redirect: "manual" }).catch(() => null);
  if (!answer || answer.status > 500) return toast("Not saved: the server cannot be reached.");
  if (answer.type === "opaqueredirect") {
    return toast("Not saved: you are signed out. Sign in in another tab, then save again.");
  }
  // Signing in again has changed the token.
  const token = form.elements.csrfmiddlewaretoken;
  token.value = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? token.value;
  form.submit();
});

// Files dropped anywhere on the page go to its [data-drop] form, whose value is the size limit.
for (const form of document.querySelectorAll("[data-drop]")) {
  form.addEventListener("submit", (event) => {
    const size = [...form.elements.files.files].reduce((sum, file) => sum + file.size, 0);
    if (size < form.dataset.drop) return;
    event.preventDefault();
    toast("That is too much to upload at once. `watchkeep import` takes files of any size.");
  });
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("ready");
  });
  document.addEventListener("dragleave", () => form.classList.remove("ready"));
  document.addEventListener("drop", (event) => {
    form.classList.remove("ready");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    form.elements.files.files = event.dataTransfer.files;
    form.requestSubmit();
  });
}
