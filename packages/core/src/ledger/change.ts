import { raw, sql, type Lane, type SqlTx } from "@memhub/db";
import type { Caller } from "../kernel/actors.js";
import { HubError } from "../kernel/errors.js";
import type { Change, Changer, Hub, SqlChange } from "../kernel/hub.js";
import type { NewEvent, NewReceipt } from "../kernel/records.js";
import { assertNotReadOnly } from "../kernel/rights.js";
import { appendToChain } from "./chain.js";
import { correctLate, correctThoseShown, type Outdated } from "./corrections.js";
import { assertWithinQuotas } from "./quotas.js";
import { keepReceipts } from "./receipts.js";

export async function inChange<T>(
  hub: Hub,
  by: Changer,
  work: (change: Change) => Promise<T>,
  lane?: Lane,
): Promise<T> {
  assertNotReadOnly(by);
  const { id } = by.tenant;
  return follow(hub, id, await hub.db.inTenant(id, (tx) => inChangeOf(hub, tx, by, work), lane));
}

/** The same in a routine transaction, for recalls and writes. */
export async function inRoutineChange<T>(
  hub: Hub,
  by: Changer,
  work: (change: SqlChange) => Promise<T>,
  lane?: Lane,
): Promise<T> {
  assertNotReadOnly(by);
  const { id } = by.tenant;
  return follow(hub, id, await hub.db.inRoutine(id, (tx) => inChangeOf(hub, tx, by, work), lane));
}

/**
 * A routine read whose result is handed over while its receipts commit, so that the reply is put
 * together meanwhile. Whoever set `answer` holds the reply back until they have.
 */
export function inAnswer<T>(
  hub: Hub,
  by: Caller,
  work: (read: SqlChange) => Promise<T>,
): Promise<T> {
  let isHandedOver = false;
  return new Promise((resolve, reject) => {
    const committed = inRoutineChange(hub, { ...by, readOnly: false }, async (read) => {
      // After a deadlock, the work would leave another receipt than the one that the reply names.
      if (isHandedOver)
        throw new HubError("UNAVAILABLE", "The receipt couldn't be kept. Try again.");
      const result = await work(read);
      if (by.answer) {
        isHandedOver = true;
        by.answer.commits.push(committed);
        setImmediate(resolve, result);
      }
      return result;
    });
    committed.then(resolve, reject);
  });
}

interface Committed<T> {
  result: T;
  /** Whether the chain grew. */
  logged: boolean;
  /** What its receipts name that had changed by then. Known once it has committed. */
  outdated: Outdated[];
}

/** If the process dies before the corrections, nobody got the result, and so none is owed. */
async function follow<T>(hub: Hub, tenantId: string, done: Committed<T>): Promise<T> {
  const { result, logged, outdated } = done;
  if (outdated.length > 0)
    await hub.db.inRoutine(tenantId, (tx) => correctLate(tx, tenantId, outdated));
  if (logged || outdated.length > 0) hub.wakeUps.announce(tenantId);
  return result;
}

/** For a transaction that is already open. This must be the last thing done in it. */
export async function inChangeOf<T, In extends SqlTx>(
  hub: Hub,
  tx: In,
  by: Changer,
  work: (change: Change<In>) => Promise<T>,
): Promise<Committed<T>> {
  assertWanted(by);
  const events: NewEvent[] = [];
  const receipts: NewReceipt[] = [];
  let moment: Date | undefined;
  const result = await work({
    hub,
    tx,
    by,
    record: (event) => void events.push(event),
    leave: (receipt) => void receipts.push(receipt),
    now: () => (moment ??= new Date()),
  });
  assertWanted(by);
  const unaudited = receipts.filter(({ correctable }) => correctable || events.length === 0);
  by.answer?.receiptIds.push(...unaudited.map(({ id }) => id));
  const outdated = await writeRecords(hub, tx, by, events, receipts);
  return { result, logged: events.length > 0, outdated };
}

function assertWanted({ answer }: Changer): void {
  if (answer?.isCancelled()) throw new HubError("UNAVAILABLE", "The caller has left.");
}

/**
 * The last step of every transaction. Its last statements go out with the commit.
 *
 * A change to a memory and a receipt for it may commit in either order, and one of the two must see
 * the other. So receipts share a lock that correcting changes take alone: whichever comes second
 * finds the first committed, and issues the correction.
 */
async function writeRecords(
  hub: Hub,
  tx: SqlTx,
  by: Changer,
  events: NewEvent[],
  receipts: NewReceipt[],
): Promise<Outdated[]> {
  const correcting = events.some(({ corrects }) => corrects);
  if (correcting || receipts.some(({ correctable }) => correctable)) {
    const lock = raw(correcting ? "pg_advisory_xact_lock" : "pg_advisory_xact_lock_shared");
    tx.$post(sql`SELECT ${lock}(hashtextextended(${`${by.tenant.id} corrections`}, 0))`);
  }
  const chained = await appendToChain(tx, by.id, events);
  await assertWithinQuotas(hub, tx, by, chained);
  // Before this transaction's own receipts, which show the memories as they now are.
  if (correcting) await correctThoseShown(tx, chained);
  const outdated: Outdated[] = [];
  keepReceipts(tx, receipts, (found) => found.forEach((each) => outdated.push(each)));
  return outdated;
}

/** A read may have to enter the chain too, whatever its key may write. */
export function inRead<T>(hub: Hub, by: Caller, work: (read: Change) => Promise<T>): Promise<T> {
  return inChange(hub, { ...by, readOnly: false }, work);
}

/** The hub acts in each tenant under the tenant's own id. */
export function theHubIn(tenantId: string): Changer {
  return { id: tenantId, tenant: { id: tenantId }, readOnly: false };
}

/** Makes transactions that name the same thing take turns. Take these before any row lock. */
export async function takeTurn({ tx, by }: SqlChange, ...name: string[]): Promise<void> {
  const key = JSON.stringify([by.tenant.id, ...name]);
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${key}, 0))`;
}
