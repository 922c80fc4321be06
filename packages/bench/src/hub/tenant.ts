import { randomUUID } from "node:crypto";
import { createClient, type Client, type RememberInput, type TrustTier } from "@memhub/client";
import type { Hub } from "./serve.js";

const BATCH = 100;
const PATIENCE_MS = 600_000;

export type Remembered = Awaited<ReturnType<Client["remember"]>>;

export interface Agent extends Client {
  key: string;
}

export interface Tenant {
  admin: Client;
  addAgent: (fleet?: string, trust?: TrustTier) => Promise<Agent>;
}

export async function createTenant({ url, operator }: Hub): Promise<Tenant> {
  const { adminKey } = await operator.createTenant({ name: `bench-${randomUUID()}` });
  const admin = createClient({ url, key: adminKey.secret });
  if (!(await admin.embedding()).available) {
    throw new Error("The hub has no embedding model, so its figures would mislead.");
  }
  return {
    admin,
    async addAgent(fleet = "default", trust = "STANDARD") {
      const { key } = await admin.createAgent({ name: `agent-${randomUUID()}`, fleet, trust });
      return { ...createClient({ url, key: key.secret, timeoutMs: PATIENCE_MS }), key: key.secret };
    },
  };
}

/** The only agent of a new tenant. */
export async function loneAgent(hub: Hub): Promise<Agent> {
  return (await createTenant(hub)).addAgent();
}

/** Writes in order, and pairs each row with what the hub made of it. A refusal ends the run. */
export async function rememberAll<Row>(
  agent: Client,
  rows: readonly Row[],
  inputOf: (row: Row) => RememberInput,
): Promise<[Row, Remembered][]> {
  const written: [Row, Remembered][] = [];
  for (let start = 0; start < rows.length; start += BATCH) {
    const batch = rows.slice(start, start + BATCH);
    const results = await agent.rememberMany({ inputs: batch.map(inputOf) });
    for (const [index, row] of batch.entries()) {
      const { stored, error } = results[index] ?? {};
      if (!stored) throw new Error(`The hub refused row ${start + index + 1}: ${error?.message}`);
      written.push([row, stored]);
    }
  }
  return written;
}
