import { change, CHART, corners, fixture, fullPicture, statuses, stored } from "../pages/cropper";
import { test } from "../pages/guest";
import { expectAccessible, PHONE } from "../support/accessibility";
import { expect } from "../support/fixtures";
import { gif } from "../support/gif";
import { photoJpeg } from "../support/photo";
import { flat } from "../support/pictures";

const [red, green] = [flat(CHART.red), flat(CHART.green)];
const VIDEO = Buffer.from("\0\0\0\x14ftypqt  \0\0\0\0qt  and its frames", "latin1");

/** Adds Exif to a JPEG, with only the time when it was taken. */
function takenAt(time: string, jpeg: Buffer): Buffer {
  const directories = "0001 8769 0004 00000001 0000001a 00000000 0001 9003 0002 00000014 0000002c 00000000";
  const exif = Buffer.from(`ffe1 0048 457869660000 4d4d002a 00000008 ${directories}`.replaceAll(" ", ""), "hex");
  return Buffer.concat([jpeg.subarray(0, 2), exif, Buffer.from(`${time}\0`), jpeg.subarray(2)]);
}

test.use({ viewport: PHONE });

test("a guest chooses photos, gives a name and sends, and each crosses the network once", async ({ guest, page, server, wall }) => {
  await guest.open();
  await expect(page.getByText("Only people who have this wall's link")).toBeVisible();
  await expectAccessible(page);
  const [previews, posts] = [guest.countPosts("/api/previews"), guest.countPosts("/api/pictures")];
  const animation = gif(96, 64, [CHART.red, CHART.green], [() => 0, () => 1]);
  await guest.pick(fixture("orientation-6.jpg"), VIDEO, fixture("orientation-6.heic"), animation);
  await expect(guest.thumbnails).toHaveCount(3);
  await expect(guest.alert).toHaveText("IMG_2.jpg: That is a video, and this wall takes only pictures.");
  await expect(page.locator("main")).not.toContainText(/licence|terms|tile|receipt/i);
  await expect(guest.stage).toBeHidden();
  await guest.field("Your name").fill("Ann");
  await expectAccessible(page);

  await guest.button("Send 3 photos").click();
  await guest.expectSent(3);
  expect([previews(), posts()]).toEqual([0, 3]);
  for (const id of [1, 2]) {
    expect(await server.picture(id)).toMatchObject({ author: "Ann", width: 4, height: 4, licence: null });
    expect(await fullPicture(server, id)).toMatchObject({ width: 192, height: 128 });
  }
  expect(await fullPicture(server, 3)).toMatchObject({ animated: true });
  const link = page.getByRole("link", { name: "See them on the wall" });
  await expect(link).toHaveAttribute("href", "/p/3");
  await expectAccessible(page);
  await link.click();
  await expect(wall.details).toContainText("Ann");

  await guest.start(red);
  await expect(guest.field("Your name")).toHaveValue("Ann");
});

test("a photo goes as a JPEG of at most keep_pixels, with the time when it was taken", async ({ guest, page, server }) => {
  await change(server, { keep_pixels: 600 });
  await guest.start(takenAt("2027:06:12 18:03:11", await photoJpeg(page, 1, 1200, 800)));
  const { image, fields, file } = await guest.sendAndCapture();
  expect([image, fields.taken_at, file.includes("Exif")]).toEqual(["image/jpeg 600×400", "2027-06-12T18:03:11", false]);
});

test("one photo is cropped and rotated on request, and the others stay whole", async ({ guest, page, server }) => {
  await guest.startBatch(fixture("orientation-6.heic"), fixture("palette.png"));
  await guest.thumbnails.first().click();
  await expectAccessible(page);
  await guest.button("Crop or rotate").click();
  await expect(page.getByText("The whole picture is published")).toBeVisible();
  await expect(page.getByRole("slider", { name: "Size" })).toBeHidden();
  await guest.button("Rotate right").click();
  await guest.stage.press("+");
  await expect(page.getByText("Only your crop is published")).toBeVisible();
  await expectAccessible(page);
  await guest.button("Done").click();
  await guest.reload();
  await guest.sendButton.click();
  await guest.expectSent(2);
  expect(corners(await stored(server, 1))).toBe("blue red / yellow green");
  expect([await fullPicture(server, 1), await fullPicture(server, 2)]).toMatchObject([{ width: 116, height: 116 }, { width: 192, height: 128 }]);
});

test("a guest can choose more than the cropper takes, and a refused photo does not hold up the rest", async ({ guest, page, server }) => {
  await change(server, { review: "before", licence: "Ours" });
  await guest.startBatch(...Array<Buffer>(21).fill(red));
  await expect(page.getByRole("region", { name: "Terms" })).toContainText("Ours");
  await guest.button("Remove all").click();
  await guest.pick(fixture("grid.heic").subarray(0, 900), red, green);
  await expect(guest.thumbnails).toHaveCount(3);
  await guest.sendButton.click();
  await expect(page.getByText("2 of your pictures have arrived")).toBeVisible();
  await expect(guest.alert).toContainText("cut off");
  await guest.remove(0);
  await guest.expectSent(2);
  await expect(page.getByText("once the host has approved them")).toBeVisible();
  expect(await statuses(server)).toEqual(["pending", "pending"]);
});

test("when the link is replaced, what was sent can be withdrawn, and the rest goes with the new link", async ({ guest, page, server }) => {
  await guest.startBatch(red, green);
  const reconnect = await guest.cut("/api/pictures", 1);
  await guest.sendButton.click();
  await expect(guest.waiting).toBeVisible();
  await server.placed(1);
  const { link } = await server.api<{ link: string }>("/api/admin/access", {});
  await expect(page.locator("main")).toContainText(/needs a new link.*Scan the new code.*is kept on this device/);
  await reconnect();

  await page.goto("/mine");
  await page.getByRole("link", { name: "Receipt" }).click();
  await expect(page.getByRole("img", { name: "Your picture", exact: true })).toBeVisible();
  await expect(page.locator("main").getByText(/Share|Copy link|See it on the wall|Add another|Save this card/)).toHaveCount(0);
  await guest.button("Withdraw").click();
  await guest.button("Withdraw for good").click();
  await expect(page.getByText("Erased", { exact: true })).toBeVisible();

  await page.goto(`${link}?to=add`);
  await guest.expectSent(2);
  await page.goto("/r/2");
  await expect(page.getByRole("link", { name: "See it on the wall" })).toBeVisible();
  await expect(page.locator("main").getByText(/Share|Copy link|Save this card/)).toHaveCount(0);
  expect(await page.content()).not.toContain(link.split("/").pop());
});
