import { sql, type Sql } from "@memhub/db";
import { pick, uniqBy } from "es-toolkit";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import {
  endUserId,
  endUserOfMemory,
  inViewOf,
  isInViewOf,
  serving,
} from "../../kernel/end-users.js";
import { forbidden } from "../../kernel/errors.js";
import type { Hub, SqlChange } from "../../kernel/hub.js";
import { isId } from "../../kernel/ids.js";
import { line, optional, parse } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../../kernel/paging.js";
import type { CorrectionKind } from "../../kernel/records.js";
import { inRead } from "../../ledger/change.js";
import {
  cursorAt,
  cursorAtHead,
  headOf,
  isSequence,
  logOf,
  positionIn,
} from "../../ledger/cursors.js";
import { deliver, type DeliveredMemory } from "../../store/deliver.js";
import { headsOf } from "../../store/links.js";
import type { Memory } from "../../store/memory.js";
import { pushableAmong } from "../../store/trust.js";
import { readEach } from "./show.js";
import { actorsOf, feedOf, type Feed, type FeedEvent, type Topic } from "./topic.js";

export interface Correction<Shown = DeliveredMemory> extends FeedEvent {
  kind: CorrectionKind;
  /** Or the id of the skill. */
  memoryId: string;
  /** If it is about a skill, the name under which the agent was last shown that. */
  skill: string | null;
  /** What holds now instead, if the agent may read it. */
  replacement: Shown | null;
}

type Owed = Omit<Correction, "cursor" | "replacement"> & {
  agentId: string;
  endUser: string | null;
};

const forEndUser = z.object({ endUser: optional(endUserId) });
type ForEndUser = z.input<typeof forEndUser>;

/**
 * An agent that names nobody is told of all that it was shown, for whichever end user. It gets an end
 * user's replacement only by naming them.
 */
function hearing(caller: Caller, named: string | undefined): Caller {
  return named === undefined ? caller : serving(caller, named);
}

/** Whether the correction `c` is of a memory in the caller's view. */
function concerns(caller: Caller): Sql {
  return inViewOf(caller, endUserOfMemory(sql`c.memory_id`));
}

export function correctionFeed(caller: Caller, input: ForEndUser = {}): Feed<Correction> {
  assertAgent(caller);
  return feedOf(corrections, parse(forEndUser, input).endUser);
}

const corrections: Topic<string | undefined, Correction> = async (
  read,
  followers,
  { after, through, most },
) => {
  const owed = await selectOwed(
    read,
    sql`agent_id = ANY (${actorsOf(followers)}::uuid[]) AND c.sequence > ${after} AND c.sequence <= ${through}`,
  );
  const byAgent = new Map<string, Owed[]>();
  for (const each of owed) byAgent.set(each.agentId, [...(byAgent.get(each.agentId) ?? []), each]);
  return withReplacements(
    read,
    followers.map((follower) => {
      const caller = hearing(follower.caller, follower.wish);
      const own = byAgent.get(caller.id)?.filter(({ endUser }) => isInViewOf(caller, endUser));
      return { caller, owed: own?.slice(0, most) ?? [] };
    }),
  );
};

/** What the agent hasn't acknowledged, oldest first. */
export async function listCorrections(
  hub: Hub,
  agent: Caller,
  request: PageRequest & ForEndUser,
): Promise<Page<Correction> & { feedCursor: string }> {
  assertAgent(agent);
  const caller = hearing(agent, parse(forEndUser, request).endUser);
  const tenantId = caller.tenant.id;
  const window = windowOf(logOf(tenantId), request, isSequence);
  return inRead(hub, caller, async (read) => {
    const feedCursor = await cursorAtHead(read.tx, tenantId);
    const pending = sql`agent_id = ${caller.id} AND acknowledged_at IS NULL AND ${concerns(caller)}`;
    const unseen = sql`${pending} AND c.sequence > ${window.after ?? 0}::bigint`;
    const page = pageOf(
      window,
      await selectOwed(read, unseen, sql`LIMIT ${window.take}`),
      ({ sequence }) => `${sequence}`,
      () =>
        hub.db.inTenant(tenantId, async (tx) => {
          const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
            SELECT count(*)::int FROM corrections c WHERE ${pending}`;
          return count;
        }),
    );
    const [nodes = []] = await withReplacements(read, [{ caller, owed: page.nodes }]);
    return { ...page, nodes, feedCursor };
  });
}

/** Whether nobody has dealt with the correction `c`: no session was told, nor has the agent acknowledged it. */
const UNHEARD: Sql = sql`c.acknowledged_at IS NULL AND c.told_at IS NULL`;

/** The oldest that the agent hasn't heard of, for a read that delivers those it has room for. */
export async function pendingCorrections(
  read: SqlChange,
  caller: Caller,
  most: number,
): Promise<Correction<Memory>[]> {
  const owed = await selectOwed(
    read,
    sql`agent_id = ${caller.id} AND ${UNHEARD} AND ${concerns(caller)}`,
    sql`LIMIT ${most}`,
  );
  if (owed.length === 0) return [];
  return (await findReplacements(read, [{ caller, owed }], (_, found) => found)).flat();
}

const REPEAT_MINUTES = 10;

const sessionRequest = forEndUser.extend({
  first: optional(z.int().min(0).max(LIMITS.hits)),
  project: optional(line(LIMITS.label)),
  known: optional(z.array(z.string()).max(LIMITS.bulkChange)),
  unsure: optional(z.boolean()),
});

/**
 * Tells the calling session, once, what has changed among the memories that it was shown. It also
 * gets what nobody has heard, since the session that was shown that may have ended. The agent's other
 * sessions, and what the agent has to acknowledge, stay as they are.
 */
export async function tellSession(
  hub: Hub,
  agent: Caller,
  input: z.input<typeof sessionRequest>,
): Promise<Correction[]> {
  assertAgent(agent);
  const { first = 5, project, known: given = [], unsure, endUser } = parse(sessionRequest, input);
  const caller = serving(agent, endUser);
  const session = caller.agentSession ?? null;
  const known = given.filter(isId);

  return inRead(hub, caller, async (read) => {
    const now = new Date();
    const untold = sql`SELECT sequence FROM untold_sessions WHERE agent_id = ${caller.id}`;
    // A caller that can't tell which session it is may be any of those that are still untold.
    const repeats = unsure
      ? sql`coalesce(c.repeat_until > ${now}, c.at > ${now}::timestamptz - interval '1 day') AND c.sequence IN (${untold})`
      : sql`FALSE`;
    const applies = project
      ? sql`NOT EXISTS (SELECT FROM memories m WHERE m.id = c.memory_id AND m.project <> ${project})`
      : sql`TRUE`;
    const due = await read.tx.$queryRaw<Owed[]>`
      SELECT ${OWED_COLUMNS} FROM corrections c
      WHERE agent_id = ${caller.id} AND ${concerns(caller)} AND (
        c.sequence IN (${untold} AND agent_session = ${session}::uuid)
        OR (${UNHEARD} OR ${repeats}) AND ${applies})
      ORDER BY c.memory_id = ANY (${known}::uuid[]) DESC, c.told_at NULLS FIRST, c.sequence
      LIMIT ${LIMITS.page}`;
    if (due.length === 0) return [];

    const news = [...new Set(due.map(({ memoryId }) => memoryId))]
      .filter((id) => !known.includes(id))
      .slice(0, first);
    const told = due.filter(({ memoryId }) => known.includes(memoryId) || news.includes(memoryId));
    const sequences = told.map(({ sequence }) => sequence);
    const repeatUntil = unsure ? new Date(now.getTime() + REPEAT_MINUTES * 60_000) : null;
    await read.tx.$executeRaw`
      WITH told AS (
        UPDATE corrections SET told_at = ${now}, repeat_until = CASE
          WHEN ${Boolean(unsure)} AND memory_id = ANY (${known}::uuid[]) THEN ${now}::timestamptz
          ELSE coalesce(repeat_until, ${repeatUntil}::timestamptz) END
        WHERE agent_id = ${caller.id} AND sequence IN (
          SELECT sequence FROM corrections
          WHERE agent_id = ${caller.id} AND sequence = ANY (${sequences}::bigint[])
          ORDER BY sequence FOR NO KEY UPDATE)
        RETURNING sequence
      )
      DELETE FROM untold_sessions
      WHERE agent_session = ${session}::uuid AND sequence IN (SELECT sequence FROM told)`;

    const newestFirst = told.toSorted((a, b) => b.sequence - a.sequence);
    const owed = uniqBy(newestFirst, ({ memoryId }) => memoryId)
      .filter(({ memoryId }) => news.includes(memoryId))
      .toReversed();
    return (await withReplacements(read, [{ caller, owed }])).flat();
  });
}

/** Acknowledges every correction up to a cursor, and says how many were pending. Read-only keys may. */
export async function acknowledgeCorrections(
  hub: Hub,
  caller: Caller,
  input: { through: string } & ForEndUser,
): Promise<number> {
  assertAgent(caller);
  const { through, endUser } = parse(forEndUser.extend({ through: z.string() }), input);
  return inRead(hub, caller, async ({ tx, record, now }) => {
    const sequence = positionIn(through, caller.tenant.id, await headOf(tx));
    const count = await tx.$executeRaw`
      UPDATE corrections c SET acknowledged_at = ${now()}
      WHERE agent_id = ${caller.id} AND acknowledged_at IS NULL AND c.sequence <= ${sequence}
        AND ${concerns(hearing(caller, endUser))}`;
    const details = { through: sequence, count };
    if (count > 0) record({ action: "corrections.acknowledged", targetId: caller.id, details });
    return count;
  });
}

function assertAgent(caller: Caller): void {
  if (caller.kind !== "AGENT") throw forbidden("Corrections are for agents. Use an agent's key.");
}

const OWED_COLUMNS: Sql = sql`agent_id AS "agentId", sequence::float8, at, kind, memory_id AS "memoryId",
  ${endUserOfMemory(sql`c.memory_id`)} AS "endUser", (
    SELECT v.name FROM skill_receipts s JOIN skill_versions v ON (v.skill_id, v.number) = (s.skill_id, s.version)
    WHERE s.skill_id = c.memory_id AND s.actor_id = c.agent_id ORDER BY s.id DESC LIMIT 1) AS skill`;

function selectOwed({ tx }: SqlChange, condition: Sql, rest: Sql = sql``): Promise<Owed[]> {
  return tx.$queryRaw`
    SELECT ${OWED_COLUMNS} FROM corrections c WHERE ${condition} ORDER BY c.sequence ${rest}`;
}

type Due = readonly { caller: Caller; owed: readonly Owed[] }[];

function withReplacements(read: SqlChange, due: Due): Promise<Correction[][]> {
  return findReplacements(read, due, (caller, found) => deliver(read, caller, "FEED", found));
}

async function findReplacements<Shown extends Memory>(
  read: SqlChange,
  due: Due,
  show: (caller: Caller, found: Memory[]) => Shown[],
): Promise<Correction<Shown>[][]> {
  const all = due.flatMap(({ owed }) => owed);
  const replaced = all.flatMap(({ kind, memoryId }) => (kind === "WITHDRAWN" ? [] : [memoryId]));
  const heads = await headsOf(read.tx, [...new Set(replaced)]);
  // Nothing replaces a withdrawn memory, but it may have been restored since.
  const currentOf = ({ kind, memoryId }: Owed): string =>
    (kind !== "WITHDRAWN" && heads.get(memoryId)) || memoryId;
  // A correction comes unasked, so an edit mustn't reach its readers this way before it is approved.
  const pushable = await pushableAmong(read.tx, all.map(currentOf));
  const shown = await readEach(
    read,
    due.map(({ caller, owed }) => ({
      caller: serving(caller),
      memoryIds: owed.map(currentOf),
    })),
    (caller, found) =>
      show(
        caller,
        found.filter((memory) => memory.status === "ACTIVE" && pushable(memory, caller)),
      ),
  );
  return due.map(({ owed }, index) =>
    owed.map((each) => ({
      ...pick(each, ["sequence", "at", "kind", "memoryId", "skill"]),
      cursor: cursorAt(read.by.tenant.id, each.sequence),
      replacement: shown[index]?.get(currentOf(each)) ?? null,
    })),
  );
}
