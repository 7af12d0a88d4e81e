// Shows the wall before the app has come, from a few of the same chunks, and then hands those to it.
// `server/templates/opening.html` says what to show, and `app/wall/src/opening.rs` is the other side.
// The framing is that of `app/wall/src/model/camera.rs`; a test checks that nothing jumps.

/** More would keep the app waiting. A view that needs more is shown in drafts of a coarser level. */
const MOST_CHUNKS = 4;
/** The app is fetched after this long, however slow the chunks are. */
const PATIENCE_MS = 3000;

const stage = document.querySelector(".opening");
let opening;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function regionInAddress() {
  const [x, y, width, height] = location.hash.slice(1).split(",").map(parseFloat);
  return Math.abs(x + y + width + height) < 1e9 && width > 0 && height > 0 ? { x, y, width, height } : null;
}

/** The centre in tiles, and CSS pixels to a tile. */
function pose(wall, frame, { shape, cover }, subject, screen) {
  const fitting = ({ x, y, width, height }, share = 1, closest = Infinity) => ({
    x: x + width / 2,
    y: y + height / 2,
    zoom: Math.min(share * Math.min(screen.width / width, screen.height / height), closest),
  });
  const whole = fitting({ ...frame, x: 0, y: 0 }, 0.92, 192);
  const allowed = ({ x, y, zoom }) => ({
    x: clamp(x, 0, frame.width),
    y: clamp(y, 0, frame.height),
    zoom: clamp(zoom, whole.zoom / 2, 2048),
  });
  const region = regionInAddress();
  if (region) return allowed(fitting(region));
  if (subject) {
    const { x, y, zoom } = fitting(subject, 0.45, clamp(Math.max(screen.width, screen.height) / 5, 64, 192));
    const step = 64 / devicePixelRatio;
    return allowed({ x, y, zoom: zoom > step ? Math.floor(zoom / step) * step : zoom });
  }
  const legible = wall.tiles > 9 * wall.pictures ? 16 : 32;
  const middle = shape ? Infinity : Math.floor(Math.sqrt(wall.tiles)) / 2;
  return cover || whole.zoom >= 0.6 * legible ? whole : { x: Math.min(middle, whole.x), y: Math.min(middle, whole.y), zoom: legible };
}

/** Those of a level that cover some tiles, the one that covers most first. */
function chunksOver({ left, top, right, bottom }, level) {
  const [side, chunks] = [8 << level, []];
  for (let y = Math.floor(top / side) * side; y < bottom; y += side) {
    for (let x = Math.floor(left / side) * side; x < right; x += side) {
      const seen = (Math.min(x + side, right) - Math.max(x, left)) * (Math.min(y + side, bottom) - Math.max(y, top));
      chunks.push({ level, col: x / side, row: y / side, x, y, side, seen });
    }
  }
  return chunks.sort((a, b) => b.seen - a.seen);
}

function place(element, x, y, width, height) {
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
}

async function show() {
  const { wall, since, changes } = JSON.parse(stage.dataset.update);
  const site = JSON.parse(document.body.dataset.site);
  const [background, frame] = [site.background, site.shape ?? wall];
  const screen = stage.parentElement.getBoundingClientRect();
  const [subject, picture] = [stage.dataset.subject, stage.dataset.picture].map((json) => JSON.parse(json));
  const { x, y, zoom } = pose(wall, frame, site, subject, screen);
  const [across, down] = [screen.width / zoom / 2, screen.height / zoom / 2];
  const [left, top] = [Math.max(x - across, 0), Math.max(y - down, 0)];
  const within = ({ width, height }) => ({ left, top, right: Math.min(x + across, width), bottom: Math.min(y + down, height) });
  const [seen, framed] = [within(wall), within(frame)];
  const onScreen = (element, tileX, tileY, width, height) =>
    place(element, (tileX - x + across) * zoom, (tileY - y + down) * zoom, width * zoom, height * zoom);
  onScreen(stage, left, top, framed.right - left, framed.bottom - top);
  const outline = Object.assign(stage.nextElementSibling, { hidden: !picture });
  if (picture) onScreen(outline, picture.x, picture.y, picture.width, picture.height);
  stage.style.background = background;
  // Today's chunks are not the wall of a past moment.
  if (/[?&]at=\d/.test(location.search)) return;

  const magnification = (zoom * devicePixelRatio) / 64;
  const sharp = clamp(Math.floor(Math.log2(1.01 / magnification)), 0, wall.levels - 1);
  let level = sharp;
  while (chunksOver(seen, level).length > MOST_CHUNKS) level++;

  const load = async ({ level, col, row, x, y, side }, draft) => {
    const touches = ({ area }) => area.x < x + side && area.x + area.width > x && area.y < y + side && area.y + area.height > y;
    const version = Math.max(since, ...changes.filter(touches).map((change) => change.version));
    const image = Object.assign(new Image(), { alt: "", draggable: false });
    // A little larger than its place, so that no seam shows.
    place(image, (x - left) * zoom, (y - top) * zoom, side * zoom + 0.5, side * zoom + 0.5);
    image.className = draft ? "draft" : magnification >= 1.99 ? "pixels" : "";
    stage.append(image);
    image.src = `/chunks/${level}/${col}/${row}${draft ? ".draft" : ""}.jpg?v=${version}&on=${background.slice(1)}`;
    try {
      await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
      const bitmap = await createImageBitmap(image);
      opening?.chunks.push([level, col, row, bitmap, draft]);
    } catch {
      // The app asks for it again.
      image.remove();
    }
  };
  // One draft has the connection to itself, so that there are pictures soon.
  const chunks = chunksOver(seen, level);
  const first = level === sharp ? chunksOver(seen, Math.min(level + 1, wall.levels - 1))[0] : chunks.shift();
  if (first) await load(first, true);
  if (opening) await Promise.all(chunks.map((chunk) => load(chunk, level !== sharp)));
}

/** Resolves when the app should be fetched: once the pictures are there, or the visitor wants to move. */
export function showOpening() {
  if (!stage) return Promise.resolve();
  opening = { update: stage.dataset.update, picture: stage.dataset.picture, chunks: [] };
  return new Promise((resolve) => {
    void show().finally(resolve);
    setTimeout(resolve, PATIENCE_MS);
    for (const wish of ["pointerdown", "wheel", "keydown"]) addEventListener(wish, resolve, { once: true, passive: true });
  });
}

/** For the first wall that is shown. It is out of date for any later one. */
export function take_opening() {
  const taken = opening;
  opening = undefined;
  return taken;
}
