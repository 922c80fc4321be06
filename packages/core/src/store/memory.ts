import type { Actor, Fleet } from "../kernel/actors.js";
import { audienceOf, type Audience } from "../kernel/audience.js";
import type { MemoryStatus } from "../kernel/kinds.js";
import type { Fields, NameWith } from "./fields.js";

/** What the hub infers from the content, unless the writer supplies it. */
export type Description = Fields<"type" | "title" | "summary" | "tags" | "importance">;

/** What a revision holds. */
export type Version = Fields<NameWith<{ revised: true }>>;

/** How using a memory's present text turned out. */
export interface TrackRecord {
  successes: number;
  partials: number;
  failures: number;
}

/** A memory as it is stored. It leaves core only as a `DeliveredMemory`. */
export interface Memory extends Fields {
  id: string;
  /** Null until an outcome is reported. */
  record: TrackRecord | null;
  revision: number;
  status: MemoryStatus;
  author: Actor;
  fleet: Fleet | null;
  /** The fields that the writer gave, which the hub would otherwise have inferred. */
  supplied: NameWith<{ given: "inferred" }>[];
  createdAt: Date;
  updatedAt: Date;
}

export interface Standing extends Audience {
  id: string;
  revision: number;
  status: MemoryStatus;
  author: { id: string };
  addresseeId: string | null;
}

/** What every event about a memory says, so that a feed can tell whom it concerned at the time. */
export type Movement = {
  authorId: string;
  addresseeId?: string;
  before?: Audience;
  from?: MemoryStatus;
  fromRevision?: number;
  after?: Audience;
  to?: MemoryStatus;
  revision?: number;
};

/** A new memory has no `before`, and an erased one no `after`. */
export function movementOf(
  ...[before, after]: [Standing | null, Standing] | [Standing, null]
): Movement {
  const { author, addresseeId } = after ?? before;
  return {
    authorId: author.id,
    ...(addresseeId && { addresseeId }),
    ...(before && {
      before: audienceOf(before),
      from: before.status,
      fromRevision: before.revision,
    }),
    ...(after && { after: audienceOf(after), to: after.status, revision: after.revision }),
  };
}

export type Dated = Pick<Memory, "id" | "occurredAt" | "createdAt">;

/** A date in the future counts as the moment of writing, or it would beat every later update. */
export function isLater(a: Dated, b: Dated): boolean {
  const since = (memory: Dated): number => Math.min(+memory.occurredAt, +memory.createdAt);
  return since(a) === since(b) ? a.id > b.id : since(a) > since(b);
}
