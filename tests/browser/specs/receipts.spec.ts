import { fixture, test } from "../pages/cropper";
import { expectAccessible } from "../support/accessibility";
import { chromiumPath } from "../support/chromium";
import { expect } from "../support/fixtures";

const chart = fixture("palette.png");

test.use({ launchOptions: { executablePath: chromiumPath(), args: ["--host-resolver-rules=MAP wall.test 127.0.0.1", "--no-proxy-server"] } });

test("a receipt follows its picture to its place, and is in no address or log", async ({ browser, cropper, page, server }) => {
  const sent: string[] = [];
  page.on("request", (request) => sent.push(request.url(), request.headers().referer ?? ""));
  await cropper.start(chart);
  const id = await cropper.send();
  await expect(page.getByRole("heading", { name: "Keep this link" })).toBeVisible();
  await expect(page.getByText("Waiting for review")).toBeVisible();
  await expect(page.getByRole("img", { name: "Your picture" })).toHaveJSProperty("naturalWidth", 64);
  await expectAccessible(page);

  const link = await page.getByLabel("Receipt link").inputValue();
  const elsewhere = await browser.newPage({ locale: "en-GB" });
  await elsewhere.goto(link);
  await expect(elsewhere.getByText("Waiting for review")).toBeVisible();
  await elsewhere.close();

  await server.decide([id], "approve");
  await page.getByRole("link", { name: "See it on the wall" }).click();
  await expect(page).toHaveURL(new RegExp(`/p/${id}`));
  expect([...sent, server.log, server.output].join()).not.toContain(new URL(link).hash.slice(1));
});

test("a link without its secret opens nothing", async ({ page, server }) => {
  const { id } = await server.upload(chart, { caption: "Unreviewed" });
  await page.goto(`/r/${id}`);
  await expect(page.getByRole("alert")).toContainText("This receipt opens no picture");
  await expect(page.getByText("Keep this link")).toBeHidden();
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
  await cropper.button("Copy link").click();
  await expect(page.getByText("Copied")).toBeVisible();
  await cropper.button("Withdraw").click();
  await cropper.button("Withdraw for good").click();
  await expect(page.getByText("Erased", { exact: true })).toBeVisible();
});
