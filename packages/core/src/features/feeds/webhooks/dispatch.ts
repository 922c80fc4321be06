import { sql } from "@memhub/db";
import type { Hub } from "../../../kernel/hub.js";
import { forEachTenant, startSweep } from "../../../kernel/sweeps.js";
import { deliverInOrder, takeTurns } from "./deliver.js";

const SWEEP = { name: "webhook-sweep", cron: "* * * * *", having: sql`SELECT FROM webhooks` };
/** A burst of writes is looked at once. */
const GATHER_MS = 200;

/**
 * The process that commits a change looks for webhooks to serve. What it leaves undone, by dying or
 * by closing, is found by the sweep. Returns a wait for the deliveries under way.
 */
export async function startWebhooks(hub: Hub): Promise<() => Promise<unknown>> {
  const alarms = new Map<string, { at: number; timer: NodeJS.Timeout }>();
  const running = new Set<Promise<void>>();

  function run(work: Promise<void>): void {
    const done: Promise<void> = work
      .catch((err: unknown) => hub.log.error({ err }, "Can't deliver webhooks"))
      .finally(() => running.delete(done));
    running.add(done);
  }

  function lookAt(tenantId: string, moment: number = 0): void {
    const at = Math.max(moment, Date.now() + GATHER_MS);
    const set = alarms.get(tenantId);
    if (hub.closing.aborted || (set && set.at <= at)) return;
    clearTimeout(set?.timer);
    const timer = setTimeout(() => {
      alarms.delete(tenantId);
      if (!hub.closing.aborted) run(dispatch(tenantId));
    }, at - Date.now());
    alarms.set(tenantId, { at, timer: timer.unref() });
  }

  async function dispatch(tenantId: string): Promise<void> {
    const { turns, nextDueAt } = await hub.db.inTenant(
      tenantId,
      (tx) => takeTurns(tx, hub.keyring),
      "background",
    );
    if (nextDueAt) lookAt(tenantId, +nextDueAt);
    for (const turn of turns) run(deliverInOrder(hub, tenantId, turn).then(() => lookAt(tenantId)));
  }

  hub.wakeUps.listen((tenantId, here) => {
    // A key that wasn't set may be this process's alone, so it serves the others' changes too.
    if (here || !hub.config.encryptionKeys) lookAt(tenantId);
  });
  await startSweep(hub, SWEEP, dispatch);
  run(forEachTenant(hub, SWEEP.having, dispatch));
  // Work that ends may have started more.
  return async () => {
    while (running.size > 0) await Promise.all(running);
  };
}
