const CLAUSE_END =
  /[,;:](?= )| (?=[-–—(]|(?:because|but|which|so that|while|when|if) )|[，；：、]/g;
const DANGLING = /(?: (?:a|an|and|as|at|by|for|from|in|is|of|on|or|that|the|to|with|[-–—&]))+$/;
const MIN_SHARE_KEPT = 0.5;

/** Cuts at the last clause that fits, or else a word, or else a whole character. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const room = text.slice(0, limit);
  const clauseEnd = [...room.matchAll(CLAUSE_END)].at(-1)?.index;
  const end =
    [clauseEnd, room.lastIndexOf(" ")].find((at = 0) => at >= limit * MIN_SHARE_KEPT) ??
    lastCharacterStart(text, limit);
  return `${room
    .slice(0, end)
    .replace(DANGLING, "")
    .replace(/[ ,;:]+$/, "")}…`;
}

function lastCharacterStart(text: string, limit: number): number {
  const characters = new Intl.Segmenter().segment(text.slice(0, limit + 1));
  return characters.containing(limit - 1)?.index ?? 0;
}
