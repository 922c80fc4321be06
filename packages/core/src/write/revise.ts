import type { Tx } from "@memhub/db";
import type { Caller } from "../kernel/actors.js";
import { covers } from "../kernel/audience.js";
import { assertNotSuspended } from "../kernel/callers.js";
import { HubError } from "../kernel/errors.js";
import type { Change, Hub, SqlChange } from "../kernel/hub.js";
import { digestOf } from "../kernel/ids.js";
import { findPersonal } from "../kernel/personal-data.js";
import { assertCanChange, canChange } from "../kernel/rights.js";
import { inChange } from "../ledger/change.js";
import { draftOf, textsOf } from "../store/draft.js";
import { headsOf } from "../store/links.js";
import type { Memory } from "../store/memory.js";
import { lockReadableMemory, readableMemory, selectReadable, withIds } from "../store/rows.js";
import { holdEdit } from "./held-edits.js";
import { isProposedRule, namedWhileHeld, requestRelease } from "./holds.js";
import { approveAsEdited } from "./preferences.js";
import type { Prepared } from "./prepare.js";
import { activate } from "./retire.js";
import { takeTurnOnKey } from "./rivals.js";
import { reviseMemory } from "./save.js";
import { settleAndLink } from "./settle.js";
import { isHeldForSteering } from "./steering.js";
import { otherTwin, refuseLateTwin, wouldDuplicate } from "./twins.js";

interface Target {
  id: string;
  expectedRevision?: number | undefined;
}

/**
 * `plan` does the slow work on the memory as it was seen, with no transaction open, and returns what
 * to do once the memory is locked. It runs again if another revision got in between.
 */
export async function revising<Result extends object>(
  hub: Hub,
  caller: Caller,
  { id, expectedRevision }: Target,
  plan: (seen: Memory) => Promise<(change: Change, locked: Memory) => Promise<Result>>,
): Promise<Result> {
  for (;;) {
    const seen = await hub.db.inTenant(caller.tenant.id, async (tx) => {
      const memory = await readableMemory(tx, caller, id);
      await assertRevisable(tx, caller, memory, expectedRevision);
      return memory;
    });
    const apply = await plan(seen);
    const result = await inChange(hub, caller, async (change) => {
      await assertNotSuspended(change.tx, caller);
      await takeTurnOnKey(change, seen);
      const memory = await lockReadableMemory(change.tx, caller, id);
      await assertRevisable(change.tx, caller, memory, expectedRevision);
      return memory.revision === seen.revision ? apply(change, memory) : null;
    }).catch(refuseLateTwin);
    if (result) return result;
  }
}

async function assertRevisable(
  tx: Tx,
  caller: Caller,
  memory: Memory,
  expectedRevision?: number,
): Promise<void> {
  assertCanChange(caller, memory);
  if (memory.type === "OUTCOME") {
    throw new HubError("CONFLICT", "A report can't be changed. Forget it, which takes it back.");
  }
  if (memory.status !== "ACTIVE" && memory.status !== "HELD") {
    const advice = await insteadOfEditing(tx, caller, memory);
    throw new HubError("CONFLICT", `This memory is ${memory.status}. ${advice}`);
  }
  if (expectedRevision !== undefined && expectedRevision !== memory.revision) {
    throw new HubError(
      "CONFLICT",
      `This memory is at revision ${memory.revision}, not ${expectedRevision}. Read it again first.`,
      { field: "expectedRevision" },
    );
  }
}

/** Names the memory that a merge or an update put in this one's place, if the caller can read it. */
async function insteadOfEditing(tx: Tx, caller: Caller, { id }: Memory): Promise<string> {
  const headId = (await headsOf(tx, [id])).get(id) ?? id;
  const [head] = await selectReadable(tx, caller, withIds([headId]));
  if (head?.status !== "ACTIVE") return "Write a new one instead.";
  const advice = canChange(caller, head) ? "Edit that one" : "Write a newer one";
  return `Memory ${head.id} has taken its place. ${advice} instead.`;
}

/**
 * Personal data that the same readers could already see needs no second approval. A text that could
 * steer them needs one after any change to its words.
 */
export function needsApproval(
  hub: Hub,
  before: Memory,
  { held, draft, steering }: Prepared,
): boolean {
  const steers = isHeldForSteering(hub, steering);
  if (before.status !== "ACTIVE" || !covers(before, { ...draft, author: before.author })) {
    return held.length > 0 || steers;
  }
  if (steers && digestOf(textsOf(draft)) !== digestOf(textsOf(draftOf(before)))) return true;
  const seen = new Set(findPersonal(textsOf(draftOf(before))).map(({ value }) => value));
  return held.some(({ value }) => !seen.has(value));
}

/**
 * The end of the write path for a locked memory: its next revision, and what follows from it. One that
 * is in use stays as it is while the revision needs approval.
 */
export async function applyRevision(
  change: SqlChange,
  editor: Caller,
  before: Memory,
  prepared: Prepared,
  { approved, ...event }: { action: string; reason?: string | undefined; approved?: boolean },
): Promise<Memory> {
  const twin = await otherTwin(change, before, prepared);
  if (twin) {
    // A twin that the editor can't read must not show in a refusal, so both stay.
    const [readable] = await selectReadable(change.tx, editor, withIds([twin.id]));
    if (readable) throw wouldDuplicate(twin);
    prepared = { ...prepared, fingerprint: before.id };
  }
  const held = !approved && needsApproval(change.hub, before, prepared);
  if (held && before.status !== "HELD") {
    await holdEdit(change, before, prepared);
    return before;
  }
  const memory = await reviseMemory(change, before, prepared, event);

  if (memory.status !== "HELD") {
    await approveAsEdited(change, editor, memory);
    return settleAndLink(change, memory);
  }
  if (!held && !(await isProposedRule(change.tx, memory.id))) return release(change, memory);
  await requestRelease(change, memory);
  return memory;
}

/** Puts a held memory into use. Only now can it supersede anything. */
export async function release(change: SqlChange, held: Memory): Promise<Memory> {
  await activate(change, [held], { action: "memory.released" });
  const expired = held.expiresAt !== null && held.expiresAt <= change.now();
  const memory: Memory = { ...held, status: expired ? "EXPIRED" : "ACTIVE" };
  const named = await namedWhileHeld(change.tx, held.id);
  return settleAndLink(change, memory, { named });
}
