import type { Locator } from "@playwright/test";

import { middleOf } from "../pages/wall";
import { expectAccessible } from "../support/accessibility";
import { coloured, MODEL } from "../support/content";
import { expect, test, testOnFullWall } from "../support/fixtures";
import { Network } from "../support/network";
import { flat, pattern, RED } from "../support/pictures";
import type { Picture } from "../support/server";

const boxes = (entries: Locator) => entries.evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON() as DOMRect));

test("thumbnails keep their shapes, in rows that end evenly", async ({ page, server, wall }) => {
  const shapes = [[3, 2], [1, 1], [1, 2], [2, 1], [4, 3], [1, 1], [3, 2], [2, 3], [3, 1], [1, 1], [3, 2], [2, 1]];
  const ids = [];
  for (const [width, height] of shapes) ids.push((await server.upload(pattern(ids.length, width, height), { width, height })).id);
  await server.decide(ids, "approve");
  await server.placed(ids[ids.length - 1]);
  await page.goto("/?list=newest");
  await expect(wall.gallery).toContainText("12 pictures");
  await expect(wall.entries.locator("img")).toHaveCount(12);

  const cells = await boxes(wall.entries);
  const ratios = (sizes: number[][]) => sizes.map(([width, height]) => (width / height).toFixed(1)).sort();
  expect(ratios(cells.map(({ width, height }) => [width, height]))).toEqual(ratios(shapes));
  const rowEnds = cells.filter((cell, index) => index + 1 < cells.length && cells[index + 1].top > cell.top);
  expect(rowEnds.length).toBeGreaterThan(1);
  for (const { right } of rowEnds) expect(Math.abs(right - rowEnds[0].right)).toBeLessThanOrEqual(1);
  await expectAccessible(page);
});

testOnFullWall("a long gallery loads as it is scrolled, and keeps only the rows near the screen", async ({ page, server, wall }) => {
  const newest = await server.api<Picture[]>("/api/pictures?limit=700");
  await page.goto("/?list=newest");
  await expect(wall.gallery).toContainText(/\d,\d{3} pictures/);
  const last = page.locator(`.entry[data-picture="${newest[699].id}"]`);
  await expect(async () => {
    await wall.gallery.evaluate((gallery) => gallery.scrollBy(0, 1.5 * gallery.clientHeight));
    expect(await wall.entries.count()).toBeLessThan(80);
    await expect(last).toBeAttached({ timeout: 50 });
  }).toPass({ intervals: [0] });

  const inspector = await page.context().newCDPSession(page);
  await inspector.send("HeapProfiler.collectGarbage");
  expect((await inspector.send("Memory.getDOMCounters")).nodes, "the rows that have left are freed").toBeLessThan(4000);
});

test("the address follows the switch between gallery and wall, which moves to matches off the screen", async ({ page, server, wall }) => {
  await server.demo(900);
  const picture = await server.place(flat(RED), { caption: "Zeppelin" });
  await wall.open(`/#${picture.x < 15 ? 24 : 0},${picture.y < 15 ? 24 : 0},4,3`);
  await wall.search.fill("zeppelin");
  await expect(wall.gallery).toContainText("1 picture");
  const view = await wall.moved(() => wall.button("Show on the wall").click());
  await expect(page).toHaveURL(/q=zeppelin&view=wall/);
  const at = view.toPage(middleOf(picture));
  expect(await page.evaluate(({ x, y }) => document.elementFromPoint(x, y)?.tagName, at)).toBe("CANVAS");
  await page.reload();
  await wall.button("Show as a gallery").click();
  await expect(page).not.toHaveURL(/view=wall/);
  await wall.gallery.getByRole("button", { name: "Close" }).click();
  await expect(wall.search).toHaveValue("");
});

test("an open list gains new pictures and loses removed ones", async ({ page, server, wall }) => {
  const first = await server.place(pattern(1), { caption: "Boat one" });
  await page.goto("/?list=newest");
  await expect(wall.entries).toHaveText(["Boat one"]);
  await server.place(pattern(2), { caption: "Boat two" });
  await expect(wall.entries).toHaveText(["Boat two", "Boat one"]);
  await wall.search.fill("boat");
  await expect(wall.gallery).toContainText("Search results");
  await server.place(pattern(3), { caption: "Boat three" });
  await server.decide([first.id], "remove");
  await expect(wall.entries).toHaveText(["Boat three", "Boat two"]);
  await expect(wall.gallery).toContainText("2 pictures");
});

test("a list keeps its pictures when a refresh fails, and never shows a link that was stripped", async ({ page, server, wall }) => {
  const { id } = await server.place(pattern(1), { caption: "Boat", link: "https://spam.example/" });
  await page.goto("/?list=newest");
  await expect(wall.entries).toHaveText(["Boat"]);
  const network = await Network.before(page, "**/api/pictures?*");
  network.will("fail");
  await server.correct(id, { link: "" });
  await expect.poll(() => network.requests.length).toBeGreaterThan(1);
  await wall.entries.click();
  await expect(wall.fullScreen).toContainText("Boat");
  await expect(wall.fullScreen).not.toContainText("spam.example");
});

test("a picture that is taken down while its page is loading does not stay in the list", async ({ page, server, wall }) => {
  await server.demo(300);
  const all = await server.api<Picture[]>("/api/pictures?limit=1000");
  const [gone, kept] = [all[all.length - 1].id, all[all.length - 2].id];
  await page.route("**/api/pictures?*after=*", async (route) => {
    const response = await route.fetch();
    const noticed = page.waitForRequest("**/chunks/**");
    await server.decide([gone], "remove");
    await noticed;
    await route.fulfill({ response });
  }, { times: 1 });
  await wall.open("/?list=newest");
  await expect(async () => {
    await wall.gallery.evaluate((gallery) => gallery.scrollTo(0, gallery.scrollHeight));
    await expect(page.locator(`.entry[data-picture="${kept}"]`)).toBeVisible({ timeout: 200 });
  }).toPass();
  await expect(page.locator(`.entry[data-picture="${gone}"]`)).toHaveCount(0);
});

test("lists have only the pictures of the moment that the history shows", async ({ page, server, wall }) => {
  const first = await server.place(pattern(1), { caption: "Boat one" });
  await server.place(pattern(2), { caption: "Boat two" });
  for (const list of ["list=newest", "q=boat"]) {
    await page.goto(`/?${list}&at=${first.placed_at}-${first.id}`);
    await expect(wall.gallery).toContainText("as of");
    await expect(wall.entries).toHaveText(["Boat one"]);
  }
});

test("Try again repeats the search by content too", async ({ page, server, wall }) => {
  await server.place(coloured("red", 1), { caption: "A barn" });
  await server.run(["index", "--model", MODEL]);
  const network = await Network.before(page, "**/api/search?*");
  network.will("fail");
  await page.goto("/?q=red");
  await expect(wall.button("Try again")).toBeVisible();
  network.pass();
  await wall.button("Try again").click();
  await expect(wall.entries).toHaveText(["A barn"]);
});

test("a request that hangs says so, and a list then offers to try again", async ({ page, server, wall }) => {
  const picture = await server.place(pattern(1), { caption: "Boat" });
  await page.clock.install();
  const network = await Network.before(page, "**/api/{search?*,tiles/**,region?*}");
  network.will("hold");
  const at = (await wall.open()).toPage(middleOf(picture));
  await page.mouse.click(at.x, at.y);
  await expect(page.getByText("Still loading…")).toBeVisible();

  const asked = network.requests.length;
  await wall.search.fill("boat");
  await expect.poll(() => network.requests.length).toBeGreaterThan(asked);
  await expect(wall.gallery).toContainText("Loading");
  await page.clock.runFor(15_500);
  await expect(wall.button("Try again")).toBeVisible({ timeout: 5000 });
});

test("after arriving on a shared link and opening another picture, Back returns to the first", async ({ page, server, wall }) => {
  const [shared, other] = [await server.place(pattern(1), { caption: "Shared" }), await server.place(pattern(2), { caption: "Other" })];
  await page.goto("/privacy");
  await wall.open(`/p/${shared.id}`);
  const at = (await wall.moved(() => wall.button("Show the whole wall").click())).toPage(middleOf(other));
  await page.mouse.click(at.x, at.y);
  await expect(wall.details).toContainText("Other");
  await page.goBack();
  await expect(wall.details).toContainText("Shared");
});
