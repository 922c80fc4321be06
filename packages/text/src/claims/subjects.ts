import type { Edit } from "./alignment.js";
import type { Claim } from "./claim.js";
import { slotOf } from "./slots.js";
import { isContent, isName, type Token } from "./tokens.js";

/** The same sentence about another subject, attribute or case: "read timeout" for "connect timeout". */
export function changesTopic(edit: Edit, earlier: Claim, later: Claim): boolean {
  const gained = edit.added.filter((token) => isContent(token) && !earlier.stems.has(token.stem));
  const lost = edit.removed.filter((token) => isContent(token) && !later.stems.has(token.stem));
  if (!edit.inSubject) {
    const swapsWords = lost.length > 0 && gained.length > 0 && !lost[0]?.quantity;
    return swapsWords && !later.change && slotOf(edit, earlier) === "scope";
  }
  if (earlier.namesHolder || earlier.form !== later.form) return false;
  return gained.some((token) => later.topic.includes(token)) && (!later.change || lost.length > 0);
}

/** Whether a claim in other words is about what the earlier one is about. */
export function shareSubject(earlier: Claim, later: Claim): boolean {
  const isInLater = (token: Token): boolean => later.stems.has(token.stem);
  const handles = earlier.content.filter(isHandle);
  if (handles.some(isInLater))
    return later.change === "replacement" || !haveRivalSubjects(earlier, later);
  if (earlier.topic.some(isHandle) || (handles.length > 0 && later.topic.some(isHandle)))
    return false;

  const names = earlier.topic.filter(isName);
  if (names.length > 0) return names.some(isInLater) && !haveRivalSubjects(earlier, later);
  if (!later.change && hasOwnSubject(later, earlier)) return false;

  const topic = earlier.topic.length > 0 ? earlier.topic : earlier.content;
  const found = topic.filter(isInLater).length;
  return found > 0 && found * 2 >= topic.length;
}

export function haveRivalSubjects(earlier: Claim, later: Claim): boolean {
  return hasOwnSubject(earlier, later) && hasOwnSubject(later, earlier);
}

/** The subject names something that the other claim never mentions. */
function hasOwnSubject(claim: Claim, other: Claim): boolean {
  return claim.topic.some((token) => isName(token) && !other.stems.has(token.stem));
}

/** Services and repositories go by lower-case names, while capitalised ones are often values. */
function isHandle(token: Token): boolean {
  return token.kind === "name" && !token.capitalised && /^\p{L}/u.test(token.text);
}
