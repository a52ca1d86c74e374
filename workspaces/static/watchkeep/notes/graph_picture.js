// Draws the graph. A frame has a budget of lines and labels, so its time hardly grows with it.

import { Camera } from "./graph_camera.js";
import { drawLabels } from "./graph_labels.js";

const MOST_LINES = 1500;
const CORNERS = {
  task: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  project: [[0, -1.3], [1.3, 0], [0, 1.3], [-1.3, 0]],
  client: [[0, -1.2], [1.2, 0.9], [-1.2, 0.9]],
  agent: [[0, 1.2], [1.2, -0.9], [-1.2, -0.9]],
};

const lengthOf = ([one, other]) => (one.x - other.x) ** 2 + (one.y - other.y) ** 2;

export class Picture {
  nodes = [];
  links = [];
  #marked = { selected: null, hovered: null };
  #inView = [];
  #frame = 0;

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.camera = new Camera(canvas, () => this.#redraw());
    new ResizeObserver(() => this.#follow()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#redraw());
  }

  // Past the budget, the shortest links are the ones drawn.
  show({ nodes, links, places }) {
    Object.assign(this, { nodes, places, links: links.sort((a, b) => lengthOf(a) - lengthOf(b)) });
    this.#follow();
  }

  mark(changes) {
    if (Object.entries(changes).some(([name, node]) => this.#marked[name] !== node)) this.#redraw();
    Object.assign(this.#marked, changes);
  }

  nodeAt([x, y], { reach = 8 } = {}) {
    let nearest = null;
    for (const node of this.#inView) {
      const gap = Math.hypot(node.left - x, node.top - y) - node.radius;
      if (gap < reach) [nearest, reach] = [node, gap];
    }
    return nearest;
  }

  #follow() {
    if (this.camera.isSteered) this.#redraw();
    else this.camera.fit(this.nodes);
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#draw();
    });
  }

  #draw() {
    const { pen, canvas } = this;
    const { color, backgroundColor, borderColor, fontFamily } = getComputedStyle(canvas);
    const colours = {};
    for (const mark of document.querySelectorAll("label .graph-mark")) {
      colours[mark.dataset.kind] = getComputedStyle(mark).color;
    }
    this.#clear();
    this.#project();
    const shown = (node) => this.places?.has(node);
    const [selected, hovered] = Object.values(this.#marked).map((node) => shown(node) && node);
    const near = selected ? [selected, ...selected.neighbours.filter(shown)] : [];

    const isDense = this.links.length > MOST_LINES;
    Object.assign(pen, { strokeStyle: borderColor, lineWidth: 1 / (isDense ? devicePixelRatio : 1) });
    pen.globalAlpha = selected || isDense ? 0.45 : 1;
    this.#drawLines(this.links);
    pen.globalAlpha = selected ? 0.3 : 1;
    this.#drawNodes(this.#inView, colours);
    Object.assign(pen, { strokeStyle: colours.project, globalAlpha: near.length > 100 ? 0.2 : 0.8 });
    this.#drawLines(near.slice(1, MOST_LINES / 5).map((other) => [selected, other]));
    pen.globalAlpha = 1;
    const nearInView = near.filter((node) => node.isInView);
    this.#drawNodes(nearInView, colours);

    const marked = [hovered, selected].filter(Boolean);
    Object.assign(pen, { strokeStyle: color, lineWidth: 1.5 });
    for (const node of marked) {
      pen.beginPath();
      pen.arc(node.left, node.top, node.radius * 1.3 + 3, 0, 2 * Math.PI);
      pen.stroke();
    }
    Object.assign(pen, { font: `12px ${fontFamily}`, fillStyle: color, strokeStyle: backgroundColor });
    const named = (selected ? nearInView : this.#inView).toSorted((a, b) => b.isHub - a.isHub);
    drawLabels(pen, [...marked, ...named]);
    if (this.nodes.length) canvas.dispatchEvent(new Event("drawn"));
  }

  #clear() {
    const { pen, canvas } = this;
    const [width, height] = this.camera.middle.map((half) => Math.round(2 * half * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  }

  #project() {
    const { x, y, scale, middle } = this.camera;
    const growth = Math.min(1.2, scale ** 0.7);
    for (const node of this.nodes) {
      const size = Math.min(10, 3 + Math.sqrt(node.neighbours.length) * 0.8) * growth;
      node.radius = Math.max(node.isHub ? 6 : 0.8, size);
      node.left = x + node.x * scale;
      node.top = y + node.y * scale;
      node.isInView =
        Math.abs(node.left - middle[0]) < middle[0] + 20 &&
        Math.abs(node.top - middle[1]) < middle[1] + 20;
    }
    this.#inView = this.nodes.filter((node) => node.isInView);
  }

  // In a large graph, most lines that leave the view would only cross it.
  #drawLines(links) {
    const { pen } = this;
    let room = MOST_LINES;
    pen.beginPath();
    for (const [one, other] of links) {
      if (links.length > MOST_LINES && !(one.isInView && other.isInView)) continue;
      pen.moveTo(one.left, one.top);
      pen.lineTo(other.left, other.top);
      if (--room === 0) break;
    }
    pen.stroke();
  }

  // The most linked are drawn last, on top.
  #drawNodes(nodes, colours) {
    const { pen } = this;
    let inked = null;
    for (const { kind, left, top, radius } of nodes.toReversed()) {
      if (kind !== inked) pen.fillStyle = colours[(inked = kind)];
      if (radius < 2) {
        pen.fillRect(left - radius, top - radius, 2 * radius, 2 * radius); // many times faster
        continue;
      }
      pen.beginPath();
      if (kind === "note") pen.arc(left, top, radius, 0, 2 * Math.PI);
      else CORNERS[kind].forEach(([x, y]) => pen.lineTo(left + x * radius, top + y * radius));
      pen.fill();
    }
  }
}
