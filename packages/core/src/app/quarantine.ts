import type { Tx } from "@memhub/db";
import { z } from "zod";
import { suspend } from "../features/identity/index.js";
import {
  applyRevert,
  planRevert,
  previewRevert,
  undoRevert,
  type RevertCounts,
  type RevertPlan,
  type RevertTrail,
  type Skipped,
} from "../features/memories/index.js";
import {
  quarantineVersions,
  releaseVersions,
  takeTurnOnSkills,
  versionsWrittenSince,
  type SkillVersion,
  type WithdrawnVersion,
} from "../features/skills/index.js";
import type { Actor, Caller } from "../kernel/actors.js";
import { findMember } from "../kernel/directory.js";
import { HubError, notFound } from "../kernel/errors.js";
import type { Hub } from "../kernel/hub.js";
import { isId } from "../kernel/ids.js";
import { moment, optional, parse, reason } from "../kernel/input.js";
import { parseForStoring } from "../kernel/refuse-secrets.js";
import { assertRole } from "../kernel/rights.js";
import { inChange } from "../ledger/change.js";
import type { DeliveredMemory } from "../store/deliver.js";
import { IN_A_MERGE } from "../store/links.js";
import { LOCKED } from "../store/rows.js";
import { refuseLateTwin } from "../write/twins.js";

const span = z.object({ agentId: z.string().toLowerCase(), since: moment });
type Span = z.output<typeof span>;
const request = span.extend({ reason: optional(reason) });
const undoing = z.object({ id: z.string(), reason: optional(reason) });

const MOST_NAMED = 100;

export interface Reach extends RevertCounts {
  /** How many versions of skills it wrote. */
  skills: number;
  /** How many other agents were shown any of it. */
  reached: number;
}

export interface QuarantinePreview extends Reach, Skipped {
  sample: DeliveredMemory[];
  readers: Actor[];
}

export interface Quarantine extends Reach {
  id: string;
  agentId: string;
  since: Date;
  createdAt: Date;
  undoneAt: Date | null;
}

interface Effects {
  reach: Reach;
  memories: RevertTrail;
  skills: WithdrawnVersion[];
}

interface Row extends Omit<Quarantine, keyof Reach> {
  suspended: boolean;
  effects: unknown;
}

export async function previewQuarantine(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof span>,
): Promise<QuarantinePreview> {
  const preview = await previewRevert(hub, caller, input);
  const wanted = parse(span, input);
  return hub.db.inTenant(caller.tenant.id, async (tx) => {
    const versions = await versionsWrittenSince(tx, wanted.agentId, wanted.since);
    const readers = await readersOf(tx, wanted, await planRevert(tx, caller, wanted), versions);
    return {
      ...preview,
      skills: versions.length,
      reached: readers.length,
      readers: readers.slice(0, MOST_NAMED),
    };
  });
}

/** Suspends an agent, takes back what it did since a moment, and corrects all who were shown any of it. */
export async function quarantineAgent(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof request>,
): Promise<Quarantine> {
  assertRole(caller, "ADMIN");
  const { reason: why, ...wanted } = await parseForStoring(request, input);
  const { agentId, since } = wanted;
  if (since > new Date()) {
    throw new HubError(
      "BAD_USER_INPUT",
      "since is in the future, so nothing would be withdrawn. Give an earlier moment.",
      {
        field: "since",
      },
    );
  }
  // What can be refused is refused before the agent is suspended.
  await hub.db.inTenant(caller.tenant.id, async (tx) => {
    if (!(await findMember(tx, "AGENT", { id: agentId }))) throw notFound("agent");
    await planRevert(tx, caller, wanted);
  });

  // By itself and first: the lock waits for the writes that are being committed, and later ones are refused.
  const suspended = await inChange(hub, caller, async (change) => {
    await change.tx.$executeRaw`SELECT FROM actors WHERE id = ${agentId} FOR UPDATE`;
    return suspend(change, agentId, true, why);
  });

  return inChange(hub, caller, async (change) => {
    const { tx } = change;
    await takeTurnOnSkills(change);
    const versions = await versionsWrittenSince(tx, agentId, since);
    const plan = await planRevert(tx, caller, wanted, LOCKED);
    const reached = (await readersOf(tx, wanted, plan, versions)).length;
    const { counts, trail } = await applyRevert(change, caller, wanted, plan, why);
    const effects: Effects = {
      reach: { ...counts, skills: versions.length, reached },
      memories: trail,
      skills: await quarantineVersions(change, versions, why),
    };
    const row = await tx.quarantine.create({
      data: {
        id: trail.batchId,
        agentId,
        since,
        createdAt: change.now(),
        suspended,
        effects: effects as object,
      },
    });
    const details = { quarantineId: row.id, since, ...effects.reach };
    change.record({ action: "agent.quarantined", targetId: agentId, details, reason: why });
    return quarantineOf(row);
  }).catch(refuseLateTwin);
}

/** Puts back all that nothing else has changed since, and reinstates the agent if the quarantine suspended it. */
export async function undoQuarantine(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof undoing>,
): Promise<{ quarantine: Quarantine; restored: number; skipped: number }> {
  assertRole(caller, "ADMIN");
  const { id, reason: why } = await parseForStoring(undoing, input);
  return inChange(hub, caller, async (change) => {
    const { tx } = change;
    await takeTurnOnSkills(change);
    const row = isId(id) && (await tx.quarantine.findFirst({ where: { id } }));
    if (!row) throw notFound("quarantine");
    if (row.undoneAt) throw new HubError("CONFLICT", "This quarantine has been undone already.");
    const { agentId } = row;
    const later = await tx.quarantine.findFirst({
      where: { agentId, undoneAt: null, id: { gt: row.id } },
    });
    if (later) {
      throw new HubError(
        "CONFLICT",
        `The agent was quarantined again since. Undo ${later.id} first.`,
      );
    }

    const { reach, memories, skills } = row.effects as unknown as Effects;
    const restored =
      (await undoRevert(change, caller, agentId, memories, why)) +
      (await releaseVersions(change, skills));
    if (row.suspended) await suspend(change, agentId, false, why);
    const undoneAt = change.now();
    await tx.quarantine.updateMany({ where: { id }, data: { undoneAt } });
    const skipped = Math.max(0, reach.count + reach.skills - restored);
    const details = { quarantineId: row.id, restored, skipped };
    change.record({ action: "quarantine.undone", targetId: agentId, details, reason: why });
    return { quarantine: quarantineOf({ ...row, undoneAt }), restored, skipped };
  }).catch(refuseLateTwin);
}

/** Newest first. */
export async function listQuarantines(
  hub: Hub,
  caller: Caller,
  agentId: string,
): Promise<Quarantine[]> {
  if (agentId !== caller.id) assertRole(caller, "VIEWER");
  const rows = await hub.db.inTenant(caller.tenant.id, (tx) =>
    tx.quarantine.findMany({ where: { agentId }, orderBy: { id: "desc" }, take: MOST_NAMED }),
  );
  return rows.map(quarantineOf);
}

function quarantineOf({ id, agentId, since, createdAt, undoneAt, effects }: Row): Quarantine {
  return { id, agentId, since, createdAt, undoneAt, ...(effects as Effects).reach };
}

/** The other agents that were shown what it wrote, a merged copy of that, or one of its edits. */
function readersOf(
  tx: Tx,
  { agentId, since }: Span,
  { forget, rollBack }: RevertPlan,
  versions: readonly SkillVersion[],
): Promise<Actor[]> {
  const [written, edited] = [forget, rollBack].map((memories) => memories.map(({ id }) => id));
  return tx.$queryRaw`
    WITH shown AS (
      SELECT i.receipt_id FROM unnest(${written}::uuid[] || ARRAY(
        SELECT successor_id FROM supersessions l WHERE memory_id = ANY (${written}::uuid[]) AND ${IN_A_MERGE}
      )) AS withdrawn (id), showings_of(withdrawn.id) i
      UNION
      SELECT i.receipt_id FROM memory_revisions v, showings_of(v.memory_id) i
      WHERE v.memory_id = ANY (${edited}::uuid[]) AND v.editor_id = ${agentId} AND v.valid_from >= ${since}
        AND i.revision = v.revision
    )
    SELECT id, kind, name, trust, role FROM actors WHERE kind = 'AGENT' AND id <> ${agentId} AND id IN (
      SELECT r.actor_id FROM shown JOIN receipts r ON r.id = shown.receipt_id
      UNION
      SELECT s.actor_id FROM skill_receipts s JOIN skill_versions v ON (v.skill_id, v.number) = (s.skill_id, s.version)
      WHERE v.id = ANY (${versions.map(({ id }) => id)}::uuid[]))
    ORDER BY name`;
}
