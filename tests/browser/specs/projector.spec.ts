import { Projector } from "../pages/projector";
import { expect, test } from "../support/fixtures";
import { gif } from "../support/gif";
import { BLUE, difference, flat, pattern, RED, stripes } from "../support/pictures";

test("every picture of an outage is shown once and in order, and nothing old or taken down is", async ({ context, page, server }) => {
  await server.place(flat(RED));
  const projector = await Projector.open(page, { speed: 50 });
  const first = await server.place(flat(BLUE));
  await expect.poll(projector.shown).toEqual([first.id]);

  await context.setOffline(true);
  await expect(page.getByText("The server cannot be reached")).toBeVisible();
  // There are more than one request lists.
  const uploads = await Promise.all(Array.from({ length: 36 }, (_, n) => server.upload(pattern(n))));
  await server.decide(uploads.map(({ id }) => id), "approve");
  const listed = async () => (await server.api<{ id: number }[]>("/api/pictures?order=oldest&limit=99")).map(({ id }) => id);
  await expect.poll(listed).toHaveLength(38);
  await server.decide([first.id, uploads[9].id], "remove");
  await server.decide([first.id], "undo");
  await expect.poll(listed).toContain(first.id);
  await context.setOffline(false);
  await expect.poll(projector.shown, { timeout: 120_000 }).toEqual((await listed()).slice(1));
});

test("a picture that is taken down leaves the screen, and one that waits never reaches it", async ({ page, server }) => {
  const projector = await Projector.open(page);
  await projector.pauseAt("picture");
  const shown = await server.place(pattern(1), { caption: "Shown" });
  await expect(projector.announcement).toHaveText("Shown");
  // The next picture is loaded in advance.
  const loaded = (id: number) => page.waitForResponse(`**/api/pictures/${id}/image*`);
  const [, waiting] = await Promise.all([loaded(shown.id + 1), server.place(pattern(2))]);
  const last = await server.place(pattern(3), { caption: "Last" });
  await Promise.all([loaded(last.id), server.decide([waiting.id], "remove")]);
  await server.decide([shown.id], "remove");
  await expect(projector.announcement).toHaveText("Last");
  await expect(projector.image).toHaveCount(1);
  await server.decide([last.id], "remove");
  await expect(projector.image).toHaveCount(0);
  expect(await projector.shown()).toEqual([shown.id, last.id]);
});

test("between uploads it visits the landmarks, and an icon is enlarged only so far", async ({ page, server }) => {
  await server.demo(400);
  for (const caption of ["Harbour", "Lighthouse"]) {
    const { id } = await server.place(pattern(caption.length), { caption });
    await server.api(`/api/moderation/landmarks/${id}`, undefined, "PUT");
  }
  const projector = await Projector.open(page, { speed: 40 });
  await expect.poll(projector.stops).toEqual(expect.arrayContaining(["Harbour", "Lighthouse"]));
  await expect(page.locator(".tally")).toHaveText(/^\d+ pictures$/);
  expect(await projector.shown()).toEqual([]);

  await projector.pauseAt("picture");
  await server.place(flat(RED));
  await expect(projector.image).toHaveClass("pixels");
  expect((await projector.image.boundingBox())!.height).toBeCloseTo(410, -1);
});

test("there is no QR code for an address that only this computer can reach", async ({ page, server }) => {
  for (const host of ["127.0.0.1", "localhost"]) {
    await page.goto(`${server.url.replace("127.0.0.1", host)}/display`);
    await expect(page.getByText("Phones cannot reach this address")).toBeVisible();
    await expect(page.locator(".qr")).toHaveCount(0);
  }
});

test.describe("with a public address and full pictures", () => {
  test.use({ serve: { flags: ["--public-url", "https://wall.test", "--keep-pixels", "4096"] }, viewport: { width: 1280, height: 720 } });

  test("a large QR code gives way to the first photo, which fills the screen and then lands on its tiles", async ({ page, server, wall }) => {
    const projector = await Projector.open(page);
    await expect(page.locator(".qr")).toContainText("wall.test");
    await expect(page.locator(".qr img")).not.toHaveJSProperty("naturalWidth", 0);
    expect((await page.locator(".qr img").boundingBox())!.height).toBe(360);

    await projector.pauseAt("picture");
    await server.place(stripes(), { caption: "Hello, hall.\n".repeat(21), author: "Mei", width: 4, height: 4 });
    await expect(projector.image).toHaveAttribute("src", /side=1024$/);
    expect(await projector.image.boundingBox()).toEqual({ x: 160, y: 0, width: 960, height: 720 });
    expect(await wall.screenColours({ x: 100, y: 100 })).toEqual([[0, 0, 0, 255]]);
    await expect(page.getByText("Mei")).toBeInViewport({ ratio: 1 });
    await expect(page.locator(".feature .qr img")).toBeInViewport({ ratio: 1 });

    await projector.pauseAt("landing");
    await expect(page.locator(".display.landing")).toBeVisible();
    const [image, tiles] = [(await projector.image.boundingBox())!, (await page.locator(".vacancy").boundingBox())!];
    expect(Math.abs(image.y - tiles.y) + Math.abs(image.height - tiles.height)).toBeLessThan(3);
    await projector.pauseAt(null);
    await expect(projector.image).toHaveCount(0);
  });

  test("an animation plays", async ({ page, server, wall }) => {
    await Promise.all([page.waitForRequest(/order=oldest/), page.goto("/display")]);
    await page.evaluate(() => void (performance.now = () => 0));
    await server.place(gif(64, 64, [RED, BLUE], [() => 0, () => 1]));
    await expect(page.locator(".feature-images img")).toBeVisible();
    for (const colour of [BLUE, RED]) {
      await expect.poll(async () => difference((await wall.screenColours({ x: 640, y: 360 }))[0], colour), { intervals: [70] }).toBeLessThan(20);
    }
  });
});
