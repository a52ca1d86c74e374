// Names as many nodes as there is room for, the first of them first.

const MOST_LABELS = 60;
const CROWD = 300; // among so many, only a few are named
const LONGEST = 28;
const HALF_HEIGHT = 8;

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
const boxOf = ({ left, top, radius }) => ({ x: left, y: top, across: radius, down: radius });

export function drawLabels(pen, nodes) {
  const isCrowded = nodes.length > CROWD;
  const tried = [...new Set(nodes.slice(0, isCrowded ? MOST_LABELS / 3 : CROWD))];
  const shapes = tried.map(boxOf);
  const labels = [];
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3 });
  for (const node of tried) {
    const text = node.name.length > LONGEST ? `${node.name.slice(0, LONGEST - 1)}…` : node.name;
    node.labelWidth ??= pen.measureText(text).width;
    const free = placesBeside(node, pen.canvas).filter((box) => !labels.some((l) => overlap(l, box)));
    const clear = free.find((box) => !shapes.some((shape) => overlap(shape, box)));
    const box = clear ?? (node.isHub || node === tried[0] ? free[0] : null);
    if (!box) continue;
    pen.strokeText(text, box.x, box.y);
    pen.fillText(text, box.x, box.y);
    if (labels.push(box) === MOST_LABELS) break;
  }
}

// Below, above, right and left, as far as they are in view.
function placesBeside({ left, top, radius, labelWidth }, { clientWidth, clientHeight }) {
  const [across, down, gap] = [labelWidth / 2 + 3, HALF_HEIGHT, radius * 1.3 + 3];
  return [[0, 1], [0, -1], [1, 0], [-1, 0]]
    .map(([x, y]) => ({ x: left + x * (gap + across), y: top + y * (gap + down), across, down }))
    .filter(({ x, y }) => x > across && x < clientWidth - across && y > down && y < clientHeight - down);
}
