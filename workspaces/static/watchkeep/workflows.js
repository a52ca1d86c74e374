// After a refusal, the editor opens with the line at fault selected.

const number = Number(document.querySelector("[data-line]")?.dataset.line);
if (number) {
  const field = document.getElementById("id_text");
  const lines = field.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  field.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  field.focus({ preventScroll: true });
  field.scrollTop = (number - 3) * parseFloat(getComputedStyle(field).lineHeight);
}
