// The app is three downloads: the wall, contributing and the panel. This fetches each when it is
// wanted, keeps it, and has it show the addresses that belong to it. `app/common/src/download.rs`
// is the other side.

import { showOpening } from "./opening.js";

/** By the first segment of the path. `server/src/http/pages/page.rs` preloads by the same rule. */
const DOWNLOADS = new Map([
  ...["", "t", "p", "embed", "display"].map((page) => [page, "wall"]),
  ...["add", "mine", "r"].map((page) => [page, "contribute"]),
  ["moderate", "panel"],
]);

const root = document.documentElement;
const isExport = document.body.hasAttribute("data-static");
const loads = new Map();
let shown = null;
/** Counts navigations, so that one that waited for its download cannot undo a later one. */
let navigations = 0;

function remembered(key) {
  try {
    return localStorage.getItem(`tilewall.${key}`);
  } catch {
    return null;
  }
}

/** Undefined for what is not a page of the app, such as an image or another site. */
function downloadFor(url) {
  const { origin, pathname } = new URL(url, location.href);
  return isExport || origin !== location.origin ? undefined : DOWNLOADS.get(pathname.split("/")[1]);
}

function stylesheet(name) {
  const link = document.createElement("link");
  Object.assign(link, { rel: "stylesheet", href: new URL(name, import.meta.url) });
  document.head.append(link);
  return new Promise((onload, onerror) => Object.assign(link, { onload, onerror }));
}

async function fetchDownload(name) {
  const [download, wasm] = await Promise.all([
    import(`./${name}.js`),
    fetch(new URL(`${name}_bg.wasm`, import.meta.url)),
    name === "panel" && stylesheet("panel.css"),
  ]);
  await download.default({ module_or_path: wasm });
  return download;
}

/** Resolves to a download's exports. It is fetched once, unless that fails. */
export function load(name) {
  if (!loads.has(name)) {
    loads.set(name, fetchDownload(name));
    loads.get(name).catch(() => loads.delete(name));
  }
  return loads.get(name);
}

function show(name, download) {
  if (shown !== download) shown?.hide();
  shown = download;
  download.show();
  // The wall is where a contributor goes next.
  if (name === "contribute") void load("wall");
  // A contributor who awaits a picture is told on the wall's own page when it has been placed.
  const onWall = !isExport && /^\/($|[tp]\/)/.test(location.pathname);
  const news = onWall && remembered("awaited") ? load("contribute") : loads.get("contribute");
  news?.then((contribute) => contribute.tell_news(onWall), () => {});
}

/** The page that is being left stays, and keeps its address, until the next can be shown. */
async function go(url, writeHistory) {
  const [name, navigation] = [downloadFor(url) ?? "wall", ++navigations];
  root.classList.add("navigating");
  const download = await load(name).catch(() => null);
  if (navigation !== navigations) return;
  root.classList.remove("navigating");
  writeHistory();
  // A browser does not ask again for a module that has failed, until it loads a new page.
  if (download) show(name, download);
  else location.reload();
}

/** Goes to another address of the app. */
export function navigate(url) {
  void go(url, () => {
    history.pushState(null, "", url);
    scrollTo(0, 0);
  });
}

function linkWithinApp(event) {
  const link = event.target.closest?.("a[href^='/']:not([target], [download])");
  return link && downloadFor(link.href) ? link : null;
}

function followLinks() {
  addEventListener("popstate", () => {
    const [url, state] = [location.href, history.state];
    // The page that is being left may rewrite the address while the next is fetched.
    void go(url, () => location.href === url || history.replaceState(state, "", url));
  });
  addEventListener("click", (event) => {
    const link = linkWithinApp(event);
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(link.href);
  });
  // Pointing at a link, touching it or tabbing to it fetches what it leads to. The panel waits for a click.
  for (const intent of ["pointerover", "focusin"]) {
    addEventListener(intent, (event) => {
      const link = linkWithinApp(event);
      if (link && downloadFor(link.href) !== "panel") void load(downloadFor(link.href));
    });
  }
}

async function start() {
  const name = downloadFor(location.href) ?? "wall";
  try {
    await showOpening();
    const download = await load(name);
    document.getElementById("placeholder").remove();
    show(name, download);
    followLinks();
  } catch (error) {
    document.body.classList.add("failed");
    throw error;
  }
}

// Not awaited: the downloads import this module, and would wait for it in turn.
void start();
