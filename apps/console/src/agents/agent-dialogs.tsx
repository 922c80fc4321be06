import type { Agent, TrustTier } from "@memhub/client";
import { useId, type ReactNode } from "react";
import { hub } from "@/hub/client";
import { useFleetOptions } from "@/hub/directory";
import { label, TIERS } from "@/hub/vocabulary";
import { AgentCommand } from "@/ui/agent-command";
import { FormDialog } from "@/ui/dialog";
import { Choices, Input, Options, Reason } from "@/ui/fields";
import { SecretDialog } from "./secret-dialog";
import { TIER_SUMMARIES } from "./tiers";

function TierChoices({ initial }: { initial: TrustTier }): ReactNode {
  const options = TIERS.map((value) => ({
    value,
    label: label(value),
    hint: TIER_SUMMARIES[value],
  }));
  return <Choices label="Trust tier" name="trust" options={options} initial={initial} />;
}

function HomeFleet(): ReactNode {
  const list = useId();
  return (
    <>
      <Input
        label="Home fleet"
        name="fleet"
        list={list}
        placeholder="Created if it is new"
        required
      />
      <datalist id={list}>
        <Options options={useFleetOptions()} />
      </datalist>
    </>
  );
}

export function CreateAgentDialog({ onKey }: { onKey?: (secret: string) => void }): ReactNode {
  return (
    <FormDialog<{ name: string; fleet: string; trust: TrustTier }>
      title="New agent"
      submit="Create"
      onSubmit={async (input) => {
        const { agent, key } = await hub().createAgent(input);
        onKey?.(key.secret);
        return (
          <SecretDialog
            title={`The key of ${agent.name}`}
            secret={key.secret}
            usage={<AgentCommand name="remember" agentKey={key.secret} />}
          />
        );
      }}
    >
      <div className="fields">
        <Input label="Name" name="name" placeholder="deploy-agent" required />
        <HomeFleet />
      </div>
      <TierChoices initial="STANDARD" />
    </FormDialog>
  );
}

export function TierDialog({ agent }: { agent: Agent }): ReactNode {
  return (
    <FormDialog<{ trust: TrustTier; reason?: string }>
      title={`Change the tier of ${agent.name}`}
      description="It applies from the agent's next request, and to its open streams."
      submit="Change tier"
      onSubmit={async (values) => {
        await hub().setAgentTrust({ agentId: agent.id, ...values });
        return `${agent.name} is now ${label(values.trust)}.`;
      }}
    >
      <TierChoices initial={agent.trust} />
      <Reason />
    </FormDialog>
  );
}

export function MoveDialog({ agent }: { agent: Agent }): ReactNode {
  return (
    <FormDialog<{ fleet: string; reason?: string }>
      title={`Move ${agent.name}`}
      description={`What it wrote for ${agent.fleet.name} stays there.`}
      submit="Move"
      onSubmit={async (values) => {
        const { fleet } = await hub().moveAgent({ agentId: agent.id, ...values });
        return `Moved ${agent.name} to ${fleet.name}.`;
      }}
    >
      <HomeFleet />
      <Reason />
    </FormDialog>
  );
}

interface SuspensionProps {
  member: { name: string; suspendedAt?: string | null };
  apply: (change: { suspended: boolean; reason?: string }) => Promise<unknown>;
}

export function SuspensionDialog({
  member: { name, suspendedAt },
  apply,
}: SuspensionProps): ReactNode {
  const suspended = !suspendedAt;
  const verb = suspended ? "Suspend" : "Reinstate";
  return (
    <FormDialog
      title={`${verb} ${name}?`}
      description={
        suspended
          ? "The hub refuses their keys at once. What they wrote stays."
          : "The hub accepts their keys again."
      }
      submit={verb}
      danger={suspended}
      onSubmit={async ({ reason }) => {
        await apply({ suspended, reason });
        return `${suspended ? "Suspended" : "Reinstated"} ${name}.`;
      }}
    >
      <Reason />
    </FormDialog>
  );
}

export function SuspendDialog({ agent }: { agent: Agent }): ReactNode {
  return (
    <SuspensionDialog
      member={agent}
      apply={(change) => hub().setAgentSuspended({ agentId: agent.id, ...change })}
    />
  );
}
