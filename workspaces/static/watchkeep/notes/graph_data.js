// The graph's nodes, and the part of them that the filters leave.

const HUBS = ["project", "client", "agent"];
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// The most linked come first, here and in each node's neighbours.
export async function loadNodes({ source, notes }) {
  const response = await fetch(source);
  if (!response.ok || response.redirected) throw new Error(`${source} answered ${response.status}`);
  const data = await response.json();
  const nodes = data.nodes.map(([kind, name, detail, address]) => {
    const path = kind === "note" ? [detail, name].filter(Boolean).join("/") : "";
    address ||= path && notes + path.split("/").map(encodeURIComponent).join("/");
    const words = folded(path || `${name} ${detail}`);
    const isHub = HUBS.includes(kind);
    return { kind, name, detail, address, path, words, isHub, neighbours: [], x: 0, y: 0 };
  });
  for (const [one, other] of data.links) {
    nodes[one].neighbours.push(nodes[other]);
    nodes[other].neighbours.push(nodes[one]);
  }
  const byLinks = (one, other) => other.neighbours.length - one.neighbours.length;
  for (const node of nodes) node.neighbours.sort(byLinks);
  return nodes.sort(byLinks);
}

export function partOf(all, { words, kinds, centre, steps }) {
  const near = centre && within(steps, centre);
  const wanted = folded(words).split(/\s+/);
  const passes = (node) => kinds.includes(node.kind) && wanted.every((w) => node.words.includes(w));
  const nodes = all.filter((node) => node === centre || ((!near || near.has(node)) && passes(node)));
  const places = new Map(nodes.map((node, place) => [node, place]));
  const links = nodes.flatMap((node, place) =>
    node.neighbours.filter((other) => places.get(other) > place).map((other) => [node, other]),
  );
  return { nodes, links, places };
}

// No step leads on from a hub, or every note of a project would be near every other.
function within(steps, centre) {
  const reached = new Set([centre]);
  for (let step = 0; step < steps; step++) {
    for (const node of [...reached].filter((node) => node === centre || !node.isHub)) {
      node.neighbours.forEach((other) => reached.add(other));
    }
  }
  return reached;
}
