import { expectNear, middleOf, type WallPage } from "../pages/wall";
import { expectAccessible, PHONE } from "../support/accessibility";
import { expect, test, testOnFullWall } from "../support/fixtures";
import { flat, pattern, RED } from "../support/pictures";
import type { Server } from "../support/server";
import { Fingers } from "../support/touch";

const ON_A_PHONE = { viewport: PHONE, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

/** Four pictures in a square, each with its place as its caption. */
async function square(server: Server): Promise<number> {
  const pictures = [];
  for (let seed = 0; seed < 4; seed++) pictures.push(await server.place(pattern(seed)));
  for (const { id, x, y } of pictures) await server.correct(id, { caption: `${x},${y}` });
  return pictures[0].id;
}

const expectOpen = (wall: WallPage, caption: string) => expect(wall.details.getByRole("heading")).toHaveText(caption);

test("arrow keys and buttons lead to the neighbours, and on to the next row", async ({ page, server, wall }) => {
  await wall.open(`/p/${await square(server)}`);
  const entries = await page.evaluate(() => history.length);
  for (const [key, caption] of [["ArrowRight", "1,0"], ["ArrowDown", "1,1"], ["ArrowLeft", "0,1"], ["ArrowLeft", "1,0"]]) {
    await page.keyboard.press(key);
    await expectOpen(wall, caption);
  }
  await wall.button("Next picture").press("Enter");
  await expectOpen(wall, "0,1");
  await expect(wall.button("Next picture")).toBeFocused();
  await wall.button("Previous picture").click();
  await expectOpen(wall, "1,0");
  expectNear((await wall.view()).centre, { x: 1.5, y: 0.5 }, 0.01);
  expect(await page.evaluate(() => history.length), "only the link that was arrived on is kept").toBe(entries + 1);
});

test("a picture leads to more by its author, and Back returns to it", async ({ page, server, wall }) => {
  await server.place(pattern(1), { caption: "Dawn", author: "Ann" });
  await server.place(pattern(2), { caption: "For Ann", author: "Ann Lee" });
  const { id } = await server.place(pattern(3), { caption: "Dusk", author: "Ann" });
  await expect.poll(() => server.api(`/api/pictures/${id}/same-author`)).toHaveLength(2);
  await wall.open(`/p/${id}`);
  await wall.button("More by this author").click();
  await expect(wall.entries).toHaveText([/^Dusk/, /^Dawn/]);
  await page.goBack();
  await expectOpen(wall, "Dusk");
});

test("a lone picture says that it has no neighbour", async ({ page, server, wall }) => {
  await wall.open(`/p/${(await server.place(flat(RED))).id}`);
  await wall.button("Next picture").click();
  await expect(page.getByText("There is no other picture that way.")).toBeVisible();
});

test("details and a portrait that fail are asked for again", async ({ page, server, wall }) => {
  const picture = await server.place(flat(RED), { caption: "Boats" });
  const point = (await wall.open()).toPage(middleOf(picture));
  await page.route("**/api/tiles/**", (route) => route.abort(), { times: 1 });
  await page.route("**/image?side=*", (route) => route.fulfill({ status: 502 }), { times: 1 });
  await page.mouse.click(point.x, point.y);
  await expectOpen(wall, "Boats");
  await expect(wall.details.locator(".portrait img")).toHaveJSProperty("naturalWidth", 64);
});

test("a caption keeps its line breaks", async ({ server, wall }) => {
  await wall.open(`/p/${(await server.place(flat(RED), { caption: "One\nTwo" })).id}`);
  expect(await wall.details.getByRole("heading").innerText()).toBe("One\nTwo");
});

test("on a phone that lies on its side, the details show their text beside the picture", async ({ page, server, wall }) => {
  await page.setViewportSize({ width: 667, height: 320 });
  await wall.open(`/p/${(await server.place(flat(RED, 4, 4), { width: 4, height: 4, caption: "Boats", author: "Ann" })).id}`);
  for (const part of [wall.details.getByText("Boats"), wall.details.getByText("Ann"), wall.button("Copy link")]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }
  await wall.expectUncovered();
});

test.describe("with a public address", () => {
  test.use({ serve: { flags: ["--public-url", "https://wall.test"] } });

  test("a link is copied and shared under that", async ({ context, page, server, wall }) => {
    const { id } = await server.place(flat(RED));
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.addInitScript(() => (navigator.share = (data) => Promise.resolve(void (document.body.dataset.shared = data?.url))));
    await wall.open(`/p/${id}`);
    await wall.button("Share").click();
    await expect(page.locator("body")).toHaveAttribute("data-shared", `https://wall.test/p/${id}`);
    await wall.button("Copy link").click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(`https://wall.test/p/${id}`);
    await expectAccessible(page);
  });
});

testOnFullWall("Back closes a picture and then the results, and Forward brings them again", async ({ page, wall }) => {
  await wall.open();
  await wall.search.fill("rosett");
  await expect(page).toHaveURL(/\?q=rosett\b/);
  await wall.search.fill("rosette");
  await expect(page).toHaveURL(/\?q=rosette/);
  await wall.entries.first().click();
  await expect(page).toHaveURL(/\/p\/\d+\?q=rosette&full=1$/);
  await page.goBack();
  await expect(wall.entries.first()).toBeVisible();
  await page.goBack();
  await expect(page).toHaveURL("/");
  await expect(wall.entries.first()).toBeHidden();
  await page.goForward();
  await expect(wall.entries.first()).toBeVisible();
  await page.reload();
  await expect(wall.entries.first()).toBeVisible();
});

testOnFullWall("a picture that is clicked beside the zoom buttons comes out from under them", async ({ page, wall }) => {
  await wall.open("/#40,40,6,6");
  const buttons = (await page.locator(".zoom-buttons").boundingBox())!;
  await page.mouse.click(buttons.x + 10, buttons.y - 3);
  await expect(wall.details).toBeVisible();
  await wall.expectUncovered();
});

test.describe("on a phone", () => {
  test.use(ON_A_PHONE);

  test("a swipe across the details leads to the neighbours", async ({ page, server, wall }) => {
    await wall.open(`/p/${await square(server)}`);
    const [fingers, left, right] = [await Fingers.on(page), { x: 120, y: 510 }, { x: 290, y: 515 }];
    for (const [from, to, caption] of [[right, left, "1,0"], [right, left, "0,1"], [left, right, "1,0"]] as const) {
      await fingers.slide([from], [to]);
      await fingers.lift();
      await expectOpen(wall, caption);
    }
  });
});

testOnFullWall.describe("on a phone and a large wall", () => {
  testOnFullWall.use(ON_A_PHONE);

  testOnFullWall("Back from a picture returns to the very view, time after time", async ({ page, wall }) => {
    await wall.open("/#40,40,6,9");
    const before = await wall.moved(() => wall.button("Zoom out").tap());
    for (let round = 0; round < 2; round++) {
      await page.touchscreen.tap(150, 300);
      await expect(wall.details).toBeVisible();
      await page.goBack();
      await expect(wall.details).toBeHidden();
      await expect(async () => {
        const after = await wall.view();
        expect(after.zoom).toBeCloseTo(before.zoom, 1);
        expectNear(after.region, before.region, 0.01);
      }).toPass();
    }
  });

  testOnFullWall("after a picture is closed, Back leads to the page before", async ({ page, wall }) => {
    await page.goto("/mine");
    await wall.open("/#40,40,6,9");
    await page.touchscreen.tap(150, 300);
    await expect(page).toHaveURL(/\/p\//);
    await wall.details.getByRole("button", { name: "Close" }).tap();
    await expect(page).not.toHaveURL(/\/p\//);
    await page.goBack();
    await expect(page).toHaveURL("/mine");
  });

  testOnFullWall("a picture that is tapped at the lower right is not left under the zoom buttons", async ({ page, wall }) => {
    await wall.open("/#40,40,6,9");
    await wall.button("Dismiss the welcome").tap();
    const buttons = (await wall.button("Zoom in").boundingBox())!;
    await page.touchscreen.tap(buttons.x - 20, buttons.y + buttons.height / 2);
    await expect(wall.details).toBeVisible();
    await wall.expectUncovered();
  });
});
