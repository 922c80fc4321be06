import { createTenant, HubError, recoverAdminKey, type RunningServer } from "@memhub/api";
import { createClient, type Client } from "@memhub/client";
import { AGENTS, KNOWLEDGE, QUESTIONS, type AgentName } from "./company.js";
import { teachDemo } from "./learning.js";

const DAY_MS = 86_400_000;

/** Plays a company's last months into an empty tenant, through the API and with each actor's own key. */
export async function seedDemo(url: string, admin: Client): Promise<void> {
  const agents = {} as Record<AgentName, Client>;
  for (const [name, [fleet, trust]] of Object.entries(AGENTS)) {
    const { key } = await admin.createAgent({ name, fleet, trust });
    agents[name as AgentName] = createClient({ url, key: key.secret });
  }
  await admin.grantFleetAccess({ reader: "reliability", source: "platform" });
  await admin.createPerson({ name: "auditor", role: "VIEWER" });
  const { key } = await admin.createPerson({ name: "platform-lead", role: "REVIEWER" });
  const reviewer = createClient({ url, key: key.secret });

  for (const [name, notes] of Object.entries(KNOWLEDGE)) {
    for (const [daysAgo, content, more] of notes) {
      const occurredAt = new Date(Date.now() - daysAgo * DAY_MS);
      await agents[name as AgentName].remember({ content, occurredAt, ...more });
    }
  }
  await tellRollbackStory(agents, reviewer);
  await teachDemo(agents, admin, reviewer);
  await leaveWorkInInbox(agents);
  for (const [name, query] of QUESTIONS) await agents[name].recall({ query });
}

/** A runbook is shared, shown, and replaced, and those who were shown it are told. */
async function tellRollbackStory(
  agents: Record<AgentName, Client>,
  reviewer: Client,
): Promise<void> {
  const deploy = agents["deploy-agent"];
  const { memory } = await deploy.remember({
    content: "Roll back auth-service with `deployctl rollback auth-service --to previous`.",
    occurredAt: new Date(Date.now() - 48 * DAY_MS),
  });
  await deploy.promoteMemory({
    id: memory.id,
    scope: "ORG",
    reason: "Every on-call agent needs this.",
  });
  await approveNewest(reviewer, "Checked against the runbook.");
  await agents["incident-agent"].recall({ query: "how do I roll back auth-service" });
  await deploy.remember({
    content: "Roll back auth-service with `shipit revert auth-service --wait`.",
    supersedes: [memory.id],
  });
  await approveNewest(reviewer, "deployctl was retired this week.");
}

async function approveNewest(reviewer: Client, reason: string): Promise<void> {
  const [review] = (await reviewer.reviews({ status: "OPEN", first: 1 })).nodes;
  if (review) await reviewer.decideReview({ id: review.id, decision: "APPROVE", reason });
}

async function leaveWorkInInbox(agents: Record<AgentName, Client>): Promise<void> {
  await agents["deploy-agent"].remember({
    content: "The gateway request timeout is 45 seconds.",
    key: "gateway/timeout",
  });
  const requests = [
    [
      "billing-agent",
      "A failed card payment is retried after 1, 3 and 7 days.",
      "Support is asked this daily.",
    ],
    [
      "support-agent",
      "Press enquiries go to press.office@example.com, never to the support queue.",
      "Any agent may get one.",
    ],
  ] as const;
  for (const [name, content, reason] of requests) {
    const { memory } = await agents[name].remember({ content });
    await agents[name].promoteMemory({ id: memory.id, scope: "ORG", reason });
  }
}

const TENANT = "demo";

/** The admin of the demo tenant, which is made and filled if it isn't there. */
export async function openDemo({ hub, url }: RunningServer): Promise<Client> {
  const founded = await createTenant(hub, { kind: "OPERATOR" }, { name: TENANT }).catch(
    (error: unknown) => {
      if (error instanceof HubError && error.code === "CONFLICT") return null;
      throw error;
    },
  );
  const { adminKey } = founded ?? (await recoverAdminKey(hub, TENANT));
  const admin = createClient({ url, key: adminKey.secret });
  if (founded) await seedDemo(url, admin);
  return admin;
}
