import type { Edit } from "./alignment.js";
import type { Claim } from "./claim.js";
import {
  MAYBE_OPPOSITE,
  MAYBE_OTHER_VALUE,
  OPPOSITE,
  OTHER_VALUE,
  type Finding,
} from "./findings.js";
import { judgeNumbers } from "./numbers.js";
import { slotOf, swapsNames, takesList } from "./slots.js";
import { isContent, type Token } from "./tokens.js";
import { COPULAS, NEGATIONS, SUBORDINATORS } from "./words/grammar.js";
import { areOpposites } from "./words/opposites.js";
import { isRegion } from "./words/places.js";
import { PREFERENCES } from "./words/verbs.js";

/** Judges two claims that are word for word the same but for negation. */
export function judgeNegation(earlier: Claim, later: Claim): Finding | null {
  if (earlier.negated === later.negated) return null;
  const { tokens, predicateAt, form } = earlier.negated ? earlier : later;
  const at = tokens.findIndex((token) => NEGATIONS.has(token.text));
  if (isInCondition(tokens.slice(0, at))) return null;
  // "No longer" stands before the verb, and "not" after it.
  const deniesVerb = form === "instruction" ? at <= 1 : at > 0 && Math.abs(at - predicateAt) <= 2;
  return deniesVerb ? OPPOSITE : MAYBE_OPPOSITE;
}

/** Judges two claims that are the same but for one swapped part. */
export function judgeSwap(edit: Edit, earlier: Claim, later: Claim): Finding | null {
  const [old, current] = [edit.removed, edit.added].map((part) =>
    part.length === 1 ? part[0] : undefined,
  );
  const opposed = old && current && areOpposites(old.stem, current.stem);
  if (edit.inSubject)
    return earlier.negated || later.negated ? null : judgeSubjects(edit, earlier, later);
  if (earlier.negated !== later.negated) return opposed || swapsNames(edit) ? null : MAYBE_OPPOSITE;
  if (opposed) return judgeOpposites(edit, earlier);
  // Two things ruled out are both ruled out.
  if (earlier.negated) return old?.quantity && current?.quantity ? MAYBE_OTHER_VALUE : null;
  if (earlier.namesHolder || isMorePrecise(edit)) return null;
  if (old?.quantity && current?.quantity) return judgeNumbers(old, current, edit, earlier);

  const slot = slotOf(edit, earlier);
  if (slot === "single") return isWholeValue(edit) ? OTHER_VALUE : MAYBE_OTHER_VALUE;
  if (slot === "scope") return null;
  const opensWithOpposite = areOpposites(edit.removed[0]?.stem ?? "", edit.added[0]?.stem ?? "");
  if (slot === "unknown" && opensWithOpposite) return MAYBE_OPPOSITE;
  if (later.change)
    return slot === "unknown" && isNewChoice(edit, earlier) ? OTHER_VALUE : MAYBE_OTHER_VALUE;
  return slot === "list" || isOtherProperty(edit, earlier) ? null : MAYBE_OTHER_VALUE;
}

/** Another subject is another fact, unless it takes over a role: "Ana is the owner of X". */
function judgeSubjects(edit: Edit, earlier: Claim, later: Claim): Finding | null {
  const [old, current] = [edit.removed, edit.added].map((part) => part[0]?.quantity?.dimension);
  // "Claims over $200 need approval" keeps its value in its subject.
  if (old && old !== "count" && old === current) return MAYBE_OTHER_VALUE;
  if (earlier.verb?.text === "use" && edit.before.at(-1) === earlier.verb) return MAYBE_OTHER_VALUE;
  if (!earlier.namesHolder || !later.namesHolder || /\d/.test(spell(edit.removed))) return null;
  return isSoleHolder(earlier) && isSoleHolder(later) ? OTHER_VALUE : MAYBE_OTHER_VALUE;
}

function isSoleHolder({ tokens, predicateAt, topic }: Claim): boolean {
  const isPerson = tokens
    .slice(0, predicateAt)
    .every((token) => token.kind === "name" && token.capitalised);
  const isDefinite = spell(tokens.slice(predicateAt, predicateAt + 2)) === "is the";
  return isPerson && isDefinite && topic.length >= 2;
}

function judgeOpposites({ before }: Edit, claim: Claim): Finding | null {
  if (isInCondition(before)) return null;
  const isMainPoint = before.length === claim.predicateAt || COPULAS.has(before.at(-1)?.text ?? "");
  if (claim.form === "statement" && (isMainPoint || claim.verb?.stem === "prefer")) return OPPOSITE;
  return takesList(claim) ? null : MAYBE_OPPOSITE;
}

function isInCondition(before: readonly Token[]): boolean {
  return before.some((token) => SUBORDINATORS.has(token.text));
}

/** "14.9" after "14", or "12 June" after "June", either way round. */
function isMorePrecise({ removed, added }: Edit): boolean {
  const [a, b] = [spell(removed), spell(added)];
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return (
    long.endsWith(` ${short}`) ||
    (long.startsWith(short) && /^[-. ]/.test(long.slice(short.length)))
  );
}

/** Nothing qualifies it, and neither holds the other: who lives in Valencia lives in Spain too. */
function isWholeValue({ removed, added, after }: Edit): boolean {
  return (
    after.every((token) => token.text === "team") &&
    isRegion(spell(removed)) === isRegion(spell(added))
  );
}

/** With "now" in the later text: "runs on Buildkite", or "prefers rebase merges". */
function isNewChoice(edit: Edit, claim: Claim): boolean {
  if (PREFERENCES.has(claim.verb?.stem ?? "")) return edit.after[0]?.kind === "word";
  return (
    /^(?:on|in|at|by|via|through)$/.test(edit.before.at(-1)?.text ?? "") &&
    swapsNames(edit) &&
    isWholeValue(edit)
  );
}

/** "X is slow" after "X is stateless", or another verb altogether. */
function isOtherProperty({ removed, added, before }: Edit, claim: Claim): boolean {
  const arePlainWords = [...removed, ...added].every(
    (token) => token.kind === "word" || !isContent(token),
  );
  const followsCopula = COPULAS.has(before.at(-1)?.text ?? "");
  const swapsVerb = claim.form === "statement" && before.length === claim.predicateAt;
  return arePlainWords && (swapsVerb || (claim.topic.length < 2 && followsCopula));
}

function spell(tokens: readonly Token[]): string {
  return tokens.map((token) => token.text).join(" ");
}
