import { expect, onTestFinished, test } from "vitest";
import { newTenant, openHub } from "../../test/hub.js";
import { allTenantIds, forEachTenant } from "./sweeps.js";

test("a tenant whose turn fails holds up no other, and the failure is still told", async () => {
  const hub = await openHub({ embedder: { kind: "none" } });
  onTestFinished(() => hub.close());
  for (let made = 0; made < 3; made++) await newTenant(hub);

  const visited: string[] = [];
  const sweep = forEachTenant(hub, async (tenantId) => {
    if (visited.push(tenantId) === 1) throw new Error("Too large for its time");
  });
  await expect(sweep).rejects.toThrow("Too large for its time");
  expect(visited).toHaveLength(3);
  expect(visited.toSorted()).toEqual((await allTenantIds(hub)).toSorted());
});
