import { z } from "zod";
import { projectFor } from "../calls/call.js";
import { flag, limit, moment, records, text, texts, tokenBudget } from "../calls/fields.js";
import { defineTool } from "../calls/tool.js";
import { fit, FRAME_TOKENS, USUAL_BUDGET } from "../results/budget.js";
import { cardOf, DATA_NOTICE } from "../results/card.js";

export const recall = defineTool({
  name: "recall",
  description:
    "Search shared memory with a question or keywords, best first. Use before deciding, debugging or asking the user something that may be known.",
  effect: "reads",
  input: {
    query: z.string(),
    project: text.describe("* for all"),
    tags: texts,
    asOf: moment.optional().describe("What was known at this ISO time"),
    includeSuperseded: flag,
    limit,
    tokenBudget,
  },
  output: { memories: records, receiptId: z.string(), omitted: z.int().optional() },
  async run(call, { project, tags, tokenBudget: budget = USUAL_BUDGET, ...question }) {
    const room = budget - FRAME_TOKENS;
    const { hits, omitted, receiptId, keywordsOnly } = await call.hub.recall({
      ...question,
      tokenBudget: room,
      filter: { project: projectFor(call, project), tags },
    });
    const cards = hits.map(({ memory, contested }) => ({
      ...cardOf(memory),
      contested: contested || undefined,
    }));
    const memories = fit(cards, room);
    return {
      notice: memories.length > 0 ? DATA_NOTICE : undefined,
      memories,
      omitted: omitted || undefined,
      keywordsOnly: keywordsOnly || undefined,
      receiptId,
    };
  },
});
