import { CHART, corners, fixture, statuses, stored, test } from "../pages/cropper";
import { expectAccessible } from "../support/accessibility";
import { expect } from "../support/fixtures";
import { flat } from "../support/pictures";

const chart = fixture("palette.png");

test("several pictures go at once, each with its crop and caption, and one name and size", async ({ cropper, page, server }) => {
  await cropper.open();
  await cropper.pick(chart, Buffer.from("Dear diary"), flat(CHART.red), fixture("alpha.heic"), flat(CHART.blue));
  await cropper.ready();
  await expect(cropper.alert).toContainText("IMG_2.jpg: That file is not a picture");
  await page.getByRole("slider", { name: "Size" }).fill("2");
  await cropper.field("Caption").fill("First");
  await cropper.field("Author optional, for all 4 pictures").fill("Ann");
  await expect(cropper.thumbnails).toHaveText(["2×1", "2×2", "2×1", "2×2"]);
  await cropper.resize(2, 2);
  await expectAccessible(page);

  await cropper.thumbnails.nth(1).click();
  await cropper.expectCorners("red red / red red");
  await cropper.button("Remove picture").click();
  await expect(cropper.thumbnails).toHaveText(["2×2", "2×1", "2×2"]);
  await cropper.thumbnails.nth(1).click();
  await expect(page.getByLabel("Height in tiles")).toHaveValue("1");
  await cropper.resize(2, 2);
  await cropper.fillWithAlphaChart();
  await cropper.button("Flip horizontally").click();
  await cropper.field("Caption").fill("Second");
  const previews = cropper.countPosts("/api/previews");
  await cropper.button("Send 3 pictures").click();
  await expect(page).toHaveURL("/mine");
  await expect(page.getByRole("article")).toHaveText([/Picture 3/, /Second/, /First/]);
  for (const [index, expected] of ["red green / blue yellow", "green red / clear blue", "blue blue / blue blue"].entries()) {
    expect(await server.picture(index + 1)).toMatchObject({ author: "Ann", width: 2, height: 2 });
    expect(corners(await stored(server, index + 1))).toBe(expected);
  }
  expect(previews()).toBe(0);

  await cropper.start(chart);
  await expect(cropper.thumbnails).toHaveText(["2×1"]);
  await expect(cropper.field("Author")).toHaveValue("Ann");
  await expect(cropper.field("Caption")).toBeEmpty();
});

test("more can be added to a draft, up to twenty", async ({ cropper, page }) => {
  await cropper.start(chart);
  const choosing = page.waitForEvent("filechooser");
  await cropper.button("Add more pictures").click();
  await (await choosing).setFiles({ name: "red.png", mimeType: "image/png", buffer: flat(CHART.red) });
  await cropper.expectCorners("red red / red red");
  await expect(cropper.thumbnails).toHaveCount(2);
  await cropper.pick(...Array<Buffer>(20).fill(chart));
  await expect(cropper.alert).toHaveText(/^Up to 20 pictures go at a time[^\n]*$/);
  await expect(cropper.thumbnails).toHaveCount(20);
  await expectAccessible(page);
});

test("a caption that is typed straight after a switch goes to the picture that was switched to", async ({ cropper }) => {
  await cropper.open();
  await cropper.pick(flat(CHART.red), flat(CHART.green));
  await expect(cropper.thumbnails).toHaveCount(2);
  await cropper.field("Caption").fill("Red");
  await cropper.thumbnails.nth(1).click();
  await cropper.field("Caption").fill("Green");
  await cropper.thumbnails.nth(0).click();
  await cropper.expectCorners("red red / red red");
  await expect(cropper.field("Caption")).toHaveValue("Red");
});

test("when a batch is stopped, those before have gone and the rest stay", async ({ cropper, page, server }) => {
  await cropper.startBatch(flat(CHART.red), flat(CHART.green), flat(CHART.blue));
  const reconnect = await cropper.cut("/api/pictures", 1);
  await cropper.button("Send 3 pictures").click();
  await expect(cropper.waiting).toBeVisible();
  await cropper.button("Stop").click();
await expect(page.getByText("Your picture has arrived.")).toBeVisible();
  await cropper.expectCorners("green green / green green");
  await cropper.reload();
  await reconnect();
  await cropper.button("Send 2 pictures").click();
  await expect(page.getByRole("article")).toHaveCount(3);
  expect(await statuses(server)).toEqual(["pending", "pending", "pending"]);
});

test("a reload keeps the picture, its crop and its text, and sending clears them", async ({ cropper, page, server }) => {
  await cropper.start(chart);
  await cropper.button("Rotate right").click();
  await cropper.field("Caption").fill("Dawn");
  await cropper.reload();
  await cropper.expectCorners("blue red / yellow green");
  expect(await server.picture(await cropper.send())).toMatchObject({ caption: "Dawn" });
  await cropper.open();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect(cropper.stage).toBeHidden();
});

test("after a lost reply and a reload, the picture is found and can be withdrawn", async ({ cropper, page, server }) => {
  await cropper.start(chart);
  await cropper.stage.press("+");
  await cropper.sendAndLoseReply();
  await page.reload();
  await expect(page.getByText("Your picture has arrived.")).toBeVisible();
  await expect(cropper.stage).toBeHidden();
  await page.getByRole("link", { name: "See the receipts" }).click();
  await cropper.button("Withdraw").click();
  await cropper.button("Withdraw for good").click();
  await expect.poll(() => statuses(server)).toEqual(["erased"]);
});

test("the key outlasts a reload, so sending again makes no double", async ({ cropper, page, server }) => {
  await cropper.start(chart);
  await cropper.sendAndLoseReply();
  await page.route("**/api/receipts", (route) => route.abort());
  await cropper.reload();
  expect(await cropper.send()).toBe(1);
  expect(await statuses(server)).toEqual(["pending"]);
});

test("My pictures finds a picture whose reply was lost", async ({ cropper, page }) => {
  await cropper.start(chart);
  await cropper.sendAndLoseReply();
  await page.goto("/mine");
  await expect(page.getByRole("article")).toContainText("Waiting for review");
});

test("a browser that keeps no files still keeps the text, and says so", async ({ cropper, page }) => {
  await page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  await cropper.start(chart);
  await cropper.field("Caption").fill("Dawn");
  await page.reload();
  await expect(cropper.alert).toContainText("did not keep the picture");
  await cropper.pick(chart);
  await expect(cropper.field("Caption")).toHaveValue("Dawn");
});

test("in a browser that keeps nothing, the receipt stays in the address", async ({ cropper, page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("refused", "QuotaExceededError");
    };
  });
  await cropper.start(chart);
  await cropper.send();
  await expect(page.getByText("Waiting for review")).toBeVisible();
  await page.reload();
  await expect(cropper.button("Withdraw")).toBeVisible();
});
