import { paginate, type Client } from "@memhub/client";
import Papa from "papaparse";
import type { AuditFilter } from "@/generated/graphql";
import { hub } from "@/hub/client";
import type { NodeOf } from "@/hub/directory";
import { download } from "@/ui/download";
import { nameOf } from "./target";

export type AuditEvent = NodeOf<Client["auditEvents"]>;

const CSV_HEADER = [
  "sequence",
  "at",
  "action",
  "actor",
  "actor_id",
  "target_kind",
  "target",
  "target_id",
  "reason",
  "details",
  "hash",
  "previous_hash",
];

/** The library's own pattern misses a formula that spans lines. */
const FORMULA = /^[=+\-@\t\r]/;

function csvLine(cells: unknown[]): string {
  return `${Papa.unparse([cells], { escapeFormulae: FORMULA })}\r\n`;
}

const FORMATS = {
  csv: {
    // The byte order mark tells a spreadsheet that this is UTF-8.
    opening: Papa.BYTE_ORDER_MARK + csvLine(CSV_HEADER),
    line: ({
      sequence,
      at,
      action,
      actor,
      target,
      targetId,
      reason,
      details,
      hash,
      previousHash,
    }: AuditEvent) =>
      csvLine([
        sequence,
        at,
        action,
        actor.name,
        actor.id,
        target?.kind.toLowerCase(),
        target && nameOf(target),
        targetId,
        reason,
        JSON.stringify(details),
        hash,
        previousHash,
      ]),
  },
  jsonl: {
    opening: "",
    line: ({ cursor: _cursor, ...event }: AuditEvent) => `${JSON.stringify(event)}\n`,
  },
};

export type ExportFormat = keyof typeof FORMATS;

/** Saves every matching event, oldest first, and returns how many there were. */
export async function exportEvents(filter: AuditFilter, format: ExportFormat): Promise<number> {
  const { opening, line } = FORMATS[format];
  const lines: string[] = [];
  for await (const event of paginate(hub().auditEvents, { filter, first: 500 }))
    lines.push(line(event));

  download("audit", format, [opening, ...lines]);
  return lines.length;
}
