import { Panel } from "../pages/panel";
import { DESKTOP, expectAccessible, PHONE } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { decode, pattern, png } from "../support/pictures";
import type { Fields, Server } from "../support/server";

test.use({ viewport: DESKTOP });

async function queue(server: Server, count: number, fields: (n: number) => Fields = () => ({})): Promise<number[]> {
  const ids = [];
  for (let n = 0; n < count; n++) ids.push((await server.upload(pattern(n), fields(n))).id);
  return ids;
}

function statuses(server: Server, ids: number[]) {
  return expect.poll(() => Promise.all(ids.map(async (id) => (await server.picture(id)).status)));
}

function pending(server: Server) {
  return expect.poll(async () => (await server.api<{ pending: number }>("/api/moderation/overview")).pending);
}

test("a clean sheet takes one key, one with three bad pictures seven, and the next is already there", async ({ page, server }) => {
  const ids = await queue(server, 200, (n) => ({ caption: `Picture ${n}`, link: "https://ann.test/art" }));
  const panel = await Panel.as(page, server, "ann");
  await expect(page.locator(".slot.ahead")).toHaveCount(100);
  expect(await panel.ids()).toEqual(expect.arrayContaining(ids.slice(0, 100)));
  await expect(panel.card(ids[0])).toContainText("Picture 0ann.test");

  let letThrough = () => {};
  const held = new Promise<void>((resolve) => (letThrough = resolve));
  await page.route("**/api/moderation/decisions", (route) => held.then(() => route.continue()));
  await panel.sendWhen("Approve 100");
  await expect(panel.card(ids[100])).toBeVisible();
  letThrough();

  const second = await panel.ids();
  await page.keyboard.type("034297");
  await panel.sendWhen("Approve 97, reject 3");
  await pending(server).toBe(0);
  await statuses(server, [3, 42, 97, 4].map((n) => second[n])).toEqual(["rejected", "rejected", "rejected", "placed"]);
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
});

test("on a phone, only what has loaded and been on screen is approved", async ({ page, server }) => {
  const ids = await queue(server, 60);
  await page.setViewportSize(PHONE);
  await page.route(`**/api/pictures/${ids[1]}/image.png`, (route) => route.abort());
  const panel = await Panel.as(page, server, "ann");
  await expect(panel.cards).toHaveCount(60);
  const whole = await panel.cards.evaluateAll((cards) => {
    const { bottom } = document.querySelector(".sheet")!.getBoundingClientRect();
    return cards.filter((card) => card.getBoundingClientRect().bottom - 2 <= bottom).length;
  });
  expect(whole).toBeLessThan(30);
  await expect(panel.send).toContainText(`Approve ${whole - 1}`);
  await panel.send.click();
  await pending(server).toBe(60 - whole + 1);
  await statuses(server, [ids[0], ids[1], ids[59]]).toEqual(["placed", "pending", "pending"]);
});

test("two moderators at once share the queue, and nothing joins a sheet on screen", async ({ page, browser, server }) => {
  const ann = await Panel.as(page, server, "ann");
  const bob = await Panel.elsewhere(browser, server, "bob");
  await expect(page.getByText("0 waiting · 2 reviewing")).toBeVisible();
  const first = await queue(server, 2);
  await expect.poll(async () => [...(await ann.ids()), ...(await bob.ids())].sort()).toEqual(first);
  const [anns, bobs] = [await ann.ids(), await bob.ids()];
  expect([anns.length, bobs.length]).toEqual([1, 1]);

  const later = await queue(server, 4);
  await expect(page.getByText("6 waiting")).toBeVisible();
  expect(await ann.ids()).toEqual(anns);
  await ann.sendWhen("Approve 1");
  await expect(ann.cards).toHaveCount(3);
  await bob.page.keyboard.press("s");
  await bob.sendWhen("Approve 0");
  await expect.poll(async () => [...(await ann.ids()), ...(await bob.ids())].sort()).toEqual(later);
  await ann.sendWhen("Approve 3");
  await expect.poll(() => ann.ids()).toEqual(bobs);
  await bob.page.close();
});

test("undo brings the sheet back with its marks, and a reason reaches the picture", async ({ page, server }) => {
  const ids = await queue(server, 3);
  const panel = await Panel.as(page, server, "ann");
  // Both within one frame, as on a busy machine.
  await panel.card(ids[1]).evaluate((card: HTMLElement) => {
    card.click();
    card.dispatchEvent(new KeyboardEvent("keydown", { key: "r", bubbles: true }));
    return new Promise(requestAnimationFrame);
  });
  await page.keyboard.type("quite bad, 42");
  await page.keyboard.press("Enter");
  await expect(panel.card(ids[1])).toBeFocused();
  await panel.sendWhen("Approve 2, reject 1");
  await statuses(server, ids).toEqual(["placed", "rejected", "placed"]);
  expect(await server.picture(ids[1])).toMatchObject({ reason: "quite bad, 42" });

  await page.keyboard.press("u");
  await statuses(server, ids).toEqual(["pending", "pending", "pending"]);
  await expect(panel.card(ids[1])).toContainText("Reject");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("x");
  await panel.sendWhen("Approve 3");
  await statuses(server, ids).toEqual(["placed", "placed", "placed"]);
});

test("a picture that has changed meanwhile is reported, and a failed sheet comes back", async ({ page, server }) => {
  const ids = await queue(server, 2);
  const panel = await Panel.as(page, server, "ann");
  // One route for both tries: Playwright can miss a request when a route is added after the last has expired.
  let tries = 0;
  await page.route("**/api/moderation/decisions", (route) =>
    tries++ === 0 ? route.abort() : server.decide([ids[0]], "reject").then(() => route.continue()),
  );
  await panel.sendWhen("Approve 2");
  await expect(page.getByText("The server cannot be reached")).toBeVisible();

  await panel.sendWhen("Approve 2");
  await expect(page.getByText("their status had changed meanwhile: 1")).toBeVisible();
  expect(tries).toBe(2);
  await statuses(server, ids).toEqual(["rejected", "placed"]);
});

test("a near copy of a blocked picture is blurred and left out, and one key quarantines", async ({ page, server }) => {
  const [blocked, plain, illegal] = await queue(server, 3);
  await server.decide([blocked], "reject", { block: true });
  const { data } = decode(pattern(0));
  const copy = (await server.upload(png(64, 64, (x, y) => [data[(y * 64 + x) * 4] ^ 1, data[(y * 64 + x) * 4 + 1], data[(y * 64 + x) * 4 + 2], 255]))).id;
  const panel = await Panel.as(page, server, "ann");
  await expect(panel.card(copy).locator("img")).toHaveCSS("filter", /blur/);

  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("q");
  await expect(panel.card(illegal).locator("img")).toBeHidden();
  await panel.sendWhen("Approve 1");
  await statuses(server, [plain, illegal, copy]).toEqual(["placed", "quarantined", "pending"]);
  await expect(page.getByText("1 blurred and left out")).toBeVisible();
  await page.keyboard.press("a");
  await panel.sendWhen("Approve 1");
  await statuses(server, [copy]).toEqual(["placed"]);
});

test("markup stays text, long captions are whole, and the view can be changed", async ({ page, server }) => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b> &amp;';
  const long = "A long caption that goes on. ".repeat(9).trim();
  const { id } = await server.upload(pattern(1), { caption: markup, author: "<i>Ann</i>", link: "https://аpple.test/x" });
  const wordy = await server.upload(pattern(2, 3, 2), { caption: long, width: 3, height: 2 });
  const panel = await Panel.as(page, server, "ann");
  await expect(panel.card(id).locator(".texts")).toHaveText(`${markup}<i>Ann</i>xn--pple-43d.test`);
  await expect(page.locator(".texts :is(img, b, i)")).toHaveCount(0);
  await expect(panel.card(wordy.id).getByText(long)).toBeInViewport({ ratio: 1 });

  for (const key of "tvg") await page.keyboard.press(key);
  await page.reload();
  await expect(panel.card(id).locator(".thumb")).toHaveCSS("background-color", "rgb(0, 0, 0)");
  await expect(panel.card(id).locator("img")).toHaveCSS("filter", "blur(3px) grayscale(1)");
  await expectAccessible(page);
  await page.keyboard.press("?");
  await expect(panel.dialog).toContainText("Quarantine at once");
});
