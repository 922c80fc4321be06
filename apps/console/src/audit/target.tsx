import type { Client } from "@memhub/client";
import type { ReactNode } from "react";
import type { NodeOf } from "@/hub/directory";
import { label } from "@/hub/vocabulary";

type Target = NonNullable<NodeOf<Client["auditEvents"]>["target"]>;

/** Why a target of these kinds may have no name. The others never had one. */
const WITHHELD: Partial<Record<Target["kind"], string>> = {
  MEMORY: "private, or not yours to read",
  RULE: "not yours to read",
  SKILL: "private, or not yours to read",
  WORKFLOW: "private, or not yours to read",
  ENTITY: "in no memory that you may read",
};

/** Its name, or what stands in for one, in brackets. */
export function nameOf({ kind, name, erased }: Target): string {
  const lack = erased ? "erased" : WITHHELD[kind];
  return name ?? (lack ? `(${lack})` : "");
}

export function TargetName({ target }: { target: Target | null }): ReactNode {
  if (!target) return null;
  return (
    <>
      <span className="muted">{label(target.kind)} </span>
      {target.name ? (
        <bdi title={target.name}>{target.name}</bdi>
      ) : (
        <span className="muted">
          <code>…{target.id.slice(-8)}</code> {nameOf(target)}
        </span>
      )}
    </>
  );
}
