import type { ReactNode } from "react";
import type { ReviewKind } from "@/generated/graphql";
import { label } from "@/hub/vocabulary";
import { Badge, type Tone } from "@/ui/badges";

export const REVIEW_KINDS: Record<ReviewKind, { tone: Tone; APPROVE: string; REJECT: string }> = {
  PROMOTION: {
    tone: "info",
    APPROVE: "Approving gives the memory the wider audience.",
    REJECT: "Rejecting leaves it as it is.",
  },
  CONFLICT: {
    tone: "danger",
    APPROVE: "Approving supersedes the existing memory.",
    REJECT: "Rejecting keeps both.",
  },
  REVIVAL: {
    tone: "warning",
    APPROVE: "Approving makes the memory current again.",
    REJECT: "Rejecting leaves it retired.",
  },
  HELD_WRITE: {
    tone: "warning",
    APPROVE: "Approving releases the memory.",
    REJECT: "Rejecting forgets it.",
  },
  EDIT: {
    tone: "warning",
    APPROVE: "Approving applies the edit.",
    REJECT: "Rejecting drops the edit, and the memory stays as it is.",
  },
  RULE: {
    tone: "success",
    APPROVE: "Approving puts the rule in force.",
    REJECT: "Rejecting forgets it.",
  },
  PREFERENCE: {
    tone: "success",
    APPROVE: "Approving puts it before every agent that it is for.",
    REJECT: "Rejecting leaves it binding only its author.",
  },
  SKILL: {
    tone: "success",
    APPROVE: "Approving makes this version live.",
    REJECT: "Rejecting leaves the live one as it is.",
  },
};

export interface Titled {
  memory?: { fullTitle: string } | null;
  skillVersion?: { name: string } | null;
}

export function titleOf({ memory, skillVersion }: Titled): string {
  return memory?.fullTitle ?? skillVersion?.name ?? "Something that is gone";
}

export function KindBadge({ kind }: { kind: ReviewKind }): ReactNode {
  return <Badge tone={REVIEW_KINDS[kind].tone}>{label(kind)}</Badge>;
}
