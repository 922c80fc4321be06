import { allOf, type SqlTx } from "@memhub/db";
import { periodsIn, type Period } from "@memhub/text";
import type { Caller } from "../kernel/actors.js";
import type { MemoryFilter } from "../store/filter.js";
import { comparable, sightOf } from "../store/sight.js";
import { ARM_DEPTH, asSeen } from "./arm.js";
import { cuesIn } from "./cues.js";
import type { QuestionVector } from "./embeddings.js";
import { aboveFloor, atLeast } from "./floor.js";
import { fuse, type Evidence } from "./fusion.js";
import { matchEntities } from "./graph-arm.js";
import { matchKeywords } from "./keyword-arm.js";
import { withLikelyUpdates } from "./likely-updates.js";
import { rank } from "./ranking.js";
import { bestOf, type RecallHit } from "./succession.js";
import { anchorsAmong, neighboursOf, withThreads } from "./threads.js";
import { INDEX_DEPTH, matchMeaning } from "./vector-arm.js";
import { viewOf } from "./view.js";

const DEFAULT_LIMIT = 10;

export interface Search {
  query: string;
  question: QuestionVector | null;
  limit?: number | undefined;
  filter?: MemoryFilter | undefined;
  includeSuperseded?: boolean | undefined;
  asOf?: Date | undefined;
}

/** What a question's words lead to, which can be found while it is embedded and searched by meaning. */
export interface Leads extends Pick<Evidence, "keywords" | "entities"> {
  periods: Period[];
}

export async function findLeads(
  tx: SqlTx,
  asker: Caller,
  { query, filter = {}, asOf }: Omit<Search, "question">,
): Promise<Leads> {
  const { profile, tenant } = asker;
  const sight = sightOf(asker);
  // A superseded memory's relations no longer hold, so the graph is walked without it.
  const current = viewOf(asker, filter, asOf);
  const [keywords, entities, periods] = await Promise.all([
    matchKeywords(
      tx,
      tenant.id,
      query,
      viewOf(asker, withSuperseded(filter), asOf).eligible,
      sight,
    ),
    matchEntities(tx, tenant.id, query, current.eligible, sight, profile.hops),
    periodsIn(query, asOf ?? new Date()),
  ]);
  return { keywords: asSeen(sight, keywords), entities: asSeen(sight, entities), periods };
}

/** The best answers among what the asker may read. Whoever shows them must deliver them. */
export async function findHits(
  tx: SqlTx,
  asker: Caller,
  search: Search,
  leads?: Promise<Leads>,
): Promise<RecallHit[]> {
  const { profile } = asker;
  const { query, question, asOf, filter = {}, limit = profile.limit ?? DEFAULT_LIMIT } = search;
  const view = viewOf(asker, withSuperseded(filter), asOf);
  const sight = sightOf(asker);
  const byMeaning = sight === "plain" ? view.eligible : allOf([view.eligible, comparable(sight)]);
  const [{ periods, ...byWords }, vectors] = await Promise.all([
    leads ?? findLeads(tx, asker, search),
    question ? matchMeaning(tx, question, byMeaning, ARM_DEPTH, Math.max(INDEX_DEPTH, limit)) : [],
  ]);
  const evidence: Evidence = { ...byWords, question, vectors };

  const now = asOf ?? new Date();
  const { keywordWeight, relevanceFloor } = profile;
  const matches = aboveFloor(fuse(evidence, keywordWeight), evidence, relevanceFloor);
  const cues = cuesIn(query, periods, matches);
  const neighbours = await neighboursOf(tx, anchorsAmong(matches, cues), view.eligible);
  const supported = atLeast(relevanceFloor ?? 0, withThreads(matches, asSeen(sight, neighbours)));
  const ranked = rank(supported, cues, now, profile);
  const shown = search.includeSuperseded || filter.statuses?.includes("SUPERSEDED");
  const superseded = wantsActive(filter) ? (shown ? "below" : "replaced") : "ranked";
  const hits = await bestOf(tx, asker, view, ranked, { limit, superseded, asOf });
  if (!wantsActive(filter)) return hits;
  const current = viewOf(asker, { ...filter, statuses: ["ACTIVE"] }, asOf);
  return withLikelyUpdates(tx, current, hits, { query, ranked, limit, asOf, lift: true });
}

function wantsActive({ statuses }: MemoryFilter): boolean {
  return !statuses?.length || statuses.includes("ACTIVE");
}

/** A superseded match leads to its active successor. */
function withSuperseded(filter: MemoryFilter): MemoryFilter {
  if (!wantsActive(filter)) return filter;
  return { ...filter, statuses: [...(filter.statuses ?? []), "ACTIVE", "SUPERSEDED"] };
}
