import { MemhubError, type Client } from "@memhub/client";
import { z } from "zod";
import { projectFor } from "../calls/call.js";
import { records, text, texts } from "../calls/fields.js";
import { defineTool } from "../calls/tool.js";
import { fit, FRAME_TOKENS, tokensIn, USUAL_BUDGET } from "../results/budget.js";
import { cardOf, DATA_NOTICE } from "../results/card.js";

const MOST_MEMORIES = 10;

const ENTITY = `query ($name: String!, $project: String) {
  entity(name: $name) {
    id name kind
    neighbourhood(project: $project, first: 20) {
      relations { subject { name } predicate object { name } memories { id } }
    }
  }
}`;

interface Relation {
  subject: { name: string };
  predicate: string;
  object: { name: string };
  memories: { id: string }[];
}

interface Entity {
  id: string;
  name: string;
  kind: string;
  neighbourhood: { relations: Relation[] };
}

export const lookUpEntity = defineTool({
  name: "look_up_entity",
  description: "What is known of a named service, person or tool: its relations and memories.",
  effect: "reads",
  input: { name: z.string(), project: text },
  output: { name: z.string(), relations: texts, memories: records },
  async run(call, { name, project: named }) {
    const { hub } = call;
    const project = projectFor(call, named);
    const { entity } = await hub.request<{ entity: Entity | null }>(ENTITY, { name, project });
    if (!entity) throw await noSuchEntity(hub, name, project);
    const { relations } = entity.neighbourhood;
    const longest = relations.map((relation) => inWords(relation, []));
    const room = Math.max(1, USUAL_BUDGET - FRAME_TOKENS - tokensIn(longest));
    const { nodes, totalCount } = await hub.memories({
      filter: { entityIds: [entity.id], project },
      first: MOST_MEMORIES,
      tokenBudget: room,
    });
    if (totalCount === 0) throw await noSuchEntity(hub, name, project);
    return {
      notice: DATA_NOTICE,
      name: entity.name,
      kind: entity.kind,
      relations: relations.map((relation) => inWords(relation, nodes)),
      memories: fit(nodes.map(cardOf), room),
      total: totalCount,
    };
  },
});

/** A correction names a memory, so a relation names those behind it that aren't `listed`. */
function inWords(
  { subject, predicate, object, memories }: Relation,
  listed: { id: string }[],
): string {
  const ids = memories.map(({ id }) => id).filter((id) => !listed.some((each) => each.id === id));
  const sources = ids.length > 0 ? ` (${ids.join(", ")})` : "";
  return `${subject.name} ${predicate} ${object.name}${sources}`;
}

async function noSuchEntity(hub: Client, search: string, project?: string): Promise<MemhubError> {
  const { nodes } = await hub.entities({ search, project, first: 5 });
  const names = nodes.map(({ name }) => JSON.stringify(name)).join(", ");
  const advice = names ? `Try one of ${names}.` : "Use recall instead.";
  return new MemhubError("NOT_FOUND", `No memory mentions that name. ${advice}`);
}
