import { createHash, randomBytes } from "node:crypto";
import { stringify } from "safe-stable-stringify";
import { v7, validate } from "uuid";

/** Ids sort by the time they were made, so they double as cursors. */
export function newId(): string {
  return v7();
}

/** Sorts after every id that was made before this moment. */
export function idAfter(moment: Date): string {
  return v7({ msecs: Math.max(+moment + 1, 0) });
}

export function isId(text: string): boolean {
  return validate(text);
}

export function newSalt(): string {
  return randomBytes(16).toString("hex");
}

/** SHA-256 of the parts as a JSON array with sorted object keys. The audit chain depends on it. */
export function digestOf(...parts: unknown[]): string {
  return createHash("sha256").update(stringify(parts)).digest("hex");
}
