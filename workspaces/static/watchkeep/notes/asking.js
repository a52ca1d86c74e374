// Shows the form of another page in a dialog. Without this script, the link leads to that page.

export async function ask(address, field = "[name=name], [data-cancel]") {
  const response = await fetch(address).catch(() => null);
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const form = page.getElementById("question");
  if (!form) return location.assign(address); // which says why not

  document.querySelector("dialog.question")?.remove();
  const dialog = Object.assign(document.createElement("dialog"), { className: "question" });
  dialog.setAttribute("aria-label", form.querySelector("h1").textContent);
  dialog.append(form);
  // The page behind may have fields of the same names.
  for (const label of form.querySelectorAll("label")) {
    const control = form.querySelector(`#${label.htmlFor}`);
    label.htmlFor = control.id = `asked-${control.name}`;
  }
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", (event) => {
    if (!event.target.matches("[data-cancel]")) return;
    event.preventDefault();
    dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();
  form.querySelector(field).focus();
  document.activeElement.select?.();
  return form;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-asks]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  ask(link.href);
});

// A list of folders takes Enter as a text field does.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("#question select")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});
