import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { eventually } from "../../test/outcome.js";
import { moment, newScene } from "../../test/scene.js";

const RULE = "Page the on-call engineer before a rollback.";
const EDITED = "Page joanna@northwind.io before a rollback.";

async function withHeldEdit() {
  const scene = await newScene();
  const { hub, admin, agent, inbox } = scene;
  const [editor, reader] = [await agent("platform", "ADMIN"), await agent()];
  const { rule } = await core.setRule(hub, admin, { content: RULE, scope: "ORG" });
  const since = await moment();
  const expiresAt = new Date(Date.now() + 86_400_000);
  const edit = (content = EDITED) =>
    core.updateMemory(hub, editor, { id: rule.id, content, expiresAt });
  await edit();
  const inForce = async () =>
    (await core.bootstrap(hub, reader, {})).rules.map(({ content }) => content);
  return {
    ...scene,
    editor,
    reader,
    rule,
    since,
    expiresAt,
    edit,
    inForce,
    review: (await inbox())[0]!,
  };
}

test("a rule stays in force while its edit waits, and after the edit is rejected", async () => {
  const { review, inForce, reject, tablesHolding } = await withHeldEdit();
  expect([review.kind, await inForce()]).toEqual(["EDIT", [RULE]]);
  await reject(review);
  expect(await inForce()).toEqual([RULE]);
  expect(await tablesHolding("joanna")).toEqual([]);
});

test("an approved edit takes effect, counts as approved, and is still its editor's to answer for", async () => {
  const { hub, admin, editor, rule, since, expiresAt, review, inForce, approve, read } =
    await withHeldEdit();
  await approve(review);
  expect(await read(admin, rule.id)).toMatchObject({
    content: EDITED,
    revision: 2,
    expiresAt,
    type: "RULE",
  });
  expect(await core.findVetting(hub, admin, [rule.id])).toMatchObject([
    { approvedBy: { id: admin.id } },
  ]);
  await core.revertAgent(hub, admin, { agentId: editor.id, since, expectedCount: 1 });
  expect(await inForce()).toEqual([RULE]);
});

test("a held edit is shown to its editor and, masked, to reviewers, and to nobody else", async () => {
  const { hub, editor, reader, person, rule, review } = await withHeldEdit();
  const shownTo = async (caller: core.Caller) => [
    (await core.findHeldEdits(hub, caller, [rule.id])).length,
    (await core.findParticulars(hub, caller, [review.id]))[0]?.edit?.content,
  ];
  expect(await shownTo(editor)).toEqual([1, EDITED]);
  expect(await shownTo(await person("REVIEWER"))).toEqual([1, "Page [EMAIL] before a rollback."]);
  expect(await shownTo(await person("VIEWER"))).toEqual([0, undefined]);
  expect(await shownTo(reader)).toEqual([0, undefined]);
});

test("the same edit again keeps its review, and another takes its place", async () => {
  const { review, edit, inbox } = await withHeldEdit();
  await edit();
  expect(await inbox()).toMatchObject([{ id: review.id }]);
  await edit(EDITED.replace("joanna", "ravi"));
  expect((await inbox()).map(({ id }) => id === review.id)).toEqual([false]);
});

test("a quarantine withdraws the agent's held edits", async () => {
  const { hub, admin, editor, since, inbox } = await withHeldEdit();
  await core.quarantineAgent(hub, admin, { agentId: editor.id, since });
  expect(await inbox()).toEqual([]);
});

test("erasing a person reaches a held edit, and leaves its memory", async () => {
  const { hub, admin, inForce, tablesHolding } = await withHeldEdit();
  await core.eraseDataSubject(hub, admin, {
    identifiers: ["joanna@northwind.io"],
    expectedCount: 1,
  });
  expect([await tablesHolding("joanna"), await inForce()]).toEqual([[], [RULE]]);
});

test("a rescan masks a held edit", async () => {
  const { hub, admin, policy, tablesHolding } = await withHeldEdit();
  await policy({ action: "MASK" });
  await core.rescanMemories(hub, admin);
  await eventually(async () => expect(await tablesHolding("joanna")).toEqual([]));
});
