import { Projector } from "../pages/projector";
import { expect, test } from "../support/fixtures";
import { pattern } from "../support/pictures";

const WRONG = { caption: "Wrong caption", author: "Wrong author", link: "https://wrong.example/" };

test("stripped text leaves the open details and the page's title", async ({ page, server, wall }) => {
  const { id } = await server.place(pattern(1), WRONG);
  await wall.open(`/p/${id}`);
  await expect(wall.details.getByRole("link", { name: "wrong.example" })).toBeVisible();
  await server.api(`/api/moderation/pictures/${id}/strip`, { caption: true, author: true, link: true });
  await expect(wall.details.getByRole("heading")).toHaveText(`Picture ${id}`);
  await expect.poll(() => page.content()).not.toMatch(/<title>Wrong|<body.*wrong (caption|author)|wrong\.example/is);
});

test("a correction arrives although the first request for it fails", async ({ page, server, wall }) => {
  const { id } = await server.place(pattern(1), WRONG);
  await wall.open(`/embed/p/${id}`);
  await expect(page.getByText(WRONG.caption)).toBeVisible();
  await page.route(`**/api/pictures/${id}`, (route) => route.abort(), { times: 1 });
  await server.correct(id, { caption: "Right caption" });
  await expect(page.getByText("Right caption")).toBeVisible();
});

test("every list follows a correction", async ({ page, server, wall }) => {
  const { id } = await server.place(pattern(1), { caption: "Boats 0", author: "Ann 0" });
  await expect.poll(() => server.api("/api/search?q=boats")).toHaveLength(1);
  await wall.open();
  const lists = [
    () => wall.button("Newest pictures").click(),
    () => wall.canvas.press("l"),
    () => wall.search.fill("boats").then(() => page.keyboard.press("Enter")),
  ];
  for (const [round, show] of lists.entries()) {
    await show();
    await expect(wall.entries).toHaveText(`Boats ${round}by Ann ${round}`);
    await server.correct(id, { caption: `Boats ${round + 1}`, author: `Ann ${round + 1}` });
    await expect(wall.entries).toHaveText(`Boats ${round + 1}by Ann ${round + 1}`);
  }
});

test("the projector follows a correction", async ({ page, server }) => {
  const projector = await Projector.open(page);
  await projector.pauseAt("picture");
  const { id } = await server.place(pattern(1), WRONG);
  await expect(page.getByText(WRONG.caption)).toBeVisible();
  await server.correct(id, { caption: "Right caption", author: "Right author" });
  await expect(projector.announcement).toHaveText(/^Right captionby Right author$/);
});

test("a receipt's page follows a correction", async ({ page, server }) => {
  const { id, receipt } = await server.upload(pattern(1), WRONG);
  await server.decide([id], "approve");
  await server.placed(id);
  await page.goto(`/r/${id}#${receipt}`);
  await expect(page.getByText(WRONG.caption)).toBeVisible();
  await server.correct(id, { caption: "Right caption" });
  await expect(page.getByText("Right caption")).toBeVisible();
});
