import { likelihoodOf, linearScore, WEIGHTS, type Features, type Linear } from "./models.js";
import { UPDATE_THRESHOLDS } from "./scorer.js";
import { missing, ratio, shared, wordingOf } from "./wording.js";

/** From this likelihood that an update answers the question, it goes first. */
const CONFIDENT = 0.65;
/** An update that went first gives way to its own update from this likelihood of their link. */
const CHAINED = 0.4;
const MOST_NEWER = 3;
const LONGEST_CHAIN = 20;

export interface UpdateLink {
  earlierId: string;
  laterId: string;
  likelihood: number;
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

/** The updates that go above the first match, latest first. None, unless the scorer is confident. */
export function updatesToLift(
  asked: Asked,
  model: Linear = WEIGHTS.answers,
  confident: number = CONFIDENT,
): string[] {
  const [best] = answerFeatures(asked)
    .map(({ link, features }) => ({
      ...link,
      likelihood: likelihoodOf(linearScore(model, features)),
    }))
    .toSorted(likeliestFirst);
  if (!best || best.likelihood < confident) return [];

  const chain = [best.earlierId, best.laterId];
  for (let last = best.laterId; chain.length < LONGEST_CHAIN;) {
    const [next] = linksFrom(last, asked.links);
    if (!next || next.likelihood < CHAINED || chain.includes(next.laterId)) break;
    chain.push((last = next.laterId));
  }
  return chain.slice(1).toReversed();
}

/** Describes each likely update of the first match by how it fits the question, beside that match. */
export function answerFeatures(asked: Asked): { link: UpdateLink; features: Features }[] {
  const { question, matches, links, contents } = asked;
  const [first] = matches;
  const rivals = first ? linksFrom(first.id, links) : [];
  if (!first || rivals.length === 0) return [];
  const wanted = wordingOf(question);
  const old = wordingOf(contents.get(first.id) ?? "");
  const matched = shared(wanted.terms, old.terms);
  const named = shared(wanted.names, new Set(old.words));

  return rivals.map((link) => {
    const fresh = wordingOf(contents.get(link.laterId) ?? "");
    const lost = missing(matched, fresh.terms);
    const place = matches.findIndex(({ id }) => id === link.laterId);
    const likelihood = Math.min(link.likelihood, 0.99);
    const others = rivals.filter((rival) => rival !== link);
    const between = (rival: UpdateLink): number =>
      Math.max(
        0,
        ...links
          .filter(
            ({ earlierId, laterId }) =>
              (earlierId === rival.laterId && laterId === link.laterId) ||
              (laterId === rival.laterId && earlierId === link.laterId),
          )
          .map((each) => each.likelihood),
      );
    const features = {
      link: Math.log(likelihood / (1 - likelihood)),
      rivals: others.reduce((sum, rival) => sum + rival.likelihood, 0),
      rivalsApart: others.reduce((sum, rival) => sum + rival.likelihood * (1 - between(rival)), 0),
      oldFit: ratio(matched.length, wanted.terms.size),
      newFit: ratio(shared(wanted.terms, fresh.terms).length, wanted.terms.size),
      lost: ratio(lost.length, matched.length),
      // Near 1 when the two differ in just what the question asks about, as siblings do.
      lostOfChanged: ratio(lost.length, missing(old.terms, fresh.terms).length),
      lostFromTwin:
        +(lost.length > 0) *
        ratio(
          shared(old.words, new Set(fresh.words)).length,
          Math.max(old.words.length, fresh.words.length),
        ) **
          2,
      nameLost: +(missing(named, new Set(fresh.words)).length > 0),
      numberLost: +(shared(lost, wanted.numbers).length > 0),
      score: ratio(matches[place]?.score ?? 0, first.score),
      nearness: place < 0 ? 0 : 1 / place,
      runnerUp: ratio(
        matches.find(({ id }) => id !== first.id && id !== link.laterId)?.score ?? 0,
        first.score,
      ),
    };
    return { link, features };
  });
}

function linksFrom(id: string, links: readonly UpdateLink[]): UpdateLink[] {
  return links.filter(({ earlierId }) => earlierId === id).toSorted(likeliestFirst);
}

function likeliestFirst(a: UpdateLink, b: UpdateLink): number {
  return b.likelihood - a.likelihood;
}
