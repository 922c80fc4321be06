import { CONFIDENCE, maskSecrets } from "@memhub/text";
import { uniq } from "es-toolkit";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { actingAs } from "../../kernel/callers.js";
import { findMember } from "../../kernel/directory.js";
import { endUserId, endUserOf, serving } from "../../kernel/end-users.js";
import { notFound } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { moment, optional, parse, text, timeZone } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";
import { assertRole } from "../../kernel/rights.js";
import { inAnswer } from "../../ledger/change.js";
import { withMeanings } from "../../search/earlier-texts.js";
import { embedAsked } from "../../search/embeddings.js";
import { findHits } from "../../search/hits.js";
import { findLeads, findMatches, type Matched } from "../../search/matches.js";
import type { Search } from "../../search/plan.js";
import { rerank, textsToRerank } from "../../search/rerank.js";
import type { RecallHit } from "../../search/succession.js";
import { tokenBudget, withinBudget } from "../../store/budget.js";
import { deliverAnswer, type DeliveredMemory } from "../../store/deliver.js";
import { memoryFilter } from "../../store/filter.js";
import { writeBrief, type Brief } from "./brief.js";
import { justMultilingual } from "./embed-backlog.js";

const RERANK_MS = { usual: 500, most: 5_000 };

const recallInput = z.object({
  query: text(LIMITS.question),
  limit: optional(z.int().min(1).max(LIMITS.hits)),
  tokenBudget,
  endUser: optional(endUserId),
  filter: optional(memoryFilter),
  includeSuperseded: optional(z.boolean()),
  asOf: optional(moment),
  newer: optional(z.boolean()),
  validAt: optional(moment),
  timeZone: optional(timeZone),
  rerank: optional(z.boolean()),
  rerankMs: optional(z.int().min(1).max(RERANK_MS.most)),
  brief: optional(z.boolean()),
  asAgent: optional(z.string()),
});
export type RecallInput = z.input<typeof recallInput>;

export interface Recall {
  receiptId: string;
  hits: RecallHit<DeliveredMemory>[];
  /** How many more hits there were, for which `tokenBudget` had no room. */
  omitted: number;
  /** No model for the question's language could serve, so only its words were matched. */
  keywordsOnly: boolean;
  confidence: number;
  weak: boolean;
  reranked: boolean;
  brief: Brief | null;
}

export async function recall(hub: Hub, by: Caller, input: RecallInput): Promise<Recall> {
  const asked = parse(recallInput, input);
  const caller = serving(by, asked.endUser ?? asked.filter?.endUser);
  const query = await maskSecrets(asked.query);
  const asker = asked.asAgent === undefined ? caller : await agentFor(hub, caller, asked.asAgent);
  const search = { ...asked, query };
  // No transaction waits for the embedder. What is shown is read, and permitted, in the second. That
  // one may wait for the first, which is ahead of it in the queue for a connection.
  const embedding = embedAsked(hub, caller.tenant.id, query).then(async (embedded) => {
    await justMultilingual(hub, caller.tenant.id);
    return embedded;
  });
  const leads = hub.db
    .inRoutine(caller.tenant.id, (tx) => findLeads(tx, asker, search))
    .then(async (found) => ({
      ...found,
      earlierTexts: await withMeanings(hub, found.earlierTexts, embedding),
    }));
  const question = await Promise.race([embedding, leads.then(() => embedding)]);
  // Only with `asOf` do the leads wait for the embedder too.
  if (asked.asOf) await leads;

  const whole = { ...search, question };
  const matched =
    (asked.rerank ?? asker.profile.rerank)
      ? await rerankedMatches(hub, asker, whole, leads, asked.rerankMs ?? RERANK_MS.usual)
      : null;

  const answer = await inAnswer(hub, caller, async (read) => {
    if (asker !== caller) read.record({ action: "agent.asked_as", targetId: asker.id });
    const matches = matched ?? findMatches(read.tx, asker, whole, leads);
    const { hits: found, confidence } = await findHits(read.tx, asker, whole, matches);
    const wanted =
      asked.newer !== false || asked.brief ? found : found.map((hit) => ({ ...hit, newer: [] }));
    const hits = withinBudget(wanted, asked.tokenBudget, (hit) => [hit.memory, ...hit.newer]);
    const omitted = found.length - hits.length;
    const receipt = { kind: "RECALL", question: query, asOf: asked.asOf } as const;
    return deliverAnswer(read, caller, receipt, (view) => ({
      answer: {
        omitted,
        confidence,
        weak: confidence < CONFIDENCE.weak,
        hits: hits.map((hit) => ({ ...hit, memory: view(hit.memory), newer: hit.newer.map(view) })),
      },
      shown: uniq([...hits.map(({ memory }) => memory), ...hits.flatMap((hit) => hit.newer)]),
    }));
  });
  const brief = asked.brief ? await writeBrief(hub, caller.tenant.id, query, answer.hits) : null;
  return {
    ...answer,
    keywordsOnly: question.keywordsOnly,
    reranked: Boolean(matched?.reranked),
    brief,
  };
}

async function rerankedMatches(
  hub: Hub,
  asker: Caller,
  search: Search,
  leads: ReturnType<typeof findLeads>,
  budgetMs: number,
): Promise<Matched> {
  const [matched, texts] = await hub.db.inRoutine(asker.tenant.id, async (tx) => {
    const found = await findMatches(tx, asker, search, leads);
    return [found, await textsToRerank(tx, asker, search, found)] as const;
  });
  return { ...matched, reranked: await rerank(hub, search.query, texts, budgetMs) };
}

/** An admin may ask with an agent's eyes. The receipt is the admin's: the agent was shown nothing. */
function agentFor(hub: Hub, admin: Caller, id: string): Promise<Caller> {
  assertRole(admin, "ADMIN");
  return hub.db.inTenant(admin.tenant.id, async (tx) => {
    if (!(await findMember(tx, "AGENT", { id }))) throw notFound("agent");
    return serving(await actingAs(tx, id), endUserOf(admin));
  });
}
