import { change, CHART, corners, type CropperPage, fixture, fullPicture, statuses, stored, test } from "../pages/cropper";
import { expectAccessible, PHONE } from "../support/accessibility";
import { expect } from "../support/fixtures";
import { type Colour, decode, difference, pattern, pixel, png } from "../support/pictures";

const chart = fixture("palette.png");
const WHOLE = "The whole picture is published";
const TRIMMED = "Only your crop is published";

/** A wide drawing on transparency, with a red end and a green end. */
const logo = png(300, 100, (x, y) => (y < 10 || y >= 90 ? CHART.clear : x < 150 ? CHART.red : CHART.green));

/** A grainy grey photograph whose subject, a patch of strong detail, fills the square at its right end. */
function photograph(width: number, height: number): Buffer {
  return png(width, height, (x, y): Colour => {
    const grain = (x * 7 + y * 13) % 5;
    if (x < width - height) return [120 + grain, 120 + grain, 120 + grain, 255];
    return [200 + grain, Math.floor((x * 600) / width + y) % 90, Math.floor((y * 500) / height) % 90, 255];
  });
}

async function expectSubject(cropper: CropperPage): Promise<void> {
  const redness = async () => {
    const tile = await cropper.preview();
    return Math.min(...[0.15, 0.85].map((at) => pixel(tile, at * tile.width, at * tile.height)[0]));
  };
  await expect.poll(redness).toBeGreaterThan(180);
}

test.describe("the automatic crop", () => {
  test("a wide logo is fitted, in any shape and after a turn, until Fill is pressed", async ({ cropper }) => {
    await cropper.start(logo);
    await cropper.expectCorners("clear clear / clear clear");
    const tile = await cropper.preview();
    expect([pixel(tile, 1, 32), pixel(tile, 62, 32)]).toEqual([CHART.red, CHART.green]);
    await cropper.button("Rotate right").click();
    await cropper.resize(2, 1);
    await expect.poll(async () => pixel(await cropper.preview(), 64, 62)).toEqual(CHART.green);
    await cropper.expectCorners("clear clear / clear clear");
    await cropper.button("Fill").click();
    await expect.poll(async () => pixel(await cropper.preview(), 20, 8)).toEqual(CHART.red);
  });

  test("a photograph is cropped towards its subject, also if it has not been opened yet", async ({ cropper, page, server }) => {
    await cropper.open();
    await cropper.pick(photograph(600, 200), photograph(600, 200));
    await cropper.ready();
    await expectSubject(cropper);
    await cropper.button("Flip horizontally").click();
    await cropper.resize(2, 2);
    await expectSubject(cropper);
    await cropper.button("Send 2 pictures").click();
    await expect(page).toHaveURL("/mine");
    expect(pixel(await stored(server, 2), 20, 20)[0]).toBeGreaterThan(180);
    expect(await fullPicture(server, 2)).toBeUndefined();
  });
});

test("a small photograph is enlarged smoothly, and pixel art is not", async ({ cropper, page, server }) => {
  const noise = (x: number, y: number): Colour => [(x * x * 37 + y * 91) % 256, (y * y * 53 + x * 17) % 256, (x * y * 29) % 256, 255];
  const magnified = page.getByRole("img", { name: "Magnified" });
  await cropper.start(png(16, 16, noise));
  await expect(magnified).toHaveCSS("image-rendering", "auto");
  const smooth = await stored(server, await cropper.send());
  expect(pixel(smooth, 20, 21)).not.toEqual(pixel(smooth, 23, 21));

  await cropper.start(png(16, 16, (x, y) => ((x + y) % 2 ? CHART.red : CHART.blue)));
  await expect(magnified).toHaveCSS("image-rendering", "pixelated");
  const crisp = await stored(server, await cropper.send());
  expect([20, 23, 24].map((x) => pixel(crisp, x, 21))).toEqual([CHART.blue, CHART.blue, CHART.red]);
});

test("the previews follow the wall's setting while the page is open", async ({ cropper, page, server }) => {
  await cropper.start(chart);
  await expect(page.getByRole("img", { name: "Full picture" })).toBeHidden();
  await expect(page.getByText(WHOLE)).toBeHidden();
  await change(server, { keep_pixels: 512 });
  await expect(page.getByText(WHOLE)).toBeVisible();
  expect(corners(await cropper.preview("Full picture"))).toBe("black black / black black");
  await expectAccessible(page);
});

test.describe("on a wall that keeps full pictures", () => {
  test.beforeEach(({ server }) => change(server, { keep_pixels: 600 }));

  test("an untouched photograph is sent whole, reduced and turned, as a JPEG", async ({ cropper, page, server }) => {
    await cropper.start(photograph(1200, 400));
    await cropper.button("Rotate right").click();
    await expect(page.getByText("A copy of 200×600 pixels leaves your device")).toBeVisible();
    const { id, image, fields } = await cropper.sendAndCapture();
    expect([image, fields.crop]).toEqual(["image/jpeg 200×600", undefined]);
    expect(await fullPicture(server, id)).toMatchObject({ width: 200, height: 600, lossless: false });
    expect(pixel(await stored(server, id), 32, 10)[0]).toBeGreaterThan(180);
  });

  test("a small picture is not enlarged, loses its metadata, and is a PNG if it is a drawing", async ({ cropper, server }) => {
    await cropper.start(fixture("orientation-6.jpg"));
    const photo = await cropper.sendAndCapture();
    expect([photo.image, photo.file.includes("PRIVATE-MARKER")]).toEqual(["image/jpeg 192×128", false]);

    await cropper.start(logo);
    const drawing = await cropper.sendAndCapture();
    expect(decode(drawing.file).data.equals(decode(logo).data)).toBe(true);
    expect(await fullPicture(server, drawing.id)).toMatchObject({ lossless: true, window: [0, -100, 300, 300] });
  });

  test("nothing outside a deliberate crop leaves the device, even after a reload", async ({ cropper, page, server }) => {
    await cropper.start(chart);
    await cropper.stage.press("+");
    await cropper.reload();
    await expect(page.getByText(TRIMMED)).toBeVisible();
    expect(corners(await cropper.preview("Full picture"))).toBe("red green / blue yellow");
    const shown = await cropper.preview();
    const { id, image, file } = await cropper.sendAndCapture();
    expect([image, corners(decode(file))]).toEqual(["image/png 116×116", "red green / blue yellow"]);
    expect(await fullPicture(server, id)).toMatchObject({ width: 116, height: 116, window: [0, 0, 116, 116] });
    expect(difference(pixel(await stored(server, id), 63, 63), pixel(shown, 63, 63))).toBeLessThan(4);
  });

  test("Fill and Fit make the picture whole again, and a shaky click does not trim it", async ({ cropper, page }) => {
    await cropper.start(chart);
    for (const button of ["Fit", "Fill"]) {
      await page.getByRole("slider", { name: "Zoom" }).fill("80");
      await expect(page.getByText(TRIMMED)).toBeVisible();
      await cropper.button(button).click();
      await expect(page.getByText(WHOLE)).toBeVisible();
    }
    const { x, y } = await cropper.point(0, 0);
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + 2, y);
    await page.mouse.up();
    await cropper.reload();
    expect((await cropper.sendAndCapture()).image).toBe("image/png 192×128");
  });

  test("a file that only the server can read is sent itself, with a window or a crop", async ({ cropper, page, server }) => {
    const heic = fixture("orientation-6.heic");
    await cropper.start(heic);
    await expect(page.getByText("the whole file is sent")).toBeVisible();
    const whole = await cropper.sendAndCapture();
    expect(whole.file.equals(heic)).toBe(true);
    expect(await fullPicture(server, whole.id)).toMatchObject({ width: 192, height: 128 });

    await cropper.start(heic);
    await cropper.stage.press("+");
    expect(await fullPicture(server, await cropper.send())).toMatchObject({ width: 116, height: 116 });
  });

  test("a full picture that is too large for an iPhone's canvas is made by the server", async ({ cropper, page, server }) => {
    await change(server, { keep_pixels: 4200 });
    await cropper.start(png(4300, 86, (x) => (x < 2000 ? CHART.red : CHART.green)));
    await expect(page.getByText("the whole file will be sent")).toBeVisible();
    expect(await fullPicture(server, await cropper.send())).toMatchObject({ width: 4200, height: 84 });
  });

  test("a photograph that is sent again after a lost reply and a reload is added once", async ({ cropper, page, server }) => {
    await cropper.start(photograph(1200, 400));
    await cropper.sendAndLoseReply();
    await page.route("**/api/receipts", (route) => route.abort());
    await cropper.reload();
    expect(await cropper.send()).toBe(1);
    expect(await statuses(server)).toEqual(["pending"]);
  });

  test("on a phone, the page says what is published without scrolling", async ({ cropper, page }) => {
    await page.setViewportSize({ ...PHONE, height: 844 });
    await cropper.start(chart);
    const [note, bar] = [await page.getByText(WHOLE).boundingBox(), await page.locator(".send-bar").boundingBox()];
    expect(note!.y + note!.height).toBeLessThanOrEqual(bar!.y);
  });
});

test("the receipt of a large picture shows a small rendition", async ({ page, server }) => {
  await change(server, { max_side: 20 });
  const { id, receipt } = await server.upload(pattern(1, 20, 15), { width: 20, height: 15 });
  await page.goto(`/r/${id}#${receipt}`);
  await expect(page.getByRole("img", { name: "Your picture", exact: true })).toHaveJSProperty("naturalWidth", 384);
});

test("a black drawing on transparency is visible in the dark theme", async ({ cropper, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await cropper.start(png(64, 64, (x) => (x < 32 ? CHART.black : CHART.clear)));
  const expectContrast = async (name: string) => {
    const shot = decode(await page.getByRole("img", { name, exact: true }).screenshot());
    expect(difference(pixel(shot, shot.width * 0.25, 30), pixel(shot, shot.width * 0.75, 30))).toBeGreaterThan(120);
  };
  await expectContrast("True size");
  await cropper.send();
  await expectContrast("Your picture");
});
