import type { EntityKind } from "./entity-kinds.js";
import { EntityTally, type ExtractedEntity } from "./entity-tally.js";
import { BUSINESS_AREAS } from "./lexicon/nouns.js";
import { findMentions } from "./mentions/find-mentions.js";
import { type Mention, WEIGHT } from "./mentions/mention.js";
import { readSentences } from "./prose/sentences.js";
import { nameTokens } from "./prose/tokens.js";
import { isQuestion, isSupposed } from "./relations/assertion.js";
import { chineseStatements } from "./relations/chinese-statements.js";
import { PREDICATES } from "./relations/predicates.js";
import { roleStatements } from "./relations/role-statements.js";
import type { Argument, ParsedSentence, Statement } from "./relations/statement.js";
import { openingName, verbStatements } from "./relations/verb-statements.js";

export type { ExtractedEntity };

export interface ExtractedRelation {
  readonly subject: string;
  readonly predicate: string;
  readonly object: string;
}

export interface ExtractedGraph {
  readonly entities: ExtractedEntity[];
  readonly relations: ExtractedRelation[];
}

const MAX_ENTITIES = 24;
const MAX_RELATIONS = 24;
// Prose of the greatest length allowed has about 6,500 tokens; only dense symbols have more.
const MAX_TOKENS = 8000;
const MAX_SENTENCE_TOKENS = 400;
const MAX_STATEMENTS = 200;

/** The entities that a text names and the relations that it states, most salient first. */
export function extractGraph(text: string): ExtractedGraph {
  const tally = new EntityTally();
  const statements = readNames(text, tally);
  const stated = statements.flatMap((statement) => relate(statement, tally));
  const entities = tally.mostSalient(MAX_ENTITIES);
  return { entities, relations: relationsAmong(entities, stated) };
}

function readNames(text: string, tally: EntityTally): Statement[] {
  const statements: Statement[] = [];
  let topic: Argument | undefined;
  let budget = MAX_TOKENS;
  for (const [at, sentence] of readSentences(text).entries()) {
    if (budget <= 0) break;
    const tokens = nameTokens(sentence.text, Math.min(budget, MAX_SENTENCE_TOKENS));
    budget -= tokens.length;
    const speaker = speakerNamed(sentence.speaker);
    if (speaker !== undefined && sentence.opensLine) tally.add(speaker);
    const mentions = findMentions(sentence, tokens);
    const isTitle = at === 0 && sentence.role === "heading";
    for (const found of mentions.filter(({ weight }) => weight >= WEIGHT.acronym)) {
      tally.add(isTitle ? { ...found, weight: WEIGHT.titleOrSpeaker } : found);
    }
    const parsed = { text: sentence.text, tokens, mentionAt: byToken(mentions), speaker, topic };
    if (statements.length < MAX_STATEMENTS) statements.push(...statementsIn(parsed));
    topic = openingName(parsed);
  }
  return statements.slice(0, MAX_STATEMENTS);
}

function speakerNamed(name: string | undefined): Argument | undefined {
  return name === undefined ? undefined : { name, kind: "PERSON", weight: WEIGHT.titleOrSpeaker };
}

function byToken(mentions: readonly Mention[]): (Mention | undefined)[] {
  const covering: (Mention | undefined)[] = [];
  for (const mention of mentions) {
    for (let at = mention.from; at < mention.to; at++) covering[at] ??= mention;
  }
  return covering;
}

function statementsIn(sentence: ParsedSentence): Statement[] {
  if (isQuestion(sentence.text, sentence.tokens) || isSupposed(sentence.text)) return [];
  return sentence.tokens.some(({ type }) => type === "han")
    ? chineseStatements(sentence.text)
    : [...verbStatements(sentence), ...roleStatements(sentence)];
}

function relate(statement: Statement, tally: EntityTally): ExtractedRelation[] {
  const { predicate } = statement;
  const likely = PREDICATES.find(({ name }) => name === predicate);
  const add = (argument: Argument, kind: EntityKind | undefined): string | undefined =>
    tally.add(
      { ...(kind === "TEAM" ? asTeam(argument) : argument), weight: WEIGHT.certainName },
      fittingKind(argument, kind),
    );
  const subject = add(statement.subject, likely?.subject);
  const object = add(statement.object, likely?.object);
  if (subject === undefined || object === undefined || subject === object) return [];
  return [{ subject, predicate, object }];
}

/** "Owned by Storage" must meet "the storage team" in the graph. */
function asTeam(owner: Argument): Argument {
  const isArea = BUSINESS_AREAS.has(owner.name.toLowerCase());
  return isArea ? { ...owner, name: `${owner.name} team`, kind: "TEAM" } : owner;
}

/** Companies and people also use, own and depend on things, and their names are capitalised. */
function fittingKind({ name, weight }: Argument, kind?: EntityKind): EntityKind | undefined {
  if (kind === "SERVICE" && BUSINESS_AREAS.has(name.toLowerCase())) return kind;
  const isProperNoun = weight > WEIGHT.plainNoun && /^\p{Lu}\p{Ll}+(?: |$)/u.test(name);
  if (kind === "SERVICE" || kind === "TEAM") return isProperNoun ? undefined : kind;
  if (kind === "PERSON") return isProperNoun ? kind : undefined;
  return weight > WEIGHT.plainNoun ? kind : undefined;
}

function relationsAmong(
  entities: readonly ExtractedEntity[],
  stated: readonly ExtractedRelation[],
): ExtractedRelation[] {
  const ranks = new Map(entities.map(({ key }, rank) => [key, rank]));
  const rankOf = ({ subject, object }: ExtractedRelation): number =>
    (ranks.get(subject) ?? Infinity) + (ranks.get(object) ?? Infinity);
  const distinct = new Map(stated.map((relation) => [JSON.stringify(relation), relation]));
  return [...distinct.values()]
    .filter((relation) => Number.isFinite(rankOf(relation)))
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, MAX_RELATIONS);
}
