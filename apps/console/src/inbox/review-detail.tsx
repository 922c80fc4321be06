import { Sources } from "@/memories/sources";
import { EditAndApproveDialog } from "@/skills/skill-dialogs";
import { SkillFolder } from "@/skills/skill-folder";
import { useQuery } from "@tanstack/react-query";
import { ArrowRight, EyeOff, SearchX, ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Trail } from "@/audit/trail";
import { BASES } from "@/chains/basis";
import { graphql } from "@/generated";
import type {
  EditableFragment,
  MemoryTextFragment,
  ReviewInFullQuery,
  ReviewKind,
} from "@/generated/graphql";
import { ask } from "@/hub/client";
import { useRights } from "@/hub/viewer";
import { label } from "@/hub/vocabulary";
import { Byline } from "@/memories/memory-text";
import { MemoryLink } from "@/memories/open-memory";
import { PiiWarning } from "@/memories/promote-dialog";
import { Revealable } from "@/privacy/reveal";
import { ActorName, Audience, Badge } from "@/ui/badges";
import { DialogButton } from "@/ui/dialog";
import { Difference } from "@/ui/difference";
import { Card, Facts, Section } from "@/ui/page";
import { Empty, Loaded, Notice } from "@/ui/states";
import { exactly, Time } from "@/ui/time";
import { Decide, DecisionDialog, scanOf, type DecideProps } from "./decide";
import { NewReaders } from "./new-readers";
import { KindBadge, REVIEW_KINDS, titleOf } from "./review-kind";

graphql(`
  fragment Editable on Memory {
    title
    type
    tags
    importance
    stated
    priority
    expiresAt
    metadata
    masked
  }
`);

const ReviewInFull = graphql(`
  query ReviewInFull($id: ID!) {
    review(id: $id) {
      ...Decidable
      status
      scope
      minTrust
      basis
      reason
      createdAt
      closedAt
      decisionReason
      fleet {
        name
      }
      requester {
        ...Who
      }
      decider {
        ...Who
      }
      memory {
        ...MemoryText
        ...Editable
        addressee {
          name
        }
        sources {
          ...MemoryRow
        }
      }
      edit {
        ...Editable
      }
      comparison {
        before
        after
      }
      successorId
      successor {
        ...MemoryText
      }
      skillVersion {
        id
        number
        masked
      }
      rival {
        ...MemoryText
        proven
      }
      ...Gaining
    }
  }
`);

const SAME_READERS: ReviewKind[] = ["PREFERENCE", "EDIT", "REVIVAL"];

type Review = NonNullable<ReviewInFullQuery["review"]>;

interface ReviewDetailProps extends Pick<DecideProps, "onDecided"> {
  id: string;
  /** Whether reviews are ticked, in which case the keys decide those. */
  inBulk: boolean;
}

export function ReviewDetail({ id, inBulk, onDecided }: ReviewDetailProps): ReactNode {
  const { decide } = useRights();
  const query = useQuery({
    queryKey: ["review", id],
    queryFn: async () => (await ask(ReviewInFull, { id })).review,
  });
  return (
    <Loaded query={query} rows={6}>
      {(review) => {
        if (!review) return <Empty icon={SearchX} title="No such review" />;
        const { kind, memory, comparison, skillVersion, status } = review;
        const { pii, warnings } = scanOf(review);
        const widens = !SAME_READERS.includes(kind);
        const deciding = { reviews: [review], onDecided };
        return (
          <>
            <Summary review={review} />
            {status === "OPEN" && (
              <PiiWarning wider={widens && review.newReaders.totalCount > 0} kinds={pii} />
            )}
            {status === "OPEN" && memory && warnings.length > 0 && (
              <Notice tone="danger" icon={ShieldAlert}>
                This could steer the agents that read it.
                {warnings.map((warning) => (
                  <span key={warning} className="line">
                    {warning}
                  </span>
                ))}
              </Notice>
            )}
            <Sides review={review} />
            {memory && !comparison && (
              <Subject
                title={
                  kind === "REVIVAL" ? "The older memory" : kind === "RULE" ? "Rule" : "Memory"
                }
                memory={memory}
              >
                <Revealable key={id} memory={memory} />
              </Subject>
            )}
            {kind === "REVIVAL" && <Successor review={review} />}
            {kind === "RULE" && <Sources memories={memory?.sources ?? []} />}
            {skillVersion && <SkillFolder versionId={skillVersion.id} />}
            {status === "OPEN" && widens && <NewReaders review={review} />}
            {status === "OPEN" && !inBulk && (
              <div className="decision-bar">
                {decide && <Decide {...deciding} />}
                {decide && kind === "CONFLICT" && (
                  <DialogButton
                    dialog={<DecisionDialog decision="APPROVE" keepRival {...deciding} />}
                  >
                    Keep the existing one
                  </DialogButton>
                )}
                {decide && skillVersion && (
                  <>
                    {/* Saving masked text would put the markers in the data's place. */}
                    {!skillVersion.masked && (
                      <DialogButton
                        dialog={
                          <EditAndApproveDialog
                            reviewId={id}
                            versionId={skillVersion.id}
                            onDecided={onDecided}
                          />
                        }
                      >
                        Edit and approve
                      </DialogButton>
                    )}
                    <DialogButton
                      className="text-danger"
                      dialog={<DecisionDialog decision="QUARANTINE" {...deciding} />}
                    >
                      Quarantine
                    </DialogButton>
                  </>
                )}
                <small className="line">
                  {decide
                    ? `${REVIEW_KINDS[kind].APPROVE} ${REVIEW_KINDS[kind].REJECT}`
                    : "A reviewer or an admin decides this."}
                </small>
              </div>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Summary({ review }: { review: Review }): ReactNode {
  const { kind, status, memory, basis, decider, closedAt } = review;
  return (
    <>
      <div className="stack">
        <div className="row">
          <KindBadge kind={kind} />
          {status !== "OPEN" && (
            <Badge tone={status === "APPROVED" ? "success" : "neutral"}>{label(status)}</Badge>
          )}
          <small>
            Opened <Time at={review.createdAt} />
          </small>
        </div>
        <h2 className="headline" dir="auto">
          {titleOf(review)}
        </h2>
      </div>
      <Facts>
        {{
          From: <ActorName actor={review.requester} />,
          Reason: review.reason,
          Version: review.skillVersion?.number,
          Priority: memory?.priority?.toString(),
          States: kind === "EDIT" ? undefined : memory?.stated.join("; "),
          Evidence: basis && BASES[basis],
          Audience: (
            <span className="row">
              {memory && memory.scope !== review.scope && status === "OPEN" && (
                <>
                  <Audience of={memory} /> <ArrowRight className="muted" aria-label="becomes" />
                </>
              )}
              <Audience of={{ ...review, addressee: memory?.addressee }} />
            </span>
          ),
          "Decided by": decider && <ActorName actor={decider} />,
          Closed: closedAt && <Time at={closedAt} exact />,
          Because: review.decisionReason,
        }}
      </Facts>
    </>
  );
}

function Sides({ review: { memory, rival, edit, comparison } }: { review: Review }): ReactNode {
  const { manage } = useRights();
  if (!memory || !comparison) return null;
  return (
    <>
      <div className="grid">
        <Subject
          title={edit ? "In use" : rival?.proven ? "Existing, and proven" : "Existing"}
          memory={rival ?? memory}
        >
          <Difference {...comparison} side="before" />
        </Subject>
        {edit ? (
          <Card title="As edited">
            <div className="memory-card">
              <Difference {...comparison} side="after" />
              <Facts>{changedFields(memory, edit)}</Facts>
            </div>
          </Card>
        ) : (
          <Subject title="Proposed" memory={memory}>
            <Difference {...comparison} side="after" />
          </Subject>
        )}
      </div>
      {[memory, rival, edit].some((side) => side?.masked) && (
        <Notice tone="info" icon={EyeOff}>
          Personal data is masked, and the same number stands for the same value.{" "}
          {rival &&
            (manage
              ? "Open a memory to reveal it."
              : "If the decision turns on a value, leave it to an admin, who can reveal it.")}
        </Notice>
      )}
    </>
  );
}

/** What an edit changes besides the content. */
function changedFields(
  before: EditableFragment,
  after: EditableFragment,
): Record<string, ReactNode> {
  const shown = (memory: EditableFragment): Record<string, string | undefined> => ({
    Title: memory.title,
    Type: label(memory.type),
    Tags: memory.tags.join(", "),
    Importance: memory.importance.toFixed(2),
    States: memory.stated.join("; "),
    Priority: memory.priority?.toString(),
    Expires: memory.expiresAt ? exactly(memory.expiresAt) : undefined,
    Metadata: memory.metadata ? JSON.stringify(memory.metadata) : undefined,
  });
  const old = shown(before);
  const changed = Object.entries(shown(after)).filter(([name, value]) => value !== old[name]);
  return Object.fromEntries(changed.map(([name, value]) => [name, value || "None"]));
}

/** Whether the older memory holds again depends on what replaced it, and on why that was forgotten. */
function Successor({ review: { successor, successorId } }: { review: Review }): ReactNode {
  const title = "What had replaced it";
  return (
    <>
      {successor ? (
        <Subject title={title} memory={successor}>
          <Revealable key={successor.id} memory={successor} />
        </Subject>
      ) : (
        <Card title={title}>
          <p className="padded muted">
            {successorId
              ? "It is forgotten, so only an admin can read it."
              : "It was erased, so nobody can read it."}
          </p>
        </Card>
      )}
      {successorId && (
        <Section title="What became of that">
          <Trail targetId={successorId} />
        </Section>
      )}
    </>
  );
}

function Subject({
  title,
  memory,
  children,
}: {
  title: string;
  memory: MemoryTextFragment;
  children: ReactNode;
}): ReactNode {
  return (
    <Card title={title} aside={<MemoryLink id={memory.id}>Open</MemoryLink>}>
      <div className="memory-card">
        {children}
        <Byline memory={memory} />
      </div>
    </Card>
  );
}
