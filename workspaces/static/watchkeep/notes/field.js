// The editor's text field.

export const form = document.querySelector("form.editor");
export const field = form.elements.text;

// As if typed, so that Undo takes it back. Only execCommand does that.
export function replace(start, end, text) {
  field.focus();
  field.setSelectionRange(start, end);
  if (document.execCommand(text ? "insertText" : "delete", false, text)) return;
  field.setRangeText(text, start, end, "end");
  field.dispatchEvent(new InputEvent("input", { bubbles: true }));
}

// Where a character is in the field's content, measured on a copy that wraps the same way.
export function pointAt(position) {
  const { font, padding, tabSize } = getComputedStyle(field);
  const mirror = Object.assign(document.createElement("div"), { className: "mirror" });
  const marker = Object.assign(document.createElement("span"), { textContent: "." });
  Object.assign(mirror.style, { font, padding, tabSize, width: `${field.clientWidth}px` });
  mirror.append(field.value.slice(0, position), marker);
  form.append(mirror);
  const point = { left: marker.offsetLeft, bottom: marker.offsetTop + marker.offsetHeight };
  mirror.remove();
  return point;
}
