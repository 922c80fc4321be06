import { EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import type { MemoryTextFragment } from "@/generated/graphql";
import { hub } from "@/hub/client";
import { Byline, MemoryText } from "@/memories/memory-text";
import { FormDialog } from "@/ui/dialog";
import { Choices, Reason, type Option } from "@/ui/fields";
import { Section } from "@/ui/page";
import { Notice } from "@/ui/states";

type Verdict = "newer" | "older" | "both";

const VERDICTS: Option<Verdict>[] = [
  { value: "newer", label: "The update", hint: "The existing memory is superseded" },
  { value: "older", label: "The existing memory", hint: "The update is superseded" },
  { value: "both", label: "Both", hint: "They stay, and the hub stops doubting them" },
];

interface VerdictDialogProps {
  older: MemoryTextFragment;
  newer: MemoryTextFragment;
  /** The open conflict between the two, which the verdict then decides. */
  reviewId?: string;
  children?: ReactNode;
}

/** Settles a memory against its likely update, or against the one that contests it. */
export function VerdictDialog({ older, newer, reviewId, children }: VerdictDialogProps): ReactNode {
  const settle = async (verdict: Verdict, reason?: string): Promise<string> => {
    const done = verdict === "both" ? "Both hold." : "Superseded. Agents that got it are told.";
    if (reviewId) {
      const decision = verdict === "both" ? "REJECT" : "APPROVE";
      await hub().decideReview({ id: reviewId, decision, keepRival: verdict === "older", reason });
      return done;
    }
    const [kept, other] = verdict === "older" ? [older, newer] : [newer, older];
    const { possibleConflicts } = await hub().settleMemory({
      id: kept.id,
      ...(verdict === "both" ? { keeps: [other.id] } : { supersedes: [other.id] }),
      reason,
    });
    return possibleConflicts.length > 0
      ? "Not settled yet: some readers would lose their answer, so a review is open."
      : done;
  };
  return (
    <FormDialog<{ verdict: Verdict; reason?: string }>
      title="Which is true?"
      submit="Settle"
      onSubmit={({ verdict, reason }) => settle(verdict, reason)}
    >
      {Object.entries({ Existing: older, Update: newer }).map(([name, memory]) => (
        <Section key={name} title={name}>
          <div className="quote stack close">
            <MemoryText of={memory} />
            <Byline memory={memory} at={memory.occurredAt} />
          </div>
        </Section>
      ))}
      {(older.masked || newer.masked) && (
        <Notice tone="warning" icon={EyeOff}>
          They may also differ in personal data, which is masked. An admin can open each and reveal
          it.
        </Notice>
      )}
      {children}
      <Choices label="What holds" name="verdict" options={VERDICTS} />
      <Reason />
    </FormDialog>
  );
}
