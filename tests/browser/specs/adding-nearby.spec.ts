import { test } from "../pages/cropper";
import { expectAccessible } from "../support/accessibility";
import { expect } from "../support/fixtures";
import { pattern } from "../support/pictures";

test("a wish to be near a picture is shown, kept with the draft, and sent with every picture of the batch", async ({ cropper, page, server }) => {
  await server.place(pattern(1, 4, 4), { caption: "Harbour", width: 4, height: 4 });
  const note = page.getByRole("group", { name: "Next to this picture" });
  await cropper.open("/add?near=3,2");
  await expect(note.getByRole("img", { name: "Harbour" })).toHaveJSProperty("naturalWidth", 128);
  await cropper.pick(pattern(2), pattern(3), pattern(4));
  await expect(cropper.thumbnails).toHaveCount(3);
  await cropper.ready();
  await page.goto("/add");
  await cropper.ready();
  await expect(note).toContainText("nearest free place");
  await expectAccessible(page);

  const sentBatches = await page.evaluateHandle(() => {
    const batches = new Set<unknown>();
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on the request.
    const send = XMLHttpRequest.prototype.send;
    XMLHttpRequest.prototype.send = function (body) {
      batches.add((body as FormData).get("batch"));
      send.call(this, body);
    };
    return batches;
  });
  // One picture is refused, and the others do not wait for it. It joins them when it is sent again.
  const refusal = { status: 429, json: { code: "too_many_copies", message: "Too many copies." } };
  await page.route("**/api/pictures", (route) => route.fulfill(refusal), { times: 1 });
  await cropper.sendButton.click();
  await expect(page.getByText("2 of your pictures have arrived.")).toBeVisible();
  await expect(cropper.alert).toContainText("copies");
  await cropper.ready();
  await cropper.sendButton.click();
  await cropper.expectSent(3);

  expect(await sentBatches.evaluate((batches) => [...batches])).toEqual([expect.stringMatching(/^[a-z]{32}$/)]);

  await server.decide([2, 3, 4], "approve");
  const places = await Promise.all([2, 3, 4].map((id) => server.placed(id)));
  expect(places.map(({ x, y }) => `${x},${y}`).sort()).toEqual(["4,1", "4,2", "4,3"]);

  await cropper.open();
  await expect(note).toBeHidden();
});

test("a wish can be removed, and does not come back with a reload", async ({ cropper, page }) => {
  await cropper.start(pattern(1), "/add?near=70%2C80");
  await expect(page.getByText("Near the place that you chose")).toBeVisible();
  await cropper.button("Place it anywhere").click();
  await cropper.reload();
  await expect(page.locator(".near-note")).toBeHidden();
  const { fields } = await cropper.sendAndCapture();
  expect([fields.near, fields.batch]).toEqual([undefined, undefined]);
});
