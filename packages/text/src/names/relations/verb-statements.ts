import { ADVERBS, AUXILIARIES, COPULAS, PREPOSITIONS } from "../lexicon/function-words.js";
import { type Mention, WEIGHT } from "../mentions/mention.js";
import { isAsserted } from "./assertion.js";
import { isAnd, listFrom, nounPhraseBefore } from "./noun-phrases.js";
import { type Phrase, phraseAt } from "./phrases.js";
import { LASTING_PREDICATES } from "./predicates.js";
import { type Argument, type ParsedSentence, type Statement, statement } from "./statement.js";

const BEFORE_A_ROLE = /^(?:an?|the|our|primary|secondary|main|current|new|tech|team)$/;
const MAX_VERB_GROUP = 5;

/** Statements made with a verb: "checkout depends on ledger-db, which is owned by storage". */
export function verbStatements(sentence: ParsedSentence): Statement[] {
  const statements: Statement[] = [];
  let previousSubjects: readonly Argument[] = [];
  for (let at = 1; at < sentence.tokens.length; at++) {
    const match = phraseAt(sentence.tokens, at);
    if (match === undefined || sentence.mentionAt[at] !== undefined) continue;
    const { phrase, end } = match;
    const start = startOfVerbGroup(sentence, at, phrase);
    if (start === undefined || !isAsserted(sentence.tokens, at)) continue;
    const subjects = subjectsBefore(sentence, start, previousSubjects);
    for (const object of listFrom(sentence, end)) {
      const trusted = subjects.filter((subject) => isTrusted(phrase, subject, object));
      statements.push(
        ...trusted.map((s) => statement(s, phrase.predicate, object, phrase.backward)),
      );
    }
    if (subjects.length > 0) previousSubjects = subjects;
    at = end - 1;
  }
  return statements;
}

/** Steps back over "is currently the"; undefined if the tense or form doesn't fit the phrase. */
function startOfVerbGroup(
  { tokens }: ParsedSentence,
  at: number,
  phrase: Phrase,
): number | undefined {
  let start = at;
  let hasCopula = false;
  let hasArticle = false;
  for (; at - start < MAX_VERB_GROUP; start--) {
    const lower = tokens[start - 1]?.lower ?? "";
    if (lower === "was" || lower === "were") {
      if (!LASTING_PREDICATES.has(phrase.predicate)) return undefined;
    } else if (lower === "i'm") {
      return start;
    } else if (COPULAS.has(lower)) {
      hasCopula = true;
    } else if (!hasCopula && BEFORE_A_ROLE.test(lower) && takesArticle(phrase)) {
      hasArticle = true;
    } else if (!AUXILIARIES.has(lower) && !ADVERBS.has(lower) && lower !== "both") {
      break;
    }
  }
  const isApposition = tokens[start - 1]?.text === ",";
  return (phrase.needsCopula || hasArticle) && !hasCopula && !isApposition ? undefined : start;
}

function takesArticle({ needsCopula, predicate }: Phrase): boolean {
  return needsCopula || predicate === "on call for";
}

function subjectsBefore(
  sentence: ParsedSentence,
  end: number,
  previous: readonly Argument[],
): readonly Argument[] {
  const { tokens, speaker, topic } = sentence;
  const word = tokens[end - 1]?.lower ?? "";
  if (word === "i" || word === "i'm") return speaker === undefined ? [] : [speaker];
  if (/^(?:it|he|she|they)$/.test(word)) {
    return previous.length > 0 ? previous : present(end === 1 ? topic : openingName(sentence));
  }
  if (word === "and" || word === "but") {
    return previous.length > 0 ? previous : present(openingName(sentence));
  }
  if (/^(?:which|who|that|\()$/.test(word)) {
    return present(nounPhraseBefore(sentence, tokens[end - 2]?.text === "," ? end - 2 : end - 1));
  }
  if (word === ",") {
    const isPassive =
      tokens[end + 1]?.lower === "by" || BEFORE_A_ROLE.test(tokens[end]?.lower ?? "");
    if (isPassive) return present(nounPhraseBefore(sentence, end - 1));
    return previous.length > 0 ? previous : present(openingName(sentence));
  }
  return listBefore(sentence, end);
}

function listBefore(sentence: ParsedSentence, end: number): Mention[] {
  const last = nounPhraseBefore(sentence, startOfAside(sentence, end));
  if (last === undefined) return [];
  // In "Priya from the storage team owns it", the noun next to the verb is not its subject.
  const before = sentence.tokens[last.from - 1]?.lower ?? "";
  if (PREPOSITIONS.has(before) && !/^(?:since|as|after|before)$/.test(before)) {
    return present(nounPhraseBefore(sentence, last.from - 1)).filter(
      ({ weight }) => weight > WEIGHT.plainNoun,
    );
  }
  const items = [last];
  for (let first = last; items.length < 4;) {
    const isJoined =
      items.length === 1
        ? isAnd(sentence, first.from - 1)
        : sentence.tokens[first.from - 1]?.text === ",";
    const item = isJoined ? nounPhraseBefore(sentence, first.from - 1) : undefined;
    if (item === undefined) break;
    items.unshift(item);
    first = item;
  }
  // In "A uses B and C uses D", B is already an object.
  const opening = sentence.tokens[(items[0]?.from ?? 0) - 1];
  return opening === undefined || opening.type === "mark" || opening.lower === "that"
    ? items
    : [last];
}

/** Steps back over "(v2)" or a version number between a subject and its verb. */
function startOfAside({ tokens }: ParsedSentence, end: number): number {
  if (/^v?\d/.test(tokens[end - 1]?.text ?? "")) return end - 1;
  if (tokens[end - 1]?.text !== ")") return end;
  const from = Math.max(0, end - 12);
  const opening = tokens.slice(from, end).findLastIndex(({ text }) => text === "(");
  return opening < 0 ? end : from + opening;
}

/** The name that a sentence starts with, which is usually its subject. */
export function openingName({ tokens, mentionAt }: ParsedSentence): Mention | undefined {
  const mention = mentionAt[/^(?:the|our)$/.test(tokens[0]?.lower ?? "") ? 1 : 0];
  return tokens[(mention?.to ?? 0) - 1]?.possessive === true ? undefined : mention;
}

function isTrusted({ namesNeeded }: Phrase, subject: Argument, object: Argument): boolean {
  return [subject, object].filter(({ weight }) => weight > WEIGHT.plainNoun).length >= namesNeeded;
}

function present<T>(value: T | undefined): T[] {
  return value === undefined ? [] : [value];
}
