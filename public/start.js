// The app is split into three bundles: wall, contribute and panel. This script loads each bundle on
// demand, keeps it loaded, and shows the one that the current URL belongs to.
// `app/common/src/bundle.rs` implements the bundles' `show` and `hide`.

import { showOpening } from "./opening.js";
import { loadMessages } from "./text.js";

/** The bundle for each first path segment. */
const BUNDLES = new Map([
  ...["", "t", "p", "embed", "display"].map((page) => [page, "wall"]),
  ...["add", "mine", "r"].map((page) => [page, "contribute"]),
  ["moderate", "panel"],
]);

const root = document.documentElement;
const isExport = document.body.hasAttribute("data-static");
const loads = new Map();
let shown = null;
/** Counts navigations, so that one that waited for its bundle cannot override a later one. */
let navigations = 0;

function readStorage(key) {
  try {
    return localStorage.getItem(`tilewall.${key}`);
  } catch {
    return null;
  }
}

/** Returns the name of a URL's bundle, or undefined if the URL is not a page of the app. */
function bundleFor(url) {
  const { origin, pathname } = new URL(url, location.href);
  return isExport || origin !== location.origin ? undefined : BUNDLES.get(pathname.split("/")[1]);
}

function loadStylesheet(name) {
  const link = document.createElement("link");
  Object.assign(link, { rel: "stylesheet", href: new URL(name, import.meta.url) });
  document.head.append(link);
  return new Promise((onload, onerror) => Object.assign(link, { onload, onerror }));
}

async function fetchBundle(name) {
  const [bundle, wasm] = await Promise.all([
    import(`./${name}.js`),
    fetch(new URL(`${name}_bg.wasm`, import.meta.url)),
    loadMessages(name),
    name === "panel" && loadStylesheet("panel.css"),
  ]);
  await bundle.default({ module_or_path: wasm });
  return bundle;
}

/** Resolves to a bundle's exports. A bundle is fetched only once, unless the fetch fails. */
export function load(name) {
  if (!loads.has(name)) {
    loads.set(name, fetchBundle(name));
    loads.get(name).catch(() => loads.delete(name));
  }
  return loads.get(name);
}

function show(name, bundle) {
  if (shown !== bundle) shown?.hide();
  shown = bundle;
  bundle.show();
  // Contributors usually go to the wall next, so its bundle is prefetched.
  if (name === "contribute") void load("wall");
  // The contribute bundle shows a notice on the wall's page when a pending upload is placed, and sends unsent pictures.
  const onWall = !isExport && /^\/($|[tp]\/)/.test(location.pathname);
  const contributeBundle = onWall && (readStorage("awaited") || readStorage("draft")) ? load("contribute") : loads.get("contribute");
  contributeBundle?.then((contribute) => contribute.show_placed_notice(onWall), () => {});
}

/** Shows the page for `url`. The old page and its URL remain until the bundle has loaded. */
async function go(url, writeHistory) {
  const [name, navigation] = [bundleFor(url) ?? "wall", ++navigations];
  root.classList.add("navigating");
  const bundle = await load(name).catch(() => null);
  if (navigation !== navigations) return;
  root.classList.remove("navigating");
  writeHistory();
  // A browser retries a failed module import only after a full page load.
  if (bundle) show(name, bundle);
  else location.reload();
}

/** Navigates to another URL of the app. */
export function navigate(url) {
  void go(url, () => {
    history.pushState(null, "", url);
    scrollTo(0, 0);
  });
}

/** Reloads the page, unless it was reloaded in the last minute, which could be a loop. */
export function reload_once() {
  const [arrival] = performance.getEntriesByType("navigation");
  if (arrival?.type !== "reload" || performance.now() > 60_000) location.reload();
}

function linkWithinApp(event) {
  const link = event.target.closest?.("a[href^='/']:not([target], [download])");
  return link && bundleFor(link.href) ? link : null;
}

function followLinks() {
  addEventListener("popstate", () => {
    const [url, state] = [location.href, history.state];
    // The old page may rewrite the URL while the next bundle loads, so the URL is restored.
    void go(url, () => location.href === url || history.replaceState(state, "", url));
  });
  addEventListener("click", (event) => {
    const link = linkWithinApp(event);
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(link.href);
  });
  // Hovering, touching or focusing a link prefetches its bundle, except for the panel's.
  for (const intent of ["pointerover", "focusin"]) {
    addEventListener(intent, (event) => {
      const link = linkWithinApp(event);
      if (link && bundleFor(link.href) !== "panel") void load(bundleFor(link.href));
    });
  }
}

async function start() {
  const name = bundleFor(location.href) ?? "wall";
  try {
    await showOpening();
    const bundle = await load(name);
    document.getElementById("placeholder").remove();
    show(name, bundle);
    followLinks();
  } catch (error) {
    document.body.classList.add("failed");
    throw error;
  }
}

// Awaiting this call would deadlock, because the bundles import this module.
void start();
