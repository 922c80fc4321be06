import type { Scope } from "@memhub/client";
import { folded } from "../input/choices.js";
import { clip } from "../terminal.js";

/** The fields of a row or of front matter, by folded name. */
export type Fields = Map<string, unknown>;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  const entries = isObject(value) ? Object.entries(value) : [];
  return new Map(
    entries.filter(([, each]) => isGiven(each)).map(([key, each]) => [folded(key), each]),
  );
}

export function isGiven(value: unknown): boolean {
  if (typeof value === "string") return value.trim() !== "";
  return value != null && (typeof value !== "object" || Object.keys(value).length > 0);
}

const isTrue = (value: unknown): boolean => /^(true|yes|on|1)$/i.test(String(value));
const isFalse = (value: unknown): boolean => /^(false|no|off|0)$/i.test(String(value));

function quoted(name: string, value: unknown): string {
  return `${name}: ${clip(typeof value === "string" ? value : JSON.stringify(value), 60)}`;
}

const RETIRED =
  /^[^\p{L}\d]*(super[sc]eded|deprecated|obsoleted?|outdated|replaced|rejected|withdrawn|retired|archived|abandoned|cancell?ed|deleted|expired|inactive)(?![\p{L}\d])/iu;

function isRetiredStatus(status: unknown): boolean {
  return [status]
    .flat()
    .some((word) => typeof word === "string" && RETIRED.test(word.normalize("NFKC")));
}

const LINK = /\[\[[^\]]*\]\]|\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])?/g;
const DATE =
  /(?:\b(?:on|in|since|as of) )?(?:\d\d?\w{0,2} )?(?:\p{Lu}\p{Ll}{2,8}\.? (?:\d\d?\w{0,2},? )?)?(?:\d\d?[./-]){0,2}\b(?:19|20)\d\d\b(?:[./-]\d\d?){0,2}/gu;
/** Nothing, a short name, or a numbered record with its title. */
const BY_WHAT =
  /^[^\p{L}\d]*(?:by:?(?: \S+){1,3}|by:? (?:\S+ )?\S*\d(?::| [–—-]) .*)?[^\p{L}\d]*$/iu;

/** In a page's text a sentence may begin with such a word, so only a date or "by X" may follow it. */
export function isBareRetiredStatus(text: string): boolean {
  const status = text.normalize("NFKC");
  const word = RETIRED.exec(status)?.[0];
  if (!word) return false;
  return BY_WHAT.test(status.slice(word.length).replaceAll(LINK, "1").replaceAll(DATE, ""));
}

/** The field, if any, by which a record says that it no longer holds. */
export function retiredBy(fields: Fields): string | undefined {
  for (const [name, value] of fields) {
    const isRetired =
      (/^(status|state|lifecycle)$/.test(name) && isRetiredStatus(value)) ||
      (/^(is)?(super[sc]eded|deprecated|obsolete|outdated|archived|deleted)$/.test(name) &&
        isTrue(value)) ||
      (/^(is)?active$/.test(name) && isFalse(value)) ||
      (/^((super[sc]eded|replaced)by|(deleted|archived|expired)at)$/.test(name) &&
        !isFalse(value) &&
        !/^(none|n\/a|-)$/i.test(String(value)));
    if (isRetired) return quoted(name, value);
  }
  return undefined;
}

const AUDIENCES: [Scope, RegExp][] = [
  [
    "AGENT",
    /^((scope)?agent|private|personal|user|self|me|owner|secret|confidential|restricted|hidden)$/,
  ],
  ["TEAM", /^(scope)?(team|fleet)$/],
  ["ORG", /^((scope)?org|organi[sz]ation|company|internal|shared|public|everyone|all)$/],
];

export function audienceNamed(word: unknown): Scope | undefined {
  return AUDIENCES.find(([, words]) => typeof word === "string" && words.test(folded(word)))?.[0];
}

/** The widest audience that a record's fields allow, if they set a limit, and the field that does. */
export function audienceLimit(fields: Fields): { scope: Scope; field: string } | undefined {
  const limits = [...fields].map(([name, value]) => ({
    scope: limitOf(name, value),
    field: quoted(name, value),
  }));
  for (const scope of ["AGENT", "TEAM"] as const) {
    const limit = limits.find((each) => each.scope === scope);
    if (limit) return { ...limit, scope };
  }
  return undefined;
}

function limitOf(name: string, value: unknown): Scope | undefined {
  // These name readers, and readers that the hub doesn't know mustn't become the whole team.
  if (
    /^(visibility|visibleto|sharedwith|acl|readers|allowed(users|agents|groups|roles))$/.test(name)
  ) {
    return audienceNamed(value) ?? (isTrue(value) ? undefined : "AGENT");
  }
  // These have other meanings too, so only a known word counts.
  if (
    /^(scope|audience|access|accesslevel|sharing|share|privacy|classification|confidentiality|sensitivity)$/.test(
      name,
    )
  ) {
    const isTopic = name === "audience" && /^(user|agent)$/i.test(String(value));
    return isTopic ? undefined : audienceNamed(value);
  }
  const isPrivate = /^(is)?(private|confidential|sensitive|secret|draft)$/.test(name)
    ? !isFalse(value)
    : /^(is)?(public|shared|publish|published)$/.test(name) && isFalse(value);
  return isPrivate ? "AGENT" : undefined;
}

const NARROWEST_FIRST: Scope[] = ["AGENT", "TEAM", "ORG"];

export function narrowest(scope: Scope, ...limits: (Scope | null | undefined)[]): Scope {
  return NARROWEST_FIRST.find((each) => each === scope || limits.includes(each)) ?? scope;
}
