import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

import type { PNG } from "pngjs";

import { CHART, type CropperPage, fixture, FIXTURES, stored, test } from "../pages/cropper";
import { expect } from "../support/fixtures";
import { type Colour, decode, png } from "../support/pictures";
import type { Server } from "../support/server";

/** Folders, listed as in `PATH`. Each has `in/NAME`, `expected/NAME.png`, and a `manifest.tsv` with the columns of `Row`. */
const OUTSIDE = (process.env.TILEWALL_TEST_PICTURES ?? "").split(path.delimiter).filter(Boolean);

interface Row {
  file: string;
  tolerance: string;
}

function manifest(folder: string): Row[] {
  const lines = readFileSync(path.join(folder, "manifest.tsv"), "utf8").trim().split("\n");
  const [names, ...rows] = lines.map((line) => line.split("\t"));
  return rows.map((row) => Object.fromEntries(names.map((name, column) => [name, row[column]])) as unknown as Row);
}

/** Over all pixels and colours, on white. */
function meanError(tile: PNG, expected: PNG): number {
  const onWhite = ({ data }: PNG, at: number) => 255 - ((255 - data[at]) * data[at | 3]) / 255;
  const sum = tile.data.reduce((total, _, at) => total + (at % 4 === 3 ? 0 : Math.abs(onWhite(tile, at) - onWhite(expected, at))), 0);
  return sum / (tile.width * tile.height * 3);
}

/** The right tile for a fixture, as their README describes it. */
function chart(name: string): PNG {
  const greys = [88, 114, 76, 193].map((luma): Colour => [luma, luma, luma, 255]);
  const quarters = name.includes("grey") ? greys : [CHART.red, CHART.green, CHART.blue, CHART.yellow];
  if (name.includes("alpha")) quarters[3] = CHART.clear;
  return decode(png(64, 64, (x, y) => quarters[(x >> 5) + 2 * (y >> 5)]));
}

/** The tile that the server keeps, or the words in which the cropper refuses the file. */
async function throughTheCropper(cropper: CropperPage, server: Server, file: Buffer): Promise<PNG | string> {
  await cropper.pick(file);
  await expect(cropper.stage.or(cropper.alert.filter({ hasText: /./ }))).toBeVisible();
  if (!(await cropper.stage.isVisible())) {
    const refusal = await cropper.alert.innerText();
    await cropper.open();
    return refusal;
  }
  // The expected tiles are centred crops, and the automatic crop would fit those with transparency.
  await cropper.ready();
  await cropper.button("Fill").click();
  const id = await cropper.send();
  const tile = await stored(server, id);
  // Many of the files give the same pixels, and only a few copies may wait at once.
  await server.decide([id], "reject");
  await cropper.page.getByRole("link", { name: "Add another" }).click();
  return tile;
}

function expectTile(name: string, tile: PNG | string, expected: PNG, tolerance: number): void {
  if (typeof tile === "string") expect.soft(tile, `${name} is refused`).toBe("");
  else expect.soft(meanError(tile, expected), name).toBeLessThan(tolerance);
}

test.describe.configure({ mode: "parallel", timeout: 600_000 });

test.use({ serve: { flags: ["--browser-burst", "9999", "--address-burst", "9999"] } });
test.beforeEach(({ cropper }) => cropper.open());

test("every kind of file comes out right", async ({ cropper, server }) => {
  test.slow();
  for (const name of readdirSync(FIXTURES).filter((file) => file !== "README.md")) {
    const tile = await test.step(name, () => throughTheCropper(cropper, server, fixture(name)));
    expectTile(name, tile, chart(name), 4);
  }
});

test("outside pictures are within their tolerances", async ({ cropper, server }) => {
  test.slow();
  test.skip(OUTSIDE.length === 0, "TILEWALL_TEST_PICTURES is not set");
  for (const folder of OUTSIDE) {
    const read = (...names: string[]) => readFileSync(path.join(folder, ...names));
    expect(manifest(folder)).not.toEqual([]);
    for (const { file, tolerance } of manifest(folder)) {
      const tile = await test.step(file, () => throughTheCropper(cropper, server, read("in", file)));
      expectTile(file, tile, decode(read("expected", `${file}.png`)), Number(tolerance));
    }
  }
});

test("the file input names each plain type, PNG first, so that Safari converts none", async ({ page }) => {
  const accepted = (await page.locator("input[type=file]").getAttribute("accept"))!.split(",");
  expect(accepted[0]).toBe("image/png");
  expect(accepted).toEqual(expect.arrayContaining(["image/jpeg", "image/gif", "image/webp", "image/svg+xml", ".heic"]));
});
