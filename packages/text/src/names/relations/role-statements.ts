import { type Mention, WEIGHT } from "../mentions/mention.js";
import { isAsserted } from "./assertion.js";
import { nounPhraseBefore, nounPhraseFrom } from "./noun-phrases.js";
import { JOB_TITLES, ROLES } from "./predicates.js";
import { type ParsedSentence, type Statement, statement } from "./statement.js";

const IS = /^(?:is|are|:)$/;
const JOINS_A_TEAM = /^(?:(?:is |are )?(?:on|in)|from|of|joined|\()(?: the| our)?$/;
const HAS_A_JOB = /^(?:is|,)(?: the| an?)?(?: \S+)? (\S+) (?:at|of)$/;
const MAX_LINK_WORDS = 5;

/** Statements made with a noun: "checkout's owner is Dana", "Dana from the storage team". */
export function roleStatements(sentence: ParsedSentence): Statement[] {
  return sentence.tokens.flatMap((_, at) => {
    const found = roleAt(sentence, at) ?? affiliationAt(sentence, at);
    return found !== undefined && isAsserted(sentence.tokens, at) ? [found] : [];
  });
}

function roleAt(sentence: ParsedSentence, at: number): Statement | undefined {
  const { tokens, mentionAt } = sentence;
  const role = ROLES.get(tokens[at]?.lower ?? "");
  if (role === undefined) return undefined;
  const next = /^(?:engineer|person)$/.test(tokens[at + 1]?.lower ?? "") ? at + 2 : at + 1;
  const follows = /^(?:of|for|at)$/.test(tokens[next]?.lower ?? "");
  const thing = follows
    ? nounPhraseFrom(sentence, next + 1)
    : (mentionAt[at - 1] ?? nounPhraseBefore(sentence, at));
  if (thing === undefined) return undefined;
  const verb = follows ? thing.to : next;
  if (!IS.test(tokens[verb]?.lower ?? "")) return undefined;
  const holder = nounPhraseFrom(sentence, verb + 1);
  if (holder === undefined || holder.weight <= WEIGHT.plainNoun) return undefined;
  return statement(thing, role.predicate, holder, role.holderIsSubject);
}

function affiliationAt({ tokens, mentionAt }: ParsedSentence, at: number): Statement | undefined {
  const person = mentionAt[at];
  if (person?.from !== at || !couldBePerson(person)) return undefined;
  const group = mentionAt.slice(person.to, person.to + MAX_LINK_WORDS + 1).find(Boolean);
  if (group === undefined) return undefined;
  const link = tokens
    .slice(person.to, group.from)
    .map(({ lower }) => lower)
    .join(" ");
  const hasJob = JOB_TITLES.test(HAS_A_JOB.exec(link)?.[1] ?? "");
  if (group.kind === "TEAM" && (hasJob || JOINS_A_TEAM.test(link))) {
    return statement(person, "member of", group, false);
  }
  return hasJob ? statement(person, "works at", group, false) : undefined;
}

function couldBePerson({ kind, name }: Mention): boolean {
  return kind === "PERSON" || (kind === undefined && /^\p{Lu}\p{Ll}+(?: |$)/u.test(name));
}
