import { stemmer } from "stemmer";
import type { Edit } from "./alignment.js";
import type { Claim } from "./claim.js";
import { isContent, type Token } from "./tokens.js";
import { ATTRIBUTES, ROLES } from "./words/attributes.js";
import { COPULAS, INDEFINITES, PREPOSITIONS } from "./words/grammar.js";
import { LIST_COMPLEMENTS, LIST_VERBS, SINGLE_VALUED } from "./words/verbs.js";

/**
 * What the edited place holds: one value at a time, one item of a list, the case that the claim is
 * limited to, or something that the wording doesn't tell.
 */
export type Slot = "single" | "list" | "scope" | "unknown";

const SINGLE_VALUED_STEMS = new Set(SINGLE_VALUED.map((phrase) => phrase.replace(/^\w+/, stemmer)));

export function slotOf(edit: Edit, claim: Claim): Slot {
  if (isScope(edit, claim)) return "scope";
  const [verb, link] = edit.before.filter((token) => token.text !== "the").slice(-2);
  if (SINGLE_VALUED_STEMS.has(`${verb?.stem} ${link?.text}`))
    return swapsNames(edit) ? "single" : "unknown";
  if (takesList(claim) || (INDEFINITES.has(link?.text ?? "") && COPULAS.has(verb?.text ?? "")))
    return "list";
  const isSingle = claim.form === "instruction" ? isTheCommand(edit) : isTheAttribute(edit, claim);
  return isSingle ? "single" : "unknown";
}

export function takesList({ verb, tokens, predicateAt }: Claim): boolean {
  if (!verb) return false;
  if (COPULAS.has(verb.text)) return LIST_COMPLEMENTS.has(tokens[predicateAt + 1]?.text ?? "");
  return LIST_VERBS.has(verb.stem) || verb.text === "can";
}

/** Adjectives outside the dictionary pass for names too, so a name must also look like one. */
export function swapsNames({ removed, added }: Edit): boolean {
  const looksLikeName = ({ kind, text, capitalised }: Token): boolean =>
    kind === "code" ||
    kind === "date" ||
    /[\d@/.]/.test(text) ||
    (capitalised && !/-\p{L}+$/u.test(text));
  return [removed, added].every(
    (part) => part.length <= 3 && part.every(isContent) && part.some(looksLikeName),
  );
}

/** "For Gold customers", or a place after the value has been given: "is 19% in Germany". */
function isScope({ before, removed }: Edit, claim: Claim): boolean {
  const predicate = before.slice(claim.predicateAt);
  const governor = predicate.findLast((token) => PREPOSITIONS.has(token.text))?.text ?? "";
  if (/^(?:for|during|per|para)$/.test(governor)) return true;
  return (
    /^(?:in|on|at|em|n[ao])$/.test(governor) &&
    removed[0]?.kind === "name" &&
    predicate.some((token) => token.quantity)
  );
}

/** "Roll back auth-service with `…`" names the way to do it. */
function isTheCommand({ before, removed, added, after }: Edit): boolean {
  return (
    [...removed, ...added].every((token) => token.kind === "code") &&
    after.length === 0 &&
    before.filter(isContent).length >= 2 &&
    /^(?:with|using|via|run|running|use)$/.test(before.at(-1)?.text ?? "")
  );
}

/** "The owner of X is Ana" has one answer; "Ana's friend is Bo" and "X is stateless" have many. */
function isTheAttribute(edit: Edit, { tokens, topic, predicateAt }: Claim): boolean {
  const link = edit.before.slice(predicateAt);
  if (!COPULAS.has(link[0]?.text ?? "") || link.some(isContent) || edit.after.length > 0)
    return false;
  if (!swapsNames(edit) || topic.length < 2) return false;
  const preposition = link.find((token) => PREPOSITIONS.has(token.text));
  if ([...edit.removed, ...edit.added].every((token) => token.kind === "date")) {
    return (
      tokens[0]?.text === "the" &&
      edit.removed[0]?.text.endsWith("day") === edit.added[0]?.text.endsWith("day")
    );
  }
  const subject = tokens.slice(0, predicateAt);
  return (
    !preposition && subject.some((token) => ATTRIBUTES.has(token.text) || ROLES.has(token.text))
  );
}
