import { sql, type SqlTx } from "@memhub/db";
import { expect, onTestFinished, test } from "vitest";
import { newTenant, openHub } from "../../test/hub.js";
import { readmit } from "./callers.js";

test("among many small tenants, checking a large one's caller passes over no other rows", async () => {
  const hub = await openHub({ embedder: { kind: "none" } });
  onTestFinished(() => hub.close());
  const { tenant, agent } = await newTenant(hub);
  const caller = await agent();
  const copies = (table: string, id: string, count: number, changes: string) => `
    INSERT INTO ${table} SELECT copy.* FROM ${table} original, generate_series(1, ${count}) n,
      jsonb_populate_record(original, jsonb_build_object('handle', n, ${changes})) copy
    WHERE original.id = '${id}';`;
  await hub.db.define(`
    ${copies("tenants", tenant.id, 1_000, "'id', md5(n::text)::uuid")}
    ${copies("actors", tenant.id, 1_000, "'id', md5(n::text)::uuid, 'tenant_id', md5(n::text)::uuid")}
    ${copies("actors", caller.id, 200, "'id', gen_random_uuid()")}
    ANALYZE tenants, actors`);

  const plan = await hub.db.inRoutine(tenant.id, async (tx) => {
    let explained: unknown;
    const $queryRaw = async (text: string[], ...values: unknown[]) => {
      explained = await tx.$queryRaw`EXPLAIN (ANALYZE, FORMAT JSON) ${sql(text, ...values)}`;
      return tx.$queryRaw(sql(text, ...values));
    };
    expect(await readmit({ $queryRaw } as unknown as SqlTx, [caller])).toMatchObject([
      { id: caller.id },
    ]);
    return JSON.stringify(explained);
  });
  const passedOver = [...plan.matchAll(/"Rows Removed by [^"]+":(\d+)/g)].map(([, n]) => Number(n));
  expect(Math.max(0, ...passedOver)).toBeLessThan(10);
});
