import { enrichLocally, maskPii, type PiiSpan } from "@memhub/text";
import type { Caller } from "../access/actors.js";
import { seesPersonalData } from "../access/rights.js";
import type { Memory, Setting, Version } from "../memories/memory.js";
import { isAmong, masked, maskedAgain } from "./personal-data.js";

export type Viewable = Version & Partial<Setting & Pick<Memory, "supplied">>;

/** A memory or a revision as this caller may see it. */
export function viewedBy<Shown extends Viewable>(caller: Caller, shown: Shown): Shown {
  return seesPersonalData(caller) || shown.pii.length === 0 ? shown : maskedView(shown);
}

/** Free text, such as a reason, as this caller may see it. */
export function textFor<Text extends string | null>(caller: Caller, text: Text): Text {
  return seesPersonalData(caller) ? text : masked(text);
}

function maskedView<Shown extends Viewable>(shown: Shown): Shown {
  const { metadata, key, project, thread, source, piiSpans } = shown;
  const content = maskPii(shown.content, piiSpans);
  const hidden = piiSpans.map(({ kind, start, end }) => ({
    kind,
    value: shown.content.slice(start, end),
  }));
  // An inferred title may end in half an address, which no rule would find: it is inferred anew.
  const inferred = enrichLocally(content, []);
  const given = [shown.title, metadata, key, project, thread, source] as const;
  const [title, maskedMetadata, ...labels] = maskedAgain(masked(given), hidden);
  return {
    ...shown,
    masked: true,
    content,
    piiSpans: markersOf(piiSpans),
    title: shown.supplied?.includes("title") ? title : inferred.title,
    summary: inferred.summary,
    tags: masked(shown.tags).filter((tag) => !tag.split(/[\s-]/).some((w) => isAmong(w, hidden))),
    metadata: maskedMetadata,
    key: labels[0],
    project: labels[1],
    thread: labels[2],
    source: labels[3],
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
