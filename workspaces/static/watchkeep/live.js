// Keeps a page's [data-live] regions current. On <main>:
//   data-socket  where to listen
//   data-topic   which events make the page read itself again
//   data-poll    also read it every few seconds, for what no event tells: silence, and cron
//   data-calm    how many seconds that is while the socket is open, as the last reading said
//   data-version what the page shows outside these regions, so the server can say when that is old
//   data-gap     the least milliseconds between two readings
// The document is told of each reading (live:read), and of a reply being written (live:draft).

import { morph } from "./morph.js";

const POLL_MS = 5000;
const LEAST_GAP_MS = 700;
const REST_PER_READING = 4; // times as long as it took, so that pages make way on a busy server
const LONGEST_REST_MS = 15000;
const NO_ACCESS = 4403;

const { dataset } = document.querySelector("main");
const { socket: address, topic, poll, gap = LEAST_GAP_MS, version = "" } = dataset;
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const failing = new Set();

function showContact(channel, works) {
  failing[works ? "delete" : "add"](channel);
  document.getElementById("offline").hidden = failing.size === 0;
}

function showRow(html, run) {
  const row = document.getElementById(`summary-${run}`);
  const steps = document.querySelectorAll(`[data-step-of="${run}"]`);
  if (!row && !steps.length) return;
  const wanted = parse(html).body.firstElementChild;
  for (const step of steps) step.textContent = wanted.querySelector(".step")?.textContent ?? "";
  if (row) morph(row, wanted);
}

// Rows that arrive while the page is being read may be newer than it.
const newerRows = new Map();

async function readPage(cause) {
  newerRows.clear();
  const response = await fetch(location.href, {
    headers: { "X-Live-Refresh": cause, "X-Live-Version": version },
    signal: AbortSignal.timeout(15000),
  });
  if (response.redirected || [403, 404].includes(response.status)) return location.reload();
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const page = parse(await response.text());
  dataset.calm = page.querySelector("main").dataset.calm;
  for (const region of document.querySelectorAll("[data-live]")) {
    const wanted = page.getElementById(region.id);
    if (wanted) morph(region, wanted);
    htmx.process(region);
  }
  newerRows.forEach(showRow);
  document.dispatchEvent(new Event("live:read"));
}

let isStale = false;
let isReading = false;
let isForSteps = true; // then the server leaves out what a step cannot change

async function refresh({ forStep = false } = {}) {
  isStale = true;
  isForSteps &&= forStep;
  if (isReading) return;
  isReading = true;
  while (isStale && !document.hidden) {
    const [cause, began] = [isForSteps ? "step" : "1", performance.now()];
    [isStale, isForSteps] = [false, true];
    await readPage(cause).then(
      () => showContact("page", true),
      () => showContact("page", false),
    );
    const failed = failing.has("page");
    if (failed) [isStale, isForSteps] = [true, false];
    const took = performance.now() - began;
    const rest = failed ? POLL_MS : Math.min(took * REST_PER_READING, LONGEST_REST_MS);
    await new Promise((resolve) => setTimeout(resolve, Math.max(gap, rest)));
  }
  isReading = false;
}

let polls = 0;

function pollIfDue() {
  const isListening = address && failing.size === 0;
  if (isListening && ++polls * POLL_MS < dataset.calm * 1000) return;
  polls = 0;
  refresh();
}

function hear({ topics, run, html, draft }) {
  if (draft) document.dispatchEvent(new CustomEvent("live:draft", { detail: draft }));
  if (html) {
    showRow(html, run);
    newerRows.set(run, html);
  }
  if (topics.includes(topic)) refresh({ forStep: Boolean(html) });
}

function listen(failures = 0) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${address}`);
  socket.onmessage = ({ data }) => hear(JSON.parse(data));
  socket.onopen = () => {
    failures = 0;
    showContact("socket", true);
    refresh(); // catch up with what happened before the socket was open
  };
  socket.onclose = ({ code }) => {
    if (code === NO_ACCESS) refresh();
    showContact("socket", false);
    // Pages that lost the server together do not all come back together.
    const pause = Math.min(500 * 2 ** failures, 10000) * (0.5 + Math.random());
    setTimeout(listen, pause, failures + 1);
  };
}

// Keep in step with the `duration` template filter.
function duration(total) {
  const [hours, minutes, seconds] = [total / 3600, (total / 60) % 60, total % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  if (hours) return `${hours}h ${two(minutes)}m`;
  return minutes ? `${minutes}m ${two(seconds)}s` : `${seconds}s`;
}

// Counts on from the server's figure, because the two clocks may differ.
function tick() {
  for (const clock of document.querySelectorAll("[data-elapsed]")) {
    clock.textContent = duration(++clock.dataset.elapsed);
  }
}

if (address) listen();
if (poll !== undefined) {
  setInterval(pollIfDue, POLL_MS);
  setInterval(tick, 1000);
}
document.addEventListener("visibilitychange", () => isStale && refresh());
document.addEventListener("htmx:afterRequest", refresh);
