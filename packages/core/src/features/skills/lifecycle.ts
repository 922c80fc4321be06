import { sql, type Tx } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { forbidden, HubError } from "../../kernel/errors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { optional } from "../../kernel/input.js";
import { assertOversees } from "../../kernel/oversight.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import { assertRole } from "../../kernel/rights.js";
import { inChange } from "../../ledger/change.js";
import { activate } from "./activate.js";
import { oneSkill, type OneSkill } from "./inputs.js";
import { deliverVersions } from "./receipts.js";
import { canDeprecateSkill, canRollBackSkill } from "./rights.js";
import { currentVersion, selectVersions } from "./rows.js";
import { skillAt, type Skill, type SkillVersion } from "./skill.js";
import { setStatus, takeTurnOnSkills } from "./store.js";
import { requestReview, withdrawReviewOf } from "./submit.js";

/** Takes a skill out of use. If it never was in use, this withdraws its draft or its proposal. */
export async function deprecateSkill(hub: Hub, caller: Caller, input: OneSkill): Promise<Skill> {
  const { id, reason } = await parseForStoring(oneSkill, input);
  return changing(hub, caller, id, async (change, current) => {
    const ownUnreviewed = current.status !== "ACTIVE" && current.author.id === caller.id;
    if (!ownUnreviewed && !canDeprecateSkill(caller, current)) {
      throw forbidden(
        "Deprecating this skill needs a reviewer. Ask one, or propose a new version.",
      );
    }
    if (!["ACTIVE", "DRAFT", "PROPOSED"].includes(current.status)) return current;
    await withdrawReviewOf(change, current);
    return setStatus(change, current, "DEPRECATED", "skill.deprecated", reason);
  });
}

/** Takes a harmful skill out of use, so that it can't be proposed again or rolled back to. */
export async function quarantineSkill(hub: Hub, caller: Caller, input: OneSkill): Promise<Skill> {
  assertRole(caller, "REVIEWER");
  const { id, reason } = await parseForStoring(oneSkill, input);
  return changing(hub, caller, id, async (change, current) => {
    assertOversees(caller, current);
    if (current.status === "QUARANTINED") return current;
    await withdrawReviewOf(change, current);
    return setStatus(change, current, "QUARANTINED", "skill.quarantined", reason);
  });
}

const oneVersion = oneSkill.extend({ version: optional(z.int32()) });

/**
 * Lifts the quarantine of a version, by default the latest that has one. One that was never approved
 * goes to review. One that was goes live, unless another version has taken its place.
 */
export async function releaseSkill(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof oneVersion>,
): Promise<Skill> {
  assertRole(caller, "ADMIN");
  const { id, version: number, reason } = await parseForStoring(oneVersion, input);
  return changing(hub, caller, id, async (change, current) => {
    const [version] = await selectVersions(
      change.tx,
      caller,
      sql`v.skill_id = ${current.skillId} AND v.status = 'QUARANTINED'
        AND ${number === undefined ? true : sql`v.number = ${number}`}`,
      sql`ORDER BY v.number DESC LIMIT 1`,
    );
    if (!version) {
      const which =
        number === undefined ? "No version of this skill is" : `Version ${number} isn't`;
      throw new HubError("CONFLICT", `${which} quarantined, so there is nothing to release.`);
    }
    if (!version.approvedAt) {
      const draft = await setStatus(change, version, "DRAFT", "skill.released", reason);
      await requestReview(change, draft, "An admin released it from quarantine.");
    } else if (current.status === "ACTIVE") {
      await setStatus(change, version, "DEPRECATED", "skill.released", reason);
    } else await activate(change, caller, version, "skill.released", reason);
    return currentVersion(change.tx, caller, id);
  });
}

/** Makes a version that was once live the live one again. */
export async function rollBackSkill(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof oneVersion>,
): Promise<Skill> {
  const { id, version, reason } = await parseForStoring(oneVersion, input);
  return changing(hub, caller, id, async (change, current) => {
    const assertMay = (concerned: SkillVersion): void => {
      if (canRollBackSkill(caller, concerned)) return;
      throw forbidden("Rolling a shared skill back needs a reviewer. Ask one.");
    };
    assertMay(current);
    const target = await onceLive(change.tx, caller, current, version);
    assertMay(target);
    if (target.status === "QUARANTINED") assertRole(caller, "ADMIN");
    if (target.status === "ACTIVE") return target;
    return activate(change, caller, target, "skill.rolled_back", reason);
  });
}

/** By default the one before the live version or, with none live, the one that was live last. */
async function onceLive(
  tx: Tx,
  caller: Caller,
  current: SkillVersion,
  number: number | undefined,
): Promise<SkillVersion> {
  const live = current.status === "ACTIVE";
  const usual = sql`v.status = 'DEPRECATED' AND ${live ? sql`v.number < ${current.number}` : true}`;
  const [found] = await selectVersions(
    tx,
    caller,
    sql`v.skill_id = ${current.skillId} AND v.approved_at IS NOT NULL
      AND ${number === undefined ? usual : sql`v.number = ${number}`}`,
    sql`ORDER BY ${live ? sql`v.number` : sql`v.changed_at`} DESC LIMIT 1`,
  );
  if (found) return found;
  const missing = number === undefined ? "no earlier version" : `no version ${number}`;
  throw new HubError(
    "CONFLICT",
    `The skill has ${missing} that was approved. Propose one instead.`,
  );
}

function changing(
  hub: Hub,
  caller: Caller,
  id: string,
  work: (change: Change, current: SkillVersion) => Promise<SkillVersion>,
): Promise<Skill> {
  return inChange(hub, caller, async (change) => {
    await takeTurnOnSkills(change);
    const changed = await work(change, await currentVersion(change.tx, caller, id));
    const [shown = changed] = await deliverVersions(change, caller, "DESCRIPTION", [changed]);
    return skillAt(shown);
  });
}
