import { sql } from "@memhub/db";
import type { Change } from "../../kernel/hub.js";
import { digestOf } from "../../kernel/ids.js";
import { markPersonal } from "../../search/graph.js";
import { renewMaskedIndex } from "../../search/indexing.js";
import type { Memory, Version } from "../../store/memory.js";
import type { PrivacyPolicy } from "../../store/privacy-policy.js";
import { amendRevision, asItRead, MASKED } from "../../store/revisions.js";
import { LOCKED, selectForUpkeep } from "../../store/rows.js";
import { maskHeldEdit } from "../../write/held-edits.js";
import { holdIfDue, rescreen } from "../../write/holds.js";
import { describe, versionOf } from "../../write/prepare.js";
import { reviseMemory } from "../../write/save.js";
import type { Screened } from "../../write/screen.js";
import { otherTwin } from "../../write/twins.js";

/** Applies the policy to one stored memory, and to its earlier revisions. */
export async function rescanMemory(
  change: Change,
  policy: PrivacyPolicy,
  id: string,
): Promise<void> {
  const [stored] = await selectForUpkeep(change.tx, sql`m.id = ${id}`, LOCKED);
  if (!stored) return;
  const screened = rescreen(policy, stored);
  // History first: approvals and track records hold only while their revision reads as the memory does.
  await rescanHistory(change, policy, stored, screened.masked);
  const memory = screened.masked
    ? await mask(change, stored, screened)
    : await flag(change, stored, screened);
  await renewMaskedIndex(change.tx, memory);
  await markPersonal(change.tx, id, screened.personal);
  await maskHeldEdit(change, policy, memory);
  await holdIfDue(change, policy, memory);
}

async function mask(change: Change, memory: Memory, screened: Screened): Promise<Memory> {
  const prepared = describe(screened);
  // Masking can make two memories read the same. Both stay.
  if (await otherTwin(change, memory, prepared)) prepared.fingerprint = memory.id;
  return reviseMemory(change, memory, prepared, { action: MASKED });
}

async function flag(change: Change, memory: Memory, screened: Screened): Promise<Memory> {
  const flags = flagsOf(versionOf(screened, memory));
  if (digestOf(flags) === digestOf(flagsOf(memory))) return memory;
  const flagged = { ...memory, ...flags };
  await amendRevision(change, memory.id, flagged);
  change.record({ action: "memory.flagged", targetId: memory.id, details: { pii: flags.pii } });
  return flagged;
}

function flagsOf({ pii, piiSpans }: Version): Pick<Version, "pii" | "piiSpans"> {
  return { pii, piiSpans };
}

/** Otherwise `revisions` and `asOf` would still show what is now masked or newly found. */
async function rescanHistory(
  change: Change,
  policy: PrivacyPolicy,
  memory: Memory,
  withPresent: boolean,
): Promise<void> {
  const last = withPresent ? memory.revision : memory.revision - 1;
  if (last === 0) return;
  for (const earlier of await asItRead(change.tx, memory, sql`m.revision <= ${last}`)) {
    const screened = rescreen(policy, earlier);
    if (!screened.masked) {
      await flag(change, earlier, screened);
      continue;
    }
    const { revision } = earlier;
    await amendRevision(change, memory.id, { ...describe(screened).version, revision });
    change.record({ action: "revision.masked", targetId: memory.id, details: { revision } });
  }
}
