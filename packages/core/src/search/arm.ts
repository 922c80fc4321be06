import { sql, type Sql } from "@memhub/db";
import type { Dated, Turn } from "@memhub/text";
import type { Sight } from "../store/sight.js";

/** The most candidates that an arm brings to the fusion. */
export const ARM_DEPTH = 100;

/** What ranking needs to know of a memory, whichever arm found it. */
export interface Candidate extends Turn, Dated {
  id: string;
  importance: number;
  /** From -1 to 1: what reported outcomes say of it. */
  merit: number;
  embeddedIn: string;
  superseded: boolean;
  /** How many terms it has. */
  length: number;
  thread: string | null;
  /** It holds personal data. */
  personal: boolean;
}

/** The columns of a `Candidate`, from the row `m`. */
export const CANDIDATE_COLUMNS: Sql = sql`
  m.id, m.importance, m.merit, m.occurred_at AS "occurredAt", m.embedded_in AS "embeddedIn",
  m.status = 'SUPERSEDED' AS superseded, m.term_count AS length,
  m.utc_offset AS "utcOffset",
  m.thread, m.speaker, m.asks, m.tells_time AS "tellsTime", m.pii <> '{}' AS personal`;

/** To a caller who gets it masked, a memory has no speaker and is judged by its words alone. */
export function asSeen<Found extends Candidate>(sight: Sight, found: Found[]): Found[] {
  if (sight === "plain") return found;
  return found.map((each) => (each.personal ? { ...each, speaker: null, embeddedIn: "" } : each));
}

/**
 * Joins the memory with this id as `m`, if it is eligible. `OFFSET 0` keeps it one look-up for each
 * row, so that an arm walks its matches from the best down and stops when it has enough.
 */
export function joinEligible(memoryId: Sql, eligible: Sql): Sql {
  return sql`CROSS JOIN LATERAL (
    SELECT * FROM memories m WHERE m.id = ${memoryId} AND ${eligible} OFFSET 0) m`;
}
