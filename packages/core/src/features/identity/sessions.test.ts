import { expect, onTestFinished, test, vi } from "vitest";
import * as core from "../../../test/core.js";
import { outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";

async function inConsole(hub: core.Hub, { token }: core.Pass) {
  return core.asCaller(await core.identify(hub, { key: undefined, session: token }));
}

test("a link signs in once, even if it is opened twice at a time", async () => {
  const { hub, admin, signIn, tablesHolding } = await newScene();
  const link = await core.createConsoleLink(hub, admin);
  expect(await tablesHolding(link.token)).toEqual([]);
  expect(await outcomeOf(inConsole(hub, link))).toBe("UNAUTHENTICATED");
  const tries = [1, 2, 3].map(() => outcomeOf(core.signInByLink(hub, link.token)));
  expect((await Promise.all(tries)).toSorted()).toEqual([
    "OK",
    "UNAUTHENTICATED",
    "UNAUTHENTICATED",
  ]);

  const { token } = await core.signIn(hub, admin);
  expect(await outcomeOf(core.signInByLink(hub, token))).toBe("UNAUTHENTICATED");
  expect(await outcomeOf(signIn(token))).toBe("UNAUTHENTICATED");
});

test("a link lasts 15 minutes and a session 12 hours", async () => {
  const { hub, admin } = await newScene();
  const [link, session] = [await core.createConsoleLink(hub, admin), await core.signIn(hub, admin)];
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 16 * 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  expect(await outcomeOf(core.signInByLink(hub, link.token))).toBe("UNAUTHENTICATED");
  expect(await outcomeOf(inConsole(hub, session))).toBe("OK");
  vi.setSystemTime(Date.now() + 12 * 3_600_000);
  expect(await outcomeOf(inConsole(hub, session))).toBe("UNAUTHENTICATED");
});

test("sessions and links have the rights of their key, and end with it", async () => {
  const { hub, admin, person, signIn } = await newScene();
  const viewer = await person("VIEWER");
  const [link, session] = [
    await core.createConsoleLink(hub, viewer),
    await core.signIn(hub, viewer),
  ];
  await core.revokeKey(hub, admin, viewer.keyId);
  expect(await outcomeOf(core.signInByLink(hub, link.token))).toBe("UNAUTHENTICATED");
  expect(await outcomeOf(inConsole(hub, session))).toBe("UNAUTHENTICATED");

  const { secret } = await core.issueKey(hub, admin, { ownerId: admin.id, readOnly: true });
  const reading = await core.signIn(hub, await signIn(secret));
  expect(await inConsole(hub, reading)).toMatchObject({ id: admin.id, readOnly: true });
});

test("agents can't enter the console", async () => {
  const { hub, agent } = await newScene();
  const ada = await agent("platform", "ADMIN");
  expect(await outcomeOf(core.signIn(hub, ada))).toBe("FORBIDDEN");
  expect(await outcomeOf(core.createConsoleLink(hub, ada))).toBe("FORBIDDEN");
});

test("in the console an admin sees personal data only by revealing it, on the record", async () => {
  const { hub, admin, agent, person, stored, read } = await newScene();
  const { id, content } = await stored(await agent(), "Ask kim@example.com.");
  const browser = await inConsole(hub, await core.signIn(hub, admin));
  expect(JSON.stringify(await read(browser, id))).not.toContain("kim@");

  expect(await core.revealMemory(hub, browser, { id, reason: "A complaint." })).toMatchObject({
    content,
  });
  const audited = await core.listAuditEvents(hub, admin, { filter: { actions: ["pii.revealed"] } });
  expect(audited.nodes).toMatchObject([{ targetId: id, reason: "A complaint." }]);
  const exposure = await core.listExposure(hub, admin, { memoryId: id });
  expect(exposure.nodes).toMatchObject([{ actor: { id: admin.id } }]);
  expect(await outcomeOf(core.revealMemory(hub, await person("REVIEWER"), { id }))).toBe(
    "FORBIDDEN",
  );
});
