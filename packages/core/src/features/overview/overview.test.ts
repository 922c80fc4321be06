import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";

test.each([
  ["DAY", 86_400_000],
  ["HOUR", 3_600_000],
] as const)("activity counts writes and recalls by the %s, without gaps", async (unit, length) => {
  const { hub, agent, person, stored, ask, read } = await newScene();
  const [ada, viewer] = [await agent(), await person("VIEWER")];
  await stored(ada, "amber");
  await read(ada, (await stored(ada, "birch")).id);
  await ask(ada, "amber");

  const periods = await core.recentActivity(hub, viewer, { unit, count: 3 });
  const total = (field: "writes" | "recalls") =>
    periods.reduce((sum, each) => sum + each[field], 0);
  expect([total("writes"), total("recalls")]).toEqual([2, 1]);
  expect(periods.map(({ start }) => (+start - +periods[0]!.start) / length)).toEqual([0, 1, 2]);
  expect(await outcomeOf(core.recentActivity(hub, ada, {}))).toBe("FORBIDDEN");
  expect(await outcomeOf(core.recentActivity(hub, viewer, { count: 367 }))).not.toBe("OK");
});
