import { Panel } from "../pages/panel";
import { expectAccessible, PHONE } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { Network } from "../support/network";
import { blocks, queue, statuses } from "../support/queue";

test.use({ serve: { flags: ["--kind", "event"] } });

test("pictures that are already on the wall are approved, rejected and undone on a sheet", async ({ page, server }) => {
  const ids = await queue(server, 4);
  await statuses(server, ids).toEqual(ids.map(() => "placed"));
  const states = () => Promise.all(ids.map((id) => server.picture(id)));
  const panel = await Panel.as(page, server, "ann");
  await expect(panel.cards.locator(".on-wall")).toHaveText(ids.map(() => "Already on the wall"));
  await expect(panel.cards.locator(".tag")).toHaveCount(0);
  await expect(page.locator(".standing")).toContainText("4 waiting");

  // Somebody else approves two. This moderator's rejection of one of them still counts.
  await panel.card(ids[0]).click();
  await panel.card(ids[1]).click();
  await server.decide([ids[1], ids[2]], "approve");
  await expect(panel.card(ids[2])).toContainText("Gone");
  await panel.sendWhen("Approve 1, reject 2");
  await expect(panel.news).toHaveText("Approved 1, rejected 2.");
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
  expect(await states()).toMatchObject([{ status: "removed" }, { status: "removed" }, { status: "placed" }, { status: "placed" }]);

  await page.keyboard.press("u");
  await expect(panel.news).toHaveText("Undone for 3 pictures.");
  await expect(page.locator(".standing")).toContainText("2 waiting");
  await expect(panel.card(ids[3])).toContainText("Already on the wall");
  await expect(panel.card(ids[0]).locator(".tag")).toHaveText("Reject");
  const unreviewed = { status: "placed", reviewed: false };
  expect(await states()).toMatchObject([unreviewed, { status: "placed" }, { status: "placed" }, unreviewed]);
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test("the panel opens on the newest photos, and two taps remove one", async ({ page, server }) => {
    const panel = await Panel.as(page, server, "ann");
    await page.goto("/moderate");
    await expect(page.getByText("No photos yet")).toBeVisible();
    const ids = await queue(server, 25);
    await statuses(server, ids).toEqual(ids.map(() => "placed"));
    const { id } = await server.placed((await server.upload(blocks(99), { author: "Uncle Bob" })).id);
    const photos = page.locator(".latest button");
    await expect(photos.first()).toContainText("Uncle Bob");
    await expect(photos).toHaveCount(24);

    // Neither an arrival between the two taps nor a failed request changes what is removed.
    const decisions = await Network.before(page, "**/api/moderation/decisions");
    decisions.once("fail");
    await photos.first().tap();
    await server.upload(blocks(100), { author: "Aunt May" });
    await expect(photos.first()).toContainText("Aunt May");
    await panel.button("Remove from the wall").tap();
    const bar = page.locator(".takedown");
    await expect(bar).toContainText("Removed.");
    await expect(photos.filter({ hasText: "Uncle Bob" })).toHaveCount(0);
    expect(await server.picture(id)).toMatchObject({ status: "removed" });

    await panel.button("Undo").tap();
    await expect(bar).toContainText("Undone.");
    await expect(photos.nth(1)).toContainText("Uncle Bob");
    await panel.button("Show more").tap();
    await expect(photos).toHaveCount(27);
    await photos.last().tap();
    await expectAccessible(page);
  });
});

test("the photo on the projector comes first in the panel, however many have arrived since", async ({ page, server }) => {
  await Panel.as(page, server, "ann");
  const screen = await page.context().newPage();
  await Promise.all([screen.waitForRequest(/order=oldest/), screen.goto("/display")]);
  // With its clock stopped, the projector stays on the first photo.
  await screen.evaluate(() => void (performance.now = () => 0));
  await server.placed((await server.upload(blocks(99), { author: "Uncle Bob" })).id);
  await expect(screen.getByText("Uncle Bob")).toBeVisible();
  await queue(server, 3);

  await page.goto("/moderate");
  await expect(page.locator(".latest:not(.projected) button")).toHaveCount(4);
  await page.locator(".projected button").filter({ hasText: "Uncle Bob" }).click();
  await page.getByRole("button", { name: "Remove from the wall" }).click();
  await expect(screen.getByText("Uncle Bob")).toBeHidden();
});
