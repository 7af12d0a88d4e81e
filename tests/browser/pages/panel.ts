import { type Browser, expect, type Locator, type Page } from "@playwright/test";

import type { Server } from "../support/server";

export const PASSWORD = "correct horse battery";

/** The moderator panel. */
export class Panel {
  /** The cards of the sheet on screen. */
  readonly cards: Locator;
  readonly send: Locator;
  readonly dialog: Locator;
  readonly reason: Locator;
  /** What is being sent from the sheet, or what the server last confirmed. */
  readonly news: Locator;

  constructor(readonly page: Page) {
    this.cards = page.locator(".slot:not(.ahead)");
    this.send = page.locator(".send-sheet");
    this.dialog = page.locator("dialog[open]");
    this.reason = page.locator(".pane").getByLabel("Reason");
    this.news = page.locator(".standing .news");
  }

  /** Makes an account and signs in to it at the contact sheet. */
  static async as(page: Page, server: Server, name: string, { admin = false } = {}): Promise<Panel> {
    await server.run(["account", "add", name, ...(admin ? ["--admin"] : [])], `${PASSWORD}\n`);
    const panel = new Panel(page);
    await page.goto(`${server.url}/moderate/review`);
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

  /** The same with the button, as on a phone. */
  async pressSendWhen(summary: string): Promise<void> {
    await expect(this.send.locator("span")).toHaveText(summary);
    await this.send.click();
  }

  /** Presses one of the buttons beside or below the sheet. */
  async command(name: string): Promise<void> {
    await this.page.locator(".pane").getByRole("button", { name: new RegExp(`^${name}( ?[A-Z])?$`) }).click();
  }

  /** Says yes to the question that is being asked, and gives its text. */
  async confirm(): Promise<string> {
    const question = this.page.getByRole("dialog", { name: "Are you sure?" });
    const text = await question.locator(".question").innerText();
    await question.locator(".button.primary").click();
    return text;
  }

  /** The row of a list that holds this text. */
  item(text: string): Locator {
    return this.page.locator(".item").filter({ hasText: text });
  }
}
