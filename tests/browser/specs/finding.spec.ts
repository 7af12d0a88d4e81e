import { readFile } from "node:fs/promises";

import { expectNear, middleOf } from "../pages/wall";
import { expect, test, testOnFullWall } from "../support/fixtures";
import { decode, flat, pattern, RED } from "../support/pictures";

test("hover outlines a whole picture, and a click opens its details", async ({ context, page, server, wall }) => {
  const fields = { width: 3, height: 2, caption: "<b>Harbour</b>", author: "Ann", link: "https://example.org/a?b" };
  const picture = await server.place(pattern(2, 3, 2), fields);
  await server.demo(60);
  const view = await wall.open();
  const corner = view.toPage({ x: picture.x + 2.5, y: picture.y + 1.5 });
  await page.mouse.move(corner.x, corner.y);
  await expect(page.locator(".outline.hovered")).toBeVisible();
  const outline = (await page.locator(".outline.hovered").boundingBox())!;
  expectNear(outline, view.toPage(picture), 1.5);
  expectNear({ x: outline.width, y: outline.height }, { x: 3 * view.zoom, y: 2 * view.zoom }, 1.5);

  await page.mouse.click(corner.x, corner.y);
  await expect(wall.details.getByRole("heading")).toHaveText("<b>Harbour</b>");
  await expect(wall.details).toContainText("by Ann");
  await expect(wall.details).toContainText(String(new Date().getFullYear()));
  const link = wall.details.getByRole("link", { name: "example.org" });
  await expect(link).toHaveAttribute("href", fields.link);
  await expect(link).toHaveAttribute("rel", "nofollow ugc noopener");

  const download = page.waitForEvent("download");
  await wall.details.getByRole("link", { name: "Download" }).click();
  expect(decode(await readFile(await (await download).path())).data.equals(decode(pattern(2, 3, 2)).data)).toBe(true);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await wall.button("Copy link").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(`${server.url}/p/${picture.id}`);
});

test("a link is copied without the clipboard API, and shared where there is a share sheet", async ({ page, server, wall }) => {
  const picture = await server.place(flat(RED));
  await page.addInitScript(() => {
    Reflect.deleteProperty(Navigator.prototype, "clipboard");
    navigator.share = (data) => Promise.resolve(void (document.body.dataset.shared = data?.url));
  });
  await wall.open(`/p/${picture.id}`);
  await wall.button("Share").click();
  await expect(page.locator("body")).toHaveAttribute("data-shared", `${server.url}/p/${picture.id}`);
  await wall.button("Copy link").click();
  await expect(page.getByText("Copied")).toBeVisible();
  await wall.search.press("ControlOrMeta+v");
  await expect(wall.search).toHaveValue(`${server.url}/p/${picture.id}`);
});

test("search finds English and Chinese, and a result flies to its picture", async ({ page, server, wall }) => {
  await server.demo(200);
  const sunset = await server.place(flat(RED), { caption: "今天的晚霞很美", author: "小林" });
  await server.place(pattern(1), { caption: "Zanzibar at dawn" });
  await wall.open();
  await wall.search.fill("zanzibar");
  await expect(wall.entries).toHaveText(["Zanzibar at dawn"]);
  await wall.search.fill("晚霞");
  await expect(wall.entries).toHaveText([/今天的晚霞很美/]);
  await wall.button("Show on the wall").click();
  expectNear((await wall.moved(() => wall.entries.click())).centre, middleOf(sunset), 0.01);
  await expect(wall.details).toContainText("小林");
  await page.keyboard.press("Escape");
  await expect(wall.entries).toBeFocused();
});

test("the newest pictures are listed first, as they come", async ({ server, wall }) => {
  await server.place(pattern(1), { caption: "First" });
  await wall.open();
  await wall.button("Newest pictures").click();
  await expect(wall.entries).toHaveText(["First"]);
  await server.place(pattern(2), { caption: "Second" });
  await expect(wall.entries).toHaveText(["Second", "First"]);
});

test("a link to a picture that is not public shows the wall, and opens the picture when it arrives", async ({ context, page, server, wall }) => {
  const picture = await server.place(flat(RED));
  const { id } = await server.upload(pattern(1), { caption: "At last" });
  const [notice, embed] = [page.getByText("This picture may be on its way"), await context.newPage()];
  await wall.open(`/p/${id + 1}`);
  await expect(notice).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(notice).toBeHidden();
  await expect(page).toHaveURL("/");

  await embed.goto(`/embed/p/${id}`);
  await expect(embed.getByText("This picture may be on its way")).toBeVisible();
  await page.goto(`/p/${id}`);
  await expect(notice).toBeVisible();
  expect(await wall.colourAt(middleOf(picture))).toEqual(RED);
  await server.decide([id], "approve");
  await expect(wall.details).toContainText("At last");
  await expect(notice).toBeHidden();
  await expect(embed.getByRole("link", { name: "At last" })).toBeVisible();
  await expect(embed.locator("canvas.canvas")).toBeVisible();

  await server.decide([id], "remove");
  await page.goto(`/p/${id}`);
  await expect(page.getByText("That picture was taken down.")).toBeVisible();
  await expect(notice).toBeHidden();
});

test("a search and a moment of history can be shared, unless the wall is private", async ({ page, server, wall }) => {
  const { id, placed_at } = await server.place(flat(RED), { caption: "Red boat" });
  await server.place(pattern(1));
  await page.addInitScript(() => {
    navigator.share = (data) => Promise.resolve(void (document.body.dataset.shared = data?.url));
  });
  await wall.open(`/?at=${placed_at}-${id}`);
  await wall.button("Share this moment").click();
  await expect(page.locator("body")).toHaveAttribute("data-shared", `${server.url}/?at=${placed_at}-${id}`);
  await wall.open();
  await wall.search.fill("red boat");
  await wall.button("Share this search").click();
  await expect(page.locator("body")).toHaveAttribute("data-shared", `${server.url}/?q=red%20boat`);

  await server.api("/api/admin/settings", { access: "link" }, "PATCH");
  await page.goto((await server.api<{ link: string }>("/api/admin/access")).link);
  await wall.search.fill("red boat");
  await expect(wall.entries).toHaveText(["Red boat"]);
  await expect(wall.button("Share this search")).toHaveCount(0);
});

testOnFullWall("a tile's link opens on it, and Escape closes its details", async ({ page, wall }) => {
  expectNear((await wall.open("/t/61/17")).centre, { x: 61.5, y: 17.5 }, 0.01);
  await expect(wall.details).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(wall.details).toBeHidden();
  expectNear((await wall.view()).centre, { x: 61.5, y: 17.5 }, 0.01);
});

testOnFullWall("coordinates and chance lead to pictures, and back and forward retrace the way", async ({ page, wall }) => {
  const start = await wall.open("/#10,10,20,20");
  await page.keyboard.press("g");
  await page.getByLabel("Column (x)").fill("80");
  await page.getByLabel("Row (y)").fill("33");
  const there = await wall.moved(() => wall.button("Go").click());
  expectNear(there.centre, { x: 80.5, y: 33.5 }, 0.01);
  await expect(page).toHaveURL("/t/80/33");
  const elsewhere = await wall.moved(() => wall.button("A random picture").click());
  await expect(page).toHaveURL(/\/p\/\d+$/);

  expect((await wall.moved(() => page.goBack())).region).toEqual(there.region);
  expectNear((await wall.moved(() => page.goBack())).centre, start.centre, 0.01);
  await expect(wall.details).toBeHidden();
  await wall.moved(() => page.goForward());
  expect((await wall.moved(() => page.goForward())).region).toEqual(elsewhere.region);
  await expect(wall.details).toBeVisible();
});

testOnFullWall("the address follows the view at most twice a second, and restores it", async ({ page, wall }) => {
  await wall.open();
  const entries = await page.evaluate(() => history.length);
  const writes = await page.evaluateHandle(() => {
    const [times, replace] = [[] as number[], history.replaceState.bind(history)];
    history.replaceState = (...values) => (times.push(performance.now()), replace(...values));
    return times;
  });
  await page.mouse.move(700, 300);
  while ((await writes.evaluate((times) => times.length)) < 3) await page.mouse.wheel(0, -3);
  const view = await wall.view();
  await expect.poll(() => page.url().split("#")[1]).toBe(await wall.canvas.getAttribute("data-view"));
  const times = await writes.jsonValue();
  expect(Math.min(...times.slice(1).map((time, n) => time - times[n]))).toBeGreaterThanOrEqual(500);
  expect(await page.evaluate(() => history.length)).toBe(entries);
  await page.reload();
  expectNear((await wall.view()).region, view.region, 0.2);
});

testOnFullWall("pictures can be found and opened by keyboard alone", async ({ page, wall }) => {
  await wall.open("/#40,40,5,5");
  await wall.canvas.focus();
  await page.keyboard.press("Enter");
  await expect(wall.details).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(wall.canvas).toBeFocused();
  await page.keyboard.press("l");
  await expect(page.getByRole("list", { name: "Pictures in view" }).getByRole("listitem").first()).toBeVisible();
  await expect(page.getByRole("region", { name: "Pictures in view" })).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await expect(wall.entries.first()).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(wall.details).toBeFocused();
});
