// The graph as a list: all that is shown, or what the selected node links with.

const ROWS_AT_ONCE = 50;

export const counted = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;
const described = ({ kind, detail }) => [kind, detail].filter(Boolean).join(" · ");

export class List {
  #nodes = [];

  constructor(section, { choose, point }) {
    Object.assign(this, { section, choose, point });
    [this.heading, this.rows, this.more] = ["h2", "ul", "[name=more]"].map((part) =>
      section.querySelector(part),
    );
    this.more.addEventListener("click", () => this.#addRows()[0].focus());
  }

  show(nodes, selected) {
    const { section, heading } = this;
    const hadFocus = section.contains(document.activeElement);
    this.#nodes = selected?.neighbours ?? nodes;
    heading.textContent = selected?.name ?? "Most linked";
    heading.nextElementSibling.textContent = selected
      ? `${described(selected)} · ${counted(selected.neighbours.length, "link")}`
      : nodes.length ? "" : "Nothing matches the filters.";
    section.querySelector(".buttons").hidden = !selected;
    Object.assign(section.querySelector("a"), { hidden: !selected?.address, href: selected?.address ?? "" });
    this.rows.replaceChildren();
    this.#addRows();
    section.scrollTop = 0;
    if (hadFocus) heading.focus();
  }

  #addRows() {
    const start = this.rows.children.length;
    this.more.hidden = start + ROWS_AT_ONCE >= this.#nodes.length;
    return this.#nodes.slice(start, start + ROWS_AT_ONCE).map((node) => this.#addRow(node));
  }

  #addRow(node) {
    const row = this.section.querySelector("template").content.cloneNode(true);
    const button = row.querySelector("button");
    const [mark, words, count] = button.children;
    mark.dataset.kind = node.kind;
    words.firstChild.textContent = node.name;
    words.lastChild.textContent = described(node);
    count.textContent = node.neighbours.length.toLocaleString("en");
    button.ariaLabel = `${node.name}, ${described(node)}, ${counted(node.neighbours.length, "link")}`;
    button.addEventListener("click", () => this.choose(node));
    for (const type of ["pointerenter", "focus"]) button.addEventListener(type, () => this.point(node));
    for (const type of ["pointerleave", "blur"]) button.addEventListener(type, () => this.point(null));
    this.rows.append(row);
    return button;
  }
}
