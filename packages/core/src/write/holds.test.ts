import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { outcomeOf } from "../../test/outcome.js";
import { newScene } from "../../test/scene.js";

const CONTACT = "Escalate outages to joanna@northwind.io.";
const PLAIN = "Escalate outages to the pager.";

test("text that was never released doesn't show in the revisions of what was", async () => {
  const { hub, admin, agent, stored } = await newScene();
  const [writer, reader] = [await agent("platform", "CROSS_FLEET"), await agent("billing")];
  const { id } = await stored(writer, CONTACT, { scope: "ORG" });
  await core.updateMemory(hub, writer, { id, content: `${CONTACT} At night too.` });
  await core.forgetMemory(hub, writer, { id });
  await core.restoreMemory(hub, admin, { id });
  await core.updateMemory(hub, writer, { id, content: PLAIN });
  const seenBy = async (caller: core.Caller) =>
    (await core.findRevisions(hub, caller, [id])).map(({ revision }) => revision);
  expect(await seenBy(reader)).toEqual([3]);
  expect(await seenBy(writer)).toEqual([3, 2, 1]);
});

test("approving one address doesn't approve another that is part of it", async () => {
  const { hub, admin, stored, inbox, approve } = await newScene();
  const { id } = await stored(admin, CONTACT, { scope: "ORG" });
  await approve((await inbox())[0]!);
  const content = CONTACT.replace("joanna", "anna");
  expect((await core.updateMemory(hub, admin, { id, content })).content).toBe(CONTACT);
});

test("a second release doesn't redo a supersession that was undone", async () => {
  const { hub, admin, stored, inbox, approve, statusesOf } = await newScene();
  const old = await stored(admin, "Ring the bell.", { scope: "ORG" });
  const { id } = await stored(admin, CONTACT, { scope: "ORG", supersedes: [old.id] });
  await approve((await inbox())[0]!);
  await core.undoSupersession(hub, admin, { id: old.id });
  await core.updateMemory(hub, admin, { id, content: `${CONTACT} Or deputy@northwind.io.` });
  await approve((await inbox())[0]!);
  expect(await statusesOf(old)).toEqual(["ACTIVE"]);
});

test("an edit is not refused for the sake of a held memory that the editor can't read", async () => {
  const { hub, agent, stored } = await newScene();
  const [writer, editor] = [await agent("platform", "CROSS_FLEET"), await agent("ops", "ADMIN")];
  await stored(writer, CONTACT, { scope: "ORG" });
  const { id } = await stored(writer, PLAIN, { scope: "ORG" });
  const edit = (by: core.Caller) => outcomeOf(core.updateMemory(hub, by, { id, content: CONTACT }));
  expect(await edit(writer)).toBe("CONFLICT");
  expect(await edit(editor)).toBe("OK");
});
