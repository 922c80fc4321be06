import type { Features } from "./models.js";
import { missing, ratio, shared, type Wording } from "./wording.js";

/** How many of the nearest memories a write is compared with. The weights were learned with so many. */
export const UPDATE_CANDIDATES = 16;
/** How alike the default embedder finds two unrelated notes of one team. */
const UNRELATED_SIMILARITY = 0.2;
/** So many terms open or close a text. */
const EDGE = 3;
/** Counts stop here, so that a text longer than those learned from is no likelier for that. */
const MANY = 3;

export interface Neighbour {
  wording: Wording;
  similarity: number | null;
  /** It happened after the written memory, so it would be the update. */
  later: boolean;
}

type Rarity = (item: string) => number;

/**
 * Describes a written memory beside each of its neighbours, and how each stands out from the rest.
 * Authors and time gaps are left out: anyone may correct a fact, a second or a year later.
 */
export function pairFeatures(written: Wording, neighbours: readonly Neighbour[]): Features[] {
  const ofTerm = rarityAmong(neighbours.map(({ wording }) => wording.terms));
  const ofPiece = rarityAmong(neighbours.map(({ wording }) => wording.pieces));
  const pairs = neighbours.map(({ wording, similarity, later }): Features => {
    const [old, fresh] = later ? [written, wording] : [wording, written];
    const features = { ...overlap(old, fresh, ofTerm, ofPiece), ...contrast(old, fresh) };
    if (similarity === null) return features;
    return { ...features, similarity, closeness: similarity + (features.overlap ?? 0) };
  });

  for (const name of ["similarity", "closeness", "overlap", "sharedRarity", "oldPiecesKept"]) {
    const least = name === "similarity" || name === "closeness" ? UNRELATED_SIMILARITY : 0;
    const values = pairs.map((pair) => pair[name] ?? least);
    for (const [at, pair] of pairs.entries()) {
      const value = pair[name];
      if (value === undefined) continue;
      const others = values.toSpliced(at, 1).map((other) => Math.max(other, least));
      const excess = others.reduce((sum, other) => sum + other - least, 0);
      pair[`${name}OverBest`] = value - Math.max(least, ...others);
      pair[`${name}OverMean`] = value - least - excess / UPDATE_CANDIDATES;
    }
  }
  return pairs;
}

/** Counted among the neighbours, which costs no query and tells a subject from its siblings. */
function rarityAmong(sets: readonly ReadonlySet<string>[]): Rarity {
  const counts = new Map<string, number>();
  for (const set of sets) for (const item of set) counts.set(item, (counts.get(item) ?? 0) + 1);
  return (item) =>
    Math.log((Math.max(UPDATE_CANDIDATES, sets.length) + 1) / (counts.get(item) ?? 1));
}

function total(items: Iterable<string>, rarity: Rarity): number {
  let sum = 0;
  for (const item of items) sum += rarity(item);
  return sum;
}

function overlap(old: Wording, fresh: Wording, ofTerm: Rarity, ofPiece: Rarity): Features {
  const sharedRarity = total(shared(old.terms, fresh.terms), ofTerm);
  const oldKept = ratio(sharedRarity, total(old.terms, ofTerm));
  const newKnown = ratio(sharedRarity, total(fresh.terms, ofTerm));
  const meanRarity = (terms: string[]): number => ratio(total(terms, ofTerm), terms.length);
  const phrases = phrasesOf(old);
  return {
    sharedRarity,
    oldKept,
    newKnown,
    overlap: (oldKept + newKnown) / 2,
    oldPiecesKept: ratio(
      total(shared(old.pieces, fresh.pieces), ofPiece),
      total(old.pieces, ofPiece),
    ),
    oldPhrasesKept: ratio(shared(phrases, phrasesOf(fresh)).length, phrases.size),
    droppedRarity: meanRarity(missing(old.terms, fresh.terms)),
    addedRarity: meanRarity(missing(fresh.terms, old.terms)),
  };
}

function phrasesOf({ words }: Wording): Set<string> {
  return new Set(words.map((word, at) => `${words[at - 1] ?? ""} ${word}`));
}

/** Where the two differ. An update tends to keep the subject and change the value; a sibling doesn't. */
function contrast(old: Wording, fresh: Wording): Features {
  const [oldWords, newWords] = [new Set(old.words), new Set(fresh.words)];
  const few = ({ length }: string[]): number => Math.min(length, MANY);
  const shareIn = (terms: string[], other: Wording): number =>
    ratio(shared(terms, other.terms).length, terms.length);
  return {
    growth: ratio(fresh.sequence.length, old.sequence.length),
    sameOpening: sameStart(old.words, fresh.words),
    sameEnding: sameStart(old.words.toReversed(), fresh.words.toReversed()),
    oldFirstKept: shareIn(old.sequence.slice(0, 1), fresh),
    newFirstKnown: shareIn(fresh.sequence.slice(0, 1), old),
    oldHeadKept: shareIn(old.sequence.slice(0, EDGE), fresh),
    newHeadKnown: shareIn(fresh.sequence.slice(0, EDGE), old),
    oldTailKept: shareIn(old.sequence.slice(-EDGE), fresh),
    wordsDropped: few(missing(missing(old.terms, old.numbers), fresh.terms)),
    wordsAdded: few(missing(missing(fresh.terms, fresh.numbers), old.terms)),
    numbersKept: few(shared(old.numbers, fresh.numbers)),
    numbersDropped: few(missing(old.numbers, fresh.numbers)),
    numbersAdded: few(missing(fresh.numbers, old.numbers)),
    namesKept: few(shared(shared(new Set([...old.names, ...fresh.names]), oldWords), newWords)),
    namesDropped: few(missing(old.names, newWords)),
    namesAdded: few(missing(fresh.names, oldWords)),
  };
}

function sameStart(words: readonly string[], others: readonly string[]): number {
  const firstChange = words.findIndex((word, at) => word !== others[at]);
  return firstChange < 0 ? 1 : firstChange / words.length;
}
