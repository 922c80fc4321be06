import { likelihoodOf, linearScore, WEIGHTS, type Features, type Linear } from "./models.js";
import { UPDATE_THRESHOLDS } from "./scorer.js";
import { CHARACTERS_READ, missing, ratio, shared, wordingOf, type Wording } from "./wording.js";

/** From this likelihood that an update answers the question, it goes first. */
const CONFIDENT = 0.6;
/** An update that went first gives way to its own update from this likelihood of their link. */
const CHAINED = 0.4;
/** Two texts that share so many of their words are one statement, with some part changed. */
const TWIN = 0.6;
const SHORT_WORD = 4;
const SUREST = 0.99;
const MOST_NEWER = 3;
const LONGEST_CHAIN = 20;

export interface UpdateLink {
  earlierId: string;
  laterId: string;
  likelihood: number;
  /** See `isRestatement`. */
  restates?: boolean;
}

export interface Asked {
  question: string;
  /** What the question matched, best first. */
  matches: readonly { id: string; score: number }[];
  links: readonly UpdateLink[];
  /** The text of the first match, and of every memory that the links lead to. */
  contents: ReadonlyMap<string, string>;
}

/** The likeliest updates of a memory, and of those in turn. A chain is as likely as all its links. */
export function newerThan(id: string, links: readonly UpdateLink[]): string[] {
  const found = new Set([id]);
  let frontier = linksFrom(id, links);
  while (found.size <= MOST_NEWER) {
    const [next] = frontier.filter(({ laterId }) => !found.has(laterId)).toSorted(likeliestFirst);
    if (!next || next.likelihood < UPDATE_THRESHOLDS.linked) break;
    found.add(next.laterId);
    const onward = linksFrom(next.laterId, links);
    frontier = [
      ...frontier,
      ...onward.map((link) => ({ ...link, likelihood: link.likelihood * next.likelihood })),
    ];
  }
  return [...found].slice(1);
}

/**
 * Adds links to an update that went above a memory, from that memory's other likely updates that are
 * later still. If the wrong one was lifted, the right one is then in its `newer`.
 */
export function withRivalsOf(
  { earlierId, laterId }: Omit<UpdateLink, "likelihood">,
  links: readonly UpdateLink[],
  isLater: (id: string, thanId: string) => boolean,
): UpdateLink[] {
  const rivals = linksFrom(earlierId, links).filter((rival) => isLater(rival.laterId, laterId));
  return [...links, ...rivals.map((rival) => ({ ...rival, earlierId: laterId }))];
}

/** The updates that go above the first match, latest first. None, unless the scorer is confident. */
export function updatesToLift(asked: Asked, model: Linear = WEIGHTS.answers): string[] {
  const { question, matches, links, contents } = asked;
  const [first] = matches;
  // A document that matched may have done so by a part that the scorer hasn't read.
  if (!first || (contents.get(first.id)?.length ?? 0) > CHARACTERS_READ) return [];
  const [best] = answerFeatures(asked)
    // The same statement about another name is about another thing.
    .filter(({ features }) => !(features.nameLost && (features.twinThatDiffers ?? 0) >= TWIN ** 2))
    .map(({ link, features }) => ({
      ...link,
      likelihood: likelihoodOf(linearScore(model, features)),
    }))
    .toSorted(likeliestFirst);
  const chain = best && best.likelihood >= CONFIDENT ? [first.id, best.laterId] : [first.id];

  const textOf = (id: string): Wording => wordingOf(contents.get(id) ?? "");
  // Where the question can't tell two statements apart, nothing speaks for the earlier one.
  const restates = ({ earlierId, laterId, restates: twins = true }: UpdateLink): boolean =>
    twins && fitFeatures(wordingOf(question), textOf(earlierId), textOf(laterId)).restates === 1;
  for (let last = chain.at(-1) ?? first.id; chain.length <= LONGEST_CHAIN;) {
    const next = linksFrom(last, links)
      .filter(({ laterId }) => !chain.includes(laterId))
      .find((link) => (last !== first.id && link.likelihood >= CHAINED) || restates(link));
    if (!next) break;
    chain.push((last = next.laterId));
  }
  // Someone who looks up an identifier wants the memory that has it.
  const exact = question.trim().toLowerCase();
  const hasExact = (id: string): boolean =>
    contents.get(id)?.toLowerCase().includes(exact) ?? false;
  const isLookUp = !/\s/.test(exact) && hasExact(first.id);
  return chain
    .slice(1)
    .filter((id) => !isLookUp || hasExact(id))
    .toReversed();
}

/** Describes each likely update of the first match: how it fits the question, and its rivals. */
export function answerFeatures(asked: Asked): { link: UpdateLink; features: Features }[] {
  const { question, matches, links, contents } = asked;
  const [first, ...rest] = matches;
  if (!first) return [];
  const textOf = (id: string): Wording => wordingOf(contents.get(id) ?? "");

  return linksFrom(first.id, links).map((link) => {
    const own = rest.find(({ id }) => id === link.laterId);
    const runnerUp = rest.find((match) => match !== own);
    const features = {
      ...linkFeatures(link, links),
      ...fitFeatures(wordingOf(question), textOf(first.id), textOf(link.laterId)),
      score: Math.min(1, ratio(own?.score ?? 0, first.score)),
      runnerUp: Math.min(1, ratio(runnerUp?.score ?? 0, first.score)),
    };
    return { link, features };
  });
}

/** A memory seldom has two updates, unless one of those updates the other. */
function linkFeatures(link: UpdateLink, links: readonly UpdateLink[]): Features {
  const { earlierId, laterId } = link;
  const likelihood = Math.min(link.likelihood, SUREST);
  const joins = (each: UpdateLink, id: string): boolean =>
    each.earlierId === id || each.laterId === id;
  const others = links.filter((each) => each !== link);
  const rivals = others.filter((each) => each.earlierId === earlierId);
  const unchained = rivals.map((rival) => {
    const chain = others.find((each) => joins(each, rival.laterId) && joins(each, laterId));
    return { ...rival, likelihood: rival.likelihood * (1 - (chain?.likelihood ?? 0)) };
  });
  return {
    link: Math.log(likelihood / (1 - likelihood)),
    rivals: anyOf(rivals),
    unchainedRivals: anyOf(unchained),
  };
}

/** The likelihood that at least one of the links holds. */
function anyOf(links: readonly UpdateLink[]): number {
  return 1 - links.reduce((none, { likelihood }) => none * (1 - likelihood), 1);
}

function fitFeatures(question: Wording, old: Wording, fresh: Wording): Features {
  const matched = shared(question.terms, old.terms);
  const lost = missing(matched, fresh.terms);
  const newWords = new Set(fresh.words);
  const twin = wordsShared(old, fresh);
  // "Customs" and "customer" have one stem, so the words are compared too.
  const wordLost = missing(shared(question.words, new Set(old.words)), newWords).some(
    (word) => word.length > SHORT_WORD,
  );
  const differs = lost.length > 0 || wordLost;
  const replaced = missing(old.terms, fresh.terms).length > 0;
  return {
    oldFit: ratio(matched.length, question.terms.size),
    newFit: ratio(shared(question.terms, fresh.terms).length, question.terms.size),
    lost: ratio(lost.length, matched.length),
    // A rewording loses some of the question's words by chance. A twin that loses one has another subject.
    twinThatDiffers: differs ? twin ** 2 : 0,
    restates: +(!differs && replaced && twin >= TWIN),
    nameLost: +(missing(shared(question.names, new Set(old.words)), newWords).length > 0),
    numberLost: +(shared(lost, question.numbers).length > 0),
  };
}

/** Whether two texts are one statement about two subjects, of which the question names the first's. */
export function namesOnly(question: string, named: string, other: string): boolean {
  const [asked, one, twin] = [wordingOf(question), wordingOf(named), wordingOf(other)];
  const hasOwnWord = (text: Wording, than: Wording): boolean =>
    missing(shared(asked.terms, text.terms), than.terms).length > 0;
  const replaced = missing(twin.terms, one.terms).length > 0;
  return isRestatement(named, other) && replaced && hasOwnWord(one, twin) && !hasOwnWord(twin, one);
}

/** Whether two texts are one statement, with some part changed. */
export function isRestatement(one: string, other: string): boolean {
  return wordsShared(wordingOf(one), wordingOf(other)) >= TWIN;
}

function wordsShared({ words }: Wording, other: Wording): number {
  return ratio(
    shared(words, new Set(other.words)).length,
    Math.max(words.length, other.words.length),
  );
}

function linksFrom(id: string, links: readonly UpdateLink[]): UpdateLink[] {
  return links.filter(({ earlierId }) => earlierId === id).toSorted(likeliestFirst);
}

function likeliestFirst(a: UpdateLink, b: UpdateLink): number {
  return b.likelihood - a.likelihood;
}
