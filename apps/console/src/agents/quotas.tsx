import { listAll, type Agent, type Client } from "@memhub/client";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import { useRights } from "@/hub/viewer";
import { ActorName } from "@/ui/badges";
import { DialogButton, FormDialog } from "@/ui/dialog";
import { Input, Reason } from "@/ui/fields";
import { Facts, Section } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { Table, type Column } from "@/ui/table";

type Usage = Awaited<ReturnType<Client["tenantUsage"]>>;
type Quota = Usage["quota"];

interface Row
  extends Pick<Usage, "quota" | "ownQuota">, Partial<Pick<Usage, "memories" | "writesToday">> {
  id: string;
  name: string;
  level: Parameters<Client["setQuota"]>[0]["level"];
  /** What a limit that is left blank comes to. */
  fallback?: Quota;
}

/** The share of its tighter limit that is used, so that those about to be refused come first. */
function fullness({ memories, writesToday, quota }: Usage): number {
  const share = (used: number, most: number | null): number =>
    most === null ? 0 : used >= most ? 1 : used / most;
  return Math.max(share(memories, quota.memories), share(writesToday, quota.writesPerDay));
}

async function readRows(): Promise<Row[]> {
  const [tenant, { operator, eachAgent }, agents] = await Promise.all([
    hub().usage(),
    hub().quotas(),
    listAll(hub().agentUsage, { first: 500 }),
  ]);
  const rows: Row[] = [
    {
      id: "each",
      name: "Each agent, by default",
      level: "EACH_AGENT",
      quota: eachAgent,
      ownQuota: eachAgent,
    },
  ];
  if (tenant)
    rows.unshift({
      ...tenant,
      id: "tenant",
      name: "The whole tenant",
      level: "TENANT",
      fallback: operator,
    });
  for (const { agent, ...usage } of agents.toSorted((a, b) => fullness(b) - fullness(a))) {
    if (agent) rows.push({ ...usage, ...agent, level: "AGENT", fallback: eachAgent });
  }
  return rows;
}

function Used({ used, most }: { used?: number; most: number | null }): ReactNode {
  const [count, limit] = [used, most].map((number) => number?.toLocaleString("en"));
  if (used === undefined)
    return limit ? `At most ${limit}` : <span className="muted">No limit</span>;
  if (most === null) return count;
  const full = used >= most;
  return (
    <span className={full ? "usage text-danger" : "usage"}>
      {`${count} of ${limit}${full ? ", used up" : ""}`}
      <progress value={full ? 1 : used / most} aria-hidden />
    </span>
  );
}

function useRows(): UseQueryResult<Row[]> {
  return useQuery({ queryKey: ["quotas"], queryFn: readRows });
}

function SetQuota({ row }: { row: Row }): ReactNode {
  return (
    useRights().manage && (
      <DialogButton className="ghost" dialog={<QuotaDialog row={row} />}>
        Set quota
      </DialogButton>
    )
  );
}

export function QuotaOf({ agent }: { agent: Agent }): ReactNode {
  const row = useRows().data?.find(({ id }) => id === agent.id);
  if (!row) return null;
  const { memories, writesToday, quota } = row;
  const usage = (used: number | undefined, most: number | null): ReactNode => (
    <>
      <Used used={used} most={most} /> {most === null && <span className="muted">(no limit)</span>}
    </>
  );
  return (
    <Section title="Quota" aside={<SetQuota row={row} />}>
      <Facts>
        {{
          Memories: usage(memories, quota.memories),
          "Writes today": usage(writesToday, quota.writesPerDay),
        }}
      </Facts>
    </Section>
  );
}

export function Quotas(): ReactNode {
  const rows = useRows();
  const columns: Column<Row>[] = [
    {
      header: "Who",
      cell: ({ name, level }) =>
        level === "AGENT" ? <ActorName actor={{ name, kind: "AGENT" }} /> : <strong>{name}</strong>,
    },
    {
      header: "Memories",
      cell: ({ memories, quota }) => <Used used={memories} most={quota.memories} />,
    },
    {
      header: "Writes today (UTC)",
      from: "medium",
      cell: ({ writesToday, quota }) => <Used used={writesToday} most={quota.writesPerDay} />,
    },
    {
      header: "",
      width: 110,
      end: true,
      cell: (row) => <SetQuota row={row} />,
    },
  ];
  return (
    <div className="scroll" tabIndex={0}>
      <Loaded query={rows}>
        {(all) => <Table label="Usage" columns={columns} rows={all} empty={null} />}
      </Loaded>
    </div>
  );
}

function QuotaDialog({ row: { id, name, level, ownQuota, fallback } }: { row: Row }): ReactNode {
  const field = (label: string, key: keyof Quota): ReactNode => (
    <Input
      label={label}
      name={key}
      type="number"
      min={0}
      max={2 ** 31 - 1}
      defaultValue={ownQuota[key] ?? ""}
      placeholder={fallback?.[key]?.toString() ?? "No limit"}
      hint={
        level === "TENANT" && fallback?.[key] != null
          ? `The operator allows at most ${fallback[key]}`
          : undefined
      }
    />
  );
  return (
    <FormDialog
      title={`Quota: ${name}`}
      description="A write past a limit is refused. Nothing that is stored is removed."
      submit="Save"
      onSubmit={async ({ memories, writesPerDay, reason }) => {
        await hub().setQuota({
          level,
          agentId: level === "AGENT" ? id : null,
          memories: memories ? Number(memories) : null,
          writesPerDay: writesPerDay ? Number(writesPerDay) : null,
          reason,
        });
        return "The quota is saved.";
      }}
    >
      <div className="fields">
        {field("Memories", "memories")}
        {field("Writes a day", "writesPerDay")}
      </div>
      <Reason />
    </FormDialog>
  );
}
