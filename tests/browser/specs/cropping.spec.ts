import { change, CHART, corners, fixture, stored, test } from "../pages/cropper";
import { expectAccessible, PHONE } from "../support/accessibility";
import { expect } from "../support/fixtures";
import { decode, pattern, pixel, png, WHITE } from "../support/pictures";
import { Fingers } from "../support/touch";

const CENTRED = "red green / blue yellow";
const chart = fixture("palette.png");

test("what lands is what the preview showed, and only that leaves the device", async ({ cropper, page, server }) => {
  const photo = pattern(1, 20, 15);
  await cropper.start(Buffer.concat([photo, Buffer.alloc(12_000_000)]));
  await cropper.resize(3, 2);
  await cropper.stage.hover();
  await page.mouse.wheel(0, -200);
  await cropper.button("Rotate right").click();
  await cropper.field("Caption").fill("<b>Dawn</b> 海港");
  await cropper.field("Author").fill("Ann");
  await cropper.field("Link").fill("example.org/ann");
  await expectAccessible(page);

  const shown = await cropper.preview();
  const sending = page.waitForRequest("**/api/pictures");
  const id = await cropper.send();
  expect(Number(await (await sending).headerValue("content-length"))).toBeLessThan(120_000);
  expect((await stored(server, id)).data.equals(shown.data)).toBe(true);
  expect(await server.picture(id)).toMatchObject({
    width: 3,
    height: 2,
    caption: "<b>Dawn</b> 海港",
    author: "Ann",
    link: "https://example.org/ann",
  });
});

test("the mouse drags, and the wheel zooms about the pointer", async ({ cropper, page }) => {
  await cropper.start(chart);
  await cropper.expectCorners(CENTRED);
  const [middle, right] = [await cropper.point(0, 0), await cropper.point(0.5, 0)];
  await page.mouse.move(middle.x, middle.y);
  await page.mouse.down();
  await page.mouse.move(right.x, right.y, { steps: 4 });
  await page.mouse.up();
  await cropper.expectCorners("black green / black yellow");

  const onRed = await cropper.point(0, -0.25);
  await page.mouse.move(onRed.x, onRed.y);
  for (let notch = 0; notch < 6; notch++) await page.mouse.wheel(0, -200);
  await cropper.expectCorners("red red / red red");
});

test("the buttons turn, flip, fit and fill", async ({ cropper }) => {
  await cropper.start(chart);
  for (const [button, expected] of [
    ["Rotate right", "blue red / yellow green"],
    ["Flip horizontally", "red blue / green yellow"],
    ["Rotate left", "blue yellow / red green"],
    ["Flip vertically", CENTRED],
    ["Fit", "clear clear / clear clear"],
    ["Fill", CENTRED],
  ]) {
    await cropper.button(button).click();
    await cropper.expectCorners(expected);
  }
});

test("the keyboard alone crops and sends", async ({ cropper, page, server }) => {
  const choosing = page.waitForEvent("filechooser", { timeout: 0 });
  await cropper.open();
  await cropper.button("Choose a picture").focus();
  await page.keyboard.press("Enter");
  await (await choosing).setFiles({ name: "chart.png", mimeType: "image/png", buffer: chart });
  await expect(cropper.stage).toBeFocused();
  for (const key of ["r", "f", "Shift+ArrowDown", "Shift+ArrowDown"]) await page.keyboard.press(key);
  await cropper.expectCorners("black black / green yellow");
  for (const key of ["0", ..."+".repeat(9), "Shift+ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowLeft"]) await page.keyboard.press(key);
  await cropper.expectCorners("blue blue / yellow yellow");

  while (!(await cropper.field("Caption").evaluate((field) => field.matches(":focus")))) await page.keyboard.press("Tab");
  await page.keyboard.type("r+f");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "r+f" })).toBeVisible();
  expect(corners(await stored(server, 1))).toBe("blue blue / yellow yellow");
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: PHONE });

  test("one finger drags and two zoom, and the page stays where it is", async ({ cropper, page }) => {
    await cropper.start(chart);
    const [fingers, before] = [await Fingers.on(page), await cropper.stage.boundingBox()];
    await fingers.slide([await cropper.point(0.2, 0.2)], [await cropper.point(-0.3, -0.2)]);
    await fingers.lift();
    await cropper.expectCorners("red black / blue black");

    const apart = async (gap: number) => [await cropper.point(-gap, 0.25), await cropper.point(gap, 0.25)];
    await fingers.slide(await apart(0.08), await apart(0.4));
    await fingers.lift();
    await cropper.expectCorners("yellow yellow / yellow yellow");
    expect(await cropper.stage.boundingBox()).toEqual(before);
  });

  test("Send is in reach without scrolling, and covers no field that is being filled", async ({ cropper, page, server }) => {
    await change(server, { rules: "Be kind.\n\n".repeat(20) });
    await cropper.start(chart);
    await expect(cropper.stage).toBeInViewport({ ratio: 1 });
    await expect(cropper.sendButton).toBeInViewport({ ratio: 1 });
    await cropper.field("Link").focus();
    const [field, bar] = [await cropper.field("Link").boundingBox(), await page.locator(".send-bar").boundingBox()];
    expect(field!.y + field!.height).toBeLessThanOrEqual(bar!.y);
    await cropper.button("By sending, you accept the terms").tap();
    await expect(page.getByRole("heading", { name: "Rules" })).toBeInViewport();
    await expect(cropper.sendButton).toBeInViewport({ ratio: 1 });
  });

  test("the camera can be asked for a photo", async ({ cropper, page }) => {
    await cropper.open();
    const choosing = page.waitForEvent("filechooser");
    await cropper.button("Take a photo").tap();
    expect(await (await choosing).element().getAttribute("capture")).toBe("environment");
  });
});

test("a picture can be pasted, and another dropped without losing the text", async ({ context, cropper, page }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await cropper.open();
  await expectAccessible(page);
  await page.evaluate(async (bytes) => {
    await navigator.clipboard.write([new ClipboardItem({ "image/png": new Blob([new Uint8Array(bytes)], { type: "image/png" }) })]);
  }, [...chart]);
  await page.keyboard.press("ControlOrMeta+v");
  await cropper.expectCorners(CENTRED);

  await cropper.field("Caption").fill("Kept");
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "dropped"));
    return data;
  }, [...fixture("alpha.png")]);
  await cropper.stage.dispatchEvent("drop", { dataTransfer });
  await cropper.fillWithAlphaChart();
  await expect(cropper.field("Caption")).toHaveValue("Kept");
});

test("pasted text that comes with a picture of itself stays text", async ({ context, cropper, page }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await cropper.start(chart);
  await page.evaluate(async (bytes) => {
    const picture = new Blob([new Uint8Array(bytes)], { type: "image/png" });
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": "From a cell", "image/png": picture })]);
  }, [...fixture("alpha.png")]);
  await cropper.stage.press("ControlOrMeta+v");
  await cropper.field("Caption").press("ControlOrMeta+v");
  await expect(cropper.field("Caption")).toHaveValue("From a cell");
  await cropper.ready();
  await cropper.expectCorners(CENTRED);
});

test("no canvas is larger than an iPhone allows, for the largest file or the largest picture", async ({ cropper, page, server }) => {
  await change(server, { max_side: 70 });
  await cropper.open();
  const longest = await page.evaluateHandle(() => {
    const seen = { side: 0 };
    for (const name of ["width", "height"]) {
      const own = Object.getOwnPropertyDescriptor(HTMLCanvasElement.prototype, name)!;
      const set = function (this: HTMLCanvasElement, side: number) {
        seen.side = Math.max(seen.side, side);
        own.set!.call(this, side);
      };
      Object.defineProperty(HTMLCanvasElement.prototype, name, { ...own, set });
    }
    return seen;
  });
  await cropper.pick(png(17_000, 250, (x) => (x < 8500 ? CHART.red : CHART.green)));
  await cropper.ready();
  await cropper.expectCorners("red green / red green");
  await page.getByRole("slider", { name: "Size" }).fill("70");
  await expect(page.getByText("the whole file will be sent")).toBeVisible();
  const kept = await stored(server, await cropper.send());
  expect([kept.width, kept.height, corners(kept)]).toEqual([70 * 64, 64, "red green / red green"]);
  expect((await longest.jsonValue()).side).toBeLessThanOrEqual(4096);
});

test("fine stripes shrink to grey, pixel art grows crisp, and a tile stays as it is", async ({ cropper }) => {
  await cropper.start(png(1500, 1500, (x) => (x % 2 ? WHITE : [0, 0, 0, 255])));
  const grey = await cropper.preview();
  for (let x = 0; x < 64; x++) expect(Math.abs(pixel(grey, x, 9)[0] - 128)).toBeLessThan(16);

  const art = (scale: number) => png(16 * scale, 16 * scale, (x, y) => [Math.floor(x / scale) * 16, Math.floor(y / scale) * 16, 9, 255]);
  for (const [file, expected] of [[art(1), art(4)], [pattern(2), pattern(2)]]) {
    await cropper.pick(file);
    await expect.poll(async () => (await cropper.preview()).data.equals(decode(expected).data)).toBe(true);
  }
});
