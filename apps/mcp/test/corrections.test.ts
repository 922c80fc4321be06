import { expect, onTestFinished, test, vi } from "vitest";
import { overHttp, overStdio } from "./host.js";
import { newTenant, openHub, type Holder } from "./hub.js";

const query = "standup";

async function company() {
  const tenant = await newTenant();
  const [{ hub: writer }, reader] = [await tenant.agent("writer"), await tenant.agent("reader")];
  const { id } = (await writer.remember({ content: "Standup is at nine." })).memory;
  const edit = () => writer.updateMemory({ id, content: "Standup is at ten." });
  return { ...tenant, writer, reader, id, edit };
}

/** One request with no handshake, and so no session of the protocol's. */
async function post({ url, key }: Holder, name: string, args: object = {}, headers = {}) {
  const response = await fetch(`${url}/mcp`, {
    method: "POST",
    headers: { "x-api-key": key, "content-type": "application/json", ...headers },
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name, arguments: args },
    }),
  });
  return ((await response.json()) as any).result.structuredContent;
}

test.for([
  { transport: "HTTP", connect: overHttp, mode: "legacy" },
  { transport: "HTTP with no sessions", connect: overHttp, mode: "auto" },
  { transport: "stdio", connect: overStdio, mode: "auto" },
] as const)("over $transport, each session that was shown a memory is told once", async (given) => {
  const { reader, id, edit } = await company();
  const join = () => given.connect(reader, {}, { versionNegotiation: { mode: given.mode } });
  const [one, other, blind] = await Promise.all([join(), join(), overHttp(reader)]);
  for (const { use } of [one, other]) await use("recall", { query });
  await edit();

  for (const { use } of [one, other]) {
    expect((await use("find_skills")).corrections).toMatchObject([{ id, was: "EDITED" }]);
    expect(await use("find_skills")).not.toHaveProperty("corrections");
  }
  expect(await blind.use("find_skills")).not.toHaveProperty("corrections");
  expect((await reader.hub.pendingCorrections()).totalCount).toBe(1);
});

test("a session is told by whichever replica it reaches, also after its agent has acknowledged", async () => {
  const { server, reader, edit } = await company();
  const replica = server.config.storage.kind === "embedded" ? server : await openHub(server.config);
  if (replica !== server) onTestFinished(() => replica.close());
  const session = { "mcp-session-id": "first" };
  await post(reader, "recall", { query }, session);
  await edit();
  await reader.hub.acknowledgeCorrections({ through: await reader.hub.feedCursor() });

  const told = await post({ ...reader, url: replica.url }, "find_skills", {}, session);
  expect(told.corrections).toHaveLength(1);
  expect(await post(reader, "find_skills", {}, session)).not.toHaveProperty("corrections");
});

test("what an ended session was shown is corrected in the next of that project", async () => {
  const { writer, reader } = await company();
  const { memory } = await writer.remember({ content: "The blog is red.", project: "blog" });
  await (await overHttp(reader)).use("recall", { query: "blog" });
  await writer.forgetMemory({ id: memory.id });
  const next = async (project: string) => (await overHttp(reader, { project })).use("find_skills");

  expect(await next("shop")).not.toHaveProperty("corrections");
  expect((await next("blog")).corrections).toEqual([{ id: memory.id, was: "WITHDRAWN" }]);
  expect(await next("blog")).not.toHaveProperty("corrections");
});

test("calls that name no session are all told, for ten minutes", async () => {
  const { reader, edit } = await company();
  await post(reader, "recall", { query });
  await edit();

  for (const _ of [1, 2]) expect((await post(reader, "find_skills")).corrections).toHaveLength(1);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 11 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(await post(reader, "find_skills")).not.toHaveProperty("corrections");
});

test("n8n's chats are sessions, however often it connects", async () => {
  const { reader, edit } = await company();
  const chats = [{ sessionId: "聊天" }, { sessionId: 7 }];
  for (const chat of chats) await post(reader, "recall", { query, ...chat });
  await edit();

  for (const chat of chats) {
    expect((await post(reader, "find_skills", chat)).corrections).toHaveLength(1);
    expect(await post(reader, "find_skills", chat)).not.toHaveProperty("corrections");
  }
});

test("a session's own change corrects the agent's other sessions, and not itself", async () => {
  const { reader, id } = await company();
  const [maker, other] = [await overHttp(reader), await overHttp(reader)];
  for (const { use } of [maker, other]) await use("recall", { query });

  const successor = { content: "Standup has moved to noon.", supersedes: [id] };
  expect(await maker.use("remember", successor)).not.toHaveProperty("corrections");
  expect(await maker.use("find_skills")).not.toHaveProperty("corrections");
  expect((await other.use("find_skills")).corrections).toMatchObject([{ id, was: "SUPERSEDED" }]);
});
