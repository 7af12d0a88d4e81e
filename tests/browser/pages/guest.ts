import { expect, type Locator, type Page } from "@playwright/test";

import { test as base } from "../support/fixtures";
import type { Server } from "../support/server";
import { change, CropperPage } from "./cropper";

/** The page at /add on an event's wall. */
export class GuestPage extends CropperPage {
  readonly dialog: Locator;

  constructor(page: Page) {
    super(page);
    this.dialog = page.getByRole("dialog", { name: "Your photo" });
  }

  /** Makes the wall an event's, and lets the browser in. */
  static async invited(page: Page, server: Server): Promise<GuestPage> {
    await change(server, { kind: "event" });
    await page.request.get((await server.api<{ link: string }>("/api/admin/access")).link);
    return new GuestPage(page);
  }

  override async open(address = "/add"): Promise<void> {
    await this.page.goto(address);
    await expect(this.button("Choose photos")).toBeVisible();
  }

  override async setCaption(index: number, text: string): Promise<void> {
    await super.setCaption(index, text);
    await this.dialog.getByRole("button", { name: "Close" }).click();
  }

  override async remove(index: number): Promise<void> {
    await this.thumbnails.nth(index).click();
    await this.button("Remove").click();
  }

  override async expectSent(count: number): Promise<void> {
    await expect(this.page.getByRole("heading", { name: `${count} sent` })).toBeVisible();
  }

  /** Sends one photo, and returns its id from the link to it on the wall. */
  override async send(): Promise<number> {
    await this.sendButton.click();
    const link = this.page.getByRole("link", { name: "See it on the wall" });
    await expect(link).toHaveAttribute("href", /^\/p\//);
    return Number((await link.getAttribute("href"))!.slice(3));
  }
}

export const test = base.extend<{ guest: GuestPage }>({
  guest: async ({ page, server }, use) => use(await GuestPage.invited(page, server)),
});
