import { existsSync } from "node:fs";
import path from "node:path";

/** `$CHROMIUM`, or the one on the `PATH`. With neither, Playwright uses the one it has installed. */
export function chromiumPath(): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const installed = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find((file) => existsSync(file));
  return process.env.CHROMIUM || installed;
}
