import { createRequire } from "node:module";
import { englishWords } from "../english/dictionary.js";
import { GIVEN_NAMES, PRODUCTS, WORD_NAMES, WORKING_WORDS } from "./name-words.js";

/** `ambiguous` is a name that is also a word or a place; `unknown` is in no list. */
export type WordClass =
  "given" | "family" | "ambiguous" | "product" | "place" | "ordinary" | "unknown";

interface Compromise {
  model(): { one: { lexicon: Record<string, string | string[]> } };
}

const CLASS_BY_TAG: Record<string, WordClass> = {
  MaleName: "given",
  FemaleName: "given",
  FirstName: "given",
  LastName: "family",
  Person: "ambiguous",
  City: "place",
  Country: "place",
  Region: "place",
  Place: "place",
};

const require = createRequire(import.meta.url);
let lexicon: Map<string, WordClass> | undefined;

export function classify(word: string): WordClass {
  lexicon ??= loadLexicon();
  const key = word.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
  const isPlural = key.endsWith("s") && lexicon.get(key.slice(0, -1)) === "ordinary";
  return lexicon.get(key) ?? (isPlural ? "ordinary" : "unknown");
}

/**
 * Loaded on first use, to keep it out of the hub's start. Of compromise only the word list is
 * used: its tagger takes seconds for the longest memory.
 */
function loadLexicon(): Map<string, WordClass> {
  const classes = new Map<string, WordClass>();
  for (const word of englishWords("everyday")) classes.set(word, "ordinary");
  const tagged = (require("compromise/two") as Compromise).model().one.lexicon;
  for (const [word, tags] of Object.entries(tagged)) {
    classes.set(word, CLASS_BY_TAG[[tags].flat()[0] ?? ""] ?? "ordinary");
  }
  for (const word of WORKING_WORDS) classes.set(word, "ordinary");
  for (const word of GIVEN_NAMES) classes.set(word, "given");
  for (const word of WORD_NAMES) classes.set(word, "ambiguous");
  for (const word of PRODUCTS) classes.set(word, "product");
  return classes;
}
