import { sql, type SqlTx } from "@memhub/db";
import { newerThan, updatesToLift, type UpdateLink } from "@memhub/text";
import { uniqBy } from "es-toolkit";
import { reaches } from "../kernel/actors.js";
import type { Memory } from "../store/memory.js";
import { joinEligible } from "./arm.js";
import type { RecallHit } from "./succession.js";
import type { View } from "./view.js";

/** How many links are followed from a hit. */
const LONGEST_CHAIN = 6;

export interface Asking {
  query: string;
  /** Every match, so that the best answer doesn't depend on how many were asked for. */
  ranked: readonly { id: string; score: number }[];
  limit: number;
  asOf: Date | undefined;
  /** False where the question isn't about the present, so that the latest needn't be the best. */
  lift: boolean;
}

/** Gives each hit its `newer`, and puts an update above the best hit if the scorer is confident of it. */
export async function withLikelyUpdates(
  tx: SqlTx,
  view: View,
  hits: RecallHit[],
  { query, ranked, limit, asOf, lift }: Asking,
): Promise<RecallHit[]> {
  const active = hits
    .filter(({ memory }) => memory.status === "ACTIVE")
    .map(({ memory }) => memory.id);
  const links = await linksFrom(tx, view, active, asOf);
  const [first] = hits;
  if (!first || links.length === 0) return hits;

  const known = new Map(hits.map(({ memory }) => [memory.id, memory]));
  const unknown = links.map(({ laterId }) => laterId).filter((id) => !known.has(id));
  if (unknown.length > 0)
    for (const memory of await view.select(tx, unknown)) known.set(memory.id, memory);
  const memoriesOf = (ids: string[]): Memory[] => ids.flatMap((id) => known.get(id) ?? []);

  const confident = updatesToLift({
    question: query,
    matches: uniqBy(
      [...hits.map(({ memory, score }) => ({ id: memory.id, score })), ...ranked],
      ({ id }) => id,
    ),
    links,
    contents: new Map([...known].map(([id, { content }]) => [id, content])),
  });
  // An author can't push aside by a guess what its tier couldn't supersede.
  const lifted = memoriesOf(lift ? confident : [])
    .filter(({ author }) => reaches(author.trust ?? "ADMIN", first.memory.author.trust ?? "ADMIN"))
    .map((memory) => {
      const contested = hits.some((hit) => hit.memory === memory && hit.contested);
      return { ...first, memory, contested };
    });
  return uniqBy([...lifted, ...hits], ({ memory }) => memory.id)
    .slice(0, limit)
    .map((hit) => ({ ...hit, newer: memoriesOf(newerThan(hit.memory.id, links)) }));
}

/** The links that lead on from these memories, through memories in the view alone. */
async function linksFrom(
  tx: SqlTx,
  { eligible }: View,
  ids: string[],
  asOf: Date | undefined,
): Promise<UpdateLink[]> {
  if (ids.length === 0) return [];
  const holds = asOf
    ? sql`u.created_at <= ${asOf} AND coalesce(u.dismissed_at > ${asOf}, true)`
    : sql`u.dismissed_at IS NULL`;
  return tx.$queryRaw`
    WITH RECURSIVE chain (earlier_id, later_id, likelihood, steps) AS (
      SELECT NULL::uuid, id, 1::float8, 0 FROM unnest(${ids}::uuid[]) AS hit (id)
      UNION
      SELECT u.earlier_id, u.later_id, u.likelihood, steps + 1
      FROM chain JOIN likely_updates u ON u.earlier_id = chain.later_id ${joinEligible(sql`u.later_id`, eligible)}
      WHERE steps < ${LONGEST_CHAIN} AND ${holds}
    )
    SELECT DISTINCT earlier_id AS "earlierId", later_id AS "laterId", likelihood FROM chain WHERE steps > 0`;
}
