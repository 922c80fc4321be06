import { parseClause, type Clause } from "./clause.js";
import { isContent, sameToken, tokenise, type Token } from "./tokens.js";
import { ROLES } from "./words/attributes.js";
import * as cues from "./words/cues.js";
import { COPULAS, PERSONAL_PRONOUNS, HEADINGS, NEGATIONS, POINTERS } from "./words/grammar.js";
import { SETTING_FAMILIES } from "./words/settings.js";
import { HOLDING_VERBS } from "./words/verbs.js";

export interface Claim extends Clause {
  tokens: readonly Token[];
  content: readonly Token[];
  stems: ReadonlySet<string>;
  /** The content words that say what the claim is about. */
  topic: readonly Token[];
  /** Names who holds a role, as "Mara owns the pricing page" does: the subject is then the value. */
  namesHolder: boolean;
  change: "replacement" | "novelty" | null;
  additive: boolean;
  negated: boolean;
  /** Says "I", "we" or "you", who may be someone else in another memory. */
  personal: boolean;
  sentenceCount: number;
  /** For each family of settings, which members the text names. */
  settings: readonly (readonly RegExp[])[];
}

/** Longer texts hold several claims, and one changed claim leaves the others true. */
const MAX_CLAIM_LENGTH = 400;
const HEADING = /^(\p{L}+): /u;
const SPEAKER =
  /^\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?: .*(?:!|\b(?:I|[Ww]e|[Yy]our?|[Mm]y|[Ii]t|[Tt]hat)\b)/u;
/** The "it" of "it is safe to" stands for nothing. */
const EMPTY_SUBJECT = /^it(?:'s)? (?:\S+ ){1,4}to /;

/** Reads a text as a claim; null for long texts, questions, hedges, plans, chat and log lines. */
export function parseClaim(content: string): Claim | null {
  if (content.length > MAX_CLAIM_LENGTH) return null;
  const written = content.normalize("NFKC").replace(/[‘’]/g, "'").replace(/\s+/g, " ").trim();
  if (written.length > MAX_CLAIM_LENGTH) return null;
  const text = withoutHeading(written);
  const prose = written.replace(/`[^`]*`|\w+:\/\/\S+/g, "_").toLowerCase();
  if (!isAssertion(text, prose)) return null;
  const tokens = tokenise(text);
  if (!tokens || (POINTERS.has(tokens[0]?.text ?? "") && !EMPTY_SUBJECT.test(prose))) return null;
  const { form, verb, predicateAt } = parseClause(tokens);
  const subject = tokens.slice(0, predicateAt);
  const predicate = tokens.slice(predicateAt);
  const namesHolder = form === "statement" && isHolding(predicate);
  return {
    form,
    verb,
    predicateAt,
    tokens,
    content: tokens.filter(isContent),
    stems: new Set(tokens.filter(isContent).map((token) => token.stem)),
    topic: (namesHolder || EMPTY_SUBJECT.test(prose) ? predicate.slice(1) : subject).filter(
      isContent,
    ),
    namesHolder,
    change: changeIn(prose),
    additive: cues.ADDITION.test(prose),
    negated: tokens.some((token) => NEGATIONS.has(token.text) || token.text === "without"),
    personal: subject.some((token) => PERSONAL_PRONOUNS.has(token.text)),
    sentenceCount: 1 + tokens.slice(0, -1).filter((token) => /^[.;。]$/.test(token.text)).length,
    settings: SETTING_FAMILIES.map((members) => members.filter((member) => member.test(prose))),
  };
}

export function missingFrom(claim: Claim, tokens: readonly Token[]): Token[] {
  return tokens.filter((token) => !claim.content.some((own) => sameToken(own, token)));
}

function withoutHeading(text: string): string {
  const [heading = "", word = ""] = HEADING.exec(text) ?? [];
  return HEADINGS.has(word.toLowerCase()) ? text.slice(heading.length) : text;
}

function isAssertion(text: string, prose: string): boolean {
  if (SPEAKER.test(text) || cues.LOG_LINE.test(text)) return false;
  const moods = [cues.QUESTION, cues.HEDGE, cues.PLAN, cues.CHAT, cues.HISTORY];
  return !moods.some((mood) => mood.test(prose));
}

function isHolding(predicate: readonly Token[]): boolean {
  const [verb, ...rest] = predicate;
  if (!verb) return false;
  if (!COPULAS.has(verb.text)) return HOLDING_VERBS.has(verb.stem);
  const complement = rest.slice(0, 4);
  const isUnique = !complement.some((token) => /^(?:an?|by|one)$/.test(token.text));
  return isUnique && complement.some((token) => ROLES.has(token.text));
}

function changeIn(prose: string): Claim["change"] {
  if (cues.REPLACEMENT.test(prose)) return "replacement";
  return cues.NOVELTY.test(prose) ? "novelty" : null;
}
