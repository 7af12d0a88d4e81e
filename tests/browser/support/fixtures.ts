import { test as base, expect } from "@playwright/test";

import { WallPage } from "../pages/wall";
import { Server } from "./server";

interface Fixtures {
  /** Flags for `serve`: `test.use({ serve: { flags: ["--title", "Ours"] } })`. */
  serve: { flags: string[] };
  /** An empty wall for this test alone. Relative addresses lead to it. */
  server: Server;
  wall: WallPage;
}

export const test = base.extend<Fixtures>({
  serve: [{ flags: [] }, { option: true }],
  server: async ({ serve }, use, info) => {
    const server = await Server.create(serve.flags);
    await use(server);
    if (info.status !== info.expectedStatus) await info.attach("server log", { body: server.log });
    await server.destroy();
  },
  baseURL: ({ server }, use) => use(server.url),
  // Any test fails on a panic, a breach of the content policy, or a request to another host.
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
    });
    page.on("request", (request) => {
      const { protocol, hostname } = new URL(request.url());
      if (protocol.startsWith("http") && !/^127\.0\.0\.1$|^localhost$|\.test$/.test(hostname)) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
  wall: ({ page }, use) => use(new WallPage(page)),
});

/** For tests that only look: they share one wall of 10,000 generated tiles, 100 each way or near it. */
export const testOnFullWall = test.extend<object, { fullWall: Server }>({
  fullWall: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await Server.create();
      await server.demo(10_000);
      await use(server);
      await server.destroy();
    },
    { scope: "worker", timeout: 300_000 },
  ],
  server: ({ fullWall }, use) => use(fullWall),
});

export { expect };
