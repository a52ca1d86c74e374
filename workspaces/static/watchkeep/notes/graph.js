// The graph's page: ties its filters, its picture and its list together.

import { followGestures } from "./graph_camera.js";
import { loadNodes, partOf } from "./graph_data.js";
import { counted, List } from "./graph_list.js";
import { Picture } from "./graph_picture.js";

const STEP_PX = 60;
const TYPING_MS = 150;

const [graph, filters, around, status, section] = ["", "-filters", "-around", "-status", "-list"].map(
  (part) => document.getElementById(`graph${part}`),
);
const canvas = graph.querySelector("canvas");
const picture = new Picture(canvas);
const { camera } = picture;
const list = new List(section, { choose: goTo, point: (hovered) => picture.mark({ hovered }) });

let all = [];
let [part, centre, selected, layout, typing] = [];

function filter() {
  const asked = new FormData(filters);
  const steps = Number(asked.get("steps"));
  part = partOf(all, { words: asked.get("words"), kinds: asked.getAll("kind"), centre, steps });
  status.textContent = `${counted(part.nodes.length, "node")}, ${counted(part.links.length, "link")}`;
  select(selected === centre ? centre : null);
  arrange(part);
}

function arrange({ nodes, links, places }) {
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  layout?.terminate();
  layout = new Worker(new URL("graph_layout.js", import.meta.url));
  layout.postMessage({
    count: nodes.length,
    links: links.map(([a, b]) => [places.get(a), places.get(b), pullOf(a, b)]),
  });
  layout.onmessage = ({ data: { x, y, isSettled } }) => {
    if (isCalm && !isSettled) return;
    nodes.forEach((node, place) => Object.assign(node, { x: x[place], y: y[place] }));
    picture.show({ nodes, links, places });
    canvas.ariaBusy = String(!isSettled);
  };
  canvas.ariaBusy = "true";
  camera.isSteered = false;
}

// Notes gather around their project or client, which a well-linked one would otherwise leave.
function pullOf(...ends) {
  const [home, other] = ends.sort((a, b) => b.isHub - a.isHub);
  const isHome = ["project", "client"].includes(home.kind) && other.kind === "note";
  return isHome ? Math.min(home.neighbours.length, other.neighbours.length) : 1;
}

function select(node) {
  selected = node;
  picture.mark({ selected, hovered: null });
  list.show(part.nodes, selected);
}

// A step out of a neighbourhood takes the neighbourhood along.
function goTo(node) {
  const isShown = part.places.has(node);
  if (centre && !isShown) return showAround(node);
  select(node);
  if (isShown) camera.centre(node);
}

function showAround(node) {
  centre = selected = node;
  around.hidden = !node;
  around.querySelector("strong").textContent = node?.name ?? "";
  const query = node?.path ? `?${new URLSearchParams({ around: node.path })}` : "";
  history.replaceState(null, "", location.pathname + query);
  filter();
}

function open(node) {
  if (node?.address) location.assign(node.address);
  else if (node) showAround(node);
}

function selectNext(step) {
  const place = part.places.get(selected) ?? Math.min(0, -step);
  if (part.nodes.length) goTo(part.nodes.at((place + step) % part.nodes.length));
}

const KEYS = {
  ArrowLeft: () => camera.pan(STEP_PX, 0),
  ArrowRight: () => camera.pan(-STEP_PX, 0),
  ArrowUp: () => camera.pan(0, STEP_PX),
  ArrowDown: () => camera.pan(0, -STEP_PX),
  "+": () => camera.zoom(1.4),
  "=": () => camera.zoom(1.4),
  "-": () => camera.zoom(1 / 1.4),
  0: () => camera.fit(picture.nodes),
  j: () => selectNext(1),
  k: () => selectNext(-1),
  Enter: () => open(selected),
  Escape: () => select(null),
};

function listen() {
  followGestures(camera, {
    click: (place, options) => select(picture.nodeAt(place, options)),
    hover(place) {
      const hovered = place && picture.nodeAt(place);
      canvas.classList.toggle("over-node", Boolean(hovered));
      picture.mark({ hovered });
    },
  });
  canvas.addEventListener("dblclick", () => open(selected));
  canvas.addEventListener("keydown", (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  for (const button of graph.querySelectorAll("button[value]")) {
    button.addEventListener("click", KEYS[button.value]);
  }
  section.querySelector("[name=around]").addEventListener("click", () => {
    filters.words.value = "";
    showAround(selected);
  });
  section.querySelector("[name=clear]").addEventListener("click", () => select(null));
  filters.everything.addEventListener("click", () => {
    showAround(null);
    canvas.focus();
  });
  document.addEventListener("input", ({ target }) => {
    if (target.form !== filters) return;
    clearTimeout(typing);
    if (target === filters.words) typing = setTimeout(filter, TYPING_MS);
    else filter();
  });
}

filters.addEventListener("submit", (event) => event.preventDefault());
try {
  all = await loadNodes(graph.dataset);
} catch (error) {
  status.textContent = "The graph could not be loaded. Reload the page to try again.";
  canvas.ariaBusy = "false";
  throw error;
}
showAround(all.find((node) => node.path && node.path === graph.dataset.around));
listen();
