import { z } from "zod";
import { badCall } from "../calls/arguments.js";
import { projectFor } from "../calls/call.js";
import { records, text, texts } from "../calls/fields.js";
import { defineTool } from "../calls/tool.js";
import { fit, FRAME_TOKENS, ITEM_TOKENS, tokensIn } from "../results/budget.js";
import { bylineOf, skillCardOf, unlessEmpty } from "../results/card.js";
import { fileOf, INSTRUCTIONS, liveSkill, pathsOf } from "../results/skill-folder.js";
import { skillUri } from "../resources/skill-uri.js";

const MOST_LISTED = 40;
const MOST_FILES = 50;
/** Room for the 500 lines that the format advises for a SKILL.md. */
const PART_BUDGET = 8_000;

export const findSkills = defineTool({
  name: "find_skills",
  description: "Find approved step-by-step procedures for a task. With no task, list them.",
  effect: "reads",
  input: { task: text, project: text },
  output: { skills: records },
  async run(call, { task, project: named }) {
    const { hub } = call;
    const project = projectFor(call, named);
    const { nodes, totalCount } =
      task === undefined
        ? await hub.skills({ project, statuses: ["ACTIVE"], first: MOST_LISTED })
        : await hub
            .searchSkills({ query: task, project })
            .then((hits) => ({ nodes: hits.map(({ skill }) => skill), totalCount: hits.length }));
    const skills = fit(nodes.map(skillCardOf), MOST_LISTED * ITEM_TOKENS);
    return { skills, omitted: totalCount - skills.length || undefined };
  },
});

export const readSkill = defineTool({
  name: "read_skill",
  description: "Load a skill's instructions by name, or one of its files by path.",
  effect: "reads",
  input: {
    name: z.string(),
    path: text,
    project: text,
    offset: z.int().min(0).optional().describe("The last result's nextOffset"),
  },
  output: { text: z.string(), files: texts, nextOffset: z.int().optional() },
  async run(call, { name, path = INSTRUCTIONS, project, offset = 0 }) {
    const skill = await liveSkill(call, name, project);
    const file = await fileOf(call, skill, path.replace(/^\.\//, ""));
    if (!("text" in file)) {
      throw badCall(`That file isn't text. Read the resource ${skillUri(skill.name, path)}.`);
    }
    const { author, createdAt, number, outdated } = skill.current;
    const paths = path === INSTRUCTIONS && offset === 0 ? await pathsOf(call, skill) : [];
    const shown = paths.slice(0, MOST_FILES);
    const rest: { text: string; cut?: true } = { text: file.text.slice(offset) };
    const [part = rest] = fit([rest], PART_BUDGET - FRAME_TOKENS - tokensIn(shown));
    const text = part.cut ? part.text.slice(0, -1) : part.text;
    return {
      version: number,
      ...bylineOf(author, createdAt),
      outdated: outdated || undefined,
      text,
      nextOffset: part.cut && offset + text.length,
      files: unlessEmpty(shown),
      omitted: paths.length - shown.length || undefined,
    };
  },
});
