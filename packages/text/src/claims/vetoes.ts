import type { Claim } from "./claim.js";
import type { Token } from "./tokens.js";
import { INDEFINITES } from "./words/grammar.js";
import { MEASURES, SERIES } from "./words/units.js";

/** Whether both claims can be true, whatever values they give. */
export function coexist(earlier: Claim, later: Claim): boolean {
  return (
    isPastEvent(earlier) ||
    later.additive ||
    isAboutSome(earlier) ||
    inOtherSettings(earlier, later) ||
    areOtherItemsOfASeries(earlier, later) ||
    areAboutOtherDates(earlier, later)
  );
}

/** Whether a text is one standing claim that says what it is about, whoever wrote it and when. */
export function isSelfContained({ form, sentenceCount, topic, personal, stems }: Claim): boolean {
  const stands = form === "statement" || form === "instruction";
  const dependsOnWriter =
    personal || ["today", "tonight", "tomorrow"].some((day) => stems.has(day));
  return stands && sentenceCount === 1 && topic.length > 0 && !dependsOnWriter;
}

/** What happened stays true; only a report of a change says how things stand. */
function isPastEvent(claim: Claim): boolean {
  return claim.form === "event" && claim.change === null;
}

function isAboutSome(claim: Claim): boolean {
  const opening = claim.tokens[0]?.text ?? "";
  // "A session lasts an hour" is about every session.
  return INDEFINITES.has(opening) && !/^an?$/.test(opening);
}

function inOtherSettings(earlier: Claim, later: Claim): boolean {
  return earlier.settings.some((members, family) =>
    areDisjoint(members, later.settings[family] ?? []),
  );
}

function areOtherItemsOfASeries(earlier: Claim, later: Claim): boolean {
  const laterItems = numberedItems(later);
  return [...numberedItems(earlier)].some(
    ([noun, number]) => laterItems.has(noun) && laterItems.get(noun) !== number,
  );
}

/** "Step 2" and "node-3" say which one; "port 8080" and a predicate's "Java 17" give a value. */
function numberedItems({ tokens, predicateAt }: Claim): Map<string, string> {
  const items = new Map<string, string>();
  tokens.forEach((token, at) => {
    const inSubject = at < predicateAt;
    const [, prefix, number] = /^(\D*[-_#])(\d+)$/.exec(token.text) ?? [];
    const noun = tokens[at - 1];
    if (prefix && number && (inSubject || prefix === "#")) items.set(prefix, number);
    else if (
      noun &&
      token.quantity?.dimension === "count" &&
      isNumberedNoun(noun, inSubject, tokens[at + 1])
    ) {
      items.set(noun.stem, token.text);
    }
  });
  return items;
}

function isNumberedNoun(noun: Token, inSubject: boolean, afterNumber: Token | undefined): boolean {
  if (inSubject) return noun.kind !== "grammar" && !MEASURES.has(noun.text);
  // In "builds run 4 workers" the number counts what follows it.
  return SERIES.has(noun.text) && !(afterNumber?.kind === "word" && afterNumber.text.endsWith("s"));
}

function areAboutOtherDates(earlier: Claim, later: Claim): boolean {
  const isOccasion = (claim: Claim): boolean =>
    claim.form === "event" ||
    claim.form === "fragment" ||
    claim.topic.some((token) => token.kind === "date");
  return isOccasion(earlier) && areDisjoint(datesIn(earlier), datesIn(later));
}

function datesIn(claim: Claim): string[] {
  return claim.content.filter((token) => token.kind === "date").map((token) => token.text);
}

function areDisjoint<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length > 0 && b.length > 0 && !a.some((member) => b.includes(member));
}
