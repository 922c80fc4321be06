import type { PiiKind } from "@memhub/text";
import type { Scope } from "../../kernel/audience.js";
import { HubError } from "../../kernel/errors.js";
import { findPersonal, masked } from "../../kernel/personal-data.js";
import { refuseSecrets } from "../../kernel/refuse-secrets.js";
import { actionFor, type PiiAction, type PrivacyPolicy } from "../../store/privacy-policy.js";
import { isText, type FolderFile } from "./format/folder.js";

export interface Screened<Value> {
  /** With what the policy masks, masked. */
  value: Value;
  /** The kinds of personal data that remain. */
  pii: PiiKind[];
}

/** Refuses secrets in the fields, and applies the tenant's policy to their personal data. */
export async function screenFields<Fields extends object>(
  policy: PrivacyPolicy,
  scope: Scope,
  fields: Fields,
  refused: readonly PiiAction[] = ["BLOCK"],
): Promise<Screened<Fields>> {
  await refuseSecrets(fields);
  const found = findPersonal(fields);
  const blocked = found.find(({ kind }) => refused.includes(actionFor(policy, kind, scope)));
  if (blocked) {
    const { field, kind, start } = blocked;
    throw new HubError(
      "PII_BLOCKED",
      `${field} holds personal data (${kind}) at character ${start + 1}, which this tenant doesn't allow at ${scope} scope. Nothing was stored. Leave it out.`,
      { field },
    );
  }
  const masks = (kind: PiiKind): boolean => actionFor(policy, kind, scope) === "MASK";
  const kinds = [...new Set(found.map(({ kind }) => kind))];
  const pii = kinds.filter((kind) => !masks(kind));
  if (pii.length === kinds.length) return { value: fields, pii };
  const entries = Object.entries(fields).map(([field, value]) => [field, masked(value, masks)]);
  return { value: Object.fromEntries(entries) as Fields, pii };
}

export async function screenFile(
  policy: PrivacyPolicy,
  scope: Scope,
  file: FolderFile,
): Promise<Screened<FolderFile>> {
  const { path, content } = file;
  if (!isText(content)) {
    await refuseSecrets({ [path]: stringsIn(content) });
    return { value: file, pii: [] };
  }
  const { value, pii } = await screenFields(policy, scope, { [path]: content.toString() });
  return { value: { ...file, content: Buffer.from(value[path] ?? "") }, pii };
}

/** What `strings` would print, so that neither one stray byte nor UTF-16 hides a secret. */
function stringsIn(content: Buffer): string {
  const runs = content
    .toString("latin1")
    .replaceAll("\0", "")
    .split(/[^\t\n\r -~]+/);
  return runs.filter((run) => run.length >= 16).join("\n");
}
