import type { Agent, Client } from "@memhub/client";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { Ban, ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import { useRights } from "@/hub/viewer";
import { count } from "@/hub/vocabulary";
import { MemoryLink } from "@/memories/open-memory";
import { howMany } from "@/memories/status-dialogs";
import { RecordBadge } from "@/ui/badges";
import { DialogButton, FormDialog } from "@/ui/dialog";
import { Reason } from "@/ui/fields";
import { Section } from "@/ui/page";
import { Loaded, Notice } from "@/ui/states";
import { Time } from "@/ui/time";

type Report = Awaited<ReturnType<Client["agentRecord"]>>;
type Quarantine = Report["quarantines"][number];

function useRecord({ id }: Agent): UseQueryResult<Report> {
  return useQuery({
    queryKey: ["agent-record", id],
    queryFn: () => hub().agentRecord({ agentId: id }),
  });
}

/** Says so if the agent is suspended or quarantined. */
export function Standing({ agent }: { agent: Agent }): ReactNode {
  const { manage } = useRights();
  const quarantine = useRecord(agent).data?.quarantines.find(({ undoneAt }) => !undoneAt);
  return (
    <>
      {agent.suspendedAt && (
        <Notice tone="warning" icon={Ban}>
          Suspended <Time at={agent.suspendedAt} />. The hub refuses all of its keys.
        </Notice>
      )}
      {quarantine && (
        <Notice tone="danger" icon={ShieldAlert}>
          <div className="stack">
            <p>
              Quarantined <Time at={quarantine.createdAt} />, for its work since{" "}
              <Time at={quarantine.since} exact />. That took back{" "}
              {howMany({ length: quarantine.count })} and{" "}
              {count(quarantine.skills, "skill version")}, and warned{" "}
              {count(quarantine.reached, "agent")}.
            </p>
            {manage && (
              <p>
                <DialogButton dialog={<UndoDialog agent={agent} quarantine={quarantine} />}>
                  Undo the quarantine
                </DialogButton>
              </p>
            )}
          </div>
        </Notice>
      )}
    </>
  );
}

export function AgentRecord({ agent }: { agent: Agent }): ReactNode {
  const query = useRecord(agent);
  return (
    <Section title="Record">
      <Loaded query={query}>
        {(record) => (
          <>
            <dl className="card figures">
              <Figure name="Wrote" value={record.written.toLocaleString("en")}>
                {record.current.toLocaleString("en")} current, not counting reports
              </Figure>
              <Figure name="Undone by others" value={record.undone.toLocaleString("en")}>
                {record.held.toLocaleString("en")} ever held for review
              </Figure>
              <Figure
                name="Worked for others"
                value={share(record.workedForOthers, record.failedForOthers)}
              >
                {record.workedForOthers} worked, {record.failedForOthers} failed
              </Figure>
              <Figure name="Weight of its reports" value={percent(record.credibility)}>
                {count(record.reports, "report")}: {record.agreed} with most others,{" "}
                {record.disagreed} against
              </Figure>
            </dl>
            {record.failing.length > 0 && (
              <div className="card">
                <ul className="lines">
                  <li className="muted">Failing for others</li>
                  {record.failing.map((memory) => (
                    <li key={memory.id}>
                      <MemoryLink id={memory.id} className="link clip">
                        <bdi>{memory.fullTitle}</bdi>
                      </MemoryLink>
                      <span className="push fixed">
                        <RecordBadge of={memory.record} />
                      </span>
                    </li>
                  ))}
                </ul>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function percent(part: number): string {
  return `${Math.round(part * 100)}%`;
}

function share(worked: number, failed: number): string {
  return worked + failed > 0 ? percent(worked / (worked + failed)) : "No reports";
}

function Figure({
  name,
  value,
  children,
}: {
  name: string;
  value: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div>
      <dt className="muted">{name}</dt>
      <dd>
        <strong>{value}</strong>
        <small className="line">{children}</small>
      </dd>
    </div>
  );
}

function UndoDialog({ agent, quarantine }: { agent: Agent; quarantine: Quarantine }): ReactNode {
  return (
    <FormDialog
      title={`Undo the quarantine of ${agent.name}?`}
      description={`It changed ${howMany({ length: quarantine.count })}. What nothing else has changed since is put back, and the suspension that it made is lifted.`}
      submit="Undo"
      onSubmit={async ({ reason }) => {
        const { restored, skipped } = await hub().undoQuarantine({ id: quarantine.id, reason });
        return `Put back ${restored}${skipped > 0 ? `, and left ${skipped} that changed since` : ""}.`;
      }}
    >
      <Reason />
    </FormDialog>
  );
}
