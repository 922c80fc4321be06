import type { RecallHit } from "@memhub/client";
import type { z } from "zod";
import { projectFor, type Session } from "../calls/call.js";
import { unlessEmpty } from "../results/card.js";
import { onWire, previewOf, type WireMemory } from "./memory.js";
import type { memoryType, statusFilter } from "./vocabulary.js";

export const USUAL_HITS = 5;
export const MOST_HITS = 20;

export interface Question {
  query: string;
  top_k: number;
  fleet_ids?: string[] | undefined;
  filter_agent_id?: string | undefined;
  memory_type_filter?: z.output<typeof memoryType>;
  status_filter?: z.output<typeof statusFilter>;
  valid_at?: string | undefined;
}

export interface Brief {
  query: string;
  summary: string;
  memory_count: number;
  memories: WireMemory[];
  recall_ms: number;
}

export async function search(session: Session, question: Question): Promise<WireMemory[]> {
  return (await ask(session, question, false)).found;
}

/** One recall gives both, so that it leaves one receipt. */
export async function searchAndBrief(
  session: Session,
  question: Question,
): Promise<{ found: WireMemory[]; brief: Brief }> {
  const began = performance.now();
  const { found, summary } = await ask(session, question, true);
  const memories = found.toSorted((a, b) => a.ts_valid_start.localeCompare(b.ts_valid_start));
  // The hub cites hits by their rank, and Caura lists them by date.
  const cited = (mark: string, rank: string): string => {
    const hit = found[Number(rank) - 1];
    return hit ? `[${memories.indexOf(hit) + 1}]` : mark;
  };
  const brief = {
    query: question.query,
    summary: summary.replaceAll(/\[(\d+)\]/g, cited),
    memory_count: memories.length,
    memories,
    recall_ms: Math.round(performance.now() - began),
  };
  return { found, brief };
}

async function ask(
  session: Session,
  question: Question,
  brief: boolean,
): Promise<{ found: WireMemory[]; summary: string }> {
  const { filter_agent_id: author, memory_type_filter: type } = question;
  const answer = await session.hub.recall({
    query: question.query,
    limit: question.top_k,
    validAt: question.valid_at,
    brief,
    filter: {
      fleets: question.fleet_ids,
      orOrg: true,
      project: projectFor(session),
      authors: author ? [author] : undefined,
      types: type && [type],
      statuses: question.status_filter,
    },
  });
  const found = answer.hits.map((hit) => ({
    ...onWire(session, hit.memory),
    similarity: similarityOf(hit),
    newer: unlessEmpty(hit.newer.map(previewOf)),
  }));
  const quoted = answer.hits.map(({ memory }, index) => `${memory.summary} [${index + 1}]`);
  return {
    found,
    summary: answer.brief?.text ?? (quoted.join("\n") || "Nothing related is stored."),
  };
}

/** Clients hold this against a threshold, and a score can't be compared between questions. */
function similarityOf({ explanation: { similarity, coverage } }: RecallHit): number {
  return Math.max(similarity ?? 0, coverage ?? 0);
}
