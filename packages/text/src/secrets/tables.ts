import type { SecretFinding } from "./finding.js";
import { HARMLESS_LABEL, PASSWORD_LABEL, TOKEN_LABEL } from "./labels.js";
import { isHashOrId, looksGenerated, looksLikePassword } from "./values.js";

type IsSecret = (value: string) => boolean;

/** A heading may have a word or two before its label, and a remark in brackets after it. */
const heading = (label: string): RegExp =>
  new RegExp(
    String.raw`^(?:[\p{L}\d]{1,20}[ _/-]{1,3}){0,2}\p{sc=Han}{0,6}${label}(?: \([^)]*\))?:?$`,
    "iu",
  );

const COLUMNS: [kind: string, heading: RegExp, isSecret: IsSecret][] = [
  ["password", heading(`(?:${PASSWORD_LABEL}|pw)`), looksLikePassword],
  ["secret value", heading(TOKEN_LABEL), looksGenerated],
  [
    "secret value",
    heading("(?:key|pass)"),
    (value) => value.length >= 16 && looksGenerated(value) && !isHashOrId(value),
  ],
];
/** A quick test that spares most cells the others. */
const ANY_LABEL = new RegExp(`${PASSWORD_LABEL}|${TOKEN_LABEL}|pw|key|pass`, "i");
const SEPARATORS = ["|", "\t", ",", ";"];
const MAX_HEADING_LENGTH = 60;

interface Cell {
  /** Without spaces, quotes or Markdown's marks around it. */
  text: string;
  start: number;
}

/** Secrets in a column of a Markdown table, a CSV file or cells pasted from a spreadsheet. */
export function findSecretsInTables(text: string): SecretFinding[] {
  const findings: SecretFinding[] = [];
  for (const separator of SEPARATORS.filter((each) => text.includes(each))) {
    let columns: ((typeof COLUMNS)[number] | undefined)[] = [];
    for (const { 0: line, index } of text.matchAll(/[^\n]*\n?/g)) {
      const cells = line.includes(separator) ? cellsOf(line, index, separator) : [];
      // A line with another number of cells starts a new table.
      if (cells.length !== columns.length) {
        columns = cells.map(({ text: title }) => columnOf(title));
        continue;
      }
      for (const [at, { text: value, start }] of cells.entries()) {
        const [kind, , isSecret] = columns[at] ?? [];
        if (kind && /^\S+$/.test(value) && isSecret?.(value))
          findings.push({ kind, start, end: start + value.length });
      }
    }
  }
  return findings;
}

function columnOf(title: string): (typeof COLUMNS)[number] | undefined {
  if (title.length > MAX_HEADING_LENGTH || !ANY_LABEL.test(title) || HARMLESS_LABEL.test(title))
    return undefined;
  return COLUMNS.find(([, pattern]) => pattern.test(title));
}

function cellsOf(line: string, lineStart: number, separator: string): Cell[] {
  let start = lineStart;
  return line.split(separator).map((cell) => {
    const text = cell.trim().replace(/^(\*\*|["'`])(.*)\1$/, "$2");
    const found = { text, start: start + cell.indexOf(text) };
    start += cell.length + 1;
    return found;
  });
}
