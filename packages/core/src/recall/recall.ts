import { maskSecrets } from "@memhub/text";
import { z } from "zod";
import type { Caller } from "../access/actors.js";
import { actingAs } from "../access/authenticate.js";
import { assertRole } from "../access/rights.js";
import { inRead } from "../audit/change.js";
import { writeBrief, type Brief } from "../enrichment/brief.js";
import { notFound } from "../errors.js";
import type { Hub } from "../hub/hub.js";
import { findMember } from "../identity/actor-rows.js";
import { moment, optional, text } from "../input/fields.js";
import { parse } from "../input/parse.js";
import { LIMITS } from "../limits.js";
import { deliverAnswer } from "../memories/deliver.js";
import { memoryFilter } from "../memories/filter.js";
import { viewedBy } from "../privacy/masked-view.js";
import { embedQuestion } from "./embeddings.js";
import { findHits, findLeads, type RecallHit } from "./hits.js";

const recallInput = z.object({
  query: text(LIMITS.question),
  limit: optional(z.int().min(1).max(LIMITS.hits)),
  filter: optional(memoryFilter),
  includeSuperseded: optional(z.boolean()),
  asOf: optional(moment),
  brief: optional(z.boolean()),
  asAgent: optional(z.string()),
});
export type RecallInput = z.input<typeof recallInput>;

export interface Recall {
  receiptId: string;
  hits: RecallHit[];
  /** No embedding model could serve, so only the question's words were matched. */
  keywordsOnly: boolean;
  brief: Brief | null;
}

export async function recall(hub: Hub, caller: Caller, input: RecallInput): Promise<Recall> {
  const asked = parse(recallInput, input);
  const query = await maskSecrets(asked.query);
  const asker = asked.asAgent === undefined ? caller : await agentFor(hub, caller, asked.asAgent);
  const search = { ...asked, query };
  // No transaction waits for the embedder. What is shown is read, and permitted, in the second. That
  // one may wait for the first, which is ahead of it in the queue for a connection.
  const embedding = embedQuestion(hub, query);
  const leads = hub.db.inTenant(caller.tenant.id, (tx) => findLeads(tx, asker, search), "routine");
  const question = await Promise.race([embedding, leads.then(() => embedding)]);

  const answer = await inRead(
    hub,
    caller,
    async (read) => {
      if (asker !== caller) read.record({ action: "agent.asked_as", targetId: asker.id });
      const hits = await findHits(read.tx, asker, { ...search, question }, leads);
      const shown = hits.map(({ memory }) => memory);
      const receipt = { kind: "RECALL", question: query, asOf: asked.asOf } as const;
      return {
        receiptId: deliverAnswer(read, caller, receipt, shown),
        hits: hits.map((hit) => ({ ...hit, memory: viewedBy(caller, hit.memory) })),
      };
    },
    "routine",
  );
  const brief = asked.brief ? await writeBrief(hub, caller.tenant.id, query, answer.hits) : null;
  return { ...answer, keywordsOnly: question === null, brief };
}

/** An admin may ask with an agent's eyes. The receipt is the admin's: the agent was shown nothing. */
function agentFor(hub: Hub, admin: Caller, id: string): Promise<Caller> {
  assertRole(admin, "ADMIN");
  return hub.db.inTenant(admin.tenant.id, async (tx) => {
    if (!(await findMember(tx, "AGENT", { id }))) throw notFound("agent");
    return actingAs(tx, id);
  });
}
