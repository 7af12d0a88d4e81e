import { Ajv2020 } from "ajv/dist/2020.js";

import { expect, test } from "../support/fixtures";
import { BLUE, flat, RED } from "../support/pictures";

interface Operation {
  operationId: string;
  responses: Partial<Record<string, { content?: Partial<Record<string, { schema?: object }>> }>>;
}

interface Description {
  paths: Record<string, Record<string, Operation>>;
  components: { securitySchemes: object };
}

/** The routes that need more than a picture's id or tile. */
const EXAMPLES: Partial<Record<string, string>> = {
  "/assets/{name}": "/assets/app.css",
  "/chunks/{level}/{col}/{file}": "/chunks/0/0/0.webp",
  "/history/{level}/{col}/{file}": "/history/4/0/0.bin",
  "/tiles/{x}/{file}": "/tiles/0/0.webp",
  "/wall_files/{level}/{file}": "/wall_files/0/0_0.jpg",
  "/api/search": "/api/search?q=kestrel",
  "/api/region": "/api/region?x=0&y=0&width=8&height=8",
};

test("real replies agree with the API's description", async ({ server }) => {
  const description = await server.api<Description>("/api/openapi.json");
  expect(description.components.securitySchemes).toMatchObject({ bearer: { type: "http", scheme: "bearer" } });
  const ids = Object.values(description.paths).flatMap((path) => Object.values(path).map(({ operationId }) => operationId));
  expect.soft(ids.filter((id, index) => ids.indexOf(id) !== index), "operations that share a name").toEqual([]);
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  const token = await server.token();
  const { id } = await server.place(flat(RED), { caption: "A kestrel", author: "Ann", link: "https://wall.example/" });

  async function check(method: string, route: string, bearer?: string, body?: object): Promise<number> {
    const address = EXAMPLES[route] ?? route.replace("{id}", String(id)).replace("{x}/{y}", "0/0");
    const form = body instanceof FormData;
    const reply = await fetch(server.url + address, {
      method,
      redirect: "manual",
      headers: { ...(bearer && { authorization: `Bearer ${bearer}` }), ...(!form && { "content-type": "application/json" }) },
      body: form ? body : JSON.stringify(body),
    });
    const what = `${method} ${route}: ${reply.status}`;
    const { responses } = description.paths[route][method.toLowerCase()];
    const described = responses[reply.status] ?? (reply.ok ? undefined : responses.default);
    expect.soft(described, `${what} is described`).toBeDefined();
    const type = reply.headers.get("content-type")?.split(";")[0];
    if (type && (type === "application/json" || described?.content)) {
      expect.soft(Object.keys(described?.content ?? {}), what).toContain(type);
    }
    const schema = type === "application/json" && described?.content?.[type]?.schema;
    if (!schema) await reply.body?.cancel();
    else if (!ajv.validate({ ...schema, components: description.components }, await reply.json())) {
      expect.soft(ajv.errors, what).toEqual([]);
    }
    return reply.status;
  }

  // What these leave behind also fills the lists that are read next.
  const upload = new FormData();
  upload.set("file", new Blob([new Uint8Array(flat(BLUE))]), "picture.png");
  const writes: [string, object, string?][] = [
    ["/api/pictures", upload],
    ["/api/pictures", upload],
    ["/api/pictures/{id}/reports", { reason: "other", details: "Not theirs" }],
    ["/api/moderation/sheets", { shown: [], ahead: [], skip: [], take: 10 }, token],
    ["/api/moderation/decisions", { ids: [id + 1], action: "reject", reason: "No", block: true }, token],
    ["/api/moderation/decisions", { ids: [id + 2], action: "quarantine" }, token],
    ["/api/moderation/clearances", { area: { x: 0, y: 0, width: 1, height: 1 }, preview: true }, token],
  ];
  for (const [route, body, bearer] of writes) expect.soft(await check("POST", route, bearer, body), route).toBeLessThan(300);

  for (const [route, operations] of Object.entries(description.paths)) {
    for (const method of Object.keys(operations).map((name) => name.toUpperCase())) {
      await check(method, route, undefined, method === "GET" ? undefined : {});
      if (method === "GET") await check(method, route, token);
    }
  }
});
