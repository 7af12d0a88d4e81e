import { change, CHART, corners, fixture, pause, stored, test } from "../pages/cropper";
import { expectAccessible } from "../support/accessibility";
import { expect } from "../support/fixtures";
import { flat } from "../support/pictures";

const chart = fixture("palette.png");

test("a photograph starts at the wall's size in its own shape, and can be made any size up to the limit", async ({ cropper, page, server }) => {
  await change(server, { max_side: 16, default_side: 12 });
  await cropper.start(flat(CHART.red, 4, 3));
  await expect(cropper.thumbnails).toHaveText("12×9");
  await expectAccessible(page);
  await cropper.button("Rotate left").click();
  await expect(cropper.thumbnails).toHaveText("9×12");
  const slider = page.getByRole("slider", { name: "Size" });
  await slider.press("End");
  await expect(page.getByLabel("Width in tiles")).toHaveValue("12");
  await expect(page.getByLabel("Height in tiles")).toHaveValue("16");

  await page.getByLabel("Width in tiles").selectOption("16");
  await slider.fill("10");
  await expect(cropper.thumbnails).toHaveText("10×10");
  await cropper.button("Keep the picture's own shape").click();
  expect(await server.picture(await cropper.send())).toMatchObject({ width: 8, height: 10 });

  await change(server, { default_side: 2, max_side: 6 });
  await cropper.start(flat(CHART.red, 2, 1));
  await expect(cropper.thumbnails).toHaveText("6×3");
});

test("on a wall with cells, the cropper offers no size and shows the square that the wall will", async ({ cropper, page, server }) => {
  await change(server, { kind: "collection" });
  await cropper.start(chart);
  await expect(page.getByRole("slider", { name: "Size" })).toBeHidden();
  const shown = await cropper.preview("On the wall");
  expect([shown.width, shown.height, corners(shown)]).toEqual([128, 128, "clear clear / clear clear"]);
  expect(corners(await stored(server, await cropper.send()))).toBe(corners(shown));
});

test("only what the wall asks for is shown and sent", async ({ cropper, page, server }) => {
  await cropper.start(chart);
  await cropper.field("Author").fill("Ann");
  await cropper.field("Caption").fill("Dawn");
  await change(server, { ask_author: false, ask_link: false });
  await expect(page.locator("form").getByRole("textbox")).toHaveCount(1);
  await expect(cropper.field("Caption")).toBeFocused();
  expect(await server.picture(await cropper.send())).toMatchObject({ caption: "Dawn", author: null });
});

test("the rules stand beside Send with their links, and so does the privacy page", async ({ cropper, page, server }) => {
  await change(server, { rules: "- Be **kind**, as [here](https://example.test/kind).\n- No <b>tags</b>.", privacy: "We keep little." });
  await cropper.start(chart);
  const terms = page.getByRole("region", { name: "Terms" });
  await expect(terms.getByRole("listitem")).toHaveCount(2);
  await expect(terms.getByRole("link", { name: "here" })).toHaveAttribute("href", "https://example.test/kind");
  await expect(terms.locator("b")).toHaveCount(0);
  await expectAccessible(page);
  const opening = page.waitForEvent("popup");
  await terms.getByRole("link", { name: "Privacy" }).click();
  await expect((await opening).getByText("We keep little.")).toBeVisible();
});

test("paused, closed and full each say so as they happen, and the draft outlasts them", async ({ cropper, page, server }) => {
  await server.upload(chart);
  await cropper.start(chart);
  await cropper.button("Rotate right").click();
  await cropper.field("Caption").fill("Dawn");
  const expectShut = async (words: RegExp) => {
    await expect(page.locator("main")).toContainText(words);
    await expect(page.locator("main").locator("canvas, input, .send")).toHaveCount(0);
  };
  await pause(server, "Back at noon");
  await expectShut(/paused.*Back at noon.*is kept/);
  await expectAccessible(page);
  await change(server, { closed: true });
  await page.reload();
  await expectShut(/closed.*is kept/);
  await pause(server, null);
  await change(server, { closed: false, capacity: 1 });
  await expectShut(/full/);

  await change(server, { capacity: 2 });
  await cropper.ready();
  await cropper.expectCorners("blue red / yellow green");
  expect(await server.picture(await cropper.send())).toMatchObject({ caption: "Dawn" });
});
