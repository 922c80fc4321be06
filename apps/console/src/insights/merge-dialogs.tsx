import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import { count } from "@/hub/vocabulary";
import { FormDialog } from "@/ui/dialog";
import { Reason, Select } from "@/ui/fields";
import { Loaded } from "@/ui/states";

const NIGHTLY = [
  { value: "on", label: "Merge duplicates every night" },
  { value: "off", label: "Merge only when asked" },
];

/** Shows a dry run first. For the whole tenant, it also sets what happens each night. */
export function CrystalliseDialog({ memoryIds }: { memoryIds?: string[] }): ReactNode {
  const preview = useQuery({
    queryKey: ["crystallise", memoryIds],
    queryFn: async () => ({
      ...(await hub().crystallise({ dryRun: true, memoryIds })),
      ...(await hub().learningPolicy()),
    }),
    gcTime: 0,
  });
  return (
    <FormDialog
      title="Merge duplicates?"
      description="Each group becomes one memory, and its sources are archived. A merge can be undone."
      submit={preview.data?.merges.length === 0 ? "Save" : "Merge"}
      disabled={!preview.data}
      onSubmit={async ({ nightly }) => {
        const crystalliseNightly = nightly === "on";
        if (nightly && crystalliseNightly !== preview.data?.crystalliseNightly)
          await hub().setLearningPolicy({ crystalliseNightly });
        if (preview.data?.merges.length === 0) return "Saved.";
        const { merges, remaining } = await hub().crystallise({ memoryIds });
        return `Merged ${count(merges.length, "group")}.${remaining > 0 ? ` ${remaining} more remain.` : ""}`;
      }}
    >
      <Loaded query={preview} rows={2}>
        {({ merges, remaining, crystalliseNightly }) => (
          <>
            <ul className="quote">
              {merges.length === 0 && <li className="muted">No two memories say the same.</li>}
              {merges.map(({ memory, sources }) => (
                <li key={memory.id} className="row">
                  <bdi className="clip">{memory.content}</bdi>
                  <small className="push fixed">from {sources.length}</small>
                </li>
              ))}
              {remaining > 0 && (
                <li className="muted">{remaining} more wait for the next merge.</li>
              )}
            </ul>
            {!memoryIds && (
              <Select
                label="From now on"
                name="nightly"
                options={NIGHTLY}
                defaultValue={crystalliseNightly ? "on" : "off"}
              />
            )}
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}

export function UndoMergeDialog({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      title="Undo this merge?"
      description="This memory is forgotten. Its sources come back, and aren't merged again."
      submit="Undo the merge"
      onSubmit={async ({ reason }) =>
        `Restored ${count((await hub().undoMerge({ id, reason })).length, "memory", "memories")}.`
      }
    >
      <Reason />
    </FormDialog>
  );
}
