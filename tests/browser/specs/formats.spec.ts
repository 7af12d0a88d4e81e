import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

import type { PNG } from "pngjs";

import { CHART, type CropperPage, fixture, FIXTURES, stored, test } from "../pages/cropper";
import { expect } from "../support/fixtures";
import { type Colour, decode, png } from "../support/pictures";
import type { Server } from "../support/server";

/** Has `in/NAME`, `expected/NAME.png`, and a `manifest.tsv` whose rows start with the name and end with the tolerance. */
const OUTSIDE = process.env.TILEWALL_TEST_PICTURES ?? "";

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

async function throughTheCropper(cropper: CropperPage, server: Server, file: Buffer): Promise<PNG> {
  await cropper.pick(file);
  const tile = await stored(server, await cropper.send());
  await cropper.page.getByRole("link", { name: "Add another" }).click();
  return tile;
}

test.describe.configure({ timeout: 600_000 });

// With a token, so many uploads meet no rate limit.
test.beforeEach(async ({ cropper, page, server }) => {
  const authorization = `Bearer ${await server.token()}`;
  await page.setExtraHTTPHeaders({ authorization });
  await cropper.open();
});

test("every kind of file comes out right", async ({ cropper, server }) => {
  for (const name of readdirSync(FIXTURES).filter((file) => file !== "README.md")) {
    const tile = await test.step(name, () => throughTheCropper(cropper, server, fixture(name)));
    expect.soft(meanError(tile, chart(name)), name).toBeLessThan(4);
  }
});

test("outside pictures are within their tolerances", async ({ cropper, server }) => {
  test.skip(!OUTSIDE, "TILEWALL_TEST_PICTURES is not set");
  const read = (...names: string[]) => readFileSync(path.join(OUTSIDE, ...names));
  const rows = read("manifest.tsv").toString().trim().split("\n").slice(1);
  expect(rows).not.toEqual([]);
  for (const [name, ...columns] of rows.map((row) => row.split("\t"))) {
    const tile = await test.step(name, () => throughTheCropper(cropper, server, read("in", name)));
    expect.soft(meanError(tile, decode(read("expected", `${name}.png`))), name).toBeLessThan(Number(columns.at(-1)));
  }
});
