import { stemmer } from "stemmer";

export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export function stems(list: string): ReadonlySet<string> {
  return new Set([...words(list)].map((word) => stemmer(word)));
}

/**
 * Matches any of a comma-separated list of regular expressions in lower-case text: as whole words
 * where the script spaces its words, and anywhere where it doesn't.
 */
export function phrases(list: string): RegExp {
  const all = list.split(",").map((phrase) => phrase.trim());
  const spaced = all.filter((phrase) => !/\p{sc=Han}/u.test(phrase));
  const unspaced = all.filter((phrase) => /\p{sc=Han}/u.test(phrase));
  const wholeWords = String.raw`(?<![\wà-ÿ/-])(?:${spaced.join("|")})(?![\wà-ÿ/-])`;
  return new RegExp([wholeWords, ...unspaced].join("|"));
}
