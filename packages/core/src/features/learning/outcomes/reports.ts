import type { Caller } from "../../../kernel/actors.js";
import type { Hub } from "../../../kernel/hub.js";
import { readableBy } from "../../../kernel/readable.js";
import { inRead } from "../../../ledger/change.js";
import { deliver, type DeliveredMemory } from "../../../store/deliver.js";
import { selectReadable, withIds } from "../../../store/rows.js";
import type { OutcomeResult } from "./report-outcome.js";

const MOST_SHOWN = 50;

export interface Report {
  /** The memory that it is about. */
  id: string;
  revision: number;
  result: OutcomeResult;
  outcome: DeliveredMemory;
}

/** The latest reports that the caller may read about each memory, newest first. */
export function findReports(hub: Hub, caller: Caller, ids: readonly string[]): Promise<Report[]> {
  return inRead(hub, caller, async (read) => {
    const rows = await read.tx.$queryRaw<(Omit<Report, "outcome"> & { outcomeId: string })[]>`
      SELECT m.id, latest.* FROM memories m, LATERAL (
        SELECT o.id AS "outcomeId", o.revision, o.result
        FROM outcomes o JOIN memories report ON report.id = o.id
        WHERE o.memory_id = m.id AND report.status <> 'DELETED' AND ${readableBy(caller, "report")}
        ORDER BY o.id DESC LIMIT ${MOST_SHOWN}
      ) latest
      WHERE ${withIds(ids)} AND ${readableBy(caller)} ORDER BY "outcomeId" DESC`;
    const found = await selectReadable(read.tx, caller, withIds(rows.map((row) => row.outcomeId)));
    const shown = new Map(deliver(read, caller, "LOOKUP", found).map((each) => [each.id, each]));
    return rows.flatMap(({ outcomeId, ...row }) => {
      const outcome = shown.get(outcomeId);
      return outcome ? [{ ...row, outcome }] : [];
    });
  });
}
