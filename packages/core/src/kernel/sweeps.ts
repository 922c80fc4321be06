import { sql, type Sql } from "@memhub/db";
import type { Hub } from "./hub.js";

type ForTenant = (tenantId: string) => Promise<unknown>;

export async function allTenantIds(hub: Pick<Hub, "db">): Promise<string[]> {
  const tenants = await hub.db.inDirectory((tx) => tx.tenant.findMany({ select: { id: true } }));
  return tenants.map((tenant) => tenant.id);
}

/**
 * Goes through the tenants in which `having` selects a row, until the hub closes. Most have nothing to
 * do, and asking is far cheaper than a transaction. A failure is thrown once the others have had their turns.
 */
export async function forEachTenant(hub: Hub, having: Sql, work: ForTenant): Promise<void> {
  const failures: unknown[] = [];
  for (const tenantId of await allTenantIds(hub)) {
    if (hub.closing.aborted) break;
    try {
      const rows = await hub.db.readInTenant(tenantId, sql`SELECT 1 WHERE EXISTS (${having})`);
      if (rows.length > 0) await work(tenantId);
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

export interface Sweep {
  /** Of its queue. */
  name: string;
  /** By default it runs once after each start, to bring the rows of an earlier release up to date. */
  cron?: string;
  having: Sql;
}

/** Has a job do `forEachTenant`, so that the start needn't wait for it. */
export async function startSweep(
  hub: Hub,
  { name, cron, having }: Sweep,
  work: ForTenant,
): Promise<void> {
  const { jobs } = hub.db;
  await jobs.declare(name);
  await jobs.work(name, () => forEachTenant(hub, having, work));
  if (cron) await jobs.schedule(name, cron);
  else await hub.db.inDirectory((tx) => jobs.add(tx, name, "all", {}));
}
