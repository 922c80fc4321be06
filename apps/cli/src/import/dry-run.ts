import { listAll, type Client, type RememberInput } from "@memhub/client";
import { isAt } from "./destination.js";

/**
 * A client that reads from the hub and only pretends to write. It knows a repeat as the hub does,
 * but not what the hub would refuse.
 */
export async function dryRunClient(hub: Client): Promise<Client> {
  const viewer = await hub.viewer();
  const own = await listAll(hub.memories, {
    first: 500,
    filter: { authorIds: [viewer.actor.id], statuses: ["ACTIVE", "HELD"] },
  });
  const byContent = new Map<string, typeof own>();
  for (const memory of own) {
    byContent.set(memory.content, [...(byContent.get(memory.content) ?? []), memory]);
  }
  const isKnown = (input: RememberInput): boolean =>
    (byContent.get(input.content.trim()) ?? []).some(
      (memory) => isAt(memory, input, viewer) && memory.thread === (input.thread ?? null),
    );
  const nothing = async (): Promise<object> => ({});
  const pretended = {
    rememberMany: async ({ inputs }: { inputs: RememberInput[] }) =>
      inputs.map((input) => ({ stored: { duplicate: isKnown(input) } })),
    setRule: async (input: RememberInput) => ({ duplicate: isKnown(input) }),
    updateMemory: nothing,
    archiveMemory: nothing,
    restoreMemory: nothing,
    proposeSkill: nothing,
    trackWorkflow: nothing,
  };
  return { ...hub, ...(pretended as unknown as Partial<Client>) };
}
