import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { freshStorage, onServer } from "../../../../../db/test/storage.js";
import * as core from "../../../../test/core.js";
import { openHub } from "../../../../test/hub.js";
import { eventually, outcomeOf } from "../../../../test/outcome.js";
import { newScene } from "../../../../test/scene.js";
import { send } from "./send.js";

let config: Partial<core.HubConfig>;
let hub: core.Hub;
beforeAll(async () => {
  const storage = await freshStorage();
  config = { storage, embedder: { kind: "none" }, webhookRanges: ["127.0.0.1/32"] };
  hub = await openHub(config);
});
afterAll(() => hub.close());

/** Answers 204, unless `answer` says otherwise for the request of that number. */
async function startReceiver(
  answer: (count: number) => number | undefined | Promise<number> = () => 204,
) {
  const got: { path?: string; headers: Record<string, string>; body: string }[] = [];
  const server = createServer(async (request, response) => {
    const headers = request.headers as Record<string, string>;
    const count = got.push({ path: request.url, headers, body: await text(request) });
    response.writeHead((await answer(count)) ?? 204, { location: "/elsewhere" }).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const messages = () => got.map(({ body }) => JSON.parse(body));
  const contents = () => messages().map(({ data }) => data.memory?.content);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`,
    got,
    messages,
    expectHeard: (...expected: string[]) => eventually(() => expect(contents()).toEqual(expected)),
  };
}

async function hooked(answer?: Parameters<typeof startReceiver>[0], more = {}) {
  const scene = await newScene(hub);
  const [receiver, ada] = [await startReceiver(answer), await scene.agent()];
  const input = { url: receiver.url, topic: "MEMORY_EVENTS" as const, agentId: ada.id, ...more };
  const { webhook, secret } = await core.createWebhook(hub, scene.admin, input);
  return {
    ...scene,
    ...receiver,
    ada,
    id: webhook.id,
    secret,
    history: async () =>
      (await core.listDeliveries(hub, scene.admin, webhook.id, {})).nodes.toReversed(),
    pause: (paused: boolean) => core.setWebhookPaused(hub, scene.admin, { id: webhook.id, paused }),
  };
}

test("messages are signed, in order, filtered, and within the agent's permissions", async () => {
  const filter = { tags: ["db"], createdSince: new Date(0) };
  const { ada, agent, stored, expectHeard, got, secret } = await hooked(undefined, { filter });
  const tags = ["db"];
  await stored(ada, "amber ✓", { tags });
  await stored(await agent("billing"), "foreign", { tags });
  await stored(await agent(), "private", { tags, scope: "AGENT" });
  await stored(ada, "untagged");
  await stored(ada, "birch", { tags });

  await expectHeard("amber ✓", "birch");
  for (const { body, headers } of got) {
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: "memory.created" });
    expect(() => new Webhook(secret).verify(`${body} `, headers)).toThrow("signature");
  }
});

test("a failed message is tried again before any later one, and no redirect is followed", async () => {
  const { ada, stored, expectHeard, got, history, id, admin } = await hooked(
    (count) => [307][count - 1],
  );
  await stored(ada, "amber");
  await stored(ada, "birch");

  await expectHeard("amber", "amber", "birch");
  await eventually(async () => expect(await history()).toHaveLength(3));
  expect(await history()).toMatchObject([
    { attempt: 1, status: 307, error: "The receiver answered 307." },
    { attempt: 2, status: 204, error: null, messageId: got[0]!.headers["webhook-id"] },
    { attempt: 1, status: 204, messageId: got[2]!.headers["webhook-id"] },
  ]);
  expect(got.map(({ path }) => path)).toEqual(["/hook", "/hook", "/hook"]);
  await core.deleteWebhook(hub, admin, id);
  expect(await history()).toEqual([]);
});

test("each failure puts the next attempt further off, until the webhook is resumed", async () => {
  const { ada, tenant, stored, expectHeard, history, pause } = await hooked((n) =>
    n < 4 ? 500 : 204,
  );
  await stored(ada, "amber");
  for (const [index, seconds] of [1, 5, 30].entries()) {
    const { dueAt } = await eventually(() =>
      hub.db.inTenant(tenant.id, (tx) =>
        tx.webhook.findFirstOrThrow({ where: { failures: { gt: index }, turn: null } }),
      ),
    );
    expect(+dueAt - +(await history())[index]!.at).toBeGreaterThanOrEqual(seconds * 1000);
    await pause(false);
  }
  await expectHeard("amber", "amber", "amber", "amber");
});

test("a 410 pauses the webhook, and nothing is skipped while it is paused", async () => {
  const { ada, admin, stored, expectHeard, pause } = await hooked((count) => [410][count - 1]);
  await stored(ada, "amber");
  await eventually(async () => {
    expect((await core.listWebhooks(hub, admin, {})).nodes).toMatchObject([
      { pausedAt: expect.any(Date) },
    ]);
  });
  await stored(ada, "birch");
  await pause(false);
  await expectHeard("amber", "amber", "birch");
});

test("corrections go out with their replacement, and reviews and their decisions without the memory's text", async () => {
  const { ada, admin, stored, read, inbox, reject, messages } = await hooked(undefined, {
    topic: "CORRECTIONS",
  });
  const pager = await startReceiver();
  await core.createWebhook(hub, admin, { url: pager.url, topic: "REVIEWS" });
  const { id } = await stored(ada, "amber");
  await read(ada, id);
  await core.updateMemory(hub, admin, { id, content: "birch" });
  await core.promoteMemory(hub, ada, { id, scope: "ORG" });
  await reject((await inbox())[0]!);

  await eventually(() => {
    expect(messages()).toMatchObject([
      { type: "correction.edited", data: { replacement: { content: "birch" } } },
    ]);
    expect(pager.messages()).toMatchObject([
      { type: "review.opened", data: { review: { memoryId: id } } },
      { type: "review.rejected", data: { review: { memoryId: id } } },
    ]);
  });
  expect(JSON.stringify(pager.messages())).not.toContain("birch");
});

test("loopback is refused unless the operator allows it, at creation and at sending", async () => {
  const { url, got } = await startReceiver();
  const { hub: strict, admin, person } = await newScene();
  const create = (by: core.Caller, url: string) =>
    outcomeOf(core.createWebhook(strict, by, { url, topic: "REVIEWS" }));
  for (const host of ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]) {
    const target = { url: url.replace("127.0.0.1", host), secret: "whsec_c2VjcmV0" };
    expect(await create(admin, target.url)).toBe("BAD_USER_INPUT");
    expect((await send(strict, target, { id: "1", body: "{}" })).error).toContain(
      "MEMHUB_WEBHOOK_ALLOW",
    );
  }
  expect(await create(admin, url.replace("http", "ftp"))).toBe("BAD_USER_INPUT");
  expect(await create(await person("REVIEWER"), url)).toBe("FORBIDDEN");
  expect(got).toEqual([]);
});

test.runIf(onServer)("two hubs send each message once, in order", async () => {
  const { ada, expectHeard } = await hooked();
  const second = await openHub(config);
  onTestFinished(() => second.close());
  const words = Array.from("abcdefghijkl", (letter) => `zim${letter}`);
  for (const [index, content] of words.entries()) {
    await core.remember(index % 2 ? hub : second, ada, { content });
  }
  await expectHeard(...words);
});

test("a restart in the middle of a message loses nothing and doubles nothing", async () => {
  const { ada, stored, expectHeard, pause } = await hooked(async (count) => {
    if (count === 1) await once(hub.closing, "abort");
    return 204;
  });
  await pause(true);
  for (const word of ["amber", "birch", "cedar"]) await stored(ada, word);
  await pause(false);
  await expectHeard("amber");
  await hub.close();
  hub = await openHub(config);
  await expectHeard("amber", "birch", "cedar");
});
