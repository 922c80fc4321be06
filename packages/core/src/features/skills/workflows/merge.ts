import { sql, type Sql } from "@memhub/db";
import { audienceOf, type Audience } from "../../../kernel/audience.js";
import type { Change } from "../../../kernel/hub.js";
import { newId } from "../../../kernel/ids.js";
import { similarityTo, type Meaning, type Named } from "../meaning.js";
import { placedAt } from "../rows.js";
import { doDifferentThings, haveSameSteps, type Account } from "./contrast.js";

/** Two descriptions are of one workflow if they are this close in meaning, or in words. */
const SAME = { similarity: 0.8, sharedWords: 0.7 };
/** So close, they are of one workflow if their steps are the same. */
const RELATED = { similarity: 0.5, sharedWords: 0.2 };
const MOST_COMPARED = 20;

export interface Sighting extends Audience, Named, Meaning, Account {
  authorId: string;
  project: string | null;
  sourceIds: string[];
  held: boolean;
}

/** The workflow `w` that this is another sighting of. Only those of the same readers ever merge. */
export async function similarWorkflow(
  { tx }: Change,
  seen: Sighting,
  eligible: Sql,
): Promise<string | undefined> {
  const alike = await tx.$queryRaw<(Account & { id: string; isClose: boolean | null })[]>`
    SELECT id, name, coalesce((
      SELECT steps FROM workflow_evidence e WHERE e.workflow_id = candidate.id AND cardinality(steps) > 0
      ORDER BY e.id DESC LIMIT 1), '{}') AS steps,
      similarity >= ${SAME.similarity} OR words >= ${SAME.sharedWords} AS "isClose"
    FROM (
      SELECT id, name, ${similarityTo(seen)} AS similarity,
             shared / greatest(cardinality(terms) + ${seen.terms.length} - shared, 1) AS words
      FROM workflows w, LATERAL (
        SELECT count(*)::float8 AS shared FROM unnest(terms) term WHERE term = ANY (${seen.terms}::text[])
      ) common
      WHERE ${placedAt("w", seen, seen.authorId)} AND ${eligible}
    ) candidate
    WHERE name = ${seen.name} OR similarity >= ${RELATED.similarity} OR words >= ${RELATED.sharedWords}
    ORDER BY name = ${seen.name} DESC, greatest(similarity, words) DESC LIMIT ${MOST_COMPARED}`;
  return alike.find(
    (known) =>
      known.name === seen.name ||
      ((known.isClose || haveSameSteps(known, seen)) && !doDifferentThings(known, seen)),
  )?.id;
}

export async function addWorkflow(change: Change, seen: Sighting): Promise<string> {
  const id = newId();
  await change.tx.$executeRaw(sql`
    INSERT INTO workflows (id, author_id, scope, fleet_id, min_trust, project, source_ids, name,
                           description, terms, space, embedding, held, created_at)
    VALUES (${id}, ${seen.authorId}, ${seen.scope}, ${seen.fleetId}, ${seen.minTrust}, ${seen.project},
            ${seen.sourceIds}::uuid[], ${seen.name}, ${seen.description}, ${seen.terms}::text[],
            ${seen.space}, ${seen.vector}::vector, ${seen.held}, ${change.now()})`);
  const details = { audience: audienceOf(seen) };
  change.record({ action: "workflow.created", targetId: id, details });
  return id;
}
