import type { Agent, Client } from "@memhub/client";
import { useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useState, type ReactNode } from "react";
import { hub } from "@/hub/client";
import { count } from "@/hub/vocabulary";
import { howMany } from "@/memories/status-dialogs";
import { FormDialog } from "@/ui/dialog";
import { Effects } from "@/ui/effects";
import { Input, Reason } from "@/ui/fields";
import { Loaded, Notice } from "@/ui/states";
import { daysFromNow, localInput } from "@/ui/time";

type Range = { agentId: string; since: Date };
type Preview = Awaited<ReturnType<Client["revertPreview"]>>;

const EFFECTS = {
  forgotten: "Its writes, to be forgotten",
  rolledBack: "Its edits and promotions, to be rolled back",
  revived: "What it superseded, to be revived",
  restored: "What it forgot or archived, to be restored",
};

export function RevertDialog({ agent }: { agent: Agent }): ReactNode {
  return (
    <TakeBackDialog
      agent={agent}
      title={`Revert the work of ${agent.name}`}
      description="Takes back what it did to memories since a moment, all or nothing."
      read={(range) => hub().revertPreview(range)}
      submit={(preview) => `Revert ${howMany({ length: preview?.count ?? 0 })}`}
      needed={(preview) => preview.count > 0}
      apply={async (input, { count: expectedCount }) => {
        const done = await hub().revertAgent({ ...input, expectedCount });
        return `Reverted ${howMany({ length: done.count })}.${leftAlone(done)}`;
      }}
      more={() =>
        !agent.suspendedAt && (
          <li className="muted">
            This agent can still write. Suspend it first, so that the count holds.
          </li>
        )
      }
    />
  );
}

export function QuarantineDialog({ agent }: { agent: Agent }): ReactNode {
  return (
    <TakeBackDialog
      agent={agent}
      title={`Quarantine ${agent.name}`}
      description="Suspends it, takes back what it did since a moment, and warns the agents that were shown it. You can undo this."
      read={(range) => hub().quarantinePreview(range)}
      submit={() => "Quarantine"}
      needed={() => true}
      apply={async (input) => {
        const done = await hub().quarantineAgent(input);
        return `Quarantined ${agent.name}, and warned ${count(done.reached, "agent")}.${leftAlone(done)}`;
      }}
      more={({ skills, reached, readers }) => (
        <>
          <li>
            Its versions of skills, to be withdrawn <strong className="push">{skills}</strong>
          </li>
          <li>
            <div className="stack close">
              Agents that were shown any of it, to be warned
              <small>{readers.map(({ name }) => name).join(", ")}</small>
            </div>
            <strong className="push">{reached}</strong>
          </li>
        </>
      )}
    />
  );
}

function leftAlone({ skipped }: { skipped: number }): string {
  return skipped > 0
    ? ` Left ${howMany({ length: skipped })} that someone else has edited since.`
    : "";
}

interface TakeBackProps<Shown> {
  agent: Agent;
  title: string;
  description: string;
  read: (range: Range) => Promise<Shown>;
  submit: (preview?: NoInfer<Shown>) => string;
  /** Whether there is anything to do. */
  needed: (preview: NoInfer<Shown>) => boolean;
  apply: (input: Range & { reason?: string }, preview: NoInfer<Shown>) => Promise<string>;
  /** Further rows of the preview. */
  more: (preview: NoInfer<Shown>) => ReactNode;
}

/** Asks from which moment an agent's work is taken back, and shows what that would change. */
function TakeBackDialog<Shown extends Preview>(props: TakeBackProps<Shown>): ReactNode {
  const { agent, title, description, read, submit, needed, apply, more } = props;
  const [moment, setMoment] = useState(() => localInput(daysFromNow(-1)));
  const range = { agentId: agent.id, since: new Date(moment) };
  const preview = useQuery({
    queryKey: ["take back", title, moment],
    queryFn: () => read(range),
    enabled: moment !== "",
    gcTime: 0,
  });
  return (
    <FormDialog
      title={title}
      description={description}
      submit={submit(preview.data)}
      danger
      disabled={!preview.data || !needed(preview.data)}
      onSubmit={({ reason }) => apply({ ...range, reason }, preview.data as Shown)}
    >
      <Input
        label="Since"
        type="datetime-local"
        step={1}
        value={moment}
        onChange={({ target }) => setMoment(target.value)}
        required
      />
      {moment && (
        <Loaded query={preview}>
          {(shown) => (
            <>
              <Effects labels={EFFECTS} counts={shown}>
                {more(shown)}
              </Effects>
              {shown.sample.length > 0 && (
                <div className="quote">
                  <small>Its latest writes</small>
                  <Titles memories={shown.sample.slice(0, 3)} total={shown.forgotten} />
                </div>
              )}
              {shown.skipped > 0 && (
                <Notice tone="warning" icon={TriangleAlert}>
                  Someone else has edited these since, so its edits to them stay. Look them over.
                  <Titles memories={shown.skippedMemories} total={shown.skipped} linked />
                </Notice>
              )}
            </>
          )}
        </Loaded>
      )}
      <Reason />
    </FormDialog>
  );
}

interface TitlesProps {
  memories: { id: string; fullTitle: string }[];
  total: number;
  linked?: boolean;
}

function Titles({ memories, total, linked }: TitlesProps): ReactNode {
  return (
    <ul>
      {memories.map(({ id, fullTitle }) => (
        <li key={id} className="clip" dir="auto">
          {linked ? (
            // In another tab, so that the list is still there to work through.
            <a className="link" href={`/memories?memory=${id}`} target="_blank">
              {fullTitle}
            </a>
          ) : (
            fullTitle
          )}
        </li>
      ))}
      {total > memories.length && <li>and {total - memories.length} more</li>}
    </ul>
  );
}
