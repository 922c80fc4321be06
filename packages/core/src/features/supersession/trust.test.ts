import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { newScene } from "../../../test/scene.js";

const TTL = (minutes: number) => `The auth-service token lifetime is ${minutes} minutes.`;
const key = "auth-service/token-ttl";

async function contested() {
  const scene = await newScene();
  const [junior, senior] = [await scene.agent(), await scene.agent("platform", "CROSS_FLEET")];
  const trusted = await scene.stored(senior, TTL(15), { key });
  const disputed = await scene.stored(junior, TTL(30), { key });
  return { ...scene, junior, senior, trusted, disputed };
}

test("repeating or editing a memory doesn't hand it to the lower tier that contests it", async () => {
  const { hub, senior, trusted, disputed, stored, statusesOf, inbox } = await contested();
  await stored(senior, TTL(15), { key });
  expect(await statusesOf(trusted, disputed)).toEqual(["ACTIVE", "ACTIVE"]);
  await core.updateMemory(hub, senior, { id: trusted.id, tags: ["auth"] });
  expect(await statusesOf(trusted, disputed)).toEqual(["ACTIVE", "ACTIVE"]);
  expect(await inbox()).toMatchObject([{ memoryId: disputed.id, rivalId: trusted.id }]);
});

test("an admin who tags or restores a memory doesn't lend it the right to supersede", async () => {
  const { hub, admin, trusted, disputed, statusesOf, inbox } = await contested();
  await core.updateMemory(hub, admin, { id: disputed.id, tags: ["auth"] });
  expect(await statusesOf(trusted, disputed)).toEqual(["ACTIVE", "ACTIVE"]);
  await core.forgetMemory(hub, admin, { id: disputed.id });
  await core.restoreMemory(hub, admin, { id: disputed.id });
  expect(await statusesOf(trusted, disputed)).toEqual(["ACTIVE", "ACTIVE"]);
  expect(await inbox()).toHaveLength(1);
});

test("a restored private memory gives way to its author's newer value", async () => {
  const { hub, admin, agent, stored } = await newScene();
  const writer = await agent();
  const { id } = await stored(writer, "An hour.", { key, scope: "AGENT" });
  await core.forgetMemory(hub, writer, { id });
  await stored(writer, "A day.", { key, scope: "AGENT" });
  expect((await core.restoreMemory(hub, admin, { id })).status).toBe("SUPERSEDED");
});
