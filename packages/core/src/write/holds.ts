import { sql, type SqlTx } from "@memhub/db";
import type { Scope } from "../kernel/audience.js";
import type { Hub, SqlChange } from "../kernel/hub.js";
import { digestOf } from "../kernel/ids.js";
import { findPersonal, type Personal } from "../kernel/personal-data.js";
import { draftOf, textsOf } from "../store/draft.js";
import type { Memory, Standing } from "../store/memory.js";
import { readPolicy, type PrivacyPolicy } from "../store/privacy-policy.js";
import type { Review, ReviewKind } from "../store/reviews.js";
import { asItRead } from "../store/revisions.js";
import { selectForUpkeep, standingsForUpkeep, withIds } from "../store/rows.js";
import { APPROVED } from "../store/trust.js";
import { retire } from "./retire.js";
import { openReview } from "./reviews.js";
import { applyPolicy, type Screened } from "./screen.js";
import { isHeldForSteering, steeringIn } from "./steering.js";

/** Takes an active memory out of use until a person releases it. */
async function hold<Held extends Standing>(change: SqlChange, memory: Held): Promise<Held> {
  await retire(change, [memory], { status: "HELD", action: "memory.held" });
  await requestRelease(change, memory, []);
  return { ...memory, status: "HELD" };
}

/** Opens the review that every held memory has. */
export async function requestRelease(
  change: SqlChange,
  memory: Standing,
  supersedes?: string[],
): Promise<void> {
  const proposal = await proposalOf(change.tx, memory.id);
  if (proposal) {
    await openReview(change, { kind: "RULE", memory, audience: memory, reason: proposal.reason });
    return;
  }
  await openReview(change, {
    kind: "HELD_WRITE",
    memory,
    audience: memory,
    supersedes: supersedes ?? (await namedWhileHeld(change.tx, memory.id)),
    reason: await whyHeld(change, memory),
  });
}

async function whyHeld({ hub, tx }: SqlChange, { id, scope }: Standing): Promise<string> {
  const [memory] = await selectForUpkeep(tx, withIds([id]));
  if (!memory) return reasonToHold(hub, scope, [], []);
  return reasonToHold(
    hub,
    scope,
    steeringIn(draftOf(memory)),
    rescreen(await readPolicy(tx), memory).held,
  );
}

export function reasonToHold(hub: Hub, scope: Scope, steering: string[], held: Personal[]): string {
  const privacy = `The privacy policy holds its personal data for review at ${scope} scope.`;
  if (!isHeldForSteering(hub, steering)) return privacy;
  return [
    "It could steer the agents that read it.",
    ...steering,
    ...(held.length > 0 ? [privacy] : []),
  ].join(" ");
}

/** A proposed rule stays held through edits, until a person has approved it. */
export async function isProposedRule(tx: SqlTx, memoryId: string): Promise<boolean> {
  return (await proposalOf(tx, memoryId)) !== null;
}

async function proposalOf(tx: SqlTx, memoryId: string): Promise<{ reason: string | null } | null> {
  const latest = await latestReview(tx, memoryId, "RULE");
  return latest?.status === "APPROVED" ? null : latest;
}

/** What a held write said that it supersedes. That outlasts edits, which replace its review. */
export async function namedWhileHeld(tx: SqlTx, memoryId: string): Promise<string[]> {
  return (await latestReview(tx, memoryId, "HELD_WRITE"))?.supersedes ?? [];
}

async function latestReview(
  tx: SqlTx,
  memoryId: string,
  kind: ReviewKind,
): Promise<Pick<Review, "status" | "reason" | "supersedes"> | null> {
  const [latest = null] = await tx.$queryRaw<Review[]>`
    SELECT status, reason, supersedes FROM reviews
    WHERE memory_id = ${memoryId} AND kind = ${kind} ORDER BY id DESC LIMIT 1`;
  return latest;
}

/** What is already stored can't be blocked, so it is held for a person to decide. */
export function rescreen(policy: PrivacyPolicy, memory: Memory): Screened & { masked: boolean } {
  const stored = draftOf(memory);
  const { draft, personal, held, blocked } = applyPolicy(
    policy,
    stored,
    findPersonal(textsOf(stored)),
  );
  const masked = digestOf(draft) !== digestOf(stored);
  return { draft, personal, held: [...held, ...blocked], masked };
}

/** Whether the memory has steering text, or personal data that the policy holds, and nobody has approved that. */
export async function awaitsApproval(
  { hub, tx }: Pick<SqlChange, "hub" | "tx">,
  policy: PrivacyPolicy,
  memory: Memory,
): Promise<boolean> {
  if (isHeldForSteering(hub, steeringIn(draftOf(memory)))) {
    const unapproved = sql`${withIds([memory.id])} AND NOT ${APPROVED}`;
    if ((await standingsForUpkeep(tx, unapproved)).length > 0) return true;
  }
  const held = memory.pii.length > 0 ? rescreen(policy, memory).held : [];
  if (held.length === 0) return false;
  // To settle a conflict is to approve the text only if that widened its audience.
  const reviewed = sql`EXISTS (
    SELECT FROM reviews r
    WHERE (r.memory_id, r.revision, r.status, r.scope) = (m.memory_id, m.revision, 'APPROVED', ${memory.scope})
      AND (r.kind <> 'CONFLICT' OR r.scope <> m.scope))`;
  const approved = (await asItRead(tx, memory, reviewed)).flatMap((revision) =>
    findPersonal(textsOf(draftOf(revision))).map(({ value }) => value),
  );
  return held.some(({ value }) => !approved.includes(value));
}

export async function holdIfDue(
  change: SqlChange,
  policy: PrivacyPolicy,
  memory: Memory,
): Promise<Memory> {
  const due = memory.status === "ACTIVE" && (await awaitsApproval(change, policy, memory));
  return due ? hold(change, memory) : memory;
}
