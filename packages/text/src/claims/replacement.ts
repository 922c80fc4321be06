import { missingFrom, type Claim } from "./claim.js";
import { isContent, type Token } from "./tokens.js";
import { REPLACEMENT } from "./words/cues.js";
import { MODALS, SUBORDINATORS } from "./words/grammar.js";

const INTRODUCES_OLD_VALUE = /^(?:from|replaced|replaces)$/;
const MAX_VALUE_WORDS = 3;

/**
 * Whether the later claim names the earlier one's value as the one given up, about the same thing
 * and nothing else: "We moved the cart's sessions from Memcached to Redis".
 */
export function replacesValueOf(earlier: Claim, later: Claim): boolean {
  if (later.change !== "replacement" || later.negated || earlier.negated) return false;
  if (later.form === "instruction" || later.tokens.some(isQualifier)) return false;
  const from = later.tokens.findIndex((token) => INTRODUCES_OLD_VALUE.test(token.text));
  const to = later.tokens.findIndex((token) => /^(?:to|with)$/.test(token.text));
  const newValue = to < 0 ? leadingPhrase(later, from) : phraseAfter(later.tokens, to);
  const oldValue = from < 0 ? rivalQuantity(earlier, newValue[0]) : phraseAfter(later.tokens, from);

  const isTopic = (token: Token): boolean => earlier.topic.some((own) => own.stem === token.stem);
  const rest = later.content.filter((token) => !newValue.includes(token) && !isChangeVerb(token));
  const unmentioned = missingFrom(later, earlier.content).filter(
    (token) => !isVerbOf(earlier, token) && !oldValue.includes(token),
  );
  // "Moved the cart from Memcached" needn't repeat what the cart kept there.
  const isImplied = (token: Token): boolean =>
    from >= 0 && token.kind === "word" && !isTopic(token);
  return (
    oldValue.some((token) => !isTopic(token)) &&
    newValue.length <= MAX_VALUE_WORDS &&
    missingFrom(earlier, newValue).length > 0 &&
    missingFrom(earlier, rest).length === 0 &&
    unmentioned.length <= 1 &&
    unmentioned.every(isImplied) &&
    !earlier.tokens.some((token) => token.text === "and")
  );
}

/** In "the limit was raised to 50 MB", the old value goes without saying. */
function rivalQuantity(earlier: Claim, current: Token | undefined): Token[] {
  const dimension = current?.quantity?.dimension;
  const predicate = earlier.tokens.slice(earlier.predicateAt);
  return dimension
    ? predicate.slice(1, 3).filter((token) => token.quantity?.dimension === dimension)
    : [];
}

function phraseAfter(tokens: readonly Token[], at: number): Token[] {
  const rest = tokens.slice(at + 1).filter((token) => token.text !== "the");
  const end = rest.findIndex((token) => !isContent(token));
  return end < 0 ? rest : rest.slice(0, end);
}

/** The successor in "Marco took over from Priya". */
function leadingPhrase(claim: Claim, before: number): Token[] {
  return claim.tokens.slice(0, Math.max(0, Math.min(claim.predicateAt, before))).filter(isContent);
}

/** "If we moved" and "should be moved" report no change. */
function isQualifier({ text }: Token): boolean {
  return SUBORDINATORS.has(text) || MODALS.has(text);
}

function isChangeVerb({ text }: Token): boolean {
  return REPLACEMENT.test(text) || /^(?:took|taken|cut)$/.test(text);
}

/** Includes the participle in "is stored", which a report of the move has no need to repeat. */
function isVerbOf({ verb, tokens, predicateAt }: Claim, token: Token): boolean {
  return (
    token === verb ||
    (verb?.kind === "grammar" && token.kind === "word" && token === tokens[predicateAt + 1])
  );
}
