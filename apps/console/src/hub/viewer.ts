import type { Client } from "@memhub/client";
import { createContext, use, useEffect, useState, type Context } from "react";

export type Viewer = Awaited<ReturnType<Client["viewer"]>>;

export const ViewerContext: Context<Viewer | null> = createContext<Viewer | null>(null);

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("Only pages inside the shell have a viewer.");
  return viewer;
}

export interface Rights {
  /** May see keys, questions and replays, and ask as an agent. */
  inspect: boolean;
  decide: boolean;
  manage: boolean;
}

/** Which controls to show. The hub checks every request itself. */
export function useRights(): Rights {
  const { actor, readOnly } = useViewer();
  const admin = actor.role === "ADMIN";
  return {
    inspect: admin,
    decide: !readOnly && (admin || actor.role === "REVIEWER"),
    manage: !readOnly && admin,
  };
}

/** A full load, so that nothing that was read under another role stays on screen or in memory. */
export function useReloadOnNewRole(): void {
  const { id, role } = useViewer().actor;
  const [first] = useState({ id, role });
  useEffect(() => {
    if (id !== first.id || role !== first.role) location.reload();
  }, [id, role, first]);
}
