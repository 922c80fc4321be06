import { tailsOf } from "@memhub/core/feeds";
import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { createClient as sseClient } from "graphql-sse";
import { createClient as wsClient } from "graphql-ws";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { eventually } from "../../../packages/core/test/outcome.js";
import { newTenant, openServer, type TestServer } from "./server.js";

const EVENTS = "subscription { memoryEvents { cursor memory { content revisions { content } } } }";
const REMEMBER = "mutation ($input: RememberInput!) { remember(input: $input) { memory { id } } }";

let server: TestServer;
beforeAll(async () => {
  server = await openServer({
    embedder: { kind: "none" },
    feedStallMs: 200,
    requestsPerMinute: 1e6,
  });
});
afterAll(() => server.close());

const streams = () => [...tailsOf(server.hub).values()].flatMap((tail) => [...tail.streams]);
const opened = (count: number) => eventually(() => expect(streams()).toHaveLength(count));

function connect(transport: string, secret: string, onSocket = (_socket: WebSocket) => {}) {
  const [url, headers] = [`${server.url}/graphql`, { authorization: `Bearer ${secret}` }];
  const client =
    transport === "graphql-sse"
      ? sseClient({ url, headers, retryAttempts: 0 })
      : wsClient({
          url: url.replace("http", "ws"),
          webSocketImpl: WebSocket,
          connectionParams: headers,
          retryAttempts: 0,
          on: { opened: (socket) => onSocket(socket as WebSocket) },
        });
  onTestFinished(() => client.dispose());
  return (query: string) => {
    const results: any[] = [];
    const sink = { next: (result: unknown) => results.push(result), error() {}, complete() {} };
    return { results, leave: client.subscribe({ query }, sink) };
  };
}

/** As `curl -N` asks. Nothing is read until the test reads it. */
async function getStream(secret: string, query: string) {
  const headers = { accept: "text/event-stream", "x-api-key": secret };
  const request = get(`${server.url}/graphql?query=${encodeURIComponent(query)}`, { headers });
  return ((await once(request, "response")) as [IncomingMessage])[0];
}

test.each(["graphql-ws", "graphql-sse"])(
  "%s follows a feed until the key is revoked",
  async (transport) => {
    const { admin, agent } = await newTenant(server);
    const ada = await agent();
    const subscribe = connect(transport, ada.secret);
    const [kept, left] = [subscribe(EVENTS), subscribe(EVENTS)];
    const refused = subscribe('subscription { memoryEvents(after: "x") { cursor } }');
    await opened(2);
    left.leave();
    await opened(1);
    await ada.get(REMEMBER, { input: { content: "amber" } });
    await eventually(() => expect(kept.results).toHaveLength(1));
    await admin.get(`mutation { revokeKey(id: "${ada.keyId}") { id } }`);

    await eventually(() => {
      expect(refused.results).toMatchObject([
        { errors: [{ extensions: { code: "BAD_USER_INPUT" } }] },
      ]);
      expect(kept.results).toMatchObject([
        { data: { memoryEvents: { memory: { content: "amber" } } } },
        { errors: [{ extensions: { code: "UNAUTHENTICATED" } }] },
      ]);
    });
    await opened(0);
  },
);

test("subscribers with one selection each get their own rights and their own view of an event", async () => {
  const { agent, person } = await newTenant(server);
  const [ada, bob, viewer] = [await agent(), await agent(), await person("VIEWER")];
  const follow = (field: string) =>
    [ada, bob, viewer].map(({ secret }) =>
      connect("graphql-ws", secret)(`subscription { memoryEvents { memory { ${field} } } }`),
    );
  const [rights, texts] = [follow("viewerCanChange"), follow("content")];
  await opened(6);
  const content = "Write to ops@example.com";
  await ada.get(REMEMBER, { input: { content } });

  const seen = (all: typeof rights) =>
    all.map(({ results }) => results[0]?.data.memoryEvents.memory);
  await eventually(() => {
    expect(seen(rights)).toEqual(
      [true, false, false].map((viewerCanChange) => ({ viewerCanChange })),
    );
    expect(seen(texts)).toEqual([
      { content },
      { content },
      { content: expect.not.stringContaining("ops@") },
    ]);
  });
});

test("an event's nested fields are resolved with the tier of that moment", async () => {
  const { admin, agent } = await newTenant(server);
  const [ada, bob] = [
    await agent("platform", "CROSS_FLEET"),
    await agent("billing", "CROSS_FLEET"),
  ];
  const { memory } = await ada.get(REMEMBER, { input: { content: "amber" } });
  const { results } = connect("graphql-ws", bob.secret)(EVENTS);
  await opened(1);
  await admin.get(
    `mutation { setAgentTrust(input: { agentId: "${bob.id}", trust: STANDARD }) { id } }`,
  );
  await ada.get(
    `mutation { promoteMemory(input: { id: "${memory.id}", scope: ORG }) { memory { id } } }`,
  );
  await eventually(() => expect(results).toHaveLength(1));
  expect(results[0].data.memoryEvents.memory.revisions).toHaveLength(1);
});

test("a key may hold 100 subscriptions, and hanging up frees them", async () => {
  const ada = await (await newTenant(server)).agent();
  const held = await Promise.all(Array.from({ length: 100 }, () => getStream(ada.secret, EVENTS)));
  expect(await text(await getStream(ada.secret, EVENTS))).toContain("LIMIT_EXCEEDED");
  for (const response of held) response.destroy();
  await opened(0);
});

test("subscribers that stop reading are ended with a reason, having missed nothing", async () => {
  const ada = await (await newTenant(server)).agent();
  const copies = Array.from({ length: 100 }, (_, index) => `c${index}: content`).join(" ");
  const query = `subscription { memoryEvents { memoryId memory { ${copies} } } }`;
  let socket!: WebSocket;
  const { results } = connect("graphql-ws", ada.secret, (each) => (socket = each))(query);
  const response = await getStream(ada.secret, query);
  await opened(2);
  socket.pause();

  const write = (count: number, words: string) =>
    ada.get(
      "mutation ($inputs: [RememberInput!]!) { rememberMany(inputs: $inputs) { __typename } }",
      {
        inputs: Array.from({ length: count }, (_, n) => ({
          content: `${words} ${n}`,
          type: "EPISODE",
        })),
      },
    );
  // The long ones fill the sockets' buffers, and the short ones the streams'.
  await write(30, "the long one. ".repeat(500));
  await write(100, "short");
  await opened(0);

  socket.resume();
  const lines = [...(await text(response)).matchAll(/^data: (\{.*)$/gm)];
  await eventually(() => expect(results.at(-1)?.errors).toBeDefined());
  const { nodes } = await ada.get("{ memoryEvents(first: 30) { nodes { memoryId } } }");
  for (const got of [results, lines.map(([, line]) => JSON.parse(line!))]) {
    expect(got.pop().errors).toMatchObject([{ extensions: { code: "UNAVAILABLE" } }]);
    expect(got.length).toBeLessThan(30);
    expect(got.map(({ data }) => data.memoryEvents)).toMatchObject(nodes.slice(0, got.length));
  }
});

test("the session cookie is strict, and counts only beside the console's header", async () => {
  const { admin } = await newTenant(server);
  const own = { "x-memhub-console": "1" };
  const session = (method: string, headers: object) =>
    fetch(`${server.url}/session`, {
      method,
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify({ key: admin.secret }),
    });
  expect((await session("POST", {})).status).toBe(403);
  const set = (await session("POST", { ...own, "x-forwarded-proto": "https" })).headers.get(
    "set-cookie",
  )!;
  expect(set.split("; ")).toEqual(
    expect.arrayContaining(["HttpOnly", "Secure", "SameSite=Strict"]),
  );

  const cookie = set.split(";")[0]!;
  const codeWith = async (headers: object) =>
    (await server.post({ cookie, ...headers }, { query: "{ feedCursor }" })).code;
  expect(await codeWith(own)).toBeUndefined();
  expect(await codeWith({})).toBe("UNAUTHENTICATED");
  expect(await codeWith({ ...own, "sec-fetch-site": "same-site" })).toBe("UNAUTHENTICATED");
  await session("DELETE", { ...own, cookie });
  expect(await codeWith(own)).toBe("UNAUTHENTICATED");
});
