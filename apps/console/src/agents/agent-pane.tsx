import type { Agent } from "@memhub/client";
import { SearchX } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { Trail } from "@/audit/trail";
import { useAgents } from "@/hub/directory";
import { useRights } from "@/hub/viewer";
import { Tier } from "@/ui/badges";
import { DialogButton } from "@/ui/dialog";
import { Menu } from "@/ui/menu";
import { useOverlays } from "@/ui/overlays";
import { Facts, Section } from "@/ui/page";
import { Pane } from "@/ui/pane";
import { Empty, Loaded } from "@/ui/states";
import { Time } from "@/ui/time";
import { MoveDialog, SuspendDialog, TierDialog } from "./agent-dialogs";
import { AgentRecord, Standing } from "./agent-record";
import { IssueKeyDialog } from "./key-dialogs";
import { KeysOf } from "./keys";
import { QuotaOf } from "./quotas";
import { RecallProfile } from "./recall-profile";
import { QuarantineDialog, RevertDialog } from "./revert-dialog";
import { TIER_SUMMARIES } from "./tiers";

export function AgentPane(): ReactNode {
  const [id, setId] = useQueryState("agent");
  const agents = useAgents();
  const { manage } = useRights();
  if (!id) return null;
  const agent = agents.data?.find((agent) => agent.id === id);
  return (
    <Pane
      title="Agent"
      onClose={() => setId(null)}
      actions={manage && agent && <Actions agent={agent} />}
    >
      <Loaded query={agents}>
        {() =>
          agent ? <Body key={id} agent={agent} /> : <Empty icon={SearchX} title="No such agent" />
        }
      </Loaded>
    </Pane>
  );
}

function Actions({ agent }: { agent: Agent }): ReactNode {
  const { show } = useOverlays();
  return (
    <>
      <DialogButton dialog={<TierDialog agent={agent} />}>Change tier</DialogButton>
      <DialogButton dialog={<SuspendDialog agent={agent} />}>
        {agent.suspendedAt ? "Reinstate" : "Suspend"}
      </DialogButton>
      <Menu
        label="More actions"
        items={[
          { label: "Move to another fleet", onSelect: () => show(<MoveDialog agent={agent} />) },
          {
            label: "Quarantine",
            danger: true,
            onSelect: () => show(<QuarantineDialog agent={agent} />),
          },
          {
            label: "Revert its work",
            danger: true,
            onSelect: () => show(<RevertDialog agent={agent} />),
          },
        ]}
      />
    </>
  );
}

function Body({ agent }: { agent: Agent }): ReactNode {
  const { inspect, manage } = useRights();
  const { id, trust } = agent;
  return (
    <>
      <h2>{agent.name}</h2>
      <Standing agent={agent} />
      <Facts>
        {{
          Fleet: agent.fleet.name,
          "Connected by": agent.connectedBy?.name,
          Tier: (
            <>
              <Tier tier={trust} />
              <small className="line">{TIER_SUMMARIES[trust]}</small>
            </>
          ),
          Created: <Time at={agent.createdAt} exact />,
          ID: <code>{id}</code>,
        }}
      </Facts>
      <div className="row wrap">
        <Link className="button" href={`/memories?author=${id}`}>
          Its memories
        </Link>
        <Link className="button" href={`/recall?tab=receipts&actor=${id}`}>
          What it was shown
        </Link>
        {inspect && (
          <Link className="button" href={`/recall?as=${id}`}>
            Ask as this agent
          </Link>
        )}
      </div>
      <AgentRecord agent={agent} />
      <QuotaOf agent={agent} />
      {inspect && (
        <Section
          title="Keys"
          aside={
            manage && (
              <DialogButton className="ghost" dialog={<IssueKeyDialog ownerId={id} />}>
                Issue a key
              </DialogButton>
            )
          }
        >
          <KeysOf ownerId={id} />
        </Section>
      )}
      <RecallProfile agentId={id} />
      <Section title="History">
        <Trail targetId={id} />
      </Section>
    </>
  );
}
