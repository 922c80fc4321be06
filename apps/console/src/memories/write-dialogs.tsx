import type { Memory, MemoryType } from "@memhub/client";
import type { ReactNode } from "react";
import { SettleDialog } from "@/chains/settle-dialog";
import { hub } from "@/hub/client";
import { optionsOf, WRITABLE_TYPES } from "@/hub/vocabulary";
import { FormDialog } from "@/ui/dialog";
import { Field, Input, Select } from "@/ui/fields";
import { useOpenMemory } from "./open-memory";
import { AudienceFields, type AudienceValues } from "./promote-dialog";

export function Content({ initial }: { initial?: string }): ReactNode {
  return (
    <Field label="Content">
      {(id) => (
        <textarea
          id={id}
          className="input"
          name="content"
          rows={6}
          dir="auto"
          defaultValue={initial}
          required
        />
      )}
    </Field>
  );
}

export function Priority({ initial }: { initial: number }): ReactNode {
  return (
    <Input
      label="Priority"
      name="priority"
      type="number"
      min={0}
      max={100}
      defaultValue={initial}
    />
  );
}

export function WriteDialog(): ReactNode {
  const [, open] = useOpenMemory();
  return (
    <FormDialog<AudienceValues & { content: string }>
      title="New memory"
      description="The hub infers its type, title and tags."
      submit="Remember"
      onSubmit={async (input) => {
        const { memory, duplicate, related } = await hub().remember(input);
        open(memory.id);
        if (related.length > 0 && !duplicate)
          return <SettleDialog later={memory} earlier={related} />;
        return duplicate ? "The hub already had this memory." : "Remembered.";
      }}
    >
      <Content />
      <AudienceFields initial="TEAM" />
    </FormDialog>
  );
}

type Editable = Pick<Memory, "id" | "revision" | "content" | "title" | "type" | "tags"> & {
  priority?: number | null;
};

export function EditDialog({ memory }: { memory: Editable }): ReactNode {
  const tagLine = memory.tags.join(", ");
  const types = optionsOf([...new Set([memory.type, ...WRITABLE_TYPES])]);
  return (
    <FormDialog<{
      content: string;
      title?: string;
      type?: MemoryType;
      tags?: string;
      priority?: string;
    }>
      title="Edit memory"
      description="The present text is kept as a revision."
      submit="Save"
      onSubmit={async ({ content, title, type, tags = "", priority }) => {
        // What is left alone isn't sent, so that the hub goes on inferring it from the content.
        const { revision } = await hub().updateMemory({
          id: memory.id,
          expectedRevision: memory.revision,
          content,
          ...(title !== memory.title && { title: title ?? null }),
          ...(type !== memory.type && { type }),
          ...(priority && { priority: Number(priority) }),
          ...(tags !== tagLine && {
            tags: tags
              .split(",")
              .map((tag) => tag.trim())
              .filter(Boolean),
          }),
        });
        return revision === memory.revision ? "Nothing changed." : `Saved revision ${revision}.`;
      }}
    >
      <Content initial={memory.content} />
      <Input
        label="Title"
        name="title"
        defaultValue={memory.title}
        placeholder="Inferred if blank"
      />
      <div className="fields">
        {memory.priority == null ? (
          <Select label="Type" name="type" options={types} defaultValue={memory.type} />
        ) : (
          <Priority initial={memory.priority} />
        )}
        <Input label="Tags" name="tags" defaultValue={tagLine} placeholder="Separated by commas" />
      </div>
    </FormDialog>
  );
}
