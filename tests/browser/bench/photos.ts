import { execFile } from "node:child_process";
import { mkdir, readdir, readFile, rm, stat } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";

import { expect, test } from "@playwright/test";

import { Panel } from "../pages/panel";
import { WallPage } from "../pages/wall";
import { DESKTOP } from "../support/accessibility";
import { Server } from "../support/server";
import { withBarePage } from "./bare-browser";
import { freshly, memoryOf, meterBytes, meterPeak, report } from "./meters";

const PHOTOS = process.env.PHOTOS ?? "";
const LARGE = path.join(import.meta.dirname, "../../../target/bench/large-photos");
const KEEP = ["--keep-pixels", "4096"];
const IMAGES = /\/chunks\/|\/api\/pictures\/\d+\/image|\.(jpg|png|webp)/;
const MB = 1e6;

async function filesIn(folder: string): Promise<string[]> {
  return (await readdir(folder)).sort().map((name) => path.join(folder, name));
}

const jpegsIn = async (folder: string) => (await filesIn(folder)).filter((file) => /\.jpe?g$/i.test(file));

async function sizeOf(files: string[]): Promise<number> {
  return (await Promise.all(files.map((file) => stat(file)))).reduce((sum, { size }) => sum + size, 0);
}

/** Makes 100 JPEGs of 4000×3000, each from 64 photographs of 500×375, so every pixel has real detail. */
async function largePhotos(): Promise<string[]> {
  await mkdir(LARGE, { recursive: true });
  if ((await jpegsIn(LARGE)).length === 100) return jpegsIn(LARGE);
  const [vips, cells] = [(...args: string[]) => promisify(execFile)("vips", args, { cwd: LARGE }), [] as string[]];
  for (const file of await jpegsIn(PHOTOS)) {
    cells.push(`${cells.length}.v`);
    await vips("thumbnail", file, cells[cells.length - 1], "500", "--height", "375", "--crop", "centre", "--export-profile", "srgb");
  }
  for (let number = 0; number < 100; number++) {
    const order = (cell: number) => Math.sin(1000 * number + cell * cell);
    const chosen = [...cells.keys()].sort((a, b) => order(a) - order(b)).slice(0, 64);
    await vips("arrayjoin", chosen.map((cell) => cells[cell]).join(" "), `${number}.jpg[Q=92,subsample_mode=on,strip]`, "--across", "8");
  }
  await Promise.all(cells.map((cell) => rm(path.join(LARGE, cell))));
  return jpegsIn(LARGE);
}

async function withServer(use: (server: Server) => Promise<void>): Promise<void> {
  const server = await Server.create(KEEP);
  await use(server).finally(() => server.destroy());
}

const SETS = { "12-megapixel photos": largePhotos, "photos as given": async () => (await jpegsIn(PHOTOS)).slice(0, 100) };

for (const [name, filesOf] of Object.entries(SETS)) {
  test(`reviewing, storing and sharing ${name}`, () => withServer(async (server) => {
    const files = await filesOf();
    await server.run(["import", ...files, "--pending", "--size", "2x2", ...KEEP]);
    const disk = (await sizeOf(await filesIn(path.join(server.folder, "data/packs")))) / (await sizeOf(files));
    report(`Packs for ${files.length} ${name}, against their JPEGs`, `${disk.toFixed(2)}×`, "1.5×", disk <= 1.5);

    const sheet = await freshly({ viewport: DESKTOP, deviceScaleFactor: 2 }, async (page) => {
      const bytes = await meterBytes(page, false);
      const panel = await Panel.as(page, server, "reviewer");
      await expect(panel.cards).toHaveCount(files.length);
      // The panel fetches only what is near the screen, so each card is brought into view.
      for (const card of await panel.cards.all()) {
        await card.scrollIntoViewIfNeeded();
        await expect(card.locator("img").first()).not.toHaveJSProperty("naturalWidth", 0);
      }
      return bytes(IMAGES) / MB;
    });
    report(`A review sheet of ${files.length} ${name}`, `${sheet.toFixed(2)} MB`, "3 MB", sheet <= 3);

    await server.decide(files.map((_, index) => index + 1), "approve");
    await server.placed(files.length);
    const shared = await freshly({ viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, isMobile: true }, async (page) => {
      const bytes = await meterBytes(page, false);
      await new WallPage(page).open(`${server.url}/p/${files.length / 2}`);
      await page.locator(".overlay img").first().waitFor();
      await page.waitForTimeout(5000);
      return bytes(IMAGES) / MB;
    });
    report(`Opening one of the ${name} on a phone, all images`, `${shared.toFixed(2)} MB`, "1 MB", shared <= 1);
  }));
}

test("uploading fifty large photos at once", () => withServer(async (server) => {
  const files = await Promise.all((await largePhotos()).slice(0, 50).map((file) => readFile(file)));
  const tasks = `/proc/${server.pid}/task`;
  const children = async () => {
    const lists = await Promise.all((await readdir(tasks)).map((task) => readFile(`${tasks}/${task}/children`, "utf8").catch(() => "")));
    return memoryOf(lists.join(" ").split(" ").filter(Boolean).map(Number));
  };
  const peaks = [meterPeak(() => memoryOf([server.pid!]), 50), meterPeak(children, 50)];
  const start = performance.now();
  await Promise.all(files.map((file) => server.upload(file, { width: 2, height: 2 })));
  const [own, decoders] = peaks.map((stop) => Math.round(stop() / MB));
  const measured = `${own} MB in the server and ${decoders} MB in its decoders, for ${((performance.now() - start) / 1000).toFixed(0)} s`;
  report("Fifty 12-megapixel uploads at once", measured, "512 MB and 670 MB", own <= 512 && decoders <= 670);
}));

/** Runs in the page, and scrolls the gallery to a picture. Each screen stays until all of its thumbnails are shown. */
async function scrollTo(id: number): Promise<void> {
  const entries = () => [...document.querySelectorAll<HTMLElement>(".entry")];
  while (entries().every((entry) => Number(entry.dataset.picture) > id)) {
    const gallery = document.querySelector(".gallery");
    gallery?.scrollBy(0, gallery.clientHeight);
    do await new Promise(requestAnimationFrame);
    while (entries().some((entry) => !entry.querySelector("img")));
  }
}

test("scrolling a gallery of 10,000", () => withServer(async (server) => {
  const files = await jpegsIn(PHOTOS);
  for (let count = 0; count < 10_000; count += files.length) await server.run(["import", "--again", ...files.slice(0, 10_000 - count), ...KEEP]);
  const samples = await withBarePage(`${server.url}/?list=newest`, async (page) => {
    const samples = [];
    for (const count of [1000, 2500, 5000, 7500, 10_000]) {
      await page.run(scrollTo, 10_001 - count);
      samples.push(Math.round((await page.memory()) / MB));
    }
    return samples;
  });
  const measured = `${samples.join(", ")} MB`;
  report("The browser's memory after 1,000, 2,500, 5,000, 7,500 and 10,000 thumbnails", measured, "Level", samples[4] <= 1.1 * samples[1]);
}));
