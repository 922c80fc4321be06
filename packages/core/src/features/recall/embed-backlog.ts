import { setTimeout as sleep } from "node:timers/promises";
import { anyOf, literal, sql, type Sql } from "@memhub/db";
import type { Embedder } from "@memhub/models";
import type { Hub } from "../../kernel/hub.js";
import { digestOf } from "../../kernel/ids.js";
import { forEachTenant } from "../../kernel/sweeps.js";
import { currentSpace, embedMemories } from "../../search/embeddings.js";
import { addPassages, EMBED_BACKLOG, INDEXED } from "../../search/indexing.js";
import { multilingualSince } from "../../search/multilingual.js";
import type { Embedding, VectorSpace } from "../../search/vector-space.js";
import { compareLater } from "../../write/likely-updates.js";

const SWEEP = "embed-sweep";
const STEP = 16;
/** A job then hands over to a new one, so that one tenant's backlog doesn't hold up the others. */
const TURN_MS = 20_000;
/** pgvector can't index longer vectors; they are searched exactly. */
const MOST_INDEXED_DIMENSIONS = 2_000;
/** For so long after a tenant became multilingual, a recall waits for a backlog of up to so many. */
const WAITED_FOR = { ms: 15_000, memories: 50 };

interface Backlog {
  tenantId: string;
  after?: string | undefined;
}

/** A model that is ready, and the column that names the space which a memory has from it. */
interface Target extends VectorSpace {
  embedder: Embedder;
  column: Sql;
}

/** Embeds what was written while a model was away, and everything when a tenant gets another model. */
export async function startEmbedBacklog(hub: Hub): Promise<void> {
  const { jobs } = hub.db;
  await jobs.declare(EMBED_BACKLOG);
  await jobs.declare(SWEEP);
  if (hub.config.embedder.kind === "none") return;
  await jobs.work<Backlog>(EMBED_BACKLOG, (backlog) => workOff(hub, backlog));
  await jobs.work(SWEEP, () => sweep(hub));
  await jobs.schedule(SWEEP, "*/10 * * * *");

  const onStatus = (): void => {
    sweep(hub).catch((err: unknown) => {
      if (!hub.closing.aborted) hub.log.error({ err }, "Can't start embedding the backlog");
    });
  };
  hub.embedder.onStatus(onStatus);
  hub.multilingual.onReady(onStatus);
  onStatus();
}

/** A condition on the row `m`: a model that the tenant uses has yet to embed it. */
export async function unembeddedIn(hub: Hub, tenantId: string): Promise<Sql> {
  const lacking = (await modelsOf(hub, tenantId)).map(({ embedder, column }) => {
    const space = currentSpace(hub, embedder);
    return space ? outside({ ...space, column }) : sql`${column} = ''`;
  });
  return sql`(${anyOf(lacking)}) AND ${INDEXED}`;
}

/** Lets the question that makes a small tenant multilingual be answered already. */
export async function justMultilingual(hub: Hub, tenantId: string): Promise<void> {
  const until = Number(await multilingualSince(hub, tenantId)) + WAITED_FOR.ms;
  while (Date.now() < until && hub.multilingual.started?.status().state === "ready") {
    const unembedded = await unembeddedIn(hub, tenantId);
    const { length } = await hub.db.inRoutine(
      tenantId,
      (tx) => tx.$queryRaw<unknown[]>`
        SELECT 1 FROM memories m WHERE ${unembedded} LIMIT ${WAITED_FOR.memories + 1}`,
    );
    if (length === 0 || length > WAITED_FOR.memories) return;
    await sleep(100);
  }
}

/** Written as two ranges, because `<>` can't use an index. */
function outside({ space, column }: Pick<Target, "space" | "column">): Sql {
  return sql`(${column} < ${space} OR ${column} > ${space})`;
}

async function modelsOf(
  hub: Hub,
  tenantId: string,
): Promise<Pick<Target, "embedder" | "column">[]> {
  const own = { embedder: hub.embedder, column: sql`embedded_in` };
  if (!(await multilingualSince(hub, tenantId)) || hub.closing.aborted) return [own];
  return [own, { embedder: hub.multilingual.start().model, column: sql`multilingual_in` }];
}

/** Those of the tenant's models that are ready. */
async function targetsOf(hub: Hub, tenantId: string): Promise<Target[]> {
  return (await modelsOf(hub, tenantId)).flatMap((model) => {
    const space = currentSpace(hub, model.embedder);
    return space ? [{ ...space, ...model }] : [];
  });
}

async function sweep(hub: Hub): Promise<void> {
  for (const embedder of [hub.embedder, hub.multilingual.started]) {
    const space = embedder && currentSpace(hub, embedder);
    if (space) await ensureIndex(hub, space);
  }
  await forEachTenant(hub, sql`SELECT FROM memories`, async (tenantId) => {
    const waiting = await nextStep(hub, await targetsOf(hub, tenantId), { tenantId });
    if (waiting.length > 0) await enqueue(hub, { tenantId });
  });
}

async function ensureIndex(hub: Hub, { space, dimensions }: VectorSpace): Promise<void> {
  if (dimensions > MOST_INDEXED_DIMENSIONS) return;
  const name = `passages_${digestOf(space).slice(0, 16)}`;
  // `IF NOT EXISTS` alone would hold up writes to the table each time it is checked.
  const [{ made }] = await hub.db.inDirectory(
    (tx) => tx.$queryRaw<[{ made: boolean }]>`SELECT to_regclass(${name}) IS NOT NULL AS made`,
  );
  if (made) return;
  await hub.db.define(`
    CREATE INDEX IF NOT EXISTS ${name} ON passages
    USING hnsw ((embedding::vector(${dimensions})) vector_ip_ops)
    WHERE space = ${literal(space).text}`);
}

function enqueue(hub: Hub, backlog: Backlog): Promise<void> {
  const { tenantId, after } = backlog;
  // A job that goes on from the middle must not stand in for one that starts over.
  const key = after ? `${tenantId} on` : tenantId;
  return hub.db.inTenant(
    tenantId,
    (tx) => hub.db.jobs.add(tx, EMBED_BACKLOG, key, backlog),
    "background",
  );
}

/** Ends quietly while the models are away: the return of one starts a sweep. */
async function workOff(hub: Hub, { tenantId, after }: Backlog): Promise<void> {
  const turnEnds = Date.now() + TURN_MS;
  while (!hub.closing.aborted) {
    const targets = await targetsOf(hub, tenantId);
    const memories = await nextStep(hub, targets, { tenantId, after });
    if (memories.length === 0) return;
    for (const target of targets) {
      const lacking = memories.filter(({ spaces }) => !spaces.includes(target.space));
      if (lacking.length > 0) await embedStep(hub, tenantId, target, lacking);
    }
    after = memories.at(-1)?.id;
    if (Date.now() > turnEnds) return enqueue(hub, { tenantId, after });
  }
}

interface Unembedded {
  id: string;
  revision: number;
  content: string;
  speaker: string | null;
  title: string | null;
  spaces: string[];
}

function nextStep(hub: Hub, targets: Target[], backlog: Backlog): Promise<Unembedded[]> {
  const unseen = backlog.after ? sql`m.id > ${backlog.after}::uuid` : sql`TRUE`;
  return hub.db.inTenant(
    backlog.tenantId,
    (tx) => tx.$queryRaw`
      SELECT id, revision, content, speaker_name AS speaker,
             CASE WHEN 'title' = ANY (supplied) THEN title END AS title,
             ARRAY[embedded_in, multilingual_in] AS spaces
      FROM memories m WHERE (${anyOf(targets.map(outside))}) AND ${INDEXED} AND ${unseen}
      ORDER BY id LIMIT ${STEP}`,
    "background",
  );
}

async function embedStep(
  hub: Hub,
  tenantId: string,
  target: Target,
  memories: Unembedded[],
): Promise<void> {
  const written = memories.map((memory) => ({ ...memory, title: memory.title ?? undefined }));
  const embeddings = await embedMemories(hub, written, "background", target.embedder);
  for (const [index, memory] of memories.entries()) {
    const embedding = embeddings?.[index];
    if (embedding) await keep(hub, tenantId, target, memory, embedding);
    // An endpoint that rejects one text rejects the whole call, so the others go by themselves.
    else if (memories.length > 1 && currentSpace(hub, target.embedder)) {
      await embedStep(hub, tenantId, target, [memory]);
    }
  }
}

/** Does nothing if the memory was edited meanwhile: its new text must not get the old vectors. */
function keep(
  hub: Hub,
  tenantId: string,
  { column }: Target,
  { id, revision }: Unembedded,
  embedding: Embedding,
): Promise<void> {
  return hub.db.inTenant(
    tenantId,
    async (tx) => {
      // What isn't English may have been compared with the others by its words alone.
      const changed = await tx.$executeRaw`
        UPDATE memories SET ${column} = ${embedding.space},
          compared = compared AND coalesce(language = 'english', true)
        WHERE id = ${id} AND revision = ${revision}`;
      if (changed === 0) return;
      await tx.$executeRaw`
        DELETE FROM passages p USING memories m
        WHERE m.id = ${id} AND p.memory_id = ${id}
          AND (p.space = ${embedding.space} OR p.space NOT IN (m.embedded_in, m.multilingual_in))`;
      addPassages(tx, id, embedding);
      await compareLater(hub, tx, tenantId);
    },
    "background",
  );
}
