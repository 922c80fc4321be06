import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import { count } from "@/hub/vocabulary";
import { FormDialog } from "@/ui/dialog";
import { Reason } from "@/ui/fields";
import { Time } from "@/ui/time";

interface Quoted {
  id: string;
  content: string;
  occurredAt: string;
  author: { name: string };
}

interface SettleDialogProps {
  later: Quoted;
  earlier: Quoted[];
  /** Whether the earlier ones start out ticked. */
  ticked?: boolean;
  onSettled?: () => void;
}

/** Asks which of the earlier memories a later one has outdated. The others then hold beside it. */
export function SettleDialog({ later, earlier, ticked, onSettled }: SettleDialogProps): ReactNode {
  return (
    <FormDialog
      title="Which does it replace?"
      description="Those that you tick are superseded, which can be undone. The others hold beside it."
      submit="Settle"
      onSubmit={async ({ reason, ...chosen }) => {
        const ids = earlier.map(({ id }) => id);
        const [supersedes, keeps] = [
          ids.filter((id) => chosen[id]),
          ids.filter((id) => !chosen[id]),
        ];
        const { superseded, possibleConflicts } = await hub().settleMemory({
          id: later.id,
          supersedes,
          keeps,
          reason,
        });
        onSettled?.();
        const waiting =
          possibleConflicts.length > 0
            ? ` ${count(possibleConflicts.length, "review")} opened.`
            : "";
        return `Superseded ${superseded.length} of ${ids.length}.${waiting}`;
      }}
    >
      <p className="quote" dir="auto">
        {later.content}
      </p>
      {earlier.map(({ id, content, author, occurredAt }) => (
        <label key={id} className="row">
          <input type="checkbox" name={id} defaultChecked={ticked} />
          <span>
            <bdi>{content}</bdi>
            <small className="line">
              {author.name} · <Time at={occurredAt} />
            </small>
          </span>
        </label>
      ))}
      <Reason />
    </FormDialog>
  );
}
