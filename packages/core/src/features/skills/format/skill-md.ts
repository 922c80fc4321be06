import { parseDocument, stringify } from "yaml";
import { z } from "zod";
import { HubError } from "../../../kernel/errors.js";
import { json, parse, text } from "../../../kernel/input.js";
import { LIMITS } from "../../../kernel/limits.js";
import type { Instructions } from "./folder.js";

const FRONTMATTER = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;

/** YAML reads `version: 2` as a number, where the format wants text. */
const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const specified = z.looseObject({
  license: text(LIMITS.reason).optional(),
  compatibility: text(500).optional(),
  metadata: z.record(z.string(), scalar).optional(),
  "allowed-tools": z
    .union([z.string(), z.array(z.string()).transform((tools) => tools.join(" "))])
    .optional(),
});
export const SPECIFIED_KEYS: readonly string[] = Object.keys(specified.shape);

const otherKeys = z.object({ frontmatter: json.pipe(specified) });

/** In the one form that is stored. The body may be a whole SKILL.md; what is given beside it wins. */
export function tidied(given: Instructions): Instructions {
  const whole = given.body.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const [head = "", yaml = ""] = FRONTMATTER.exec(whole) ?? [];
  // Markdown may also begin with a rule.
  const headed = /^["']?(name|description)["']?\s*:/m.test(yaml);
  const keys = { ...(headed ? keysIn(yaml) : {}), ...given.frontmatter };
  const others = Object.entries(keys).filter(
    ([key, value]) => key !== "name" && key !== "description" && !isEmpty(value),
  );
  const { frontmatter } = parse(otherKeys, { frontmatter: Object.fromEntries(others) });
  const body = whole
    .slice(headed ? head.length : 0)
    .replace(/^\n+/, "")
    .trimEnd();
  if (!body) {
    const message = "body has nothing after its frontmatter. Add the instructions.";
    throw new HubError("BAD_USER_INPUT", message, { field: "body" });
  }
  return { name: given.name, description: given.description.trim(), frontmatter, body };
}

function isEmpty(value: unknown): boolean {
  return value == null || value === "" || (typeof value === "object" && !Object.keys(value).length);
}

function keysIn(yaml: string): object {
  const document = parseDocument(yaml, { logLevel: "error" });
  const refuse = (line: number): never => {
    const message = `body has frontmatter that isn't valid YAML, at line ${line + 1}. Quote a value that has a colon in it.`;
    throw new HubError("BAD_USER_INPUT", message, { field: "body" });
  };
  const [fault] = document.errors;
  if (fault) refuse(fault.linePos?.[0].line ?? 1);
  try {
    return document.toJS({ maxAliasCount: 0 }) as object;
  } catch {
    return refuse(1);
  }
}

export function skillMdOf({ name, description, frontmatter, body }: Instructions): string {
  const others = Object.entries(frontmatter).toSorted(([a], [b]) => (a < b ? -1 : 1));
  const keys = { name, description, ...Object.fromEntries(others) };
  let yaml = stringify(keys, { lineWidth: 0, version: "1.1" });
  // The format's own validator ends the frontmatter at three hyphens, wherever they stand.
  if (yaml.includes("---")) {
    const quoted = stringify(keys, { lineWidth: 0, defaultStringType: "QUOTE_DOUBLE" });
    yaml = quoted.replace(/-{3,}/g, (run) => "\\x2d".repeat(run.length));
  }
  return `---\n${yaml}---\n\n${body}\n`;
}

/** A valid name for a skill, from any words. Empty if none of them is in Latin letters. */
export function slugOf(words: string, mostWords: number = Infinity): string {
  const plain = words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug = (plain.match(/[a-z0-9]+/g) ?? []).slice(0, mostWords).join("-");
  if (slug.length <= LIMITS.skillName) return slug;
  return slug
    .slice(0, LIMITS.skillName + 1)
    .replace(/-[^-]*$/, "")
    .slice(0, LIMITS.skillName);
}
