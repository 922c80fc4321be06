import type { MemoryStatus } from "@memhub/client";
import { z } from "zod";
import { badCall } from "../calls/arguments.js";
import type { Session } from "../calls/call.js";
import { text } from "../calls/fields.js";
import { defineLooseTool } from "../calls/tool.js";
import { deleteMany, EDIT, transition, update } from "./change.js";
import { existing, onWire, previewOf } from "./memory.js";
import { STATUS_WORDS } from "./vocabulary.js";
import { MOST_ITEMS } from "./write.js";

const CHAIN = `query ($id: ID!) {
  memory(id: $id) { chain { id content status createdAt supersededBy { id } } }
}`;

interface Link {
  id: string;
  content: string;
  status: MemoryStatus;
  createdAt: string;
  supersededBy: { id: string } | null;
}

const INPUT = {
  op: z.enum(["read", "update", "transition", "delete", "bulk_delete", "lineage"]),
  memory_id: text,
  memory_ids: z.array(z.string()).max(MOST_ITEMS).optional(),
  agent_id: text,
  ...EDIT,
};

export const manage = defineLooseTool<typeof INPUT, object | string>({
  name: "caura_manage",
  description:
    "Act on the memory with memory_id: read, update, transition its status, delete, or trace its lineage. bulk_delete takes memory_ids.",
  effect: "destroys",
  input: INPUT,
  async run(call, { op, memory_id: id, memory_ids: ids, agent_id: _caller, ...edit }) {
    if (op === "bulk_delete") {
      if (!ids?.length) throw badCall("memory_ids is required for bulk_delete.");
      return { deleted: await deleteMany(call, ids), requested: ids.length };
    }
    if (id === undefined) throw badCall(`memory_id is required for ${op}.`);
    switch (op) {
      case "read":
        return { ...onWire(call, await existing(call, id)), deleted_at: null };
      case "update":
        return update(call, id, edit);
      case "transition": {
        if (!edit.status) throw badCall("status is required for transition.");
        const { old_status: before, new_status: after } = await transition(call, id, edit.status);
        return `Memory ${id} was ${before}, and is now ${after}.`;
      }
      case "delete":
        await call.hub.forgetMemory({ id: (await existing(call, id)).id });
        return `Memory ${id} deleted.`;
      case "lineage":
        return lineage(call, id);
    }
  },
});

/** In Caura's words, `superseded_by` is the older memory, which this one replaced. */
async function lineage(session: Session, named: string): Promise<object> {
  const { id, status } = await existing(session, named);
  const { memory } = await session.hub.request<{ memory: { chain: Link[] } | null }>(CHAIN, { id });
  const chain = memory?.chain ?? [];
  const older = chain.find(({ supersededBy }) => supersededBy?.id === id);
  const newerId = chain.find((link) => link.id === id)?.supersededBy?.id;
  return {
    this: { id, status: STATUS_WORDS[status], supersedes_id: older?.id ?? null },
    superseded_by: older ? previewOf(older) : null,
    supersessors: chain.filter((link) => link.id === newerId).map(previewOf),
    chain: chain.map(previewOf),
  };
}
