import { readFile } from "node:fs/promises";

import type { Browser, Page } from "@playwright/test";

/** Lighthouse's "slow 4G": 1.6 Mbit/s, with round trips of 150 ms. */
export const SLOW = { offline: false, latency: 150, downloadThroughput: 200_000, uploadThroughput: 94_000 };

/** Returns a count of the bytes received from matching addresses, cancelled replies included. */
export async function meterBytes(page: Page, throttled: boolean): Promise<(addresses: RegExp) => number> {
  const session = await page.context().newCDPSession(page);
  const requests = new Map<string, { url: string; bytes: number }>();
  const of = (id: string) => requests.get(id) ?? { bytes: 0 };
  session.on("Network.requestWillBeSent", ({ requestId, request }) => requests.set(requestId, { url: request.url, bytes: 0 }));
  session.on("Network.dataReceived", (event) => (of(event.requestId).bytes += event.encodedDataLength));
  session.on("Network.loadingFinished", (event) => (of(event.requestId).bytes = event.encodedDataLength));
  // The inspector would otherwise keep a copy of every reply, which would count as memory.
  await session.send("Network.enable", { maxTotalBufferSize: 1, maxResourceBufferSize: 1 });
  if (throttled) await session.send("Network.emulateNetworkConditions", SLOW);
  return (addresses) => [...requests.values()].reduce((sum, { url, bytes }) => sum + (addresses.test(url) ? bytes : 0), 0);
}

/** Samples the proportional set size of all the browser's processes. Returns what stops it and gives the peak. */
export async function meterMemory(browser: Browser): Promise<() => number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  let peak = 0;
  const sample = async () => {
    const reports = processInfo.map(({ id }) => readFile(`/proc/${id}/smaps_rollup`, "utf8").catch(() => ""));
    const sizes = (await Promise.all(reports)).map((report) => Number(/^Pss:\s+(\d+)/m.exec(report)?.[1] ?? 0) * 1024);
    peak = Math.max(peak, sizes.reduce((sum, size) => sum + size));
  };
  const timer = setInterval(() => void sample(), 500);
  return () => (clearInterval(timer), peak);
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
}
