import type { Memory, OutcomeResult, Scope } from "@memhub/client";
import { z } from "zod";
import { projectFor, type Session } from "../calls/call.js";
import { text, texts } from "../calls/fields.js";
import { defineLooseTool } from "../calls/tool.js";
import { reach } from "./vocabulary.js";

/** The most that the hub lists. */
const MOST_RULES = 500;
const SCOPES = { agent: "AGENT", fleet: "TEAM", all: "ORG" } as const;
const RULE_SCOPES: Record<Scope, string> = { AGENT: "agent", TEAM: "fleet", ORG: "tenant" };

export const evolve = defineLooseTool({
  name: "caura_evolve",
  description:
    "Report how acting on memories turned out. Name them in related_ids, so that their rank follows.",
  effect: "adds",
  input: {
    outcome: z.string().describe("What happened"),
    outcome_type: z.enum(["success", "failure", "partial"]),
    related_ids: texts,
    scope: reach,
    agent_id: text,
    fleet_id: text,
  },
  async run(call, { outcome, outcome_type, related_ids: memoryIds, scope = "agent", fleet_id }) {
    const { hub } = call;
    const began = performance.now();
    const result = outcome_type.toUpperCase() as OutcomeResult;
    // Memhub's reports are about memories. One about none is something that happened.
    const stored = memoryIds?.length
      ? (await hub.reportOutcome({ memoryIds, result, note: outcome, private: scope === "agent" }))
          .outcome
      : (
          await hub.remember({
            related: false,
            content: outcome,
            type: "EPISODE",
            scope: SCOPES[scope],
            fleet: fleet_id,
            project: projectFor(call),
            metadata: { outcome_type },
          })
        ).memory;
    return {
      outcome_id: stored.id,
      outcome_type,
      scope,
      weight_adjustments: [],
      weight_adjustment_skipped_reason: memoryIds?.length ? "ranked_by_record" : "no_related_ids",
      rules_generated: [],
      rule_skipped_reason: "rules_need_review",
      out_of_scope_count: 0,
      evolve_ms: Math.round(performance.now() - began),
    };
  },
});

export const keystones = defineLooseTool({
  name: "caura_keystones",
  description: "The rules that you must follow, highest weight first. Call it as a session starts.",
  effect: "reads",
  input: { agent_id: text, fleet_id: text },
  async run(call) {
    const found = await call.hub.rules({ project: projectFor(call) });
    const rules = found.map((rule) => keystoneOf(call, rule));
    return { count: rules.length, truncated: rules.length === MOST_RULES, rules };
  },
});

function keystoneOf({ viewer }: Session, rule: Memory): object {
  const { id, title, content, priority: weight, scope } = rule;
  return {
    id,
    tenant_id: viewer.tenant.name,
    fleet_id: scope === "ORG" ? null : (rule.fleet?.name ?? null),
    collection: "_keystones",
    doc_id: id,
    data: { title, content, weight, scope: RULE_SCOPES[scope] },
    created_at: rule.createdAt,
    updated_at: rule.updatedAt,
  };
}
