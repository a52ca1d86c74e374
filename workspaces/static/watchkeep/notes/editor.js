// Guards unsaved text, and saves on Ctrl+S.

import "./clashes.js";
import "./completing.js";
import { field, form } from "./field.js";

let isSaving = false;

form.addEventListener("formdata", () => (isSaving = true)); // a submit may yet be held back
form.addEventListener("input", () => (isSaving = false));
addEventListener("pageshow", () => (isSaving = false));

addEventListener("beforeunload", (event) => {
  const isUnsaved = "unsaved" in form.dataset || field.value !== field.defaultValue;
  if (isUnsaved && !isSaving) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});
