import { isDeepStrictEqual } from "node:util";
import { MemhubError } from "@memhub/client";
import type { Tool } from "@modelcontextprotocol/server";
import { z } from "zod";

interface Property {
  type?: string;
  enum?: string[];
  items?: Property;
}

const MOST_FAULTS = 5;

export function badCall(message: string): MemhubError {
  return new MemhubError("BAD_USER_INPUT", message);
}

export function noSuchMemory(): MemhubError {
  return new MemhubError("NOT_FOUND", "No such memory. Use a whole id from a recall or a list.");
}

/** What hosts and models write for "nothing". */
const BLANK = /^\s*(|null|Null|NULL|None|nil|undefined|<nil>|\(null\)|"null"|""|'')\s*$/;

/** These mean no value too, but as a scope or a visibility they could mean "nobody". */
const NO_TEXT = /^\s*(none|n\/a)\s*$/i;

/** What hosts such as n8n add to a call for their own use. */
const HOSTS_OWN =
  /^(tool(call|use)?(id|name)?|(call|request|trace|execution|workflow|session)id|action|chatinput|executionmode|webhookurl|meta|waitforprevious|randomstring|explanation|taskprogress)$/;

/** The start of a word, in an argument's name, that may limit what a read is to return. */
const NARROWS =
  /^(scope|visib|priva|public|person|secre|sensitiv|confiden|restrict|hid|internal|shar|audience|access|acl|permi|read|trust|only|owner|user|agent|team|fleet|group|role|tenant|namespace|project|expir|ttl)/;

/** Takes arguments as models and hosts really send them, and names every fault that remains. */
export function readArguments<Parser extends z.ZodObject>(
  parser: Parser,
  schema: Tool["inputSchema"],
  given: Record<string, unknown>,
  writes: boolean,
): z.output<Parser> {
  const properties = (schema.properties ?? {}) as Record<string, Property>;
  const names = Object.keys(properties);
  const meant: Record<string, unknown> = {};
  for (const [key, sent] of Object.entries(given)) {
    const name = names.find((each) => spelledAlike(each, key));
    if (!name) {
      if (isBlank(sent) || HOSTS_OWN.test(bare(key))) continue;
      if (!writes && isPassedOn(key, given)) continue;
      // Dropping it could store a memory more widely, or list more, than was meant.
      throw badCall(`There is no argument ${key.slice(0, 50)}. Use ${names.join(", ")}.`);
    }
    const value = asMeant(sent, properties[name]);
    const takes = (each: unknown): boolean => z.safeParse(parser.shape[name], each).success;
    // A host that must fill in every argument sends 0 for a number that it has no wish about.
    const noNumber = value === 0 && !takes(0);
    const noText = typeof sent === "string" && NO_TEXT.test(sent) && !properties[name]?.enum;
    const unset = isBlank(value) || noNumber || noText;
    // A template that lost its customer's id would otherwise share their words with all the others.
    if (name === "endUser" && unset && sent != null) {
      throw badCall(
        "endUser is blank. Give the id of the person you serve, or leave it out if there is none.",
      );
    }
    if (sent === null || sent === "" || (unset && takes(undefined))) continue;
    if (name in meant && !isDeepStrictEqual(meant[name], value)) {
      throw badCall(`${name} is given twice, with different values. Give it once.`);
    }
    meant[name] = value;
  }
  return checked(parser, meant);
}

/** An empty array is no blank: it takes a memory's tags away. */
export function isBlank(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0 && value.every(isBlank);
  return value === null || value === undefined || (typeof value === "string" && BLANK.test(value));
}

/** With its `toolCallId`, n8n passes on every field of the item that reached its agent. */
function isPassedOn(name: string, given: Record<string, unknown>): boolean {
  const words = name
    .replaceAll(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .split(/[^a-z]+/);
  return "toolCallId" in given && !words.some((word) => NARROWS.test(word));
}

export function checked<Parser extends z.ZodType>(
  parser: Parser,
  given: unknown,
): z.output<Parser> {
  const result = parser.safeParse(given, { error: describeFault });
  if (result.success) return result.data;
  const issues = result.error.issues.slice(0, MOST_FAULTS);
  const faults = issues.map(({ path, message }) => `${path.join(".") || "The input"} ${message}.`);
  throw new MemhubError("BAD_USER_INPUT", faults.join(" "), { field: issues[0]?.path.join(".") });
}

export function spelledAlike(one: string, other: string): boolean {
  return bare(one) === bare(other);
}

function bare(word: string): string {
  return word.toLowerCase().replaceAll(/[\s_-]/g, "");
}

/** Some hosts send every value as a string. */
function asMeant(value: unknown, { type, enum: choices, items }: Property = {}): unknown {
  if (type === "array" && Array.isArray(value)) return value.map((each) => asMeant(each, items));
  if (type === "string" && typeof value === "number") return String(value);
  if (typeof value !== "string") return value;
  if (choices) return choices.find((each) => spelledAlike(each, value)) ?? value;
  if (type === "string") return value;
  const parsed = fromJson(type === "boolean" ? value.toLowerCase() : value);
  if (type === "array") return asMeant(Array.isArray(parsed) ? parsed : [value], { type, items });
  return parsed ?? value;
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const KINDS: Record<string, string> = {
  int: "a whole number",
  array: "an array",
  object: "an object",
  record: "an object",
  boolean: "true or false",
};

function describeFault(issue: z.core.$ZodRawIssue): string | undefined {
  const unit = issue.origin === "array" ? " items" : "";
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is required";
      return `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "too_big":
      return `must be at most ${issue.maximum}${unit}`;
    case "too_small":
      return `must be at least ${issue.minimum}${unit}`;
    default:
      return undefined;
  }
}
