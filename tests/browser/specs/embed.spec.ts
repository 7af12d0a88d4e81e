import { writeFile } from "node:fs/promises";
import path from "node:path";

import type { Page } from "@playwright/test";

import { expectNear, middleOf, type Region } from "../pages/wall";
import { PHONE } from "../support/accessibility";
import { withFiles } from "../support/files";
import { expect, test } from "../support/fixtures";
import { type Colour, difference, flat, RED } from "../support/pictures";
import type { Server } from "../support/server";
import { Fingers } from "../support/touch";

/** Opens a long page of another site, with embeds at its top. */
async function inArticle(page: Page, server: Server, embeds: string[], then: () => Promise<void>, attributes = ""): Promise<void> {
  const frames = embeds.map((address) => `<iframe src="${server.url}${address}" width="350" height="300" ${attributes}></iframe>`);
  const html = `<!doctype html><meta name="viewport" content="width=device-width">${frames.join("")}<div style="height:3000px"></div>`;
  await writeFile(path.join(server.folder, "article.html"), html);
  await withFiles(server.folder, (origin) => page.goto(`${origin}/article.html`).then(then));
}

test("an embed shows a picture or a region, and leaves the history alone", async ({ page, server, wall }) => {
  await server.demo(100);
  const picture = await server.place(flat(RED), { caption: "Framed", author: "Ann" });
  expectNear((await wall.open(`/embed/p/${picture.id}`)).centre, middleOf(picture), 0.01);
  await expect(page.getByRole("link", { name: /Framed by Ann .*CC BY 4\.0/ })).toHaveAttribute("href", `${server.url}/p/${picture.id}`);
  expectNear((await wall.open("/embed#2,3,4,2")).centre, { x: 4, y: 4 }, 0.01);
  await wall.moved(() => wall.button("Zoom in").click());
  await expect(page).toHaveURL("/embed#2,3,4,2");
});

test("the credit leaves the picture uncovered, and /embed opens on the whole wall", async ({ page, server, wall }) => {
  await server.demo(3000);
  const { id } = await server.place(flat(RED), { caption: "A long caption. ".repeat(17), author: "Ann" });
  await page.setViewportSize({ width: 350, height: 300 });
  await wall.open(`/embed/p/${id}`);
  await wall.expectUncovered();
  const [{ region }, whole] = [await wall.open("/embed"), await server.api<Region>("/api/wall")];
  expect(Math.max(region.x, region.y)).toBeLessThanOrEqual(0);
  expect(Math.min(region.x + region.width - whole.width, region.y + region.height - whole.height)).toBeGreaterThanOrEqual(0);
});

test("the embed of a picture that is taken down shows no other", async ({ page, server, wall }) => {
  await server.demo(20);
  const { id } = await server.place(flat(RED));
  await wall.open(`/embed/p/${id}`);
  await server.decide([id], "remove");
  for (let visit = 0; visit < 2; visit++) {
    await expect(page.getByText("That picture was taken down.").first()).toBeVisible();
    await expect(wall.canvas).toBeHidden();
    await page.reload();
  }
});

test("seven embeds on one page all show, and all follow the wall", async ({ page, server }) => {
  const { id } = await server.place(flat(RED), { caption: "Boats" });
  await inArticle(page, server, Array<string>(7).fill(`/embed/p/${id}`), async () => {
    const frames = Array.from({ length: 7 }, (_, n) => page.locator("iframe").nth(n).contentFrame());
    await page.setViewportSize({ width: 1500, height: 700 });
    for (const frame of frames) await expect(frame.locator("canvas[data-view]")).toBeVisible();
    await server.correct(id, { caption: "Ships" });
    for (const frame of frames) await expect(frame.getByText("Ships")).toBeVisible();
  });
});

test("an embed works in a sandbox, and offers its link's address if it may not open a tab", async ({ context, page, server }) => {
  const { id } = await server.place(flat(RED), { caption: "Boats" });
  const [frame, address] = [page.locator("iframe").contentFrame(), `${server.url}/p/${id}`];
  const blocked: string[] = [];
  page.on("console", (message) => void (message.text().includes("CORS") && blocked.push(message.text())));
  await inArticle(page, server, [`/embed/p/${id}#?secret=abc`], async () => {
    const middle = await frame.locator("canvas[data-view]").evaluate((canvas: HTMLCanvasElement) => [
      ...canvas.getContext("2d")!.getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data,
    ]);
    expect(difference(middle as Colour, RED)).toBeLessThan(8);
    await server.correct(id, { caption: "Ships" });
    await frame.getByRole("link", { name: "Ships" }).click();
    await expect(frame.getByRole("dialog")).toContainText(address);
    await frame.getByRole("button", { name: "Copy link" }).click();
    await expect(frame.getByText("Copied")).toBeVisible();
    await page.keyboard.press("Escape");
    await frame.locator("canvas.canvas").click();
    await expect(frame.locator(".slide.current img")).toBeVisible();
  }, 'sandbox="allow-scripts"');
  await inArticle(page, server, [`/embed/p/${id}`], async () => {
    const [tab] = await Promise.all([context.waitForEvent("page"), frame.getByRole("link", { name: "Ships" }).click()]);
    await expect(tab).toHaveURL(address);
  }, 'sandbox="allow-scripts allow-popups"');
  expect(blocked).toEqual([]);
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test("a finger scrolls the page past an embed, and moves the wall sideways", async ({ page, server }) => {
    await server.demo(100);
    await inArticle(page, server, ["/embed#2,2,4,4"], async () => {
      const [canvas, fingers] = [page.locator("iframe").contentFrame().locator("canvas[data-view]"), await Fingers.on(page)];
      const before = await canvas.getAttribute("data-view");
      await fingers.slide([{ x: 250, y: 120 }], [{ x: 100, y: 120 }]);
      await fingers.lift({ after: 300 });
      await expect(canvas).not.toHaveAttribute("data-view", before!);
      await fingers.slide([{ x: 200, y: 220 }], [{ x: 200, y: 40 }]);
      await fingers.lift({ after: 300 });
      await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(100);
    });
  });
});
