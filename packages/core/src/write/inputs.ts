import { z } from "zod";
import { TRUST_TIERS } from "../kernel/actors.js";
import { SCOPES } from "../kernel/audience.js";
import { line, name, optional, reason } from "../kernel/input.js";
import { CALLER_TYPES } from "../kernel/kinds.js";
import { LIMITS } from "../kernel/limits.js";
import { FIELDS, fieldsWith, inputsOf } from "../store/fields.js";

export const WRITE_MODES = ["FAST", "STRONG"] as const;
export type WriteMode = (typeof WRITE_MODES)[number];

/** A rule's priority is stored as its importance, so each revision keeps its own. */
export const priority: z.ZodType<number, number> = z
  .int()
  .min(0)
  .max(100)
  .transform((value) => value / 100);
const type = z
  .string()
  .pipe(z.enum(CALLER_TYPES, `must be one of ${CALLER_TYPES.join(", ")}; the hub writes the rest`));

export const audienceFields = {
  scope: optional(z.enum(SCOPES)),
  fleet: optional(name),
  minTrust: optional(
    z
      .enum(TRUST_TIERS)
      .refine((tier): boolean => tier !== "RESTRICTED", "must be STANDARD or higher"),
  ),
};

export const oneMemory = z.object({ id: z.string(), reason: optional(reason) });

export type OneMemory = z.input<typeof oneMemory>;

const GIVEN = fieldsWith({ given: ["optional", "inferred"] });
const EDITABLE = fieldsWith({ given: ["optional", "inferred"], revised: [true] });

export const rememberInput = z.object({
  content: FIELDS.content.value,
  ...audienceFields,
  ...inputsOf(GIVEN),
  type: optional(type),
  // A filler such as "-" would make unrelated memories supersede each other.
  key: optional(
    FIELDS.key.value.refine((key) => /[\p{L}\p{N}]/u.test(key), "needs a letter or a digit"),
  ),
  supersedes: optional(z.array(z.string().toLowerCase()).max(LIMITS.supersedes)),
  mode: optional(z.enum(WRITE_MODES)),
  incidental: optional(z.array(line(LIMITS.name)).max(LIMITS.tags)),
  related: optional(z.boolean()),
  idempotencyKey: optional(line(LIMITS.label)),
});
export type RememberInput = z.input<typeof rememberInput>;

/** Here null differs from leaving a field out: it hands the field back to the hub, or clears it. */
export const updateInput = z.object({
  id: z.string(),
  expectedRevision: optional(z.int()),
  content: optional(FIELDS.content.value),
  ...inputsOf(EDITABLE),
  type: type.nullish(),
  priority: optional(priority),
});
export type UpdateMemoryInput = z.input<typeof updateInput>;
