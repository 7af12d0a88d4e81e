import type { Locator } from "@playwright/test";

import { expectAccessible } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { Network } from "../support/network";
import { pattern } from "../support/pictures";
import type { Server } from "../support/server";

const heart = (within: Locator) => within.getByRole("button", { name: /^Like/ });

async function expectHeart(within: Locator, isLiked: boolean, count: number): Promise<void> {
  await expect(heart(within)).toHaveAttribute("aria-busy", "false");
  await expect(heart(within)).toHaveAttribute("aria-pressed", String(isLiked));
  await expect(heart(within)).toHaveText(`Like${count || ""}`);
}

/** Likes a picture from so many new browsers at this address. */
async function likeFromOthers(server: Server, id: number, browsers: number): Promise<void> {
  const url = `${server.url}/api/pictures/${id}/like`;
  for (let browser = 0; browser < browsers; browser++) {
    const cookie = (await fetch(url)).headers.getSetCookie()[0].split(";")[0];
    expect((await fetch(url, { method: "PUT", headers: { cookie } })).status).toBe(200);
  }
}

test("a heart shows only what the server has confirmed, whatever the network does", async ({ page, server, wall }) => {
  const first = await server.place(pattern(1), { caption: "First" });
  await server.place(pattern(2), { caption: "Second" });
  await likeFromOthers(server, first.id, 2);
  const network = await Network.before(page, `**/api/pictures/${first.id}/like`);
  network.will("hold");
  await page.addInitScript(() => localStorage.setItem("tilewall.welcomed", "yes"));
  await wall.open(`/p/${first.id}`);
  await expectHeart(wall.details, false, 2);

  // Taps that come before the first response become one like, which stays with its picture.
  await heart(wall.details).click();
  await heart(wall.details).click();
  await expect(heart(wall.details)).toHaveAttribute("aria-busy", "true");
  await expect(heart(wall.details)).toHaveAttribute("aria-pressed", "false");
  await wall.arrivals.getByRole("button", { name: "Second" }).click();
  await expect(wall.details).toContainText("Second");
  network.pass();
  await expect.poll(() => server.picture(first.id)).toMatchObject({ likes: 3 });
  await expectHeart(wall.details, false, 0);
  await heart(wall.details).click();
  await expectHeart(wall.details, true, 1);
  // The second click of a double click does not take the like back.
  await heart(wall.details).dispatchEvent("click", { detail: 2 });
  await expectHeart(wall.details, true, 1);

  await wall.open(`/p/${first.id}`);
  await expectHeart(wall.details, true, 3);
  await expectAccessible(page);
  network.once("fail");
  await heart(wall.details).click();
  await expect(page.locator(".toast")).toBeVisible();
  await expectHeart(wall.details, true, 3);
  await wall.open(`/p/${first.id}`);
  await expectHeart(wall.details, true, 3);
  network.once("lose answer");
  await heart(wall.details).click();
  await expectHeart(wall.details, false, 2);
});

test("the popular galleries rank by likes, explain a refusal, and lose what is taken down", async ({ page, server, wall }) => {
  const [one, five] = [await server.place(pattern(1), { caption: "One" }), await server.place(pattern(2), { caption: "Five" })];
  await server.place(pattern(3), { caption: "None" });
  await wall.open();
  await wall.button("Newest pictures").click();
  await wall.button("Popular today").click();
  await expect(wall.gallery).toContainText("No likes yet today");
  await expect(wall.button("Popular today")).toBeFocused();
  await likeFromOthers(server, one.id, 1);
  await likeFromOthers(server, five.id, 5);
  for (const [tab, list] of [["This week", "week"], ["All time", "ever"], ["Popular today", "today"]]) {
    const requested = page.waitForRequest((request) => request.url().includes(`period=${list}`));
    await wall.button(tab).click();
    await requested;
    await expect(page).toHaveURL(`/?list=popular-${list}`);
    await expect(wall.entries).toHaveText(["Five5", "One1"]);
  }
  await page.reload();
  await expect(wall.entries.first()).toHaveAccessibleName("Five 5 likes");
  await expectAccessible(page);

  await wall.entries.first().click();
  await heart(wall.fullScreen).click();
  await expect(wall.fullScreen.getByText("already has 5 likes from your network")).toBeVisible();
  await expectHeart(wall.fullScreen, false, 5);
  await page.keyboard.press("ArrowRight");
  await expectHeart(wall.fullScreen, false, 1);
  await heart(wall.fullScreen).click();
  await expectHeart(wall.fullScreen, true, 2);
  await page.keyboard.press("Escape");
  await expect(wall.entries).toHaveText(["Five5", "One2"]);
  await expect(page.locator("body > #toasts")).toBeAttached();
  await server.decide([five.id], "remove");
  await expect(wall.entries).toHaveText(["One2"]);

  await server.api("/api/admin/settings", { likes: false }, "PATCH");
  await expect(wall.gallery).toBeHidden();
  await wall.open(`/p/${one.id}?list=popular-ever`);
  await expect(wall.details).toContainText("One");
  await expect(heart(wall.details)).toHaveCount(0);
  await wall.button("Newest pictures").click();
  await expect(wall.entries).toHaveText(["None", "One"]);
  await expect(wall.button("Popular today")).toHaveCount(0);
});
