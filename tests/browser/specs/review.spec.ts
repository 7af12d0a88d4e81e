import { Panel } from "../pages/panel";
import { DESKTOP, expectAccessible } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { Network } from "../support/network";
import { pattern } from "../support/pictures";
import { blocks, queue, statuses } from "../support/queue";
import type { Server } from "../support/server";

test.use({ viewport: DESKTOP });

function pending(server: Server) {
  return expect.poll(async () => (await server.api<{ pending: number }>("/api/moderation/overview")).pending);
}

test("a clean sheet takes one key, one with three bad pictures seven, and the next is already there", async ({ page, server }) => {
  const ids = await queue(server, 200, (n) => ({ caption: `Picture ${n}`, link: "https://ann.test/art" }));
  const panel = await Panel.as(page, server, "ann");
  await expect(page.locator(".slot.ahead")).toHaveCount(100);
  expect(await panel.ids()).toEqual(expect.arrayContaining(ids.slice(0, 100)));
  await expect(panel.card(ids[0])).toContainText("Picture 0ann.test");

  const decisions = await Network.before(page, "**/api/moderation/decisions");
  decisions.will("hold");
  await panel.sendWhen("Approve 100");
  await expect(panel.card(ids[100])).toBeVisible();
  decisions.pass();

  const second = await panel.ids();
  await page.keyboard.type("034297");
  await panel.sendWhen("Approve 97, reject 3");
  await pending(server).toBe(0);
  await statuses(server, [3, 42, 97, 4].map((n) => second[n])).toEqual(["rejected", "rejected", "rejected", "placed"]);
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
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
  // Her share is three, or two if the server still counts the picture that she is sending.
  await expect.poll(async () => (await ann.ids()).filter((id) => later.includes(id)).length).toBeGreaterThanOrEqual(2);
  await bob.page.keyboard.press("s");
  await bob.sendWhen("Approve 0");
  await expect.poll(async () => [...(await ann.ids()), ...(await bob.ids())].sort()).toEqual(later);
  await ann.sendWhen(`Approve ${await ann.cards.count()}`);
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
  await expect(panel.reason).toHaveValue("quite bad, 42");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Space");
  await panel.sendWhen("Approve 3");
  await statuses(server, ids).toEqual(["placed", "placed", "placed"]);
});

test("a moderator who arrives gets half of a short queue, and no card moves or loses its mark", async ({ page, browser, server }) => {
  const ids = await queue(server, 18);
  const ann = await Panel.as(page, server, "ann");
  await ann.card(ids[17]).click();
  await page.waitForRequest((request) => request.postData()?.includes(`"marked":[${ids[17]}]`) ?? false);
  const bob = await Panel.elsewhere(browser, server, "bob");
  await expect(page.locator(".slot.gone")).toHaveCount(9);
  await expect(bob.cards).toHaveCount(9);
  expect(await ann.ids()).toEqual(ids);
  expect(await bob.ids()).not.toContain(ids[17]);
  await ann.sendWhen("Approve 8, reject 1");
  await bob.sendWhen("Approve 9");
  await pending(server).toBe(0);
  await bob.page.close();
});

test("neither a key nor a double click clears the mark that a click has set", async ({ page, server }) => {
  const ids = await queue(server, 3);
  const panel = await Panel.as(page, server, "ann");
  await panel.card(ids[0]).dblclick();
  await panel.card(ids[1]).click();
  await page.keyboard.press("x");
  await panel.sendWhen("Approve 1, reject 2");
  await statuses(server, ids).toEqual(["rejected", "rejected", "placed"]);
});

test("a rejection holds although somebody has approved the picture meanwhile", async ({ page, server }) => {
  const ids = await queue(server, 2);
  const panel = await Panel.as(page, server, "ann");
  await panel.card(ids[0]).click();
  await server.decide([ids[0]], "approve");
  await server.placed(ids[0]);
  await expect(page.locator(".slot.gone.reject")).toHaveCount(1);
  await panel.sendWhen("Approve 1, reject 1");
  await statuses(server, ids).toEqual(["removed", "placed"]);
});

test("a quarantine takes its twins along, holds back a near copy, and is not a moderator's to undo", async ({ page, server }) => {
  const ids = [];
  for (const file of [blocks(0), blocks(0), blocks(0), blocks(0, 1), blocks(1)]) ids.push((await server.upload(file)).id);
  const [near, plain] = ids.slice(3);
  const panel = await Panel.as(page, server, "ann");
  await expect(panel.send).toContainText("Approve 5");
  await page.keyboard.press("q");
  await expect(panel.news).toHaveText("Quarantined. 2 exact copies went too.");
  await expect(panel.card(near).locator("img")).toHaveCSS("filter", /blur/);
  await page.keyboard.press("u");
  await expect(page.getByRole("alert")).toContainText("only an admin");

  await panel.sendWhen("Approve 1");
  await statuses(server, ids).toEqual(["quarantined", "quarantined", "quarantined", "pending", "placed"]);
  await expect(panel.card(plain)).toHaveCount(0);
  await expect(page.getByText("1 flagged and left out")).toBeVisible();
  await page.keyboard.press("a");
  await panel.sendWhen("Approve 1");
  await statuses(server, [near]).toEqual(["placed"]);
});

test("text is corrected on the sheet, and somebody else's correction shows", async ({ page, server }) => {
  const ids = await queue(server, 2, () => ({ caption: "Teh sea", link: "https://pills.test/" }));
  const panel = await Panel.as(page, server, "ann");
  await expect(panel.cards).toHaveCount(2);
  await page.keyboard.press("e");
  await panel.dialog.getByLabel("Caption").fill("The sea");
  await panel.dialog.getByLabel("Link").fill("ftp://pills.test/");
  await panel.button("Save").click();
  await expect(panel.dialog.getByRole("alert")).toContainText("http");
  await page.keyboard.press("Escape");
  await panel.command("Edit text");
  await expect(panel.dialog.getByLabel("Caption")).toHaveValue("The sea");
  await panel.dialog.getByLabel("Link").fill("");
  await panel.button("Save").click();
  await expect(panel.card(ids[0]).locator(".texts")).toHaveText("The sea");
  expect(await server.picture(ids[0])).toMatchObject({ caption: "The sea", link: null, status: "pending" });

  await server.api(`/api/pictures/${ids[1]}`, { caption: "A lake" }, "PATCH");
  await expect(panel.card(ids[1])).toContainText("A lake");
});

test("marks and a reason survive another tab, a reload and the end of the session", async ({ page, server }) => {
  const ids = await queue(server, 2);
  const panel = await Panel.as(page, server, "ann");
  await panel.card(ids[1]).click();
  await panel.reason.fill("Too dark");
  await panel.open("Log");
  await panel.open("Review");
  await expect(panel.card(ids[1])).toContainText("Reject");
  await page.reload();
  await expect(panel.card(ids[1])).toContainText("Reject");

  await server.run(["account", "password", "ann"], "another password\n");
  await expect(panel.dialog).toContainText("Your session has ended");
  await panel.enter("ann", "another password", "Sign in");
  await expect(panel.dialog).toHaveCount(0);
  await panel.pressSendWhen("Approve 1, reject 1");
  await expect.poll(() => server.picture(ids[1])).toMatchObject({ status: "rejected", reason: "Too dark" });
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
  await expect(panel.card(id).locator(".whole")).toHaveCSS("background-color", "rgb(0, 0, 0)");
  await expect(panel.card(id).locator("img")).toHaveCSS("filter", "blur(3px) grayscale(1)");
  await expect(panel.card(id).locator(".number")).toHaveCSS("font-size", "12px");
  await expectAccessible(page);
  await page.keyboard.press("?");
  await expect(panel.dialog).toContainText("Quarantine at once");
});
