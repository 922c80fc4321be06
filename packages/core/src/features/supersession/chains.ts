import { sql, type Tx } from "@memhub/db";
import type { Actor, Caller } from "../../kernel/actors.js";
import { actorWithId } from "../../kernel/directory.js";
import type { Hub } from "../../kernel/hub.js";
import { textFor } from "../../kernel/personal-data.js";
import { readableBy } from "../../kernel/readable.js";
import { inRead } from "../../ledger/change.js";
import { deliver, type DeliveredMemory } from "../../store/deliver.js";
import { headsOf, holding, type Grounds } from "../../store/links.js";
import { selectReadable, withIds } from "../../store/rows.js";

const LONGEST_SHOWN = 100;

/** Why a memory was superseded. `id` is that memory's. */
export interface Supersession extends Grounds {
  id: string;
  successorId: string;
  actor: Actor;
  createdAt: Date;
}

/** A link shows only to those who may read both of its ends. */
export async function findSupersessions(
  hub: Hub,
  caller: Caller,
  memoryIds: readonly string[],
): Promise<Supersession[]> {
  const links = await hub.db.inTenant(
    caller.tenant.id,
    (tx) => tx.$queryRaw<Supersession[]>`
      SELECT m.id, l.successor_id AS "successorId", l.basis, l.reason, l.created_at AS "createdAt",
             ${actorWithId(sql`l.actor_id`)} AS actor
      FROM memories m
      JOIN supersessions l ON l.memory_id = m.id AND ${holding()}
      JOIN memories successor ON successor.id = l.successor_id
      WHERE ${withIds(memoryIds)} AND ${readableBy(caller)} AND ${readableBy(caller, "successor")}`,
  );
  return links.map((each) => ({ ...each, reason: textFor(caller, each.reason) }));
}

/** The readable members of each memory's chain, newest first. `id` is the memory asked about. */
export function findChains(
  hub: Hub,
  caller: Caller,
  memoryIds: readonly string[],
  first: number = LONGEST_SHOWN,
): Promise<{ id: string; member: DeliveredMemory }[]> {
  return inRead(hub, caller, async (read) => {
    const chains = await membersOf(read.tx, caller, memoryIds, Math.min(first, LONGEST_SHOWN));
    const found = await selectReadable(read.tx, caller, withIds(chains.map((row) => row.memberId)));
    const shown = new Map(deliver(read, caller, "LOOKUP", found).map((m) => [m.id, m]));
    return chains.flatMap(({ id, memberId }) => {
      const member = shown.get(memberId);
      return member && shown.has(id) ? [{ id, member }] : [];
    });
  });
}

/** The ids in each memory's chain, newest first. They show no text, so they leave no receipt. */
export function findChainIds(
  hub: Hub,
  caller: Caller,
  memoryIds: readonly string[],
): Promise<{ id: string; memberId: string }[]> {
  return hub.db.inTenant(caller.tenant.id, (tx) => membersOf(tx, caller, memoryIds, LONGEST_SHOWN));
}

async function membersOf(
  tx: Tx,
  caller: Caller,
  ids: readonly string[],
  most: number,
): Promise<{ id: string; memberId: string }[]> {
  const heads = await headsOf(tx, ids);
  return tx.$queryRaw`
    WITH RECURSIVE chain (origin, member_id, is_head) AS (
      SELECT *, true FROM unnest(${ids}::uuid[], ${ids.map((id) => heads.get(id) ?? id)}::uuid[])
      UNION
      SELECT origin, l.memory_id, false
      FROM chain JOIN supersessions l ON l.successor_id = chain.member_id AND ${holding()}
    )
    SELECT origin AS id, member_id AS "memberId" FROM (
      SELECT origin, member_id, row_number() OVER (
        PARTITION BY origin ORDER BY is_head DESC, least(m.occurred_at, m.created_at) DESC, m.id DESC
      ) AS place
      FROM chain JOIN memories m ON m.id = member_id WHERE ${readableBy(caller)}
    ) placed
    WHERE place <= ${most} OR member_id = origin ORDER BY place`;
}
