import { Panel } from "../pages/panel";
import { expectAccessible } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { queue, statuses } from "../support/queue";

test("a moderator filters the log, whose thumbnails blur or hide what may be harmful", async ({ page, server }) => {
  const [plain, blocked, erased, quarantined] = await queue(server, 4);
  await server.decide([plain, blocked, erased, quarantined], "reject", { reason: "All four" });
  await server.decide([blocked], "reject", { block: true });
  await server.decide([erased], "erase");
  await server.decide([quarantined], "quarantine");
  const panel = await Panel.as(page, server, "ann");
  await panel.open("Log");
  const entries = page.getByRole("listitem");
  const thumbnail = (id: number) => entries.filter({ hasText: "All four" }).getByRole("link", { name: `about picture ${id}` });
  await expect(thumbnail(plain).locator("img")).toHaveJSProperty("naturalWidth", 48);
  await expect(thumbnail(plain).locator("img")).toHaveCSS("filter", "none");
  await expect(thumbnail(blocked).locator("img")).toHaveCSS("filter", /blur/);
  await expect(thumbnail(erased).getByTitle("Erased")).toBeVisible();
  await expect(thumbnail(quarantined)).toHaveCount(0);

  await thumbnail(erased).click();
  await expect(entries).toHaveText([/Erased/, /All four/]);
  await page.getByLabel("Action").selectOption("Rejected");
  await expect(entries).toHaveText([/All four/]);
  await entries.getByRole("link", { name: "token:tests" }).click();
  await expect(page).toHaveURL(`/moderate/log?person=token%3Atests&action=reject&picture=${erased}`);
  await page.reload();
  await expect(entries).toHaveText([/All four/]);
  await expect(page.getByLabel("Person")).toHaveValue("token:tests");
  await expect(page.getByLabel("Action")).toHaveValue("reject");
  await expectAccessible(page);

  await page.getByLabel("Picture number").fill("#999");
  await page.keyboard.press("Enter");
  await expect(page.getByText("No entries match these filters.")).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel("Picture number")).toHaveValue(String(erased));
  await page.getByRole("link", { name: "Clear filters" }).click();
  await expect(entries.first()).toContainText("Added a moderator");
  await expect(page.getByLabel("Person")).toHaveValue("");
});

test.describe("on a private wall", () => {
  test.use({ serve: { flags: ["--kind", "event"] } });

  test("a reset link sets a password once, and says beforehand when it no longer works", async ({ browser, page, server }) => {
    await server.run(["account", "add", "Bob"], "a forgotten password\n");
    const admin = await Panel.as(page, server, "ann", { admin: true });
    await admin.open("People");
    const shownLink = page.locator(".new-link code");
    await admin.button("Reset password").click();
    const older = await shownLink.innerText();
    await admin.button("Reset password").click();
    await expect(shownLink).not.toHaveText(older);
    const link = await shownLink.innerText();

    const bob = new Panel(await browser.newPage({ locale: "en-GB" }));
    const ended = bob.page.getByText("This link has expired or has been used.");
    await bob.page.goto(older);
    await expect(ended).toBeVisible();
    await expect(bob.page.getByLabel("New password")).toHaveCount(0);
    await bob.page.goto(link);
    await expect(bob.page.getByText("8 characters for Bob.")).toBeVisible();
    await expectAccessible(bob.page);
    await bob.page.getByLabel("New password").fill("a remembered password");
    await bob.button("Set password").click();
    await expect(bob.page.getByRole("heading", { name: "Latest" })).toBeVisible();
    await bob.page.goto(link);
    await expect(ended).toBeVisible();
    await bob.page.close();
  });
});

test.describe("west of Greenwich", () => {
  test.use({ timezoneId: "America/Los_Angeles" });

  test("the dashboard totals a period, and reads out any UTC day by keyboard or pointer", async ({ page, server }) => {
    const first = Date.UTC(2026, 0, 1) / 1000;
    const days = Array.from({ length: 90 }, (_, n) => ({ day: first + n * 86_400, visits: n, contributions: 0, reviews: 2, mean_wait: 600 }));
    await page.route("**/api/moderation/statistics", (route) => route.fulfill({ json: days }));
    const panel = await Panel.as(page, server, "ann");
    await panel.open("Dashboard");
    const totals = page.locator(".daily-chart > strong");
    await expect(totals).toHaveText(["2,235", "0", "10 min"]);
    await panel.button("7 days").click();
    await expect(totals).toHaveText(["602", "0", "10 min"]);
    await expect(page.getByRole("slider", { name: "Contributions" })).toHaveText("Nothing in this period");

    const visits = page.getByRole("slider", { name: "Visits" });
    await visits.press("ArrowLeft");
    await expect(visits).toHaveAttribute("aria-valuetext", "30 Mar 2026: 88");
    await visits.hover({ position: { x: 2, y: 20 } });
    await expect(page.getByText("25 Mar 2026: 83")).toBeVisible();
  });
});

test("a flagged word puts its picture first, and keeps it from being approved with the rest", async ({ page, server }) => {
  const ids = await queue(server, 3, (n) => ({ caption: n === 2 ? "The best CASINO" : "A garden" }));
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Settings");
  await page.getByLabel("Words to flag").fill("pills.test\ncasino");
  await panel.button("Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  await panel.open("Review");
  await expect(panel.cards.first().locator(".tag")).toHaveText("“casino”");
  await expect(page.locator(".pane .cause")).toContainText("contains “casino”");
  await panel.sendWhen("Approve 2");
  await statuses(server, ids).toEqual(["placed", "placed", "pending"]);
  await expect(panel.cards).toHaveCount(1);
  await page.keyboard.press("a");
  await panel.sendWhen("Approve 1");
  await server.placed(ids[2]);
});
