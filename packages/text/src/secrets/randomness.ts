import { englishWords } from "../english/dictionary.js";

/** Only the head of a long value is judged, which bounds the work. */
const HEAD = 96;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const KEYBOARD = "abcdefghijklmnopqrstuvwxyz 01234567890 9876543210 qwertyuiop asdfghjkl zxcvbnm";
/** The parts of a name such as `db-eu1-tls` are too short to tell from random ones. */
const SHORTEST_JUDGED_PART = 4;

let trigrams: ReadonlySet<string> | undefined;

/**
 * Whether at least `least` of a value's letters and digits, and at least half of them, belong to no
 * word, year or run of keys.
 */
export function isRandom(value: string, least: number): boolean {
  const parts = value.slice(0, HEAD).split(/[-_./:]/);
  const pieces = parts.flatMap((part) => part.match(PIECE) ?? []);
  const unexplained = parts
    .filter((part) => part.length >= SHORTEST_JUDGED_PART)
    .flatMap((part) => part.match(PIECE) ?? [])
    .filter((piece) => !isExplained(piece.toLowerCase()))
    .join("");
  const all = pieces.join("");
  // In `a1b2c3d4`, the letters and the digits each make a run.
  if (isRunOfKeys(all.replace(/\d/g, "")) && isRunOfKeys(all.replace(/\D/g, ""))) return false;
  return /[a-z]/i.test(all) && unexplained.length >= Math.max(least, all.length / 2);
}

/** Such as `abc`, `123`, `qwerty` and `0000`. */
export function isRunOfKeys(piece: string): boolean {
  return piece.length >= 3 && (KEYBOARD.includes(piece.toLowerCase()) || /^(.)\1+$/.test(piece));
}

function isExplained(piece: string): boolean {
  if (isRunOfKeys(piece) || /^(?:19|20)\d\d(?:[01]\d[0-3]\d)?$/.test(piece)) return true;
  if (piece.length < 3 || /\d/.test(piece)) return false;
  return piece.length <= 4 ? englishWords("everyday").has(piece) : isPronounceable(piece);
}

/** Names, jargon and words run together are in no dictionary, but are spelled like its words. */
function isPronounceable(letters: string): boolean {
  const known = (trigrams ??= new Set([...englishWords("commonest")].flatMap(trigramsOf)));
  const all = trigramsOf(letters);
  return all.filter((trigram) => known.has(trigram)).length >= all.length / 2;
}

function trigramsOf(word: string): string[] {
  return Array.from({ length: Math.max(0, word.length - 2) }, (_, at) => word.slice(at, at + 3));
}
