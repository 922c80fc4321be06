import { entityKey } from "../names/entity-key.js";
import type { Outline } from "./outline.js";
import { TOPICS } from "./topics.js";

const MAX_TAGS = 5;
const MAX_TOPICS = 2;
// In a longer text, a topic that comes up once is only touched on.
const SHORT_TEXT_LENGTH = 400;
// Paths, constants, flags and long phrases are too particular to group memories by.
const TAG = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}+#-]{1,31}$/u;

export function chooseTags(outline: Outline, entityNames: readonly string[]): string[] {
  if (outline.isSmallTalk) return [];
  const topics = topicsOf(outline.opening);
  const names = entityNames.map(asTag).filter((tag) => TAG.test(tag));
  const tags = [...names.slice(0, MAX_TAGS - topics.length), ...topics];
  return [...new Map(tags.map((tag) => [entityKey(tag), tag])).values()];
}

function topicsOf(text: string): string[] {
  const needed = text.length > SHORT_TEXT_LENGTH ? 2 : 1;
  return [...TOPICS]
    .filter(([, cue]) => text.split(cue, needed + 1).length > needed)
    .map(([topic]) => topic)
    .slice(0, MAX_TOPICS);
}

function asTag(name: string): string {
  // Three humps make a phrase, `DiskFillingUp`; two make a brand, `GitHub`.
  const words = name.trim().split(/(?<=[a-z])(?=[A-Z])/);
  return words
    .join(words.length > 2 ? "-" : "")
    .toLowerCase()
    .replace(/^[#@]|\.(?=js$)/g, "")
    .replace(/\s+/g, "-");
}
