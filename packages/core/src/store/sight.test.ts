import { entityKey } from "@memhub/text";
import { isEqual } from "es-toolkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { pagedEvents } from "../../test/feeds.js";
import { eventually } from "../../test/outcome.js";
import { newSkillScene } from "../../test/skills.js";
import { MASKED_BACKLOG } from "../features/privacy/masked-backlog.js";
import { entityIdOf } from "../search/graph.js";

type Scene = Awaited<ReturnType<typeof newSkillScene>>;
type Customer = (typeof CUSTOMERS)[number];

const CUSTOMERS = [
  { name: "Maria Lopez", email: "mlopez@harbour.org", phone: "+1 415 555 0134" },
  { name: "David Fischer", email: "dfischer@granite.org", phone: "+1 212 555 0178" },
] as const;
const TOPICS = ["refund", "invoice", "parcel", "warranty"];
const occurredAt = new Date("2020-01-01");

/** Two tenants with one seed differ only in the personal data. */
async function companyServing({ name, email, phone }: Customer) {
  const scene = await newSkillScene();
  const { hub, agent, stored, publish } = scene;
  const writer = await agent();
  const texts = [
    (topic: string) => `Customer ${name} asked about the ${topic}.`,
    (topic: string) => `${name}: my ${topic} is late, call ${phone} today.`,
    (topic: string) => `Send the ${topic} to ${email} by noon.`,
    (topic: string) => `Ms. ${name} owns ledger-db and its ${topic}.`,
    (topic: string) => `Support: the ${topic} desk opens at nine.`,
  ];
  const labels = [
    { source: `mail/${email}`, thread: "desk" },
    { key: email, thread: "desk" },
    { project: email },
    { thread: email },
    { tags: [email, "billing"], title: `Note on ${email}` },
    { thread: "desk" },
  ];
  const note = fc.tuple(fc.constantFrom(...TOPICS), fc.constantFrom(...labels.slice(2)));
  for (const [n, [topic, label]] of fc.sample(note, { seed: 17, numRuns: 12 }).entries()) {
    const content = `${texts[n % texts.length]!(topic)} Case ${n}.`;
    const more = labels[n] ?? label;
    await stored(writer, content, { type: "EPISODE", occurredAt, ...more });
  }
  const description = `Sends a refund notice to Ms. ${name} at ${email} by mail.`;
  await publish(writer, {
    name: "notify",
    description,
    body: `Call Ms. ${name} on ${phone} about the desk.`,
  });
  await publish(writer, { name: "local", project: email });
  await core.trackWorkflow(hub, writer, { name: "refund", description, project: email });
  return { ...scene, writer, viewer: await scene.person("VIEWER") };
}

/** All that the caller learns by guessing that the customer is this one. */
async function learnt(
  { hub, tenant, ask }: Scene,
  by: core.Caller,
  { name, email, phone }: Customer,
) {
  const rounded = (value: unknown) =>
    JSON.stringify(value, (_, each) => (typeof each === "number" ? each.toFixed(4) : each));
  const seen: Record<string, unknown> = {};
  for (const filter of [
    { sourcePrefix: `mail/${email.slice(0, 2)}` },
    { search: name },
    { searchPrefixes: name.slice(0, 4) },
    { search: email },
    { key: email },
    { project: email, onlyProject: true },
    { thread: email },
    { tags: [email] },
    { entityIds: [entityIdOf(tenant.id, entityKey(name))] },
  ]) {
    const which = Object.keys(filter)[0]! + Object.keys(seen).length;
    seen[`list ${which}`] = (await core.listMemories(hub, by, { filter })).nodes.length;
    seen[`count ${which}`] = await core.countMemories(hub, by, { by: "PROJECT", filter });
    seen[`feed ${which}`] = (await pagedEvents(hub, by, { filter })).length;
    seen[`past ${which}`] = (await ask(by, "case", { filter, asOf: new Date() })).hits.length;
  }
  for (const query of [name, email, phone, `what did ${name} say of the desk`, `refund ${email}`]) {
    const { hits } = await ask(by, query);
    seen[`recall ${query}`] = rounded(
      hits.map((hit) => [hit.memory.content, hit.score, hit.explanation]),
    );
    seen[`standing ${query}`] = (await pagedEvents(hub, by, { question: query })).length;
    const skills = await core.searchSkills(hub, by, { query });
    seen[`skills ${query}`] = rounded(skills.map(({ skill, score }) => [skill.name, score]));
  }
  seen.entities = (await core.listEntities(hub, by, { search: name })).nodes.length;
  seen.skills = (await core.listSkills(hub, by, { project: email })).nodes.length;
  seen.workflows = (await core.listWorkflows(hub, by, { project: email })).nodes.length;
  return seen;
}

test("a viewer learns the same from a right guess at masked data as from a wrong one", async () => {
  const [guess] = CUSTOMERS;
  const [right, wrong] = [await companyServing(guess), await companyServing(CUSTOMERS[1])];
  expect(await learnt(right, right.viewer, guess)).toEqual(
    await learnt(wrong, wrong.viewer, guess),
  );

  // Each of the probes tells the two apart for an agent, who sees the data.
  const [plain, other] = [
    await learnt(right, right.writer, guess),
    await learnt(wrong, wrong.writer, guess),
  ];
  expect(Object.keys(plain).filter((probe) => isEqual(plain[probe], other[probe]))).toEqual([]);
});

test("a viewer finds a masked memory by its other words and labels, also one from before the index", async () => {
  const { hub, tenant, admin, stored, person, answers } = await newSkillScene();
  const viewer = await person("VIEWER");
  const labels = { source: "mail/ann@example.org", tags: ["billing"], project: "shop" };
  const { id } = await stored(admin, "Send the parcel to ann@example.org.", labels);
  await core.updateMemory(hub, admin, { id, content: "Send the invoice to ann@example.org." });
  const filter = { sourcePrefix: "mail/", tags: ["billing"], project: "shop", search: "invoice" };
  const found = () => answers(viewer, "where does the invoice go", { filter });
  expect(await found()).toEqual(["Send the invoice to [EMAIL]."]);

  await hub.db.inTenant(tenant.id, async (tx) => {
    await tx.maskedLabels.deleteMany();
    await tx.maskedPosting.deleteMany();
  });
  expect(await found()).toEqual([]);
  await hub.db.inDirectory((tx) => hub.db.jobs.add(tx, MASKED_BACKLOG, "all", {}));
  await eventually(async () => expect(await found()).toHaveLength(1));
});
