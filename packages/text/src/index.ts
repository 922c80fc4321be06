export { invitesAnswer, isToolCall, substanceOf } from "./conversation/substance.js";
export { enrichLocally, isOwnPreference } from "./description/enrich-locally.js";
export { codeIn, purposeOf, readsAsProcedure } from "./lessons/procedure.js";
export { linksIn } from "./markdown.js";
export { entityKey, keyOfName, singularOf } from "./names/entity-key.js";
export { ENTITY_KINDS, kindOfName, type EntityKind } from "./names/entity-kinds.js";
export {
  extractGraph,
  MENTIONED_WITH,
  type ExtractedEntity,
  type ExtractedGraph,
} from "./names/extract-graph.js";
export { mentionedKeys } from "./names/mentioned-keys.js";
export { findPii, maskPii } from "./personal-data/find-pii.js";
export { PII_KINDS, type PiiKind, type PiiSpan } from "./personal-data/kinds.js";
export { newPseudonyms } from "./personal-data/pseudonyms.js";
export {
  askedTermsOf,
  askedWordsOf,
  slipsFrom,
  type AskedTerm,
  type AskedWord,
} from "./search/asked-terms.js";
export { languageOf, type Language } from "./words/language.js";
export { findRisks, findSteering, type Risk } from "./risks/find-risks.js";
export { fitOf, type Dated, type Period } from "./search/dates.js";
export { timeAskedIn, type TimeAsked } from "./search/time-asked.js";
export { headedPassagesOf, keywordsOf, type Keywords, type Written } from "./search/searchable.js";
export { fullTitleOf } from "./description/full-title.js";
export { termsOf } from "./search/terms.js";
export { unfinishedWordsOf } from "./search/unfinished.js";
export { ASSISTANT, otherSpeakerIn, turnOf, type Spoken, type Turn } from "./search/turn.js";
export { findSecrets, maskSecrets } from "./secrets/find-secrets.js";
export { areOpposites } from "./words/opposites.js";
export { makeSameClaim, wordingOf, type Wording } from "./words/same-claim.js";
export { stems } from "./words/stems.js";
export {
  isRestatement,
  namesOnly,
  newerThan,
  updatesToLift,
  withRivalsOf,
  type Asked,
  type UpdateLink,
} from "./updates/answers.js";
export { UPDATE_CANDIDATES } from "./updates/pairs.js";
export { UPDATE_THRESHOLDS, updateLikelihoods, type UpdateCandidate } from "./updates/scorer.js";

export {
  partsOf,
  RANKING_WEIGHTS,
  supportFor,
  type Measures,
  type RankingWeights,
  type Surroundings,
} from "./relevance/score.js";

export { CONFIDENCE, confidenceIn } from "./relevance/confidence.js";
