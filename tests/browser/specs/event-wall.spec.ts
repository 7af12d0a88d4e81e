import path from "node:path";

import type { Page } from "@playwright/test";

import { PASSWORD } from "../pages/panel";
import { expectAccessible, PHONE } from "../support/accessibility";
import { withFiles } from "../support/files";
import { expect, test } from "../support/fixtures";
import { pattern, stripes } from "../support/pictures";
import type { Fields, Server } from "../support/server";

test.use({ serve: { flags: ["--kind", "event", "--public-url", "https://wall.test"] } });

const linkOf = async (server: Server, method = "GET") => (await server.api<{ link: string }>("/api/admin/access", undefined, method)).link;

/** Opens the access link at the test server's own address. */
const enter = async (page: Page, server: Server, query = "") => page.goto(new URL(await linkOf(server)).pathname + query);

const send = async (server: Server, file: Buffer, fields?: Fields) => server.placed((await server.upload(file, fields)).id);

const asImage = (svg: string) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

/** Gives the page a share sheet, which notes what it is given in `data-shared`. */
const addShareSheet = (page: Page) =>
  page.addInitScript(() => {
    navigator.canShare = () => true;
    navigator.share = (data) => {
      if (document.body.dataset.shared === "refuse") return Promise.reject(new DOMException("", "NotAllowedError"));
      document.body.dataset.shared = JSON.stringify({ ...data, files: data?.files?.map((file) => `${file.name} ${file.type}`) });
      return Promise.resolve();
    };
  });

test("a guest invites others with the access link, and shares a photo without it", async ({ page, server, wall }) => {
  await page.setViewportSize(PHONE);
  await addShareSheet(page);
  const { id } = await send(server, pattern(1, 6, 4));
  await enter(page, server);
  await wall.view();
  await expect(page.locator(".tally")).toHaveText("1 photo");
  await wall.button("Invite").click();
  await expect(page.getByRole("img", { name: "A QR code" })).not.toHaveJSProperty("naturalWidth", 0);
  await wall.button("Share link").click();
  const shared = async () => JSON.parse((await page.locator("body").getAttribute("data-shared")) ?? "{}") as unknown;
  await expect.poll(shared).toMatchObject({ url: await linkOf(server) });
  await expectAccessible(page);

  await page.setViewportSize(PHONE);
  await wall.open(`/p/${id}`);
  await wall.expectUncovered();
  await wall.button("Share").click();
  await expect.poll(shared).toEqual({ files: [expect.stringMatching(/^picture-1\.\w+ image\//)] });
  await expect(wall.button("Copy link")).toHaveCount(0);
  await page.evaluate(() => (document.body.dataset.shared = "refuse"));
  const [download] = await Promise.all([page.waitForEvent("download"), wall.button("Share").click()]);
  expect(download.suggestedFilename()).toMatch(/^picture-1\./);
});

test("replacing the link closes a guest's wall and projector, but not My pictures or the host's projector", async ({ browser, context, page, server }) => {
  await send(server, pattern(1));
  const [projector, mine, host] = [await context.newPage(), await context.newPage(), await browser.newPage({ baseURL: server.url })];
  await enter(page, server);
  await enter(projector, server, "?to=display");
  await mine.goto("/mine");
  await mine.evaluate(() => (document.body.dataset.kept = ""));
  await server.run(["account", "add", "ann"], PASSWORD);
  await host.request.post("/api/session", { data: { name: "ann", password: PASSWORD }, headers: { origin: server.url } });
  await host.goto("/display");
  const currentCode = async () => asImage(await (await host.request.get("/qr.svg")).text());
  const before = await currentCode();
  for (const screen of [projector, host]) await expect(screen.locator(".qr img")).toHaveAttribute("src", before);
  await expect(mine.getByRole("button", { name: "Invite" })).toBeVisible();

  await linkOf(server, "POST");
  for (const screen of [page, projector]) await expect(screen.locator("main.locked")).toBeVisible();
  expect(await currentCode()).not.toBe(before);
  await expect(host.locator(".qr img")).toHaveAttribute("src", await currentCode());
  await expect(mine.getByRole("button", { name: "Invite" })).toHaveCount(0);
  await expect(mine.locator("body")).toHaveAttribute("data-kept");
  await host.close();
});

test("a page that is still served after the wall was locked is reloaded only once", async ({ page, server, wall }) => {
  await enter(page, server);
  await wall.view();
  let loads = 0;
  page.on("load", () => loads++);
  // The reloaded page stays young, however slow the machine is.
  await page.addInitScript(() => void (performance.now = () => 0));
  const site = await server.api<object>("/api/site");
  await page.route("**/api/site", (route) => route.fulfill({ json: { ...site, locked: true } }));
  await expect.poll(() => loads).toBe(1);
  await expect(page.getByText("This wall is private")).toBeVisible();
  await expect(wall.canvas).toHaveCount(0);
  await page.waitForResponse("**/api/site");
  expect(loads).toBe(1);
});

test("the downloads setting decides what a guest and an export offer", async ({ page, server, wall }) => {
  const { id } = await send(server, stripes(2400, 600));
  await server.decide([id], "approve");
  const [one, all] = [page.getByRole("link", { name: "Download", exact: true }), page.getByRole("link", { name: "Download all" })];
  const allow = (downloads: string) => server.api("/api/admin/settings", { downloads }, "PATCH");
  const exportTo = (folder: string) => server.run(["export", path.join(server.folder, folder), "--even-if-private"]);
  await exportTo("all");
  await enter(page, server);
  await wall.button("Newest photos").click();
  const [download] = await Promise.all([page.waitForEvent("download"), all.click()]);
  expect(await download.failure()).toBeNull();
  await allow("single");
  await expect(all).toHaveCount(0);
  await wall.entries.first().click();
  await expect(one).toBeVisible();
  await allow("none");
  await expect(one).toHaveCount(0);

  await exportTo("none");
  await page.setViewportSize({ width: 2400, height: 700 });
  await withFiles(server.folder, async (origin) => {
    for (const address of [`/p/${id}?full=1`, `${origin}/none/#p/${id}&full=1`]) {
      await page.goto(address);
      await expect(page.locator(".slide.current > :last-of-type img")).toHaveJSProperty("naturalWidth", 1200);
      await expect(one).toHaveCount(0);
    }
    await page.goto(`${origin}/all/#list=newest`);
    await expect(wall.entries).toHaveCount(1);
    await expect(all.or(wall.button("Invite"))).toHaveCount(0);
  });
});
