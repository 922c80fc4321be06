import { z } from "zod";
import { clip } from "../terminal.js";
import type { Reader } from "./options.js";

/** Files often leave the quotes off an id or a name that is all digits. */
export const label: z.ZodType<string> = z
  .union([z.string(), z.int()], "must be text")
  .transform(String);

export function fieldOf<Value>(reader: Reader<Value>): z.ZodType<Value> {
  return z.unknown().transform((given, context) => {
    const typed = typeof given === "string" ? given : JSON.stringify(given);
    const value = reader.read(typed ?? "");
    if (value !== undefined) return value;
    context.addIssue(`is ${clip(JSON.stringify(given), 60)}, and must be ${reader.expected}`);
    return z.NEVER;
  });
}
