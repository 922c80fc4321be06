import { sql, type Sql } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { parse } from "../../kernel/input.js";
import { readableBy } from "../../kernel/readable.js";
import { assertRole } from "../../kernel/rights.js";
import { inChange, theHubIn } from "../../ledger/change.js";
import type { Memory } from "../../store/memory.js";
import { LOCKED, selectForUpkeep } from "../../store/rows.js";
import { erase } from "../../write/erase.js";
import { retire, type Retirement } from "../../write/retire.js";
import { memoriesDue, timeIsUp, type Due } from "./due.js";
import { countReceiptsBefore, purgeReceiptsBefore } from "./old-receipts.js";
import { daysBefore, policyInput, readPolicy, type PolicyInput } from "./policy.js";

/** Short, because a step holds its memories' locks, and the embedded database's one connection. */
const STEP = 50;

type Treatment = (change: Change, memories: Memory[]) => Promise<void>;

const TREATMENTS: Record<keyof Due, Treatment> = {
  expire: retiring({ status: "EXPIRED", action: "memory.expired" }),
  archive: retiring({ status: "ARCHIVED", action: "memory.archived" }),
  purge: (change, memories) =>
    erase(
      change,
      memories.map(({ id }) => id),
    ),
};

/** A memory whose time is up reads as expired, while its row and its last event say active. */
function retiring(next: Retirement): Treatment {
  return (change, memories) =>
    retire(
      change,
      memories.map((memory): Memory => ({ ...memory, status: "ACTIVE" })),
      next,
    );
}

/** Puts into the log, and so into feeds, that these memories' time has run out. */
export function announceExpiries(hub: Hub, tenantId: string, now = new Date()): Promise<void> {
  return treatAll(hub, tenantId, () => Promise.resolve(timeIsUp(now)), TREATMENTS.expire);
}

/** Harmless to repeat. Each step reads the policy anew, so that a change of mind stops the rest. */
export async function applyRetention(hub: Hub, tenantId: string, now = new Date()): Promise<void> {
  await announceExpiries(hub, tenantId, now);
  for (const kind of ["expire", "archive", "purge"] as const) {
    const due = async ({ tx }: Change): Promise<Sql | null> =>
      memoriesDue(await readPolicy(tx), now)[kind];
    await treatAll(hub, tenantId, due, TREATMENTS[kind]);
  }
  await inSteps(hub, tenantId, async (change) => {
    const { purgeReceiptsAfterDays: period } = await readPolicy(change.tx);
    return period !== null && purgeReceiptsBefore(change, daysBefore(now, period));
  });
}

function treatAll(
  hub: Hub,
  tenantId: string,
  due: (change: Change) => Promise<Sql | null>,
  treat: Treatment,
): Promise<void> {
  let unseen = sql`TRUE`;
  return inSteps(hub, tenantId, async (change) => {
    const condition = await due(change);
    if (!condition) return false;
    const rest = sql`${LOCKED} LIMIT ${STEP}`;
    const memories = await selectForUpkeep(change.tx, sql`${condition} AND ${unseen}`, rest);
    const last = memories.at(-1);
    if (!last) return false;
    await treat(change, memories);
    unseen = sql`m.id > ${last.id}::uuid`;
    return true;
  });
}

/** `step` says whether there may be more to do. */
async function inSteps(
  hub: Hub,
  tenantId: string,
  step: (change: Change) => Promise<boolean>,
): Promise<void> {
  let more = true;
  while (more && !hub.closing.aborted) {
    more = await inChange(hub, theHubIn(tenantId), step, "background");
  }
}

export interface RetentionPreview {
  expired: number;
  archived: number;
  purged: number;
  receipts: number;
}

/** What a policy would do if it were set now. */
export async function previewRetention(
  hub: Hub,
  caller: Caller,
  input: PolicyInput,
): Promise<RetentionPreview> {
  assertRole(caller, "ADMIN");
  const policy = parse(policyInput, input);
  const now = new Date();
  return hub.db.inTenant(caller.tenant.id, async (tx) => {
    const { expire, archive, purge } = memoriesDue({ ...(await readPolicy(tx)), ...policy }, now);
    const count = (due: Sql | null): Sql =>
      sql`(SELECT count(*)::int FROM memories m WHERE ${due ?? false} AND ${readableBy(caller)})`;
    const [memories] = await tx.$queryRaw<[Omit<RetentionPreview, "receipts">]>`
      SELECT ${count(expire)} AS expired, ${count(purge)} AS purged,
             ${count(archive && sql`${archive} AND NOT (${expire ?? false})`)} AS archived`;
    const period = policy.purgeReceiptsAfterDays;
    const receipts = period === null ? 0 : await countReceiptsBefore(tx, daysBefore(now, period));
    return { ...memories, receipts };
  });
}
