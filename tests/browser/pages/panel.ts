import { type Browser, expect, type Locator, type Page } from "@playwright/test";

import type { Server } from "../support/server";

export const PASSWORD = "correct horse battery";

/** The moderator panel. */
export class Panel {
  /** The cards of the sheet on screen. */
  readonly cards: Locator;
  readonly send: Locator;
  readonly dialog: Locator;

  constructor(readonly page: Page) {
    this.cards = page.locator(".slot:not(.ahead)");
    this.send = page.locator(".send-sheet");
    this.dialog = page.locator("dialog[open]");
  }

  /** Makes an account and signs in to it, which leads to the contact sheet. */
  static async as(page: Page, server: Server, name: string, { admin = false } = {}): Promise<Panel> {
    await server.run(["account", "add", name, ...(admin ? ["--admin"] : [])], `${PASSWORD}\n`);
    const panel = new Panel(page);
    await page.goto(`${server.url}/moderate`);
    await panel.enter(name, PASSWORD, "Sign in");
    await expect(panel.send).toBeVisible();
    return panel;
  }

  /** The same, in a browser of its own. */
  static async elsewhere(browser: Browser, server: Server, name: string): Promise<Panel> {
    return Panel.as(await browser.newPage({ locale: "en-GB" }), server, name);
  }

  async enter(name: string, password: string, button: string): Promise<void> {
    await this.page.getByLabel("Name").fill(name);
    await this.page.getByLabel("Password").fill(password);
    await this.button(button).click();
  }

  button(name: string, within: Locator | Page = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  async open(tab: string): Promise<void> {
    await this.page.getByRole("navigation", { name: "Moderate" }).getByRole("link", { name: tab }).click();
  }

  card(id: number): Locator {
    return this.page.locator(`#card-${id}`);
  }

  /** The pictures on the sheet, in order. */
  ids(): Promise<number[]> {
    return this.cards.evaluateAll((cards) => cards.map((card) => Number(card.children[0].id.slice("card-".length))));
  }

  /** Waits until the button says this, which it does once the pictures have been on screen, and presses Enter. */
  async sendWhen(summary: string): Promise<void> {
    await expect(this.send.locator("span")).toHaveText(summary);
    await this.page.keyboard.press("Enter");
  }

  /** Says yes to the browser's next question, and gives its text. */
  confirmNext(): Promise<string> {
    return new Promise((resolve) => {
      this.page.once("dialog", (question) => void question.accept().then(() => resolve(question.message())));
    });
  }
}
