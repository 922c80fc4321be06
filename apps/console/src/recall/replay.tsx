import { Lock, SearchX } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { ReceiptReplayQuery } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { useRights } from "@/hub/viewer";
import { label } from "@/hub/vocabulary";
import { MemoryText } from "@/memories/memory-text";
import { MemoryLink } from "@/memories/open-memory";
import { ActorName, Badge } from "@/ui/badges";
import { Facts, Section } from "@/ui/page";
import { Pane } from "@/ui/pane";
import { Empty, Loaded, Notice } from "@/ui/states";
import { Time } from "@/ui/time";
import { useReadOnce } from "./use-read-once";

const ReceiptReplay = graphql(`
  query ReceiptReplay($id: ID!, $inFull: Boolean!) {
    receipts(first: 1, filter: { id: $id }) {
      nodes {
        kind
        at
        actor {
          ...Who
        }
        question @include(if: $inFull)
        items {
          memoryId
          revision
          history {
            statusThen
            statusNow
            editedAt
          }
          shown @include(if: $inFull) {
            content
            piiSpans {
              kind
              start
              end
            }
          }
        }
      }
    }
  }
`);

type Receipt = ReceiptReplayQuery["receipts"]["nodes"][number];

export function Replay(): ReactNode {
  const [id, open] = useQueryState("receipt");
  const { inspect } = useRights();
  const query = useReadOnce(
    ["replay", id, inspect],
    async () => (await ask(ReceiptReplay, { id: id ?? "", inFull: inspect })).receipts.nodes[0],
    !!id,
  );
  if (!id) return null;
  return (
    <Pane
      title="Replay"
      onClose={() => open(null)}
      actions={query.data?.found && <AskAgain receipt={query.data.found} />}
    >
      <Loaded query={query}>
        {({ found: receipt }) =>
          receipt ? (
            <Body receipt={receipt} inFull={inspect} />
          ) : (
            <Empty icon={SearchX} title="No such receipt" />
          )
        }
      </Loaded>
    </Pane>
  );
}

function AskAgain({ receipt: { question, actor } }: { receipt: Receipt }): ReactNode {
  if (!question) return null;
  const parameters = new URLSearchParams({
    q: question,
    ...(actor.kind === "AGENT" && { as: actor.id }),
  });
  return (
    <Link className="button" href={`/recall?${parameters}`}>
      Ask it again today
    </Link>
  );
}

function Body({
  receipt: { question, kind, actor, at, items },
  inFull,
}: {
  receipt: Receipt;
  inFull: boolean;
}): ReactNode {
  return (
    <>
      <h2 dir="auto">{question ?? label(kind)}</h2>
      <Facts>{{ "Shown to": <ActorName actor={actor} />, When: <Time at={at} exact /> }}</Facts>
      {!inFull && (
        <Notice tone="info" icon={Lock}>
          Only admins see the question and the text that was shown.
        </Notice>
      )}
      <Section title="What was shown, in order">
        {items.length === 0 && <p className="muted">Nothing.</p>}
        <ol className="stack">
          {items.map(({ memoryId, revision, history, shown }, index) => (
            <li key={index} className="card memory-card">
              {shown ? (
                <MemoryText of={shown} />
              ) : (
                inFull && <p className="muted">This text has been erased.</p>
              )}
              <div className="meta">
                #{index + 1}, revision {revision}
                {history && <History {...history} shownAt={at} />}
                {history && (
                  <MemoryLink id={memoryId} className="link push">
                    As it is now
                  </MemoryLink>
                )}
              </div>
            </li>
          ))}
        </ol>
      </Section>
    </>
  );
}

type HistoryProps = NonNullable<Receipt["items"][number]["history"]> & { shownAt: string };

/** What was already so when the memory was shown, and what has happened to it since. */
function History({ statusThen, statusNow, editedAt, shownAt }: HistoryProps): ReactNode {
  const editedBefore = editedAt && new Date(editedAt) <= new Date(shownAt);
  return (
    <>
      {statusThen !== "ACTIVE" && <Badge tone="danger">{label(statusThen)} at the time</Badge>}
      {editedBefore && <Badge tone="danger">An earlier text at the time</Badge>}
      {editedAt && !editedBefore && <Badge tone="warning">Edited since</Badge>}
      {statusNow !== statusThen && (
        <Badge tone={statusNow === "ACTIVE" ? "success" : "warning"}>
          {label(statusNow)} since
        </Badge>
      )}
    </>
  );
}
