import { expect, test } from "vitest";
import {
  addNote,
  AUDIENCES,
  draftFor,
  fill,
  foundCompany,
  reorganise,
} from "../../test/company.js";
import * as core from "../../test/core.js";
import { newTenant } from "../../test/hub.js";
import { idsOf, outcomeOf } from "../../test/outcome.js";
import { mayChange, mayRead, mayWrite } from "../../test/permission-model.js";

type Attempt = (hub: core.Hub, caller: core.Caller, id: string) => Promise<unknown>;

/** Every way of changing one memory has an entry here. */
const CHANGES: Record<string, Attempt> = {
  edit: (hub, caller, id) => core.updateMemory(hub, caller, { id, importance: 0.9 }),
  promote: (hub, caller, id) =>
    core.promoteMemory(hub, caller, { id, scope: "ORG", expectedRevision: 0 }),
  archive: (hub, caller, id) => core.archiveMemory(hub, caller, { id }),
  forget: (hub, caller, id) => core.forgetMemory(hub, caller, { id }),
  restore: (hub, caller, id) => core.restoreMemory(hub, caller, { id }),
};

test.each([4, 5])("writing, singly or in a batch, follows the table (seed %i)", async (seed) => {
  const company = await foundCompany(seed);
  if (seed % 2 === 1) await reorganise(company);
  const { hub, admin, members, signIn } = company;
  let stored = 0;
  for (const member of members) {
    const caller = await signIn(member.secret);
    const drafts = () => AUDIENCES.map((audience) => draftFor(company, member, audience));
    const due = drafts().map(({ audience }) => (mayWrite(member, audience) ? "OK" : "FORBIDDEN"));
    stored += 2 * due.filter((outcome) => outcome === "OK").length;

    const singly = drafts().map(({ input }) => outcomeOf(core.remember(hub, caller, input)));
    expect(await Promise.all(singly), `as ${member.tier ?? member.role}`).toEqual(due);
    const inputs = drafts().map(({ input }) => input);
    const batch = await core.rememberMany(hub, caller, inputs).then(
      (results) => results.map(({ error }) => error?.code ?? "OK"),
      (refusal: core.HubError) => inputs.map(() => refusal.code),
    );
    expect(batch, `in a batch, as ${member.tier ?? member.role}`).toEqual(due);
  }
  expect(await (await core.listMemories(hub, admin, { first: 0 })).totalCount()).toBe(stored);
});

test.each([6, 7])("changing and forgetting follow the table (seed %i)", async (seed) => {
  const company = await foundCompany(seed);
  await fill(company);
  await reorganise(company);
  const { hub, admin, members, notes, grants, pick, signIn } = company;

  for (const member of members) {
    const caller = await signIn(member.secret);
    const who = member.tier ?? member.role;
    const changeable = notes.filter((note) => mayChange(member, note, grants));
    const shown = await core.findMemories(hub, caller, idsOf(notes));
    expect(idsOf(shown.filter((memory) => core.canChange(caller, memory))).toSorted()).toEqual(
      idsOf(changeable),
    );

    const doomed = changeable.filter(({ status }) => status !== "DELETED");
    const filter = { ids: idsOf(notes), statuses: [...core.MEMORY_STATUSES] };
    const bulk = core.forgetMemories(hub, caller, { filter, expectedCount: doomed.length });
    expect(await outcomeOf(bulk), `in bulk, as ${who}`).toBe(member.readOnly ? "FORBIDDEN" : "OK");
    if (doomed.length > 0) await core.restoreBatch(hub, admin, (await bulk).batchId);

    const own = notes.filter(({ authorId }) => authorId === member.id);
    for (const [name, attempt] of Object.entries(CHANGES)) {
      for (const note of [pick(notes), pick(notes), pick(own.length > 0 ? own : notes)]) {
        const hidden = !mayRead(member, note, grants);
        let due = mayChange(member, note, grants) ? ["OK", "CONFLICT"] : ["FORBIDDEN"];
        if (hidden) due = member.readOnly ? ["NOT_FOUND", "FORBIDDEN"] : ["NOT_FOUND"];
        const outcome = await outcomeOf(attempt(hub, caller, note.id));
        expect(due, `${name}, as ${who}`).toContain(outcome);
        if (outcome !== "OK") continue;
        note.status = (await core.findMemories(hub, admin, [note.id]))[0]!.status;
      }
    }
  }
});

test("superseding follows the table, and never leaves a reader without the successor", async () => {
  const company = await foundCompany(8);
  await fill(company);
  await reorganise(company);
  const { hub, members, notes, grants, pick, signIn } = company;
  const rank = (id: string) =>
    core.TRUST_TIERS.indexOf(members.find((m) => m.id === id)!.tier ?? "ADMIN");
  const seen = new Set<string>();

  for (let round = 0; round < 120; round++) {
    const member = pick(members);
    const { audience, input } = draftFor(company, member, pick(AUDIENCES));
    const old = pick(notes.filter(({ status }) => status === "ACTIVE"));
    if (!mayWrite(member, audience)) continue;
    const write = core.remember(hub, await signIn(member.secret), {
      ...input,
      supersedes: [old.id],
    });
    const outcome = await outcomeOf(write);
    expect(outcome).toBe(mayRead(member, old, grants) ? "OK" : "NOT_FOUND");
    if (outcome !== "OK") continue;

    const successor = { ...old, minTrust: undefined, ...audience, authorId: member.id };
    const mayRetire = mayWrite(member, old) && rank(old.authorId) <= rank(member.id);
    const strands = members.some((m) => mayRead(m, old, grants) && !mayRead(m, successor, grants));
    const retired = (await write).superseded.length > 0;
    expect(retired && (!mayRetire || strands)).toBe(false);
    addNote(company, member, audience, (await write).memory.id);
    if (retired) old.status = "SUPERSEDED";
    seen.add(retired ? "retired" : mayRetire ? "too narrow" : "no right");
  }
  expect(seen.size).toBe(3);
});

test.each(Object.entries(CHANGES))("another tenant's admin can't %s a memory", async (_, act) => {
  const [{ hub, admin }, other] = [await newTenant(), await newTenant()];
  const { memory } = await core.remember(hub, admin, { content: "Backups run nightly." });
  expect(await outcomeOf(act(hub, other.admin, memory.id))).toBe("NOT_FOUND");
});

test("naming another fleet is refused alike whether or not that fleet exists", async () => {
  const { hub, agent } = await newTenant();
  await agent("billing");
  const writer = await agent("platform", "CROSS_FLEET");
  const refusalFor = (fleet: string) =>
    core.remember(hub, writer, { content: "Backups run nightly.", fleet }).catch((e: Error) => e);
  expect(await refusalFor("nowhere")).toEqual(await refusalFor("billing"));
  expect(await refusalFor("nowhere")).toMatchObject({ code: "FORBIDDEN" });
});
