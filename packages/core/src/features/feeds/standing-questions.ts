import type { SqlTx } from "@memhub/db";
import { maskSecrets, termsOf } from "@memhub/text";
import type { Hub } from "../../kernel/hub.js";
import { digestOf } from "../../kernel/ids.js";
import { embedQuestion } from "../../search/embeddings.js";
import { withIds } from "../../store/rows.js";
import { comparable, shownPostings, type Sight } from "../../store/sight.js";

/** Higher than recall's floor: here there is no ranking to put a weak match last. */
const LEAST_SIMILARITY = 0.45;
/** A memory with this share of the question's words matches whatever the model makes of it. */
const LEAST_COVERAGE = 0.75;
/** Below this, the model reads the question as noise. */
const LEAST_FAMILIARITY = 0.3;
const MOST_TERMS = 128;

export interface StandingQuestion {
  digest: string;
  terms: string[];
  space: string | null;
  vector: number[] | null;
  least: number;
}

export async function standingQuestion(
  hub: Hub,
  text: string,
  least: number = LEAST_SIMILARITY,
): Promise<StandingQuestion> {
  const question = await maskSecrets(text);
  // Subscribers return as soon as a restarted hub listens, and would go by words alone for good.
  await hub.embedder.settled();
  const embedded = await embedQuestion(hub, question);
  const understood = embedded && embedded.familiarity >= LEAST_FAMILIARITY;
  const [space, vector] = understood ? [embedded.space, [...embedded.vector]] : [null, null];
  const terms = [...new Set(termsOf(question))].slice(0, MOST_TERMS);
  return { digest: digestOf(question, space, least), terms, space, vector, least };
}

/** By digest, the memories that each question is about. */
export async function memoriesAnswering(
  tx: SqlTx,
  memoryIds: readonly string[],
  questions: readonly StandingQuestion[],
  sight: Sight,
): Promise<Map<string, Set<string>>> {
  if (questions.length === 0) return new Map();
  const rows = await tx.$queryRaw<{ digest: string; ids: string[] }[]>`
    SELECT digest, array_agg(m.id) AS ids
    FROM jsonb_to_recordset(${JSON.stringify(questions)}::jsonb)
      AS q (digest text, terms text[], space text, vector vector, "least" float8),
    memories m
    WHERE ${withIds(memoryIds)} AND (EXISTS (
        SELECT FROM passages p WHERE p.memory_id = m.id AND ${comparable(sight)}
          AND CASE WHEN p.space = q.space THEN -(p.embedding <#> q.vector) >= q."least" END)
      OR (SELECT count(*) FROM ${shownPostings(sight)} WHERE memory_id = m.id AND term = ANY (q.terms))
        >= greatest(cardinality(q.terms) * ${LEAST_COVERAGE}::float8, 1))
    GROUP BY digest`;
  return new Map(rows.map(({ digest, ids }) => [digest, new Set(ids)]));
}
