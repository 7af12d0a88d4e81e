import { readFile, symlink, writeFile } from "node:fs/promises";
import path from "node:path";

import type { Page } from "@playwright/test";

import { withFiles } from "../support/files";
import { expect, test } from "../support/fixtures";
import { type Colour, decode, difference, flat, pixel, png, RED, TILE } from "../support/pictures";
import type { Server } from "../support/server";

/** Neither is a power of two, so the last chunks of each level are partly empty. */
const [WIDTH, HEIGHT] = [21, 11];

function colourOf(x: number, y: number): Colour {
  return [(x * 47) % 256, (y * 89) % 256, ((x + y) % 2) * 200, 255];
}

async function fill(server: Server): Promise<void> {
  const file = png(WIDTH * TILE, HEIGHT * TILE, (x, y) => colourOf(Math.floor(x / TILE), Math.floor(y / TILE)));
  await server.place(file, { width: WIDTH, height: HEIGHT });
}

/** Opens a page on another origin than the wall's. */
async function elsewhere(page: Page, server: Server, html: string, check: () => Promise<void>): Promise<void> {
  await symlink(path.join(import.meta.dirname, "../node_modules"), path.join(server.folder, "node_modules"));
  await writeFile(path.join(server.folder, "index.html"), `<!doctype html><body style="margin: 0">${html}`);
  await withFiles(server.folder, async (origin) => {
    await page.goto(origin);
    await check();
  });
}

/** The manual's own snippet, so that the manual cannot go wrong unnoticed. */
async function snippet(heading: string, server: Server): Promise<string> {
  const manual = await readFile(path.join(import.meta.dirname, "../../../docs/archiving.md"), "utf8");
  return manual.split(`### ${heading}\n`)[1].split(/```(?:html)?/)[1].replaceAll("https://wall.example", server.url);
}

/** Checks the middle of every tile that is on the screen. `corners` asks the viewer where the wall's corners are. */
async function expectWall(page: Page, corners: string): Promise<void> {
  await expect(async () => {
    const [from, to] = await page.evaluate<{ x: number; y: number }[]>(corners);
    const screen = decode(await page.screenshot());
    let seen = 0;
    for (let index = 0; index < WIDTH * HEIGHT; index++) {
      const [x, y] = [index % WIDTH, Math.floor(index / WIDTH)];
      const [left, top] = [from.x + ((x + 0.5) / WIDTH) * (to.x - from.x), from.y + ((y + 0.5) / HEIGHT) * (to.y - from.y)];
      // The viewers' own buttons are at the top left.
      if (left < 0 || top < 0 || left >= screen.width || top >= 600 || (left < 160 && top < 80)) continue;
      expect(difference(pixel(screen, left, top), colourOf(x, y)), `tile ${x}, ${y}`).toBeLessThan(20);
      seen++;
    }
    expect(seen).toBeGreaterThan(20);
  }).toPass({ timeout: 60_000 });
}

test("OpenSeadragon draws the wall from another origin", async ({ page, server }) => {
  await fill(server);
  await elsewhere(page, server, await snippet("OpenSeadragon", server), async () => {
    const corners = `[[0, 0], [${WIDTH * TILE}, ${HEIGHT * TILE}]].map(([x, y]) =>
      viewer.viewport.imageToViewerElementCoordinates(new OpenSeadragon.Point(x, y)))`;
    await expectWall(page, corners);
    await page.evaluate("void viewer.viewport.fitBounds(viewer.viewport.imageToViewportRectangle(800, 400, 544, 304), true)");
    await expectWall(page, corners);
  });
});

test("Leaflet draws the wall from another origin", async ({ page, server }) => {
  await fill(server);
  await elsewhere(page, server, await snippet("Leaflet", server), async () => {
    const corners = `[[0, 0], [-${HEIGHT}, ${WIDTH}]].map((corner) => map.latLngToContainerPoint(corner))`;
    await expectWall(page, corners);
    for (const zoom of [6, 4]) {
      await page.evaluate(`void map.setView([-8, 17], ${zoom}, { animate: false })`);
      await expectWall(page, corners);
    }
  });
});

test("another site can frame a picture, but not the moderator panel", async ({ page, server }) => {
  const { id } = await server.place(flat(RED));
  const frames = `<iframe id="embed" src="${server.url}/embed/p/${id}"></iframe><iframe src="${server.url}/moderate"></iframe>`;
  // The refusal is reported as a breach of the content policy, which would fail the usual page.
  const other = await page.context().newPage();
  const refused = other.waitForEvent("requestfailed", (request) => request.url().endsWith("/moderate"));
  await elsewhere(other, server, frames, async () => {
    await expect(other.frameLocator("#embed").locator("canvas[data-view]")).toBeVisible();
    expect((await refused).failure()?.errorText).toContain("BLOCKED_BY_RESPONSE");
  });
});
