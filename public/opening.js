// Shows the wall before the app has loaded, as `<img>` elements for a few chunks, and then hands
// the chunks to the app (`app/wall/src/opening.rs`). The inputs are data attributes written by
// `server/http/templates/opening.html`, including the numbers of `shared/src/framing.rs`. The formulas
// must match `app/logic/src/wall/camera.rs`. A browser test checks that the view does not jump.

/** A view that needs more chunks uses drafts of a coarser level, so as not to delay the app. */
const MAX_CHUNKS = 4;
/** The app is fetched after this delay even if the chunks are still loading. */
const MAX_WAIT_MS = 3000;

const stage = document.querySelector(".opening");
const framing = stage && JSON.parse(stage.dataset.framing);
let opening;

const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

function regionInAddress() {
  const [x, y, width, height] = location.hash.slice(1).split(",").map(parseFloat);
  return Math.abs(x + y + width + height) < framing.max_coordinate && width > 0 && height > 0 ? { x, y, width, height } : null;
}

/** Returns the first view's centre in tiles, and its zoom in CSS pixels per tile. */
function initialPose(wall, frame, { shape, cover, has_full_pictures }, subject, picture, screen) {
  const fit = ({ x, y, width, height }, fill = 1, maxZoom = Infinity) => ({
    x: x + width / 2,
    y: y + height / 2,
    zoom: Math.min(fill * Math.min(screen.width / width, screen.height / height), maxZoom),
  });
  const whole = fit({ ...frame, x: 0, y: 0 }, framing.whole_wall_fill, framing.max_fit_zoom);
  const clampPose = ({ x, y, zoom }) => ({
    x: clamp(x, 0, frame.width),
    y: clamp(y, 0, frame.height),
    zoom: clamp(zoom, whole.zoom * framing.min_zoom_factor, has_full_pictures ? framing.max_full_zoom : framing.max_zoom),
  });
  const region = regionInAddress();
  if (region) return clampPose(fit(region));
  if (subject) {
    const [across, down] = framing.picture_fill;
    const room = screen.width > framing.min_width_for_card ? screen.width - 2 * framing.card_margin : screen.width * across;
    const largest = { ...fit(subject), zoom: Math.min(room / subject.width, (screen.height * down) / subject.height) };
    const isTile = location.pathname.includes("/t/");
    if (!isTile && picture.full?.window[2] > picture.width * framing.actual_size + 1) return clampPose(largest);
    const maxZoom = Math.max(screen.width, screen.height) / framing.min_tiles_across;
    const zoom = Math.min(largest.zoom, clamp(maxZoom, framing.actual_size, framing.max_fit_zoom));
    const step = framing.actual_size / devicePixelRatio;
    const isIcon = subject.width * subject.height <= framing.large_picture_tiles;
    return clampPose({ ...largest, zoom: isIcon && zoom >= 2 * step ? Math.floor(zoom / step) * step : zoom });
  }
  const legible = wall.tiles > framing.large_picture_tiles * wall.pictures ? framing.large_legible_zoom : framing.legible_zoom;
  if (cover || stage.closest(".embed") || whole.zoom >= framing.nearly_legible * legible) return whole;
  const middle = shape ? Infinity : Math.floor(Math.sqrt(wall.tiles)) / 2;
  return { x: Math.min(middle, whole.x), y: Math.min(middle, whole.y), zoom: legible };
}

/** Returns the chunks of a level that overlap a rectangle of tiles, largest overlap first. */
function chunksOver({ left, top, right, bottom }, level) {
  const [side, chunks] = [framing.chunk_tiles << level, []];
  for (let y = Math.floor(top / side) * side; y < bottom; y += side) {
    for (let x = Math.floor(left / side) * side; x < right; x += side) {
      const overlap = (Math.min(x + side, right) - Math.max(x, left)) * (Math.min(y + side, bottom) - Math.max(y, top));
      chunks.push({ level, col: x / side, row: y / side, x, y, side, overlap });
    }
  }
  return chunks.sort((a, b) => b.overlap - a.overlap);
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
  const { x, y, zoom } = initialPose(wall, frame, site, subject, picture, screen);
  const [halfWidth, halfHeight] = [screen.width / zoom / 2, screen.height / zoom / 2];
  const [left, top] = [Math.max(x - halfWidth, 0), Math.max(y - halfHeight, 0)];
  const within = ({ width, height }) => ({ left, top, right: Math.min(x + halfWidth, width), bottom: Math.min(y + halfHeight, height) });
  const [visible, framed] = [within(wall), within(frame)];
  const onScreen = (element, tileX, tileY, width, height) =>
    place(element, (tileX - x + halfWidth) * zoom, (tileY - y + halfHeight) * zoom, width * zoom, height * zoom);
  onScreen(stage, left, top, framed.right - left, framed.bottom - top);
  const outline = Object.assign(stage.nextElementSibling, { hidden: !picture });
  if (picture) onScreen(outline, picture.x, picture.y, picture.width, picture.height);
  stage.style.background = background;
  // A view of a past moment needs masks, which only the app can draw.
  if (/[?&]at=\d/.test(location.search)) return;

  const magnification = (zoom * devicePixelRatio) / framing.actual_size;
  const sharpLevel = clamp(Math.floor(Math.log2(framing.max_stretch / magnification)), 0, wall.levels - 1);
  let level = sharpLevel;
  while (chunksOver(visible, level).length > MAX_CHUNKS) level++;

  const load = async ({ level, col, row, x, y, side }, draft) => {
    const touches = ({ area }) => area.x < x + side && area.x + area.width > x && area.y < y + side && area.y + area.height > y;
    const version = Math.max(since, ...changes.filter(touches).map((change) => change.version));
    // In a sandboxed frame the chunk has another origin, and would taint the app's canvas.
    const image = Object.assign(new Image(), { alt: "", draggable: false, crossOrigin: self.origin === "null" ? "anonymous" : null });
    // The extra half pixel hides the seams between chunks.
    place(image, (x - left) * zoom, (y - top) * zoom, side * zoom + 0.5, side * zoom + 0.5);
    image.className = draft ? "draft" : magnification >= framing.crisp_magnification && !site.has_full_pictures ? "pixels" : "";
    stage.append(image);
    image.src = `/chunks/${level}/${col}/${row}${draft ? ".draft" : ""}.jpg?v=${version}&on=${background.slice(1)}`;
    try {
      await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
      const bitmap = await createImageBitmap(image);
      opening?.chunks.push([level, col, row, bitmap, draft]);
    } catch {
      // The app will fetch the chunk again.
      image.remove();
    }
  };
  // One draft is loaded first and alone, so that pictures appear as soon as possible.
  const chunks = chunksOver(visible, level);
  const first = level === sharpLevel ? chunksOver(visible, Math.min(level + 1, wall.levels - 1))[0] : chunks.shift();
  if (first) await load(first, true);
  if (opening) await Promise.all(chunks.map((chunk) => load(chunk, level !== sharpLevel)));
}

/** Shows the first view. Resolves when the app should be fetched: once the chunks have loaded, the
 * wait has timed out, or the visitor interacts. */
export function showOpening() {
  if (!stage) return Promise.resolve();
  opening = { update: stage.dataset.update, picture: stage.dataset.picture, chunks: [] };
  return new Promise((resolve) => {
    void show().finally(resolve);
    setTimeout(resolve, MAX_WAIT_MS);
    for (const input of ["pointerdown", "wheel", "keydown"]) addEventListener(input, resolve, { once: true, passive: true });
  });
}

/** Returns the preloaded data on the first call only, since it is stale for any later viewer. */
export function take_opening() {
  const taken = opening;
  opening = undefined;
  return taken;
}
