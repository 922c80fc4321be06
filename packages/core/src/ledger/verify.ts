import type { Tx } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../kernel/actors.js";
import type { Hub } from "../kernel/hub.js";
import { digestOf } from "../kernel/ids.js";
import { optional, parse } from "../kernel/input.js";
import { assertRole } from "../kernel/rights.js";
import { GENESIS_HASH, hashOf, type ChainedEvent } from "./chain.js";

const STEP = 1_000;

export interface AuditVerification {
  intact: boolean;
  /** How many events, from the first, were found sound. */
  events: number;
  /** The hash of the last sound event. */
  headHash: string;
  brokenAt: number | null;
  problem: string | null;
  /** The sequence of the event that has the saved hash. */
  savedAt: number | null;
}

const verification = z.object({
  savedHash: optional(
    z
      .string()
      .trim()
      .toLowerCase()
      .regex(/^[0-9a-f]{64}$/, "must be the 64 hex digits of a headHash"),
  ),
});

interface StoredEvent extends ChainedEvent {
  hash: string;
  salt: string | null;
  reason: string | null;
}

/** Walks the chain in short transactions, so that a long one blocks nobody. */
export async function verifyAudit(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof verification> = {},
): Promise<AuditVerification> {
  assertRole(caller, "VIEWER");
  const { savedHash } = parse(verification, input);
  const { id } = caller.tenant;
  return walkChain(id, (read) => hub.db.inTenant(id, read, "background"), savedHash);
}

/** A hash covers every event before it, so finding a saved one vouches for all of those. */
export async function walkChain(
  tenantId: string,
  inStep: <T>(read: (tx: Tx) => Promise<T>) => Promise<T>,
  savedHash?: string,
): Promise<AuditVerification> {
  const { head, stray } = await inStep(readEnds);
  let savedAt: number | null = null;
  let events = 0;
  let headHash = GENESIS_HASH;
  const broken = (problem: string, brokenAt: number = events + 1): AuditVerification => ({
    intact: false,
    events,
    headHash,
    brokenAt,
    problem: `Event ${brokenAt} ${problem}.`,
    savedAt,
  });

  while (events < head.sequence) {
    const step = await inStep((tx) => readEvents(tx, events, head.sequence));
    if (step.length === 0) return broken("is missing");
    for (const event of step) {
      if (event.sequence !== events + 1) return broken("is missing");
      if (event.hash !== hashOf(tenantId, event)) return broken("was changed");
      if (event.previousHash !== headHash) return broken("doesn't follow the event before it");
      if (
        event.salt !== null &&
        digestOf(event.salt, event.reason) !== event.details.reasonDigest
      ) {
        return broken("has a reason that was changed");
      }
      events = event.sequence;
      headHash = event.hash;
      if (headHash === savedHash) savedAt = events;
    }
  }
  if (stray !== null) return broken("stands outside the chain", stray);
  if (headHash !== head.hash) return broken("doesn't match the chain's head", events);
  const problem =
    savedHash && savedAt === null
      ? "No event has the saved hash. The chain was rewritten or cut short, or the hash is another tenant's."
      : null;
  return { intact: !problem, events, headHash, brokenAt: null, problem, savedAt };
}

interface Ends {
  head: { sequence: number; hash: string };
  /** The first event that stands before the chain's start or beyond its head. */
  stray: number | null;
}

async function readEnds(tx: Tx): Promise<Ends> {
  const [ends] = await tx.$queryRaw<
    [{ head: Ends["head"] | null; newest: number | null; stray: number | null }]
  >`
    SELECT (SELECT jsonb_build_object('sequence', sequence, 'hash', hash) FROM audit_heads) AS head,
           (SELECT max(sequence)::float8 FROM audit_events) AS newest,
           least(
             (SELECT min(sequence) FROM audit_events WHERE sequence < 1),
             (SELECT min(sequence) FROM audit_events WHERE sequence > (SELECT sequence FROM audit_heads))
           )::float8 AS stray`;
  return { head: ends.head ?? { sequence: ends.newest ?? 0, hash: "" }, stray: ends.stray };
}

function readEvents(tx: Tx, after: number, last: number): Promise<StoredEvent[]> {
  return tx.$queryRaw`
    SELECT e.sequence::float8, at, actor_id AS "actorId", action, target_id AS "targetId", details,
           previous_hash AS "previousHash", hash, salt, reason
    FROM audit_events e LEFT JOIN audit_reasons USING (tenant_id, sequence)
    WHERE e.sequence > ${after} AND e.sequence <= ${last}
    ORDER BY e.sequence LIMIT ${STEP}`;
}
