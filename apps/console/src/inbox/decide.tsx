import { useState, type ReactNode } from "react";
import { graphql } from "@/generated";
import type { DecidableFragment, ReviewDecision } from "@/generated/graphql";
import { hub } from "@/hub/client";
import { count, label } from "@/hub/vocabulary";
import { PiiWarning } from "@/memories/promote-dialog";
import { useBulk } from "@/ui/bulk";
import { DialogButton, FormDialog } from "@/ui/dialog";
import { Reason } from "@/ui/fields";
import { useOverlays } from "@/ui/overlays";
import { useShortcut } from "@/ui/use-shortcut";
import { REVIEW_KINDS, titleOf } from "./review-kind";

graphql(`
  fragment Decidable on Review {
    id
    kind
    memory {
      fullTitle
      pii
      warnings
    }
    edit {
      pii
      warnings
    }
    skillVersion {
      name
      findings {
        severity
        message
      }
    }
  }
`);

/** What the scan found in the text that an approval lets through. */
export function scanOf({ memory, edit, skillVersion }: DecidableFragment): {
  pii: string[];
  warnings: string[];
} {
  const findings = skillVersion?.findings.filter(({ severity }) => severity !== "NOTE") ?? [];
  return (
    edit ?? memory ?? { pii: [], warnings: [...new Set(findings.map(({ message }) => message))] }
  );
}

export interface DecideProps {
  reviews: DecidableFragment[];
  onDecided: (ids: string[]) => void;
}

export function Decide(props: DecideProps): ReactNode {
  const { show } = useOverlays();
  const approve = <DecisionDialog decision="APPROVE" {...props} />;
  const reject = <DecisionDialog decision="REJECT" {...props} />;
  useShortcut("a", () => show(approve));
  useShortcut("r", () => show(reject));
  return (
    <>
      <DialogButton className="primary" dialog={approve}>
        Approve <kbd>A</kbd>
      </DialogButton>
      <DialogButton dialog={reject}>
        Reject <kbd>R</kbd>
      </DialogButton>
    </>
  );
}

const VERBS: Record<ReviewDecision, [string, string]> = {
  APPROVE: ["Approve", "Approved"],
  REJECT: ["Reject", "Rejected"],
  QUARANTINE: ["Quarantine", "Quarantined"],
};

type DecisionDialogProps = DecideProps & { decision: ReviewDecision; keepRival?: boolean };

export function DecisionDialog({
  reviews,
  decision,
  keepRival,
  onDecided,
}: DecisionDialogProps): ReactNode {
  const approving = decision === "APPROVE";
  const [verb, done] = VERBS[decision];
  const inTurn = useBulk();
  const [despiteWarnings, setDespiteWarnings] = useState(false);
  // In a selection nobody has necessarily opened a review, so one with warnings needs its own yes.
  const warned =
    approving && reviews.length > 1
      ? reviews.filter((review) => scanOf(review).warnings.length > 0)
      : [];
  const included = reviews.filter((review) => despiteWarnings || !warned.includes(review));
  const kinds = [...new Set(included.map(({ kind }) => kind))];
  const outcomes = kinds.map((kind) =>
    decision === "QUARANTINE"
      ? "The same content can't be proposed again."
      : (kinds.length > 1 ? `${label(kind)}: ` : "") + REVIEW_KINDS[kind][decision],
  );
  return (
    <FormDialog
      title={
        keepRival ? "Keep the existing memory?" : `${verb} ${count(included.length, "review")}?`
      }
      description={
        keepRival
          ? "It supersedes the proposed one."
          : outcomes.map((outcome) => (
              <span key={outcome} className="line">
                {outcome}
              </span>
            ))
      }
      submit={keepRival ? "Keep it" : verb}
      disabled={included.length === 0}
      onSubmit={async ({ reason }) => {
        const outcome = await inTurn({
          items: included,
          change: ({ id }) => hub().decideReview({ id, decision, keepRival, reason }),
          summary: ({ length }) =>
            keepRival ? "Kept the existing memory." : `${done} ${count(length, "review")}.`,
        });
        onDecided(included.map(({ id }) => id));
        return outcome;
      }}
    >
      <ul className="quote brief" tabIndex={0}>
        {[...new Set([...warned, ...reviews])].map((review) => (
          <li key={review.id}>
            <bdi className="clip line">{titleOf(review)}</bdi>
            {approving &&
              !keepRival &&
              scanOf(review).warnings.map((warning) => (
                <small key={warning} className="line text-danger">
                  {warning}
                </small>
              ))}
          </li>
        ))}
      </ul>
      {approving && (
        <PiiWarning
          wider={included.some(({ kind }) => kind === "PROMOTION")}
          kinds={included.flatMap((review) => scanOf(review).pii)}
        />
      )}
      <Reason />
      {warned.length > 0 && (
        <label className="row">
          <input
            type="checkbox"
            checked={despiteWarnings}
            onChange={({ target }) => setDespiteWarnings(target.checked)}
          />
          Also approve the {count(warned.length, "review")} that the scan warns of
        </label>
      )}
    </FormDialog>
  );
}
