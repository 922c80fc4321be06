import type { Actor } from "@memhub/client";
import { z } from "zod";
import { noSuchMemory } from "../calls/arguments.js";
import { record, records, tokenBudget } from "../calls/fields.js";
import { defineTool } from "../calls/tool.js";
import { fit, FRAME_TOKENS, ITEM_TOKENS, tokensIn, USUAL_BUDGET } from "../results/budget.js";
import { bylineOf, cardOf, DATA_NOTICE, unlessEmpty } from "../results/card.js";

const HISTORY_SHARE = 0.4;

const CHAIN = `query ($id: ID!) { memory(id: $id) { chainIds } }`;

const HISTORY = `query ($id: ID!, $links: Int, $revisions: Int) {
  memory(id: $id) {
    supersession { reason }
    revisions(first: $revisions) { revision content scope validFrom editor { name kind trust } }
    chain(first: $links) { id content status occurredAt author { name kind trust } }
  }
}`;

interface History {
  supersession: { reason: string } | null;
  revisions: {
    revision: number;
    content: string;
    scope: string;
    validFrom: string;
    editor: Actor;
  }[];
  chain: { id: string; content: string; status: string; occurredAt: string; author: Actor }[];
}

export const inspectMemory = defineTool({
  name: "inspect_memory",
  description:
    "Read one memory in full by id, with its history: edits, and what it replaced or was replaced by.",
  effect: "reads",
  input: { id: z.string(), tokenBudget },
  output: { memory: record, history: records.optional() },
  async run({ hub }, { id, tokenBudget: budget = 2 * USUAL_BUDGET }) {
    const [found, { memory: chain }] = await Promise.all([
      hub.memory({ id }),
      hub.request<{ memory: { chainIds: string[] } | null }>(CHAIN, { id }),
    ]);
    if (!found || !chain) throw noSuchMemory();

    const room = budget - FRAME_TOKENS;
    const most = Math.ceil((room * HISTORY_SHARE) / ITEM_TOKENS);
    const others = chain.chainIds.length - 1;
    // Each list also holds the memory as it is now, if that is among the newest.
    const links = most + Number(chain.chainIds.indexOf(found.id) <= most);
    const revisions = 1 + Math.max(0, most - others);
    const asked = { id, links, revisions };
    const { memory: past } = await hub.request<{ memory: History | null }>(HISTORY, asked);
    if (!past) throw noSuchMemory();

    const linked = past.chain
      .filter((each) => each.id !== found.id)
      .map(({ id, status, content, author, occurredAt }) => ({
        id,
        status,
        text: content,
        ...bylineOf(author, occurredAt),
      }));
    const edits = past.revisions
      .filter(({ revision }) => revision < found.revision)
      .map(({ revision, scope, content, editor, validFrom }) => ({
        revision,
        scope,
        text: content,
        ...bylineOf(editor, validFrom),
      }));
    const history = fit([...linked, ...edits], room * HISTORY_SHARE);
    const whole = {
      ...cardOf(found),
      type: found.type,
      revision: found.revision,
      fleet: found.fleet?.name,
      key: found.key ?? undefined,
      tags: unlessEmpty(found.tags),
      occurredAt: found.occurredAt,
      expiresAt: found.expiresAt ?? undefined,
      supersededBecause: past.supersession?.reason,
    };
    const [memory = whole] = fit([whole], room - tokensIn(history));
    return {
      notice: DATA_NOTICE,
      memory,
      history: unlessEmpty(history),
      omitted: others - linked.length + Math.max(0, found.revision - revisions) || undefined,
    };
  },
});
