import { findSteering } from "@memhub/text";
import { isPlainObject } from "es-toolkit";
import { HubError } from "../kernel/errors.js";
import type { Hub } from "../kernel/hub.js";
import { bindsOthers } from "../kernel/rights.js";
import { textsOf, type Draft } from "../store/draft.js";

/** What in a draft could steer the other agents that read it, as one sentence for each finding. */
export function steeringIn(draft: Draft): string[] {
  return bindsOthers(draft) ? steeringInFields(textsOf(draft)) : [];
}

export function steeringInFields(fields: object): string[] {
  const found = Object.entries(fields).flatMap(([field, value]) =>
    stringsIn(value).flatMap((text) =>
      findSteering(text).map(({ message, line }) =>
        field === "content" ? `Line ${line}: ${message}` : `In ${field}: ${message}`,
      ),
    ),
  );
  return [...new Set(found)];
}

/** On a personal hub the writer, the readers and the reviewer are one person. */
export function isHeldForSteering(hub: Hub, steering: readonly string[]): boolean {
  return steering.length > 0 && !hub.config.personal;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(stringsIn);
  return isPlainObject(value) ? Object.entries(value).flatMap(stringsIn) : [];
}

/** For a remark that other agents read beside a memory, and that no review could hold. */
export function refuseSteering(hub: Hub, fields: object): void {
  const found = steeringInFields(fields);
  if (!isHeldForSteering(hub, found)) return;
  const message = `${found.join(" ")} Other agents would read it, so nothing was changed. Reword it, or leave it out.`;
  throw new HubError("BAD_USER_INPUT", message, { field: Object.keys(fields)[0] });
}
