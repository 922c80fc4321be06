import type { MemoryType, Scope, TrustTier } from "@memhub/client";
import { kebabCase } from "../terminal.js";
import type { Reader } from "./options.js";

/** In any letter case, and with `-`, `_`, a space or nothing between words. */
export function folded(word: string): string {
  return word
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll(/[-_\s]/g, "");
}

export function choiceOf<Value extends string>(values: Value[]): Reader<Value> {
  return {
    expected: `one of ${values.map(kebabCase).join(", ")}`,
    read: (text) => values.find((value) => folded(value) === folded(text)),
  };
}

const WRITABLE_TYPES: MemoryType[] = [
  "FACT",
  "EPISODE",
  "DECISION",
  "PREFERENCE",
  "TASK",
  "PLAN",
  "ACTION",
];

export const scope: Reader<Scope> = choiceOf(["AGENT", "TEAM", "ORG"]);
/** Where a memory applies. An audience is taken too, and then means what `--share` does. */
export const reach: Reader<Scope | "PROJECT" | "GLOBAL"> = choiceOf([
  "PROJECT",
  "GLOBAL",
  "AGENT",
  "TEAM",
  "ORG",
]);
export const trust: Reader<TrustTier> = choiceOf([
  "RESTRICTED",
  "STANDARD",
  "CROSS_FLEET",
  "ADMIN",
]);
export const writableType: Reader<MemoryType> = choiceOf(WRITABLE_TYPES);
export const typeOrRule: Reader<MemoryType> = choiceOf([...WRITABLE_TYPES, "RULE"]);
export const anyType: Reader<MemoryType> = choiceOf([
  ...WRITABLE_TYPES,
  "OUTCOME",
  "RULE",
  "INSIGHT",
]);
