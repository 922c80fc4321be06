import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";
import { file, newSkillScene } from "../../../test/skills.js";
import { PLACES, SUBJECT_RECORD_KINDS } from "./places.js";

const NAME = "Zebedee Quillfeather";
const identifiers = [NAME, "zq@example.com", "+1 415 555 0100"];

type Scene = Awaited<ReturnType<typeof newSkillScene>>;

/** Each record mentions the person in one field only, and is linked to no other that does. */
async function mentionEverywhere(scene: Scene) {
  const { hub, admin, tenant, agent, person, stored, ask, publish } = scene;
  const writer = await agent("platform", "STANDARD", "zebedee-quillfeather-assistant");
  await person("VIEWER", NAME);
  await core.createFleet(hub, admin, { name: `Team ${NAME}` });
  await core.issueKey(hub, admin, { ownerId: writer.id, name: `${NAME}'s laptop` });
  await core.setAgentTrust(hub, admin, { agentId: writer.id, trust: "RESTRICTED", reason: NAME });
  await core.setAgentTrust(hub, admin, { agentId: writer.id, trust: "STANDARD" });

  await stored(writer, `${NAME} owns billing-api.`, { scope: "AGENT" });
  await core.forgetMemory(hub, writer, await stored(writer, "Mail ZQ@example.com about fees."));
  const edited = await stored(writer, `${NAME} likes figs.`);
  await core.updateMemory(hub, writer, { id: edited.id, content: "Someone likes figs." });
  const fields = ["title", "key", "project", "thread", "source", "endUser", "speaker"].map(
    (field) => ({
      [field]: NAME,
    }),
  );
  const more = [...fields, { tags: [NAME] }, { metadata: { [NAME]: 1 } }, { metadata: 4155550100 }];
  for (const [index, each] of more.entries())
    await stored(writer, `Run ${index}.`, { type: "EPISODE", ...each });

  await core.eraseMemory(hub, admin, (await stored(writer, "Gone.", { endUser: NAME })).id);
  await core.issueKey(hub, admin, { ownerId: writer.id, endUser: NAME });
  await ask(writer, "anything", { endUser: NAME, filter: { types: ["PLAN"] } });

  const [old, kept] = [await stored(writer, "Apples."), await stored(writer, "Bricks.")];
  await core.supersedeMemory(hub, writer, { id: old.id, successorId: kept.id, reason: NAME });
  const { review } = await core.promoteMemory(hub, writer, {
    id: kept.id,
    scope: "ORG",
    reason: NAME,
  });
  await core.decideReview(hub, admin, { id: review!.id, decision: "REJECT", reason: NAME });
  await ask(writer, `who is ${NAME}`, { filter: { ids: [kept.id] } });
  await scene.read(writer, kept.id);
  await core.reportOutcome(hub, writer, { memoryIds: [kept.id], result: "PARTIAL", note: NAME });

  await publish(writer, { name: "in-body", body: `Ask ${NAME}.` });
  await publish(writer, { name: "in-file", files: [file("owners.csv", `\ufeff1,${NAME}\r\n`)] });
  await publish(writer, { name: "in-path", files: [file("zebedee_quillfeather.txt")] });
  await publish(writer, { name: "innocent" });
  await core.trackWorkflow(hub, writer, { name: "Onboard", description: `For ${NAME}` });
  await core.trackWorkflow(hub, writer, {
    name: "Prune logs",
    description: "Frees disk",
    note: NAME,
  });

  // The agent is suspended, so that nothing is ever sent.
  const listener = await agent();
  await core.setAgentSuspended(hub, admin, { agentId: listener.id, suspended: true });
  const hook = {
    url: "https://example.com/",
    topic: "MEMORY_EVENTS",
    agentId: listener.id,
  } as const;
  await core.createWebhook(hub, admin, { ...hook, question: NAME });
  const { webhook } = await core.createWebhook(hub, admin, hook);
  const attempt = { id: webhook.id, sequence: 1, attempt: 1, at: new Date(), durationMs: 1 };
  await hub.db.inTenant(tenant.id, (tx) =>
    tx.webhookDelivery.createMany({ data: { ...attempt, webhookId: webhook.id, error: NAME } }),
  );
  return { writer, kept };
}

test("a person is found in every kind of record, exported, and erased from every table", async () => {
  const scene = await newSkillScene();
  const { hub, admin, signIn, answers, names, tablesHolding } = scene;
  const { writer } = await mentionEverywhere(scene);
  const neighbour = await newSkillScene();
  await neighbour.stored(neighbour.admin, `${NAME} is another tenant's customer.`);
  const traces = [
    "quillfeath",
    "zebede",
    "zq@",
    "4155550100",
    Buffer.from("Quill").toString("hex"),
  ];
  const holding = async () => [...new Set((await Promise.all(traces.map(tablesHolding))).flat())];
  expect(await holding()).toEqual(expect.arrayContaining(["postings", "mentions", "skill_files"]));

  const found = await core.findDataSubject(hub, admin, { identifiers, reason: "Case 17" });
  expect(found.kinds.map(({ kind }) => kind)).toEqual(SUBJECT_RECORD_KINDS);
  expect(found.kinds[0]).toEqual({ kind: "MEMORY", count: 14 });
  const exported: core.SubjectRecord[] = [];
  for (let after: string | null = null, more = true; more;) {
    const page = await core.exportDataSubject(hub, admin, { identifiers, first: 4, after });
    exported.push(...page.nodes);
    ({ endCursor: after, hasNextPage: more } = page.pageInfo);
  }
  expect(exported).toEqual(found.sample);
  expect(exported.find(({ excerpt }) => excerpt.includes("figs"))?.fields).toMatchObject({
    content: "Someone likes figs.",
    revisions: [{ content: `${NAME} likes figs.` }],
  });

  await core.eraseDataSubject(hub, admin, { identifiers, expectedCount: found.count });
  expect(await holding()).toEqual([]);
  expect((await core.verifyAudit(hub, admin)).intact).toBe(true);
  expect((await core.findDataSubject(hub, admin, { identifiers })).count).toBe(0);

  expect((await signIn(writer.secret)).name).toMatch(/^erased-/);
  expect(await answers(writer, "bricks")).toEqual(["Bricks."]);
  expect(await names(writer)).toEqual(["innocent"]);
  expect(await neighbour.tablesHolding(NAME)).toContain("memories");
  const actions = ["subject.searched", "subject.exported", "subject.erased"];
  const { nodes } = await core.listAuditEvents(hub, admin, { filter: { actions } });
  expect([...new Set(nodes.map(({ action }) => action))]).toEqual(actions);
  expect(nodes[0]).toMatchObject({ actor: { id: admin.id }, reason: "Case 17" });
});

/** Settings, and text that the hub makes up itself or derives from a searched column of the same record. */
const NOT_SEARCHED = `
  *.scope *.min_trust *.status *.kind *.type *.basis *.pii *.pii_spans *.salt *.secret_hash *.handle
  *.space *.terms *.hash actors.trust actors.role actors.recall_profile audit_events.action
  audit_events.details audit_events.previous_hash idempotency_keys.key_digest
  idempotency_keys.input_digest memories.embedded_in memories.multilingual_in memories.language
  memories.fingerprint memories.supplied
  memories.speaker memories.role memory_revisions.supplied_fields outcomes.result postings.term privacy_rules.action
  refusals.operation refusals.code retention_policies.expiry skill_files.sha256 skill_receipts.shown
  skill_versions.digest skill_versions.body_terms webhooks.topic webhooks.secret tenants.name
  masked_labels.tags masked_labels.labels masked_postings.term encryption_key.id quarantines.effects actors.subject
  actors.groups group_mappings.group_name group_mappings.role group_mappings.assistant_trust quotas.level
  connections.trust connections.resource connections.redirect_uri connections.client_hash
  connections.code_hash connections.code_challenge connections.access_hash connections.refresh_hash
  connections.family_hash`;
const SEARCHED_WITH_THEIR_MEMORY = `
  memory_revisions.title memory_revisions.summary memory_revisions.tags memory_revisions.content
  memory_revisions.entities memory_revisions.relations memory_revisions.metadata
  mentions.name relations.predicate`;
const SEARCHED_FIELD_BY_FIELD = "reviews.edit";

test("every column that can hold text is searched, or is listed here as holding none of a person's", async () => {
  const { hub } = await newSkillScene();
  const columns = await hub.db.inDirectory(
    (tx) => tx.$queryRaw<{ table: string; column: string }[]>`
      SELECT table_name::text AS table, column_name::text AS column FROM information_schema.columns
      WHERE table_schema = 'public' AND udt_name ~ 'text|char|json|bytea'`,
  );
  const known = [
    ...`${NOT_SEARCHED} ${SEARCHED_WITH_THEIR_MEMORY} ${SEARCHED_FIELD_BY_FIELD}`.split(/\s+/),
    ...Object.values(PLACES).flatMap(({ table, columns, bytes }) =>
      [...columns, bytes].map((column) => `${table}.${column}`),
    ),
  ];
  expect(columns).toContainEqual({ table: "memories", column: "content" });
  expect(
    columns.filter(
      ({ table, column }) => ![table, "*"].some((t) => known.includes(`${t}.${column}`)),
    ),
  ).toEqual([]);
});

test("a name that an admin merged into the person's counts as theirs, and the merge is erased too", async () => {
  const { hub, admin, stored, tablesHolding } = await newSkillScene();
  await stored(admin, `${NAME} owns billing-api.`);
  await stored(admin, "The pager is with `zebq` today.");
  const [alias, entity] = await Promise.all(
    ["zebq", NAME].map((name) => core.findEntity(hub, admin, { name })),
  );
  await core.mergeEntities(hub, admin, { id: alias!.id, intoId: entity!.id });
  await core.eraseDataSubject(hub, admin, { identifiers, expectedCount: 2 });
  expect(await tablesHolding("zebq")).toEqual([]);
  expect(await tablesHolding(entity!.id)).toEqual(["audit_events"]);
});

test("a search counts what was drawn from the person's memories, which goes with them", async () => {
  const { hub, admin, stored, statusesOf } = await newSkillScene();
  const sources = [
    await stored(admin, "Kettles boil water"),
    await stored(admin, "Kettles boil water.", { thread: NAME }),
  ];
  const { memory } = (await core.crystallise(hub, admin, {})).merges[0]!;
  expect(await core.findDataSubject(hub, admin, { identifiers })).toMatchObject({
    count: 1,
    derived: 2,
  });
  await core.eraseDataSubject(hub, admin, { identifiers, expectedCount: 1 });
  expect(await statusesOf(memory, ...sources)).toEqual([undefined, undefined, undefined]);
});

test("a wrong count, a reason that names the person, or a search for anything erases nothing", async () => {
  const { hub, admin, stored, statusesOf } = await newSkillScene();
  const memory = await stored(admin, `${NAME} owns billing-api.`);
  const erase = (more: object) =>
    outcomeOf(core.eraseDataSubject(hub, admin, { identifiers, expectedCount: 1, ...more }));
  expect(await erase({ expectedCount: 2 })).toBe("CONFLICT");
  expect(await erase({ reason: `Asked by ${NAME}` })).toBe("BAD_USER_INPUT");
  for (const identifiers of [[], [""], [".*"], ["a"], [NAME, " "]])
    expect(await erase({ identifiers })).toBe("BAD_USER_INPUT");
  expect(await erase({ identifiers: Array(21).fill(NAME) })).toBe("LIMIT_EXCEEDED");
  expect(await statusesOf(memory)).toEqual(["ACTIVE"]);
});

test("erasing an id leaves the memories about longer ids that begin with it", async () => {
  const { hub, admin, stored, statusesOf } = await newScene();
  const others = [];
  for (const id of ["cust-1-eu", "cust-1.5", "cust-1_b", "cust-10"]) {
    others.push(await stored(admin, `The account ${id} depends on ledger-db.`, { project: id }));
  }
  const own = await stored(admin, "Invoices go to cust-1's head office.");
  await core.eraseDataSubject(hub, admin, { identifiers: ["cust-1"], expectedCount: 1 });
  expect(await statusesOf(own, ...others)).toEqual([undefined, ...others.map(() => "ACTIVE")]);
});
