import { readFileSync } from "node:fs";
import path from "node:path";

import { expect, type Locator, type Page, type Route } from "@playwright/test";
import type { PNG } from "pngjs";

import { test as base } from "../support/fixtures";
import { type Colour, decode, difference, pixel } from "../support/pictures";
import type { Server } from "../support/server";

/** One chart in every format: four colours between two black bands. Their README describes it. */
export const FIXTURES = path.join(import.meta.dirname, "../../../server/pixels/tests/fixtures");

export const CHART: Record<string, Colour> = {
  red: [200, 40, 40, 255],
  green: [40, 160, 70, 255],
  blue: [40, 70, 200, 255],
  yellow: [230, 200, 60, 255],
  black: [0, 0, 0, 255],
  clear: [0, 0, 0, 0],
};

export function fixture(name: string): Buffer {
  return readFileSync(path.join(FIXTURES, name));
}

/** The chart's colours just inside an image's corners: "top-left top-right / bottom-left bottom-right". */
export function corners(image: PNG): string {
  const name = (x: number, y: number) => {
    const found = pixel(image, x * image.width, y * image.height);
    return Object.keys(CHART).find((known) => difference(CHART[known], found) < 12) ?? found.join();
  };
  return [0.08, 0.92].map((y) => `${name(0.08, y)} ${name(0.92, y)}`).join(" / ");
}

/** What the page posted to the server as a picture. */
export interface Upload {
  fields: Record<string, string>;
  file: Buffer;
  /** The file's media type and size, as "image/png 64×64", if the browser can decode it. */
  image?: string;
}

/** The page at /add. */
export class CropperPage {
  readonly stage: Locator;
  readonly alert: Locator;
  readonly sendButton: Locator;
  readonly thumbnails: Locator;
  /** The notice that says why sending is waiting. */
  readonly waiting: Locator;

  constructor(readonly page: Page) {
    this.stage = page.getByRole("application", { name: "Crop" });
    this.alert = page.getByRole("alert");
    this.sendButton = page.locator("button[type=submit].send");
    this.thumbnails = page.locator(".thumbnail, .guest-photo");
    this.waiting = page.locator(".waiting");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name: string): Locator {
    return this.page.getByRole("textbox", { name });
  }

  async open(address = "/add"): Promise<void> {
    await this.page.goto(address);
    await expect(this.button("Choose a picture")).toBeVisible();
  }

  /** Picks files, whose names and types say nothing about them. */
  async pick(...buffers: Buffer[]): Promise<void> {
    const files = buffers.map((buffer, index) => ({ name: `IMG_${index + 1}.jpg`, mimeType: "image/jpeg", buffer }));
    await this.page.locator("input[type=file]").setInputFiles(files);
  }

  /** Waits until there is a picture, and nothing is being opened or sent. */
  async ready(): Promise<void> {
    await expect(this.sendButton).toBeEnabled();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.ready();
  }

  /** Opens the page, and a file in it. */
  async start(file: Buffer, address?: string): Promise<void> {
    await this.open(address);
    await this.pick(file);
    await this.ready();
  }

  /** Opens the page, and several files in it. */
  async startBatch(...files: Buffer[]): Promise<void> {
    await this.open();
    await this.pick(...files);
    await expect(this.thumbnails).toHaveCount(files.length);
    await expect(this.page.getByRole("progressbar")).toBeHidden();
  }

  async setCaption(index: number, text: string): Promise<void> {
    await this.thumbnails.nth(index).click();
    await this.field("Caption").fill(text);
  }

  async remove(index: number): Promise<void> {
    await this.thumbnails.nth(index).click();
    await this.button("Remove picture").click();
  }

  /** Waits for the page that follows a batch of so many pictures. */
  async expectSent(count: number): Promise<void> {
    await expect(this.page).toHaveURL(count === 1 ? /\/r\/\d+/ : "/mine");
  }

  async resize(width: number, height: number): Promise<void> {
    await this.page.getByLabel("Width in tiles").selectOption(String(width));
    await this.page.getByLabel("Height in tiles").selectOption(String(height));
  }

  /** A point of the stage, in its heights from its middle. */
  async point(x: number, y: number): Promise<{ x: number; y: number }> {
    const box = await this.stage.boundingBox();
    if (!box) throw new Error("there is no stage");
    return { x: box.x + box.width / 2 + x * box.height, y: box.y + box.height * (0.5 + y) };
  }

  async preview(name = "True size"): Promise<PNG> {
    const canvas = this.page.getByRole("img", { name });
    const url = await canvas.evaluate((element: HTMLCanvasElement) => element.toDataURL());
    return decode(Buffer.from(url.split(",")[1], "base64"));
  }

  async expectCorners(expected: string): Promise<void> {
    await expect.poll(async () => corners(await this.preview())).toBe(expected);
  }

  /** Waits for a fixture with transparency, which the automatic crop fits, and crops off its black bands. */
  async fillWithAlphaChart(): Promise<void> {
    await this.expectCorners("clear clear / clear clear");
    await this.button("Fill").click();
    await this.expectCorners("red green / blue clear");
  }

  /** Presses Send, and returns the picture's id from its receipt. */
  async send(): Promise<number> {
    await this.button("Send").click();
    await expect(this.page).toHaveURL(/\/r\/\d+/);
    return Number(new URL(this.page.url()).pathname.split("/")[2]);
  }

  /** Presses Send, and returns the picture's id and the form that was posted. */
  async sendAndCapture(): Promise<Upload & { id: number }> {
    const posted = await this.page.evaluateHandle(() => {
      const seen = { form: new FormData() };
      // eslint-disable-next-line @typescript-eslint/unbound-method -- It is put back as it was.
      const send = XMLHttpRequest.prototype.send;
      XMLHttpRequest.prototype.send = function (body) {
        XMLHttpRequest.prototype.send = send;
        seen.form = body as FormData;
        send.call(this, body);
      };
      return seen;
    });
    const id = await this.send();
    const { fields, binary, image } = await posted.evaluate(async ({ form }) => {
      const file = form.get("file") as File;
      const fields: Record<string, string> = {};
      form.forEach((value, name) => typeof value === "string" && (fields[name] = value));
      const bitmap = await createImageBitmap(file).catch(() => undefined);
      const binary = Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("");
      return { fields, binary, image: bitmap && `${file.type} ${bitmap.width}×${bitmap.height}` };
    });
    return { id, fields, image, file: Buffer.from(binary, "latin1") };
  }

  /** The private link on a receipt's page, or on My pictures. */
  receipt(): Promise<string> {
    return this.page.getByLabel("Receipt link").inputValue();
  }

    /** Presses Send, and then Stop. The server gets the first picture, and the page never hears of it. */
  async sendAndLoseReply(): Promise<void> {
    const restore = await this.page.evaluateHandle(() => {
      // eslint-disable-next-line @typescript-eslint/unbound-method -- It is put back as it was.
      const send = XMLHttpRequest.prototype.send;
      XMLHttpRequest.prototype.send = function (body) {
        Object.defineProperty(this, "status", { value: 0 });
        send.call(this, body);
      };
      return () => void (XMLHttpRequest.prototype.send = send);
    });
    const reconnect = await this.cut("/api/receipts");
    await this.sendButton.click();
    await expect(this.waiting).toContainText("cannot be reached");
    await this.button("Stop").click();
    await expect(this.page.getByRole("progressbar")).toBeHidden();
    await restore.evaluate((restore) => restore());
    await reconnect();
  }

  /** Fails every request to that path, but for the first `passed`, until the function that this gives is called. */
  async cut(route: string, passed = 0): Promise<() => Promise<void>> {
    const handler = (request: Route) => (passed-- > 0 ? request.continue() : request.abort());
    await this.page.route(`**${route}`, handler);
    return () => this.page.unroute(`**${route}`, handler);
  }

/** Keeps the next request to that path from the server, until the function that this gives is called. */
  async hold(route: string): Promise<() => void> {
    let release: () => void = () => undefined;
    const released = new Promise<void>((resolve) => (release = resolve));
    await this.page.route(`**${route}`, (request) => released.then(() => request.continue()), { times: 1 });
    return release;
  }

  /** Counts the files that the page posts to that path from now on. */
  countPosts(route: string): () => number {
    let count = 0;
    this.page.on("request", (request) => (count += Number(request.method() === "POST" && request.url().endsWith(route))));
    return () => count;
  }
}

/** The status of each picture that the server has. Ids that it has passed over are left out. */
export async function statuses(server: Server): Promise<string[]> {
  const pictures = await Promise.all([1, 2, 3, 4, 5, 6].map((id) => server.picture(id).catch(() => undefined)));
  return pictures.flatMap((picture) => picture?.status ?? []);
}

export async function pause(server: Server, message: string | null): Promise<void> {
  await server.api("/api/moderation/pause", { message }, "PUT");
}

export async function change(server: Server, settings: object): Promise<void> {
  await server.api("/api/admin/settings", settings, "PATCH");
}

/** The pixels that the server has kept of a picture. */
export async function stored(server: Server, id: number): Promise<PNG> {
  const headers = { authorization: `Bearer ${await server.token()}` };
  const reply = await fetch(`${server.url}/api/pictures/${id}/image.png`, { headers });
  return decode(Buffer.from(await reply.arrayBuffer()));
}

/** What the server has kept of a picture beside its tiles. */
export async function fullPicture(server: Server, id: number): Promise<object | undefined> {
  return ((await server.picture(id)) as { full?: object | null }).full ?? undefined;
}

export const test = base.extend<{ cropper: CropperPage }>({
  cropper: ({ page }, use) => use(new CropperPage(page)),
});
