import type { Hub } from "../../../kernel/hub.js";
import { isHeldForSteering, steeringInFields } from "../../../write/steering.js";
import type { Evidence, Workflow } from "./workflow.js";

type Said = Pick<Workflow, "scope"> &
  Partial<Pick<Workflow, "name" | "description" | "project"> & Pick<Evidence, "steps" | "note">>;

/** Why other agents aren't shown these words of a workflow or its evidence. Empty if they are. */
export function whyWithheld(hub: Hub, said: Said): string[] {
  if (said.scope === "AGENT") return [];
  const { name, description, project, steps, note } = said;
  const found = steeringInFields({
    name: name?.replaceAll("-", " "),
    description,
    project,
    // As one text, because one step may fetch what the next one runs.
    steps: steps?.join("\n"),
    note,
  });
  return isHeldForSteering(hub, found) ? found : [];
}
