import { writeFile } from "node:fs/promises";
import path from "node:path";

import type { WallPage } from "../pages/wall";
import { expectAccessible, PHONE } from "../support/accessibility";
import { withFiles } from "../support/files";
import { expect, test } from "../support/fixtures";
import { Network } from "../support/network";
import { BLUE, type Colour, difference, flat, pixel, png, RED, WHITE } from "../support/pictures";
import type { Picture, Server } from "../support/server";

const GREY: Colour = [128, 128, 128, 255];
/** What is left of mid-grey under a cover of the default strength. */
const tinted = (cover: Colour) => cover.map((value, channel) => 0.818 * value + 0.182 * GREY[channel]) as Colour;

async function expectColour(wall: WallPage, x: number, y: number, colour: Colour): Promise<void> {
  await expect.poll(async () => difference(await wall.colourAt({ x, y }), colour), `at ${x}, ${y}`).toBeLessThan(10);
}

async function pin(server: Server, colour: Colour, x: number, y: number, size: string): Promise<Picture> {
  const file = path.join(server.folder, "pinned.png");
  await writeFile(file, flat(colour));
  await server.run(["import", file, "--size", size, "--at", `${x},${y}`]);
  return server.api(`/api/tiles/${x}/${y}`);
}

/** A wall of 60×30 whose cover is red on the left and blue on the right, with a grey band across it. */
async function cover(server: Server): Promise<Picture[]> {
  await server.api("/api/admin/settings", { shape: "60x30" }, "PATCH");
  const form = new FormData();
  form.set("file", new Blob([new Uint8Array(png(200, 100, (x) => (x < 100 ? RED : BLUE)))]), "cover.png");
  await server.api("/api/admin/cover", form, "PUT");
  return [await pin(server, GREY, 10, 10, "10x4"), await pin(server, GREY, 40, 10, "10x4")];
}

test("a covered wall opens whole, tints what is placed, and shows a picture as it is", async ({ page, server, wall }) => {
  const [, right] = await cover(server);
  await page.setViewportSize(PHONE);
  const { region } = await wall.open();
  expect(region.x <= 0 && region.x + region.width >= 60).toBe(true);
  await expectColour(wall, 15, 12, tinted(RED));
  await expectColour(wall, 45, 12, tinted(BLUE));
  await expectColour(wall, 25, 12, WHITE);
  await expectColour(wall, 55, 25, WHITE);

  await server.decide([right.id], "remove");
  await expectColour(wall, 45, 12, WHITE);
  const logo = await pin(server, GREY, 50, 20, "4x4");
  await expectColour(wall, 52, 22, tinted(BLUE));
  await server.api(`/api/moderation/landmarks/${logo.id}`, undefined, "PUT");
  await expectColour(wall, 52, 22, GREY);
  await expect(page.locator(".landmark", { hasText: `Picture ${logo.id}` })).toBeInViewport({ ratio: 0.95 });
  await wall.open("/t/15/12");
  await expectColour(wall, 15.5, 12.5, GREY);
  await wall.open("/embed");
  await expectColour(wall, 15, 12, tinted(RED));
  await server.api("/api/admin/cover", undefined, "DELETE");
  await expectColour(wall, 15, 12, GREY);
});

test("the history shows the wall growing, has an address for each moment, and forgets what is taken down", async ({ page, server, wall }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const [first, gone, last] = [await pin(server, RED, 0, 0, "2x2"), await pin(server, GREY, 2, 0, "2x2"), await pin(server, BLUE, 4, 0, "2x2")];
  await wall.open();
  await wall.button("The wall's history").click();
  const slider = page.getByRole("slider", { name: "Moment" });
  await expect(slider).toHaveAttribute("max", "3");
  await expectAccessible(page);
  await slider.fill("1");
  await expectColour(wall, 5, 1, WHITE);
  await expectColour(wall, 3, 1, GREY);
  await expect(page).toHaveURL(new RegExp(`\\?at=\\d+-${gone.id}`));

  await server.decide([gone.id], "remove");
  await expectColour(wall, 3, 1, WHITE);
  await page.reload();
  await expectColour(wall, 1, 1, RED);
  for (const x of [3, 5]) await expectColour(wall, x, 1, WHITE);
  const clickAt = async (x: number) => {
    const at = (await wall.view()).toPage({ x, y: 1 });
    await page.mouse.click(at.x, at.y);
  };
  await clickAt(1);
  await expect(wall.details).toContainText(`Picture ${first.id}`);
  await wall.button("Show the whole wall").click();
  // Where a picture is yet to come, the wall is bare.
  await clickAt(4.2);
  await expect(wall.details).toBeHidden();
  await expect(page).not.toHaveURL(/\/p\//);

  await wall.button("Play").click();
  await expect(slider).toHaveAttribute("aria-valuetext", "Now");
  await expectColour(wall, last.x + 1, 1, BLUE);
  await expect(wall.button("Play")).toBeVisible();
  await page.getByRole("group", { name: "The wall's history" }).getByRole("button", { name: "Close" }).click();
  await expect(page).not.toHaveURL(/at=/);
});

test("while the history's maps cannot be loaded, today's pictures are not shown under an old date", async ({ page, server, wall }) => {
  const first = await pin(server, RED, 0, 0, "2x2");
  await pin(server, BLUE, 2, 0, "2x2");
  const network = await Network.before(page, "**/history/**");
  network.will("fail");
  await page.goto(`/?at=${first.placed_at}-${first.id}`);
  await expect.poll(() => network.requests.length).toBeGreaterThan(1);
  const image = await wall.pixels();
  expect(difference(pixel(image, 0.6 * image.width, 0.5 * image.height), BLUE)).toBeGreaterThan(100);
  network.pass();
  await expectColour(wall, 1, 1, RED);
  await expectColour(wall, 3, 1, WHITE);
});

test("the cover does not tint a large picture that is opened on a phone", async ({ page, server, wall }) => {
  await cover(server);
  const { id } = await pin(server, GREY, 5, 18, "50x4");
  await page.setViewportSize(PHONE);
  await wall.open(`/p/${id}`);
  await expectColour(wall, 15, 20, GREY);
});

test("Back closes the history, and closing it leaves no entry behind", async ({ page, server, wall }) => {
  await pin(server, RED, 0, 0, "2x2");
  await pin(server, BLUE, 2, 0, "2x2");
  await page.goto("/privacy");
  await wall.open();
  const slider = page.getByRole("slider", { name: "Moment" });
  await wall.button("The wall's history").click();
  await expect(page).toHaveURL(/\?at=now$/);
  await expect(slider).toHaveAttribute("max", "2");
  await slider.fill("0");
  await expect(page).toHaveURL(/\?at=\d/);
  await page.goBack();
  await expect(slider).toBeHidden();
  await expectColour(wall, 3, 1, BLUE);
  await page.goForward();
  await expectColour(wall, 3, 1, WHITE);
  await page.getByRole("group", { name: "The wall's history" }).getByRole("button", { name: "Close" }).click();
  await expect(page).not.toHaveURL(/at=/);
  await page.goBack();
  await expect(page).toHaveURL(/\/privacy$/);
});

test("landmarks are named from afar without overlapping, lead to their picture, and leave with it", async ({ page, server, wall }) => {
  const [town, village, far] = [await pin(server, RED, 50, 50, "2x2"), await pin(server, GREY, 52, 50, "1x1"), await pin(server, BLUE, 99, 99, "1x1")];
  for (const [{ id }, caption] of [[town, "<b>Harbour</b>"], [village, "Pier"], [far, "Lighthouse"]] as const) {
    await server.correct(id, { caption });
    await server.api(`/api/moderation/landmarks/${id}`, undefined, "PUT");
  }
  const view = await wall.openWhole();
  const markers = page.locator(".landmark:visible");
  await expect(markers).toHaveText(["<b>Harbour</b>", "Lighthouse"]);
  const box = (await markers.first().boundingBox())!;
  expect(Math.abs(box.x + box.width / 2 - view.toPage({ x: 51, y: 50 }).x)).toBeLessThan(2);
  await expectAccessible(page);
  await server.decide([town.id], "remove");
  await expect(markers).toHaveText(["Pier", "Lighthouse"]);
  await markers.getByText("Lighthouse").click();
  await expect(wall.details).toContainText("Lighthouse");
  await expect(markers).toHaveCount(0);
});

test("landmarks that failed to load are requested again", async ({ page, server, wall }) => {
  const { id } = await pin(server, RED, 50, 50, "2x2");
  await server.api(`/api/moderation/landmarks/${id}`, undefined, "PUT");
  await page.route("**/api/landmarks", (route) => route.fulfill({ status: 403 }), { times: 1 });
  await wall.openWhole();
  await expect(page.locator(".landmark:visible")).toHaveCount(1);
});

test("an export has the cover, the landmarks and the history", async ({ page, server, wall }) => {
  const [left] = await cover(server);
  const small = await pin(server, GREY, 30, 25, "1x1");
  await server.api(`/api/moderation/landmarks/${small.id}`, undefined, "PUT");
  await server.stop();
  await server.run(["export", path.join(server.folder, "site")]);
  await withFiles(server.folder, async (origin) => {
    await wall.open(`${origin}/site/`);
    await expectColour(wall, 45, 12, tinted(BLUE));
    await expect(wall.button(`Picture ${small.id}`)).toBeVisible();
    await page.keyboard.press("h");
    await expect(page.getByRole("slider")).toHaveAttribute("max", "3");
    await page.getByRole("slider").fill("0");
    await expect(page).toHaveURL(new RegExp(`#at=\\d+-${left.id}`));
    await page.reload();
    await expectColour(wall, 45, 12, WHITE);
    await expectColour(wall, 15, 12, tinted(RED));
    await expect(wall.button(`Picture ${small.id}`)).toBeHidden();
    await expect(page).toHaveURL(new RegExp(`#at=\\d+-${left.id}`));
  });
});
