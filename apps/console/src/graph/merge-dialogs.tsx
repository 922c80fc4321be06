import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import { FormDialog } from "@/ui/dialog";
import { Input, Reason, Select } from "@/ui/fields";

interface Props {
  entity: { id: string; name: string; mergedFrom: { id: string; name?: string | null }[] };
}

export function MergeDialog({ entity }: Props): ReactNode {
  return (
    <FormDialog
      title={`Merge another entity into ${entity.name}`}
      description="Its name then means this one, in stored memories and new ones."
      submit="Merge"
      onSubmit={async ({ name, reason }) => {
        const other = await hub().entity({ name });
        if (!other) throw new Error("No entity has that name. Check its spelling in the list.");
        await hub().mergeEntities({ id: other.id, intoId: entity.id, reason });
        return `Merged ${other.name} into ${entity.name}.`;
      }}
    >
      <Input label="The other entity" name="name" required />
      <Reason />
    </FormDialog>
  );
}

export function UnmergeDialog({ entity }: Props): ReactNode {
  const options = entity.mergedFrom.map(({ id, name }) => ({
    value: id,
    label: name ?? `Entity ${id.slice(0, 8)}`,
  }));
  return (
    <FormDialog<{ id: string; reason?: string }>
      title={`Undo a merge into ${entity.name}`}
      description="The entity stands for itself again, with its own memories and relations."
      submit="Undo merge"
      onSubmit={async (input) => {
        await hub().unmergeEntity(input);
        return "Undid the merge.";
      }}
    >
      <Select label="Entity" name="id" options={options} required />
      <Reason />
    </FormDialog>
  );
}
