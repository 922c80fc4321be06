import type { Hub } from "./hub.js";

type ForTenant = (tenantId: string) => Promise<unknown>;

export async function allTenantIds(hub: Pick<Hub, "db">): Promise<string[]> {
  const tenants = await hub.db.inDirectory((tx) => tx.tenant.findMany({ select: { id: true } }));
  return tenants.map((tenant) => tenant.id);
}

/** One tenant after another, until the hub closes. A failure is thrown once the others have had their turns. */
export async function forEachTenant(hub: Hub, work: ForTenant): Promise<void> {
  const failures: unknown[] = [];
  for (const tenantId of await allTenantIds(hub)) {
    if (hub.closing.aborted) break;
    await work(tenantId).catch((error: unknown) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

/** Has a job go through the tenants, on a schedule. */
export async function startSweep(
  hub: Hub,
  name: string,
  cron: string,
  work: ForTenant,
): Promise<void> {
  await sweepIn(hub, name, work);
  await hub.db.jobs.schedule(name, cron);
}

/** Has a job bring each tenant's rows of an earlier release up to date, so that the start needn't wait for it. */
export async function startBacklog(hub: Hub, name: string, catchUp: ForTenant): Promise<void> {
  await sweepIn(hub, name, catchUp);
  await hub.db.inDirectory((tx) => hub.db.jobs.add(tx, name, "all", {}));
}

async function sweepIn(hub: Hub, name: string, work: ForTenant): Promise<void> {
  await hub.db.jobs.declare(name);
  await hub.db.jobs.work(name, () => forEachTenant(hub, work));
}
