import type { Token } from "./tokens.js";
import { canBeVerb } from "./words/dictionary.js";
import {
  ARTICLES,
  AUXILIARIES,
  PERSONAL_PRONOUNS,
  PREPOSITIONS,
  SUBORDINATORS,
} from "./words/grammar.js";
import {
  FOREIGN_STATIVES,
  IMPERATIVES,
  IRREGULAR_PAST,
  RARELY_NOUNS,
  RARELY_VERBS,
} from "./words/verbs.js";

export interface Clause {
  form: "statement" | "instruction" | "event" | "fragment";
  verb: Token | undefined;
  /** Tokens before this index say what the claim is about; the rest say what holds of it. */
  predicateAt: number;
}

/** Finds the main verb from word order and agreement, which is enough for one-line facts. */
export function parseClause(tokens: readonly Token[]): Clause {
  // "Billing: the timeout is 5s" has a label in front; in "timeout: 5s" the colon is the verb.
  const colon = tokens.slice(0, 5).findIndex((token) => token.text === ":");
  const labelled = colon > 0 ? clauseFrom(tokens, colon + 1) : undefined;
  return labelled && labelled.form !== "fragment"
    ? labelled
    : clauseFrom(tokens, endOfLeadIn(tokens));
}

function clauseFrom(tokens: readonly Token[], start: number): Clause {
  const end = indexFrom(tokens, start + 1, endsMainClause);
  const auxiliary = indexFrom(tokens, start, isAuxiliary);
  const finite = indexFrom(tokens, start + 1, (_, at) => isFiniteVerb(tokens, at));
  const opening = tokens[start];

  if (auxiliary === start && opening?.text === "do") return instruction(tokens, start + 2);
  if (auxiliary < end) return statement(tokens, auxiliary);
  if (IMPERATIVES.has(opening?.text ?? "")) return instruction(tokens, start);
  if (opening && isPast(opening) && finite >= end) return statement(tokens, start);
  if (finite < tokens.length) return statement(tokens, finite);
  if (opening?.kind === "word" && canBeVerb(opening.stem) && tokens.some(isCode)) {
    return instruction(tokens, start);
  }
  return { form: "fragment", verb: undefined, predicateAt: Math.min(2, tokens.length) };
}

function statement(tokens: readonly Token[], at: number): Clause {
  const verb = tokens[at];
  const next = tokens[at + 1];
  const perfect =
    /^ha(?:s|ve)$/.test(verb?.text ?? "") && next && (next.text === "been" || isPast(next));
  const past = perfect || (verb && isPast(verb));
  return { form: past ? "event" : "statement", verb, predicateAt: at };
}

/** "Roll back auth-service with X" is about rolling back auth-service. */
function instruction(tokens: readonly Token[], at: number): Clause {
  const means = indexFrom(tokens, at + 1, (token) => PREPOSITIONS.has(token.text) || isCode(token));
  return { form: "instruction", verb: tokens[at], predicateAt: means };
}

/** Skips an opening such as "On Linux," or "To roll back,". */
function endOfLeadIn(tokens: readonly Token[]): number {
  const first = tokens[0]?.text ?? "";
  if (!PREPOSITIONS.has(first) && !SUBORDINATORS.has(first) && !first.endsWith("ly")) return 0;
  return tokens.findIndex((token) => token.text === ",") + 1;
}

function endsMainClause(token: Token): boolean {
  return token.kind === "punctuation" || SUBORDINATORS.has(token.text) || token.text === "and";
}

function isAuxiliary(token: Token): boolean {
  return (AUXILIARIES.has(token.text) && token.text !== "be") || FOREIGN_STATIVES.has(token.text);
}

function isFiniteVerb(tokens: readonly Token[], at: number): boolean {
  const [previous, token, next] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (!previous || !token) return false;
  if (isAuxiliary(token)) return true;
  if (token.kind !== "word" || ARTICLES.has(previous.text) || PREPOSITIONS.has(previous.text))
    return false;
  if (isPast(token)) return true;
  if (RARELY_VERBS.has(token.text)) return false;
  if (!canBeVerb(token.stem) || token.text.endsWith("ing") || !next || next.text === "of")
    return false;
  // In "audit logs expire", the plural is the subject of the verb after it.
  if (endsInS(token)) return !RARELY_NOUNS.has(next.text);
  const subject = tokens.slice(0, at);
  return subject.some((word) => endsInS(word) || PERSONAL_PRONOUNS.has(word.text));
}

function isPast(token: Token): boolean {
  return IRREGULAR_PAST.has(token.text) || (token.kind === "word" && /[^e]ed$/.test(token.text));
}

function endsInS(token: Token): boolean {
  return /[^su]s$/.test(token.text);
}

function isCode(token: Token): boolean {
  return token.kind === "code";
}

function indexFrom(
  tokens: readonly Token[],
  from: number,
  test: (token: Token, at: number) => boolean,
): number {
  const found = tokens.findIndex((token, at) => at >= from && test(token, at));
  return found < 0 ? tokens.length : found;
}
