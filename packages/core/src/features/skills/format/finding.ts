export const FINDING_KINDS = [
  "INVALID",
  "RISKY_COMMAND",
  "RISKY_INSTRUCTION",
  "HIDDEN_TEXT",
  "PERSONAL_DATA",
  "UNREADABLE_FILE",
  "FORMAT",
] as const;

/** Something that a reviewer should know. Only an `ERROR` stops a skill from being stored. */
export interface Finding {
  kind: (typeof FINDING_KINDS)[number];
  severity: "ERROR" | "WARNING" | "NOTE";
  message: string;
  path: string | null;
  line: number | null;
}

/** Findings point at text and never quote it, so they need no masking of their own. */
export function finding(
  severity: Finding["severity"],
  kind: Finding["kind"],
  message: string,
  path: string | null,
  line: number | null = null,
): Finding {
  return { kind, severity, message, path, line };
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
