import { createHash } from "node:crypto";
import { MemhubError, type Memory, type RememberInput } from "@memhub/client";
import { z } from "zod";
import { badCall, checked } from "../calls/arguments.js";
import { projectFor, type Session } from "../calls/call.js";
import { moment, share, text } from "../calls/fields.js";
import { unlessEmpty } from "../results/card.js";
import { inTheirWords } from "./errors.js";
import {
  joinMetadata,
  KEPT_FIELDS,
  keptIn,
  onWire,
  previewOf,
  splitMetadata,
  type WireMemory,
} from "./memory.js";
import {
  jsonObject,
  memoryType,
  narrowest,
  refuseOtherAudience,
  visibility,
  visibilityOf,
  withoutNulls,
} from "./vocabulary.js";

export const MOST_ITEMS = 100;

export const AUDIENCE = { fleet_id: text, visibility };
export const ITEM = {
  memory_type: memoryType,
  weight: share,
  source_uri: text,
  run_id: text,
  metadata: jsonObject,
  status: z.enum(["active", "confirmed", "pending"]).optional(),
  write_mode: z.enum(["fast", "strong", "auto"]).optional(),
};

export const item = z.object({
  content: z.string(),
  agent_id: text,
  ...AUDIENCE,
  ...ITEM,
  ...KEPT_FIELDS,
  expires_at: moment.optional(),
  ts_valid_start: moment.optional(),
  ts_valid_end: moment.optional(),
});
type Item = z.output<typeof item>;
type Batch = Omit<Item, "content"> & { items: unknown[] };

function inputOf(session: Session, given: Item, attempt?: string): RememberInput {
  return {
    content: given.content,
    type: given.memory_type,
    importance: given.weight,
    source: given.source_uri,
    thread: given.run_id,
    metadata: joinMetadata(given.metadata, { ...keptIn(given), attempt }),
    occurredAt: given.ts_valid_start,
    expiresAt: given.expires_at ?? given.ts_valid_end,
    mode: given.write_mode === "strong" ? "STRONG" : undefined,
    scope: visibilityOf(given),
    fleet: given.fleet_id,
    project: projectFor(session),
    idempotencyKey: attempt,
    incidental: ["_caura.attempt"],
  };
}

export async function writeOne(
  session: Session,
  given: Item,
): Promise<{ memory: WireMemory; duplicate: boolean }> {
  const written = await session.hub.remember(inputOf(session, given));
  const { memory, duplicate, superseded } = written;
  const related = unlessEmpty(written.related.map(previewOf));
  const supersedes_id = superseded[0]?.id ?? null;
  return { memory: { ...onWire(session, memory), supersedes_id, related }, duplicate };
}

/** It asks for no `related`, which the reply has no place for, so that no receipt names them. */
const REMEMBER_MANY = `mutation ($inputs: [RememberInput!]!) {
  outcomes: rememberMany(inputs: $inputs) { stored { memory { id metadata } duplicate } error { message } }
}`;

interface Outcome {
  stored: { memory: Pick<Memory, "id" | "metadata">; duplicate: boolean } | null;
  error: { message: string } | null;
}

interface ItemResult {
  status: "created" | "duplicate_attempt" | "duplicate_content" | "error";
  id: string | null;
  duplicate_of: string | null;
  error: string | null;
}

export interface Bulk {
  created: number;
  duplicates: number;
  errors: number;
  bulk_ms: number;
  results: (ItemResult & { index: number; client_request_id: string })[];
}

/** A bad item doesn't stop the others, and sending an attempt again stores nothing twice. */
export async function writeMany(
  session: Session,
  { items, ...shared }: Batch,
  attemptId: string,
): Promise<Bulk> {
  const began = performance.now();
  // A digest, because an id full of digits could be taken for personal data.
  const attempt = createHash("sha256").update(attemptId).digest("base64url").slice(0, 22);
  const read = items.map((each, index) => {
    try {
      return inputOf(session, itemOf(session, each, shared), `${attempt}:${index}`);
    } catch (error) {
      if (error instanceof MemhubError) return error;
      throw error;
    }
  });
  const inputs = read.filter((each): each is RememberInput => !(each instanceof MemhubError));
  const { outcomes } =
    inputs.length > 0
      ? await session.hub.request<{ outcomes: Outcome[] }>(REMEMBER_MANY, { inputs })
      : { outcomes: [] };

  const results = read.map((each, index) => ({
    index,
    client_request_id: `${attemptId}:${index}`,
    ...(each instanceof MemhubError
      ? failed(each.message)
      : resultOf(each, outcomes[inputs.indexOf(each)])),
  }));
  const count = (start: string): number =>
    results.filter(({ status }) => status.startsWith(start)).length;
  return {
    created: count("created"),
    duplicates: count("duplicate"),
    errors: count("error"),
    bulk_ms: Math.round(performance.now() - began),
    results,
  };
}

/** An item's own fields win over its batch's, but of two visibilities the narrower holds. */
function itemOf({ viewer }: Session, given: unknown, shared: Omit<Batch, "items">): Item {
  const own = checked(item, withoutNulls(given));
  refuseOtherAudience(given);
  const visibility = narrowest(visibilityOf(own), visibilityOf(shared));
  const writer = viewer.actor.name;
  if (
    visibility === "AGENT" &&
    own.agent_id &&
    own.agent_id.toLowerCase() !== writer.toLowerCase()
  ) {
    throw badCall(
      `agent_id is not ${writer}, who would own this private memory. Send it as its own agent.`,
    );
  }
  return { ...shared, ...own, visibility };
}

function resultOf({ idempotencyKey }: RememberInput, outcome?: Outcome): ItemResult {
  if (!outcome?.stored) return failed(inTheirWords(outcome?.error?.message ?? ""));
  const { memory, duplicate } = outcome.stored;
  const stored = { id: memory.id, duplicate_of: null, error: null };
  if (!duplicate) return { status: "created", ...stored };
  return splitMetadata(memory).kept.attempt === idempotencyKey
    ? { status: "duplicate_attempt", ...stored }
    : { status: "duplicate_content", ...stored, duplicate_of: memory.id };
}

function failed(error: string): ItemResult {
  return { status: "error", id: null, duplicate_of: null, error };
}
