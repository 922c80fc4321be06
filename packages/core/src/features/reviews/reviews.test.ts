import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";

const RUNBOOK = "Roll back auth-service with deployctl rollback.";
const CONTACT = "Escalate outages to oncall.lead@northwind.io.";

async function requested(minTrust?: core.TrustTier) {
  const scene = await newScene();
  const writer = await scene.agent();
  const { id } = await scene.stored(writer, RUNBOOK);
  const request = { id, scope: "ORG", minTrust, reason: "Everyone needs it." } as const;
  const { memory, review } = await core.promoteMemory(scene.hub, writer, request);
  return { ...scene, writer, request, memory, review: review! };
}

test("a promotion beyond the caller's rights waits, and shows who would gain access", async () => {
  const { hub, admin, agent, person, read, approve, writer, request, memory, review } =
    await requested();
  const outsider = await agent("billing", "STANDARD", "billing-agent");
  await agent("billing", "RESTRICTED");
  await agent("billing", "CROSS_FLEET");
  expect(memory.scope).toBe("TEAM");
  expect(await read(outsider, memory.id)).toBeUndefined();
  expect((await core.promoteMemory(hub, writer, request)).review?.id).toBe(review.id);

  const gaining = await core.listNewReaders(hub, admin, review.id, {});
  expect(gaining.nodes.map(({ name }) => name)).toEqual(["billing-agent"]);
  expect(await gaining.totalCount()).toBe(1);
  await approve(review, await person("REVIEWER"));
  expect(await read(outsider, memory.id)).toMatchObject({ scope: "ORG", minTrust: "STANDARD" });
  expect(await core.findReviews(hub, writer, [review.id])).toMatchObject([{ status: "APPROVED" }]);
});

test("minTrust keeps lower tiers out, and a demotion takes access away at once", async () => {
  const { hub, admin, agent, read, approve, memory, review } = await requested("CROSS_FLEET");
  const [standard, trusted] = [await agent("billing"), await agent("billing", "CROSS_FLEET")];
  await approve(review);
  expect(await read(standard, memory.id)).toBeUndefined();
  expect(await read(trusted, memory.id)).toBeDefined();
  await core.promoteMemory(hub, admin, { id: memory.id, scope: "AGENT" });
  expect(await read(trusted, memory.id)).toBeUndefined();
});

test("a decision happens once, by a reviewer, and is audited with its reason", async () => {
  const { hub, admin, person, approve, reject, writer, review } = await requested();
  expect(await outcomeOf(approve(review, writer))).toBe("FORBIDDEN");
  expect(await outcomeOf(approve(review, await person("VIEWER")))).toBe("FORBIDDEN");
  const decide = () =>
    core.decideReview(hub, admin, { id: review.id, decision: "REJECT", reason: "Too local." });
  const outcomes = await Promise.all([decide(), decide(), decide()].map(outcomeOf));
  expect(outcomes.toSorted()).toEqual(["CONFLICT", "CONFLICT", "OK"]);
  expect(await outcomeOf(reject(review))).toBe("CONFLICT");
  const events = await core.listAuditEvents(hub, admin, {
    filter: { actions: ["review.rejected"] },
  });
  expect(events.nodes).toMatchObject([{ targetId: review.id, reason: "Too local." }]);
});

test("an edit withdraws the review, so that nobody approves text they haven't seen", async () => {
  const { hub, read, approve, writer, memory, review } = await requested();
  await core.updateMemory(hub, writer, { id: memory.id, content: "Something else entirely." });
  expect(await outcomeOf(approve(review))).toBe("CONFLICT");
  expect((await read(writer, memory.id))?.scope).toBe("TEAM");
});

test("only its author or an admin may promote a memory", async () => {
  const { hub, agent, memory } = await requested();
  const promote = async (trust: core.TrustTier) =>
    outcomeOf(
      core.promoteMemory(hub, await agent("platform", trust), { id: memory.id, scope: "ORG" }),
    );
  expect(await promote("CROSS_FLEET")).toBe("FORBIDDEN");
  expect(await promote("ADMIN")).toBe("OK");
});

test("a promotion is scanned for its new scope, when asked for and when approved", async () => {
  const { hub, agent, stored, read, approve, policy } = await newScene();
  const writer = await agent("platform", "CROSS_FLEET");
  const { id } = await stored(writer, CONTACT);
  const { memory, review } = await core.promoteMemory(hub, writer, { id, scope: "ORG" });
  expect(memory).toMatchObject({ scope: "TEAM", status: "ACTIVE" });

  await policy({ kind: "EMAIL", scope: "ORG", action: "BLOCK" });
  expect(await outcomeOf(approve(review!))).toBe("PII_BLOCKED");
  await policy({ kind: "EMAIL", scope: "ORG", action: "MASK" });
  await approve(review!);
  const outsider = await agent("billing");
  expect((await read(outsider, id))?.content).toBe("Escalate outages to [EMAIL].");
  expect(await core.findRevisions(hub, outsider, [id])).toHaveLength(1);
});

test("a held write is hidden and retires nothing until it is released", async () => {
  const { hub, agent, stored, read, inbox, approve, statusesOf } = await newScene();
  const [writer, reader] = [await agent("platform", "CROSS_FLEET"), await agent()];
  const old = await stored(writer, "Shout across the room.", { scope: "ORG" });
  const held = await stored(writer, CONTACT, { scope: "ORG", supersedes: [old.id] });
  await core.updateMemory(hub, writer, { id: held.id, tags: ["oncall"] });
  expect(await statusesOf(old, held)).toEqual(["ACTIVE", "HELD"]);
  expect(await read(reader, held.id)).toBeUndefined();

  const [review, ...others] = await inbox();
  expect([review?.kind, others]).toEqual(["HELD_WRITE", []]);
  await approve(review!);
  expect(await statusesOf(old, held)).toEqual(["SUPERSEDED", "ACTIVE"]);
});

test("a rejected write is forgotten, and restoring it holds it again", async () => {
  const { hub, admin, agent, person, stored, inbox, reject, statusesOf } = await newScene();
  const reviewer = await person("REVIEWER");
  const held = await stored(await agent("platform", "CROSS_FLEET"), CONTACT, { scope: "ORG" });
  const { id } = await reject((await inbox())[0]!, reviewer);
  expect(await statusesOf(held)).toEqual(["DELETED"]);
  expect(await core.findReviews(hub, reviewer, [id])).toMatchObject([{ status: "REJECTED" }]);
  expect((await core.restoreMemory(hub, admin, { id: held.id })).status).toBe("HELD");
  expect(await inbox()).toHaveLength(1);
});

test("an edit is held if it adds personal data, until one comes that doesn't", async () => {
  const { hub, agent, stored, inbox, approve } = await newScene();
  const writer = await agent("platform", "CROSS_FLEET");
  const { id } = await stored(writer, RUNBOOK, { scope: "ORG" });
  const edit = async (content: string) =>
    (await core.updateMemory(hub, writer, { id, content })).content === content ? "ACTIVE" : "HELD";
  expect(await edit(CONTACT)).toBe("HELD");
  expect(await edit(`${RUNBOOK} Then check.`)).toBe("ACTIVE");
  expect(await inbox()).toEqual([]);
  await edit(CONTACT);
  await approve((await inbox())[0]!);
  expect(await edit(`${CONTACT} Day or night.`)).toBe("ACTIVE");
  expect(await edit(`${CONTACT} Or deputy.lead@northwind.io.`)).toBe("HELD");
});

test("a reviewer can decide a conflict for the earlier memory", async () => {
  const { hub, admin, agent, stored, inbox, statusesOf } = await newScene();
  const sound = await stored(await agent("platform", "ADMIN"), "Five replicas.", { key: "k" });
  const mistaken = await stored(await agent(), "Two replicas.", { key: "k" });
  const { id } = (await inbox())[0]!;
  await core.decideReview(hub, admin, { id, decision: "APPROVE", keepRival: true });
  expect(await statusesOf(sound, mistaken)).toEqual(["ACTIVE", "SUPERSEDED"]);
});

test("a reviewer can tell the masked values of a conflict apart, and learns nothing of them", async () => {
  const { hub, agent, person, stored, inbox } = await newScene();
  const sides = [
    "Write to ann@northwind.io, cc ops@northwind.io.",
    "Write to bob@northwind.io, cc ops@northwind.io.",
  ];
  await stored(await agent("platform", "ADMIN"), sides[0]!, { key: "contact" });
  await stored(await agent(), sides[1]!, { key: "contact" });
  const [shown] = await core.findParticulars(hub, await person("REVIEWER"), [
    (await inbox())[0]!.id,
  ]);
  expect(shown?.comparison).toEqual({
    before: "Write to [EMAIL_1], cc [EMAIL_2].",
    after: "Write to [EMAIL_3], cc [EMAIL_2].",
  });
});

test("a revival names the successor that was forgotten, also once it is decided", async () => {
  const { hub, admin, agent, stored, inbox, approve } = await newScene();
  const writer = await agent();
  await stored(writer, "Five replicas.", { key: "k" });
  const { id: successorId } = await stored(writer, "Two replicas.", { key: "k" });
  await core.forgetMemory(hub, writer, { id: successorId });
  const { id } = await approve((await inbox())[0]!);
  expect(await core.findSuccessorIds(hub, admin, [id])).toEqual([{ id, successorId }]);
});
