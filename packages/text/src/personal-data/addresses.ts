import { anyOf } from "../words/lists.js";
import {
  BREAK,
  DWELLING,
  HOUSE,
  HOUSES,
  NAME,
  NUMBER,
  POSTCODE,
  PROPER,
  UNIT,
  WORD,
} from "./address-parts.js";
import type { Span } from "./kinds.js";
import { classify } from "./lexicon.js";
import { findSpans, LETTERS, type Surroundings, union } from "./spans.js";
import {
  COMPOUND_STREET_TYPES,
  LEADING_STREET_TYPES,
  LOOSE_STREET_TYPES,
  PARTICLES,
  STREET_TYPES,
  TRAILING_STREET_TYPES,
} from "./street-words.js";

interface Layout {
  source: string;
  ignoresCase?: true;
  accepts?: (value: string, surroundings: Surroundings) => boolean;
}

const RESIDING = anyOf(
  "lives? lived living resides? located situated moved stay(?:s|ing)? office house home",
);
const SENDING = anyOf(
  "meet ship(?:ped)? deliver(?:ed|y)? sen[dt] mail(?:ed)? return(?:ed)? drops? pick",
);
const ADDRESS_CUE = new RegExp(
  String.raw`\b(?:address(?:es)?\b[^\d.]{0,24}|${RESIDING}(?: is)? (?:at|on|in|to) |` +
    String.raw`${SENDING}\b[^\d.]{0,20}\b(?:at|to|outside):?\s|(?:directions|taxi|drive|head|come) to |mov(?:es?|ed|ing) into |(?:endereço|dirección|adresse|anschrift)\D{0,8})$`,
  "i",
);
const FUNCTION_WORD =
  /\b(?:the|an?|of|to|on|in|at|by|for|from|and|or|is|are|was|per|down|up|across|this|that|my|our)\b/;
const YEAR = /\b(?:19|20)\d\d\b/;
const AT_A_PLACE = /\b(?:at|outside|opposite|(?:flat|house|shop|place|home|building)(?:,| on)) $/;
/** Slavic streets have no word for their type, but are adjectives. */
const FOREIGN_STREET = /^\p{Lu}\p{Ll}{2,}(?:[sšcč]k[aáeéo]|ov[aá]|eva|ého|iego),? \d/u;
const MEASURE = /^ (?:second|minute|hour|day|week|month|year|time)s?\b/;

const ENGLISH_STREET = String.raw`(?:${UNIT},? )?${HOUSES}(?:(?:${WORD}|[NSEW]\.|St\.|\d{1,3}(?:st|nd|rd|th)) ){1,3}`;
const ROMANCE_STREET = `${LEADING_STREET_TYPES} (?:${PARTICLES} ){0,2}(?:[dl]')?`;
const NUMBERED = `(?:(?:${HOUSES})?${NAME},? ${HOUSE}|${HOUSES}${NAME})`;

const PART = String.raw`(?:, ?|,? ?\r?\n ?)`;
const REGION = "(?:[A-Z]{2,3},? )";
// A number that could be a year is a postcode only after a region's code.
const TOWN_AND_POSTCODE =
  String.raw`(?:(?:${NAME}${PART})?(?!(?:19|20)\d\d\b(?! ?[A-Z]{2}\b))${POSTCODE}[,\s]{1,2}${PROPER}|` +
  String.raw`(?:St\. )?${NAME}(?:${PART}|[ -])(?:${REGION}|(?!\d{4}\b))${POSTCODE})`;
const MONTH =
  /\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)(?:r?uary|ch|il|e|y|ust|[eo]?m?ber)?\b/;

/** The part of an address that gives it away. What follows it is read by `REST`. */
const LAYOUTS: Layout[] = [
  // 221B Baker Street
  { source: ENGLISH_STREET + STREET_TYPES, ignoresCase: true, accepts: isStreet },
  // 12 Harbour View, where the last word has other meanings too
  {
    source: `${ENGLISH_STREET}${LOOSE_STREET_TYPES}s?`,
    ignoresCase: true,
    accepts: (value, near) =>
      !FUNCTION_WORD.test(value) &&
      (/ \p{Ll}/u.test(value) ? isAnnounced(near) : isPlaced(near) || hasUnusualWord(value)),
  },
  // Rua Augusta, 1500
  {
    source: String.raw`(?:${HOUSES})?${ROMANCE_STREET}(?:\p{Lu}\p{L}{0,3}\. ){0,2}${NAME}${NUMBER}`,
  },
  // 8 rue de la Paix
  {
    source: `${HOUSES}(?:bis )?${anyOf("rue r[uú]a avenue boulevard camino chemin impasse quai allée place(?=_d[eu])")}(?: ${PARTICLES}){0,2} ${WORD}(?: ${HOUSE})?`,
    ignoresCase: true,
  },
  // Hauptstraße 5
  {
    source: `(?:${HOUSES})?(?:${PROPER} )?${WORD}${COMPOUND_STREET_TYPES} ${HOUSE}`,
    accepts: isCompoundStreet,
  },
  // Berliner Straße 5, Váci utca 5
  {
    source: `(?:${HOUSES})?${PROPER}(?: ${WORD})?[ -]${TRAILING_STREET_TYPES}${NUMBER}`,
    accepts: (value, near) => hasUnusualWord(value) || isPlaced(near),
  },
  {
    source: String.raw`${anyOf(String.raw`p\.?_?o\.?_box post_?box postfach postbus caixa_postal apartado`)} \d{1,6}`,
    ignoresCase: true,
  },
  // United States military mail
  {
    source: String.raw`(?:(?:psc|unit|cmr) \d{1,5},? box \d{1,5}|us(?:s|ns|nv|cgc) ${WORD})[\s,]{1,3}[adf]po a[aep] \d{5}`,
    ignoresCase: true,
  },
  // Any street at all, given a flat in it or wording that announces an address
  { source: String.raw`${NUMBERED}\.?${BREAK}${DWELLING}` },
  {
    source: String.raw`${HOUSES}(?:${WORD}\.? ){1,5}(?:${HOUSE}\.?)?[\s,]{0,4}${DWELLING}`,
    accepts: (value) => !FUNCTION_WORD.test(value) && !/test/i.test(value),
  },
  { source: NUMBERED, accepts: isUntypedStreet },
  {
    source: `${UNIT}, ${NAME}`,
    accepts: (value, near) =>
      value.split(" ").length > 3 && isPlaced(near) && hasUnusualWord(value),
  },
  // Any street at all, given a postcode and a town: "Grič 2a, 43940 Zadar", "12 Elm Rest, Troy, NY 12180"
  {
    source: `(?:${NAME}(?: ${WORD})?${NUMBER}|${HOUSES}${NAME}|${UNIT}${PART}${NAME})(?=${PART}${TOWN_AND_POSTCODE})`,
    accepts: (value, { after }) =>
      !MONTH.test(value) && hasUnusualWord(value + (after.split(/[.;]/)[0] ?? "")),
  },
  {
    source: String.raw`corner of (?:${NUMBERED}|${NAME})\.? (?:and|&) (?:${HOUSES})?${NAME}`,
    accepts: (value) => new RegExp(String.raw`\d|\b${STREET_TYPES}\b`, "i").test(value),
  },
];

const RULES = LAYOUTS.map(({ source, ignoresCase, accepts }) => ({
  accepts,
  pattern: new RegExp(
    String.raw`(?<![${LETTERS}\d_#$]|\w[.:/-])(?:${source})(?![${LETTERS}\d])`,
    ignoresCase ? "giu" : "gu",
  ),
}));

// A capitalised word followed by a colon labels the next field of a form.
const LOCALITY = String.raw`(?!I\b)${NAME}(?![:-])`;
const REST = new RegExp(
  String.raw`(?:\.?${BREAK}${UNIT}|(?:\.?,${BREAK}?|${BREAK})(?:${POSTCODE}|${LOCALITY})){0,7}`,
  "uy",
);

export function findAddresses(text: string): Span[] {
  if (!/\d|corner of/.test(text)) return [];
  const streets = RULES.flatMap(({ pattern, accepts }) => findSpans(text, pattern, accepts));
  return union(streets).map(({ start, end }) => {
    REST.lastIndex = end;
    return { start, end: end + (REST.exec(text)?.[0].length ?? 0) };
  });
}

/** "5 minutes down the road" has the shape of an address too. */
function isStreet(value: string, near: Surroundings): boolean {
  const isNamed = /\p{Lu}|\d(?:st|nd|rd|th)/u.test(value) || hasUnusualWord(value);
  return !FUNCTION_WORD.test(value) && (isNamed || isPlaced(near));
}

/** So has "monitoring 5", which ends like "Ostring 5". */
function isCompoundStreet(value: string): boolean {
  const street = /(\S+) \S+$/.exec(value)?.[1] ?? "";
  return (
    hasUnusualWord(street) &&
    (/^\p{Lu}/u.test(street) || !/(?:ring|pad) /.test(value)) &&
    !/\p{Ll}\p{Lu}/u.test(street)
  );
}

/** So has "moved to Ubuntu 24". */
function isUntypedStreet(value: string, near: Surroundings): boolean {
  const hasTwoNumbers = /^\d.* \d/.test(value);
  const isStreetLike =
    isAnnounced(near) ||
    /^\.? (?:St|[Ss]treet)\b/.test(near.after) ||
    (hasTwoNumbers && isPlaced(near)) ||
    (!YEAR.test(value) && (AT_A_PLACE.test(near.before) || FOREIGN_STREET.test(value)));
  return (
    isStreetLike &&
    hasUnusualWord(value) &&
    !/\b[A-Z]{2,}\b/.test(value) &&
    !MEASURE.test(near.after)
  );
}

function isAnnounced({ before }: Surroundings): boolean {
  return ADDRESS_CUE.test(before);
}

function isPlaced(near: Surroundings): boolean {
  const isBeforeATown = /^(?:,|\r?\n) ?(?:\p{Lu}|\d{4})/u.test(near.after);
  return (
    isAnnounced(near) ||
    isBeforeATown ||
    /\b(?:at|to|is|on|outside|opposite|near|behind) $/.test(near.before)
  );
}

function hasUnusualWord(value: string): boolean {
  const words = value.match(/\p{L}{3,}/gu) ?? [];
  return words.some((word) => !["ordinary", "product", "ambiguous"].includes(classify(word)));
}
