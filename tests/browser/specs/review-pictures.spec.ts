import type { Locator, Page } from "@playwright/test";

import { Panel } from "../pages/panel";
import { expectAccessible } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { gif } from "../support/gif";
import { photoJpeg } from "../support/photo";
import { BLUE, type Colour, decode, difference, flat, pattern, pixel, png, RED, WHITE } from "../support/pictures";
import { statuses } from "../support/queue";

const GREEN: Colour = [30, 160, 70, 255];
const CLEAR: Colour = [0, 0, 0, 0];
const file = (name: string, buffer: Buffer) => ({ name, mimeType: "application/octet-stream", buffer });
const flashingGif = (width: number, height: number, colours: Colour[]) => gif(width, height, colours, colours.map((_, index) => () => index));

/** Whether the screen shows this colour at a point of an element, given in fractions of its size. */
async function shows(element: Locator, colour: Colour, x = 0.5, y = 0.5): Promise<boolean> {
  const image = decode(await element.screenshot());
  return difference(pixel(image, x * image.width, y * image.height), colour) < 24;
}

/** Collects the paths and queries of the picture images that the page requests. */
function imageRequests(page: Page): string[] {
  const urls: string[] = [];
  page.on("request", (request) => urls.push(...(/\/api\/pictures\/\d+\/(?:image|frames).*/.exec(request.url()) ?? [])));
  return urls;
}

test.describe("on a wall that keeps full pictures", () => {
  test.use({ serve: { flags: ["--keep-pixels", "4096"] } });

  test("review shows what is outside the tile, outlines the tile, and opens the picture at its own size", async ({ page, server }) => {
    const striped = png(1800, 600, (x, y) => (x < 200 ? RED : x >= 1600 ? GREEN : [x % 256, y % 256, (x * y) % 251, 255]));
    const form = new FormData();
    form.set("crop_mode", "centre");
    form.set("file", new Blob([new Uint8Array(striped)]), "wide.png");
    const { id } = await server.api<{ id: number }>("/api/pictures", form);
    const panel = await Panel.as(page, server, "ann");
    const pane = page.locator(".pane .whole");
    for (const whole of [panel.card(id).locator(".whole"), pane]) {
      await expect.poll(() => shows(whole, RED, 0.05)).toBe(true);
      expect(await shows(whole, GREEN, 0.95)).toBe(true);
    }
    const [all, outline] = [(await pane.boundingBox())!, (await pane.locator(".tile-outline").boundingBox())!];
    expect(outline.width).toBeCloseTo(all.width / 3, 0);
    await expect(page.getByText("Its tiles show the outlined part.")).toBeVisible();

    await page.keyboard.press("f");
    await expect(panel.dialog).toContainText("1,800 × 600 px");
    await expectAccessible(page);
    await panel.dialog.getByLabel("Actual size").check();
    await expect(panel.dialog.locator("img")).toHaveJSProperty("naturalWidth", 1800);
    await expect(panel.dialog.locator("img")).toHaveJSProperty("width", 1800);
  });

  test.describe("and a 2× screen", () => {
    test.use({ deviceScaleFactor: 2 });

    test("a card downloads a rendition of its own size, and the pane a sharp one", async ({ page, server }) => {
      const ids: number[] = [];
      for (const seed of [1, 2]) ids.push((await server.upload(await photoJpeg(page, seed, 2000, 1500))).id);
      const requests = imageRequests(page);
      const panel = await Panel.as(page, server, "ann");
      await expect(panel.send).toContainText("Approve 2");
      await expect(panel.card(ids[1]).locator("img")).toHaveJSProperty("naturalWidth", 384);
      const ofSecond = requests.filter((url) => url.includes(`/${ids[1]}/`));
      expect(ofSecond).toHaveLength(1);
      expect((await (await page.request.get(ofSecond[0])).body()).length).toBeLessThan(30_000);
      const enlarged = page.locator(".pane img");
      await expect.poll(() => enlarged.evaluate((image: HTMLImageElement) => image.naturalWidth / image.width)).toBeGreaterThanOrEqual(2);
    });
  });

  test("a quarantined animation neither plays nor opens until it is revealed", async ({ page, server }) => {
    const { id } = await server.upload(flashingGif(90, 60, [RED, BLUE]));
    await server.decide([id], "quarantine");
    const panel = await Panel.as(page, server, "ann", { admin: true });
    await page.goto("/moderate/quarantine");
    await expect(page.locator(".item img")).toHaveCSS("filter", /blur/);
    await expect(panel.button("Open the full picture")).toBeHidden();
    await panel.button("Show").click();
    await expect(page.locator(".item .animation.loaded")).toHaveCount(1);
    await panel.button("Open the full picture").click();
    await expect(panel.dialog.locator(".sample")).toHaveCount(2);
  });
});

test("a picture of many tiles gets a light thumbnail", async ({ page, server }) => {
  await server.api("/api/admin/settings", { max_side: 16 }, "PATCH");
  const { id } = await server.upload(pattern(1, 16, 12), { width: 16, height: 12 });
  const panel = await Panel.as(page, server, "ann");
  await expect(panel.card(id).locator("img")).toHaveJSProperty("naturalWidth", 192);
});

test("small art is enlarged into crisp squares, and a photograph smoothly", async ({ page, server }) => {
  await server.upload(png(64, 64, (x, y) => ((x ^ y) & 8 ? RED : CLEAR)));
  await server.upload(await photoJpeg(page, 1, 64, 64));
  await Panel.as(page, server, "ann");
  const enlarged = page.locator(".pane img");
  await expect(enlarged).toHaveCSS("image-rendering", "pixelated");
  await page.keyboard.press("ArrowRight");
  await expect(page.locator('.pane img[src*="/2/"]')).toHaveJSProperty("naturalWidth", 64);
  await expect(enlarged).toHaveCSS("image-rendering", "auto");
});

test("an animation plays on its card and in the pane, beside its frames", async ({ page, server }) => {
  const { id } = await server.upload(flashingGif(90, 60, [RED, BLUE, GREEN]));
  const panel = await Panel.as(page, server, "ann");
  await expect(panel.card(id)).toContainText("Animated");
  for (const place of [panel.card(id), page.locator(".pane")]) {
    for (const [index, colour] of [RED, BLUE, GREEN].entries()) {
      await expect.poll(() => shows(place.locator(".sample").nth(index), colour)).toBe(true);
      await expect.poll(() => shows(place.locator(".whole").first(), colour), { intervals: [50] }).toBe(true);
    }
  }
  await page.keyboard.press("m");
  await expect(page.locator(".animation")).toHaveCount(0);
  await expectAccessible(page);
});

for (const [part, url] of [["frames", /\/frames\?/], ["playing image", /\/image\?made=\d+$/]] as const) {
  test(`an animation whose ${part} did not load is not approved`, async ({ page, server }) => {
    const ids = [(await server.upload(flashingGif(64, 64, [RED, BLUE]))).id, (await server.upload(flat(WHITE))).id];
    await page.route(url, (route) => route.abort());
    const panel = await Panel.as(page, server, "ann");
    await panel.sendWhen("Approve 1");
    await statuses(server, ids).toEqual(["pending", "placed"]);
    await page.unroute(url);
    await panel.sendWhen("Approve 1");
    await statuses(server, ids).toEqual(["placed", "placed"]);
  });
}

test("only the animations on screen are downloaded", async ({ page, server }) => {
  const ids: number[] = [];
  for (let n = 0; n < 16; n++) ids.push((await server.upload(flashingGif(64, 64, [RED, [0, 15 * n, 200, 255]]))).id);
  const panel = await Panel.as(page, server, "ann");
  const [first, last] = [panel.card(ids[0]), panel.card(ids[15])];
  await expect(first.locator(".animation.loaded")).toHaveCount(1);
  await expect(last.locator(".animation")).toHaveCount(0);
  await last.scrollIntoViewIfNeeded();
  await expect(last.locator(".animation.loaded")).toHaveCount(1);
  await expect(first.locator(".animation")).toHaveCount(0);
});

test("with reduced motion, an animation plays only on request", async ({ page, server }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const { id } = await server.upload(flashingGif(64, 64, [RED, BLUE]));
  const panel = await Panel.as(page, server, "ann");
  await expect(panel.send).toContainText("Approve 1");
  await expect(page.locator(".animation")).toHaveCount(0);
  await expect(panel.card(id).locator(".sample")).toHaveCount(2);
  await panel.button("Play the animation").click();
  await expect(page.locator(".pane .animation.loaded")).toHaveCount(1);
  await expect(panel.card(id).locator(".animation")).toHaveCount(0);
  await panel.command("Animate");
  await expect(panel.card(id).locator(".animation.loaded")).toHaveCount(1);
});

test("a pin is cropped as its preview shows", async ({ page, server }) => {
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Artwork");
  const modes = [["Centre", BLUE, false], ["Fit", RED, true], ["Automatic", RED, true]] as const;
  for (const [index, [mode, atLeft, hasMargins]] of modes.entries()) {
    const logo = png(400, 200, (x, y) => (y < 10 + index || y >= 180 ? CLEAR : x < 80 ? RED : BLUE));
    await page.getByLabel("Choose a picture").setInputFiles(file("logo.png", logo));
    await expect(page.getByLabel("Height")).toHaveValue("2");
    for (const [label, value] of Object.entries({ Column: 4 * index, Row: 0, Width: 2, Height: 2 })) {
      await page.getByLabel(label, { exact: true }).fill(String(value));
    }
    await page.getByRole("combobox", { name: "Cropping" }).selectOption(mode);
    const preview = page.getByRole("img", { name: "The picture as it will be pinned" });
    await expect.poll(() => shows(preview, atLeft, 0.1)).toBe(true);
    expect(await shows(preview, BLUE, 0.5, 0.15)).toBe(!hasMargins);

    await panel.button("Pin it here").click();
    await expect(page.getByText("It is pinned.")).toBeVisible();
    const tiles = decode(await (await page.request.get(`/api/pictures/${index + 1}/image.png`)).body());
    expect(difference(pixel(tiles, 13, 64), atLeft)).toBeLessThan(8);
    expect(pixel(tiles, 64, 19)[3]).toBe(hasMargins ? 0 : 255);
  }
  await expect(page.locator(".landmark-list img")).toHaveCount(3);
});

test("an import warns that photos will be reduced until full pictures are kept, and can fit them", async ({ page, server }) => {
  const photo = await photoJpeg(page, 1, 2000, 1500);
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Import");
  const warning = page.locator(".reduction");
  await page.getByLabel("Choose files").setInputFiles(file("icon.png", pattern(1)));
  await expect(page.getByLabel("Cropping")).toBeVisible();
  await expect(warning).toHaveCount(0);
  await page.getByLabel("Choose files").setInputFiles(file("IMG_1.JPG", photo));
  await page.getByLabel("Size, in tiles").fill("2x2");
  await expect(warning).toContainText(/128 px.*keep_pixels/);

  await warning.getByRole("link").click();
  await expect(page.getByLabel("Keep full pictures")).toBeFocused();
  await expect(page.getByLabel("Keep animations")).toBeChecked();
  await page.getByLabel("Keep full pictures").fill("1024");
  await panel.button("Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();

  await panel.open("Import");
  await page.getByLabel("Cropping").selectOption("Fit");
  await expect(warning).toHaveCount(0);
  await panel.button("Import").click();
  await expect(page.locator(".import-progress .badge")).toHaveText(["Added: 1"]);
  expect(await server.picture(1)).toMatchObject({ full: { width: 1024, height: 768, window: [0, -128, 1024, 1024] } });
});
