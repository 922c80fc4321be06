import { findAssignedSecrets } from "./assignments.js";
import { findConnectionSecrets } from "./connections.js";
import type { SecretFinding } from "./finding.js";
import { findKeys, findWithSecretlint } from "./key-formats.js";
import { findPasswordsInProse } from "./prose.js";
import { findLabelledRandomValues } from "./random-values.js";
import { findSecretsInTables } from "./tables.js";

/** The secrets in a text, sorted and not overlapping. */
export async function findSecrets(text: string): Promise<SecretFinding[]> {
  // A recognised format comes first, so that it names a secret that a general rule also finds.
  return merge([
    ...(await findWithSecretlint(text)),
    ...findKeys(text),
    ...findConnectionSecrets(text),
    ...findAssignedSecrets(text),
    ...findPasswordsInProse(text),
    ...findSecretsInTables(text),
    ...findLabelledRandomValues(text),
  ]);
}

export async function maskSecrets(text: string): Promise<string> {
  let masked = "";
  let position = 0;
  for (const { start, end } of await findSecrets(text)) {
    masked += `${text.slice(position, start)}[SECRET]`;
    position = end;
  }
  return masked + text.slice(position);
}

/** Overlapping findings become their union: dropping one could leave part of a secret unmasked. */
function merge(findings: SecretFinding[]): SecretFinding[] {
  const merged: SecretFinding[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && finding.start < last.end) last.end = Math.max(last.end, finding.end);
    else merged.push(finding);
  }
  return merged;
}
