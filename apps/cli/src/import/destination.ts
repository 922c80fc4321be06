import type { Client, Memory, RememberInput } from "@memhub/client";
import { handleOf } from "../input/names.js";
import type { FileOptions } from "../workspace/files.js";
import type { Placing } from "../workspace/place.js";

export interface ImportOptions extends FileOptions, Placing {
  fleet?: string;
  name?: string;
}

export type Destination = Pick<RememberInput, "scope" | "fleet" | "project">;
export type Viewer = Awaited<ReturnType<Client["viewer"]>>;

/** Whether a memory is where the hub would put one that this viewer sent to the destination. */
export function isAt(memory: Memory, destination: Destination, viewer: Viewer): boolean {
  const scope = destination.scope ?? (viewer.actor.trust === "RESTRICTED" ? "AGENT" : "TEAM");
  const fleet = destination.fleet ?? viewer.fleet?.name ?? "default";
  return (
    memory.scope === scope &&
    (scope !== "TEAM" || handleOf(memory.fleet?.name ?? "") === handleOf(fleet)) &&
    memory.project === (destination.project?.trim() ?? null)
  );
}
