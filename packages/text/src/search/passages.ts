/**
 * In UTF-8 bytes, which follow a tokenizer's count across scripts better than characters do. The
 * default model reads 256 tokens, and this leaves room for a title.
 */
const PASSAGE_BYTES = 720;

/** Where to cut a text that is too long, from the best place to the last resort. */
const BREAKS: readonly RegExp[] = [/(?<=\n|[.!?] |[。！？])/u, /(?<=[\s，、；])/u, /(?:)/u];

/** Cuts a text into pieces that the embedder reads whole, so that any part of it can be found. */
export function passagesOf(text: string): string[] {
  const passages: string[] = [];
  let passage = "";
  let size = 0;
  for (const piece of piecesOf(text, 0)) {
    const bytes = Buffer.byteLength(piece);
    if (size + bytes > PASSAGE_BYTES) {
      passages.push(passage);
      [passage, size] = ["", 0];
    }
    passage += piece;
    size += bytes;
  }
  return [...passages, passage].map((each) => each.trim()).filter(Boolean);
}

function piecesOf(text: string, level: number): string[] {
  const at = BREAKS[level];
  if (!at || Buffer.byteLength(text) <= PASSAGE_BYTES) return [text];
  return text.split(at).flatMap((piece) => piecesOf(piece, level + 1));
}
