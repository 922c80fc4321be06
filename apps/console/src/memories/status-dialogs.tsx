import type { ReactNode } from "react";
import type { MemoryRowFragment } from "@/generated/graphql";
import { hub } from "@/hub/client";
import { count } from "@/hub/vocabulary";
import { useBulk } from "@/ui/bulk";
import { FormDialog } from "@/ui/dialog";
import { Input, Reason } from "@/ui/fields";
import type { Toast } from "@/ui/overlays";
import { useOpenMemory } from "./open-memory";

export interface Chosen {
  memories: MemoryRowFragment[];
}

export function howMany(memories: { length: number }): string {
  return count(memories.length, "memory", "memories");
}

export function isRestorable({ status }: MemoryRowFragment): boolean {
  return status === "ARCHIVED" || status === "DELETED";
}

export async function restoreBatch(batchId: string): Promise<Toast> {
  const { restored, skipped } = await hub().restoreMemories({ batchId });
  const rest = skipped > 0 ? ` ${skipped} had been written again since.` : "";
  return { message: `Restored ${howMany({ length: restored })}.${rest}` };
}

export function ForgetDialog({ memories }: Chosen): ReactNode {
  const filter = {
    ids: memories.map(({ id }) => id),
    statuses: [...new Set(memories.map(({ status }) => status))],
  };
  return (
    <FormDialog
      title={`Forget ${howMany(memories)}?`}
      description="Agents can no longer read a forgotten memory. An admin can restore it."
      submit="Forget"
      danger
      onSubmit={async ({ reason }) => {
        const { batchId } = await hub().forgetMemories({
          filter,
          expectedCount: memories.length,
          reason,
        });
        return { message: `Forgot ${howMany(memories)}.`, undo: () => restoreBatch(batchId) };
      }}
    >
      <Reason />
    </FormDialog>
  );
}

export function ArchiveDialog({ memories }: Chosen): ReactNode {
  const inTurn = useBulk();
  return (
    <FormDialog
      title={`Archive ${howMany(memories)}?`}
      description="An archived memory is no longer recalled, and stays readable on request."
      submit="Archive"
      onSubmit={({ reason }) =>
        inTurn({
          items: memories,
          change: ({ id }) => hub().archiveMemory({ id, reason }),
          summary: (archived) => `Archived ${howMany(archived)}.`,
        })
      }
    >
      <Reason />
    </FormDialog>
  );
}

export function RestoreDialog({ memories }: Chosen): ReactNode {
  const inTurn = useBulk<{ status: string }>();
  return (
    <FormDialog
      title={`Restore ${howMany(memories)}?`}
      description="A restored memory is back with the audience that it had."
      submit="Restore"
      onSubmit={({ reason }) =>
        inTurn({
          items: memories,
          change: ({ id }) => hub().restoreMemory({ id, reason }),
          summary: (restored) => {
            const held = restored.filter(({ status }) => status === "HELD");
            const rest = held.length > 0 ? ` Held for review: ${held.length}.` : "";
            return `Restored ${howMany(restored)}.${rest}`;
          },
        })
      }
    >
      <Reason />
    </FormDialog>
  );
}

export function EraseDialog({ id }: { id: string }): ReactNode {
  const [, open] = useOpenMemory();
  return (
    <FormDialog
      title="Erase this memory for good?"
      description="Its text and every revision are destroyed. This can't be undone."
      submit="Erase"
      danger
      onSubmit={async () => {
        await hub().eraseMemory({ id });
        open(null);
        return "Erased the memory.";
      }}
    >
      <Input label="Type “erase” to confirm" pattern="erase" required />
    </FormDialog>
  );
}
