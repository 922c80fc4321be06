import type { PiiKind } from "@memhub/text";
import { HubError } from "../errors.js";
import type { Hub } from "../hub/hub.js";
import type { Draft } from "../memories/draft.js";
import { findPersonal, masked, maskedAgain, type Personal } from "./personal-data.js";
import { actionFor, readPolicy, type PrivacyPolicy } from "./policy.js";
import { refuseSecrets } from "./refuse-secrets.js";

/** Memories are grouped and matched by these, so masking them would join what doesn't belong. */
const LABELS: readonly string[] = ["key", "project", "thread", "source"];

export interface Screened {
  /** With what the policy masks, masked. */
  draft: Draft;
  /** The personal data that remains. */
  personal: Personal[];
  /** The part of it that a person must approve. */
  held: Personal[];
}

/** Every text that a writer gave, by the name of its input field. */
export function textsOf(draft: Draft): object {
  const { content, metadata, key, project, thread, source, supplied } = draft;
  const { title, tags } = supplied;
  return { content, title, tags, metadata, key, project, thread, source };
}

/** Refuses secrets, and applies the tenant's policy for the draft's scope to personal data. */
export async function screen(hub: Hub, tenantId: string, draft: Draft): Promise<Screened> {
  await refuseSecrets(textsOf(draft));
  const personal = findPersonal(textsOf(draft));
  if (personal.length === 0) return { draft, personal, held: [] };

  const { blocked, ...screened } = applyPolicy(
    await hub.db.inTenant(tenantId, readPolicy, "routine"),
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
      ({ kind, field }) => is("BLOCK", kind) || (masks(kind) && LABELS.includes(field)),
    ),
  };
}

function maskedDraft(draft: Draft, masks: (kind: PiiKind) => boolean, hidden: Personal[]): Draft {
  const mask = <Value>(value: Value): Value => maskedAgain(masked(value, masks), hidden);
  const supplied = { ...draft.supplied };
  if (supplied.title) supplied.title = mask(supplied.title);
  if (supplied.tags) supplied.tags = mask(supplied.tags);
  return {
    ...draft,
    content: masked(draft.content, masks),
    metadata: mask(draft.metadata),
    supplied,
  };
}
