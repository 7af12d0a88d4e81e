import { Panel } from "../pages/panel";
import { expectAccessible } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { blocks } from "../support/queue";

const SETTINGS = "/api/admin/settings";

test("an event's set-up asks two questions, and offers smaller photos", async ({ page, server }) => {
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await page.goto("/moderate/set-up");
  const radio = (name: string) => page.getByRole("radio", { name });
  await page.getByLabel("The wall's name").fill("Ann and Ben");
  await radio("An event").check();
  await expect(radio("Only people with the link")).toBeChecked();
  await expect(radio("At once")).toBeChecked();
  await expect(page.getByLabel("licence")).toHaveCount(0);
  await radio("Everyone").check();
  await expect(radio("At once")).toBeDisabled();
  await expect(radio("After approval")).toBeChecked();
  await page.getByLabel("Wi-Fi is slow").check();
  await expectAccessible(page);
  await panel.button("Open the wall").click();
  await expect(page.locator(".address")).toHaveText(`${server.url}/`);
  expect(await server.api(SETTINGS)).toMatchObject({ kind: "event", access: "public", review: "before", keep_pixels: 2048, cell: 4, licence: null });

  await server.upload(blocks(1));
  await page.goto("/moderate");
  await page.getByRole("link", { name: "1 photo will appear once you approve it" }).click();
  await expect(panel.cards).toHaveCount(1);
});

test.describe("with flags", () => {
  test.use({ serve: { flags: ["--keep-pixels", "1000", "--licence", "CC0", "--title", "Ours"] } });

  test("set-up sends nothing that they lock", async ({ page, server }) => {
    const panel = await Panel.as(page, server, "ann", { admin: true });
    await page.goto("/moderate/set-up");
    await page.getByRole("radio", { name: "An event" }).check();
    await expect(page.getByRole("radio", { name: "At once" })).toBeChecked();
    await expect(page.getByLabel("Wi-Fi is slow")).toBeHidden();
    const request = page.waitForRequest((request) => request.method() === "PATCH");
    await panel.button("Open the wall").click();
    expect((await request).postDataJSON()).toEqual({ kind: "event" });
    await expect(page.locator(".address")).toContainText("/enter/");
  });
});

test("Settings shows what a change of kind will write, and does not open a wall that has pictures", async ({ page, server }) => {
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Settings");
  const radio = (name: string) => page.getByRole("radio", { name });
  const [changes, cell] = [page.locator(".kind-changes"), page.getByLabel("Size of each picture")];
  await expect(page.getByLabel("Largest size")).toBeVisible();
  await radio("An event").check();
  await expect(changes).toContainText("Who may see itOnly people with the link");
  await expect(changes).toContainText("LicenceNone");
  await expect(cell).toHaveValue("4");
  await expect(page.getByLabel("Largest size")).toHaveCount(0);
  await radio("A public archive").check();
  await expect(page.locator(".save-bar")).toBeHidden();

  await radio("An event").check();
  await page.getByLabel("What visitors may download").selectOption("One picture at a time");
  await page.getByLabel("Pictures that are not square").selectOption("fit");
  await expect(changes).not.toContainText("download");
  await expectAccessible(page);
  await panel.button("Save").click();
  await expect(page.getByRole("link", { name: "Latest" })).toBeVisible();
  expect(await server.api(SETTINGS)).toMatchObject({ kind: "event", access: "link", review: "after", downloads: "single", cell_fit: "fit" });

  await server.placed((await server.upload(blocks(1))).id);
  await expect(cell).toBeDisabled();
  await radio("A public archive").check();
  await expect(changes).toContainText("When pictures appearAfter approval");
  await expect(radio("Only people with the link")).toBeChecked();
  await radio("Everyone").check();
  await panel.button("Save").click();
  await expect(page.locator(".save-bar")).toContainText("1 picture that nobody has reviewed");
});
