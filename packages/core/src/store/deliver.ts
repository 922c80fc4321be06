import type { Sql } from "@memhub/db";
import type { Caller } from "../kernel/actors.js";
import { endUserOf } from "../kernel/end-users.js";
import type { Change, Hub, SqlChange } from "../kernel/hub.js";
import { newId } from "../kernel/ids.js";
import type { NewReceipt, ReceiptKind } from "../kernel/records.js";
import { assertRole, seesPersonalData } from "../kernel/rights.js";
import { inRead } from "../ledger/change.js";
import { maskedComparison, maskedView, type Comparison, type Viewable } from "./masking.js";
import type { Memory } from "./memory.js";
import { selectReadable, withIds } from "./rows.js";
import { shownInGraph, sightOf } from "./sight.js";

type Shown = Viewable & {
  id: string;
  revision: number;
  author: { id: string };
};

/** Only this file adds `masked`, so the type checker refuses a stored row where this is wanted. */
export type Delivered<Item> = Item & { masked: boolean };
export type DeliveredMemory = Delivered<Memory>;

/**
 * The only way that a memory's text leaves core. What an agent is shown leaves a receipt, an admin
 * who is shown what others may not see enters the audit chain, and other people get personal data
 * masked. `OWN` is for what the caller has just written, which tells it nothing and needs no receipt.
 */
export function deliver<Item extends Shown>(
  read: SqlChange,
  caller: Caller,
  kind: ReceiptKind | "OWN",
  shown: readonly Item[],
): Delivered<Item>[] {
  if (
    kind !== "OWN" &&
    shown.length > 0 &&
    (caller.kind === "AGENT" || privilegeUsed(caller, shown))
  ) {
    leaveReceipt(read, caller, { kind, shown, question: null, correctable: true });
  }
  return shown.map((item) => viewedBy(caller, item));
}

export function deliverOne(
  read: SqlChange,
  caller: Caller,
  memory: Memory,
  kind: "LOOKUP" | "OWN" = "LOOKUP",
): DeliveredMemory {
  deliver(read, caller, kind, [memory]);
  return viewedBy(caller, memory);
}

/**
 * For a recall or a bootstrap, which leaves a receipt whoever asks, and even if it finds nothing.
 * The receipt names exactly the memories that `compose` says are in the answer.
 */
export function deliverAnswer<Answer>(
  read: SqlChange,
  caller: Caller,
  { kind, question, asOf }: Pick<NewReceipt, "kind" | "question"> & { asOf?: Date | undefined },
  compose: (view: (memory: Memory) => DeliveredMemory) => {
    answer: Answer;
    shown: readonly Memory[];
  },
): Answer & { receiptId: string } {
  const { answer, shown } = compose((memory) => viewedBy(caller, memory));
  const receiptId = leaveReceipt(read, caller, { kind, shown, question, correctable: !asOf });
  return { ...answer, receiptId };
}

/** Two contents side by side, in which a masked reader can still tell one value from another. */
export function deliverComparison(
  read: SqlChange,
  caller: Caller,
  before: Memory,
  after: Memory,
): Comparison {
  deliver(read, caller, "LOOKUP", [before, after]);
  if (!seesPersonalData(caller)) return maskedComparison(before, after);
  return { before: before.content, after: after.content };
}

/** Shows an admin in the console the personal data that is otherwise masked there. */
export function deliverUnmasked(
  { record, leave }: Change,
  admin: Caller,
  memory: Memory,
  reason: string | undefined,
): DeliveredMemory {
  assertRole(admin, "ADMIN");
  const receipt = { id: newId(), actorId: admin.id, question: null, correctable: false };
  leave({ ...receipt, kind: "LOOKUP", shown: [memory] });
  const details = { revision: memory.revision, pii: memory.pii, receiptId: receipt.id };
  record({ action: "pii.revealed", targetId: memory.id, details, reason });
  return { ...memory, masked: false };
}

/** What the audit trail calls a shared memory. It is masked for all, so that reading the trail adds nothing to it. */
export function deliverTitle(shown: Viewable): string | null {
  if (shown.scope === "AGENT") return null;
  return (shown.pii.length > 0 ? maskedView(shown) : shown).title;
}

/** Whether the caller may be given `row`, an entity's name or a relation that a memory states. */
export function deliverable(caller: Caller, row: string): Sql {
  return shownInGraph(sightOf(caller), row);
}

/** Those of the memories that the caller may read, whatever their status. */
export function findMemories(
  hub: Hub,
  caller: Caller,
  ids: readonly string[],
): Promise<DeliveredMemory[]> {
  return inRead(hub, caller, async (read) => {
    const memories = await selectReadable(read.tx, caller, withIds(ids));
    return deliver(read, caller, "LOOKUP", memories);
  });
}

function viewedBy<Item extends Viewable>(caller: Caller, item: Item): Delivered<Item> {
  const masked = item.pii.length > 0 && !seesPersonalData(caller);
  return { ...(masked ? maskedView(item) : item), masked };
}

function leaveReceipt(
  { leave, record }: SqlChange,
  caller: Caller,
  receipt: Pick<NewReceipt, "kind" | "question" | "correctable"> & { shown: readonly Shown[] },
): string {
  const [id, actorId] = [newId(), caller.id];
  const correctable = receipt.correctable && caller.kind === "AGENT";
  leave({
    ...receipt,
    id,
    actorId,
    agentSession: caller.agentSession,
    endUser: endUserOf(caller),
    correctable,
  });
  const action = privilegeUsed(caller, receipt.shown);
  if (action) {
    const [targetId = null, another] = new Set(receipt.shown.map((item) => item.id));
    record({ action, actorId, targetId: another ? null : targetId, details: { receiptId: id } });
  }
  return id;
}

function privilegeUsed(caller: Caller, shown: readonly Shown[]): string | null {
  if (caller.role !== "ADMIN") return null;
  const others = shown.filter(({ author }) => author.id !== caller.id);
  if (others.some(({ scope }) => scope === "AGENT")) return "private.read";
  return seesPersonalData(caller) && others.some(({ pii }) => pii.length > 0) ? "pii.read" : null;
}
