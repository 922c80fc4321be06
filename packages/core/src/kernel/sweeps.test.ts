import { sql } from "@memhub/db";
import { expect, onTestFinished, test } from "vitest";
import * as core from "../../test/core.js";
import { newTenant, openHub } from "../../test/hub.js";
import { forEachTenant } from "./sweeps.js";

test("a sweep visits the tenants that have work, goes on past one that fails, and tells of it", async () => {
  const hub = await openHub({ embedder: { kind: "none" } });
  onTestFinished(() => hub.close());
  const [, ...busy] = [await newTenant(hub), await newTenant(hub), await newTenant(hub)];
  for (const { agent } of busy) await core.remember(hub, await agent(), { content: "Work." });

  const visited: string[] = [];
  const sweep = forEachTenant(hub, sql`SELECT FROM memories`, async (tenantId) => {
    if (visited.push(tenantId) === 1) throw new Error("Too large for its time");
  });
  await expect(sweep).rejects.toThrow("Too large for its time");
  expect(visited.toSorted()).toEqual(busy.map(({ tenant }) => tenant.id).toSorted());
});
