import type { Edit } from "./alignment.js";
import type { Claim } from "./claim.js";
import { MAYBE_OTHER_VALUE, OTHER_VALUE, type Finding } from "./findings.js";
import { slotOf, takesList } from "./slots.js";
import { isContent, type Token } from "./tokens.js";
import { MEASURES, SERIES } from "./words/units.js";
import { PLATFORM_VERBS, QUOTA_VERBS } from "./words/verbs.js";

/** Judges a sentence repeated with another number, which may be a value or say which one is meant. */
export function judgeNumbers(old: Token, current: Token, edit: Edit, claim: Claim): Finding | null {
  const dimension = old.quantity?.dimension;
  if (dimension !== current.quantity?.dimension) return MAYBE_OTHER_VALUE;
  // "A meeting at 10:00" and "a daily report" are each one of several.
  const predicate = edit.before.slice(claim.predicateAt);
  if (takesList(claim) && predicate.some((token) => /^an?$/.test(token.text))) {
    if (dimension === "clock") return null;
    if (predicate.at(-1)?.text !== "of") return MAYBE_OTHER_VALUE;
  }
  // So are the sizes in "sells 500 ml bottles".
  if (takesList(claim) && !QUOTA_VERBS.has(claim.verb?.stem ?? "") && !followsNoun(edit, claim)) {
    return MAYBE_OTHER_VALUE;
  }
  // The letter in "seat 12D" is no unit.
  const mayBeLabel =
    dimension === "count" || (/^\d+[a-z]$/.test(old.text) && followsNoun(edit, claim));
  return mayBeLabel ? judgeBareNumber(edit, claim) : OTHER_VALUE;
}

function judgeBareNumber(edit: Edit, claim: Claim): Finding | null {
  const { before, after } = edit;
  if (claim.form === "fragment" && before.every(isContent)) return null;
  if (isPlatform(edit, claim)) return OTHER_VALUE;
  if (isMeasure(edit)) return takesList(claim) ? null : OTHER_VALUE;
  const countsSomething = after
    .slice(0, 2)
    .some((token) => isContent(token) && token.text.endsWith("s"));
  if (followsNoun(edit, claim)) {
    const mayBeValue = countsSomething || before.length - claim.predicateAt <= 3;
    return mayBeValue ? MAYBE_OTHER_VALUE : null;
  }
  const namesSeries =
    SERIES.has(claim.topic.at(-1)?.text ?? "") || SERIES.has(before.at(-1)?.stem ?? "");
  const endsClaim = after.length === 0 && !namesSeries;
  const isValue = endsClaim || (countsSomething && after[0]?.kind !== "grammar");
  return isValue && slotOf(edit, claim) !== "scope" ? OTHER_VALUE : MAYBE_OTHER_VALUE;
}

/** "Listens on port 8080" gives a value, where "crashes in version 2.1" names a case. */
function isMeasure({ before }: Edit): boolean {
  return (
    MEASURES.has(before.at(-1)?.text ?? "") && !/^(?:in|for|with)$/.test(before.at(-2)?.text ?? "")
  );
}

function followsNoun({ before }: Edit, claim: Claim): boolean {
  const previous = before.at(-1);
  if (!previous || !isContent(previous)) return false;
  return (
    SERIES.has(previous.text) ||
    (previous !== claim.verb && !/^(?:least|most|exactly)$/.test(previous.text))
  );
}

/** "Runs on Java 17" gives a version, where "is slow on Node 7" names a machine. */
function isPlatform({ before }: Edit, claim: Claim): boolean {
  const [verb, name, ...others] = before.slice(claim.predicateAt).filter(isContent);
  return (
    others.length === 0 &&
    PLATFORM_VERBS.has(verb?.stem ?? "") &&
    name?.kind === "name" &&
    !SERIES.has(name.text)
  );
}
