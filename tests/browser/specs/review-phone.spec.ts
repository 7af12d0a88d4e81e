import { Panel } from "../pages/panel";
import { expectAccessible, PHONE } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { queue, statuses } from "../support/queue";

const SIZES = { upright: PHONE, "on its side": { width: 667, height: 320 } };

for (const [held, viewport] of Object.entries(SIZES)) {
  test.describe(`a phone ${held}`, () => {
    test.use({ viewport, hasTouch: true, isMobile: true });

    test("a button sets what it says, whatever the tap before it did", async ({ page, server }) => {
      const ids = await queue(server, 5);
      const panel = await Panel.as(page, server, "ann");
      for (const [index, button] of ["Reject", "Block", "Approve", "Skip"].entries()) {
        await panel.card(ids[index]).tap();
        await panel.command(button);
        await panel.command(button);
        await expect(panel.card(ids[index]).locator(".tag")).toHaveText(button);
      }
      // Going back to a marked picture only chooses it.
      await panel.card(ids[0]).tap();
      await panel.pressSendWhen("Approve 2, reject 2");
      await statuses(server, ids).toEqual(["rejected", "rejected", "placed", "pending", "placed"]);
    });

    test("the sheet has room, every button fits a thumb, and only what was on screen is approved", async ({ page, server }) => {
      const ids = await queue(server, 40);
      await page.route(`**/api/pictures/${ids[1]}/image?*`, (route) => route.abort());
      const panel = await Panel.as(page, server, "ann");
      await expect(panel.cards).toHaveCount(40);
      for (const control of await page.locator(".pane :is(button, input):visible").all()) {
        await expect(control).toBeInViewport({ ratio: 1 });
        const { width, height } = (await control.boundingBox())!;
        expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
      }
      const whole = await panel.cards.evaluateAll((cards) => {
        const { bottom } = document.querySelector(".sheet")!.getBoundingClientRect();
        return cards.filter((card) => card.getBoundingClientRect().bottom - 2 <= bottom).length;
      });
      expect(whole).toBeGreaterThanOrEqual(12);
      expect(whole).toBeLessThan(30);
      await panel.pressSendWhen(`Approve ${whole - 1}`);
      await statuses(server, [0, 1, whole - 1, whole].map((n) => ids[n])).toEqual(["placed", "pending", "placed", "pending"]);
    });

    test("More enlarges the picture, and leads to its text", async ({ page, server }) => {
      const [id] = await queue(server, 1, () => ({ caption: "Teh sea", link: "https://ann.test/the/whole/link" }));
      const panel = await Panel.as(page, server, "ann");
      await expect(panel.cards).toHaveCount(1);
      await panel.command("More");
      await expect(panel.dialog).toContainText("https://ann.test/the/whole/link");
      await panel.button("Edit text", panel.dialog).tap();
      await panel.dialog.getByLabel("Caption").fill("The sea");
      // Save comes up under the finger, where a tap this soon would be the second half of a double tap.
      await page.keyboard.press("Enter");
      await expect(panel.card(id)).toContainText("The sea");
      await expectAccessible(page);
    });
  });
}
