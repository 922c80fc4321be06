import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { listAll, type RememberInput } from "@memhub/client";
import { z } from "zod";
import { readFleetLogs } from "../data/fleet-logs.js";
import { inputOf, readConversations } from "../data/recall-sets.js";
import { readRows } from "../data/rows.js";
import type { Hub } from "../hub/serve.js";
import { createTenant, type Remembered, type Tenant } from "../hub/tenant.js";
import { shareOf } from "../statistics.js";
import type { Bench, Options } from "../suite.js";
import { figure, type Table } from "../table.js";
import { logTables } from "./logs.js";

/** The hub leaves a likely update to its writer for a minute, and looks for such every two. */
const REVIEWS_OPEN_MS = 200_000;

const pair = z.object({
  earlier: z.string(),
  later: z.string(),
  label: z.enum(["supersedes", "coexists"]),
});

interface Written {
  tenant: Tenant;
  replies: Remembered[];
}

export async function currentSuite({ startHub }: Bench, options: Options): Promise<Table[]> {
  const logs = await readFleetLogs(join(options.data, "fleet"));
  const pairs = await readRows(options.pairs ?? join(options.data, "updates.jsonl"), pair);
  const conversations = await readConversations(options.data);
  // Those are between two people, who return to the same subjects.
  const conversation =
    conversations.find(({ name }) => name.startsWith("locomo")) ?? conversations[0];
  const hub = await startHub();

  const texts = [...pairs.map(({ earlier }) => earlier), ...pairs.map(({ later }) => later)];
  const paired = await publish(
    hub,
    texts.map((content) => ({ content })),
  );
  const turns = await publish(hub, conversation.memories.map(inputOf));
  const [tables] = await Promise.all([logTables(hub, logs), setTimeout(REVIEWS_OPEN_MS)]);

  const reviewed = new Set([...(await inReview(paired)), ...(await inReview(turns))]);
  const rowOf = (name: string, replies: Remembered[], related: number): Table[number] => [
    name,
    replies.length,
    figure(related),
    figure(shareOf(replies, ({ memory }) => reviewed.has(memory.id))),
    replies.flatMap(({ superseded }) => superseded).length,
  ];
  const pairsRow = (name: string, label: string): Table[number] => {
    const chosen = paired.replies
      .slice(pairs.length)
      .map((reply, at) => ({ reply, earlierId: paired.replies[at]?.memory.id }))
      .filter((_, at) => pairs[at]?.label === label);
    const related = shareOf(chosen, ({ reply, earlierId }) =>
      reply.related.some(({ id }) => id === earlierId),
    );
    return rowOf(
      name,
      chosen.map(({ reply }) => reply),
      related,
    );
  };
  return [
    ...tables,
    [
      ["Later memory", "Writes", "Earlier in related", "Opens a review", "Memories retired"],
      pairsRow("update", "supersedes"),
      pairsRow("look-alike", "coexists"),
      rowOf(`turn of ${conversation.name}`, turns.replies, NaN),
    ],
  ];
}

/** Writes for the whole company, where every update that is likely enough opens a review. */
async function publish(hub: Hub, inputs: RememberInput[]): Promise<Written> {
  const tenant = await createTenant(hub);
  const agent = await tenant.addAgent("default", "CROSS_FLEET");
  const replies: Remembered[] = [];
  for (const input of inputs) replies.push(await agent.remember({ ...input, scope: "ORG" }));
  return { tenant, replies };
}

async function inReview({ tenant }: Written): Promise<string[]> {
  const reviews = await listAll(tenant.admin.reviews);
  return reviews.flatMap(({ memory }) => memory?.id ?? []);
}
