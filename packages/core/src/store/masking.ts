import { enrichLocally, findPii, maskPii, type PiiSpan } from "@memhub/text";
import { mapValues, pick } from "es-toolkit";
import {
  finderOfKnown,
  findPersonal,
  isPersonal,
  masked,
  maskedAgain,
  type Personal,
} from "../kernel/personal-data.js";
import { unmasked } from "../kernel/unmask.js";
import { draftOf, textsOf } from "./draft.js";
import { fieldsWith, type Fields } from "./fields.js";
import type { Memory, Version } from "./memory.js";

/** A memory, or a revision of one. */
export type Viewable = Version & Partial<Fields & Pick<Memory, "supplied">>;

const GIVEN_WORDS = fieldsWith({ given: ["optional"], words: ["prose", "label"] });

export function maskedView<Shown extends Viewable>(shown: Shown): Shown {
  const { piiSpans } = shown;
  const content = maskPii(shown.content, piiSpans);
  const hidden = hiddenIn(shown);
  // An inferred title may end in half an address, which no rule would find: it is inferred anew.
  const inferred = enrichLocally(content, []);
  const mask = <Value>(value: Value): Value => maskedAgain(masked(value), hidden);
  return {
    ...shown,
    ...mapValues(pick(shown, GIVEN_WORDS), mask),
    entities: mask(shown.entities),
    relations: mask(shown.relations),
    content,
    piiSpans: markersOf(piiSpans),
    title: shown.supplied?.includes("title") ? mask(shown.title) : inferred.title,
    summary: inferred.summary,
    tags: masked(shown.tags).filter(
      (tag) => !tag.split(/[\s-]/).some((w) => isPersonal(w, hidden)),
    ),
  };
}

export interface Comparison {
  before: string;
  after: string;
}

/**
 * Two masked contents, in which equal values share a number, as in `[EMAIL_1]`. The numbers only count
 * up through these two texts, so they say nothing of a value, and match nothing elsewhere.
 */
export function maskedComparison(before: Version, after: Version): Comparison {
  const numbers = new Map<string, number>();
  const mask = ({ content, piiSpans }: Version): string =>
    maskPii(content, piiSpans, (kind, value) => {
      if (!numbers.has(value)) numbers.set(value, numbers.size + 1);
      return `${kind}_${numbers.get(value)}`;
    });
  return { before: mask(before), after: mask(after) };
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

type Edit = {
  content?: string | undefined;
  title?: string | null | undefined;
  tags?: string[] | null | undefined;
  entities?: unknown;
  relations?: unknown;
  metadata?: unknown;
};

/** An edit by someone who was shown the memory masked, as they meant it. */
export function unmaskedEdit<Given extends Edit>(memory: Memory, edit: Given): Given {
  const elsewhere = findPersonal(textsOf(draftOf(memory)));
  const again = finderOfKnown(hiddenIn(memory));
  const spansIn = (text: string): PiiSpan[] => [...findPii(text), ...again(text)];
  const { tags } = edit;
  const shownTags = maskedView(memory).tags;
  const withheld = memory.supplied.includes("tags")
    ? memory.tags.filter((tag) => !shownTags.includes(masked(tag)))
    : [];
  return {
    ...edit,
    content: unmasked(edit.content, memory.content, {
      field: "content",
      elsewhere,
      spansIn: () => memory.piiSpans,
    }),
    title: unmasked(edit.title, memory.title, { field: "title", elsewhere, spansIn }),
    entities: unmasked(edit.entities, memory.entities, { field: "entities", elsewhere, spansIn }),
    relations: unmasked(edit.relations, memory.relations, {
      field: "relations",
      elsewhere,
      spansIn,
    }),
    metadata: unmasked(edit.metadata, memory.metadata, { field: "metadata", elsewhere, spansIn }),
    tags: tags && [...unmasked(tags, memory.tags, { field: "tags", elsewhere }), ...withheld],
  };
}

function hiddenIn({ content, piiSpans }: Version): Pick<Personal, "kind" | "value">[] {
  return piiSpans.map(({ kind, start, end }) => ({ kind, value: content.slice(start, end) }));
}
