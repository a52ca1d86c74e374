// A worker that places nodes: links pull, and all nodes push each other away.
// It is sent { count, links: [[one, other, weight]] }, and answers { x, y, isSettled } as it goes.

const ROUNDS = 160;
const REPORT_MS = 300;
const LINK_LENGTH = 50;
const PUSH = 260;
const GRAVITY = 0.05;
const DAMPING = 0.6;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

onmessage = ({ data: { count, links } }) => {
  const bodies = Array.from({ length: count }, (_, place) => {
    const [radius, angle] = [20 * Math.sqrt(place + 0.5), place * GOLDEN_ANGLE];
    return { x: radius * Math.cos(angle), y: radius * Math.sin(angle), dx: 0, dy: 0, links: 0 };
  });
  for (const [one, other] of links) [one, other].forEach((end) => bodies[end].links++);
  let reportedAt = performance.now();
  for (let round = 1; round <= ROUNDS; round++) {
    move(bodies, links, 0.01 ** (round / ROUNDS));
    const isSettled = round === ROUNDS;
    if (isSettled || performance.now() - reportedAt > REPORT_MS) {
      const [x, y] = ["x", "y"].map((axis) => Float32Array.from(bodies, (body) => body[axis]));
      postMessage({ x, y, isSettled });
      reportedAt = performance.now();
    }
  }
};

function move(bodies, links, heat) {
  for (const link of links) pull(bodies[link[0]], bodies[link[1]], link[2] * heat);
  const tree = cellOf(bodies);
  for (const body of bodies) push(body, tree, PUSH * heat);
  for (const body of bodies) {
    body.x += body.dx = (body.dx - body.x * GRAVITY * heat) * DAMPING;
    body.y += body.dy = (body.dy - body.y * GRAVITY * heat) * DAMPING;
  }
}

// The end with fewer links does most of the moving.
function pull(one, other, strength) {
  const x = other.x + other.dx - one.x - one.dx;
  const y = other.y + other.dy - one.y - one.dy;
  const length = Math.sqrt(x * x + y * y) || 1;
  const force = (1 - LINK_LENGTH / length) * Math.min(1, strength / Math.min(one.links, other.links));
  const share = other.links / (one.links + other.links);
  one.dx += x * force * share;
  one.dy += y * force * share;
  other.dx -= x * force * (1 - share);
  other.dy -= y * force * (1 - share);
}

// Barnes and Hut's method: the bodies of a distant cell push as one.
function push(body, cell, strength) {
  const x = body.x - cell.x;
  const y = body.y - cell.y;
  const squared = x * x + y * y;
  if (cell.halves && squared < cell.span * cell.span) {
    push(body, cell.halves[0], strength);
    push(body, cell.halves[1], strength);
  } else {
    const force = (strength * cell.mass) / Math.max(squared, 25);
    body.dx += x * force;
    body.dy += y * force;
  }
}

function cellOf(bodies) {
  let [left, top, right, bottom, x, y] = [Infinity, Infinity, -Infinity, -Infinity, 0, 0];
  for (const body of bodies) {
    left = Math.min(left, body.x);
    right = Math.max(right, body.x);
    top = Math.min(top, body.y);
    bottom = Math.max(bottom, body.y);
    x += body.x / bodies.length;
    y += body.y / bodies.length;
  }
  const span = Math.max(right - left, bottom - top);
  const cell = { x, y, span, mass: bodies.length, halves: null };
  if (span > 0.01) {
    const isWide = span === right - left;
    const halves = [[], []];
    for (const body of bodies) halves[Number(isWide ? body.x < x : body.y < y)].push(body);
    cell.halves = halves.map(cellOf);
  }
  return cell;
}
