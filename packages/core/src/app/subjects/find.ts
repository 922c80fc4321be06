import type { Tx } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { optional, reason } from "../../kernel/input.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import { assertRole } from "../../kernel/rights.js";
import { inRead } from "../../ledger/change.js";
import { withCopies } from "../../store/links.js";
import { finderOf, identifiers } from "./identifiers.js";
import type { SubjectRecordKind } from "./places.js";
import { recordsMentioning, type SubjectRecord } from "./scan.js";

const SAMPLE_OF_EACH_KIND = 20;

export const subject = z
  .object({ identifiers, reason: optional(reason) })
  .refine(({ identifiers, reason = "" }) => !finderOf(identifiers)(reason), {
    path: ["reason"],
    message: "mentions the person, and would be stored. Give a case number instead",
    when: ({ issues }) => issues.length === 0,
  });
export type SubjectInput = z.input<typeof subject>;

export interface SubjectSearch {
  count: number;
  kinds: { kind: SubjectRecordKind; count: number }[];
  /** Records that don't mention the person, and go because they were drawn from a memory that does. */
  derived: number;
  sample: SubjectRecord[];
}

export interface Found {
  search: SubjectSearch;
  ids: Map<SubjectRecordKind, string[]>;
}

/** The identifiers are stored nowhere: the audit chain says only that someone searched. */
export async function findDataSubject(
  hub: Hub,
  caller: Caller,
  input: SubjectInput,
): Promise<SubjectSearch> {
  assertRole(caller, "ADMIN");
  const { identifiers, reason } = await parseForStoring(subject, input);
  const { search } = await findAll(hub, caller, identifiers);
  return inRead(hub, caller, ({ record }) => {
    const details = { count: search.count };
    record({ action: "subject.searched", targetId: null, details, reason });
    return Promise.resolve(search);
  });
}

export async function findAll(hub: Hub, caller: Caller, given: readonly string[]): Promise<Found> {
  const ids: Found["ids"] = new Map();
  const sample: SubjectRecord[] = [];
  for await (const record of recordsMentioning(hub, caller, given)) {
    const ofKind = ids.get(record.kind) ?? [];
    ids.set(record.kind, ofKind);
    if (ofKind.push(record.id) <= SAMPLE_OF_EACH_KIND) sample.push(record);
  }
  const kinds = [...ids].map(([kind, { length }]) => ({ kind, count: length }));
  const count = kinds.reduce((sum, kind) => sum + kind.count, 0);
  const derived = await hub.db.inTenant(caller.tenant.id, (tx) => countDerived(tx, ids));
  return { ids, search: { count, kinds, derived, sample } };
}

async function countDerived(tx: Tx, ids: Found["ids"]): Promise<number> {
  const memoryIds = await withCopies(tx, ids.get("MEMORY") ?? []);
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int FROM (
      SELECT unnest(${memoryIds}::uuid[])::text
      UNION SELECT id::text FROM skill_versions WHERE source_ids && ${memoryIds}::uuid[]
      UNION SELECT id::text FROM workflows WHERE source_ids && ${memoryIds}::uuid[]
      EXCEPT SELECT unnest(${[...ids.values()].flat()}::text[])
    ) derived`;
  return count;
}
