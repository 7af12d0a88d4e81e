import { readFile } from "node:fs/promises";

import { Panel } from "../pages/panel";
import { expectAccessible } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { Network } from "../support/network";
import { BLUE, decode, difference, flat, pattern, pixel, RED } from "../support/pictures";
import type { Picture } from "../support/server";

const file = (name: string, buffer: Buffer) => ({ name, mimeType: "image/png", buffer });

test("an admin gives the wall a shape, a centrepiece, a cover and a landmark", async ({ page, server, wall }) => {
  const other = await server.place(flat(BLUE, 4, 4), { width: 4, height: 4 });
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Artwork");
  await page.getByRole("combobox", { name: "The wall" }).selectOption("Has a fixed size");
  await page.getByLabel("Tiles wide").fill("3");
  await panel.button("Save the shape").click();
  await expect(page.getByRole("alert")).toHaveText("That would cut off a picture. The wall must be at least 4×4 tiles.");
  await page.getByLabel("Tiles wide").fill("40");
  await panel.button("Save the shape").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();

  await page.getByLabel("Choose a picture").setInputFiles(file("logo.png", pattern(1, 2, 1)));
  await expect(page.getByLabel("Height")).toHaveValue("4");
  await expect(page.getByLabel("Column")).toHaveValue("16");
  const map = page.locator(".pin-map");
  const dragTo = async (x: number, y: number) => {
    const { width } = (await map.boundingBox())!;
    await page.locator(".pinned").dragTo(map, { targetPosition: { x: ((x + 3.5) * width) / 40, y: ((y + 2) * width) / 40 } });
  };
  await dragTo(2, 1);
  await page.getByLabel("Caption").fill("Our logo");
  await expect(page.getByLabel("Make it a landmark")).toBeChecked();
  await panel.button("Pin it here").click();
  await expect(page.getByRole("alert")).toContainText(`taken by picture ${other.id}`);
  await expectAccessible(page);
  await dragTo(30, 20);
  await panel.button("Pin it here").click();
  await expect(page.getByText("It is pinned.")).toBeVisible();
  expect(await server.api<Picture>("/api/tiles/30/20")).toMatchObject({ x: 30, y: 20, width: 7, height: 4, caption: "Our logo" });

  await page.getByLabel("Choose a cover").setInputFiles(file("cover.png", flat(RED)));
  await page.getByRole("slider", { name: "Strength" }).fill("40");
  await expect.poll(() => server.api("/api/site")).toMatchObject({ cover_strength: 40 });
  await expect(page.locator(".wall-preview .hard-light")).toHaveCSS("opacity", "0.4");

  await page.getByRole("link", { name: "See it on the wall" }).click();
  for (const name of ["Stop featuring", "Feature"]) await wall.details.getByRole("button", { name }).click();
  await expect(wall.details.getByRole("button", { name: "Stop featuring" })).toBeVisible();
  await page.goto("/moderate/artwork");
  await expect(page.getByRole("link", { name: "Our logo" })).toBeVisible();
  await panel.button("Stop featuring").click();
  await expect(page.getByRole("link", { name: "Our logo" })).toBeHidden();
});

test("a poster and a film outlast a reload, can be downloaded, and go with a takedown", async ({ page, server }) => {
  const pixels = pattern(1, 3, 2);
  const { id } = await server.place(pixels, { width: 3, height: 2 });
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Artwork");
  await expect(page.getByLabel("Pixels wide")).toHaveValue("192");
  await panel.button("Make the poster").click();
  const [poster, film] = ["poster.png", "timelapse.gif"].map((name) => page.getByRole("group", { name }));
  await expect(poster.getByRole("link", { name: "Download" })).toBeVisible();
  await expect(page.getByLabel("Format").locator("option:checked")).toHaveText("MP4");
  await page.getByLabel("Format").selectOption("GIF");
  await page.getByLabel("Seconds").fill("1");
  await panel.button("Make the film").click();
  await expect(film).toBeVisible();
  await page.reload();

  const [download] = await Promise.all([page.waitForEvent("download"), poster.getByRole("link", { name: "Download" }).click()]);
  expect(download.suggestedFilename()).toBe("poster.png");
  expect(decode(await readFile(await download.path())).data.equals(decode(pixels).data)).toBe(true);
  await expect(film.getByRole("link", { name: "Credits" })).toBeVisible();
  await server.decide([id], "remove");
  for (const print of [poster, film]) await expect(print).toContainText("taken down");
});

test("the preview shows the seams that the usual size would leave, and offers a size that leaves none", async ({ page, server }) => {
  await server.api("/api/admin/settings", { max_side: 20, default_side: 16, shape: "200x150" }, "PATCH");
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Artwork");
  const preview = page.getByRole("img", { name: "A preview of the wall" });
  const colourAt = async (x: number, y: number) => {
    const image = decode(await preview.screenshot());
    return pixel(image, (x / 200) * image.width, (y / 150) * image.height);
  };
  await expect(page.getByText("16×12 tiles, would leave empty seams")).toBeVisible();
  expect(await colourAt(98, 6)).toEqual(await colourAt(8, 98));
  expect(await colourAt(98, 6)).not.toEqual(await colourAt(8, 6));

  await page.getByLabel("Choose a cover").setInputFiles(file("cover.png", flat(RED)));
  await page.getByRole("slider", { name: "Strength" }).fill("100");
  await expect.poll(async () => difference(await colourAt(8, 6), RED)).toBeLessThan(16);

  await panel.button("Use 5×4 pictures on a 200×152 wall").click();
  await expect(preview.locator(".seams")).toHaveCount(0);
  await panel.button("Save the shape").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  expect(await server.api("/api/admin/settings")).toMatchObject({ default_side: 5, shape: "200x152" });
});

test.describe("on an event's wall", () => {
  test.use({ serve: { flags: ["--kind", "event"] } });

  test("a shape is a number of photos, a pin snaps to cells, and the poster is a collage", async ({ page, server }) => {
    await page.route("**/api/admin/film-formats", (route) => route.fulfill({ json: ["gif"] }));
    const panel = await Panel.as(page, server, "ann", { admin: true });
    await panel.open("Artwork");
    const growth = page.getByRole("combobox", { name: "The wall" }).first();
    await expect(growth.locator("option:checked")).toHaveText("Grows from its corner");
    await growth.selectOption("Has a fixed size");
    await page.getByLabel("Number of pictures").fill("500");
    await page.getByLabel("Proportions").selectOption("16:9 screen");
    await expect(page.getByText("30 across and 17 down, or 510 in all")).toBeVisible();
    await expect(page.getByText("This is a cap.")).toBeVisible();
    await panel.button("Save the shape").click();
    await expect(page.getByText("Saved", { exact: true })).toBeVisible();
    expect(await server.api("/api/admin/settings")).toMatchObject({ shape: "120x68" });

    await page.getByLabel("Choose a picture").setInputFiles(file("logo.png", pattern(1, 2, 1)));
    await expect(page.getByLabel("Height")).toHaveValue("2");
    const map = page.locator(".pin-map");
    const tile = (await map.boundingBox())!.width / 120;
    await page.locator(".pinned").dragTo(map, { targetPosition: { x: (21 + 8) * tile, y: (11 + 4) * tile } });
    await panel.button("Pin it here").click();
    await expect(page.getByText("It is pinned.")).toBeVisible();
    expect(await server.picture(1)).toMatchObject({ x: 20, y: 12, width: 16, height: 8 });

    await expect(page.getByLabel("Format").locator("option")).toHaveText(["GIF"]);
    await page.getByLabel("Paper").selectOption("50 × 70 cm (5:7)");
    await page.getByLabel("Orientation").selectOption("Landscape");
    await expect(page.getByText("On paper that is 70 × 50 cm.")).toBeVisible();
    await expectAccessible(page);
    const prints = await Network.before(page, "**/api/admin/prints");
    prints.will("fail");
    await panel.button("Make the poster").click();
    const order = { poster: { collage: { width: 700, height: 500 }, region: null, width: 8268, dpi: 300, plain: false } };
    await expect.poll(() => prints.requests).toContainEqual(order);
  });
});
