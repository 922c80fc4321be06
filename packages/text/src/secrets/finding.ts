/** Where a secret sits, in UTF-16 offsets. It never holds the value, so it is safe to log. */
export interface SecretFinding {
  kind: string;
  start: number;
  end: number;
}

/** Findings for a pattern with the `d` and `g` flags and a group named `value`. */
export function findValues(
  text: string,
  pattern: RegExp,
  kind: string,
  isSecret: (value: string, match: RegExpExecArray) => boolean,
): SecretFinding[] {
  const findings: SecretFinding[] = [];
  for (const match of text.matchAll(pattern)) {
    const range = match.indices?.groups?.value;
    if (range && isSecret(text.slice(...range), match)) {
      findings.push({ kind, start: range[0], end: range[1] });
    }
  }
  return findings;
}
