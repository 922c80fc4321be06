import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { eventually, outcomeOf } from "../../test/outcome.js";
import { moment, newScene } from "../../test/scene.js";

const TOKEN = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_");
const EMAIL = "maria.keller@northwind.io";
const NOTE = `Send the invoice to ${EMAIL} today.`;

test.each([
  ["content", { content: `First line.\nUse ${TOKEN} here.` }, "line 2, column 5"],
  ["title", { title: TOKEN }, "column 1"],
  ["tags.1", { tags: ["fine", TOKEN] }, "column 1"],
  ["metadata.deep.0", { metadata: { deep: [TOKEN] } }, "column 1"],
  ["metadata", { metadata: { [TOKEN]: 1 } }, "column 1"],
  ["metadata.password", { metadata: { password: "x7Gq9$wLm2Pz" } }, "column 1"],
  ["key", { key: TOKEN }, "column 1"],
  ["project", { project: TOKEN }, "column 1"],
  ["thread", { thread: TOKEN }, "column 1"],
  ["source", { source: `https://ci:${"x7Gq9wLm2Pz"}@git.internal/repo` }, "column 12"],
  ["idempotencyKey", { idempotencyKey: TOKEN }, "column 1"],
])("a secret in %s is refused by its place, never by its value", async (field, input, place) => {
  const { admin, write } = await newScene();
  const error = await write(admin, "Harmless.", input).catch((refusal) => refusal);
  expect(error).toMatchObject({ code: "SECRET_DETECTED", details: { field } });
  expect(error.message).toContain(place);
  expect(error.message).not.toMatch(/wWPw5k|x7Gq9/);
});

test("no entrance lets a secret reach any table", async () => {
  const { hub, admin, stored, ask, tablesHolding } = await newScene();
  const { id } = await stored(admin, "The token for the build is in the vault.");
  const attempts = [
    () => core.updateMemory(hub, admin, { id, content: TOKEN }),
    () => core.forgetMemory(hub, admin, { id, reason: TOKEN }),
    () => core.promoteMemory(hub, admin, { id, scope: "ORG", reason: TOKEN }),
    () => core.createAgent(hub, admin, { name: TOKEN, fleet: "x" }),
  ];
  for (const attempt of attempts) expect(await outcomeOf(attempt())).toBe("SECRET_DETECTED");
  expect(
    await core.rememberMany(hub, admin, [{ content: TOKEN }, { content: "Fine." }]),
  ).toMatchObject([{ error: { code: "SECRET_DETECTED" } }, { error: null }]);
  const { receiptId } = await ask(admin, `Is ${TOKEN} the token for the build?`);
  expect(await core.readQuestions(hub, admin, [receiptId])).toMatchObject([
    { question: "Is [SECRET] the token for the build?" },
  ]);
  expect(await tablesHolding(TOKEN.slice(4))).toEqual([]);
});

test("by default personal data is flagged, and held only if sensitive and bound for ORG", async () => {
  const { hub, admin, stored } = await newScene();
  const flagged = await stored(admin, NOTE);
  expect(flagged).toMatchObject({ status: "ACTIVE", content: NOTE, pii: ["EMAIL"] });
  expect(flagged.piiSpans.map(({ start, end }) => NOTE.slice(start, end))).toEqual([EMAIL]);
  const org = (content: string, metadata?: object) =>
    stored(admin, content, { scope: "ORG", metadata });
  expect((await org(NOTE)).status).toBe("HELD");
  expect((await org("A refund.", { card: 4012888888881881 })).status).toBe("HELD");
  expect(await org("Ask Maria Keller about the host at 81.2.69.142.")).toMatchObject({
    status: "ACTIVE",
    pii: ["IP_ADDRESS", "PERSON"],
  });
  await stored(admin, "Nothing personal.");
  expect(await core.countMemories(hub, admin, { by: "PII_KIND" })).toContainEqual({
    value: "EMAIL",
    count: 1,
  });
  const { nodes } = await core.listMemories(hub, admin, { filter: { hasPii: false } });
  expect(nodes).toMatchObject([{ content: "Nothing personal." }]);
});

test("masked and blocked data reaches no table, and a rule binds only its kind and scope", async () => {
  const { admin, stored, write, policy, tablesHolding } = await newScene();
  await policy({ action: "BLOCK" }, { kind: "EMAIL", scope: "TEAM", action: "MASK" });
  const memory = await stored(admin, NOTE, { title: `For ${EMAIL}`, metadata: { to: [EMAIL] } });
  expect(memory).toMatchObject({
    content: "Send the invoice to [EMAIL] today.",
    title: "For [EMAIL]",
    metadata: { to: ["[EMAIL]"] },
    pii: [],
  });
  expect(await outcomeOf(write(admin, NOTE, { scope: "AGENT" }))).toBe("PII_BLOCKED");
  expect(await outcomeOf(write(admin, "A plan.", { key: `plan ${EMAIL}` }))).toBe("PII_BLOCKED");
  expect(await tablesHolding("keller")).toEqual([]);
});

test("viewers and reviewers see personal data masked everywhere, and an admin's sight is audited", async () => {
  const { hub, admin, agent, person, stored, read, ask } = await newScene();
  const [writer, viewer] = [await agent(), await person("REVIEWER")];
  const content = `Maria Keller owns billing-api, and wants each of its long monthly reports at ${EMAIL}.`;
  const { id } = await stored(writer, content, { metadata: { to: EMAIL }, thread: EMAIL });
  await core.promoteMemory(hub, writer, { id, scope: "ORG", reason: `${EMAIL} asked.` });

  const memory = (await read(viewer, id))!;
  const seen = [
    memory,
    await ask(viewer, "who owns billing-api"),
    await core.listMemories(hub, viewer, {}),
    await core.findRevisions(hub, viewer, [id]),
    await core.findChains(hub, viewer, [id]),
    await core.findMentions(hub, viewer, [id]),
    await core.listEntities(hub, viewer, {}),
    await core.listReviews(hub, viewer, {}),
  ].map((shown) => JSON.stringify(shown));
  for (const shown of seen) expect(shown).not.toMatch(/maria|keller/i);
  for (const shown of seen.slice(0, -1)) expect(shown).toContain("billing-api");
  const markers = memory.piiSpans.map(({ start, end }) => memory.content.slice(start, end));
  expect(markers).toEqual(["[PERSON]", "[EMAIL]"]);

  expect((await read(writer, id))?.content).toBe(content);
  expect((await read(admin, id))?.content).toBe(content);
  const { nodes } = await core.listAuditEvents(hub, admin, { filter: { actions: ["pii.read"] } });
  expect(nodes).toMatchObject([{ actor: { id: admin.id }, targetId: id }]);
});

test("a rescan masks what is stored, history included, holds the rest, and respects approvals", async () => {
  const { hub, admin, stored, read, answers, inbox, approve, policy, statusesOf, tablesHolding } =
    await newScene();
  const edited = await stored(admin, NOTE);
  const then = await moment();
  await core.updateMemory(hub, admin, { id: edited.id, content: `${NOTE} Thanks.` });
  const blocked = await stored(admin, "Refund card 4012 8888 8888 1881.");
  const approved = await stored(admin, "Our account is DE89 3704 0044 0532 0130 00.", {
    scope: "ORG",
  });
  await approve((await inbox())[0]!);

  await policy({ kind: "EMAIL", action: "MASK" }, { kind: "CREDIT_CARD", action: "BLOCK" });
  expect(await core.rescanMemories(hub, admin)).toBe(3);
  await eventually(async () => {
    const filter = { actions: ["rescan.finished"] };
    expect((await core.listAuditEvents(hub, admin, { filter })).nodes).toHaveLength(1);
  });
  expect((await read(admin, edited.id))?.content).toBe(
    "Send the invoice to [EMAIL] today. Thanks.",
  );
  expect(await answers(admin, "send the invoice", { asOf: then })).toEqual([
    "Send the invoice to [EMAIL] today.",
  ]);
  expect(await tablesHolding("keller")).toEqual([]);
  expect(await statusesOf(blocked, approved)).toEqual(["HELD", "ACTIVE"]);
  expect(await inbox()).toMatchObject([{ memoryId: blocked.id }]);
  expect((await core.verifyAudit(hub, admin)).intact).toBe(true);
});

test("a name found in the content is masked in the fields where it stands alone", async () => {
  const { admin, person, stored, read, policy, tablesHolding } = await newScene();
  const content = "Dr. Oyelaran Adewumi owns billing-api.";
  const described = { title: "Adewumi's part", tags: ["adewumi"], metadata: { by: "Adewumi" } };
  await policy({ scope: "TEAM", action: "MASK" });
  expect(await stored(admin, content, described)).toMatchObject({ metadata: { by: "[PERSON]" } });
  expect(await tablesHolding("adewumi")).toEqual([]);

  const { id } = await stored(admin, content, { ...described, scope: "ORG", thread: "adewumi" });
  const shown = JSON.stringify(await read(await person("VIEWER"), id));
  expect(shown).toContain("billing-api");
  expect(shown).not.toMatch(/adewumi/i);
});
