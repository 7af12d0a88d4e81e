import { Panel } from "../pages/panel";
import { DESKTOP, expectAccessible, PHONE } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { Network } from "../support/network";
import { blocks, statuses } from "../support/queue";
import type { Server } from "../support/server";

/** Puts a picture on the wall, and reports it. */
async function reported(server: Server, seed: number, caption: string): Promise<number> {
  const { id } = await server.place(blocks(seed), { caption });
  await server.api(`/api/pictures/${id}/reports`, { reason: "mine", details: "<script>I drew it</script>", contact: "me@art.test" });
  return id;
}

for (const [device, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test.describe(`on a ${device}`, () => {
    test.use({ viewport, hasTouch: device === "phone" });

    test("reports arrive by themselves, a double click dismisses one, and that can be undone", async ({ page, server }) => {
      const panel = await Panel.as(page, server, "ann");
      await panel.open("Reports");
      await expect(page.getByText("No open reports")).toBeVisible();
      await reported(server, 1, "First");
      await reported(server, 2, "Second");
      await expect(page.locator(".item")).toHaveCount(2);
      await expect(page.getByText("No open reports")).toHaveCount(0);

      const [first, second] = [panel.item("First"), panel.item("Second")];
      const dismissals = await Network.before(page, "**/api/moderation/reports/*");
      dismissals.will("hold");
      await panel.button("Dismiss", first).dblclick({ delay: 100 });
      await expect(panel.button("Dismiss", first)).toHaveAttribute("aria-busy", "true");
      const place = await second.boundingBox();
      dismissals.pass();
      await expect(first).toContainText("Dismissed.");
      await expect(page.getByRole("link", { name: "Reports 1" })).toBeVisible();
      expect(await second.boundingBox()).toEqual(place);
      expect(dismissals.requests).toHaveLength(1);

      await panel.button("Undo", first).click();
      await expect(panel.button("Dismiss", first)).toBeVisible();
      await expect(page.getByRole("link", { name: "Reports 2" })).toBeVisible();
    });

    test("a removal that fails keeps its reason, and the contact outlasts the picture", async ({ page, server }) => {
      const id = await reported(server, 1, "<u>Sunset</u>");
      const panel = await Panel.as(page, server, "ann");
      await panel.open("Reports");
      await expect(page.locator(".item")).toContainText(/<u>Sunset<\/u>.*This is mine.*<script>I drew it<\/script>.*me@art\.test/);
      (await Network.before(page, "**/api/moderation/decisions")).once("fail");
      await panel.button("Remove").click();
      await panel.dialog.getByLabel("Reason").fill("Not theirs");
      await panel.dialog.getByLabel("Refuse this picture from now on").check();
      await panel.button("Remove", panel.dialog).click();
      await expect(panel.dialog.getByRole("alert")).toContainText("cannot be reached");
      await panel.button("Remove", panel.dialog).click();
      await expect(page.getByText("No open reports")).toBeVisible();
      await expect(server.upload(blocks(1))).rejects.toThrow("422");
      await panel.button("Answered").click();
      await expect(page.locator(".item")).toContainText(/Removed.*me@art\.test/);

      await panel.open("Log");
      const entry = page.getByRole("listitem").filter({ hasText: "Not theirs" });
      await panel.button("Undo", entry).click();
      await panel.confirm();
      await server.placed(id);
      await expect(page.getByRole("listitem").first()).toContainText(/Undid.*entry \d+: Removed and blocked, by ann/);
    });

    test("quarantine says who, when and why, and a double click releases one picture", async ({ page, server }) => {
      const ids = [await reported(server, 1, "First"), await reported(server, 2, "Second")];
      for (const id of ids) await server.decide([id], "quarantine");
      const panel = await Panel.as(page, server, "ann", { admin: true });
      await panel.open("Quarantine");
      await expect(panel.item("First")).toContainText(/Quarantined by token:tests.*\d{4}.*I drew it.*me@art\.test/);
      await panel.button("Release to the queue", panel.item("Second")).dblclick({ delay: 200 });
      await expect(panel.item("Second")).toContainText("Released to the queue.");
      await statuses(server, ids).toEqual(["quarantined", "pending"]);
      await panel.button("Put back as it was", panel.item("First")).click();
      await panel.confirm();
      await statuses(server, ids).toEqual(["placed", "pending"]);
    });
  });
}

test("a picture on the wall that is like a blocked one is put before a moderator", async ({ page, server }) => {
  await reported(server, 1, "Reported");
  const near = await server.place(blocks(2, 1), { caption: "Near copy" });
  await server.decide([(await server.upload(blocks(2))).id], "reject", { block: true });
  const panel = await Panel.as(page, server, "ann");
  await panel.open("Reports 2");
  await expect(panel.item("Near copy")).toBeVisible();
  await expectAccessible(page);
  await panel.button("Keep on the wall").click();
  await expect(page.getByRole("link", { name: "Reports 1" })).toBeVisible();
  await statuses(server, [near.id]).toEqual(["placed"]);
  await panel.open("Log");
  await expect(page.getByRole("listitem").first()).toContainText("Kept on the wall");
  await expectAccessible(page);
});

test("a list that cannot be fetched says so, and is fetched again", async ({ page, server }) => {
  const panel = await Panel.as(page, server, "ann");
  (await Network.before(page, "**/api/moderation/log?thumbnails=true")).once("fail");
  await panel.open("Log");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await panel.button("Try again").click();
  await expect(page.getByRole("listitem").first()).toContainText("Added a moderator");
});
