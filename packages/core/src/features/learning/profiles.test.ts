import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";

async function tunable() {
  const scene = await newScene();
  const ada = await scene.agent();
  const hitsWith = async (settings: object, query: string) => {
    await core.setRecallProfile(scene.hub, ada, settings);
    return (await scene.ask(await scene.signIn(ada.secret), query)).hits;
  };
  return { ...scene, ada, hitsWith };
}

test("an agent's settings lie over the tenant's, and null takes one away", async () => {
  const { hub, admin, ada, agent, stored, hitsWith } = await tunable();
  for (const fruit of ["apples", "pears", "plums"])
    await stored(ada, `The orchard grows ${fruit}.`, { key: fruit });
  await core.setRecallProfile(hub, admin, { limit: 2 });
  expect(await hitsWith({}, "orchard")).toHaveLength(2);
  expect(await hitsWith({ limit: 1 }, "orchard")).toHaveLength(1);
  expect(await hitsWith({ limit: null }, "orchard")).toHaveLength(2);
  expect(
    await outcomeOf(core.setRecallProfile(hub, await agent(), { agentId: ada.id, limit: 1 })),
  ).toBe("FORBIDDEN");
  expect(await outcomeOf(hitsWith({ hops: 3 }, "orchard"))).toBe("BAD_USER_INPUT");
});

test("the relevance floor admits or drops weak hits", async () => {
  const { ada, stored, hitsWith } = await tunable();
  await stored(ada, "The orchard grows apples.");
  expect(await hitsWith({}, "tax law")).toHaveLength(0);
  expect(await hitsWith({ relevanceFloor: 0 }, "tax law")).toHaveLength(1);
  expect(await hitsWith({ relevanceFloor: null }, "apple harvest season")).toHaveLength(1);
  expect(await hitsWith({ relevanceFloor: 0.9 }, "apple harvest season")).toHaveLength(0);
});

test("the keyword weight decides between words and meaning", async () => {
  const { ada, stored, hitsWith } = await tunable();
  const byWord = await stored(
    ada,
    "The quarterly tax report is filed by the accountant, whose dog and budget are large.",
  );
  const byMeaning = await stored(ada, "A puppy barks.");
  expect((await hitsWith({ keywordWeight: 1 }, "dog"))[0]!.memory.id).toBe(byWord.id);
  expect((await hitsWith({ keywordWeight: 0 }, "dog"))[0]!.memory.id).toBe(byMeaning.id);
});

test("hops bound the graph arm, and freshness sinks old memories", async () => {
  const { ada, stored, hitsWith } = await tunable();
  await stored(ada, "cart-api depends on ledger-db.", { occurredAt: new Date("2020-01-01") });
  await stored(ada, "ledger-db is backed up nightly.");
  const hopsWith = async (hops: number) =>
    (await hitsWith({ hops }, "cart-api")).map(({ explanation }) => explanation.hops);
  expect(await hopsWith(1)).toContain(1);
  expect(await hopsWith(0)).not.toContain(1);
  expect((await hitsWith({ freshness: 0 }, "cart-api ledger-db"))[0]!.memory.content).toMatch(
    /depends/,
  );
  expect((await hitsWith({ freshness: 0.9 }, "cart-api ledger-db"))[0]!.memory.content).toMatch(
    /nightly/,
  );
});
