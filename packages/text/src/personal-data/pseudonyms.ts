import { findPii } from "./find-pii.js";

const PSEUDONYM = /\[[A-Z_]+_\d+\]/g;

/** Stands in for personal data on the way to a remote model, and puts it back in the reply. */
export interface Pseudonyms {
  hide(text: string): string;
  reveal(text: string): string;
}

export function newPseudonyms(): Pseudonyms {
  const byValue = new Map<string, string>();
  const byPseudonym = new Map<string, string>();
  return {
    hide(text) {
      let hidden = text;
      for (const { kind, start, end } of findPii(text).toReversed()) {
        const value = text.slice(start, end);
        const pseudonym = byValue.get(value) ?? `[${kind}_${byValue.size + 1}]`;
        byValue.set(value, pseudonym);
        byPseudonym.set(pseudonym, value);
        hidden = hidden.slice(0, start) + pseudonym + hidden.slice(end);
      }
      // A value that was recognised once is hidden also where it stands without its cue.
      for (const [value, pseudonym] of byValue) hidden = hidden.replaceAll(value, pseudonym);
      return hidden;
    },
    reveal: (text) => text.replace(PSEUDONYM, (found) => byPseudonym.get(found) ?? found),
  };
}
