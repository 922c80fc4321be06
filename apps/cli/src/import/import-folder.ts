import { parse } from "node:path";
import { MemhubError, type Client, type Memory, type Scope } from "@memhub/client";
import { withoutBlock } from "@memhub/workspace";
import { inspect, readText } from "../input/text.js";
import { isAt, nameOf, scopeOf, type Destination, type Viewer } from "./destination.js";
import { openFolder, type Folder } from "./folder.js";
import { isInstructionFile, isPersonalFile, withoutUmemBlock } from "./instructions.js";
import { audienceLimit, narrowest } from "./marks.js";
import { readPage } from "./pieces.js";
import {
  archiveAll,
  forgetWider,
  groupBy,
  isInUse,
  listBriefly,
  metadataOf,
  NOT_FORGOTTEN,
  reconcile,
} from "./reconcile.js";
import type { Place, Report } from "./report.js";
import { isRefusal, type Item } from "./store.js";

/** A file is read whole, since its title, links and status may stand anywhere in it. */
const LONGEST_FILE_MIB = 16;

interface Target {
  folder: Folder;
  destination: Destination;
  viewer: Viewer;
}

export async function importFolder(
  hub: Client,
  { path, name }: { path: string; name?: string },
  destination: Destination,
  report: Report,
): Promise<void> {
  const folder = await openFolder(path, name, report);
  const target = { folder, destination, viewer: await hub.viewer() };
  const items: Item[] = [];
  const scopes = new Map<string | null, Scope>();
  const unread = new Set<string | null>();
  for (const file of folder.files) {
    try {
      const page = await readFile(file, target, report);
      for (const item of page.items) items.push(item);
      scopes.set(file.thread, page.scope);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      report.refuse({ file: file.path }, error);
      unread.add(file.thread);
    }
  }
  const memories = await importedBefore(hub, target);
  const bySource = groupBy(memories, ({ source }) => source);
  const known = items.map((item) => ({ ...item, earlier: bySource.get(item.input.source) ?? [] }));
  const staying = new Set(known.map(({ earlier }) => earlier.find(isInUse)));
  // A file that can't be read hasn't been removed, so its memories are left alone.
  const removed = memories.filter(
    (memory) => memory.status === "ACTIVE" && !staying.has(memory) && !unread.has(memory.thread),
  );
  report.expect(items.length + removed.length);
  const placeOf = ({ thread, title }: Memory): Place => ({ file: thread ?? path, heading: title });
  await archiveAll(hub, removed, placeOf, report);
  await reconcile(hub, target.viewer, known, report);
  await forgetWider(hub, memories, ({ thread }) => scopes.get(thread), placeOf, report);
}

async function readFile(
  { path, thread }: Folder["files"][number],
  { folder, destination, viewer }: Target,
  report: Report,
): Promise<{ items: Item[]; scope: Scope }> {
  const instructions = isInstructionFile(path) || undefined;
  if ((await inspect(path)).size > LONGEST_FILE_MIB * 2 ** 20) {
    const message = `This file is over ${LONGEST_FILE_MIB} MiB. Split it into several.`;
    throw new MemhubError("LIMIT_EXCEEDED", message);
  }
  const whole = await readText(path);
  // What a tool wrote into the file came from a memory, and mustn't become a second one.
  const text = instructions ? withoutUmemBlock(withoutBlock(path, whole)) : whole;
  const place = { file: path };
  if (text !== whole) report.note(place, "The block that Memhub or UMem wrote is left out.");
  const format = /\.mdx$/i.test(path) ? "mdx" : "markdown";
  const { pieces, matter, retired, notes } = readPage(text, parse(path).name, format);

  // Whoever names a personal file and an audience means to share that file.
  const isNamedToShare = !folder.sourcePrefix.endsWith("/") && destination.scope;
  const limit =
    isPersonalFile(path) && !isNamedToShare
      ? ({ scope: "AGENT", field: "its name" } as const)
      : audienceLimit(matter.fields);
  const asked = scopeOf(destination, viewer);
  const scope = narrowest(asked, limit?.scope);
  if (retired || pieces.length === 0) {
    report.skip(place, retired ? `It no longer holds (${retired}).` : "It has no text.");
    return { items: [], scope };
  }
  for (const { line, message } of notes) report.note({ ...place, line }, message);
  const isNarrowed = scope !== asked;
  if (isNarrowed)
    report.note(place, `It is kept at ${scope.toLowerCase()} scope (${limit?.field}).`);

  const items = pieces.map(({ title, anchor, line, content }, index) => ({
    place: { file: path, line, heading: title },
    input: {
      ...destination,
      scope,
      fleet: isNarrowed && scope === "AGENT" ? undefined : destination.fleet,
      title,
      content,
      thread,
      source: anchor ? `${thread}#${anchor}` : thread,
      tags: matter.tags,
      occurredAt: matter.date,
      metadata: {
        importedFrom: folder.id,
        instructions,
        narrowedFrom: isNarrowed ? nameOf(destination, viewer) : undefined,
        // By this, the next import sees that the page has lost its tags.
        hasTags: matter.tags && true,
        frontMatter: index === 0 ? matter.all : undefined,
      },
    },
  }));
  return { items, scope };
}

/** What this caller imported from this very folder to this very destination, newest first. */
async function importedBefore(
  hub: Client,
  { folder, destination, viewer }: Target,
): Promise<Memory[]> {
  const memories = await listBriefly(hub, {
    authorIds: [viewer.actor.id],
    sourcePrefix: folder.sourcePrefix,
    statuses: NOT_FORGOTTEN,
  });
  return memories.filter((memory) => {
    const { importedFrom, narrowedFrom } = metadataOf(memory);
    return (
      importedFrom === folder.id &&
      (folder.sourcePrefix.endsWith("/") || memory.thread === folder.sourcePrefix) &&
      (narrowedFrom
        ? narrowedFrom === nameOf(destination, viewer)
        : isAt(memory, destination, viewer))
    );
  });
}
