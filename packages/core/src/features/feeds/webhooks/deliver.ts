import type { Tx } from "@memhub/db";
import { actingAs } from "../../../kernel/callers.js";
import type { Change, Hub } from "../../../kernel/hub.js";
import { newId } from "../../../kernel/ids.js";
import type { Keyring } from "../../../kernel/keyring.js";
import { inChange, theHubIn } from "../../../ledger/change.js";
import { headOf } from "../../../ledger/cursors.js";
import { readOn } from "../page.js";
import { feedFor, messageOf, type Interest } from "./messages.js";
import { send, TIME_LIMIT_MS, type Result } from "./send.js";

/** After the last of these it goes on at that pace: a message is never skipped. */
const BACK_OFF_SECONDS = [1, 5, 30, 120, 600, 1_800, 3_600];
/** If a process dies at work on a webhook, another takes over after this long. */
const TURN_MS = 2 * TIME_LIMIT_MS;
const HISTORY = 200;
const GONE = 410;

/** A webhook that this process alone may work on for now. */
export interface Turn extends Interest {
  id: string;
  turn: string;
  ownerId: string;
  url: string;
  secret: string;
  position: number;
  failures: number;
}

/**
 * Takes the webhooks that have something to send, and says when the next of the others is due. One
 * whose key this process lacks is left as it is, for a process that has it.
 */
export async function takeTurns(
  tx: Tx,
  keyring: Keyring,
): Promise<{ turns: Turn[]; nextDueAt: Date | null }> {
  const now = new Date();
  const rows = await tx.$queryRaw<(Turn & { dueAt: Date; taken: boolean })[]>`
    WITH behind AS (
      SELECT w.id, w.due_at FROM webhooks w JOIN actors owner ON owner.id = w.owner_id
      WHERE paused_at IS NULL AND owner.suspended_at IS NULL
        AND (secret NOT LIKE 'sealed:%' OR split_part(secret, ':', 2) = ANY (${keyring.ids}::text[]))
        AND position < (SELECT sequence FROM audit_heads)
    ), taken AS (
      UPDATE webhooks SET turn = ${newId()}, due_at = ${new Date(+now + TURN_MS)}
      WHERE id IN (SELECT id FROM behind) AND due_at <= ${now} RETURNING *
    )
    SELECT id, turn, owner_id AS "ownerId", url, secret, position::float8, failures, topic, filter,
           question, behind.due_at AS "dueAt", turn IS NOT NULL AS taken
    FROM behind LEFT JOIN taken USING (id) ORDER BY behind.due_at`;
  return {
    turns: rows.filter(({ taken }) => taken),
    nextDueAt: rows.find(({ taken }) => !taken)?.dueAt ?? null,
  };
}

/** Sends one message at a time, in the order of the log, until there is none left or one fails. */
export async function deliverInOrder(hub: Hub, tenantId: string, webhook: Turn): Promise<void> {
  const inStep = <T>(work: (change: Change) => Promise<T>): Promise<T> =>
    inChange(hub, theHubIn(tenantId), work, "background");
  const mine = { id: webhook.id, turn: webhook.turn };
  const feed = await feedFor(hub, await inStep(({ tx }) => actingAs(tx, webhook.ownerId)), webhook);
  let { position, failures } = webhook;
  let dueAt = new Date();

  while (!hub.closing.aborted) {
    const next = await inStep(async (read) => {
      const data = { dueAt: new Date(Date.now() + TURN_MS) };
      const where = { ...mine, pausedAt: null, owner: { suspendedAt: null } };
      if ((await read.tx.webhook.updateMany({ where, data })).count === 0) return null;
      const owner = await actingAs(read.tx, webhook.ownerId);
      const stretch = { after: position, through: await headOf(read.tx), most: 1 };
      return readOn(read, owner, feed, stretch);
    });
    if (!next || next.position === position) break;
    const [event] = next.events;
    if (event) {
      const at = new Date();
      const result = await send(hub, webhook, messageOf(webhook.id, event));
      if (result.error && hub.closing.aborted) break;
      const attempt = { ...result, at, sequence: event.sequence, attempt: failures + 1 };
      await inStep((change) => keepAttempt(change, mine, attempt));
      if (result.error) {
        dueAt = new Date(Date.now() + 1000 * (BACK_OFF_SECONDS[failures++] ?? 3_600));
        break;
      }
    }
    [position, failures] = [next.position, 0];
  }
  await inStep(({ tx }) =>
    tx.webhook.updateMany({ where: mine, data: { position, failures, dueAt, turn: null } }),
  );
}

async function keepAttempt(
  { tx, record, now }: Change,
  mine: { id: string; turn: string },
  attempt: Result & { at: Date; sequence: number; attempt: number },
): Promise<void> {
  const gone = attempt.status === GONE;
  const data = attempt.error
    ? { failures: attempt.attempt, pausedAt: gone ? now() : undefined }
    : { failures: 0, position: attempt.sequence };
  if ((await tx.webhook.updateMany({ where: mine, data })).count === 0) return;
  if (gone) record({ action: "webhook.paused", targetId: mine.id, details: { status: GONE } });
  await tx.webhookDelivery.createMany({
    data: { ...attempt, id: newId(), webhookId: mine.id, durationMs: +now() - +attempt.at },
  });
  await tx.$executeRaw`
    DELETE FROM webhook_deliveries WHERE webhook_id = ${mine.id} AND id <= (
      SELECT id FROM webhook_deliveries WHERE webhook_id = ${mine.id}
      ORDER BY id DESC OFFSET ${HISTORY} LIMIT 1)`;
}
