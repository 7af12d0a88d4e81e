import { readFile } from "node:fs/promises";

import { CropperPage, fixture, test } from "../pages/cropper";
import { expectAccessible, PHONE } from "../support/accessibility";
import { chromiumPath } from "../support/chromium";
import { expect } from "../support/fixtures";
import { pattern } from "../support/pictures";

const chart = fixture("palette.png");

test.use({ launchOptions: { executablePath: chromiumPath(), args: ["--host-resolver-rules=MAP wall.test 127.0.0.1", "--no-proxy-server"] } });

test("a receipt follows its picture to its place, and is in no address or log", async ({ browser, cropper, page, server }) => {
  const sent: string[] = [];
  page.on("request", (request) => sent.push(request.url(), request.headers().referer ?? ""));
  await cropper.start(chart);
  const id = await cropper.send();
  await expect(page.getByText("Keep your receipt")).toBeVisible();
  await expect(page.getByLabel("Receipt link")).toBeHidden();
  await expect(page.getByText("Waiting for review")).toBeVisible();
  await expect(page.getByRole("img", { name: "Your picture", exact: true })).toHaveJSProperty("naturalWidth", 64);
  await expectAccessible(page);

  const link = await cropper.receipt();
  const elsewhere = await browser.newPage({ locale: "en-GB" });
  await elsewhere.goto(link);
  await expect(elsewhere.getByText("Waiting for review")).toBeVisible();
  await elsewhere.close();

  await server.decide([id], "approve");
  await page.getByRole("link", { name: "See it on the wall" }).click();
  await expect(page).toHaveURL(new RegExp(`/p/${id}`));
  expect([...sent, server.log, server.output].join()).not.toContain(new URL(link).hash.slice(1));
});

test("Send is celebrated once, with the usual wait if there is one", async ({ cropper, page, server }) => {
  const thanks = page.locator(".celebration");
  await cropper.start(chart);
  const asked = page.waitForResponse("**/api/wait");
  const id = await cropper.send();
  await asked;
  await expect(thanks).toHaveText("Sent. Thank you!");
  await server.decide([id], "reject");
  await expect(thanks).toBeHidden();

  await page.route("**/api/wait", (route) => route.fulfill({ json: { seconds: 10_000 } }));
  await page.emulateMedia({ reducedMotion: "reduce" });
  await cropper.startBatch(pattern(1), pattern(2));
  await cropper.sendButton.click();
  await expect(thanks).toContainText(/2 pictures sent.*usually reach the wall in about 3 hours/);
  expect(await thanks.evaluate((element) => element.getAnimations({ subtree: true }).length)).toBe(0);
  await page.reload();
  await expect(page.getByRole("article")).toHaveCount(3);
  await expect(thanks).toBeHidden();
});

test("a link without its secret opens nothing", async ({ page, server }) => {
  const { id } = await server.upload(chart, { caption: "Unreviewed" });
  await page.goto(`/r/${id}`);
  await expect(page.getByRole("alert")).toContainText("This receipt opens no picture");
  await expect(page.getByText("Keep your receipt")).toBeHidden();
});

test("what is on offer after sending is safe to share, and so is the address", async ({ context, cropper, page, server }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await cropper.start(chart);
  const id = await cropper.send();
  await expect(page).toHaveURL(`/r/${id}`);
  await page.reload();
  await page.locator("main .button.primary").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(`${server.url}/p/${id}`);

  await page.addInitScript(() => (navigator.share = (data) => Promise.resolve(void (document.body.dataset.shared = data?.url))));
  await page.reload();
  await cropper.button("Share").click();
  await expect(page.locator("body")).toHaveAttribute("data-shared", `${server.url}/p/${id}`);
});

test("a cut-off link to a public picture opens nothing, until it is corrected", async ({ page, server }) => {
  const { id, receipt } = await server.upload(chart);
  await server.decide([id], "approve");
  await server.placed(id);
  await page.goto(`/r/${id}#${receipt.slice(0, -3)}`);
  await expect(page.getByRole("alert")).toContainText("This receipt opens no picture");
  await expect(page.getByText(/Keep your receipt|Withdraw/).filter({ visible: true })).toHaveCount(0);
  await page.evaluate((secret) => (location.hash = secret), receipt);
  await expect(page.getByRole("button", { name: "Withdraw" })).toBeVisible();
});

test("an open receipt follows decisions that are undone", async ({ cropper, page, server }) => {
  await cropper.start(chart);
  const id = await cropper.send();
  for (const [action, badge] of [["reject", "Rejected"], ["undo", "Waiting for review"], ["approve", "On the wall"], ["remove", "Removed"], ["undo", "On the wall"]]) {
    await server.decide([id], action);
    await expect(page.locator(".receipt .badge")).toHaveText(badge);
  }
  await expect(page.getByRole("img", { name: "link card" })).toHaveJSProperty("naturalWidth", 1200);
  await expectAccessible(page);
});

test("receipts that were kept by mail or in a file come back to a browser that has forgotten them", async ({ browser, cropper, page }) => {
  await cropper.start(chart);
  await cropper.send();
  await cropper.start(chart);
  await cropper.send();
  await page.goto("/mine");
  await page.getByText("Keep your receipts").click();
  const link = await cropper.receipt();
  const mail = await page.getByRole("link", { name: "Email it to myself" }).getAttribute("href");
  expect(new URL(mail!).searchParams.get("body")).toContain(link);
  const saving = page.waitForEvent("download");
  await page.getByRole("link", { name: "Save as a file" }).click();
  expect(await readFile(await (await saving).path(), "utf8")).toContain(link);

  const later = new CropperPage(await browser.newPage({ locale: "en-GB" }));
  await later.page.goto(link.slice(0, -3));
  await expect(later.alert).toContainText("Check that the link is complete");
  await expect(later.page.getByRole("article")).toHaveCount(1);
  await later.page.goto(link);
  await expect(later.page).toHaveURL(/\/mine$/);
  await later.page.reload();
  await expect(later.button("Withdraw")).toHaveCount(2);
  await later.page.close();
});

test("someone who comes back to the wall is told once what has been placed", async ({ context, cropper, page, server, wall }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.setViewportSize(PHONE);
  await cropper.start(chart);
  await cropper.field("Caption").fill("Dawn");
  const id = await cropper.send();
  await page.goto("about:blank");
  await server.decide([id], "approve");
  await server.placed(id);

  await wall.open();
  const news = page.getByRole("complementary", { name: "Your picture is on the wall" });
  await expect(news).toContainText(`No. ${id}Dawn`);
  await expect(news.getByRole("img")).toHaveJSProperty("naturalWidth", 1200);
  await expect(page.getByRole("banner").getByRole("link", { name: "My pictures" })).toBeInViewport();
  await expectAccessible(page);
  await news.getByRole("button", { name: "Copy link" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(`${server.url}/p/${id}`);
  await news.getByRole("link", { name: "See it on the wall" }).click();
  await expect(wall.details).toContainText("Dawn");
  await expect(news).toBeHidden();

  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  await wall.open();
  expect(asked.join()).not.toContain("contribute");
});

test("a picture that is placed while its contributor watches the wall is announced there alone", async ({ cropper, page, server }) => {
  await cropper.start(chart);
  const id = await cropper.send();
  await page.locator(".brand").click();
  await expect(page).toHaveURL("/");
  await server.decide([id], "approve");
  await expect(page.getByText("Your picture is on the wall")).toBeVisible();
  await page.getByRole("banner").getByRole("link", { name: "My pictures" }).click();
  await expect(page.getByText("Your picture is on the wall")).toBeHidden();
});

test("My pictures shows each status and reason, and withdraws after asking", async ({ cropper, page, server }) => {
  await page.goto("/mine");
  await expect(page.getByText("No pictures from this browser yet")).toBeVisible();
  const ids = [];
  for (const caption of ["First", "Second"]) {
    await cropper.start(chart);
    await cropper.field("Caption").fill(caption);
    ids.push(await cropper.send());
  }
  await server.decide([ids[0]], "reject", { reason: "Too <i>dark</i>" });
  await server.decide([ids[1]], "approve");
  await page.goto("/mine");
  const [second, first] = [0, 1].map((index) => page.getByRole("article").nth(index));
  await expect(first).toContainText(/Rejected.*First.*Too <i>dark<\/i>/);
  await expect(second.getByRole("link", { name: "See it on the wall" })).toHaveAttribute("href", `/p/${ids[1]}`);
  await expectAccessible(page);

  await second.getByRole("button", { name: "Withdraw" }).click();
  await cropper.button("Cancel").click();
  expect(await server.picture(ids[1])).toMatchObject({ status: "placed" });
  await second.getByRole("button", { name: "Withdraw" }).click();
  await cropper.button("Withdraw for good").click();
  await expect(second).toContainText("Erased");
  await expect(second.getByRole("img")).toBeHidden();
  expect(await server.picture(ids[1])).toMatchObject({ status: "erased" });

  await cropper.button("Remove from this list").click();
  await page.reload();
  await expect(page.getByRole("article")).toHaveText([/First/]);
});

test("all of it works on an origin that is not secure", async ({ cropper, page, server }) => {
  await cropper.start(fixture("alpha.heic"), `${server.url.replace("127.0.0.1", "wall.test")}/add`);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await cropper.send();
  await page.getByText("Keep your receipt").click();
  await cropper.button("Copy private link").click();
  await expect(page.getByText("Copied")).toBeVisible();
  await cropper.button("Withdraw").click();
  await cropper.button("Withdraw for good").click();
  await expect(page.getByText("Erased", { exact: true })).toBeVisible();
});
