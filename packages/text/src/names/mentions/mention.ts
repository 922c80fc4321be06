import type { EntityKind } from "../entity-kinds.js";

/** A name in one sentence, covering its tokens `from` up to but not including `to`. */
export interface Mention {
  readonly name: string;
  /** Undefined when neither the name nor its context tells. */
  readonly kind: EntityKind | undefined;
  readonly from: number;
  readonly to: number;
  readonly weight: number;
}

/** How surely words are a name. Below `acronym`, they make an entity only as part of a relation. */
export const WEIGHT = {
  plainNoun: 0.5,
  possibleName: 0.75,
  acronym: 1,
  symbol: 2,
  properNoun: 2.5,
  certainName: 3,
  titleOrSpeaker: 4.5,
} as const;
