import { afterAll, beforeAll, expect, test } from "vitest";
import { schema } from "../src/graphql/schema.js";
import { newTenant, openServer, OPERATOR_KEY } from "./server.js";

type Needs = "ANYONE" | "AGENT" | "VIEWER" | "REVIEWER" | "ADMIN" | "OPERATOR";
const PAGE = "{ totalCount }";
const TYPE = "{ __typename }";
const skill = (name: string, scope = "TEAM") =>
  `(input: { name: "${name}", description: "Backups", body: "Run them.", scope: ${scope} })`;

/**
 * Every root field: the least that it needs, and a call in which `$name` is a record's id. A
 * mutation also names the event that it appends. They run in this order.
 */
const FIELDS: Record<string, [needs: Needs, call: string, event?: string]> = {
  viewer: ["ANYONE", TYPE],
  recall: ["ANYONE", `(input: { query: "backups" }) ${TYPE}`],
  bootstrap: ["ANYONE", TYPE],
  rules: ["ANYONE", TYPE],
  recallProfile: ["ANYONE", TYPE],
  learningPolicy: ["VIEWER", TYPE],
  insights: ["VIEWER", TYPE],
  insightsOfKind: ["VIEWER", `(kind: STALE) ${PAGE}`],
  doubts: ["VIEWER", PAGE],
  recallCounts: ["VIEWER", TYPE],
  unansweredQuestions: ["ADMIN", PAGE],
  embedding: ["ANYONE", TYPE],
  memory: ["ANYONE", `(id: $memory) ${TYPE}`],
  memories: ["ANYONE", PAGE],
  memoryCounts: ["ANYONE", `(by: TYPE) ${TYPE}`],
  forgetPreview: ["ANYONE", `(filter: { ids: [$memory] }) ${TYPE}`],
  entity: ["ANYONE", `(id: $entity) ${TYPE}`],
  entities: ["ANYONE", PAGE],
  review: ["ANYONE", `(id: $review) ${TYPE}`],
  reviews: ["VIEWER", PAGE],
  uncheckedSupersessions: ["ADMIN", PAGE],
  skill: ["ANYONE", `(id: $skill) ${TYPE}`],
  skills: ["ANYONE", PAGE],
  skillVersion: ["ANYONE", `(id: $draft) ${TYPE}`],
  skillDiff: ["ANYONE", `(id: $live) ${TYPE}`],
  searchSkills: ["ANYONE", `(query: "backups") ${TYPE}`],
  validateSkill: ["ANYONE", `${skill("valid")} ${TYPE}`],
  skillReceipts: ["VIEWER", PAGE],
  workflow: ["ANYONE", `(id: $workflow) ${TYPE}`],
  workflows: ["ANYONE", PAGE],
  privacyPolicy: ["VIEWER", TYPE],
  rescanPreview: ["ADMIN", TYPE],
  receiptUsage: ["VIEWER", TYPE],
  retentionPolicy: ["VIEWER", TYPE],
  retentionPreview: ["ADMIN", `(input: { purgeForgottenAfterDays: 30 }) ${TYPE}`],
  dataSubject: ["ADMIN", `(input: { identifiers: ["backups"] }) ${TYPE}`],
  dataSubjectRecords: ["ADMIN", `(identifiers: ["backups"]) ${TYPE}`],
  endUsers: ["ADMIN", PAGE],
  endUserRecords: ["ADMIN", `(endUser: "ana") ${TYPE}`],
  languageModel: ["VIEWER", TYPE],
  revertPreview: ["ADMIN", `(agentId: $agent, since: "2999-01-01T00:00:00Z") ${TYPE}`],
  agentRecord: ["VIEWER", "(agentId: $agent) { failing { id } quarantines { id } }"],
  quarantinePreview: ["ADMIN", `(agentId: $agent, since: "2000-01-01T00:00:00Z") ${TYPE}`],
  feedCursor: ["ANYONE", ""],
  memoryEvents: ["ANYONE", TYPE],
  pendingCorrections: ["AGENT", PAGE],
  sessionCorrections: ["AGENT", TYPE],
  reviewEvents: ["VIEWER", TYPE],
  exposure: ["VIEWER", `(memoryId: $memory) ${PAGE}`],
  activity: ["VIEWER", TYPE],
  jobs: ["VIEWER", TYPE],
  revealMemory: ["ADMIN", `(id: $memory) ${TYPE}`],
  webhooks: ["ADMIN", PAGE],
  webhook: ["ADMIN", `(id: $webhook) ${TYPE}`],
  agent: ["VIEWER", `(id: $agent) ${TYPE}`],
  agents: ["VIEWER", PAGE],
  fleets: ["VIEWER", PAGE],
  fleetGrants: ["VIEWER", PAGE],
  people: ["VIEWER", PAGE],
  auditEvents: ["VIEWER", PAGE],
  verifyAudit: ["VIEWER", TYPE],
  receipts: ["VIEWER", PAGE],
  refusals: ["VIEWER", PAGE],
  apiKeys: ["ADMIN", PAGE],
  tenants: ["OPERATOR", PAGE],
  groupMappings: ["ADMIN", TYPE],
  usage: ["ANYONE", TYPE],
  agentUsage: ["VIEWER", PAGE],
  quotas: ["VIEWER", TYPE],
  tenantUsage: ["OPERATOR", `(tenantId: $tenant) ${TYPE}`],

  remember: ["ANYONE", `(input: { content: "apples" }) ${TYPE}`, "memory.created"],
  rememberMany: ["ANYONE", `(inputs: [{ content: "bricks" }]) ${TYPE}`, "memory.created"],
  rememberConversation: [
    "ANYONE",
    `(input: { thread: "call", endUser: "ana", messages: [{ role: USER, content: "cedars" }] }) ${TYPE}`,
    "memory.created",
  ],
  eraseEndUser: ["ADMIN", `(endUser: "ana") ${TYPE}`, "end_user.erased"],
  reportOutcome: [
    "ANYONE",
    `(input: { memoryIds: [$memory], result: SUCCESS }) ${TYPE}`,
    "outcome.reported",
  ],
  setRule: ["ANYONE", `(input: { content: "Be brief." }) ${TYPE}`, "memory.created"],
  setRecallProfile: ["ANYONE", `(input: { hops: 1 }) ${TYPE}`, "profile.changed"],
  setLearningPolicy: [
    "ADMIN",
    `(input: { crystalliseNightly: false }) ${TYPE}`,
    "learning_policy.changed",
  ],
  crystallise: ["ADMIN", TYPE, "memory.merged"],
  undoMerge: ["ADMIN", `(id: $merged) ${TYPE}`, "memory.unmerged"],
  updateMemory: ["ANYONE", `(input: { id: $memory, title: "a" }) ${TYPE}`, "memory.updated"],
  promoteMemory: ["ANYONE", `(input: { id: $memory, scope: ORG }) ${TYPE}`, "memory.promoted"],
  supersedeMemory: [
    "ANYONE",
    `(input: { id: $old, successorId: $memory }) ${TYPE}`,
    "memory.superseded",
  ],
  settleMemory: [
    "ANYONE",
    `(input: { id: $memory, keeps: [$beside] }) ${TYPE}`,
    "update.dismissed",
  ],
  confirmSupersession: ["ADMIN", `(id: $unchecked) ${TYPE}`, "supersession.confirmed"],
  undoSupersession: ["ANYONE", `(id: $old) ${TYPE}`, "memory.revived"],
  decideReview: [
    "REVIEWER",
    `(input: { id: $review, decision: APPROVE }) ${TYPE}`,
    "review.approved",
  ],
  draftSkill: ["ANYONE", `${skill("drafted")} ${TYPE}`, "skill.drafted"],
  submitSkillDraft: ["ANYONE", `(id: $draft) ${TYPE}`, "skill.proposed"],
  proposeSkill: ["ANYONE", `${skill("proposed")} ${TYPE}`, "skill.proposed"],
  reviseSkill: ["ANYONE", `(input: { id: $skill, name: "renamed" }) ${TYPE}`, "skill.activated"],
  rollBackSkill: ["ANYONE", `(input: { id: $skill }) ${TYPE}`, "skill.rolled_back"],
  deprecateSkill: ["ANYONE", `(id: $skill) ${TYPE}`, "skill.deprecated"],
  quarantineSkill: ["REVIEWER", `(id: $shared) ${TYPE}`, "skill.quarantined"],
  releaseSkill: ["ADMIN", `(id: $shared) ${TYPE}`, "skill.released"],
  eraseSkill: ["ADMIN", "(id: $skill)", "skill.erased"],
  trackWorkflow: ["ANYONE", `(input: { name: "a", description: "b" }) ${TYPE}`, "workflow.tracked"],
  proposeWorkflow: ["ANYONE", `(id: $workflow) ${TYPE}`, "skill.proposed"],
  mergeEntities: ["ADMIN", `(input: { id: $entity, intoId: $other }) ${TYPE}`, "entity.merged"],
  unmergeEntity: ["ADMIN", "(input: { id: $entity })", "entity.unmerged"],
  eraseMemory: ["ADMIN", "(id: $old)", "memory.erased"],
  approvePreferences: ["REVIEWER", "(input: { reviewIds: [$preference] })", "review.approved"],
  undoQuarantine: ["ADMIN", `(id: $quarantine) ${TYPE}`, "quarantine.undone"],
  quarantineAgent: [
    "ADMIN",
    `(input: { agentId: $rogue, since: "2000-01-01T00:00:00Z" }) ${TYPE}`,
    "agent.quarantined",
  ],
  revertAgent: [
    "ADMIN",
    `(input: { agentId: $agent, since: "2999-01-01T00:00:00Z", expectedCount: 0 }) ${TYPE}`,
    "agent.reverted",
  ],
  setPrivacyPolicy: ["ADMIN", `(input: { rules: [{ action: MASK }] }) ${TYPE}`, "policy.changed"],
  setRetentionPolicy: ["ADMIN", `(input: {}) ${TYPE}`, "retention_policy.changed"],
  eraseDataSubject: [
    "ADMIN",
    `(input: { identifiers: ["bricks"], expectedCount: 1 }) ${TYPE}`,
    "subject.erased",
  ],
  rescanMemories: ["ADMIN", "", "rescan.started"],
  archiveMemory: ["ANYONE", `(id: $memory) ${TYPE}`, "memory.archived"],
  restoreMemory: ["ANYONE", `(id: $memory) ${TYPE}`, "memory.restored"],
  forgetMemory: ["ANYONE", `(id: $memory) ${TYPE}`, "memory.forgotten"],
  restoreMemories: ["ADMIN", `(batchId: $batch) ${TYPE}`, "memory.restored"],
  forgetMemories: [
    "ANYONE",
    `(input: { filter: { thread: "bulk" }, expectedCount: 1 }) ${TYPE}`,
    "memory.forgotten",
  ],
  acknowledgeCorrections: ["AGENT", "(through: $cursor)", "corrections.acknowledged"],
  createConsoleLink: ["VIEWER", TYPE, "link.created"],
  createWebhook: [
    "ADMIN",
    `(input: { url: $receiver, topic: CORRECTIONS, agentId: $agent }) ${TYPE}`,
    "webhook.created",
  ],
  setWebhookPaused: ["ADMIN", `(input: { id: $webhook, paused: true }) ${TYPE}`, "webhook.paused"],
  deleteWebhook: ["ADMIN", "(id: $webhook)", "webhook.deleted"],
  createFleet: ["ADMIN", `(input: { name: "billing" }) ${TYPE}`, "fleet.created"],
  grantFleetAccess: [
    "ADMIN",
    `(input: { reader: "default", source: "platform" }) ${TYPE}`,
    "grant.created",
  ],
  revokeFleetGrant: ["ADMIN", `(id: $grant) ${TYPE}`, "grant.revoked"],
  createAgent: ["ADMIN", `(input: { name: "a", fleet: "default" }) ${TYPE}`, "agent.created"],
  setAgentTrust: [
    "ADMIN",
    `(input: { agentId: $agent, trust: ADMIN }) ${TYPE}`,
    "agent.trust_changed",
  ],
  moveAgent: ["ADMIN", `(input: { agentId: $agent, fleet: "default" }) ${TYPE}`, "agent.moved"],
  setAgentSuspended: [
    "ADMIN",
    `(input: { agentId: $agent, suspended: true }) ${TYPE}`,
    "agent.suspended",
  ],
  createPerson: ["ADMIN", `(input: { name: "a", role: VIEWER }) ${TYPE}`, "person.created"],
  setPersonRole: [
    "ADMIN",
    `(input: { personId: $person, role: REVIEWER }) ${TYPE}`,
    "person.role_changed",
  ],
  setPersonSuspended: [
    "ADMIN",
    `(input: { personId: $person, suspended: true }) ${TYPE}`,
    "person.suspended",
  ],
  mapGroup: ["ADMIN", `(input: { group: "staff", role: VIEWER }) ${TYPE}`, "group.mapped"],
  unmapGroup: ["ADMIN", `(group: "staff") ${TYPE}`, "group.unmapped"],
  setQuota: ["ADMIN", `(input: { level: TENANT, memories: 1000 }) ${TYPE}`, "quota.changed"],
  setTenantQuota: ["OPERATOR", `(input: { tenantId: $tenant, memories: 1000 }) ${TYPE}`],
  issueKey: ["ADMIN", `(input: { ownerId: $agent }) ${TYPE}`, "key.issued"],
  rotateKey: ["ADMIN", `(input: { id: $key, graceSeconds: 600 }) ${TYPE}`, "key.rotated"],
  revokeKey: ["ADMIN", `(id: $key) ${TYPE}`, "key.revoked"],
  createTenant: ["OPERATOR", `(input: { name: $agent }) ${TYPE}`],
  purgeTenant: ["OPERATOR", `(input: { id: $tenant, name: "leaving" }) ${TYPE}`],
};

const queries = Object.keys(schema.getQueryType()!.getFields());
const mutations = Object.keys(schema.getMutationType()!.getFields());

async function setUp() {
  const server = await openServer({ webhookRanges: ["127.0.0.1/32"] });
  const { admin, agent, person } = await newTenant(server);
  const mutate = (call: string) => admin.get(`mutation { ${call} }`);
  const write = async (thread: string) =>
    (await mutate(`remember(input: { content: "Backups", thread: "${thread}" }) { memory { id } }`))
      .memory.id;
  const [target, adminId] = [
    await agent(),
    (await admin.get("{ viewer { actor { id } } }")).actor.id,
  ];
  await write("bulk");
  const { memory } = await target.get(
    `mutation { remember(input: { content: "cart-api uses cart-db" }) { memory { id entities { id } } } }`,
  );
  const { review } = await target.get(
    `mutation { promoteMemory(input: { id: "${memory.id}", scope: ORG }) { review { id } } }`,
  );
  const ids: Record<string, string> = {
    review: review.id,
    entity: memory.entities[0].id,
    other: memory.entities[1].id,
    old: await write("old"),
    beside: await write("beside"),
    unchecked: await write("unchecked"),
    agent: target.id,
    key: target.keyId,
    person: (await person("VIEWER")).id,
    memory: await write("single"),
    grant: (
      await mutate(`grantFleetAccess(input: { reader: "platform", source: "default" }) { id }`)
    ).id,
    batch: (await mutate(`forgetMemories${FIELDS.forgetMemories![1].replace(TYPE, "{ batchId }")}`))
      .batchId,
  };
  await mutate(
    `supersedeMemory(input: { id: "${ids.unchecked}", successorId: "${ids.beside}" }) ${TYPE}`,
  );
  const { tenant } = await admin.get("{ viewer { tenant { id } } }");
  await server.hub.db.inTenant(
    tenant.id,
    (tx) => tx.$executeRaw`UPDATE supersessions SET basis = 'DETECTED'`,
  );
  const sayTwice = async (fact: string) => {
    for (const content of [fact, `${fact}.`])
      await mutate(`remember(input: { content: "${content}" }) ${TYPE}`);
  };
  await sayTwice("Kettles boil water");
  ids.merged = (await mutate("crystallise { merges { memory { id } } }")).merges[0].memory.id;
  await sayTwice("Ladders reach roofs");
  const readOnly = await mutate(
    `issueKey(input: { ownerId: "${adminId}", readOnly: true }) { secret }`,
  );
  const callers = {
    stranger: server.client("unknown"),
    operator: server.client(OPERATOR_KEY),
    agent: await agent("default", "ADMIN"),
    viewer: await person("VIEWER"),
    reviewer: await person("REVIEWER"),
    readOnly: server.client(readOnly.secret),
    admin,
  };
  await callers.agent.get(`{ memory(id: "${ids.old}") { id } }`);
  await mutate(`updateMemory(input: { id: "${ids.old}", title: "Edited" }) { id }`);
  ids.cursor = await admin.get("{ feedCursor }");
  ids.skill = (await mutate(`proposeSkill${skill("own", "AGENT")} { skill { id } }`)).skill.id;
  const draft = await mutate(`draftSkill${skill("shared")} { id skillId }`);
  [ids.draft, ids.shared] = [draft.id, draft.skillId];
  const { version, review: proposed } = await mutate(
    `proposeSkill${skill("live")} { version { id } review { id } }`,
  );
  await mutate(`decideReview(input: { id: "${proposed.id}", decision: APPROVE }) { id }`);
  ids.live = version.id;
  ids.workflow = (
    await mutate(
      `trackWorkflow(input: { name: "Back up", description: "Nightly" }) { workflow { id } }`,
    )
  ).workflow.id;
  ids.tenant = (
    await callers.operator.get(
      `mutation { createTenant(input: { name: "leaving" }) { tenant { id } } }`,
    )
  ).tenant.id;
  await target.get(
    `mutation { remember(input: { content: "Use tabs.", type: PREFERENCE, scope: TEAM }) ${TYPE} }`,
  );
  ids.preference = (await admin.get("{ reviews(kind: PREFERENCE) { nodes { id } } }")).nodes[0].id;
  ids.rogue = (await agent()).id;
  ids.quarantine = (
    await mutate(
      `quarantineAgent(input: { agentId: "${ids.rogue}", since: "2000-01-01T00:00:00Z" }) { id }`,
    )
  ).id;
  ids.receiver = server.url;
  ids.webhook = (
    await mutate(
      `createWebhook(input: { url: "${server.url}", topic: CORRECTIONS, agentId: "${target.id}" }) { webhook { id } }`,
    )
  ).webhook.id;
  return { server, ids, callers };
}

let company: Awaited<ReturnType<typeof setUp>>;
beforeAll(async () => void (company = await setUp()));
afterAll(() => company.server.close());

test("every root field is listed here", () => {
  expect(Object.keys(FIELDS).toSorted()).toEqual([...queries, ...mutations].toSorted());
});

test.each(Object.keys(FIELDS))("%s serves only those who may, on the record", async (field) => {
  const { ids, callers } = company;
  const [needs, call, event] = FIELDS[field]!;
  const mutates = mutations.includes(field);
  const filled = call.replaceAll(/\$(\w+)/g, (_, name: string) => `"${ids[name]}"`);
  const outcome = async (who: keyof typeof callers) =>
    (await callers[who].send(`${mutates ? "mutation" : "query"} { ${field} ${filled} }`)).code;
  const latest = () =>
    callers.admin.get("{ auditEvents(newestFirst: true, first: 1) { nodes { cursor } } }");
  const { cursor } = (await latest()).nodes[0];

  const allowed = {
    ANYONE: ["admin", "readOnly", "reviewer", "viewer", "agent"],
    VIEWER: ["admin", "readOnly", "reviewer", "viewer"],
    AGENT: ["agent"],
    REVIEWER: ["reviewer", "admin", "readOnly"],
    ADMIN: ["admin", "readOnly"],
    OPERATOR: ["operator"],
  }[needs] as (keyof typeof callers)[];
  expect(await outcome("stranger")).toBe("UNAUTHENTICATED");
  for (const who of ["operator", "agent", "viewer", "reviewer", "readOnly", "admin"] as const) {
    const refused = !allowed.includes(who) || (mutates && who === "readOnly");
    // A mutation can succeed only once; who may change which memory is the property test's matter.
    if (mutates && !refused && who !== allowed[0]) continue;
    expect(await outcome(who), `as ${who}`).toBe(refused ? "FORBIDDEN" : undefined);
  }

  const { nodes } = await callers.admin.get(
    `{ auditEvents(after: "${cursor}") { nodes { action } } }`,
  );
  const actions = nodes.map(({ action }: { action: string }) => action);
  expect(actions.includes(event)).toBe(mutates && needs !== "OPERATOR");
});

test("a refused field is recorded once, and leaves its siblings answered", async () => {
  const { admin, person } = await newTenant();
  const viewer = await person("VIEWER");
  for (const query of ["a", "b"])
    await admin.get(`{ recall(input: { query: "${query}" }) ${TYPE} }`);
  expect(await viewer.send("{ receipts { nodes { kind question } } }")).toMatchObject({
    status: 200,
    code: "FORBIDDEN",
    data: { receipts: { nodes: [{ kind: "RECALL", question: null }, { question: null }] } },
  });
  expect(await admin.get("{ refusals { nodes { operation code actor { id } } } }")).toEqual({
    nodes: [{ operation: "question", code: "FORBIDDEN", actor: { id: viewer.id } }],
  });
});
