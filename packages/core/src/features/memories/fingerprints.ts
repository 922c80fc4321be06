import { sql, type Sql, type SqlTx } from "@memhub/db";
import { draftOf, endOfFingerprint } from "../../store/draft.js";
import { LOCKED, selectForUpkeep } from "../../store/rows.js";

const STEP = 1_000;

/** As in the index `memories_with_short_fingerprints`. */
const SHORT = sql`strpos(m.fingerprint, '.') = 0
  AND (m.source IS NOT NULL OR m.metadata <> '{}' OR 'tags' = ANY (m.supplied) AND m.tags <> '{}')`;

export const WITH_SHORT_FINGERPRINTS: Sql = sql`SELECT FROM memories m WHERE ${SHORT}`;

/**
 * Release 0.1.0 left tags, metadata and source out of a fingerprint. This adds them, so that a repeat
 * of such a memory is still known as one. `inStep` gives each step its transaction.
 */
export async function completeFingerprints(
  inStep: (step: (tx: SqlTx) => Promise<string | undefined>) => Promise<string | undefined>,
): Promise<void> {
  let unseen = sql`TRUE`;
  for (;;) {
    const last = await inStep(async (tx) => {
      const memories = await selectForUpkeep(
        tx,
        sql`${SHORT} AND ${unseen}`,
        sql`${LOCKED} LIMIT ${STEP}`,
      );
      if (memories.length === 0) return undefined;
      const ends = memories.map((memory) => endOfFingerprint(draftOf(memory)));
      // If a newer replica has stored the same in the meantime, both stay.
      await tx.$executeRaw`
        UPDATE memories m SET fingerprint = CASE WHEN EXISTS (
          SELECT FROM memories twin
          WHERE twin.fingerprint = m.fingerprint || ending AND twin.status IN ('ACTIVE', 'HELD')
        ) AND m.status IN ('ACTIVE', 'HELD') THEN m.id::text ELSE m.fingerprint END || ending
        FROM unnest(${memories.map(({ id }) => id)}::uuid[], ${ends}::text[]) AS given (id, ending)
        WHERE m.id = given.id`;
      return memories.at(-1)?.id;
    });
    if (last === undefined) return;
    unseen = sql`m.id > ${last}::uuid`;
  }
}
