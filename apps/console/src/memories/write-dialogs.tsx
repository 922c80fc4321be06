import type { ReactNode } from "react";
import { SettleDialog } from "@/chains/settle-dialog";
import { hub } from "@/hub/client";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/fields";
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

interface WriteDialogProps {
  /** A question that found nothing. */
  answers?: string;
  content?: string;
  /** Where it starts out, if not with a fleet. */
  scope?: AudienceValues["scope"];
  fleet?: string;
}

export function WriteDialog({
  answers,
  content,
  scope = "TEAM",
  fleet,
}: WriteDialogProps): ReactNode {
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
        if (memory.status === "HELD") return "Stored, and held until a reviewer releases it.";
        return duplicate ? "The hub already had this memory." : "Remembered.";
      }}
    >
      {answers && (
        <p className="quote" dir="auto">
          {answers}
        </p>
      )}
      <Content initial={content} />
      <AudienceFields initial={scope} fleet={fleet} />
    </FormDialog>
  );
}
