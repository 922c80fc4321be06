import { compareClaims, extractGraph, findPii } from "@memhub/text";

/** Loads the word lists, which blocks for a moment, so that the first write doesn't have to. */
export function warmUp(): void {
  const sentence = "Memhub keeps parcelbot's notes for 30 days.";
  findPii(sentence);
  extractGraph(sentence);
  compareClaims(sentence, sentence.replace("30", "60"), null);
}
