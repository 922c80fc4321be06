export const PII_KINDS = [
  "EMAIL",
  "PHONE",
  "CREDIT_CARD",
  "IBAN",
  "NATIONAL_ID",
  "IP_ADDRESS",
  "PERSON",
  "ADDRESS",
] as const;

export type PiiKind = (typeof PII_KINDS)[number];

/** UTF-16 offsets; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface PiiSpan extends Span {
  kind: PiiKind;
}
