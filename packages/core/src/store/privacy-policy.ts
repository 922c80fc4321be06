import type { SqlTx } from "@memhub/db";
import { PII_KINDS, type PiiKind } from "@memhub/text";
import { SCOPES, type Scope } from "../kernel/audience.js";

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

export async function readPolicy(tx: SqlTx): Promise<PrivacyPolicy> {
  const own = await tx.$queryRaw<PrivacyRule[]>`SELECT kind, scope, action FROM privacy_rules`;
  return PII_KINDS.flatMap((kind) =>
    SCOPES.map((scope) => ({ kind, scope, action: actionFor(own, kind, scope) })),
  );
}
