import { literal, raw, sql, type Sql } from "@memhub/db";
import type { Caller } from "../kernel/actors.js";
import { seesPersonalData } from "../kernel/rights.js";
import { columnsOf, LABEL_FIELDS } from "./fields.js";

/**
 * What a caller's filters and questions are matched against. Those who get personal data masked are
 * matched against the masked text, or they could find a value out by guessing at it.
 */
export type Sight = "plain" | "masked";

export function sightOf(caller: Caller): Sight {
  return seesPersonalData(caller) ? "plain" : "masked";
}

/** A label or the tags of the memory `m`, as they are shown. */
export function shownColumn(sight: Sight, name: "tags" | (typeof LABEL_FIELDS)[number]): Sql {
  const stored = columnsOf([name], "m");
  if (sight === "plain") return stored;
  const shown = name === "tags" ? sql`tags` : sql`labels ->> ${literal(name)}`;
  // Until a job has indexed an older memory, its labels are empty, which no filter can ask for.
  return sql`(CASE WHEN m.pii = '{}' OR ${stored} IS NULL THEN ${stored} ELSE coalesce(
    (SELECT ${shown} FROM masked_labels WHERE memory_id = m.id), ${raw(name === "tags" ? "'{}'" : "''")}) END)`;
}

/** A table `postings` of the words that are shown. */
export function shownPostings(sight: Sight): Sql {
  if (sight === "plain") return sql`postings`;
  return sql`(
    SELECT memory_id, term, frequency, term_count FROM postings own
    WHERE NOT EXISTS (SELECT FROM memories WHERE id = own.memory_id AND pii <> '{}')
    UNION ALL SELECT memory_id, term, frequency, term_count FROM masked_postings) postings`;
}

/** The same for a query that selects memories' ids from a table of postings. */
export function shownHolders(sight: Sight, holdersIn: (postings: Sql) => Sql): Sql {
  const plain = holdersIn(sql`postings`);
  if (sight === "plain") return plain;
  return sql`(${plain}) EXCEPT SELECT id FROM memories WHERE pii <> '{}'
    UNION ALL (${holdersIn(sql`masked_postings`)})`;
}

/** Whether a mention or a relation may be matched or shown. */
export function shownInGraph(sight: Sight, row: string): Sql {
  return sight === "plain" ? sql`TRUE` : sql`NOT ${raw(row)}.personal`;
}

/** Whether the vectors of the row `m` may be compared. They are made from its unmasked text. */
export function comparable(sight: Sight): Sql {
  return sight === "plain" ? sql`TRUE` : sql`m.pii = '{}'`;
}
