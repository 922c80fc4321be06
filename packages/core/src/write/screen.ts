import type { PiiKind } from "@memhub/text";
import { mapValues } from "es-toolkit";
import { HubError } from "../kernel/errors.js";
import type { Hub } from "../kernel/hub.js";
import { findPersonal, masked, maskedAgain, type Personal } from "../kernel/personal-data.js";
import { refuseSecrets } from "../kernel/refuse-secrets.js";
import { textsOf, type Draft } from "../store/draft.js";
import { fieldsWith, LABEL_FIELDS } from "../store/fields.js";
import { actionFor, readPolicy, type PrivacyPolicy } from "../store/privacy-policy.js";

export interface Screened {
  /** With what the policy masks, masked. */
  draft: Draft;
  /** The personal data that remains. */
  personal: Personal[];
  /** The part of it that a person must approve. */
  held: Personal[];
}

/** Refuses secrets, and applies the tenant's policy for the draft's scope to personal data. */
export async function screen(hub: Hub, tenantId: string, draft: Draft): Promise<Screened> {
  await refuseSecrets(textsOf(draft));
  const personal = findPersonal(textsOf(draft));
  if (personal.length === 0) return { draft, personal, held: [] };

  const { blocked, ...screened } = applyPolicy(
    await hub.db.inRoutine(tenantId, readPolicy),
    draft,
    personal,
  );
  const [first] = blocked;
  if (!first) return screened;
  throw new HubError(
    "PII_BLOCKED",
    `${first.field} holds personal data (${first.kind}) at character ${first.start + 1}, which this tenant doesn't allow at ${draft.scope} scope. Nothing was stored. Leave it out.`,
    { field: first.field },
  );
}

export function applyPolicy(
  policy: PrivacyPolicy,
  given: Draft,
  found: Personal[],
): Screened & { blocked: Personal[] } {
  const is = (action: string, kind: PiiKind): boolean =>
    actionFor(policy, kind, given.scope) === action;
  const masks = (kind: PiiKind): boolean => is("MASK", kind);
  const hidden = found.filter(({ kind }) => masks(kind));
  const draft = hidden.length > 0 ? maskedDraft(given, masks, hidden) : given;
  const personal = draft === given ? found : findPersonal(textsOf(draft));
  return {
    draft,
    personal,
    held: personal.filter(({ kind }) => is("HOLD", kind)),
    blocked: found.filter(
      ({ kind, field }) =>
        is("BLOCK", kind) || (masks(kind) && LABEL_FIELDS.some((label) => label === field)),
    ),
  };
}

const PROSE = fieldsWith({ words: ["prose"] });

function maskedDraft(draft: Draft, masks: (kind: PiiKind) => boolean, hidden: Personal[]): Draft {
  const mask = <Given extends object>(given: Given): Given =>
    mapValues(given, (value, name) =>
      PROSE.some((each) => each === name) ? maskedAgain(masked(value, masks), hidden) : value,
    ) as Given;
  return { ...mask(draft), content: masked(draft.content, masks), supplied: mask(draft.supplied) };
}
