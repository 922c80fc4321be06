import type { PiiKind } from "@memhub/text";
import type { Actor } from "../../kernel/actors.js";
import type { Audience } from "../../kernel/audience.js";
import type { Finding } from "./format/finding.js";

export const SKILL_STATUSES = [
  "DRAFT",
  "PROPOSED",
  "ACTIVE",
  "REJECTED",
  "QUARANTINED",
  "DEPRECATED",
] as const;
export type SkillStatus = (typeof SKILL_STATUSES)[number];

/** Where a version applies, and what it was drawn from. */
export interface Placement extends Audience {
  project: string | null;
  workflowId: string | null;
  sourceIds: string[];
}

/** A version without its instructions and files, which are read by themselves. */
export interface SkillVersion extends Placement {
  id: string;
  skillId: string;
  number: number;
  status: SkillStatus;
  name: string;
  description: string;
  author: Actor;
  editorId: string | null;
  findings: Finding[];
  digest: string;
  pii: PiiKind[];
  /** True on the copy that is shown to someone who may not see the personal data. */
  masked: boolean;
  /** A memory that it was drawn from has since been edited or superseded. */
  outdated: boolean;
  createdAt: Date;
  approvedAt: Date | null;
  changedAt: Date;
}

/** A skill as one caller knows it: by its live version, or else by the latest that they may read. */
export interface Skill extends Omit<SkillVersion, "skillId"> {
  current: SkillVersion;
}

export function skillAt(current: SkillVersion): Skill {
  const { skillId, ...version } = current;
  return { ...version, id: skillId, current };
}
