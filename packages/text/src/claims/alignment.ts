import { diffArrays } from "diff";
import type { Claim } from "./claim.js";
import { sameToken, type Token } from "./tokens.js";
import { ARTICLES, FILLERS, NEGATIONS } from "./words/grammar.js";

/** One place where two sentences differ. */
export interface Edit {
  removed: Token[];
  added: Token[];
  /** The earlier claim's tokens before and after that place. */
  before: readonly Token[];
  after: readonly Token[];
  inSubject: boolean;
}

const MAX_CHANGED_TOKENS = 10;

/**
 * The edits that turn one claim into the other, ignoring articles, fillers and negation; or null if
 * they aren't the same sentence with parts swapped.
 */
export function align(earlier: Claim, later: Claim): Edit[] | null {
  const source = earlier.tokens.filter(isSignificant);
  const changes = diffArrays(source, later.tokens.filter(isSignificant), {
    comparator: sameToken,
    maxEditLength: MAX_CHANGED_TOKENS,
  });
  if (!changes) return null;

  const edits: Edit[] = [];
  const indexOf = (token: Token | undefined): number =>
    token ? earlier.tokens.indexOf(token) : -1;
  let position = 0;
  let open: Edit | undefined;
  for (const { added, removed, value } of changes) {
    if (!added && !removed) open = undefined;
    else {
      if (!open) {
        const at = position < source.length ? indexOf(source[position]) : earlier.tokens.length;
        const before = earlier.tokens.slice(0, at);
        open = { removed: [], added: [], before, after: [], inSubject: at < earlier.predicateAt };
        edits.push(open);
      }
      (added ? open.added : open.removed).push(...value);
      open.after = source.slice(position + (removed ? value.length : 0));
    }
    if (!added) position += value.length;
  }
  const kept = source.length - edits.reduce((sum, edit) => sum + edit.removed.length, 0);
  return kept >= 2 && kept * 2 >= source.length ? edits : null;
}

function isSignificant({ kind, text }: Token): boolean {
  if (kind === "punctuation") return false;
  return kind === "name" || !(ARTICLES.has(text) || FILLERS.has(text) || NEGATIONS.has(text));
}
