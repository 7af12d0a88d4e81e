import { writeFile } from "node:fs/promises";
import path from "node:path";

import { middleOf, type WallPage } from "../pages/wall";
import { expectAccessible } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { BLUE, contrast, difference, flat, pattern, png, RED, stripes } from "../support/pictures";
import { Fingers } from "../support/touch";

const current = (wall: WallPage) => wall.fullScreen.locator(".slide.current");
const caption = (wall: WallPage) => wall.fullScreen.getByRole("heading");

test("a picture that has only tiles opens full screen, and Back and Escape close it", async ({ page, server, wall }) => {
  const picture = await server.place(flat(RED, 12, 10), { width: 12, height: 10, caption: "A large one", author: "Ann" });
  const { x, y } = (await wall.open(`/p/${picture.id}`)).toPage(middleOf(picture));
  await expect(wall.details.locator(".portrait img")).toBeVisible();
  await page.mouse.click(x, y);
  await expect(wall.fullScreen).toContainText(/A large one.*by Ann.*CC BY 4\.0/s);
  await expect(page).toHaveURL(/full=1/);
  await expect.poll(async () => difference((await wall.screenColours({ x: 640, y: 360 }))[0], RED)).toBeLessThan(8);
  await expect.poll(() => wall.screenColours({ x: 5, y: 250 })).toEqual([[0, 0, 0, 255]]);
  await expectAccessible(page);

  await page.reload();
  await expect(caption(wall)).toHaveText("A large one");
  await page.goBack();
  await expect(wall.fullScreen).toBeHidden();
  await wall.button("View full screen").click();
  await expect(wall.fullScreen).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(wall.fullScreen).toBeHidden();
  await expect(wall.details).toBeVisible();
});

test("previous and next follow the list, are preloaded, and skip what is taken down", async ({ page, server, wall }) => {
  const pictures = [];
  for (const caption of ["Cat one", "Dog", "Cat two", "Cat three"]) pictures.push(await server.place(pattern(pictures.length), { caption }));
  await page.goto("/?q=cat");
  await wall.entries.first().click();
  await expect(caption(wall)).toHaveText("Cat three");
  await expect(wall.fullScreen.locator(`.slide:not(.current) img[src*="/${pictures[2].id}/"]`)).toBeAttached();
  for (const next of ["Cat two", "Cat one", "Cat one"]) {
    await page.keyboard.press("ArrowRight");
    await expect(caption(wall)).toHaveText(next);
  }
  await server.decide([pictures[2].id], "remove");
  await expect(wall.fullScreen.locator(`img[src*="/${pictures[2].id}/"]`)).toHaveCount(0);
  await wall.fullScreen.getByRole("button", { name: "Previous picture" }).click();
  await expect(caption(wall)).toHaveText("Cat three");
  await page.keyboard.press("Escape");
  await expect(wall.entries.first()).toBeFocused();

  await page.keyboard.press("Enter");
  await expect(wall.fullScreen).toBeVisible();
  await server.decide([pictures[3].id], "remove");
  await expect(wall.fullScreen).toBeHidden();
});

test("Next passes a tall picture in each of its rows, and closing leaves no history entry", async ({ page, server, wall }) => {
  const file = path.join(server.folder, "pinned.png");
  await writeFile(file, flat(RED));
  for (const [size, at] of [["2x2", "0,0"], ["1x1", "2,0"], ["1x1", "2,1"], ["1x1", "0,2"]]) await server.run(["import", file, "--size", size, "--at", at]);
  await server.placed(4);
  await page.goto("/privacy");
  const corner = (await wall.open()).toPage({ x: 0.5, y: 0.5 });
  await page.mouse.click(corner.x, corner.y);
  await wall.button("View full screen").click();
  for (const id of [2, 1, 3, 4]) {
    await wall.fullScreen.getByRole("button", { name: "Next picture" }).click();
    await expect(page).toHaveURL(new RegExp(`/p/${id}\\?full=1`));
  }
  await page.evaluate(() => (document.activeElement as HTMLElement).blur());
  await page.keyboard.press("ArrowLeft");
  await expect(page, "the keys work wherever the focus is").toHaveURL(/\/p\/3\?full=1/);
  await page.keyboard.press("Escape");
  await expect(page).not.toHaveURL(/full=1/);
  await wall.details.getByRole("button", { name: "Close" }).click();
  await expect(page).not.toHaveURL(/\/p\//);
  await page.goBack();
  await expect(page).toHaveURL("/privacy");
});

test("a dark picture with transparency can be seen in the dark theme", async ({ page, server, wall }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await server.place(png(64, 64, (x) => [0, 0, 0, x < 32 ? 255 : 0]));
  await page.goto("/?list=newest");
  for (const image of [wall.entries.locator("img"), current(wall).locator("img")]) {
    await expect(image).toBeVisible();
    const lightness = async () => {
      const box = (await image.boundingBox())!;
      return contrast(await wall.screenColours({ x: box.x + box.width / 2 - 20, y: box.y + box.height / 3 }, 40));
    };
    await expect.poll(lightness).toBeGreaterThan(150);
    await image.click({ force: true });
  }
});

test.describe("on a phone", () => {
  const SCREEN = { width: 390, height: 844 };
  test.use({ viewport: SCREEN, hasTouch: true, isMobile: true, serve: { flags: ["--keep-pixels", "4096"] } });

  test("a pinch shows the kept resolution, and swipes move on and close", async ({ page, server, wall }) => {
    const first = await server.place(stripes(), { caption: "Stripes" });
    await server.place(flat(BLUE), { caption: "Blue" });
    const view = await wall.open(`/p/${first.id}`);
    expect(view.zoom, "an opened picture is nearly as wide as the screen").toBeGreaterThan(0.85 * SCREEN.width);
    const middle = view.toPage(middleOf(first));
    await page.touchscreen.tap(middle.x, middle.y);
    await expect(caption(wall)).toHaveText("Stripes");

    const fingers = await Fingers.on(page);
    const drag = async (from: [number, number][], to: [number, number][]) => {
      await fingers.slide(from.map(([x, y]) => ({ x, y })), to.map(([x, y]) => ({ x, y })));
      await fingers.lift();
    };
    await drag([[175, 420], [215, 420]], [[95, 420], [295, 420]]);
    await expect.poll(async () => contrast(await wall.screenColours({ x: 195, y: 420 }, 24))).toBeGreaterThan(200);
    await drag([[300, 420]], [[100, 420]]);
    await expect(caption(wall), "a drag pans a zoomed picture").toHaveText("Stripes");

    await fingers.doubleTap({ x: 195, y: 420 });
    await expect.poll(async () => (await current(wall).boundingBox())?.width).toBe(SCREEN.width);
    await drag([[300, 420]], [[100, 420]]);
    await expect(caption(wall)).toHaveText("Blue");
    await drag([[195, 300]], [[195, 500]]);
    await expect(wall.fullScreen).toBeHidden();
    await expect(wall.details).toContainText("Blue");
  });

  for (const length of [70, 280]) {
    test(`a caption of ${length} characters can be read, and nothing covers its link and licence`, async ({ page, server, wall }) => {
      const text = "The harbour at dawn, with the boats coming in. ".repeat(6).slice(0, length - 4) + " End";
      const { id } = await server.place(stripes(), { caption: text, author: "Ann Example", link: "https://example.org/harbour" });
      await wall.open(`/p/${id}`);
      for (const part of [wall.details.getByRole("link", { name: /example\.org/ }), wall.details.getByText("CC BY 4.0"), wall.button("Copy link")]) {
        await part.tap({ trial: true });
      }
      const heading = wall.details.getByRole("heading");
      await expect(heading).toHaveText(text);
      expect(await heading.evaluate((it) => it.scrollHeight - it.clientHeight), "no line is cut off").toBeLessThanOrEqual(1);
      await page.goto(`/p/${id}?full=1`);
      await expect(caption(wall)).toBeInViewport({ ratio: 1 });
    });
  }
});
