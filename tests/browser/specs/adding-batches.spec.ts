import type { Page } from "@playwright/test";

import { change, CHART, CropperPage, pause, statuses } from "../pages/cropper";
import { GuestPage } from "../pages/guest";
import { expect, test as base } from "../support/fixtures";
import { flat } from "../support/pictures";
import type { Server } from "../support/server";

const [red, green, blue] = [CHART.red, CHART.green, CHART.blue].map((colour) => flat(colour));

const FLOWS = {
  "the cropper": { Page: CropperPage, enter: (page: Page) => Promise.resolve(new CropperPage(page)), arrived: "pending", tiles: 1 },
  "the guest's page": { Page: GuestPage, enter: (page: Page, server: Server) => GuestPage.invited(page, server), arrived: "placed", tiles: 16 },
};

async function captions(server: Server, count: number): Promise<unknown[]> {
  return Promise.all(Array.from({ length: count }, async (_, index) => (await server.picture(index + 1)).caption));
}

for (const [name, flow] of Object.entries(FLOWS)) {
  const test = base.extend<{ add: CropperPage }>({ add: async ({ page, server }, use) => use(await flow.enter(page, server)) });
  const expectArrived = (server: Server, count: number) => expect.poll(() => statuses(server)).toEqual(Array(count).fill(flow.arrived));

  test.describe(`on ${name}`, () => {
    test("Enter goes to the next caption and sends nothing, and a removal can be undone", async ({ add, page, server }) => {
      await add.startBatch(red, green, blue);
      const posts = add.countPosts("/api/pictures");
      await page.locator("input[name=author]").fill("Ann");
      await page.keyboard.press("Enter");
      await add.thumbnails.first().click();
      for (const [index, caption] of ["Red", "Green", "Blue"].entries()) {
        await expect(page.getByText(`${index + 1} of 3`)).toBeVisible();
        await add.field("Caption").fill(caption);
        await page.keyboard.press("Enter");
      }
      await add.remove(1);
      await expect(add.thumbnails).toHaveCount(2);
      await add.button("Undo").click();
      await expect(add.thumbnails).toHaveCount(3);
      await add.ready();
      expect(posts()).toBe(0);

      await add.sendButton.click();
      await add.expectSent(3);
      expect(await captions(server, 3)).toEqual(["Red", "Green", "Blue"]);
      expect(await server.picture(3)).toMatchObject({ author: "Ann" });
    });

    test("a picture that arrived without a reply stays, whether it is then edited or removed", async ({ add, page, server }) => {
      await add.startBatch(red);
      await add.sendAndLoseReply();
      await add.setCaption(0, "Second thoughts");
      await add.sendButton.click();
      await expect(page.getByText("had already arrived before you changed it")).toBeVisible();
      await expectArrived(server, 1);

      await add.ready();
      await add.sendAndLoseReply();
      await add.remove(0);
      await expect(page.getByText("A picture that you removed had already arrived")).toBeVisible();
      await page.goto("/mine");
      await expect(page.getByRole("article")).toHaveText([/Second thoughts/, /Picture 1/]);
      // The second is flagged as a duplicate, so it waits for a moderator on any wall.
      expect(await statuses(server)).toEqual([flow.arrived, "pending"]);
    });

    test("two tabs edit one draft, which is sent once with the edits of both", async ({ add, context, server }) => {
      await add.startBatch(red, green);
      const other = new flow.Page(await context.newPage());
      await other.page.goto("/add");
      await other.ready();
      await other.setCaption(0, "From the second tab");
      await other.page.locator("input[name=author]").fill("Ann");
      await expect(add.page.locator("input[name=author]")).toHaveValue("Ann");
      await add.setCaption(1, "From the first tab");
      await add.ready();
      await add.sendButton.click();
      await expect(other.thumbnails).toHaveCount(0);
      await expectArrived(server, 2);
      expect(await captions(server, 2)).toEqual(["From the second tab", "From the first tab"]);
    });

    test("a broken network is retried, also after a reload, and My pictures follows the batch", async ({ add, page, server }) => {
      await add.startBatch(red, green, blue);
      const reconnect = await add.cut("/api/pictures", 1);
      await add.sendButton.click();
      await expect(add.waiting).toContainText("Sending continues by itself");
      await page.reload();
      await expect(page.getByText("Sending 2 of 3")).toBeVisible();
      await page.getByRole("banner").getByRole("link", { name: "My pictures" }).click();
      await expect(page.getByRole("article")).toHaveCount(1);
      await expect(page.getByText("Sending 2 of 3")).toBeVisible();
      await reconnect();
      await expect(page.getByRole("article")).toHaveCount(3);
      await expectArrived(server, 3);
    });

    test("a pause and a rate limit are waited out, and leave no message behind", async ({ add, page, server }) => {
      await change(server, { browser_burst: 1, browser_hourly: 3600 });
      await add.startBatch(red, green, blue);
      const refusal = { status: 429, headers: { "retry-after": "3000" }, json: { code: "rate_limited", message: "Too many." } };
      await page.route("**/api/pictures", (route) => route.fulfill(refusal), { times: 1 });
      await add.sendButton.click();
      await expect(add.waiting).toContainText(/continues by itself in \d\d:\d\d/);

      const release = await add.hold("/api/pictures");
      await add.button("Try now").click();
      await pause(server, "Speeches");
      release();
      await expect(page.locator("main")).toContainText(/paused.*Speeches.*continues by itself when the pause ends/);
      await pause(server, null);
      await add.expectSent(3);
      await expect(page.getByText(/paused/i).filter({ visible: true })).toHaveCount(0);
      await expectArrived(server, 3);
    });

    test("a wall without room for the batch says so before Send", async ({ add, page, server }) => {
      await change(server, { capacity: 2 * flow.tiles });
      await add.startBatch(red, green, blue);
      await expect(page.getByText(/only 2 (more pictures|free tiles)/)).toBeVisible();
      await add.remove(0);
      await expect(page.getByText(/only 2/)).toBeHidden();
    });
  });
}
