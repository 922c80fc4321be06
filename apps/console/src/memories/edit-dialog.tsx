import { MemhubError, type Memory, type MemoryType } from "@memhub/client";
import { useState, type ReactNode } from "react";
import { graphql } from "@/generated";
import type { EditedMeanwhileQuery } from "@/generated/graphql";
import { ask, hasCode, hub } from "@/hub/client";
import { label, optionsOf, WRITABLE_TYPES } from "@/hub/vocabulary";
import { DialogButton, FormDialog } from "@/ui/dialog";
import { Difference } from "@/ui/difference";
import { Input, Select } from "@/ui/fields";
import { Facts, Section } from "@/ui/page";
import { Content, Priority, WriteDialog } from "./write-dialogs";

const EditedMeanwhile = graphql(`
  query EditedMeanwhile($id: ID!) {
    memory(id: $id) {
      ...MemoryText
      tags
      priority
      revisions {
        revision
        content
        editor {
          name
        }
      }
    }
  }
`);
type Latest = NonNullable<EditedMeanwhileQuery["memory"]>;

type Editable = Pick<Memory, "id" | "revision" | "content" | "title" | "type" | "tags"> & {
  priority?: number | null;
};

interface Typed {
  content: string;
  title?: string;
  type?: MemoryType;
  tags?: string;
  priority?: string;
}

export function EditDialog({ memory }: { memory: Editable }): ReactNode {
  /** What the memory has become since the dialog opened, and what the refused edit said. */
  const [clash, setClash] = useState<{ latest: Latest; typed: Typed } | null>(null);
  const tagLine = memory.tags.join(", ");
  const types = optionsOf([...new Set([memory.type, ...WRITABLE_TYPES])]);
  const expectedRevision = clash?.latest.revision ?? memory.revision;

  const save = async (typed: Typed): Promise<string> => {
    const { content, title, type, tags = "", priority } = typed;
    // What is left alone isn't sent, so the hub goes on inferring it, and another's change to it stays.
    const { revision, heldEdit } = await hub().updateMemory({
      id: memory.id,
      expectedRevision,
      ...(content !== memory.content && { content }),
      ...(title !== memory.title && { title: title ?? null }),
      ...(type !== memory.type && { type }),
      ...(priority && Number(priority) !== memory.priority && { priority: Number(priority) }),
      ...(tags !== tagLine && { tags: tags.split(",").flatMap((tag) => tag.trim() || []) }),
    });
    if (heldEdit)
      return "An edit waits in the inbox. Until it is approved, the memory stays as it is.";
    return revision === expectedRevision ? "Nothing changed." : `Saved revision ${revision}.`;
  };
  const explain = async (error: unknown, typed: Typed): Promise<never> => {
    const latest =
      hasCode(error, "CONFLICT") && (await ask(EditedMeanwhile, { id: memory.id })).memory;
    if (!latest || (isEditable(latest) && latest.revision === expectedRevision)) throw error;
    setClash({ latest, typed });
    throw new MemhubError(
      "CONFLICT",
      isEditable(latest)
        ? `${latest.revisions[0]?.editor.name} saved revision ${latest.revision} while you were typing. Yours isn't saved yet. Work their change into it, or save it as it is.`
        : `This memory was ${label(latest.status).toLowerCase()} while you were typing, so it can't be edited.`,
    );
  };

  return (
    <FormDialog<Typed>
      title="Edit memory"
      description="The present text is kept as a revision."
      submit={clash && isEditable(clash.latest) ? `Save over revision ${expectedRevision}` : "Save"}
      onSubmit={(typed) => save(typed).catch((error: unknown) => explain(error, typed))}
    >
      {clash && isEditable(clash.latest) && <Theirs base={memory} latest={clash.latest} />}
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
      {clash && !isEditable(clash.latest) && memory.type !== "RULE" && !clash.latest.endUser && (
        <DialogButton
          dialog={
            <WriteDialog
              content={clash.typed.content}
              scope={clash.latest.scope}
              fleet={clash.latest.fleet?.name}
            />
          }
        >
          Write your text as a new memory
        </DialogButton>
      )}
    </FormDialog>
  );
}

function isEditable({ status }: Latest): boolean {
  return status === "ACTIVE" || status === "HELD";
}

/** The other edit. Both texts come from the hub, so masking makes no difference between them. */
function Theirs({ base, latest }: { base: Editable; latest: Latest }): ReactNode {
  const before = latest.revisions.find(({ revision }) => revision === base.revision) ?? base;
  return (
    <Section title={`Revision ${latest.revision}, with what it changed`}>
      <div className="quote stack close">
        <Difference before={before.content} after={latest.content} />
        <Facts>
          {{
            Title: latest.title !== base.title && latest.title,
            Type: latest.type !== base.type && label(latest.type),
            Priority: latest.priority !== base.priority && latest.priority?.toString(),
            Tags: latest.tags.join() !== base.tags.join() && latest.tags.join(", "),
          }}
        </Facts>
      </div>
    </Section>
  );
}
