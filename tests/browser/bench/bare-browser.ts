import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Readable, Writable } from "node:stream";

import { chromium } from "@playwright/test";

import { DESKTOP } from "../support/accessibility";
import { chromiumPath } from "../support/chromium";
import { memoryOf } from "./meters";

export interface BarePage {
  /** Runs a function in the page, and returns its result. */
  run<Result>(script: (argument: number) => Result | Promise<Result>, argument: number): Promise<Result>;
  /** Sends the page a command of the DevTools protocol. */
  send<Reply>(method: string): Promise<Reply>;
  /** Returns the memory of all the browser's processes, in bytes. */
  memory(): Promise<number>;
}

/**
 * Opens a page without Playwright, whose inspector keeps a copy of every response in the page's
 * memory. After thousands of images, those copies would be most of what is measured.
 */
export async function withBarePage<Result>(url: string, use: (page: BarePage) => Promise<Result>, screen = DESKTOP): Promise<Result> {
  const profile = await mkdtemp(path.join(tmpdir(), "tilewall-profile-"));
  const flags = ["--headless", "--no-sandbox", "--remote-debugging-pipe", `--user-data-dir=${profile}`, `--window-size=${screen.width},${screen.height}`];
  const browser = spawn(chromiumPath({ fullBrowser: true }) ?? chromium.executablePath(), flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const [requests, replies] = [browser.stdio[3] as Writable, browser.stdio[4] as Readable];
  let [id, unread] = [0, ""];

  /** Sends one command of the DevTools protocol, whose messages are JSON with a NUL after each. */
  async function send<Reply>(method: string, params: object = {}, sessionId?: string): Promise<Reply> {
    requests.write(`${JSON.stringify({ id: ++id, method, params, sessionId })}\0`);
    for (;;) {
      const messages = (unread + String((await once(replies, "data"))[0])).split("\0");
      unread = messages.pop() ?? "";
      const reply = messages.map((it) => JSON.parse(it) as { id?: number; result?: Reply }).find((it) => it.id === id);
      if (reply?.result && !Object.hasOwn(reply.result, "exceptionDetails")) return reply.result;
      if (reply) throw new Error(`${method}: ${JSON.stringify(reply)}`);
    }
  }

  try {
    const { targetId } = await send<{ targetId: string }>("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await send<{ sessionId: string }>("Target.attachToTarget", { targetId, flatten: true });
    await send("Page.navigate", { url }, sessionId);
    return await use({
      async run<Value>(script: (argument: number) => Value | Promise<Value>, argument: number) {
        const call = { expression: `(${script.toString()})(${argument})`, awaitPromise: true };
        return (await send<{ result: { value: Value } }>("Runtime.evaluate", call, sessionId)).result.value;
      },
      send: (method) => send(method, {}, sessionId),
      memory: async () => memoryOf((await send<{ processInfo: { id: number }[] }>("SystemInfo.getProcessInfo")).processInfo.map((it) => it.id)),
    });
  } finally {
    browser.kill();
    await once(browser, "close");
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
