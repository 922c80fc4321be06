import * as core from "./core.js";
import { eventually } from "./outcome.js";
import { newScene } from "./scene.js";

type SkillInput = Parameters<typeof core.proposeSkill>[2];

export const ROLLBACK = {
  name: "roll-back-auth",
  description: "Rolls auth-service back to its last release. Use after a bad deployment.",
  body: "Run `deployctl rollback auth-service`.",
};

export function file(path: string, content: string | Buffer = "text", executable = false) {
  return { path, base64: Buffer.from(content).toString("base64"), executable };
}

/** A scene, with short ways to do what tests of skills do. */
export async function newSkillScene(given?: core.Hub) {
  const scene = await newScene(given);
  const { hub, admin } = scene;
  const propose = (by: core.Caller, more: Partial<SkillInput> = {}) =>
    core.proposeSkill(hub, by, { ...ROLLBACK, ...more });
  return {
    ...scene,
    propose,
    publish: async (by: core.Caller, more?: Partial<SkillInput>) => {
      const proposal = await propose(by, more);
      if (proposal.review.status === "OPEN") await scene.approve(proposal.review);
      return proposal;
    },
    names: async (by: core.Caller) =>
      (await core.listSkills(hub, by, {})).nodes.map(({ name }) => name).toSorted(),
    found: async (by: core.Caller, query: string) =>
      (await core.searchSkills(hub, by, { query })).map(({ skill }) => skill.name),
    live: (by: core.Caller, name = ROLLBACK.name) => core.findSkill(hub, by, { name }),
    skillMd: async (by: core.Caller, versionId: string) =>
      (await core.findSkillInstructions(hub, by, [versionId]))[0]?.skillMd,
    report: async (by: core.Caller, id: string, result: "SUCCESS" | "FAILURE" = "SUCCESS") => {
      await scene.read(by, id);
      await core.reportOutcome(hub, by, { memoryIds: [id], result });
    },
    drafted: () =>
      eventually(async () => {
        const [review] = (await core.listReviews(hub, admin, { kind: "SKILL", status: "OPEN" }))
          .nodes;
        if (!review) throw new Error("No skill has been drafted yet.");
        return { ...review, versionId: review.skillVersionId! };
      }),
  };
}
