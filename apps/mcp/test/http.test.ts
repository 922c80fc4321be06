import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { whyForeign } from "../src/http/foreign.js";
import { newTenant, openHub, rest, type Holder } from "./hub.js";

const call = (name: string, args: object, id = 1) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: args },
});

/** `fetch` would neither send another Host, nor wait between the headers and the body. */
function begin({ url, key }: Holder, headers = {}, path = "/mcp") {
  const sent = request(url + path, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json", ...headers },
  });
  const reply = once(sent, "response").then(async ([response]) => ({
    status: response.statusCode as number,
    headers: response.headers,
    body: (await json(response)) as any,
  }));
  function finish(body: unknown) {
    sent.end(typeof body === "string" ? body : JSON.stringify(body));
    return reply;
  }
  return { sent, finish };
}

test.for(["/mcp", "/api/v1/memories"])("%s refuses a foreign Origin or Host", async (path) => {
  const { admin, url } = await newTenant();
  const content = "Written by a web page.";
  const body = { ...(path === "/mcp" ? call("remember", { content }) : { content }) };
  const statusWith = async (headers: object) =>
    (await begin(admin, headers, path).finish(body)).status;

  expect(await statusWith({ origin: "https://pages.example" })).toBe(403);
  expect(await statusWith({ origin: "null" })).toBe(403);
  expect(await statusWith({ host: "pages.example", origin: "http://pages.example" })).toBe(403);
  expect((await admin.hub.memories()).totalCount).toBe(0);
  expect(await statusWith({ origin: url })).toBeLessThan(300);
});

test("a hub on a network answers to its public URL, its address and private names", () => {
  const publicUrl = "https://memhub.example.com";
  const allows = (host: string, origin?: string) =>
    !whyForeign({ headers: { host, origin }, socket: { localAddress: "10.0.0.5" } }, publicUrl);

  for (const host of [
    "memhub.example.com",
    "10.0.0.5:8000",
    "hub:8000",
    "hub.ai.svc.cluster.local",
  ]) {
    expect(allows(host)).toBe(true);
  }
  expect(allows("hub:8000", publicUrl)).toBe(true);
  expect(allows("memhub.example.com.pages.example")).toBe(false);
  expect(allows("memhub.example.com", "http://localhost:3000")).toBe(false);
});

test("a request that is no MCP gets a JSON-RPC error with the right status", async () => {
  const { admin, url } = await newTenant();
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };

  expect(await begin({ url, key: "wrong" }).finish(ping)).toMatchObject({
    status: 401,
    headers: { "www-authenticate": expect.stringContaining("Bearer") },
  });
  expect(await begin(admin).finish("{")).toMatchObject({
    status: 400,
    body: { error: { code: -32700 } },
  });
  expect((await begin(admin).finish({ hello: 1 })).status).toBe(400);
  expect((await begin(admin, {}, "/mcp?tools=mem0").finish(ping)).body.error.message).toBe(
    "tools must be one of memhub, caura.",
  );
  expect((await fetch(`${url}/mcp`)).status).toBe(405);
});

test("a call is one line in the log, with its caller and none of its text", async () => {
  const { server, agent } = await newTenant();
  const me = await agent("deploy-agent");
  const linesOf = (id: unknown) =>
    server.lines.map((line) => JSON.parse(line)).filter(({ requestId }) => requestId === id);

  const tool = await begin(me).finish(call("remember", { content: "A quokka.", scope: "ORG" }));
  const route = await rest(me, "POST /search", { query: "quokka", top_k: 99 });

  await expect
    .poll(() => linesOf(tool.headers["x-request-id"]))
    .toMatchObject([
      { route: "/mcp", actorId: me.id, fields: ["viewer", "remember"], code: "FORBIDDEN" },
    ]);
  await expect
    .poll(() => linesOf(route.headers.get("x-request-id")))
    .toMatchObject([{ route: "/api", keyId: me.keyId, status: 422, code: "BAD_USER_INPUT" }]);
  expect(server.lines.join()).not.toContain("quokka");
  expect(await (await fetch(`${server.url}/metrics`)).text()).toContain(
    'memhub_operations_total{operation="remember",code="FORBIDDEN"}',
  );
});

test("each call counts once against the rate limit, and one under way outlasts a shutdown", async () => {
  const server = await openHub({ requestsPerMinute: 4 });
  onTestFinished(() => server.close());
  const { agent } = await newTenant(server);
  const [eager, slow] = [await agent("eager"), await agent("slow")];
  const recalls = [1, 2, 3, 4].map((id) => call("recall", { query: "anything" }, id));

  expect((await rest(eager, "POST /search", { query: "anything" })).status).toBe(200);
  const { body: batch } = await begin(eager).finish(recalls);
  expect(batch.filter(({ result }: any) => result.isError)).toMatchObject([
    { result: { content: [{ text: expect.stringContaining("RATE_LIMITED") }] } },
  ]);
  expect(await begin(eager).finish(recalls[0])).toMatchObject({
    status: 429,
    headers: { "retry-after": expect.any(String) },
  });
  expect((await rest(eager, "GET /memories")).body.error.code).toBe("RATE_LIMITED");

  const { sent, finish } = begin(slow, { expect: "100-continue" });
  await once(sent, "continue");
  const closed = server.close();
  await expect.poll(() => fetch(`${server.url}/healthz`).catch(() => "closed")).toBe("closed");
  const { body } = await finish(call("remember", { content: "Written at the last moment." }));
  expect(body.result.structuredContent.results).toMatchObject([{ scope: "TEAM" }]);
  await closed;
});

test("a caller that hangs up between the operations of a tool keeps no receipt", async () => {
  const { server, admin, agent } = await newTenant();
  const asker = await agent("asker");
  const { viewer } = await admin.hub.request<any>("{ viewer { tenant { id } } }");
  const { db, turns } = server.hub;
  const receipts = () => db.inTenant(viewer.tenant.id, (tx) => tx.receipt.count());
  const take = turns.take.bind(turns);
  const held = { count: 0 };
  const spy = vi.spyOn(turns, "take").mockImplementation(async (...given) => {
    if ((await receipts()) === 0) return take(...given);
    held.count++;
    return new Promise<never>(() => {});
  });
  onTestFinished(() => spy.mockRestore());

  const { sent, finish } = begin(asker);
  const reply = finish(call("recall", { query: "heron" }));
  await vi.waitFor(() => expect(held.count).toBe(1), 20_000);
  sent.destroy();
  await expect(reply).rejects.toThrow("socket hang up");
  await vi.waitFor(async () => expect(await receipts()).toBe(0), 20_000);
});
