import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

import { expect } from "@playwright/test";

const BINARY = process.env.TILEWALL_BIN ?? path.join(import.meta.dirname, "../../../target/debug/tilewall");

/** A developer's own settings must not lead a test to a real wall. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TILEWALL_")));

export interface Fields {
  width?: number;
  height?: number;
  caption?: string;
  author?: string;
  link?: string;
}

export interface Picture extends Fields {
  id: number;
  status: string;
  placed_at?: number;
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The real binary, serving a wall of its own from a temporary folder. */
export class Server {
  url = "";
  /** What it has printed on standard output. */
  output = "";
  /** What it has printed on standard error. */
  log = "";
  private process?: ChildProcess;
  private demos = 0;
  private adminToken?: Promise<string>;

  private constructor(
    /** For any files that the test makes. It is removed with the server. */
    readonly folder: string,
    private readonly flags: string[],
  ) {}

  static async create(flags: string[] = []): Promise<Server> {
    const server = new Server(await mkdtemp(path.join(tmpdir(), "tilewall-")), flags);
    await server.start();
    return server;
  }

  get pid(): number | undefined {
    return this.process?.pid;
  }

  private get data(): string[] {
    return ["--data", path.join(this.folder, "data")];
  }

  /** After `stop`, it comes back at the same address. */
  async start(): Promise<void> {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const child = spawn(BINARY, ["serve", ...this.data, "--listen", listen, ...this.flags], { env });
    this.process = child;
    child.stderr.on("data", (bytes: Buffer) => (this.log += bytes.toString()));
    this.url = await new Promise((resolve, reject) => {
      child.on("error", reject);
      child.on("close", () => reject(new Error(`the server did not start: ${this.log}`)));
      createInterface(child.stdout).on("line", (line) => {
        this.output += `${line}\n`;
        const address = /http:\/\/[^\s/]+/.exec(line);
        if (address) resolve(address[0]);
      });
    });
  }

  async stop(): Promise<void> {
    if (this.process?.kill("SIGKILL")) await once(this.process, "close");
    this.process = undefined;
  }

  async destroy(): Promise<void> {
    await this.stop();
    await rm(this.folder, { recursive: true, force: true });
  }

  /** Runs a command on this wall, and returns what it printed. */
  async run(args: string[], input = ""): Promise<string> {
    const command = promisify(execFile)(BINARY, [...args, ...this.data], { env });
    command.child.stdin?.end(input);
    return (await command).stdout.trim();
  }

  /** Every run of a test gets the same pictures, and each call others. */
  async demo(tiles: number): Promise<void> {
    await this.run(["demo", "--tiles", String(tiles), "--seed", String(++this.demos)]);
  }

  /** An admin's API token. */
  token(): Promise<string> {
    return (this.adminToken ??= this.run(["token", "add", "tests", "--admin"]));
  }

  /** Asks the API as an admin. A body is sent by POST, as JSON unless it is a form. */
  async api<Reply>(route: string, body?: object, method = body ? "POST" : "GET"): Promise<Reply> {
    const form = body instanceof FormData;
    const reply = await fetch(this.url + route, {
      method,
      headers: { authorization: `Bearer ${await this.token()}`, ...(form ? {} : { "content-type": "application/json" }) },
      body: form ? body : JSON.stringify(body),
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${route}: ${reply.status} ${text}`);
    return (text ? JSON.parse(text) : undefined) as Reply;
  }

  /** Leaves a picture pending. */
  upload(file: Buffer, fields: Fields & { window?: string; crop?: string } = {}): Promise<{ id: number; receipt: string }> {
    const form = new FormData();
    for (const [name, value] of Object.entries(fields)) form.set(name, String(value));
    form.set("file", new Blob([new Uint8Array(file)]), "picture.png");
    return this.api("/api/pictures", form);
  }

  async decide(ids: number[], action: string, more: object = {}): Promise<void> {
    await this.api("/api/moderation/decisions", { ids, action, ...more });
  }

  async correct(id: number, text: Pick<Fields, "caption" | "author" | "link">): Promise<void> {
    await this.api(`/api/pictures/${id}`, text, "PATCH");
  }

  picture(id: number): Promise<Picture> {
    return this.api(`/api/pictures/${id}`);
  }

  /** Waits until a picture is on the wall, and the wall's extent and totals include it. */
  async placed(id: number): Promise<Picture> {
    await expect.poll(async () => (await this.picture(id)).status).toBe("placed");
    const queues = async () => (await this.api<{ queues: object[] }>("/api/status")).queues;
    await expect.poll(queues).toContainEqual(expect.objectContaining({ name: "pyramid", depth: 0 }));
    // It makes the server read the latest change.
    await this.api("/api/wall");
    return this.picture(id);
  }

  /** Uploads a picture, approves it, and waits until it is on the wall. */
  async place(file: Buffer, fields: Fields = {}): Promise<Picture> {
    const { id } = await this.upload(file, fields);
    await this.decide([id], "approve");
    return this.placed(id);
  }
}
