import { listAll, type Agent, type Client, type TrustTier } from "@memhub/client";
import { handleOf } from "../input/names.js";
import { kebabCase } from "../terminal.js";
import type { Company } from "./file.js";

export type Change =
  | { action: "createFleet"; fleet: string }
  | { action: "grantFleetAccess"; reader: string; source: string }
  | { action: "createAgent"; agent: string; fleet: string; trust: TrustTier }
  | { action: "moveAgent"; agent: string; fleet: string }
  | { action: "setAgentTrust"; agent: string; trust: TrustTier };

export interface Step {
  change: Change;
  summary: string;
  make: () => Promise<{ id?: string; key?: { secret: string } }>;
}

const reason = "memhub agents apply";

export async function planChanges(hub: Client, company: Company): Promise<Step[]> {
  const agents = await listAll(hub.agents, { first: 500 });
  const byHandle = new Map(agents.map((agent) => [handleOf(agent.name), agent]));
  return [
    ...(await planFleets(hub, company)),
    ...(await planGrants(hub, company)),
    ...company.agents.flatMap((wanted) => {
      const agent = byHandle.get(handleOf(wanted.name));
      return agent ? planUpdate(hub, agent, wanted) : [planCreation(hub, wanted)];
    }),
  ];
}

async function planFleets(hub: Client, company: Company): Promise<Step[]> {
  const fleets = await listAll(hub.fleets, { first: 500 });
  const names = [...company.fleets, ...company.agents.map(({ fleet }) => fleet)];
  return missing(
    names,
    fleets.map(({ name }) => name),
    handleOf,
  ).map((name) => ({
    change: { action: "createFleet", fleet: name },
    summary: `+ fleet ${name}`,
    make: () => hub.createFleet({ name }),
  }));
}

async function planGrants(hub: Client, company: Company): Promise<Step[]> {
  const grants = await listAll(hub.fleetGrants, { first: 500 });
  return missing(
    company.grants,
    grants.map(({ reader, source }) => ({ reader: reader.name, source: source.name })),
    ({ reader, source }) => handleOf(`${reader}\n${source}`),
  ).map((grant) => ({
    change: { action: "grantFleetAccess", ...grant },
    summary: `+ grant: ${grant.reader} reads ${grant.source}`,
    make: () => hub.grantFleetAccess(grant),
  }));
}

function planCreation(hub: Client, wanted: Company["agents"][number]): Step {
  const { name, fleet, trust = "STANDARD" } = wanted;
  return {
    change: { action: "createAgent", agent: name, fleet, trust },
    summary: `+ agent ${name} in fleet ${fleet}, trust ${kebabCase(trust)}`,
    make: () => hub.createAgent({ name, fleet, trust }),
  };
}

/** A tier that the file leaves out stays, so that an omission never promotes a restricted agent. */
function planUpdate(
  hub: Client,
  agent: Agent,
  { fleet, trust }: Company["agents"][number],
): Step[] {
  const steps: Step[] = [];
  if (trust && trust !== agent.trust) {
    steps.push({
      change: { action: "setAgentTrust", agent: agent.name, trust },
      summary: `~ agent ${agent.name}: trust ${kebabCase(agent.trust)} -> ${kebabCase(trust)}`,
      make: () => hub.setAgentTrust({ agentId: agent.id, trust, reason }),
    });
  }
  if (handleOf(fleet) !== handleOf(agent.fleet.name)) {
    steps.push({
      change: { action: "moveAgent", agent: agent.name, fleet },
      summary: `~ agent ${agent.name}: fleet ${agent.fleet.name} -> ${fleet}`,
      make: () => hub.moveAgent({ agentId: agent.id, fleet, reason }),
    });
  }
  return steps;
}

/** What is wanted and not present, once each. */
function missing<Item>(wanted: Item[], present: Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set(present.map(keyOf));
  return wanted.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
