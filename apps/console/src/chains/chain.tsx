import { useQuery } from "@tanstack/react-query";
import { ArrowUp, Check, SearchX, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { ChainOfQuery } from "@/generated/graphql";
import { ask, hub } from "@/hub/client";
import { useRights } from "@/hub/viewer";
import { Byline } from "@/memories/memory-text";
import { MemoryLink } from "@/memories/open-memory";
import { howMany } from "@/memories/status-dialogs";
import { Status } from "@/ui/badges";
import { DialogButton, FormDialog } from "@/ui/dialog";
import { Difference } from "@/ui/difference";
import { Reason } from "@/ui/fields";
import { Empty, Loaded } from "@/ui/states";
import { Time } from "@/ui/time";
import { BASES } from "./basis";
import { Unsettled } from "./unsettled";

const ChainOf = graphql(`
  query ChainOf($id: ID!) {
    memory(id: $id) {
      chain {
        ...MemoryText
        supersededBy {
          id
        }
        supersession {
          basis
          reason
          createdAt
          actor {
            name
          }
        }
      }
    }
  }
`);

type Member = NonNullable<ChainOfQuery["memory"]>["chain"][number];

export function Chain({ id }: { id: string }): ReactNode {
  const query = useQuery({
    queryKey: ["chain", id],
    queryFn: async () => (await ask(ChainOf, { id })).memory?.chain ?? [],
  });
  return (
    <Loaded query={query} rows={6}>
      {(chain) =>
        chain[0] ? (
          <>
            <div>
              <h2 className="headline" dir="auto">
                {chain[0].fullTitle}
              </h2>
              <p className="muted">{howMany(chain)}, newest first. Each shows what it changed.</p>
            </div>
            <Unsettled memory={chain[0]} />
            <ol className="timeline" aria-label="Chain">
              {chain.map((member, index) => (
                <Step key={member.id} member={member} chain={chain} below={chain[index + 1]} />
              ))}
            </ol>
          </>
        ) : (
          <Empty icon={SearchX} title="No such chain" />
        )
      }
    </Loaded>
  );
}

function Step({
  member,
  chain,
  below,
}: {
  member: Member;
  chain: Member[];
  below?: Member;
}): ReactNode {
  const replaced = chain.find(({ supersededBy }) => supersededBy?.id === member.id);
  return (
    <li data-current={member.status === "ACTIVE"}>
      <div className="row">
        <Status status={member.status} />
        <small>
          <Time at={member.occurredAt} exact />
        </small>
      </div>
      <div className="card memory-card">
        <Difference before={(replaced ?? member).content} after={member.content} />
        <Byline memory={member}>
          <MemoryLink id={member.id} className="link push">
            Open
          </MemoryLink>
        </Byline>
      </div>
      {below && (
        <Link
          from={below}
          to={chain.find(({ id }) => id === below.supersededBy?.id)}
          above={member}
        />
      )}
    </li>
  );
}

/** One memory can replace several, so the successor isn't always the memory drawn above. */
function Link({ from, to, above }: { from: Member; to?: Member; above: Member }): ReactNode {
  const { manage } = useRights();
  if (!from.supersession) return null;
  const { basis, reason, actor, createdAt } = from.supersession;
  return (
    <div className="chain-link">
      <ArrowUp className="muted" />
      <div>
        <p>{reason}</p>
        <small>
          {BASES[basis]} · {actor.name} · <Time at={createdAt} />
          {to && to !== above && <> · replaced by “{to.fullTitle}”</>}
        </small>
      </div>
      {manage && from.status === "SUPERSEDED" && basis === "DETECTED" && (
        <DialogButton className="ghost" dialog={<ConfirmDialog id={from.id} />}>
          <Check /> Confirm
        </DialogButton>
      )}
      {manage && from.status === "SUPERSEDED" && (
        <DialogButton className="ghost" dialog={<UndoDialog id={from.id} />}>
          <Undo2 /> Undo
        </DialogButton>
      )}
    </div>
  );
}

function UndoDialog({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      title="Undo this supersession?"
      description="The older memory becomes active again, beside its successor."
      submit="Undo the link"
      onSubmit={async ({ reason }) => {
        await hub().undoSupersession({ id, reason });
        return "The older memory is active again.";
      }}
    >
      <Reason />
    </FormDialog>
  );
}

function ConfirmDialog({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      title="Confirm this supersession?"
      description="The older memory stays retired, and the link is recorded as yours."
      submit="Confirm the link"
      onSubmit={async ({ reason }) => {
        await hub().confirmSupersession({ id, reason });
        return "The link is confirmed.";
      }}
    >
      <Reason />
    </FormDialog>
  );
}
