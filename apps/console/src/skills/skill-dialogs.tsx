import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import { FormDialog } from "@/ui/dialog";
import { Field, Input, Reason } from "@/ui/fields";
import { Loaded } from "@/ui/states";

const RETIREMENTS = {
  Deprecate: "Agents no longer get it. A roll-back puts it into use again.",
  Quarantine:
    "Agents no longer get it, and the same content can't be proposed again until an admin releases it.",
  Erase: "Every version and file is destroyed. This can't be undone.",
};

export function RetireDialog({
  id,
  how,
}: {
  id: string;
  how: keyof typeof RETIREMENTS;
}): ReactNode {
  return (
    <FormDialog
      title={`${how} this skill?`}
      description={RETIREMENTS[how]}
      submit={how}
      danger={how !== "Deprecate"}
      onSubmit={async ({ reason }) => {
        if (how === "Erase") await hub().eraseSkill({ id });
        else
          await hub()[how === "Deprecate" ? "deprecateSkill" : "quarantineSkill"]({ id, reason });
        return `${how}d the skill.`;
      }}
    >
      {how !== "Erase" && <Reason />}
    </FormDialog>
  );
}

export function RollBackDialog(input: { id: string; version: number }): ReactNode {
  return (
    <FormDialog
      title={`Roll back to version ${input.version}?`}
      description="Agents get that version from now on."
      submit="Roll back"
      onSubmit={async ({ reason }) => {
        await hub().rollBackSkill({ ...input, reason });
        return `Version ${input.version} is live.`;
      }}
    >
      <Reason />
    </FormDialog>
  );
}

const RELEASES = {
  live: "Agents get it again from now on.",
  earlier: "Another version is live, and stays so. You can then roll back to this one.",
  review: "It was never approved, so it goes to the inbox for a decision.",
};

interface ReleaseProps {
  id: string;
  version: number;
  to: keyof typeof RELEASES;
}

export function ReleaseDialog({ to, ...input }: ReleaseProps): ReactNode {
  return (
    <FormDialog
      title={`Release version ${input.version} from quarantine?`}
      description={RELEASES[to]}
      submit="Release"
      onSubmit={async ({ reason }) => {
        await hub().releaseSkill({ ...input, reason });
        return `Released version ${input.version}${to === "review" ? " to the inbox" : ""}.`;
      }}
    >
      <Reason />
    </FormDialog>
  );
}

interface EditProps {
  reviewId: string;
  versionId: string;
  onDecided: (ids: string[]) => void;
}

export function EditAndApproveDialog({ reviewId, versionId, onDecided }: EditProps): ReactNode {
  const query = useQuery({
    queryKey: ["skill to edit", versionId],
    queryFn: () => hub().skillVersion({ id: versionId }),
  });
  return (
    <FormDialog
      title="Edit and approve"
      description="Your text goes live, and the proposal is kept as an earlier version."
      submit="Approve"
      disabled={!query.data}
      onSubmit={async ({ reason, name, description, body }) => {
        await hub().decideReview({
          id: reviewId,
          decision: "APPROVE",
          reason,
          skillEdit: { name, description, body },
        });
        onDecided([reviewId]);
        return "Approved the skill with your edits.";
      }}
    >
      <Loaded query={query}>
        {(version) => (
          <>
            <Input label="Name" name="name" defaultValue={version?.name} required />
            <Input
              label="Description"
              name="description"
              defaultValue={version?.description}
              required
            />
            <Field label="Instructions">
              {(id) => (
                <textarea
                  id={id}
                  className="input source"
                  name="body"
                  rows={12}
                  defaultValue={version?.body}
                  required
                />
              )}
            </Field>
          </>
        )}
      </Loaded>
      <Reason />
    </FormDialog>
  );
}
