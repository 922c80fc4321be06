import { expect, onTestFinished, test, vi } from "vitest";
import * as core from "../../../test/core.js";
import { followMemories, pagedEvents, take, told } from "../../../test/feeds.js";
import { newScene } from "../../../test/scene.js";

const QUESTION = "anything about auth-service rollbacks";
const REWORDED = "To revert a bad release of the auth service, redeploy the previous image.";

test("a standing query gets memories that match in meaning, and no others", async () => {
  const { hub, agent, stored } = await newScene();
  const ada = await agent();
  const stream = await followMemories(hub, ada, { question: QUESTION });
  await stored(ada, "Invoices go out on Fridays.");
  await stored(await agent("billing"), "The auth-service rollback failed on Monday.");
  await stored(ada, REWORDED);

  expect(told(await take(stream))).toEqual([["created", REWORDED]]);
  expect(await pagedEvents(hub, ada, { question: QUESTION, minSimilarity: 0.95 })).toEqual([]);
});

test("an identifier that the model doesn't know matches by its words", async () => {
  const { hub, agent, stored } = await newScene();
  const ada = await agent();
  await stored(ada, "The nightly export of ledgers to the warehouse stops with ERR_QX_7731.");
  await stored(ada, "Invoices go out on Fridays.");
  expect(await pagedEvents(hub, ada, { question: "ERR_QX_7731" })).toHaveLength(1);
});

test("a match that has since been hidden doesn't make a page skip the next", async () => {
  const { hub, agent, stored } = await newScene();
  const ada = await agent();
  await core.forgetMemory(hub, ada, await stored(ada, "The auth-service rollback failed."));
  await stored(ada, REWORDED);
  const events = await pagedEvents(hub, ada, { question: QUESTION, first: 1 });
  expect(told(events)).toEqual([["created", REWORDED]]);
});

test("a question asked while the model loads is matched by meaning all the same", async () => {
  const { hub, agent, stored } = await newScene();
  const ada = await agent();
  await stored(ada, REWORDED);
  onTestFinished(() => void vi.restoreAllMocks());
  const loading = vi.spyOn(hub.embedder, "embedQuery").mockResolvedValue(null as never);
  vi.spyOn(hub.embedder, "settled").mockImplementation(() => {
    loading.mockRestore();
    return Promise.resolve(hub.embedder.status());
  });
  expect(await pagedEvents(hub, ada, { question: QUESTION })).toHaveLength(1);
});
