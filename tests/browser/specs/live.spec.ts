import { middleOf, type WallPage } from "../pages/wall";
import { expect, test } from "../support/fixtures";
import { BLUE, type Colour, difference, flat, RED, WHITE } from "../support/pictures";
import type { Picture } from "../support/server";

async function expectDrawn(wall: WallPage, picture: Picture, colour: Colour) {
  await expect.poll(async () => difference(await wall.colourAt(middleOf(picture)), colour)).toBeLessThan(8);
}

test("an empty wall invites the first picture, and shows it when it comes", async ({ page, server, wall }) => {
  await wall.open();
  await expect(page.getByRole("link", { name: "Add the first picture" })).toBeVisible();
  await expectDrawn(wall, await server.place(flat(RED)), RED);
  await expect(page.getByText("1 of 10,000,000 tiles")).toBeVisible();
  await expect(page.getByRole("link", { name: "Add the first picture" })).toBeHidden();
});

test("a picture that is taken down leaves the canvas, and its details close", async ({ page, server, wall }) => {
  const picture = await server.place(flat(RED), { caption: "Soon gone" });
  await server.place(flat(BLUE));
  await wall.open(`/p/${picture.id}`);
  await expect(wall.details).toContainText("Soon gone");
  await server.decide([picture.id], "remove");
  await expect(page.getByText("That picture was taken down.")).toBeVisible();
  await expect(wall.details).toBeHidden();
  await expectDrawn(wall, picture, WHITE);
});

test("a change refetches only the chunks that it touches", async ({ page, server, wall }) => {
  const picture = await server.place(flat(RED));
  await server.demo(900);
  await wall.open("/#0,0,20,12");
  await expectDrawn(wall, picture, RED);
  const before = wall.chunks.length;
  await server.decide([picture.id], "remove");
  await expectDrawn(wall, picture, WHITE);
  const { version, levels } = await server.api<{ version: number; levels: number }>("/api/wall");
  const minimap = `/chunks/${levels - 1}/0/0.jpg?v=${version}`;
  expect(wall.chunks.slice(before).filter((chunk) => chunk !== minimap)).toEqual([`/chunks/0/0/0.jpg?v=${version}`]);
  await expect(page.getByText("900 of 10,000,000 tiles")).toBeVisible();
});

test("a slow reply cannot bring back what was taken down meanwhile", async ({ page, server, wall }) => {
  const picture = await server.place(flat(RED));
  await server.place(flat(BLUE));
  await page.route("**/chunks/**", async (route) => {
    const response = await route.fetch();
    await expect(page.getByText("2 pictures")).toBeVisible();
    await server.decide([picture.id], "remove");
    await expect(page.getByText("1 picture", { exact: true })).toBeVisible();
    await route.fulfill({ response });
  }, { times: 1 });
  await wall.open();
  expect(await wall.colourAt(middleOf(picture))).toEqual(WHITE);
});

test("a chunk that a CDN has kept from before a change is not used", async ({ page, server, wall }) => {
  const picture = await server.place(flat(RED));
  const stale = await page.request.get("/chunks/0/0/0.webp");
  await server.place(flat(BLUE));
  await server.decide([picture.id], "remove");
  await page.route(/\/chunks\/[^?]*$/, (route) => route.fulfill({ response: stale }));
  await wall.open();
  await expectDrawn(wall, picture, WHITE);
});

test("a server that is down is said to be, and what happened meanwhile appears", async ({ page, server, wall }) => {
  await server.place(flat(RED));
  await wall.open();
  await server.stop();
  await expect(page.getByText("The server cannot be reached")).toBeVisible();
  await server.demo(3);
  await server.start();
  await expect(page.getByText("4 of 10,000,000 tiles")).toBeVisible();
  await expect(page.getByText("The server cannot be reached")).toBeHidden();
  await expectDrawn(wall, await server.place(flat(BLUE)), BLUE);
});

test("a browser that was offline catches up", async ({ context, page, server, wall }) => {
  await server.place(flat(RED));
  await wall.open();
  await context.setOffline(true);
  await expect(page.getByText("The server cannot be reached")).toBeVisible();
  const missed = await server.place(flat(BLUE));
  await context.setOffline(false);
  await expectDrawn(wall, missed, BLUE);
});

test("a browser that is refused a stream polls", async ({ page, server, wall }) => {
  let refusals = 0;
  await page.route("**/api/events*", (route) => (refusals++, route.fulfill({ status: 503 })));
  await wall.open();
  await expect.poll(() => refusals).toBeGreaterThan(0);
  await expectDrawn(wall, await server.place(flat(BLUE)), BLUE);
  await expect(page.getByText("The server cannot be reached")).toBeHidden();
});

test("the projector spotlights a new picture, then frames the grown wall", async ({ page, server, wall }) => {
  await server.demo(4);
  await wall.open("/display");
  await expect(page.locator(".qr img")).toHaveJSProperty("complete", true);
  await expect(page.locator(".qr img")).not.toHaveJSProperty("naturalWidth", 0);
  const [picture] = await Promise.all([
    server.place(flat(RED), { width: 4, height: 4, caption: "Hello, hall", author: "Mei" }),
    expect(page.getByText("Hello, hall")).toBeVisible(),
  ]);
  await expect(page.getByText("Hello, hall")).toBeHidden();
  const { region } = await wall.view();
  expect(Math.max(region.x, region.y)).toBeLessThan(0);
  expect(region.x + region.width).toBeGreaterThan(picture.x + 4);
  expect(region.y + region.height).toBeGreaterThan(picture.y + 4);
  await expectDrawn(wall, picture, RED);
});
