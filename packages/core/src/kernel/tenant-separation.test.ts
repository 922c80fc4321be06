import { raw, type Tx } from "@memhub/db";
import { beforeAll, expect, test } from "vitest";
import * as core from "../../test/core.js";
import { newTenant } from "../../test/hub.js";

interface Table {
  name: string;
  forced: boolean;
  firstKey: string | null;
}

let company: Awaited<ReturnType<typeof newTenant>>;
let tables: Table[];

/** Leaves a row in every table, so that seeing none means something. */
beforeAll(async () => {
  company = await newTenant();
  const { hub, admin, agent } = company;
  const writer = await agent();
  const content = "Backups run nightly.";
  await core.remember(hub, writer, { content, idempotencyKey: "first" });
  await core.recall(hub, writer, { query: content });
  await core.grantFleetAccess(hub, admin, { reader: "platform", source: "default" });
  await core.setAgentTrust(hub, admin, { agentId: writer.id, trust: "ADMIN", reason: "On call" });
  await core.recordRefusal(hub, writer, "agents", new core.HubError("FORBIDDEN", "No."));

  tables = await hub.db.inDirectory(
    (tx) => tx.$queryRaw`
      SELECT relname::text AS name, relrowsecurity AND relforcerowsecurity AS forced, (
        SELECT attname::text FROM pg_index JOIN pg_attribute
          ON attrelid = indrelid AND attnum = indkey[0]
        WHERE indrelid = c.oid AND indisprimary
      ) AS "firstKey"
      FROM pg_class c
      WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p')
        AND relname NOT IN ('_prisma_migrations', 'encryption_key')`,
  );
});

async function tablesWithRows(tx: Tx, condition = (_table: string) => "TRUE") {
  const found = [];
  for (const { name } of tables) {
    const rows: unknown[] =
      await tx.$queryRaw`SELECT 1 FROM ${raw(name)} WHERE ${raw(condition(name))} LIMIT 1`;
    if (rows.length > 0) found.push(name);
  }
  return found;
}

test("every table has forced row-level security and a primary key that begins with the tenant", () => {
  expect(tables.map(({ name }) => name)).toContain("memories");
  expect(tables).toEqual(
    tables.map(({ name }) => ({
      name,
      forced: true,
      firstKey: name === "tenants" ? "id" : "tenant_id",
    })),
  );
});

test("every tenant's table is planned for its largest tenant", async () => {
  const planned = await company.hub.db.inDirectory(
    (tx) => tx.$queryRaw<{ name: string }[]>`
      SELECT attrelid::regclass::text AS name FROM pg_attribute
      WHERE attname = 'tenant_id' AND 'n_distinct=1' = ANY (attoptions)`,
  );
  expect([...planned.map(({ name }) => name), "tenants"].toSorted()).toEqual(
    tables.map(({ name }) => name).toSorted(),
  );
});

test("a raw query with no tenant set sees no row in any table", async () => {
  const { hub, tenant } = company;
  await hub.db.inTenant(tenant.id, async (tx) => {
    expect(await tablesWithRows(tx)).toEqual(
      expect.arrayContaining(["memories", "postings", "passages", "audit_reasons", "refusals"]),
    );
    await tx.$executeRaw`SELECT set_config('memhub.tenant', '', true)`;
    expect(await tablesWithRows(tx)).toEqual([]);
  });
});

test("the directory sees the tenants and nothing inside them", async () => {
  expect(await company.hub.db.inDirectory((tx) => tablesWithRows(tx))).toEqual(["tenants"]);
});

test("a tenant neither sees nor writes another's rows", async () => {
  const { hub, tenant } = await newTenant();
  const theirs = (table: string) => `${table === "tenants" ? "id" : "tenant_id"} <> '${tenant.id}'`;
  expect(await hub.db.inTenant(tenant.id, (tx) => tablesWithRows(tx, theirs))).toEqual([]);

  const data = { tenantId: company.tenant.id, id: tenant.id, name: "x", handle: "x" };
  await expect(hub.db.inTenant(tenant.id, (tx) => tx.fleet.createMany({ data }))).rejects.toThrow(
    /row-level security/,
  );
});

test.each([
  "UPDATE audit_events SET action = 'nothing'",
  "DELETE FROM audit_events",
  "TRUNCATE audit_events",
  "DELETE FROM tenants",
])("the application role may not %s", async (statement) => {
  const { hub, tenant } = company;
  await expect(hub.db.inTenant(tenant.id, (tx) => tx.$executeRaw(raw(statement)))).rejects.toThrow(
    /permission denied/,
  );
});
