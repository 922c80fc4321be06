import type { Caller, Identity } from "../../kernel/actors.js";
import { readmit } from "../../kernel/callers.js";
import { forbidden, HubError } from "../../kernel/errors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { newId } from "../../kernel/ids.js";
import { asCaller, assertRole } from "../../kernel/rights.js";
import { inChange, inRead } from "../../ledger/change.js";
import { hashSecret, newSecret, tenantIdIn } from "./authenticate.js";

const LINK_MS = 15 * 60_000;
const SESSION_MS = 12 * 3_600_000;

export interface Pass {
  token: string;
  expiresAt: Date;
}

/** A token that signs the caller in to the console, once. */
export async function createConsoleLink(hub: Hub, caller: Caller): Promise<Pass> {
  assertRole(caller, "VIEWER");
  return inChange(hub, caller, (change) => addPass(change, caller, true));
}

/** Exchanges a person's key for a session, so that the browser needn't keep the key. */
export async function signIn(hub: Hub, identity: Identity): Promise<Pass> {
  const caller = asCaller(identity);
  if (caller.kind !== "PERSON") throw forbidden("The console is for people. Use a person's key.");
  return inRead(hub, caller, (change) => addPass(change, caller, false));
}

export async function signInByLink(hub: Hub, token: string): Promise<Pass> {
  const caller = await holderOf(hub, token, true);
  const pass =
    caller &&
    (await inRead(hub, caller, async (change) => {
      const { count } = await change.tx.session.deleteMany({ where: { id: caller.sessionId } });
      return count > 0 && addPass(change, caller, false);
    }));
  if (pass) return pass;
  throw new HubError(
    "UNAUTHENTICATED",
    "This link has been used or has expired. Run `memhub console` for a new one.",
  );
}

export async function sessionCaller(hub: Hub, token: string): Promise<Caller> {
  const caller = await holderOf(hub, token, false);
  if (caller) return caller;
  throw new HubError("UNAUTHENTICATED", "This session has ended. Sign in again.");
}

export async function signOut(hub: Hub, token: string): Promise<void> {
  const caller = await holderOf(hub, token, false);
  if (!caller) return;
  await inRead(hub, caller, async ({ tx, record }) => {
    await tx.session.deleteMany({ where: { id: caller.sessionId } });
    record({ action: "session.ended", targetId: caller.sessionId ?? null });
  });
}

async function addPass(
  { tx, record, now }: Change,
  caller: Caller,
  isLink: boolean,
): Promise<Pass> {
  const id = newId();
  // Another prefix than a key's, so that nobody takes one for the other.
  const token = newSecret(caller.tenant.id).replace("mh_", "mhs_");
  const expiresAt = new Date(+now() + (isLink ? LINK_MS : SESSION_MS));
  await tx.session.deleteMany({ where: { personId: caller.id, expiresAt: { lt: now() } } });
  await tx.session.createMany({
    data: {
      id,
      personId: caller.id,
      keyId: caller.keyId,
      isLink,
      expiresAt,
      secretHash: hashSecret(token),
    },
  });
  record({
    action: isLink ? "link.created" : "session.started",
    targetId: id,
    details: { keyId: caller.keyId },
  });
  return { token, expiresAt };
}

async function holderOf(hub: Hub, token: string, isLink: boolean): Promise<Caller | null> {
  const tenantId = tenantIdIn(token.replace(/^mhs_/, "mh_"));
  if (!tenantId) return null;
  return hub.db.inTenant(tenantId, async (tx) => {
    const pass = await tx.session.findFirst({ where: { secretHash: hashSecret(token), isLink } });
    // A session that began with the standalone key has no key behind it.
    if (!pass || (pass.keyId === pass.personId && !hub.config.standalone)) return null;
    const [caller] = await readmit(tx, [
      { id: pass.personId, keyId: pass.keyId, sessionId: pass.id },
    ]);
    return caller ?? null;
  });
}
