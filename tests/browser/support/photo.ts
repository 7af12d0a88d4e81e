import { createHash } from "node:crypto";

import type { Page } from "@playwright/test";

/** A JPEG with soft shapes and grain, like a photograph's. The page's canvas encodes it. */
export async function photoJpeg(page: Page, seed: number, width: number, height: number): Promise<Buffer> {
  const colours = [...createHash("sha512").update(String(seed)).digest()];
  const url = await page.evaluate(
    ({ colours, width, height }) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const image = new ImageData(width, height);
      for (let at = 0; at < image.data.length; at++) {
        const [x, y, channel] = [(at >> 2) % width, (at >> 2) / width, at & 3];
        const wave = Math.sin((x / width) * (colours[channel] / 10)) * Math.cos((y / height) * (colours[4 + channel] / 10));
        image.data[at] = channel === 3 ? 255 : 110 + 90 * wave + 40 * Math.random();
      }
      canvas.getContext("2d")!.putImageData(image, 0, 0);
      return canvas.toDataURL("image/jpeg", 0.9);
    },
    { colours, width, height },
  );
  return Buffer.from(url.slice(url.indexOf(",") + 1), "base64");
}
