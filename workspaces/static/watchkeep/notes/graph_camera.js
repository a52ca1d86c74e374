// Which part of the graph is in view, and the gestures that change that.

const LEAST_SCALE = 0.02;
const MOST_SCALE = 6;
const CLICK_PX = 6;

export class Camera {
  x = 0; // where the graph's origin is on the canvas
  y = 0;
  scale = 1;
  isSteered = false; // until then it follows the layout

  constructor(canvas, onChange) {
    Object.assign(this, { canvas, onChange });
  }

  get middle() {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  pan(x, y) {
    Object.assign(this, { x: this.x + x, y: this.y + y, isSteered: true });
    this.onChange();
  }

  zoom(factor, [x, y] = this.middle) {
    const scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, this.scale * factor));
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.x - x) * growth, (this.y - y) * growth);
  }

  centre(point) {
    const [x, y] = this.middle;
    this.pan(x - this.x - point.x * this.scale, y - this.y - point.y * this.scale);
  }

  fit(nodes) {
    if (!nodes.length) return this.onChange();
    const [across, down] = ["x", "y"].map((axis) => Float32Array.from(nodes, (n) => n[axis]).sort());
    const [width, height] = [across.at(-1) - across[0], down.at(-1) - down[0]];
    const [x, y] = this.middle;
    this.scale = Math.max(LEAST_SCALE, Math.min(2.2, (2 * x - 90) / width, (2 * y - 90) / height));
    this.centre({ x: across[0] + width / 2, y: down[0] + height / 2 });
    this.isSteered = false;
  }
}

// One pointer drags, two pinch. A press that hardly moves is a click.
export function followGestures(camera, { click, hover }) {
  const { canvas } = camera;
  const pointers = new Map();
  const placeOf = (event) => [event.offsetX, event.offsetY];
  const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
  let travelled = 0;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, placeOf(event));
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
    if (!from) return hover(to);
    pointers.set(event.pointerId, to);
    travelled += distance(from, to);
    const other = [...pointers.values()].find((place) => place !== to);
    if (other) camera.zoom(distance(to, other) / distance(from, other) || 1, other);
    else camera.pan(to[0] - from[0], to[1] - from[1]);
  });
  canvas.addEventListener("pointerup", (event) => {
    const isClick = pointers.delete(event.pointerId) && travelled < CLICK_PX;
    if (isClick) click(placeOf(event), { reach: event.pointerType === "touch" ? 22 : undefined });
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => hover(null));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    camera.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), placeOf(event));
  });
}
