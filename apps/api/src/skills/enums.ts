import type * as skills from "@memhub/core/skills";
import { enumOf } from "../graphql/enums.js";

export const SkillStatus: object = enumOf<skills.SkillStatus>(
  "SkillStatus",
  "Where a version of a skill stands.",
  {
    DRAFT: "Saved, and not yet proposed.",
    PROPOSED: "Waiting for a person.",
    ACTIVE: "Live. A skill has at most one such version.",
    REJECTED: "Turned down.",
    QUARANTINED: "Found harmful. The same content can't be proposed again.",
    DEPRECATED: "Replaced, withdrawn or taken out of use.",
  },
);

export const WorkflowStatus: object = enumOf<skills.WorkflowStatus>(
  "WorkflowStatus",
  "How far a workflow is on its way to a skill.",
  {
    TRACKING: "Seen once.",
    RECOMMENDED: "It recurs, and is worth proposing.",
    PROPOSED: "Its skill is waiting for a person.",
    ADOPTED: "Its skill was approved.",
    REJECTED: "Its proposal was turned down or withdrawn, and it needs new evidence.",
    QUARANTINED: "Its skill was found harmful, and isn't drafted again.",
  },
);

export const FindingKind: object = enumOf<skills.SkillFinding["kind"]>(
  "SkillFindingKind",
  "What a scan found.",
  {
    INVALID: "Why the skill would be refused.",
    RISKY_COMMAND: "A command that can do harm.",
    RISKY_INSTRUCTION: "Words that work against an agent's safeguards.",
    HIDDEN_TEXT: "Text that an agent reads and a person may not see.",
    PERSONAL_DATA: "Personal data.",
    UNREADABLE_FILE: "A file that isn't text.",
    FORMAT: "Something that the format advises against.",
  },
);

export const Severity: object = enumOf<skills.SkillFinding["severity"]>(
  "SkillFindingSeverity",
  "How much a finding matters.",
  {
    ERROR: "The skill can't be stored.",
    WARNING: "A reviewer should look at it.",
    NOTE: "Advice for the author.",
  },
);

export const ChangeKind: object = enumOf<skills.SkillChange["kind"]>(
  "SkillChangeKind",
  "What happened to a file.",
  {
    ADDED: "It is new.",
    CHANGED: "Its content or its run bit differs.",
    REMOVED: "It is gone.",
  },
);

export const SkillPart: object = enumOf<skills.SkillReceipt["shown"]>(
  "SkillPart",
  "What was shown of a skill.",
  {
    DESCRIPTION: "Its name and description.",
    INSTRUCTIONS: "Its SKILL.md.",
    FILES: "The contents of some of its files.",
  },
);
