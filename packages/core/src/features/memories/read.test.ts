import { beforeAll, expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { newTenant } from "../../../test/hub.js";
import { outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";

let hub: core.Hub;
let admin: core.Caller;

beforeAll(async () => {
  const tenant = await newTenant();
  ({ hub, admin } = tenant);
  await core.rememberMany(hub, await tenant.agent("Billing"), [
    { content: "apples", type: "TASK", tags: ["red", "fruit"], project: "atlas", thread: "run" },
    { content: "bricks", type: "PLAN", tags: ["red"], project: "borealis", source: "docs/a_b.md" },
    { content: "clouds", type: "PLAN", tags: ["white"], thread: "run", source: "docs/axb.md" },
  ]);
  await core.remember(hub, admin, {
    content: "drums",
    type: "TASK",
    tags: ["loud"],
    scope: "ORG",
    importance: 1,
  });
});

async function list(request: Parameters<typeof core.listMemories>[2]) {
  const page = await core.listMemories(hub, admin, request);
  return { ...page, texts: page.nodes.map(({ content }) => content).join() };
}

test.each<[object, string]>([
  [{ types: ["PLAN"] }, "bricks,clouds"],
  [{ scopes: ["ORG"] }, "drums"],
  [{ fleets: ["BILLING", "nowhere"] }, "apples,bricks,clouds"],
  [{ fleets: ["nowhere"] }, ""],
  [{ authors: ["ADMIN", "nobody"] }, "drums"],
  [{ minImportance: 1 }, "drums"],
  [{ maxImportance: 0.99 }, "apples,bricks,clouds"],
  [{ tags: ["RED", "fruit"] }, "apples"],
  [{ project: "atlas" }, "apples,clouds,drums"],
  [{ project: "atlas", types: ["PLAN"] }, "clouds"],
  [{ project: "atlas", onlyProject: true }, "apples"],
  [{ onlyProject: true }, "clouds,drums"],
  [{ thread: "run" }, "apples,clouds"],
  [{ sourcePrefix: "docs/a_" }, "bricks"],
])("the filter %j lists and counts %j", async (filter, texts) => {
  const page = await list({ filter, oldestFirst: true });
  expect(page.texts).toBe(texts);
  expect(await page.totalCount()).toBe(page.nodes.length);
});

test("pages follow each other, newest first", async () => {
  const first = await list({ first: 3 });
  expect(first).toMatchObject({ texts: "drums,clouds,bricks", pageInfo: { hasNextPage: true } });
  const last = await list({ first: 1, after: first.pageInfo.endCursor });
  expect(last).toMatchObject({ texts: "apples", pageInfo: { hasNextPage: false } });
  expect(await last.totalCount()).toBe(4);
});

test.each([-1, 501])("a page of %i is refused", async (first) => {
  expect(await outcomeOf(list({ first }))).toBe("BAD_USER_INPUT");
});

test("counts come largest first, with null for memories that have no value", async () => {
  expect(await core.countMemories(hub, admin, { by: "FLEET" })).toEqual([
    { value: "Billing", count: 3 },
    { value: null, count: 1 },
  ]);
  for (const by of core.MEMORY_FACETS.filter((facet) => facet !== "PII_KIND")) {
    const groups = await core.countMemories(hub, admin, { by, filter: { types: ["TASK"] } });
    expect(
      groups.reduce((sum, { count }) => sum + count, 0),
      `by ${by}`,
    ).toBe(2);
  }
});

test("searchPrefixes finds unfinished words, and search only whole ones", async () => {
  const { hub, agent, stored } = await newScene();
  const ada = await agent();
  const { id } = await stored(ada, "The deployment of auth-service needs a ticket.");
  await stored(ada, "Deploys stop on Fridays.");
  const found = async (filter: object) =>
    (await core.listMemories(hub, ada, { filter })).nodes.map((memory) => memory.id);

  for (const searchPrefixes of ["tic", "deploym auth-se", "Dep Tick"])
    expect(await found({ searchPrefixes })).toEqual([id]);
  for (const filter of [{ search: "tic" }, { searchPrefixes: "icket" }, { searchPrefixes: "%" }])
    expect(await found(filter)).toEqual([]);
});
