export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/**
 * Matches any of the comma-separated patterns as whole words, in any case. `\b` knows no accents,
 * and Chinese has no word edges, so only Latin letters are kept from touching a match.
 */
export function cues(patterns: string): RegExp {
  const alternatives = patterns.split(/,\s+/).map((pattern) => pattern.trim());
  const edge = "(?:(?<![a-zà-ÿ])|(?![a-zà-ÿ]))";
  return new RegExp(`${edge}(?:${alternatives.join("|")})${edge}`, "i");
}

/** A regular-expression group that matches any of the words. An underscore stands for a space. */
export function anyOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join("|").replaceAll("_", " ")})`;
}
