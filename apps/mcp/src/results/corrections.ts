import type { Correction } from "@memhub/client";
import { projectFor, type Call } from "../calls/call.js";
import { clip } from "./budget.js";
import { cardOf, type Card } from "./card.js";

const TEXT_LENGTH = 300;

export interface Notice {
  id: string;
  skill?: string | undefined;
  was: Correction["kind"];
  now?: Card | undefined;
}

/** The corrections for a result to carry. The hub gives a few at a time, and each session its own. */
export async function takeCorrections(call: Call): Promise<Notice[]> {
  if (call.viewer.actor.kind !== "AGENT") return [];
  const corrections = await call.hub.sessionCorrections({
    project: projectFor(call),
    endUser: call.endUser,
    known: [...call.told],
    unsure: call.newSession !== undefined,
  });
  return corrections.map(({ memoryId, skill, kind, replacement }) => ({
    id: memoryId,
    skill: skill ?? undefined,
    was: kind,
    now: replacement ? clip(cardOf(replacement), TEXT_LENGTH) : undefined,
  }));
}
