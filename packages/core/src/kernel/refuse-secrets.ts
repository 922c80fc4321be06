import { findSecrets } from "@memhub/text";
import type { z } from "zod";
import { HubError } from "./errors.js";
import { parse } from "./input.js";

/** Walks every text in the fields, keys included. The refusal says what and where, never the value. */
export async function refuseSecrets(fields: object): Promise<void> {
  for (const [field, value] of Object.entries(fields)) await scan(value, field, "");
}

/** Parses input whose text will be stored. */
export async function parseForStoring<Schema extends z.ZodType<object>>(
  schema: Schema,
  input: unknown,
): Promise<z.output<Schema>> {
  const parsed = parse(schema, input);
  await refuseSecrets(parsed);
  return parsed;
}

/** `name` is the JSON key that holds the value: `password` is what makes `hunter2-x9` a secret. */
async function scan(value: unknown, field: string, name: string): Promise<void> {
  if (typeof value === "string") {
    await scanText(value, field, "");
    if (name && value.length < 1_000) await scanText(value, field, `${name}="`);
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) await scan(item, `${field}.${index}`, name);
  } else if (typeof value === "object" && value !== null) {
    for (const [key, member] of Object.entries(value)) {
      await scanText(key, field, "");
      await scan(member, `${field}.${key}`, key);
    }
  }
}

async function scanText(text: string, field: string, lead: string): Promise<void> {
  const [found] = await findSecrets(lead ? `${lead}${text}"` : text);
  if (!found) return;
  const before = text.slice(0, Math.max(found.start - lead.length, 0)).split("\n");
  const place = `line ${before.length}, column ${(before.at(-1)?.length ?? 0) + 1}`;
  throw new HubError(
    "SECRET_DETECTED",
    `${field} holds a secret (${found.kind}) at ${place}. Nothing was stored. Say where the secret is kept instead.`,
    { field },
  );
}
