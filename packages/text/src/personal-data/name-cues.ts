import { anyOf, type Surroundings } from "./spans.js";
import { STREET_TYPES } from "./street-words.js";

/** How firmly the surrounding words say that a person is meant. */
export type Cue = "certain" | "likely" | "possible" | "none" | "unlikely" | "against";

const TITLE = anyOf("mr mrs ms mx miss dr prof professor sir madam mme herr frau sr sra señora?");
const RELATION =
  anyOf(`wife husband partner spouse son daughter brother sister mother father mom mum
  dad friend colleague coworker boss neighbou?r cousin aunt uncle child kid baby guardian`);
const ROLE = anyOf(`customer client patient employee candidate contractor manager engineer developer
  lead director founder ceo cto cfo author writer assistant doctor nurse lawyer teacher student
  player singer caller reporter assignee reviewer owner contact attendee participant`);
const SPEECH = anyOf(`said says asked asks told replied wrote mentioned explained complained
  suggested agreed thinks believes prefers likes loves wants`);
const LIFE =
  anyOf(`lives lived was_born died married resigned retired left_the spent phoned emailed called
  works_(?:at|for|as) joined is_on_(?:leave|call|holiday|vacation) approved signed`);
const ADDRESSING = anyOf(`ask(?:ed)? tell told thank(?:s|ed)?,? hi hello hey dear ping(?:ed)? cc
  e-?mailed met said (?:spoke|speak|talk(?:ed)?|chat(?:ted)?)_(?:to|with) (?:meet(?:ing)?|follow(?:ed)?_up)_with
  (?:assigned|escalated?|handed)_to (?:written|directed|signed|approved|reviewed|authored)_by`);

const CERTAIN_BEFORE = new RegExp(
  String.raw`\b(?:${TITLE}\.? |(?:my|his|her|whose|first|last|full|maiden|family|given|${RELATION}'s|${ROLE}'s) name(?: is| was|:)? |surname(?: is|:)? |` +
    String.raw`(?:named|calls?) (?:him|her|me) |(?:meu nome é|me llamo|je m'appelle|ich heiße|mein name ist) )$`,
  "i",
);
const LIKELY_BEFORE = new RegExp(
  String.raw`\b(?:${RELATION},? |${ADDRESSING} |i'm |i am |attn:? |(?:hi|hello|hey),? this is |${ROLE}s: |(?:regards|sincerely|cheers),?\s{1,3})$`,
  "i",
);
const LIKELY_AFTER = new RegExp(
  String.raw`^(?: ${SPEECH}\b| ${LIFE}\b|'s (?:${RELATION}|birthday|phone|address|e-?mail)\b|,? (?:who|aged)\b|, (?:can|could|would|will) (?:you|I)\b| is an? (?:\w+ ){0,2}(?:person|man|woman)\b| ?[<(]\uFFFC)`,
  "i",
);
const POSSIBLE_BEFORE = new RegExp(
  String.raw`\b(?:${ROLE}(?: is|:|,)?|name:|by|with|contact|call|page|under) $`,
  "i",
);
const POSSIBLE_AFTER = /^(?:'s |, (?:the|our|an?) | from |\W{0,4}\uFFFC)/;

const UNLIKELY_BEFORE = /\b(?:the|an?|in|near) $/i;
const AGAINST_BEFORE = /\b(?:san|santa|saint|st\.|são|los|las|fort|lake|mount|hurricane) $/i;
const AGAINST_AFTER = new RegExp(
  String.raw`^,? (?:${STREET_TYPES}|${anyOf(`inc ltd llc llp plc gmbh corp corporation incorporated company co group
    holdings bank university college institute foundation hospital airport station hotel`)})\b`,
  "i",
);

export function cueFor({ before, after }: Surroundings): Cue {
  if (CERTAIN_BEFORE.test(before)) return "certain";
  if (AGAINST_BEFORE.test(before) || (AGAINST_AFTER.test(after) && /^,? \p{Lu}/u.test(after)))
    return "against";
  if (UNLIKELY_BEFORE.test(before) && !after.startsWith("'s ")) return "unlikely";
  if (LIKELY_BEFORE.test(before) || LIKELY_AFTER.test(after)) return "likely";
  // A letterhead, a signature and a line of dialogue all start with a name and little else.
  if (/(?:^|\n)[^\p{L}\d#]*$/u.test(before) && /^(?: *\r?\n|: )/.test(after)) return "possible";
  return POSSIBLE_BEFORE.test(before) || POSSIBLE_AFTER.test(after) ? "possible" : "none";
}
