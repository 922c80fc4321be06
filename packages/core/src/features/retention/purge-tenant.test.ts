import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { followMemories, take } from "../../../test/feeds.js";
import { operator } from "../../../test/hub.js";
import { outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";

test("a purge leaves no row, job, key or stream of the tenant, and spares its neighbour", async () => {
  const { hub, tenant, admin, agent, stored, ask, signIn, tablesHolding } = await newScene();
  const neighbour = await newScene();
  await neighbour.stored(neighbour.admin, "Bricks are red.");
  const writer = await agent();
  await stored(writer, "cart-api uses cart-db");
  await ask(writer, "cart-api");
  await core.createConsoleLink(hub, admin);
  await core.setRetentionPolicy(hub, admin, {});
  const next = outcomeOf(take(await followMemories(hub, writer)));
  expect(await tablesHolding(tenant.id)).toEqual(expect.arrayContaining(["postings", "sessions"]));
  expect((await tablesHolding(tenant.id)).join()).toContain("pgboss.");

  await core.purgeTenant(hub, operator, tenant);
  expect(await tablesHolding(tenant.id)).toEqual([]);
  expect(await next).toBe("UNAUTHENTICATED");
  expect(await outcomeOf(signIn(admin.secret))).toBe("UNAUTHENTICATED");
  expect(await neighbour.answers(neighbour.admin, "bricks")).toEqual(["Bricks are red."]);
  expect((await core.verifyAudit(hub, neighbour.admin)).intact).toBe(true);
});

test("writes that race a purge leave nothing behind", async () => {
  const { hub, tenant, admin, stored, tablesHolding } = await newScene();
  const writes = Array.from({ length: 12 }, (_, n) =>
    stored(admin, `Run ${n}.`, { type: "EPISODE" }),
  );
  const settled = Promise.allSettled(writes);
  await Promise.any(writes);
  await core.purgeTenant(hub, operator, tenant);
  await settled;
  expect(await tablesHolding(tenant.id)).toEqual([]);
});

test("a purge needs the id and the name to agree", async () => {
  const { hub, tenant, admin } = await newScene();
  const purge = (more: object) =>
    outcomeOf(core.purgeTenant(hub, operator, { ...tenant, ...more }));
  expect(await purge({ name: "another" })).toBe("CONFLICT");
  expect(await purge({ id: admin.id })).toBe("NOT_FOUND");
  expect(await purge({ name: tenant.name.toUpperCase() })).toBe("OK");
});
