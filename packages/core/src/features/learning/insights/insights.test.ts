import { expect, test } from "vitest";
import * as core from "../../../../test/core.js";
import { idsOf, outcomeOf } from "../../../../test/outcome.js";
import { newScene } from "../../../../test/scene.js";

test("each kind of insight is found, and private and sound memories are in none", async () => {
  const { hub, admin, agent, person, stored, report, ask } = await newScene();
  const [ada, lead, other] = [
    await agent(),
    await agent("platform", "ADMIN"),
    await agent("billing"),
  ];
  const longAgo = { occurredAt: new Date("2020-01-01"), type: "FACT" };
  const failing = await stored(ada, "Purge the stuck queue.");
  const hidden = await stored(ada, "Kick the server.", { scope: "AGENT", ...longAgo });
  for (const memory of [failing, failing, hidden, hidden]) await report(ada, memory, "FAILURE");
  const contested = [
    await stored(lead, "Blue.", { key: "colour" }),
    await stored(ada, "Red.", { key: "colour" }),
  ];
  const disagreeing = [
    await stored(ada, "The auth-service token lifetime is 15 minutes."),
    await stored(other, "The auth-service token lifetime is 60 minutes."),
  ];
  const twins = [
    await stored(ada, "Kettles boil water"),
    await stored(lead, "Kettles boil water."),
  ];
  const stale = await stored(ada, "The fax is upstairs.", longAgo);
  await stored(ada, "Ladders reach roofs.", longAgo);
  await ask(ada, "ladders", { limit: 1 });
  for (const question of ["Zebra migration?", "zebra migration", "walrus", "otter", "otter"])
    await ask(ada, question);
  await stored(ada, "An otter lives here.");
  await ask(ada, "otter", { limit: 1 });

  const found = async (by: core.Caller) =>
    (await core.listInsights(hub, by, {})).map(({ kind, memories, question }) => [
      kind,
      question ?? idsOf(memories).toSorted(),
    ]);
  const shared = [
    ["FAILING", [failing.id]],
    ["CONTESTED", idsOf(contested)],
    ["DISAGREEMENT", idsOf(disagreeing)],
    ["DUPLICATED", idsOf(twins)],
    ["STALE", [stale.id]],
  ];
  expect(await found(admin)).toEqual(shared.toSpliced(3, 0, ["UNANSWERED", "zebra migration"]));
  const viewer = await person("VIEWER");
  expect(await found(viewer)).toEqual(shared);
  expect(await outcomeOf(core.listInsights(hub, viewer, { kind: "UNANSWERED" }))).toBe("FORBIDDEN");
});

test("the insights of a kind are paged to the last, and only the questions shown are audited", async () => {
  const { hub, admin, agent, stored, ask } = await newScene();
  const ada = await agent();
  for (const question of ["zebra", "walrus", "zebra", "walrus"]) await ask(ada, question);
  const old = [];
  for (const [day, content] of ["amber", "birch", "cedar"].entries())
    old.push(await stored(ada, content, { occurredAt: new Date(2020, 0, day + 1), type: "FACT" }));

  const page = await core.pageInsights(hub, admin, { kind: "STALE", first: 2 });
  const after = page.pageInfo.endCursor;
  const rest = await core.pageInsights(hub, admin, { kind: "STALE", after });
  expect(idsOf([...page.nodes, ...rest.nodes].flatMap(({ memories }) => memories))).toEqual(
    idsOf(old),
  );
  expect([await page.totalCount(), page.pageInfo.hasNextPage, rest.pageInfo.hasNextPage]).toEqual([
    3,
    true,
    false,
  ]);

  await core.pageInsights(hub, admin, { kind: "UNANSWERED", first: 1 });
  const filter = { actions: ["questions.read"] };
  expect((await core.listAuditEvents(hub, admin, { filter })).nodes).toMatchObject([
    { details: { receiptIds: [expect.any(String)] } },
  ]);
});
