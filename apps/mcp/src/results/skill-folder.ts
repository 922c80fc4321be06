import { MemhubError, type Actor } from "@memhub/client";
import { projectFor, type Call } from "../calls/call.js";

export const INSTRUCTIONS = "SKILL.md";

interface Skill {
  id: string;
  name: string;
  status: string;
  project: string | null;
  current: { id: string; number: number; outdated: boolean; createdAt: string; author: Actor };
}

interface Bytes {
  isText: boolean;
  base64: string;
}

// Each asks only for what its caller shows, since the hub keeps a receipt of what it gives.
const SKILL = `query ($name: String!, $project: String) {
  skill(name: $name, project: $project) {
    id name status project current { id number outdated createdAt author { name kind trust } }
  }
}`;
const SKILL_MD = `query ($id: ID!) { skillVersion(id: $id) { skillMd } }`;
const PATHS = `query ($id: ID!) { skillVersion(id: $id) { files { path } } }`;
const FILE = `query ($id: ID!, $path: String!) {
  skillVersion(id: $id) { file(path: $path) { isText base64 } }
}`;

export async function skillNamed(
  call: Call,
  name: string,
  project?: string,
): Promise<Skill | null> {
  const asked = { name, project: projectFor(call, project) };
  return (await call.hub.request<{ skill: Skill | null }>(SKILL, asked)).skill;
}

/** An author can read their own proposal, but a model must not follow it before it is approved. */
export async function liveSkill(call: Call, name: string, project?: string): Promise<Skill> {
  const skill = await skillNamed(call, name, project);
  if (skill?.status === "ACTIVE") return skill;
  const why = skill ? `That skill is ${skill.status}, so not in use` : "No such skill";
  throw new MemhubError("NOT_FOUND", `${why}. Take a name from find_skills.`);
}

export async function pathsOf({ hub }: Call, { current }: Skill): Promise<string[]> {
  type Reply = { skillVersion: { files: { path: string }[] } | null };
  const { skillVersion } = await hub.request<Reply>(PATHS, { id: current.id });
  return skillVersion?.files.map(({ path }) => path) ?? [];
}

export async function fileOf(
  { hub }: Call,
  { current: { id } }: Skill,
  path: string,
): Promise<{ text: string } | { blob: string }> {
  type Reply = { skillVersion: { skillMd?: string; file?: Bytes | null } | null };
  const { skillVersion } = await (path === INSTRUCTIONS
    ? hub.request<Reply>(SKILL_MD, { id })
    : hub.request<Reply>(FILE, { id, path }));
  if (skillVersion?.skillMd) return { text: skillVersion.skillMd };
  const file = skillVersion?.file;
  if (!file) {
    throw new MemhubError("NOT_FOUND", "The skill has no such file. read_skill lists its files.");
  }
  return file.isText
    ? { text: Buffer.from(file.base64, "base64").toString() }
    : { blob: file.base64 };
}
