import { sql } from "@memhub/db";
import type { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { forbidden, HubError } from "../../kernel/errors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { parse } from "../../kernel/input.js";
import { parseForStoring, refuseSecrets } from "../../kernel/refuse-secrets.js";
import { assertNotReadOnly, seesPersonalData } from "../../kernel/rights.js";
import { inChange } from "../../ledger/change.js";
import { actionFor, readPolicy } from "../../store/privacy-policy.js";
import { selectReviews } from "../../store/reviews.js";
import { finding, type Finding } from "./format/finding.js";
import type { Folder } from "./format/folder.js";
import { skillMdOf } from "./format/skill-md.js";
import {
  edited,
  folderOf,
  oneSkill,
  revisionInput,
  skillEdit,
  skillInput,
  type OneSkill,
  type SkillInput,
} from "./inputs.js";
import { joinNamesake, place, type Destination } from "./place.js";
import { inspect, prepare, type Prepared } from "./prepare.js";
import { findSkill } from "./read.js";
import { viewedBy } from "./receipts.js";
import { assertCanPropose } from "./rights.js";
import { currentVersion, placedAt, readableVersion, selectVersions } from "./rows.js";
import type { SkillVersion } from "./skill.js";
import { addVersion, loadFolder, takeTurnOnSkills, type NewVersion } from "./store.js";
import { proposalOf, replaceEarlier, submit, type Proposal } from "./submit.js";
import { asMeantBy } from "./unmask.js";

export interface SkillValidation {
  valid: boolean;
  findings: Finding[];
  skillMd: string | null;
}

/** What proposing it would find. Nothing is stored. */
export async function validateSkill(
  hub: Hub,
  caller: Caller,
  input: SkillInput,
): Promise<SkillValidation> {
  const policy = await hub.db.inTenant(caller.tenant.id, readPolicy);
  try {
    const given = parse(skillInput, input);
    const inspected = await inspect(policy, given.scope ?? "TEAM", folderOf(given));
    return { valid: true, findings: inspected.findings, skillMd: skillMdOf(inspected) };
  } catch (error) {
    if (!(error instanceof HubError)) throw error;
    const findings = [finding("ERROR", "INVALID", error.message, null)];
    return { valid: false, findings, skillMd: null };
  }
}

export async function draftSkill(
  hub: Hub,
  caller: Caller,
  input: SkillInput,
): Promise<SkillVersion> {
  const given = parse(skillInput, input);
  return writing(
    hub,
    caller,
    given,
    await folderMeant(hub, caller, given),
    async (change, placed, prepared) => {
      const draft = await addVersion(change, placed, prepared);
      await replaceEarlier(change, draft, ["DRAFT"]);
      return viewedBy(caller, draft);
    },
  );
}

export async function proposeSkill(hub: Hub, caller: Caller, input: SkillInput): Promise<Proposal> {
  const given = parse(skillInput, input);
  return propose(hub, caller, given, await folderMeant(hub, caller, given));
}

/** A whole folder that replaces a skill's may have been copied from that skill, as it was shown. */
async function folderMeant(
  hub: Hub,
  caller: Caller,
  given: z.output<typeof skillInput>,
): Promise<Folder> {
  if (seesPersonalData(caller)) return folderOf(given);
  const { skillId: id, name, project } = given;
  const skill = await findSkill(hub, caller, id === undefined ? { name, project } : { id });
  if (!skill?.current.masked) return folderOf(given);
  const stored = await hub.db.inTenant(caller.tenant.id, (tx) => loadFolder(tx, skill.current.id));
  return folderOf(parse(skillInput, asMeantBy(caller, stored, given)));
}

/** Proposes the current version with some of it changed: its name, its audience, one file. */
export async function reviseSkill(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof revisionInput>,
): Promise<Proposal> {
  assertNotReadOnly(caller);
  const { id, ...given } = parse(revisionInput, input);
  const current = await hub.db.inTenant(caller.tenant.id, async (tx) =>
    loadFolder(tx, (await currentVersion(tx, caller, id)).id),
  );
  const folder = edited(current, parse(skillEdit, asMeantBy(caller, current, given)));
  return propose(hub, caller, { ...given, skillId: id, name: folder.name }, folder);
}

export async function submitSkillDraft(
  hub: Hub,
  caller: Caller,
  input: OneSkill,
): Promise<Proposal> {
  const { id, reason } = await parseForStoring(oneSkill, input);
  return inChange(hub, caller, async (change) => {
    await takeTurnOnSkills(change);
    const draft = await readableVersion(change.tx, caller, id);
    assertCanPropose(caller, draft);
    if (draft.author.id !== caller.id && caller.role !== "ADMIN") {
      throw forbidden("Only its author or an admin submits a draft. Ask one of them.");
    }
    if (draft.status !== "DRAFT") {
      throw new HubError(
        "CONFLICT",
        `This version is ${draft.status}, not a draft. Draft another.`,
      );
    }
    const policy = await readPolicy(change.tx);
    const held = draft.pii.some((kind) => actionFor(policy, kind, draft.scope) !== "FLAG");
    return submit(change, caller, draft, { held, reason });
  });
}

function propose(hub: Hub, caller: Caller, given: Destination, folder: Folder): Promise<Proposal> {
  return writing(hub, caller, given, folder, async (change, placed, prepared) => {
    const repeated = await alreadyProposed(change, caller, placed, prepared);
    if (repeated) return repeated;
    const draft = await addVersion(change, placed, prepared);
    return submit(change, caller, draft, { held: prepared.held, reason: given.reason });
  });
}

async function writing<T>(
  hub: Hub,
  caller: Caller,
  given: Destination,
  folder: Folder,
  store: (change: Change, placed: NewVersion, prepared: Prepared) => Promise<T>,
): Promise<T> {
  await refuseSecrets({ reason: given.reason });
  const placed = await place(hub, caller, given);
  const prepared = await prepare(hub, caller.tenant.id, placed.scope, folder);
  return inChange(hub, caller, async (change) => {
    await takeTurnOnSkills(change);
    if (placed.skillId) await currentVersion(change.tx, caller, placed.skillId);
    return store(change, await joinNamesake(change.tx, caller, placed, prepared.name), prepared);
  });
}

/** Makes a retry safe, and keeps a version that changes nothing out of the inbox. */
async function alreadyProposed(
  { tx }: Change,
  caller: Caller,
  placed: NewVersion,
  { digest }: Prepared,
): Promise<Proposal | null> {
  const [same] = await selectVersions(
    tx,
    caller,
    sql`v.skill_id = ${placed.skillId} AND v.digest = ${digest} AND v.status IN ('ACTIVE', 'PROPOSED')
      AND ${placedAt("v", placed, placed.authorId)}`,
  );
  if (!same) return null;
  const [review] = await selectReviews(tx, caller, sql`r.skill_version_id = ${same.id}`);
  if (review) return proposalOf(tx, caller, same, review);
  throw new HubError(
    "CONFLICT",
    `Version ${same.number} is exactly this. Nothing needs proposing.`,
  );
}
