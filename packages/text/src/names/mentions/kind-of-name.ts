import { wordsOf } from "../../words/tokeniser.js";
import { entityKey } from "../entity-key.js";
import type { EntityKind } from "../entity-kinds.js";
import { BUSINESS_AREAS, COMPONENT_NOUNS, TEAM_NOUNS } from "../lexicon/nouns.js";
import { COMPANY_SUFFIXES, GIVEN_NAMES } from "../lexicon/people.js";
import { PLACE_NOUNS, PLACES } from "../lexicon/places.js";
import { TOOLS } from "../lexicon/tools.js";

const CLOUD_REGION =
  /^(?:us|eu|ap|sa|ca|af|me|europe|asia)-[a-z]*(?:east|west|north|south|central)/;
const FILE_OR_CONSTANT = /\/|\.[a-z]{1,5}$|^[A-Z\d]+_[A-Z\d_]+$|^(?:[a-z\d]+_){3}/;

export function nameParts(name: string): string[] {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  return wordsOf(spaced.replace(/['’-]/g, " "));
}

/** The kind that a name shows with no help from its sentence. */
export function kindOfName(name: string): EntityKind | undefined {
  const key = entityKey(name);
  const parts = nameParts(name);
  const first = parts[0] ?? "";
  const last = parts.findLast((part) => !/^v?\d+$/.test(part)) ?? "";
  if (TOOLS.has(key) || /^[a-z]+(?:ctl|-?cli)$/.test(name)) return "TOOL";
  if (PLACES.has(key) || CLOUD_REGION.test(name)) return "PLACE";
  if (FILE_OR_CONSTANT.test(name) || name.startsWith("#")) return "CONCEPT";
  if (TEAM_NOUNS.has(last) || TEAM_NOUNS.has(first) || last === "oncall") return "TEAM";
  if (COMPONENT_NOUNS.has(last)) return "SERVICE";
  if (parts.length > 1 && COMPANY_SUFFIXES.has(last)) return "CONCEPT";
  if (name.includes(" ") && (PLACE_NOUNS.has(last) || PLACE_NOUNS.has(first))) return "PLACE";
  if (GIVEN_NAMES.has(entityKey(first)) || name.startsWith("@")) return "PERSON";
  if (/^[a-z\d]+(?:-[a-z\d]+)+$/.test(name) && parts.some(isServicePart)) return "SERVICE";
  return undefined;
}

function isServicePart(part: string): boolean {
  return COMPONENT_NOUNS.has(part) || BUSINESS_AREAS.has(part) || TOOLS.has(part);
}
