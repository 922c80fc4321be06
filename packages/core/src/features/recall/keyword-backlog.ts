import { sql } from "@memhub/db";
import type { Keywords } from "@memhub/text";
import type { Change, Hub } from "../../kernel/hub.js";
import { startSweep } from "../../kernel/sweeps.js";
import { EMBED_BACKLOG, renewKeywords } from "../../search/indexing.js";
import {
  countForeignTexts,
  multilingualMode,
  multilingualSince,
} from "../../search/multilingual.js";
import { LOCKED, selectForUpkeep } from "../../store/rows.js";

const KEYWORD_BACKLOG = "keyword-backlog";
const STEP = 50;

/** Renews the keywords that an earlier release stored. Until then, a memory is found by the old ones. */
export function startKeywordBacklog(hub: Hub): Promise<void> {
  const having = sql`SELECT FROM memories WHERE language IS NULL`;
  return startSweep(hub, { name: KEYWORD_BACKLOG, having }, (tenantId) => renewAll(hub, tenantId));
}

async function renewAll(hub: Hub, tenantId: string): Promise<void> {
  while (!hub.closing.aborted) {
    const renewed = await hub.db.inRoutine(
      tenantId,
      async (tx) => {
        const stale = await selectForUpkeep(
          tx,
          sql`m.language IS NULL`,
          sql`${LOCKED} LIMIT ${STEP}`,
        );
        return stale.length > 0 ? renewKeywords(tx, stale) : [];
      },
      "background",
    );
    if (renewed.length === 0) return;
    await multilingualSince(hub, tenantId, foreignAmong(renewed));
  }
}

/** An archive holds no keywords. Its tenant answers as soon as the import has ended. */
export async function indexImported(change: Change): Promise<void> {
  const { hub, tx, by } = change;
  let foreign = 0;
  for (;;) {
    const stale = await selectForUpkeep(tx, sql`m.language IS NULL`, sql`ORDER BY m.id LIMIT 500`);
    if (stale.length === 0) break;
    foreign += foreignAmong(await renewKeywords(tx, stale));
  }
  if (multilingualMode(hub) === "auto") await countForeignTexts(change, foreign);
  await hub.db.jobs.add(tx, EMBED_BACKLOG, by.tenant.id, { tenantId: by.tenant.id });
}

function foreignAmong(indexed: readonly Keywords[]): number {
  return indexed.filter(({ language }) => language !== "english").length;
}
