import type { Tx } from "@memhub/db";
import { PII_KINDS, type PiiKind } from "@memhub/text";
import { z } from "zod";
import type { Caller } from "../access/actors.js";
import { SCOPES, type Scope } from "../access/audience.js";
import { assertRole } from "../access/rights.js";
import { inChange } from "../audit/change.js";
import type { Hub } from "../hub/hub.js";
import { optional, reason } from "../input/fields.js";
import { LIMITS } from "../limits.js";
import { parseForStoring } from "./refuse-secrets.js";

export const PII_ACTIONS = ["FLAG", "MASK", "HOLD", "BLOCK"] as const;
export type PiiAction = (typeof PII_ACTIONS)[number];

export interface PrivacyRule {
  kind: PiiKind;
  scope: Scope;
  action: PiiAction;
}

/** One rule for every kind and scope. */
export type PrivacyPolicy = PrivacyRule[];

function defaultAction(kind: PiiKind, scope: Scope): PiiAction {
  return scope === "ORG" && kind !== "PERSON" && kind !== "IP_ADDRESS" ? "HOLD" : "FLAG";
}

export function actionFor(policy: PrivacyPolicy, kind: PiiKind, scope: Scope): PiiAction {
  const rule = policy.find((each) => each.kind === kind && each.scope === scope);
  return rule?.action ?? defaultAction(kind, scope);
}

export async function readPolicy(tx: Tx): Promise<PrivacyPolicy> {
  const own = await tx.$queryRaw<PrivacyRule[]>`SELECT kind, scope, action FROM privacy_rules`;
  return PII_KINDS.flatMap((kind) =>
    SCOPES.map((scope) => ({ kind, scope, action: actionFor(own, kind, scope) })),
  );
}

export async function privacyPolicy(hub: Hub, caller: Caller): Promise<PrivacyPolicy> {
  assertRole(caller, "VIEWER");
  return hub.db.inTenant(caller.tenant.id, readPolicy);
}

const policyChange = z.object({
  rules: z
    .array(
      z.object({
        kind: optional(z.enum(PII_KINDS)),
        scope: optional(z.enum(SCOPES)),
        action: z.enum(PII_ACTIONS),
      }),
    )
    .max(LIMITS.filterValues),
  reason: optional(reason),
});

/** A rule that names no kind or no scope covers them all. Later rules win. */
export async function setPrivacyPolicy(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof policyChange>,
): Promise<PrivacyPolicy> {
  assertRole(caller, "ADMIN");
  const { rules, reason } = await parseForStoring(policyChange, input);
  return inChange(hub, caller, async ({ tx, record }) => {
    const changed = (await readPolicy(tx)).flatMap(({ kind, scope, action }) => {
      const rule = rules.findLast((r) => (r.kind ?? kind) === kind && (r.scope ?? scope) === scope);
      return rule && rule.action !== action ? [{ kind, scope, action: rule.action }] : [];
    });
    if (changed.length > 0) {
      await tx.$executeRaw`
        INSERT INTO privacy_rules (kind, scope, action)
        SELECT * FROM jsonb_to_recordset(${JSON.stringify(changed)}::jsonb)
          AS rule (kind text, scope text, action text)
        ON CONFLICT (tenant_id, kind, scope) DO UPDATE SET action = excluded.action`;
      record({ action: "policy.changed", targetId: null, details: { rules: changed }, reason });
    }
    return readPolicy(tx);
  });
}
