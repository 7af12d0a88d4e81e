import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";

/** An old file server knows no more types than these, and in particular not WebAssembly's. */
const TYPES: Partial<Record<string, string>> = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

/** Serves a folder on an origin of its own for as long as `use` runs. */
export async function withFiles(folder: string, use: (origin: string) => Promise<void>): Promise<void> {
  const server = createServer((request, reply) => {
    const name = new URL(request.url!, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    readFile(path.join(folder, name)).then(
      (bytes) => reply.writeHead(200, { "content-type": TYPES[path.extname(name)] ?? "application/octet-stream" }).end(bytes),
      () => reply.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    server.close().closeAllConnections();
  }
}
