import { sql, type Tx } from "@memhub/db";
import type { Caller } from "../../../kernel/actors.js";
import { HubError, notFound } from "../../../kernel/errors.js";
import type { Hub } from "../../../kernel/hub.js";
import { isId } from "../../../kernel/ids.js";
import { KEY_MISSING, resealed } from "../../../kernel/keyring.js";
import { pageById, type Page, type PageRequest } from "../../../kernel/paging.js";
import { assertRole } from "../../../kernel/rights.js";
import { forEachTenant } from "../../../kernel/sweeps.js";
import { inChange } from "../../../ledger/change.js";
import type { Interest } from "./messages.js";

export interface Webhook extends Interest {
  id: string;
  url: string;
  ownerId: string;
  /** How often in a row the next message has failed. */
  failures: number;
  pausedAt: Date | null;
  createdAt: Date;
}

export interface WebhookDelivery {
  id: string;
  messageId: string;
  attempt: number;
  at: Date;
  durationMs: number;
  status: number | null;
  error: string | null;
}

const LOCKED_URL = `(${KEY_MISSING})`;

const omit = { secret: true } as const;

/** Nothing is skipped while it is paused. Resuming also ends a back-off. */
export async function setWebhookPaused(
  hub: Hub,
  caller: Caller,
  { id, paused }: { id: string; paused: boolean },
): Promise<Webhook> {
  assertRole(caller, "ADMIN");
  return inChange(hub, caller, async ({ tx, record, now }) => {
    const { id: targetId, pausedAt, url } = await webhookWithId(hub, tx, id);
    if (!paused && url === LOCKED_URL) throw new HubError("CONFLICT", KEY_MISSING);
    await tx.webhook.updateMany({
      where: { id },
      data: { pausedAt: paused ? (pausedAt ?? now()) : null },
    });
    if (!paused) await tx.webhook.updateMany({ where: { id, turn: null }, data: { dueAt: now() } });
    record({ action: paused ? "webhook.paused" : "webhook.resumed", targetId });
    return webhookWithId(hub, tx, id);
  });
}

export async function deleteWebhook(hub: Hub, caller: Caller, id: string): Promise<string> {
  assertRole(caller, "ADMIN");
  return inChange(hub, caller, async ({ tx, record }) => {
    const webhook = await webhookWithId(hub, tx, id);
    await tx.webhook.deleteMany({ where: { id } });
    record({ action: "webhook.deleted", targetId: webhook.id });
    return webhook.id;
  });
}

export async function listWebhooks(
  hub: Hub,
  caller: Caller,
  request: PageRequest,
): Promise<Page<Webhook>> {
  assertRole(caller, "ADMIN");
  return pageById(hub, caller.tenant.id, request, {
    name: "webhooks",
    find: async (tx, slice) =>
      (await tx.webhook.findMany({ ...slice, omit })).map((row) => opened(hub, row)),
    count: (tx) => tx.webhook.count(),
  });
}

export async function findWebhook(hub: Hub, caller: Caller, id: string): Promise<Webhook | null> {
  assertRole(caller, "ADMIN");
  if (!isId(id)) return null;
  const row = await hub.db.inTenant(caller.tenant.id, (tx) =>
    tx.webhook.findFirst({ where: { id }, omit }),
  );
  return row && opened(hub, row);
}

export async function listDeliveries(
  hub: Hub,
  caller: Caller,
  webhookId: string,
  request: PageRequest,
): Promise<Page<WebhookDelivery>> {
  assertRole(caller, "ADMIN");
  return pageById(hub, caller.tenant.id, request, {
    name: "deliveries",
    newestFirst: true,
    async find(tx, slice) {
      const rows = await tx.webhookDelivery.findMany({
        ...slice,
        where: { ...slice.where, webhookId },
      });
      return rows.map((row) => ({ ...row, messageId: `${webhookId}_${row.sequence}` }));
    },
    count: (tx) => tx.webhookDelivery.count({ where: { webhookId } }),
  });
}

export async function webhookWithId(hub: Hub, tx: Tx, id: string): Promise<Webhook> {
  const webhook = isId(id) && (await tx.webhook.findFirst({ where: { id }, omit }));
  if (!webhook) throw notFound("webhook");
  return opened(hub, webhook);
}

/** One whose key is missing is still listed, so that it can be seen and deleted. */
function opened({ keyring }: Hub, row: { url: string }): Webhook {
  return { ...row, url: keyring.open(row.url) ?? LOCKED_URL } as Webhook;
}

/** Encrypts with today's key what an earlier release stored plain, or an earlier key encrypted. */
export async function resealWebhooks(hub: Hub): Promise<void> {
  const { keyring } = hub;
  if (!keyring.lasting) return;
  await forEachTenant(hub, sql`SELECT FROM webhooks`, (tenantId) =>
    hub.db.inTenant(tenantId, async (tx) => {
      for (const { id, url, secret } of await tx.webhook.findMany({ orderBy: { id: "asc" } })) {
        const data = { url: resealed(keyring, url), secret: resealed(keyring, secret) };
        if (data.secret !== secret) await tx.webhook.updateMany({ where: { id }, data });
      }
    }),
  );
}
