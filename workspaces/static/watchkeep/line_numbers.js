// Numbers the lines of a pull request's diff, in the old file and the new, from each hunk's header.

const HUNK = /^@@ -(\d+)\S* \+(\d+)/;

for (const diff of document.querySelectorAll(".files .diff")) {
  let [before, after] = [0, 0];
  for (const line of diff.children) {
    if (line.className === "gap") {
      [before, after] = line.textContent.match(HUNK)?.slice(1) ?? [before, after];
    } else {
      const numbers = [line.className === "added" ? "" : before++, line.className === "removed" ? "" : after++];
      line.dataset.numbers = numbers.map((number) => String(number).padStart(5)).join(" ");
    }
  }
  diff.classList.add("numbered");
}
