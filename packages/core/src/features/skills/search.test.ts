import { expect, test } from "vitest";
import { freshStorage } from "../../../../db/test/storage.js";
import * as core from "../../../test/core.js";
import { startEmbeddingService } from "../../../test/embedding-service.js";
import { openHub } from "../../../test/hub.js";
import { eventually } from "../../../test/outcome.js";
import { newSkillScene } from "../../../test/skills.js";

test("a skill is found by words without an embedder, and by meaning under each model that follows", async () => {
  const storage = await freshStorage();
  const { hub, admin, publish, found } = await newSkillScene(
    await openHub({ storage, embedder: { kind: "none" } }),
  );
  await publish(admin, {
    name: "near",
    description: "Renews certificates @10 for dana.reyes@fastmail.com",
  });
  await publish(admin, { name: "far", description: "Drains queues @100", body: "Call 队列清理." });
  expect(await found(admin, "renew a certificate")).toEqual(["near"]);
  expect(await found(admin, "队列")).toEqual(["far"]);
  expect(await found(admin, "expiry @12")).toEqual([]);
  await hub.close();

  for (const dimensions of [2, 3]) {
    const service = await startEmbeddingService(dimensions);
    const later = await openHub({ storage, embedder: service.embedder });
    try {
      await eventually(async () => {
        const hits = await core.searchSkills(later, admin, { query: "expiry @12" });
        expect(hits.map(({ skill }) => skill.name)).toEqual(["near"]);
      });
      expect(JSON.stringify(service.requests)).not.toContain("fastmail");
    } finally {
      await later.close();
      service.close();
    }
  }
});
