import { change, corners, fixture, statuses, stored, test } from "../pages/cropper";
import { expect } from "../support/fixtures";
import { chooseLanguage } from "../support/language";
import { pattern, pixel } from "../support/pictures";

const chart = fixture("palette.png");

test.use({ serve: { flags: ["--rules", "Be kind.", "--max-file-mb", "1", "--max-megapixels", "1"] } });

test("a file that gives no picture is told why, and the crop before it stays", async ({ cropper }) => {
  await cropper.start(chart);
  for (const [file, cause] of [
    [Buffer.from("Dear diary"), "not a picture"],
    [fixture("progressive.jpg").subarray(0, 700), "cut off"],
    [Buffer.concat([chart, Buffer.alloc(1_000_000)]), "limit of 1 MB"],
    [pattern(1).subarray(0, 300), "cut off"],
    [Buffer.from("8BPS and layers"), "not supported (Photoshop)"],
    [fixture("alpha.webp").subarray(0, 200), "cut off"],
    [pattern(1, 16, 16), "limit of 1 megapixel."],
    [fixture("grid.heic").subarray(0, 900), "cut off"],
    [Buffer.alloc(0), "not a picture"],
    [fixture("alpha.gif").subarray(0, 600), "cut off"],
  ] as const) {
    await cropper.pick(file);
    await expect(cropper.alert).toContainText(cause);
  }
  await cropper.expectCorners("red green / blue yellow");
});

test("the terms stand beside Send, and text is counted in characters", async ({ cropper, page, server }) => {
  await cropper.start(chart);
  await expect(page.locator("form")).toContainText(/Be kind\..*CC BY 4\.0.*Send/s);
  await cropper.field("Author").fill("👨‍👩‍👧‍👦".repeat(9) + "e\u0301".repeat(52));
  await expect(page.getByText("That is 61 characters, and the limit is 60.")).toBeVisible();
  const author = "👨‍👩‍👧‍👦".repeat(9) + "🌍".repeat(51);
  await cropper.field("Author").fill(author);
  expect(await server.picture(await cropper.send())).toMatchObject({ author, licence: "CC BY 4.0" });
});

test("refusals are wholly in the language that was chosen, not the browser's", async ({ cropper, page, server }) => {
  await change(server, { browser_burst: 1, browser_hourly: 1 });
  await cropper.start(chart);
  await cropper.pick(Buffer.from("Dear diary"));
  await expect(cropper.alert).toContainText("not a picture");
  await chooseLanguage(page, "中文");
  const expectChinese = async (cause: string) => {
    await expect(cropper.alert).toContainText(cause);
    expect((await cropper.alert.innerText()).replace(/IMG_1\.jpg|https?|WebP/g, "")).not.toMatch(/[a-z]|。 /);
  };
  await expectChinese("不是图片");
  await cropper.pick(fixture("grid.heic").subarray(0, 900));
  await expectChinese("已损坏");
  await cropper.field("链接").fill("ftp://example.org");
  await cropper.sendButton.click();
  await expectChinese("链接必须");
  await cropper.field("链接").clear();
  await cropper.sendButton.click();
  await expect(cropper.waiting).toContainText(/^这面墙限制了发送速度[^a-z]*$/);
  await page.route("**/api/pictures", (route) => route.fulfill({ status: 502, body: "Bad Gateway" }));
  await cropper.button("立即重试").click();
  await expect(cropper.waiting).toContainText(/^[^a-z ]*暂时不可用[^a-z ]*$/);
});

test("a caption that is too long is pointed out before any picture is sent", async ({ cropper, page, server }) => {
  await cropper.startBatch(chart, chart);
  await cropper.setCaption(1, "x".repeat(281));
  await cropper.setCaption(0, "Short");
  await cropper.sendButton.click();
  await expect(cropper.alert).toContainText("Picture 2: That is 281 characters");
  await expect(page.getByText("2 of 2")).toBeVisible();
  expect(await statuses(server)).toEqual([]);
});

test("trying again after a lost reply gives the receipt and no second copy", async ({ cropper, page, server }) => {
  await cropper.start(chart);
  await cropper.sendAndLoseReply();
  expect(await server.picture(1)).toMatchObject({ status: "pending" });

  expect(await cropper.send()).toBe(1);
  await expect(page.getByText("Waiting for review")).toBeVisible();
});

test("a picture that is given up after a failed send is never uploaded", async ({ cropper, server }) => {
  await cropper.start(chart);
  const reconnect = await cropper.cut("/api/pictures");
  await cropper.sendButton.click();
  await expect(cropper.waiting).toBeVisible();
  await cropper.button("Stop").click();
  await cropper.ready();
  await reconnect();
  const posts = cropper.countPosts("/api/pictures");
  await cropper.pick(fixture("alpha.png"));
  await cropper.fillWithAlphaChart();
  expect([await cropper.send(), posts()]).toEqual([1, 1]);
  expect(corners(await stored(server, 1))).toBe("red green / blue clear");
});

test("Send waits for a replacement that is still opening", async ({ cropper, server }) => {
  await cropper.start(chart);
  const [release, posts] = [await cropper.hold("/api/previews"), cropper.countPosts("/api/pictures")];
  await cropper.pick(fixture("alpha.heic"));
  await expect(cropper.sendButton).toBeDisabled();
  await cropper.sendButton.click({ force: true });
  await cropper.field("Caption").press("Enter");
  release();
  await cropper.fillWithAlphaChart();
  expect(posts()).toBe(0);
  expect(corners(await stored(server, await cropper.send()))).toBe("red green / blue clear");
});

test("nothing can be changed during Sending, and Stop gives the draft back", async ({ cropper, page, server }) => {
  await cropper.start(chart);
  await cropper.field("Caption").fill("Dawn");
  await cropper.hold("/api/pictures");
  const sending = page.waitForRequest("**/api/pictures");
  await cropper.sendButton.click();
  await sending;
  for (const name of ["Caption", "Author", "Link"]) await expect(cropper.field(name)).not.toBeEditable();
  for (const name of ["Rotate right", "Change picture", "Remove picture"]) await expect(cropper.button(name)).toBeDisabled();
  await cropper.stage.press("r");
  await cropper.pick(fixture("alpha.png"));

  await cropper.button("Stop").click();
  await expect(cropper.alert).toContainText("Stopped");
  await cropper.expectCorners("red green / blue yellow");
  await cropper.field("Caption").fill("Dusk");
  expect(await server.picture(await cropper.send())).toMatchObject({ caption: "Dusk" });
  expect(await statuses(server)).toEqual(["pending"]);
});

test("a send goes on while the contributor looks at the wall", async ({ cropper, page }) => {
  await cropper.start(chart);
  const release = await cropper.hold("/api/pictures");
  await cropper.sendButton.click();
  await page.locator(".brand").click();
  await expect(page).toHaveURL("/");
  release();
  await expect(page.getByText("Your picture has arrived.")).toBeVisible();
  await expect(page).toHaveURL("/");
});

test("a licence that has changed is shown before the picture is taken", async ({ cropper, page, server }) => {
  await cropper.start(chart);
  const release = await cropper.hold("/api/pictures");
  await cropper.sendButton.click();
  await change(server, { licence: "A newer one" });
  release();
  await expect(cropper.alert).toContainText("licence has changed");
  await expect(page.locator("form")).toContainText("A newer one");
  expect(await server.picture(await cropper.send())).toMatchObject({ licence: "A newer one" });
});

test("a format that the browser cannot read is read by the server, once, and counts as one upload", async ({ cropper, page, server }) => {
  await change(server, { browser_burst: 1, browser_hourly: 1 });
  await cropper.start(fixture("orientation-6.heic"));
  await cropper.reload();
  await expect(page.getByText("the server read it for you")).toBeVisible();
  await cropper.button("Flip horizontally").click();
  const id = await cropper.send();
  expect([id, corners(await stored(server, id))]).toEqual([1, "green red / yellow blue"]);
});

for (const name of ["orientation-8.webp", "orientation-6.heic"]) {
  test(`a browser that scrambles canvases has ${name} cropped by the server`, async ({ cropper, page, server }) => {
    await page.addInitScript(() => {
      // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on a canvas below.
      const toBlob = HTMLCanvasElement.prototype.toBlob;
      HTMLCanvasElement.prototype.toBlob = function (done) {
        const noise = new ImageData(this.width, this.height);
        noise.data.set(noise.data.map(() => Math.random() * 256));
        const canvas = this.cloneNode() as HTMLCanvasElement;
        canvas.getContext("2d")?.putImageData(noise, 0, 0);
        toBlob.call(canvas, done);
      };
    });
    await cropper.start(fixture(name));
    await expect(page.getByText("the whole file will be sent")).toBeVisible();
    await cropper.resize(2, 2);
    for (const button of ["Rotate right", "Flip horizontally", "Fit"]) await cropper.button(button).click();
    const shown = await cropper.preview();
    const kept = await stored(server, await cropper.send());
    for (const x of [8, 40, 88, 120]) {
      for (const y of [8, 40, 88, 120]) {
        pixel(kept, x, y).forEach((value, channel) => expect(Math.abs(value - pixel(shown, x, y)[channel])).toBeLessThan(8));
      }
    }
  });
}
