import { findAddresses } from "./addresses.js";
import { findCards, findIbans } from "./bank-numbers.js";
import { findChineseAddresses, findChineseNames } from "./chinese.js";
import { findEmails } from "./emails.js";
import { findIpAddresses } from "./ip-addresses.js";
import { PII_KINDS, type PiiKind, type PiiSpan, type Span } from "./kinds.js";
import { findNames } from "./names.js";
import { findNationalIds } from "./national-ids.js";
import { findPhones } from "./phones.js";
import { plainText } from "./plain-text.js";
import { BLANK, blank, union } from "./spans.js";

/** Surest first. Each finder sees the text with earlier findings blanked, so none overlap. */
const FINDERS: [PiiKind, (text: string) => Span[]][] = [
  ["EMAIL", findEmails],
  ["IBAN", findIbans],
  ["NATIONAL_ID", findNationalIds],
  ["CREDIT_CARD", findCards],
  ["IP_ADDRESS", findIpAddresses],
  ["PHONE", findPhones],
  ["ADDRESS", findAddresses],
  ["ADDRESS", findChineseAddresses],
  ["PERSON", findNames],
  ["PERSON", findChineseNames],
];

const MARKER = new RegExp(String.raw`\[(?:${PII_KINDS.join("|")}|SECRET)\]`, "g");

/** The personal data in a text, sorted and not overlapping. */
export function findPii(text: string): PiiSpan[] {
  const plain = plainText(text);
  let rest = plain.text.replace(MARKER, (marker) => BLANK.repeat(marker.length));
  const found: PiiSpan[] = [];
  for (const [kind, find] of FINDERS) {
    const spans = union(find(rest));
    for (const { start, end } of spans) {
      found.push({ kind, start: plain.placeOf(start), end: plain.placeOf(end) });
    }
    rest = blank(rest, spans);
  }
  return found.sort((a, b) => a.start - b.start);
}

/** Replaces each span with its kind in brackets, such as `[EMAIL]`. */
export function maskPii(
  text: string,
  spans: readonly PiiSpan[],
  nameOf: (kind: PiiKind, value: string) => string = (kind) => kind,
): string {
  let masked = "";
  let position = 0;
  for (const { kind, start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= position)
      masked += `${text.slice(position, start)}[${nameOf(kind, text.slice(start, end))}]`;
    position = Math.max(position, end);
  }
  return masked + text.slice(position);
}
