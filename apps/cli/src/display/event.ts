import type { Client } from "@memhub/client";
import { oneLine, kebabCase } from "../terminal.js";
import { authorOf } from "./memory.js";

type EventOf<Feed> = Feed extends () => AsyncIterable<infer Event> ? Event : never;
export type Watched = EventOf<Client["subscribe"][keyof Client["subscribe"]]>;

/** The hub's own words come first and a memory's last, so that a memory can't forge a column. */
export function describeEvent(event: Watched): string {
  return [event.at, ...columnsOf(event)].map(oneLine).join("  ");
}

function columnsOf(event: Watched): string[] {
  if ("review" in event) {
    const { id, kind, requester, memory } = event.review;
    return [event.action, id, kebabCase(kind), `from ${authorOf(requester)}`, memory?.title ?? ""];
  }
  if ("actor" in event) return [event.action, event.targetId ?? "-", `by ${authorOf(event.actor)}`];
  if ("kind" in event) {
    const { kind, memoryId, skill, replacement } = event;
    if (skill) return [kebabCase(kind), memoryId, `the skill ${skill}`];
    return [
      kebabCase(kind),
      memoryId,
      replacement ? `now ${replacement.id}: ${replacement.title}` : "no replacement",
    ];
  }
  const { action, memoryId, memory } = event;
  return [
    action,
    memoryId,
    ...(memory ? [`by ${authorOf(memory.author)}`, memory.title] : ["(out of view)"]),
  ];
}
