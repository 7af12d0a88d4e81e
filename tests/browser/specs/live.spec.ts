import type { Page } from "@playwright/test";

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
  const minimap = `/chunks/${levels - 1}/0/0.jpg?v=${version}&on=ffffff`;
  expect(wall.chunks.slice(before).filter((chunk) => chunk !== minimap)).toEqual([`/chunks/0/0/0.jpg?v=${version}&on=ffffff`]);
  await expect(page.getByText("900 of 10,000,000 tiles")).toBeVisible();
});

test("a slow reply cannot bring back what was taken down meanwhile", async ({ page, server, wall }) => {
  const picture = await server.place(flat(RED));
  await server.place(flat(BLUE));
  await page.goto("/add");
  await page.route("**/chunks/**", async (route) => {
    const response = await route.fetch();
    await expect(page.getByText("2 pictures")).toBeVisible();
    await server.decide([picture.id], "remove");
    await expect(page.getByText("1 picture", { exact: true })).toBeVisible();
    await route.fulfill({ response });
  }, { times: 1 });
  await page.locator(".brand").click();
  expect(await wall.colourAt(middleOf(picture))).toEqual(WHITE);
});

/** Plays a CDN that keeps every public reply for ever. Returns the addresses that it has answered itself. */
async function keepEverything(page: Page): Promise<string[]> {
  const [kept, hits] = [new Map<string, { headers: Record<string, string>; body: Buffer }>(), [] as string[]];
  await page.route(/\/chunks\/|\/api\/(?!events)/, async (route) => {
    const url = route.request().url();
    if (kept.has(url)) return hits.push(url), route.fulfill(kept.get(url));
    const reply = await fetch(url);
    const copy = { status: reply.status, headers: Object.fromEntries(reply.headers), body: Buffer.from(await reply.arrayBuffer()) };
    if (reply.headers.get("cache-control")?.includes("public")) kept.set(url, copy);
    await route.fulfill(copy);
  });
  return hits;
}

test("a cache that keeps chunks for hours serves them, but never a picture that was removed", async ({ page, server, wall }) => {
  const picture = await server.place(flat(RED));
  await server.place(flat(BLUE));
  const hits = await keepEverything(page);
  await wall.open();
  await expectDrawn(wall, picture, RED);
  await wall.open();
  expect(hits.join()).toContain("/chunks/0/0/0.");
  await page.goto("about:blank");
  await server.decide([picture.id], "remove");
  await expect.poll(() => server.api("/api/wall")).toMatchObject({ pictures: 1 });
  await wall.open();
  expect(await wall.colourAt(middleOf(picture))).toEqual(WHITE);
  // What the server tells a fresh page hours later, when it no longer lists the takedown.
  const later = await server.api<{ version: number }>("/api/wall");
  await page.route("**/api/changes", (route) => route.fulfill({ json: { wall: later, since: later.version, changes: [] } }));
  await page.goto("/add");
  await page.locator(".brand").click();
  expect(await wall.colourAt(middleOf(picture))).toEqual(WHITE);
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

test("a browser that is refused a stream polls, through any cache", async ({ page, server, wall }) => {
  let refusals = 0;
  await keepEverything(page);
  await page.route("**/api/events*", (route) => (refusals++, route.fulfill({ status: 503 })));
  await wall.open();
  await expect.poll(() => refusals).toBeGreaterThan(0);
  await expectDrawn(wall, await server.place(flat(BLUE)), BLUE);
  await expect(page.getByText("The server cannot be reached")).toBeHidden();
});

test("the strip gains arrivals, leads to them, and loses what is taken down", async ({ page, server, wall }) => {
  const titles = () => wall.arrivals.getByRole("button").evaluateAll((buttons) => buttons.map((button) => button.ariaLabel));
  const first = await server.place(flat(RED), { caption: "First" });
  await wall.open();
  await expect.poll(titles).toEqual(["First"]);
  await wall.search.focus();
  const second = await server.place(flat(BLUE), { caption: "Second" });
  await expect.poll(titles).toEqual(["Second", "First"]);
  await expect(wall.search).toBeFocused();
  await wall.arrivals.getByRole("button", { name: "Second" }).click();
  await expect(page).toHaveURL(`/p/${second.id}`);
  await expect(wall.details.getByRole("link", { name: "Add yours nearby" })).toHaveAttribute("href", `/add?near=${second.x},${second.y}`);
  await page.keyboard.press("Escape");

  await wall.arrivals.getByRole("button", { name: "First" }).focus();
  await server.decide([first.id], "remove");
  await expect.poll(titles).toEqual(["Second"]);
  await expect(wall.arrivals).toBeFocused();
  await wall.button("The wall's history").click();
  await expect(wall.arrivals).toBeHidden();

  await wall.open(`/p/${second.id}`);
  await server.api("/api/admin/settings", { kind: "collection" }, "PATCH");
  await expect(page.locator(".arrivals")).toHaveAttribute("hidden");
  await expect(page.getByRole("link", { name: "Add yours nearby" })).toHaveCount(0);
});
