// The tree's rows are one flat list, in which aria-level says what is inside what.

export const tree = document.querySelector(".tree");
export const top = document.getElementById("explorer").dataset.top;

const COOKIE = "open_folders"; // read by memory/notes/views/branches.py
const MOST_OPEN = 30;
const COOKIE_BYTES = 3000;

export const levelOf = (row) => Number(row.getAttribute("aria-level"));
export const isOpen = (row) => row.getAttribute("aria-expanded") === "true";
export const isMovable = (row) => Boolean(row.dataset.path) && !("fixed" in row.dataset);
export const nameOf = (path) => path.split("/").at(-1);
export const parentOf = (path) => path.split("/").slice(0, -1).join("/");
export const rowOfFolder = (path) => [...tree.children].find(({ dataset }) => dataset.kind === "folder" && dataset.path === path);

// The folder that a row is, or is in.
export function folderAt({ dataset: { kind, path, folder } }) {
  return kind === "folder" ? path : (folder ?? parentOf(path));
}

export function addressOf(verb, { dataset: { kind, path } }) {
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  return `${top}${verb}${kind === "folder" ? "-folder" : ""}/${encoded}`;
}

export async function open(row) {
  if (row.dataset.kind !== "folder" || isOpen(row)) return;
  row.setAttribute("aria-expanded", "true");
  remember(row.dataset.path, true);
  const rows = await load(row, { folder: row.dataset.path });
  if (!isOpen(row)) return; // closed again meanwhile
  removeInside(row);
  row.after(...rows);
}

export function close(row) {
  row.setAttribute("aria-expanded", "false");
  remember(row.dataset.path, false);
  removeInside(row);
}

// Replaces "120 more…" with the next rows, and returns the first.
export async function fill(gap) {
  const { folder, page, kind } = gap.dataset;
  const rows = await load(gap, { folder, page });
  const leadsBack = (row) => row.dataset.folder === folder && row.dataset.kind !== kind;
  const added = rows.filter((row) => !leadsBack(row));
  gap.replaceWith(...added);
  return added[0];
}

function removeInside(row) {
  while (row.nextElementSibling && levelOf(row.nextElementSibling) > levelOf(row)) {
    row.nextElementSibling.remove();
  }
}

// If rows cannot be loaded, the folder's own page says why.
async function load(row, query) {
  const current = tree.dataset.current;
  const response = await fetch(`${top}tree/?${new URLSearchParams({ ...query, current })}`).catch(() => null);
  if (!response?.ok || response.redirected) {
    location.assign(row.href);
    return [];
  }
  const parsed = document.createElement("template");
  parsed.innerHTML = await response.text();
  for (const each of parsed.content.children) each.tabIndex = -1;
  return [...parsed.content.children];
}

export function remember(path, staysOpen) {
  const stored = document.cookie.match(`(?:^|; )${COOKIE}=([^;]*)`)?.[1] ?? "";
  const others = decodeURIComponent(stored).split("|").filter((each) => each && each !== path);
  const paths = [...others, ...(staysOpen ? [path] : [])].slice(-MOST_OPEN);
  const value = () => encodeURIComponent(paths.join("|"));
  while (value().length > COOKIE_BYTES) paths.shift();
  document.cookie = `${COOKIE}=${value()}; path=${top}; max-age=31536000; samesite=lax`;
}
