import { enrichLocally, maskPii, type PiiSpan } from "@memhub/text";
import { mapValues, pick } from "es-toolkit";
import { isPersonal, masked, maskedAgain } from "../kernel/personal-data.js";
import { fieldsWith, type Fields } from "./fields.js";
import type { Memory, Version } from "./memory.js";

/** A memory, or a revision of one. */
export type Viewable = Version & Partial<Fields & Pick<Memory, "supplied">>;

const GIVEN_WORDS = fieldsWith({ given: ["optional"], words: ["prose", "label"] });

export function maskedView<Shown extends Viewable>(shown: Shown): Shown {
  const { piiSpans } = shown;
  const content = maskPii(shown.content, piiSpans);
  const hidden = piiSpans.map(({ kind, start, end }) => ({
    kind,
    value: shown.content.slice(start, end),
  }));
  // An inferred title may end in half an address, which no rule would find: it is inferred anew.
  const inferred = enrichLocally(content, []);
  const mask = <Value>(value: Value): Value => maskedAgain(masked(value), hidden);
  return {
    ...shown,
    ...mapValues(pick(shown, GIVEN_WORDS), mask),
    content,
    piiSpans: markersOf(piiSpans),
    title: shown.supplied?.includes("title") ? mask(shown.title) : inferred.title,
    summary: inferred.summary,
    tags: masked(shown.tags).filter(
      (tag) => !tag.split(/[\s-]/).some((w) => isPersonal(w, hidden)),
    ),
  };
}

/** Where the markers stand once the spans are masked. */
function markersOf(spans: readonly PiiSpan[]): PiiSpan[] {
  let shift = 0;
  return spans.map(({ kind, start, end }) => {
    const marker = { kind, start: start + shift, end: start + shift + kind.length + 2 };
    shift = marker.end - end;
    return marker;
  });
}
