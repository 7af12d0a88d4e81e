// The panel asks before it publishes or destroys, hides no report, and claims only what happened.

import type { APIRequestContext } from "@playwright/test";

import { Panel, PASSWORD } from "../pages/panel";
import { expectAccessible } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { Network } from "../support/network";
import { blocks, statuses } from "../support/queue";

async function uploadAsVisitor(request: APIRequestContext, seed: number): Promise<void> {
  await request.get("/api/site");
  await request.post("/api/pictures", { multipart: { file: { name: "a.png", mimeType: "image/png", buffer: blocks(seed) } } });
}

test("undoing a quarantine, lifting an erased picture's block and making an admin each ask first", async ({ page, server }) => {
  const { id } = await server.place(blocks(1));
  await server.decide([id], "quarantine");
  await server.run(["account", "add", "bob"], `${PASSWORD}\n`);
  const panel = await Panel.as(page, server, "ann", { admin: true });
  const decline = async (question: string) => {
    await expect(panel.dialog).toContainText(question);
    await panel.button("Cancel", panel.dialog).click();
  };

  await panel.open("Log");
  await panel.button("Undo", page.getByRole("listitem").filter({ hasText: "Quarantined" })).click();
  await decline("Undo this quarantine?");
  await statuses(server, [id]).toEqual(["quarantined"]);

  await server.decide([id], "erase");
  await panel.open("Bans and blocks");
  await panel.button("Lift").click();
  await decline("cannot be blocked again");
  await expect(server.upload(blocks(1))).rejects.toThrow("422");

  await panel.open("People");
  await panel.button("Make admin").click();
  await decline("Make bob an admin?");
  await expect(panel.button("Make admin")).toBeVisible();
});

test("the log's gallery blocks and quarantines, and erasing a quarantined picture erases its copies", async ({ page, server }) => {
  const ids = [];
  for (const file of [blocks(1), blocks(1), blocks(2)]) ids.push((await server.upload(file)).id);
  await server.decide(ids, "reject");
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Log");
  await panel.button("3 pictures").click();
  await panel.button("Block", panel.item(`#${ids[2]}`)).click();
  await expect(page.getByText("Blocked.", { exact: true })).toBeVisible();
  await expect(server.upload(blocks(2))).rejects.toThrow("422");
  await panel.button("Quarantine", panel.item(`#${ids[0]}`)).click();
  await statuses(server, ids).toEqual(["quarantined", "quarantined", "rejected"]);
  await expectAccessible(page);

  await panel.button("Erase", panel.item(`#${ids[0]}`)).click();
  expect(await panel.confirm()).toContain("its 1 exact copy");
  await statuses(server, ids).toEqual(["erased", "erased", "rejected"]);
});

test("Answered shows each of a picture's cases, and all of their reports", async ({ page, browser, server }) => {
  const { id } = await server.place(blocks(1));
  await server.api(`/api/pictures/${id}/reports`, { reason: "spam", details: "The dismissed one" });
  await server.api(`/api/moderation/reports/${id}`, undefined, "DELETE");
  for (let visitor = 0; visitor < 3; visitor++) {
    const { request } = await browser.newContext({ baseURL: server.url });
    await request.get("/api/site");
    for (let n = 0; n < 8; n++) await request.post(`/api/pictures/${id}/reports`, { data: { reason: "spam" } });
  }
  await server.decide([id], "remove");
  const panel = await Panel.as(page, server, "ann");
  await panel.open("Reports");
  await panel.button("Answered").click();
  await expect(page.locator(".item h2")).toHaveText(["24 reports", "1 report"]);
  await panel.button("Show all 24 reports").click();
  await expect(panel.dialog.getByRole("listitem")).toHaveCount(24);
  await expectAccessible(page);
});

test("a ban's message is about what was banned, and an undo says that a block still stands", async ({ page, request, server }) => {
  await uploadAsVisitor(request, 1);
  await server.decide([(await server.upload(blocks(2))).id], "reject", { block: true });
  const panel = await Panel.as(page, server, "ann");
  await expect(panel.cards).toHaveCount(1);
  await page.keyboard.press("o");
  await panel.button("Ban", panel.dialog).click();
  await panel.confirm();
  await expect(page.getByText("This browser is banned.")).toBeVisible();
  await page.getByLabel("Sent from").selectOption("The same address");
  await expect(page.getByText("banned.")).toHaveCount(0);
  await page.keyboard.press("Escape");

  await panel.open("Log");
  await panel.button("Undo").click();
  await panel.confirm();
  await expect(page.getByText("Undone. 1 picture is still blocked")).toBeVisible();
});

test("a rollback shows its progress, and lists what it cannot undo with a way to fix each", async ({ page, server }) => {
  await server.demo(1500);
  await server.api("/api/moderation/clearances", { area: { x: 0, y: 0, width: 100, height: 100 } });
  const { id } = await server.place(blocks(1));
  await server.correct(id, { link: "https://spam.test/" });
  await server.api("/api/moderation/pause", { message: "Go elsewhere" }, "PUT");
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Tools");
  await page.getByRole("combobox", { name: "Moderator" }).selectOption("token:tests");
  await page.getByLabel("Since").fill("2020-01-01T00:00");
  const entry = (text: string) => page.getByRole("listitem").filter({ hasText: text });

  await panel.button("1 picture", entry("Corrected text")).click();
  await panel.button("Edit text").click();
  await page.getByLabel("Link").fill("");
  await panel.button("Save").click();
  // Escape would close this dialog, and not the list below it, until the reply has arrived.
  await expect(page.getByRole("dialog", { name: "Edit text" })).toBeHidden();
  expect(await server.picture(id)).toMatchObject({ link: null });
  await page.keyboard.press("Escape");
  await panel.button("Resume uploads", entry("Go elsewhere")).click();
  await expect(panel.button("Pause uploads")).toBeVisible();

  const polls = await Network.before(page, "**/api/moderation/operations/*");
  polls.will("hold");
  await panel.button("Undo").click();
  await panel.confirm();
  await expect(page.getByRole("progressbar", { name: /pictures? changed so far/ })).toBeVisible();
  polls.pass();
  await expect(entry("Undo the work of token:tests")).toContainText(/Done\. [\d,]+ pictures changed/);
  expect(await server.api("/api/moderation/overview")).toMatchObject({ pending: 1 });
  await expectAccessible(page);
});
