import { expect, onTestFinished, test } from "vitest";
import { freshStorage } from "../../../../db/test/storage.js";
import * as core from "../../../test/core.js";
import { startEmbeddingService } from "../../../test/embedding-service.js";
import { newTenant, openHub } from "../../../test/hub.js";
import { eventually } from "../../../test/outcome.js";

async function hubWith(dimensions: number, storage?: core.HubConfig["storage"]) {
  const service = await startEmbeddingService(dimensions);
  const hub = await openHub({ embedder: service.embedder, storage });
  onTestFinished(() => hub.close().then(service.close));
  return { service, hub };
}

const caughtUp = (hub: core.Hub, caller: core.Caller) =>
  eventually(async () =>
    expect(await core.embeddingState(hub, caller)).toMatchObject({ available: true, backlog: 0 }),
  );

async function answers(hub: core.Hub, caller: core.Caller, query: string) {
  return (await core.recall(hub, caller, { query })).hits.map(({ memory }) => memory.content);
}

test("what is written or edited while the embedder is down is kept, and embedded later", async () => {
  const { service, hub } = await hubWith(2);
  const { admin, tenant } = await newTenant(hub);
  const { id } = (await core.remember(hub, admin, { content: "apples @10" })).memory;
  expect(await answers(hub, admin, "fruit @11")).toEqual(["apples @10"]);

  service.up = false;
  await core.remember(hub, admin, { content: "bricks @130" });
  await core.updateMemory(hub, admin, { id, content: "clouds @250" });
  expect(await core.recall(hub, admin, { query: "bricks" })).toMatchObject({
    keywordsOnly: true,
    hits: [{ memory: { content: "bricks @130" } }],
  });
  expect(await core.embeddingState(hub, admin)).toMatchObject({ available: false, backlog: 2 });
  expect(await core.checkHealth(hub)).toMatchObject({ ready: true, embedder: "unavailable" });
  expect(await hub.db.inTenant(tenant.id, (tx) => tx.passage.count())).toBe(0);

  service.up = true;
  await caughtUp(hub, admin);
  expect(await answers(hub, admin, "masonry @131")).toEqual(["bricks @130"]);
  expect(await answers(hub, admin, "weather @251")).toEqual(["clouds @250"]);
  expect(await answers(hub, admin, "fruit @11")).toEqual([]);
});

test("another model, of another dimension, embeds every tenant's memories again", async () => {
  const storage = await freshStorage();
  const before = await hubWith(2, storage);
  const admins = [(await newTenant(before.hub)).admin, (await newTenant(before.hub)).admin];
  for (const admin of admins) await core.remember(before.hub, admin, { content: "apples @10" });
  await before.hub.close();

  const { hub } = await hubWith(5, storage);
  for (const admin of admins) {
    expect(await answers(hub, admin, "apples @10")).toEqual(["apples @10"]);
    await caughtUp(hub, admin);
    expect(await answers(hub, admin, "fruit @11")).toEqual(["apples @10"]);
  }
});
