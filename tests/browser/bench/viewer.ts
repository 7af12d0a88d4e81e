import { type Page, test } from "@playwright/test";

import type { Region } from "../pages/wall";
import { CANVAS, type Contestant, hostOpenSeadragon, openSeadragon, tilewall, type Wall } from "./contestants";
import { freshly, meterBytes, meterMemory, percentile } from "./meters";

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const CODE = /\.(js|css|wasm)$/;

/** Each row's label, and the number of decimals that it is worth. */
const FLIGHT = {
  jump: ["From a jump to a sharp view, median, ms", 0],
  bytes: ["Chunks fetched, MB", 1],
  frame: ["Frame time while moving, 95th percentile, ms", 0],
  memory: ["Peak memory of the browser, MB", 0],
} as const;

const ARRIVAL = {
  pictures: ["First pictures on slow 4G, s", 2],
  sharp: ["First sharp view on slow 4G, s", 2],
  moves: ["Sharp and ready to be moved on slow 4G, s", 2],
  code: ["Code on the wire, KB", 0],
} as const;

function around(wall: Wall, x: number, y: number, width: number): Region {
  const height = (width * CANVAS.height) / CANVAS.width;
  return { x: wall.width * x - width / 2, y: wall.height * y - height / 2, width, height };
}

const whole = (wall: Wall) => around(wall, 0.5, 0.5, wall.height * 1.9);

/** Twelve places spread over the wall. None is magnified, where we would fetch other files than the peer. */
function jumps(wall: Wall): Region[] {
  const spread = (n: number, step: number) => 0.15 + 0.6 * ((n * step) % 1);
  const width = (n: number) => Math.min([200, 70, 25][n % 3], wall.width);
  return Array.from({ length: 12 }, (_, n) => around(wall, spread(n, 0.618), spread(n, 0.755), width(n)));
}

/** The jumps; then a long pan, a zoom out, and a zoom back in, one step to a frame. */
function fly(page: Page, places: Region[]): Promise<{ jumps: number[]; frames: number[] }> {
  return page.evaluate(async (places) => {
    const { controls } = window;
    const [jumps, frames]: number[][] = [[], []];
    const frame = () => new Promise(requestAnimationFrame);
    const sharp = async () => {
      const deadline = performance.now() + 60_000;
      do {
        if ((await frame()) > deadline) throw new Error(`no sharp view after ${jumps.length} jumps and ${frames.length} frames`);
      } while (!controls.isSharp());
    };
    for (const place of places) {
      const start = performance.now();
      controls.jump(place);
      await sharp();
      jumps.push(performance.now() - start);
      await new Promise((looked) => setTimeout(looked, 500));
    }
    for (const move of [() => controls.pan(16), () => controls.zoom(1 / 1.015), () => controls.zoom(1.015)]) {
      for (let step = 0, last = await frame(); step < 180; step++) {
        move();
        const now = await frame();
        frames.push(now - last);
        last = now;
      }
      await sharp();
    }
    return { jumps, frames };
  }, places);
}

/** The page's own time, in seconds, at the first frame in which something holds. */
function secondsUntil(page: Page, holds: () => boolean): Promise<number> {
  return page.evaluate(`new Promise((resolve) => {
    const look = () => ((${holds.toString()})() ? resolve(performance.now() / 1000) : requestAnimationFrame(look));
    look();
  })`);
}

const hasPictures = () => performance.getEntriesByType("resource").some(({ name }) => name.includes("/chunks/"));

function flight(contestant: Contestant, wall: Wall): Promise<Record<keyof typeof FLIGHT, number>> {
  return freshly({}, async (page, browser) => {
    const bytes = await meterBytes(page, false);
    await contestant.open(page, whole(wall));
    await secondsUntil(page, () => window.controls.isSharp());
    const peak = await meterMemory(browser);
    const times = await fly(page, jumps(wall));
    return { jump: percentile(times.jumps, 0.5), frame: percentile(times.frames, 0.95), bytes: bytes(/\/chunks\//) / 1e6, memory: peak() / 1e6 };
  });
}

function arrival(contestant: Contestant, wall: Wall): Promise<Record<keyof typeof ARRIVAL, number>> {
  return freshly({}, async (page) => {
    const bytes = await meterBytes(page, true);
    await contestant.open(page, whole(wall));
    const [pictures, sharp, moves] = await Promise.all([
      secondsUntil(page, hasPictures),
      secondsUntil(page, () => window.controls.isSharp() || !!window.controls.looksSharp?.()),
      secondsUntil(page, () => window.controls.isSharp()),
    ]);
    return { pictures, sharp, moves, code: bytes(CODE) / 1e3 };
  });
}

/** Ours alone, at an address as it is shared. */
function arrivalOnAPhone(url: string): Promise<Record<"pictures" | "starts" | "sharp", number>> {
  return freshly({ viewport: { width: 375, height: 667 }, deviceScaleFactor: 2, isMobile: true }, async (page) => {
    await meterBytes(page, true);
    await page.goto(url, { waitUntil: "commit" });
    const [pictures, starts, sharp] = await Promise.all([
      secondsUntil(page, hasPictures),
      secondsUntil(page, () => !!document.querySelector("canvas.canvas")),
      secondsUntil(page, () => !!document.querySelector("canvas[data-view]")),
    ]);
    return { pictures, starts, sharp };
  });
}

/** Measures each column in turn, round after round, and prints the medians. */
async function table<Row extends string>(
  wall: Wall,
  rows: Record<Row, readonly [string, number]>,
  columns: { name: string; measure: () => Promise<Record<Row, number>> }[],
): Promise<void> {
  // The first round fills the server's cache, so that nobody pays for drawing the others' chunks.
  const results = columns.map((): Record<Row, number>[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [n, { measure }] of columns.entries()) results[n].push(await measure());
  }
  const row = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
  row([`${wall.tiles.toLocaleString("en")} tiles, median of ${ROUNDS}`, ...columns.map(({ name }) => name)]);
  row(["---", ...columns.map(() => "---")]);
  for (const key of Object.keys(rows) as Row[]) {
    const [label, decimals] = rows[key];
    row([label, ...results.map((rounds) => percentile(rounds.slice(1).map((figures) => figures[key]), 0.5).toFixed(decimals))]);
  }
}

async function theWall(): Promise<Wall> {
  const url = new URL(process.env.WALL_URL ?? "").origin;
  return { ...((await (await fetch(`${url}/api/wall`)).json()) as Wall), url };
}

async function compare<Row extends string>(
  rows: Record<Row, readonly [string, number]>,
  measure: (contestant: Contestant, wall: Wall) => Promise<Record<Row, number>>,
): Promise<void> {
  const [wall, host] = [await theWall(), await hostOpenSeadragon()];
  const contestants = [
    tilewall(wall),
    openSeadragon("OpenSeadragon", host.url, wall, {}),
    openSeadragon("OpenSeadragon, tuned", host.url, wall, { immediateRender: true, maxTilesPerFrame: 16 }),
  ];
  await table(wall, rows, contestants.map((contestant) => ({ name: contestant.name, measure: () => measure(contestant, wall) })));
  host.close();
}

test("flying beside OpenSeadragon", () => compare(FLIGHT, flight));

/** The times of 180 frames, in each of which the whole wall is moved a little, or its history is. */
function framesOf(wall: Wall, what: "panning" | "scrubbing"): Promise<Record<"mean" | "frame", number>> {
  return freshly({}, async (page) => {
    await tilewall(wall).open(page, whole(wall));
    await secondsUntil(page, () => window.controls.isSharp());
    if (what === "scrubbing") {
      await page.keyboard.press("h");
      await secondsUntil(page, () => window.controls.isSharp() && Number(document.querySelector<HTMLInputElement>(".timeline input")?.max) > 180);
    }
    const frames = await page.evaluate(async (what) => {
      const [slider, frames] = [document.querySelector<HTMLInputElement>(".timeline input")!, [] as number[]];
      for (let step = 0, last = await new Promise(requestAnimationFrame); step < 180; step++) {
        slider.value = String((Number(slider.max) * step) / 180);
        if (what === "scrubbing") slider.dispatchEvent(new Event("input", { bubbles: true }));
        else window.controls.pan(step % 40 < 20 ? 8 : -8);
        const now = await new Promise(requestAnimationFrame);
        frames.push(now - last);
        last = now;
      }
      return frames;
    }, what);
    return { mean: frames.reduce((sum, frame) => sum + frame) / frames.length, frame: percentile(frames, 0.95) };
  });
}

test("scrubbing beside panning", async () => {
  const wall = await theWall();
  const columns = (["panning", "scrubbing"] as const).map((name) => ({ name, measure: () => framesOf(wall, name) }));
  await table(wall, { mean: ["Frame time, mean, ms", 1], frame: FLIGHT.frame }, columns);
});

test("arriving beside OpenSeadragon", () => compare(ARRIVAL, arrival));

test("arriving on a phone", async () => {
  const wall = await theWall();
  const rows = { pictures: ARRIVAL.pictures, starts: ["The app has started, s", 2], sharp: ["Sharp, s", 2] } as const;
  const addresses = ["/", `/t/${wall.width >> 2}/${wall.height >> 2}`];
  await table(wall, rows, addresses.map((name) => ({ name, measure: () => arrivalOnAPhone(wall.url + name) })));
});
