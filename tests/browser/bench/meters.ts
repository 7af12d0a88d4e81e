import { readFile } from "node:fs/promises";

import { type Browser, type BrowserContextOptions, chromium, type Page } from "@playwright/test";

import { chromiumPath } from "../support/chromium";

/** Lighthouse's "slow 4G": 1.6 Mbit/s, with round trips of 150 ms. */
export const SLOW = { offline: false, latency: 150, downloadThroughput: 200_000, uploadThroughput: 94_000 };

/** Gives a page in a browser that has never run before. */
export async function freshly<Result>(options: BrowserContextOptions, then: (page: Page, browser: Browser) => Promise<Result>): Promise<Result> {
  const browser = await chromium.launch({ executablePath: chromiumPath({ fullBrowser: true }) });
  try {
    return await then(await browser.newPage(options), browser);
  } finally {
    await browser.close();
  }
}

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

/** Returns the proportional set size of the processes, in bytes. One that has ended counts as nothing. */
export async function memoryOf(pids: number[]): Promise<number> {
  const reports = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/smaps_rollup`, "utf8").catch(() => "")));
  return reports.reduce((sum, report) => sum + Number(/^Pss:\s+(\d+)/m.exec(report)?.[1] ?? 0) * 1024, 0);
}

/** Measures repeatedly. Returns what stops it and gives the peak. */
export function meterPeak(measure: () => Promise<number>, intervalMs: number): () => number {
  let peak = 0;
  const timer = setInterval(() => void measure().then((value) => (peak = Math.max(peak, value))), intervalMs);
  return () => (clearInterval(timer), peak);
}

/** Samples the memory of all the browser's processes. Returns what stops it and gives the peak. */
export async function meterMemory(browser: Browser): Promise<() => number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  return meterPeak(() => memoryOf(processInfo.map(({ id }) => id)), 500);
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
}

/** Prints a row of the table of results. */
export function report(work: string, measured: string, target: string, isMet: boolean): void {
  console.log(`| ${work} | ${measured} | ${target}${isMet ? "" : ", **missed**"} |`);
}
