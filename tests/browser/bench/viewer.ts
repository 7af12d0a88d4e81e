import { type Browser, chromium, type Page, test } from "@playwright/test";

import type { Region } from "../pages/wall";
import { chromiumPath } from "../support/chromium";
import { CANVAS, type Contestant, hostOpenSeadragon, openSeadragon, tilewall, type Wall } from "./contestants";
import { meterBytes, meterMemory, percentile } from "./meters";

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const CODE = /\.(js|css|wasm)$/;

/** Each row's label, and the number of decimals that it is worth. */
const ROWS = {
  jump: ["From a jump to a sharp view, median, ms", 0],
  bytes: ["Chunks fetched, MB", 1],
  frame: ["Frame time while moving, 95th percentile, ms", 0],
  memory: ["Peak memory of the browser, MB", 0],
  load: ["First sharp view on slow 4G, s", 1],
  code: ["Code on the wire, KB", 0],
} as const;

type Figures = Record<keyof typeof ROWS, number>;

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

/** Opens the whole wall in a browser that has never run before. */
async function visit<Result>(
  contestant: Contestant,
  wall: Wall,
  throttled: boolean,
  then: (visit: { browser: Browser; page: Page; bytes: (addresses: RegExp) => number; seconds: number }) => Promise<Result>,
): Promise<Result> {
  console.error(`${contestant.name}: ${throttled ? "first load" : "flight"}`);
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  try {
    const page = await browser.newPage();
    const bytes = await meterBytes(page, throttled);
    await contestant.open(page, whole(wall));
    const sharpAt = await page.waitForFunction(() => window.controls.isSharp() && performance.now(), null, { timeout: 120_000 });
    return await then({ browser, page, bytes, seconds: Number(await sharpAt.jsonValue()) / 1000 });
  } finally {
    await browser.close();
  }
}

async function measure(contestant: Contestant, wall: Wall): Promise<Figures> {
  const flight = await visit(contestant, wall, false, async ({ browser, page, bytes }) => {
    const peak = await meterMemory(browser);
    const times = await fly(page, jumps(wall));
    return { jump: percentile(times.jumps, 0.5), frame: percentile(times.frames, 0.95), bytes: bytes(/\/chunks\//) / 1e6, memory: peak() / 1e6 };
  });
  return visit(contestant, wall, true, ({ bytes, seconds }) => Promise.resolve({ ...flight, load: seconds, code: bytes(CODE) / 1e3 }));
}

test("our viewer beside OpenSeadragon", async () => {
  const url = new URL(process.env.WALL_URL ?? "").origin;
  const wall = { ...((await (await fetch(`${url}/api/wall`)).json()) as Wall), url };
  const host = await hostOpenSeadragon();
  const contestants = [
    tilewall(wall),
    openSeadragon("OpenSeadragon", host.url, wall, {}),
    openSeadragon("OpenSeadragon, tuned", host.url, wall, { immediateRender: true, maxTilesPerFrame: 16 }),
  ];
  // The first flights fill the server's cache, so that nobody pays for drawing the others' chunks.
  for (const contestant of contestants.slice(0, 2)) await visit(contestant, wall, false, ({ page }) => fly(page, jumps(wall)));
  const results = contestants.map((): Figures[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [n, contestant] of contestants.entries()) results[n].push(await measure(contestant, wall));
  }
  host.close();

  const row = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
  row([`${wall.tiles.toLocaleString("en")} tiles, median of ${ROUNDS}`, ...contestants.map(({ name }) => name)]);
  row(["---", ...contestants.map(() => "---")]);
  for (const [key, [label, decimals]] of Object.entries(ROWS)) {
    const median = (rounds: Figures[]) => percentile(rounds.map((figures) => figures[key as keyof Figures]), 0.5);
    row([label, ...results.map((rounds) => median(rounds).toFixed(decimals))]);
  }
});
