import { anyOf } from "../words/lists.js";
import { isListed, isSurname } from "./lexicon.js";
import type { Surroundings } from "./spans.js";
import { STREET_TYPES } from "./street-words.js";

/** How much the surrounding words add to the evidence that a person is meant. */
export const CUE = {
  certain: 6,
  likely: 2,
  possible: 1,
  none: 0,
  unlikely: -2,
  against: -9,
} as const;

const TITLE = anyOf("mr mrs ms mx miss dr prof professor sir madam mme herr frau sr sra señora?");
const RELATION =
  anyOf(`wife husband partner spouse son daughter brother sister mother father mom mum
  dad parents? family (?:boy|girl)?friend colleague coworker boss neighbou?r cousin aunt uncle niece nephew
  grand(?:ma|pa|mother|father|son|daughter) child(?:ren)? kids? baby guardian`);
const ROLE = anyOf(`customer client patient employee candidate contractor manager engineer developer
  lead director founder ceo cto cfo author writer assistant doctor nurse lawyer teacher student
  player singer caller reporter assignee reviewer owner contact attendee participant speaker holder
  passenger guest applicant recipient sender beneficiary`);
/** What people do, and programs and companies seldom do. */
const DEED = anyOf(`said says asked asks told tells replied wrote mentioned explained complained
  suggested reckons agreed thinks thought believes prefers likes liked loves loved hates wants wanted feels felt
  knows knew remember(?:s|ed) forgot hopes promised insist(?:s|ed) admitted apologi[sz]ed spoke speaks?
  talk(?:s|ed) shouted laughed smiled cried sang sings eats? ate drinks? drank slept walk(?:s|ed) drove flew
  visited met lives lived grew_up born died married divorced graduated studied studies teaches taught
  resigned retired quit left_the spent bought paid phoned emailed called work(?:s|ed)_(?:at|for|as) joined
  approved signed volunteered attended (?:on|from)_(?:leave|call|holiday|vacation) sick ill pregnant late
  allergic \\d+_years_old`);
const HELPER = anyOf(
  "is was has had will doesn't didn't does never always also just often once still gets back",
);
const ADDRESSING =
  anyOf(`ask(?:ed)? tell told thank(?:s|ed|_you)?,? hi,? hello,? hey,? dear sorry,? welcome(?:_aboard|_back)?, bye,?
  good_(?:morning|afternoon|evening|night),? congrat(?:s|ulations)(?:,|_to)? ping(?:ed)? cc remind(?:ed)?
  invited? hired? interview(?:ed)? married e-?mailed met meet said says asks replied starring featuring
  (?:spoke|speak(?:ing)?|talk(?:ed|ing)?|chat(?:ted)?|said|married)_(?:to|with) heard_from (?:bumped|ran)_into loop(?:ed)?_in
  (?:meeting|follow(?:ed)?_up|lunch|dinner|interview|appointment)_with (?:assigned|escalated?|handed)_to
  (?:written|directed|signed|approved|reviewed|authored|presented|founded|sung|performed|composed)_by`);
/** What gets named after its inventor. */
const METHOD =
  anyOf(`algorithms? methods? simulations? tests? models? filters? distributions? theorems?
  laws? principle razor equations? formula transforms? distance coefficients? correlation index curves?
  charts? diagrams? trees? chains? process cod(?:e|es|ing) encoding cipher hash key_exchange protocol
  notation constant sampling search sort shuffle estimat(?:e|or) analysis effect paradox syndrome disease
  act prize award licen[cs]e`);

const CERTAIN_BEFORE = new RegExp(
  String.raw`\b(?:${TITLE}\.? |(?:my|his|her|whose|first|last|full|maiden|middle|family|given|${RELATION}'s|${ROLE}'s)[ _]?name(?: is| was|"?:|=)? ?"?|surname(?: is|:)? |` +
    String.raw`(?:named|calls?) (?:him|her|me) |(?:meu nome é|me llamo|je m'appelle|ich heiße|mein name ist) )$`,
  "i",
);
const LIKELY_BEFORE = new RegExp(
  String.raw`\b(?:${RELATION}(?: is|,)? |${ADDRESSING} |i'm |i am |attn:? |(?:hi|hello|hey),? this is |${ROLE}s?: |your name\? |` +
    String.raw`(?:regards|sincerely|cheers|wishes|yours|love),\s{1,3})$`,
  "i",
);
const LIKELY_AFTER = new RegExp(
  String.raw`^(?:(?: ${HELPER}){0,2} ${DEED}\b|'s (?:${RELATION}|birthday|phone|address|e-?mail|house|place|car|wedding|death)\b|,? (?:who|whose|aged)\b|` +
    String.raw`, (?:(?:can|could|would|will|do|did|are|have) (?:you|I)|please)\b| and (?:I|me|his|her)\b| is an? (?:\w+ ){0,2}(?:person|man|woman|boy|girl)\b| ?[<(]\uFFFC)`,
  "i",
);
const POSSIBLE_BEFORE = new RegExp(
  String.raw`\b(?:${ROLE}(?: is|:|,)? |name"?[:=]? ?"?|(?:by|with|contact|call|page|under|named|called|this is|according to) )$`,
  "i",
);
const POSSIBLE_AFTER =
  /^(?:'s |, (?:the|our|an?) |(?: is)? from |\W{0,4}\uFFFC|[^.!?\n]*\b(?:he|she|his|her|him)\b)/i;
const WORD_BEFORE = /([A-Za-z]+)(?: is|[:,])? $/;

const UNLIKELY_BEFORE = new RegExp(
  String.raw`\b${anyOf(`the an? in near at via uses? using install(?:ed|ing)? runs? running (?:based|built|hosted)_on
    (?:powered|made)_by work(?:s|ed|ing)?_for (?:moved|flew|travell?ed|returned|trip|flights?)_(?:here_)?(?:to|from)`)} $`,
  "i",
);
const UNLIKELY_AFTER = new RegExp(
  String.raw`^(?:(?:'s)? ${METHOD}\b| v?\d+\.\d| is an? (?:\w+ ){0,2}(?:company|agency|firm|library|tool|framework|city|town)\b)`,
  "i",
);
const AGAINST_BEFORE =
  /\b(?:san|santa|saint|st\.|são|los|las|fort|lake|mount|port|north|south|rue|rua|calle|avenida|hurricane) $/i;
const PLACE_OR_FIRM =
  anyOf(`${STREET_TYPES} inc ltd llc llp plc gmbh corp corporation incorporated company co group
  holdings bank university college institute foundation technologies orchestra hospital airport station hotel`);
const AGAINST_AFTER = new RegExp(String.raw`^,? ${PLACE_OR_FIRM}\b`, "i");
const AGAINST_LAST = new RegExp(`^${PLACE_OR_FIRM}$`, "i");

/** `last` is the last word of what may be a name. */
export function cueFor({ before, after }: Surroundings, last: string): number {
  if (CERTAIN_BEFORE.test(before)) return CUE.certain;
  if (AGAINST_BEFORE.test(before) || (AGAINST_AFTER.test(after) && /^,? \p{Lu}/u.test(after)))
    return CUE.against;
  if (AGAINST_LAST.test(last) && !isSurname(last)) return CUE.against;
  if (LIKELY_BEFORE.test(before)) return CUE.likely;
  if (UNLIKELY_BEFORE.test(before) && !after.startsWith("'s ")) return CUE.unlikely;
  if (LIKELY_AFTER.test(after)) return CUE.likely;
  if (UNLIKELY_AFTER.test(after)) return CUE.unlikely;
  // A letterhead, a signature and a line of dialogue all start with a name and little else.
  const headsALine = /(?:^|\n)[^\p{L}\d#]*$/u.test(before) && /^(?: *\r?\n|: )/.test(after);
  const isAddressed = /[a-z], $/.test(before) && /^[!?]/.test(after);
  const followsARole = isListed("role", WORD_BEFORE.exec(before)?.[1] ?? "");
  const isPossible =
    headsALine ||
    isAddressed ||
    followsARole ||
    POSSIBLE_BEFORE.test(before) ||
    POSSIBLE_AFTER.test(after);
  return isPossible ? CUE.possible : CUE.none;
}
