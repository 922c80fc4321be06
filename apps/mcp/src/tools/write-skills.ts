import { z } from "zod";
import { projectFor } from "../calls/call.js";
import { scope, text, texts } from "../calls/fields.js";
import { defineTool } from "../calls/tool.js";
import { unlessEmpty } from "../results/card.js";
import { skillNamed } from "../results/skill-folder.js";

const MOST_FINDINGS = 5;

export const trackWorkflow = defineTool({
  name: "track_workflow",
  description: "Log a multi-step procedure you just did. One that recurs is drafted as a skill.",
  effect: "adds",
  input: {
    name: z.string(),
    description: z.string(),
    steps: texts,
    memoryIds: texts,
    scope: scope.optional(),
    project: text,
  },
  output: { status: z.string(), occurrences: z.int() },
  async run(call, input) {
    const project = projectFor(call, input.project);
    const { workflow, warnings } = await call.hub.trackWorkflow({ ...input, project });
    const { name, status, occurrences } = workflow;
    if (warnings.length === 0) return { name, status, occurrences };
    const next = `Other agents get this only once a person approves it as a skill. ${warnings.join(" ")}`;
    return { name, status, occurrences, next };
  },
});

export const proposeSkill = defineTool({
  name: "propose_skill",
  description: "Submit a new or improved skill for a person to review.",
  effect: "adds",
  input: {
    name: z.string().describe("kebab-case"),
    description: z.string().describe("What it does and when to use it"),
    body: z.string().describe("Markdown"),
    scope: scope.optional(),
    project: text,
    reason: text,
  },
  output: { status: z.string(), version: z.int(), findings: texts },
  async run(call, { project: named, ...input }) {
    const { hub } = call;
    const project = projectFor(call, named);
    const known = await skillNamed(call, input.name, named);
    // A revision keeps the files and frontmatter that a model has no way to send again.
    const revises =
      known && (known.project === (project ?? null) || (!known.project && named === undefined));
    const { version, review } = await (revises
      ? hub.reviseSkill({ ...input, id: known.id })
      : hub.proposeSkill({ ...input, project }));
    const findings = version.findings.slice(0, MOST_FINDINGS);
    return {
      status: version.status,
      version: version.number,
      findings: unlessEmpty(findings.map(({ severity, message }) => `${severity}: ${message}`)),
      next: review.status === "OPEN" ? "It goes live if a person approves." : undefined,
    };
  },
});
