import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import type { AddressInfo } from "node:net";

import { Panel } from "../pages/panel";
import { DESKTOP, PHONE } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { Network } from "../support/network";
import { blocks, queue, statuses } from "../support/queue";

const DECISIONS = "**/api/moderation/decisions";

for (const [device, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test.describe(`on a ${device}`, () => {
    test.use({ viewport, hasTouch: device === "phone" });

    test("a slow sheet is not shown as done, and a quarantine does not wait behind it", async ({ page, server }) => {
      const sent = await queue(server, 2);
      const panel = await Panel.as(page, server, "ann");
      const decisions = await Network.before(page, DECISIONS);
      decisions.will("hold", "approve");
      await panel.pressSendWhen("Approve 2");
      const { id } = await server.upload(blocks(9));
      await expect.poll(() => panel.ids()).toEqual([id]);
      await panel.command("Quarantine");
      await statuses(server, [...sent, id]).toEqual(["pending", "pending", "quarantined"]);
      await expect(panel.news).toHaveText("Sending 2…");
      decisions.pass();
      await expect(panel.news).toHaveText("Approved 2.");
    });

    test("a quarantine that fails stays hidden, holds back approvals, and goes on after a reload", async ({ page, server }) => {
      const ids = [];
      for (const seed of [0, 0, 1]) ids.push((await server.upload(blocks(seed))).id);
      const panel = await Panel.as(page, server, "ann");
      const decisions = await Network.before(page, DECISIONS);
      decisions.will("fail", "quarantine");
      await expect(panel.cards).toHaveCount(3);
      await panel.command("Quarantine");
      await expect(page.getByRole("alert")).toContainText("A quarantine is not confirmed yet");
      await expect(panel.card(ids[0])).toContainText("Sending…");
      await panel.pressSendWhen("Approve 2");

      await page.reload();
      await expect.poll(() => panel.ids()).toEqual(ids.slice(1));
      await expect(page.getByRole("alert")).toContainText("A quarantine is not confirmed yet");
      await panel.pressSendWhen("Approve 2");
      await expect(panel.news).toHaveText("Sending 2…");
      expect(decisions.requests.filter(({ action }) => action === "approve")).toEqual([]);
      decisions.pass();
      await statuses(server, ids).toEqual(["quarantined", "quarantined", "placed"]);
      await expect(page.getByRole("alert")).toHaveCount(0);
    });

    test("a rejection that fails is sent again with its reason, and an approval comes back", async ({ page, server }) => {
      const ids = await queue(server, 2);
      const panel = await Panel.as(page, server, "ann");
      const decisions = await Network.before(page, DECISIONS);
      decisions.will("fail");
      await panel.card(ids[0]).click();
      await panel.reason.fill("Too dark");
      await panel.pressSendWhen("Approve 1, reject 1");
      await expect(page.getByRole("alert")).toContainText("Your reason is kept: “Too dark”");

      decisions.will("fail", "approve");
      await expect(page.getByRole("alert")).toContainText("1 picture was not confirmed, so you will be shown it again");
      await expect(panel.news).toHaveText("Approved 0, rejected 1.");
      expect(await server.picture(ids[0])).toMatchObject({ status: "rejected", reason: "Too dark" });
      decisions.pass();
      await panel.pressSendWhen("Approve 1");
      await statuses(server, ids).toEqual(["rejected", "placed"]);
    });

    test("a decision whose answer is lost is made once", async ({ page, server }) => {
      const [id] = await queue(server, 1);
      const panel = await Panel.as(page, server, "ann");
      const decisions = await Network.before(page, DECISIONS);
      decisions.once("lose answer");
      await panel.card(id).click();
      await panel.pressSendWhen("Approve 0, reject 1");
      await expect(panel.news).toHaveText("Approved 0, rejected 1.");
      expect(decisions.requests).toHaveLength(2);
      const log = await server.api<{ kind: string }[]>("/api/moderation/log");
      expect(log.filter(({ kind }) => kind === "reject")).toHaveLength(1);
    });

    test("a doubled press sends one sheet and undoes one, and a failed undo can be tried again", async ({ page, server }) => {
      const [first] = await queue(server, 1);
      const panel = await Panel.as(page, server, "ann");
      await panel.pressSendWhen("Approve 1");
      await server.placed(first);
      const { id: second } = await server.upload(blocks(9));
      await expect(panel.send).toContainText("Approve 1");
      await panel.send.dblclick();
      await server.placed(second);
      await expect(panel.news).toHaveText("Approved 1.");

      const reverts = await Network.before(page, "**/api/moderation/reverts");
      reverts.once("fail");
      await panel.command("Undo");
      await expect(page.getByRole("alert")).toContainText("Not undone");
      await page.locator(".pane .undo").dblclick({ delay: 100 });
      await expect.poll(() => panel.ids()).toEqual([second]);
      await statuses(server, [first, second]).toEqual(["placed", "pending"]);
      expect(reverts.requests).toHaveLength(2);
    });

    test("a thumbnail that fails is fetched again", async ({ page, server }) => {
      await queue(server, 2);
      const images = await Network.before(page, "**/api/pictures/*/image?*");
      images.will("fail");
      const panel = await Panel.as(page, server, "ann");
      await expect.poll(() => images.requests.length).toBeGreaterThanOrEqual(2);
      await expect(panel.send).toContainText("Approve 0");
      images.pass();
      await expect(panel.send).toContainText("Approve 2");
    });
  });
}

test("a request that is never answered is given up and sent again, and undo cancels what waits for it", async ({ page, server }) => {
  const ids = await queue(server, 2);
  const panel = await Panel.as(page, server, "ann");
  const decisions = await Network.before(page, DECISIONS);
  decisions.once("hold");
  await expect(panel.cards).toHaveCount(2);
  await page.keyboard.press("q");
  await panel.sendWhen("Approve 1");
  await page.keyboard.press("u");
  await expect.poll(() => panel.ids()).toEqual([ids[1]]);
  await statuses(server, ids).toEqual(["quarantined", "pending"]);
  expect(decisions.requests.map(({ action }) => action)).toEqual(["quarantine", "quarantine"]);
});

test("a picture that has changed while its approval was on the way is reported", async ({ page, server }) => {
  const ids = await queue(server, 2);
  const panel = await Panel.as(page, server, "ann");
  const decisions = await Network.before(page, DECISIONS);
  decisions.will("hold");
  await panel.sendWhen("Approve 2");
  await server.decide([ids[0]], "reject");
  decisions.pass();
  await expect(panel.news).toHaveText("Approved 1. 1 picture was left alone, since its status had changed meanwhile.");
  await statuses(server, ids).toEqual(["rejected", "placed"]);
});

test("a quarantine does not wait behind thumbnails", async ({ page, server }) => {
  const ids = await queue(server, 12);
  // Requests that Playwright holds take no connection, so this proxy holds the images instead.
  const held: (() => void)[] = [];
  let isHolding = true;
  const proxy = createServer((request, reply) => {
    const forward = () => {
      const { method, headers } = request;
      const upstream = httpRequest(server.url + request.url, { method, headers }, (answer) => answer.pipe(reply.writeHead(answer.statusCode!, answer.headers)));
      request.pipe(upstream.on("error", () => reply.destroy()));
    };
    if (isHolding && request.url!.includes("/image?")) held.push(forward);
    else forward();
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  try {
    const panel = await Panel.as(page, server, "ann");
    await page.goto(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}/moderate`);
    await expect(panel.cards).toHaveCount(12);
    await expect.poll(() => held.length).toBeGreaterThanOrEqual(4);
    expect(await page.locator(".whole img[src]").count()).toBeLessThanOrEqual(4);
    await page.keyboard.press("q");
    await expect(panel.card(ids[0])).toContainText("Quarantined");
    isHolding = false;
    for (const forward of held) forward();
    await expect(panel.send).toContainText("Approve 11");
  } finally {
    await page.goto("about:blank");
    proxy.close().closeAllConnections();
  }
});
