import { PII_KINDS } from "@memhub/text";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { SCOPES } from "../../kernel/audience.js";
import type { Hub } from "../../kernel/hub.js";
import { optional, reason } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import { assertRole } from "../../kernel/rights.js";
import { inChange, inRead } from "../../ledger/change.js";
import { deliverUnmasked, type DeliveredMemory } from "../../store/deliver.js";
import { PII_ACTIONS, readPolicy, type PrivacyPolicy } from "../../store/privacy-policy.js";
import { readableMemory } from "../../store/rows.js";
import { oneMemory, type OneMemory } from "../../write/inputs.js";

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

/** In the console even an admin sees personal data only by asking for it, one memory at a time. */
export async function revealMemory(
  hub: Hub,
  caller: Caller,
  input: OneMemory,
): Promise<DeliveredMemory> {
  assertRole(caller, "ADMIN");
  const { id, reason } = await parseForStoring(oneMemory, input);
  return inRead(hub, caller, async (read) =>
    deliverUnmasked(read, caller, await readableMemory(read.tx, caller, id), reason),
  );
}
