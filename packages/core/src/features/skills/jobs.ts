import { raw, sql } from "@memhub/db";
import type { Hub } from "../../kernel/hub.js";
import { forEachTenant } from "../../kernel/sweeps.js";
import { currentSpace } from "../../search/embeddings.js";
import { meaningOf, type Named } from "./meaning.js";
import { draftIfDue } from "./workflows/draft.js";
import { mine } from "./workflows/mine.js";
import { DRAFT, MINE, type Subject } from "./workflows/queue.js";

const SWEEP = "skill-embed-sweep";

export async function startSkillJobs(hub: Hub): Promise<void> {
  const { jobs } = hub.db;
  for (const name of [DRAFT, MINE, SWEEP]) await jobs.declare(name);
  await jobs.work<Subject>(DRAFT, ({ tenantId, id }) => draftIfDue(hub, tenantId, id));
  await jobs.work<Subject>(MINE, ({ tenantId, id }) => mine(hub, tenantId, id));
  if (hub.config.embedder.kind === "none") return;

  await jobs.work(SWEEP, () => embedSkillBacklog(hub));
  await jobs.schedule(SWEEP, "*/10 * * * *");
  const onStatus = (): void => {
    embedSkillBacklog(hub).catch((err: unknown) => {
      if (!hub.closing.aborted) hub.log.error({ err }, "Can't embed the backlog of skills");
    });
  };
  hub.embedder.onStatus(onStatus);
  onStatus();
}

/** Embeds what was written while the embedder was away, and everything after a change of model. */
async function embedSkillBacklog(hub: Hub): Promise<void> {
  if (!currentSpace(hub)) return;
  const having = sql`SELECT FROM skill_versions UNION ALL SELECT FROM workflows`;
  await forEachTenant(hub, having, async (tenantId) => {
    await embedTable(hub, tenantId, "skill_versions");
    await embedTable(hub, tenantId, "workflows");
  });
}

/** Ends quietly if the embedder goes away: its return starts another sweep. */
async function embedTable(hub: Hub, tenantId: string, table: string): Promise<void> {
  const wanted = currentSpace(hub);
  if (!wanted || hub.closing.aborted) return;
  const waiting = await hub.db.inTenant(
    tenantId,
    (tx) => tx.$queryRaw<(Named & { id: string })[]>`
      SELECT id, name, description FROM ${raw(table)} WHERE space <> ${wanted.space}`,
    "background",
  );
  for (const row of waiting) {
    if (hub.closing.aborted || !currentSpace(hub)) return;
    const { space, vector } = await meaningOf(hub, row, "background");
    if (!vector) continue;
    await hub.db.inTenant(
      tenantId,
      (tx) => tx.$executeRaw`
        UPDATE ${raw(table)} SET space = ${space}, embedding = ${vector}::vector
        WHERE id = ${row.id} AND description = ${row.description}`,
      "background",
    );
  }
}
