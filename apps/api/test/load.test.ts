import { expect, onTestFinished, test, vi } from "vitest";
import { newTenant, openServer, type TestServer } from "./server.js";

const RECALL = (query: string) => `recall(input: { query: "${query}" }) { hits { memory { id } } }`;
const aliased = (count: number, field: string) =>
  Array.from({ length: count }, (_, n) => `f${n}: ${field}`).join(" ");
const RECEIPTS = "{ receipts { totalCount } }";

/** Lets `free` questions about floods through, and holds the rest until `release`. */
function holdFloods({ hub }: TestServer, free = 0) {
  const embed = hub.embedder.embedQuery.bind(hub.embedder);
  let release!: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  const begun = { count: 0 };
  const spy = vi.spyOn(hub.embedder, "embedQuery").mockImplementation(async (text) => {
    if (text === "flood" && ++begun.count > free) await held;
    return embed(text);
  });
  onTestFinished(() => {
    release();
    spy.mockRestore();
  });
  return { release, begun };
}

function send({ url }: TestServer, secret: string, query: string, signal: AbortSignal) {
  const headers = { "content-type": "application/json", "x-api-key": secret };
  return fetch(`${url}/graphql`, {
    method: "POST",
    headers,
    body: JSON.stringify({ query }),
    signal,
  });
}

test("a flood waits while another tenant is served, and once abandoned leaves no receipt", async () => {
  const [noisy, quiet] = [await newTenant(), await newTenant()];
  const { server } = noisy;
  const [flooder, neighbour] = [await noisy.agent(), await quiet.agent()];
  const { release, begun } = holdFloods(server, 3);
  const hangUp = new AbortController();
  const flood = send(server, flooder.secret, `{ ${aliased(150, RECALL("flood"))} }`, hangUp.signal);
  const receipts = () => server.hub.db.inTenant(tenant.id, (tx) => tx.receipt.count());
  const { tenant } = await noisy.admin.get("{ viewer { tenant { id } } }");
  await vi.waitFor(async () => expect(await receipts()).toBe(3), 60_000);

  expect(await neighbour.get(`{ ${RECALL("anything")} }`)).toEqual({ hits: [] });
  expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
  expect(server.hub.turns.waiting()).toBeGreaterThan(0);

  hangUp.abort();
  await flood.catch(() => null);
  await vi.waitFor(async () => {
    expect(await server.hub.metrics.registry.metrics()).toContain('route="/graphql",status="499"');
  }, 60_000);
  const begunBefore = begun.count;
  release();
  await vi.waitFor(async () => expect(await receipts()).toBe(0), 60_000);
  expect([server.hub.turns.waiting(), begun.count]).toEqual([0, begunBefore]);
});

test("an answer that a failed field takes with it leaves no receipt, and one that is sent does", async () => {
  const { admin, agent } = await newTenant();
  const asker = await agent();
  await asker.get(`{ ${RECALL("sent")} }`);
  const failing = `{ ${aliased(20, RECALL("lost"))} blank: ${RECALL(" ")} }`;
  expect(await asker.send(failing)).toMatchObject({ data: null, code: "BAD_USER_INPUT" });
  await vi.waitFor(
    async () => expect(await admin.get(RECEIPTS)).toEqual({ totalCount: 1 }),
    60_000,
  );
});

test("each top-level field and each ten memories of a batch count against the rate limit", async () => {
  const server = await openServer({ requestsPerMinute: 20, embedder: { kind: "none" } });
  onTestFinished(() => server.close());
  const { admin, agent } = await newTenant(server);
  const [asker, writer] = [await agent(), await agent()];
  const fifteen = `{ ${aliased(15, RECALL("anything"))} }`;
  expect((await asker.send(fifteen)).errors).toBeUndefined();
  const refused = await asker.send(fifteen);
  expect(refused).toMatchObject({ status: 429, code: "RATE_LIMITED" });
  expect(refused.headers.get("retry-after")).toMatch(/^\d+$/);
  expect(await admin.get(RECEIPTS)).toEqual({ totalCount: 15 });

  const blanks = { inputs: Array.from({ length: 100 }, () => ({ content: " " })) };
  expect((await writer.send(BATCH, blanks)).errors).toBeUndefined();
  expect((await writer.send(BATCH, blanks)).code).toBe("RATE_LIMITED");
});

const BATCH =
  "mutation ($inputs: [RememberInput!]!) { rememberMany(inputs: $inputs) { error { code } } }";

test.each([
  [101, "inputs may have at most 100 items"],
  [5_000, "inputs has 5,000 items"],
  [500_000, "at most 200,000 JSON values"],
])("a batch of %d is refused by the first check that can", async (length, message) => {
  const writer = await (await newTenant()).agent();
  const inputs = Array.from({ length }, () => ({ content: "a" }));
  const { errors } = await writer.send(BATCH, { inputs });
  expect(errors).toMatchObject([
    { message: expect.stringContaining(message), extensions: { code: "LIMIT_EXCEEDED" } },
  ]);
});

test("a conversation that is too long is told the limit of a conversation", async () => {
  const writer = await (await newTenant()).agent();
  const messages = Array.from({ length: 1_001 }, () => ({ role: "USER", content: "a" }));
  const { errors } = await writer.send(
    "mutation ($input: RememberConversationInput!) { rememberConversation(input: $input) { errors { code } } }",
    { input: { thread: "chat", messages } },
  );
  expect(errors).toMatchObject([
    { message: expect.stringContaining("a conversation 1,000 messages") },
  ]);
});

test("commas and brackets in a text don't count as values", async () => {
  const writer = await (await newTenant()).agent();
  const inputs = [{ content: '\\",[{'.repeat(100_000) }];
  expect(await writer.get(BATCH, { inputs })).toEqual([{ error: { code: "LIMIT_EXCEEDED" } }]);
});

test("an answer whose receipt can't be committed doesn't leave", async () => {
  const server = await openServer({ embedder: { kind: "none" }, logLevel: "silent" });
  onTestFinished(() => server.close());
  const asker = await (await newTenant(server)).agent();
  await asker.get('mutation { remember(input: { content: "amber and jade" }) { duplicate } }');
  await server.hub.db.define(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'refused'; END $$;
    CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON receipts INITIALLY DEFERRED
      FOR EACH ROW WHEN (NEW.question = 'jade') EXECUTE FUNCTION refuse()`);

  expect((await asker.get(`{ ${RECALL("amber")} }`)).hits).toHaveLength(1);
  expect(await asker.send(`{ ${RECALL("jade")} }`)).toMatchObject({ data: null, code: "INTERNAL" });
  const streamed = await fetch(`${server.url}/graphql`, {
    method: "POST",
    headers: {
      accept: "text/event-stream",
      "content-type": "application/json",
      "x-api-key": asker.secret,
    },
    body: JSON.stringify({ query: `{ ${RECALL("jade")} }` }),
  });
  expect(await streamed.text()).toMatch(/"data":null.*"code":"INTERNAL"/);
});
