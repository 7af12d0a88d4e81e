import { Panel } from "../pages/panel";
import { expectAccessible } from "../support/accessibility";
import { expect, test } from "../support/fixtures";
import { flat, RED } from "../support/pictures";

test.describe("on a private wall", () => {
  test.use({ serve: { flags: ["--kind", "event"] } });

  test("Invite, the code and the projector's link carry the access link, which can be replaced", async ({ page, server, request }) => {
    await page.addInitScript(() => {
      navigator.share = (data) => Promise.resolve(void (document.body.dataset.shared = data?.url));
    });
    const accessLink = async () => (await server.api<{ link: string }>("/api/admin/access")).link;
    const old = await accessLink();
    const panel = await Panel.as(page, server, "ann", { admin: true });
    await panel.open("Share");
    await expect(page.locator(".projector-link")).toHaveText(`${old}?to=display`);
    await panel.button("Invite").click();
    await expect(page.locator("body")).toHaveAttribute("data-shared", old);
    const code = page.getByRole("img", { name: "QR code" });
    await expect(code).not.toHaveJSProperty("naturalWidth", 0);
    const oldCode = (await code.getAttribute("src"))!;
    expect(oldCode).not.toContain(old.split("/").pop());
    await expectAccessible(page);

    await panel.button("Replace the link").click();
    expect(await panel.confirm()).toContain("locks out everyone who had the old one");
    await expect(code).not.toHaveAttribute("src", oldCode);
    await expect(page.locator(".address")).toHaveText(await accessLink());
    await request.get(old);
    expect((await request.get("/api/wall")).status()).toBe(401);

    await server.placed((await server.upload(flat(RED))).id);
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download all photos" }).click()]);
    expect(download.suggestedFilename()).toMatch(/\.zip$/);
    expect(await download.failure()).toBeNull();
  });
});

test("the sign has one language, and fits one page with the longest texts", async ({ page, server }) => {
  const panel = await Panel.as(page, server, "ann", { admin: true });
  await panel.open("Share");
  const sign = page.getByRole("figure", { name: "The sign" });
  await expect(sign.locator(".prompt")).toHaveText("Scan to add your picture");
  await server.api("/api/admin/logo", formOf(flat(RED)), "PUT");

  for (const title of ["W".repeat(200), "婚".repeat(200)]) {
    await server.api("/api/admin/settings", { title, description: "We are glad that you came. ".repeat(70), languages: ["zh"] }, "PATCH");
    await page.reload();
    await expect(page.locator(".qr-sign .name")).toHaveText(title);
    await expect(page.locator(".qr-sign .prompt")).toHaveText("扫码添加你的图片");
    const overflow = await page.locator(".qr-sign > div").evaluate((sign) => sign.scrollHeight - sign.clientHeight);
    expect(overflow).toBeLessThanOrEqual(0);
    for (const format of ["A4", "Letter"]) {
      const pdf = await page.pdf({ format, margin: { top: "2cm", bottom: "2cm" } });
      expect(pdf.toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(1);
    }
  }
});

function formOf(file: Buffer): FormData {
  const form = new FormData();
  form.set("file", new Blob([new Uint8Array(file)]), "logo.png");
  return form;
}
