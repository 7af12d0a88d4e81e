import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { test } from "@playwright/test";

import { record, type RecordedWindow } from "../pages/projector";
import { Server } from "../support/server";
import { withBarePage } from "./bare-browser";
import { freshly, percentile, report } from "./meters";

const PHOTOS = process.env.PHOTOS ?? "";
const SCREEN = { width: 1920, height: 1080 };
const MB = 1e6;

/** Serves an event's wall. `send` uploads the next photo, and gives its id and the time of its request. */
async function withEvent(use: (address: string, send: () => Promise<[number, number]>) => Promise<void>): Promise<void> {
  const names = (await readdir(PHOTOS)).filter((name) => /\.jpe?g$/i.test(name));
  const server = await Server.create(["--kind", "event", "--public-url", "https://wall.test"]);
  let sent = 0;
  const send = async (): Promise<[number, number]> => {
    const [name, round] = [names[sent % names.length], Math.floor(sent++ / names.length)];
    const [file, start] = [await readFile(path.join(PHOTOS, name)), Date.now()];
    // An exact duplicate would wait for review, so each round crops the photos differently.
    const fields = { caption: name, author: `Guest ${sent}`, ...(round > 0 && { crop: `0,0,${1 - round / 50},1` }) };
    return [(await server.upload(file, fields)).id, start];
  };
  try {
    const { link } = await server.api<{ link: string }>("/api/admin/access");
    await use(`${server.url}${new URL(link).pathname}?to=display`, send);
  } finally {
    await server.destroy();
  }
}

test("the delay from an upload to an idle projector", () => withEvent((address, send) => freshly({ viewport: SCREEN }, async (page) => {
  await Promise.all([page.waitForRequest(/order=oldest/), page.goto(address)]);
  const delays: number[] = [];
  for (let count = 0; count < 10; count++) {
    const [id, start] = await send();
    const shown = await page.waitForFunction((id) => document.querySelector(`.feature[data-picture="${id}"] img`) && Date.now(), id, { polling: 10 });
    delays.push((await shown.jsonValue())! - start);
    await page.locator(".feature[data-picture]").waitFor({ state: "detached" });
    await sleep(1000 * Math.random());
  }
  const [median, worst] = [0.5, 1].map((share) => percentile(delays, share) / 1000);
  report("From an upload to an idle projector, 10 photos", `${median.toFixed(2)} s, at worst ${worst.toFixed(2)} s`, "2 s", worst <= 2);
})));

/** Runs in the page, and waits until the projector would take any further picture for new. */
async function startUp(): Promise<void> {
  while (!performance.getEntriesByType("resource").some(({ name }) => name.includes("order=oldest"))) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

/** Runs in the page, and waits until this many pictures have been shown and the last has landed. */
async function showAll(count: number): Promise<void> {
  const [{ shown }, deadline] = [(window as RecordedWindow).recorder, Date.now() + 300_000];
  while (shown.length < count || document.querySelector(".feature[data-picture]")) {
    if (Date.now() > deadline) throw new Error(`only ${shown.length} of ${count} pictures were shown: ${shown.join()}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

/** Runs in the page, and returns the size of the wall bundle's memory. */
async function wasmBytes(): Promise<number> {
  const url = "/assets/wall.js";
  const bundle = (await import(url)) as { default(): Promise<{ memory: WebAssembly.Memory }> };
  return (await bundle.default()).memory.buffer.byteLength;
}

test("the projector's memory over an evening", () => withEvent((address, send) => withBarePage(address, async (page) => {
  const [ROUNDS, PER_ROUND, SINGLES, SPEED] = [Number(process.env.ROUNDS ?? 10), 75, 10, 60];
  await page.run(startUp, 0);
  await page.run(record, SPEED);
  const samples: number[][] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    // Most photos come in a burst and the rest one by one, and then the tour runs for 20 minutes.
    await Promise.all(Array.from({ length: PER_ROUND - SINGLES }, send));
    for (let left = SINGLES; left >= 0; left--) {
      await page.run(showAll, round * PER_ROUND - left);
      if (left > 0) await send();
    }
    await sleep((20 * 60_000) / SPEED);
    await page.send("HeapProfiler.collectGarbage");
    const { nodes } = await page.send<{ nodes: number }>("Memory.getDOMCounters");
    const { usedSize } = await page.send<{ usedSize: number }>("Runtime.getHeapUsage");
    samples.push([nodes, usedSize / MB, (await page.run(wasmBytes, 0)) / MB, (await page.memory()) / MB]);
  }
  const hours = (await page.run(() => performance.now(), 0)) / 3_600_000;
  for (const [index, name] of ["DOM nodes", "JavaScript heap, MB", "WebAssembly memory, MB", "All browser processes, MB"].entries()) {
    const values = samples.map((sample) => Number(sample[index].toPrecision(3)));
    const isLevel = values[ROUNDS - 1] <= 1.1 * values[Math.ceil(ROUNDS / 2) - 1];
    report(`${name}, after each ${PER_ROUND} photos, over ${hours.toFixed(1)} simulated hours`, values.join(", "), "Level", isLevel);
  }
}, SCREEN)));
