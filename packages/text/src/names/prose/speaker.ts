import { entityKey } from "../entity-key.js";
import { isOrdinaryWord } from "../lexicon/dictionary.js";
import { isFunctionWord, TIME_WORDS } from "../lexicon/function-words.js";
import { GIVEN_NAMES } from "../lexicon/people.js";
import { PLACES } from "../lexicon/places.js";
import { TOOLS } from "../lexicon/tools.js";
import { LINE_LABELS } from "../lexicon/line-labels.js";

const LABELLED_LINE = /^(\p{Lu}[\p{Ll}'’-]{1,20}(?: \p{Lu}[\p{Ll}'’-]{1,20})?): (?=\S)/u;
const CONVERSATIONAL = /\b(?:I|[Mm]y|me|[Yy]our?|Hey|Hi|Thanks|Wow|Yeah)\b|[!?](?: |$)/;

/** The name in "Dana: hello", but not the label in "Note: hello" or "Redis: port 6379". */
export function speakerOf(line: string): string | undefined {
  const label = LABELLED_LINE.exec(line)?.[1];
  if (label === undefined) return undefined;
  const words = label.toLowerCase().split(" ");
  const key = entityKey(label);
  if (GIVEN_NAMES.has(entityKey(words[0] ?? ""))) return label;
  if (words.some((word) => LINE_LABELS.has(word) || TIME_WORDS.has(word))) return undefined;
  if (words.some(isFunctionWord) || TOOLS.has(key) || PLACES.has(key)) return undefined;
  if (!words.some(isOrdinaryWord)) return label;
  // Mark, Grace and Will are ordinary words, so only the way they talk shows them to be people.
  return words.length === 1 && key.length <= 6 && CONVERSATIONAL.test(line) ? label : undefined;
}
