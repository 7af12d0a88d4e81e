import type { Locator } from "@playwright/test";

import { change, CHART, corners, fixture, fullPicture, stored, test } from "../pages/cropper";
import { expectAccessible } from "../support/accessibility";
import { expect } from "../support/fixtures";
import { gif } from "../support/gif";
import { decode, difference, pixel } from "../support/pictures";

const PALETTE = [CHART.red, CHART.green, CHART.blue, CHART.yellow, CHART.black];
const blank = () => 4;
/** The fixtures' chart at half its size. */
const chart = (x: number, y: number) => (x < 16 || x >= 80 ? 4 : Number(x >= 48) + 2 * Number(y >= 32));
const startsBlank = gif(96, 64, PALETTE, [blank, chart], 400);

async function expectOnScreen(preview: Locator, expected: string): Promise<void> {
  await expect.poll(async () => corners(decode(await preview.screenshot())), { intervals: [70] }).toBe(expected);
}

/** Whether the stage shows the chart's top left quarter, rather than the blank frame. */
async function showsChart(stage: Locator): Promise<boolean> {
  const shot = decode(await stage.screenshot());
  return difference(pixel(shot, shot.width / 2 - 40, shot.height / 2 - 40), CHART.red) < 12;
}

test("an animation plays on the stage and in the previews, turned as it will be published", async ({ cropper, page, server }) => {
  await cropper.start(startsBlank);
  await cropper.reload();
  await expect(page.getByText("the whole file is sent")).toBeVisible();
  await expect(page.getByText("The whole picture is published")).toBeVisible();
  await expect(page.getByText("too long")).toBeHidden();
  for (const expected of [true, false, true]) await expect.poll(() => showsChart(cropper.stage), { intervals: [70] }).toBe(expected);

  for (const button of ["Rotate right", "Flip horizontally"]) await cropper.button(button).click();
  const tile = page.getByRole("img", { name: "True size" });
  for (const expected of ["black black / black black", "red blue / green yellow"]) await expectOnScreen(tile, expected);
  const { id, file } = await cropper.sendAndCapture();
  expect(file.equals(startsBlank)).toBe(true);
  expect(await fullPicture(server, id)).toMatchObject({ animated: true, width: 64, height: 96 });
  expect(corners(await stored(server, id))).toBe("red blue / green yellow");
});

for (const name of ["animated.png", "animated.webp"]) {
  test(`a deliberate crop trims ${name}`, async ({ cropper, page, server }) => {
    await cropper.start(fixture(name));
    await cropper.stage.press("+");
    await expect(page.locator(".player")).toHaveCount(3);
    await expectOnScreen(page.getByRole("img", { name: "Full picture" }), "red green / blue yellow");
    expect(await fullPicture(server, await cropper.send())).toMatchObject({ animated: true, width: 64, height: 64 });
  });
}

test("with reduced motion, a frame that is not blank is shown still", async ({ cropper, page, server }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await cropper.start(startsBlank);
  await expect(page.locator(".player")).toHaveCount(0);
  expect(await showsChart(cropper.stage)).toBe(true);
  expect(await fullPicture(server, await cropper.send())).toMatchObject({ animated: true });
});

test("the contributor is told before sending that a long animation is cut", async ({ cropper, page }) => {
  await cropper.start(gif(96, 64, PALETTE, [chart, blank], 9000));
  await expect(page.getByText("cut at 15 seconds or 300 frames")).toBeVisible();
  await expectAccessible(page);
});

for (const keep_pixels of [0, 512]) {
  test(`a wall without animations keeps one frame that is not blank, with keep_pixels ${keep_pixels}`, async ({ cropper, page, server }) => {
    await change(server, { animations: false, keep_pixels });
    await cropper.start(startsBlank);
    await expect(page.getByText("only this frame is kept")).toBeVisible();
    await expect(page.locator(".player")).toHaveCount(0);
    await cropper.expectCorners("red green / blue yellow");
    const id = await cropper.send();
    expect(corners(await stored(server, id))).toBe("red green / blue yellow");
    expect(await fullPicture(server, id)).toEqual(keep_pixels ? expect.objectContaining({ animated: false, width: 96 }) : undefined);
  });
}
