import { Panel, PASSWORD } from "../pages/panel";
import { expectAccessible } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { pattern } from "../support/pictures";

test("the printed link makes the first admin, who invites a moderator", async ({ page, server }) => {
  await expect.poll(() => server.output).toContain("/moderate/join#");
  const link = /http\S+join#\S+/.exec(server.output)![0];
  const panel = new Panel(page);
  await page.goto(link);
  await panel.enter("Ann", "short", "Make account");
  await expect(page.getByRole("alert")).toContainText("at least 8 characters");
  await expectAccessible(page);
  await panel.enter("Ann", PASSWORD, "Make account");
  await page.getByLabel("The wall's name").fill("Ours");
  await panel.button("Open the wall").click();

  await panel.open("People");
  await panel.button("Invite a moderator").click();
  const invitation = await page.locator(".new-link code").innerText();
  await expectAccessible(page);
  await panel.open("Account");
  await panel.button("Sign out").click();
  await panel.enter("Ann", "not her password", "Sign in");
  await expect(page.getByRole("alert")).toContainText("wrong");

  await page.goto(invitation);
  await panel.enter("Bob", PASSWORD, "Make account");
  await expect(panel.send).toBeVisible();
  await expect(page.getByRole("link", { name: "People" })).toHaveCount(0);
  await page.goto(invitation);
  await page.getByRole("link", { name: "I already have an account" }).click();
  await expect(panel.send).toBeVisible();
  await server.run(["account", "remove", "bob"]);
  await expect(panel.button("Sign in")).toBeVisible();
});

test("a moderator strips a link, corrects a caption and removes a picture straight from the wall", async ({ page, server, wall }) => {
  const { id, x, y } = await server.place(pattern(1), { caption: "Sunset", link: "https://pills.test/" });
  const panel = await Panel.as(page, server, "ann");
  await wall.open(`/p/${id}`);
  await expect(wall.details).toContainText("pills.test");
  await panel.button("Strip link").click();
  await panel.confirm();
  await expect(wall.details).not.toContainText("pills.test");
  await panel.button("Edit text").click();
  await expect(panel.dialog.getByLabel("Caption")).toHaveValue("Sunset");
  await panel.dialog.getByLabel("Caption").fill("Sunrise");
  await panel.button("Save").click();
  await expect(wall.details.getByRole("heading", { name: "Sunrise" })).toBeVisible();
  expect(await server.picture(id)).toMatchObject({ x, y, caption: "Sunrise" });

  await panel.button("Remove").click();
  await panel.button("Remove", panel.dialog).click();
  await expect(wall.details).toBeHidden();
  expect((await fetch(`${server.url}/api/pictures/${id}`)).status).toBe(410);
});

test("one click shows an uploader's other pictures, and a ban says first what it touches", async ({ page, request, server }) => {
  await request.get("/api/site");
  const upload = (seed: number) =>
    request.post("/api/pictures", { multipart: { file: { name: "a.png", mimeType: "image/png", buffer: pattern(seed) } } });
  for (const seed of [1, 2, 3]) await upload(seed);
  const innocent = await server.upload(pattern(4));
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.cards.first().hover();
  await panel.button("Same uploader", panel.cards.first()).click();
  await expect(panel.dialog.getByRole("listitem")).toHaveCount(3);
  await expectAccessible(page);

  await panel.dialog.getByLabel("Reject or remove all that it sent").check();
  await panel.button("Ban", panel.dialog).click();
  const question = await panel.confirm();
  expect(question).toContain("It sent 3 pictures from 1 browser.");
  await expect(panel.dialog.getByText("Rejected", { exact: true })).toHaveCount(3);
  expect((await upload(5)).status()).toBe(403);
  await page.keyboard.press("Escape");
  await panel.sendWhen("Approve 1");
  await server.placed(innocent.id);

  await panel.open("Bans and blocks");
  await panel.button("Lift").click();
  await expect(panel.button("Lift")).toHaveCount(0);
  expect((await upload(5)).status()).toBe(201);
  await expectAccessible(page);
});

test("an admin pauses uploads, clears a rectangle, undoes it, and is told of a quarantine", async ({ page, server }) => {
  const { id } = await server.place(pattern(1));
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Tools");
  await page.getByLabel("What visitors are told").fill("Back at noon");
  await panel.button("Pause uploads").click();
  await expect(page.getByRole("link", { name: "Uploads are paused: Back at noon" })).toBeVisible();
  await panel.button("Resume uploads").click();

  await panel.button("Remove").click();
  const question = await panel.confirm();
  expect(question).toContain("That rectangle has 1 picture.");
  await expect.poll(async () => (await server.picture(id)).status).toBe("removed");
  await page.getByRole("combobox", { name: "Moderator" }).selectOption("ann");
  await page.getByLabel("Since").fill("2020-01-01T00:00");
  await panel.button("Undo").click();
  await panel.confirm();
  await server.placed(id);
  await expectAccessible(page);

  await server.decide([id], "quarantine");
  await page.getByRole("link", { name: "In quarantine" }).click();
  await expect(page.locator(".item img")).toHaveCSS("filter", /blur/);
  await expectAccessible(page);
  await panel.button("Erase").click();
  await panel.confirm();
  await expect.poll(async () => (await server.picture(id)).status).toBe("erased");

  await panel.open("Dashboard");
  await expect(page.getByText("0 approved", { exact: true })).toBeVisible();
  await expect(page.getByText("1 refused", { exact: true })).toBeVisible();
  await expect(page.getByRole("slider", { name: "Average wait" })).toHaveAttribute("aria-valuetext", "Today: no reviews");
  await expectAccessible(page);
  await panel.open("Status");
  await expect(page.getByText(/^Node \d/)).toBeVisible();
  await expectAccessible(page);
});

test("a sender is banned from a picture that is down, and a block shows its picture", async ({ page, request, server }) => {
  await request.get("/api/site");
  const upload = (seed: number) =>
    request.post("/api/pictures", { multipart: { caption: "Buy pills", file: { name: "a.png", mimeType: "image/png", buffer: pattern(seed) } } });
  const { id } = (await (await upload(1)).json()) as { id: number };
  await server.decide([id], "reject", { block: true, reason: "Advertising" });
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Bans and blocks");
  const block = panel.item("Buy pills");
  await expect(block).toContainText(/token:tests.*Advertising/);
  await expect(block.locator("img")).toHaveJSProperty("naturalWidth", 64);
  await panel.button("Same uploader", block).click();
  await panel.button("Ban", panel.dialog).click();
  await panel.confirm();
  await expect(panel.dialog.getByText("Banned.")).toBeVisible();
  expect((await upload(2)).status()).toBe(403);
});

test("changing a password says beforehand and afterwards that it withdraws invitations", async ({ page, server }) => {
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("People");
  await panel.button("Invite a moderator").dblclick();
  await expect(page.locator(".new-link code")).toBeVisible();
  await panel.open("Account");
  await expect(page.getByText("withdraws the open invitations")).toBeVisible();
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill("another password");
  await panel.button("Change password").click();
  await expect(page.getByText("1 invitation was withdrawn.")).toBeVisible();
  await expectAccessible(page);
});
