import { realpath } from "node:fs/promises";
import { listAll, type Client, type Memory, type RememberInput, type Scope } from "@memhub/client";
import { handleOf } from "../input/names.js";
import { readText } from "../input/text.js";
import { counted } from "../terminal.js";
import { fleetOf, isAt, nameOf, scopeOf, type Destination, type Viewer } from "./destination.js";
import { idOf } from "./folder.js";
import { recordsIn } from "./json-file.js";
import { narrowest } from "./marks.js";
import {
  archiveAll,
  forgetWider,
  groupBy,
  isInUse,
  metadataOf,
  NOT_FORGOTTEN,
  reconcile,
  type Known,
} from "./reconcile.js";
import type { Place, Report } from "./report.js";
import { readRows, type Row } from "./row.js";
import { isRefusal } from "./store.js";

/** A UUID, a ULID or a hash means the same row in any file. `1` or `n7` doesn't. */
const UNIQUE_ID = /^(?:\w+[_-])?(?:[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12,}|\d[\da-z]{25})$/i;

type PlacedRow = Row & { place: Place };

export async function importRows(
  hub: Client,
  { path: file, name }: { path: string; name?: string },
  destination: Destination,
  report: Report,
): Promise<void> {
  const rows = await rowsIn(file, report);
  const isWhole = report.refused.length === 0;
  const viewer = await hub.viewer();
  const importedFrom = idOf(`${name ?? (await realpath(file))}\n${nameOf(destination, viewer)}`);
  const own = await listAll(hub.memories, {
    first: 500,
    filter: { authorIds: [viewer.actor.id], statuses: NOT_FORGOTTEN },
  });
  const byId = groupBy(
    own,
    (memory) => metadataOf(memory).importedId ?? metadataOf(memory).id ?? memory.source,
  );
  const byText = groupBy(own, textKeyOf);
  const isOurs = (memory: Memory): boolean => metadataOf(memory).importedFrom === importedFrom;

  const items: Known[] = [];
  const retired = new Set<Memory>();
  const limits = new Map<Memory, Scope>();
  for (const row of rows) {
    const { id, place } = row;
    const audience = audienceOf(row, destination, viewer);
    const metadata = { ...metadataOf(row.input), importedFrom, importedId: id };
    const input = { expiresAt: null, ...row.input, ...audience.destination, metadata };
    // A row that now asks for fewer readers was stored at the command's destination before.
    const isHere = (memory: Memory): boolean =>
      isAt(memory, input, viewer) ||
      (audience.why !== undefined && isAt(memory, destination, viewer));
    const sameId = (id === undefined ? [] : (byId.get(id) ?? [])).filter(
      (memory) => isOurs(memory) || isHere(memory),
    );
    const sameText = (byText.get(textKeyOf(input)) ?? []).filter(
      (memory) => isHere(memory) && isSameEvent(memory, row),
    );
    const identified = sameId.filter(
      (memory) =>
        isOurs(memory) || UNIQUE_ID.test(id ?? "") || memory.content === input.content.trim(),
    );
    const earlier = identified.length > 0 ? identified : sameText;
    const copies = (byText.get(textKeyOf(input)) ?? []).filter(
      (memory) => isOurs(memory) && isSameEvent(memory, row),
    );
    for (const memory of [...earlier, ...copies]) limits.set(memory, scopeOf(input, viewer));

    if (row.retired) {
      report.skip(place, `It no longer holds (${row.retired}).`);
      for (const memory of earlier) retired.add(memory);
      continue;
    }
    if (audience.why) report.note(place, audience.why);
    const twin = earlier.find((memory) => isInUse(memory) && isAt(memory, input, viewer));
    if (twin && id === undefined && !isOurs(twin)) report.count("unchanged");
    else
      items.push({
        place,
        input: earlier.length > 0 ? { ...input, idempotencyKey: undefined } : input,
        earlier,
      });
    const namesake = earlier.length === 0 && sameId.find(isInUse);
    if (namesake)
      report.note(place, `Memory ${namesake.id}, from another file, has this id too. Both stay.`);
  }

  report.expect(items.length + retired.size);
  const placeOf = ({ title }: Memory): Place => ({ file, heading: title });
  await archiveAll(hub, [...retired], placeOf, report);
  const current = await reconcile(hub, viewer, items, report);

  const handled = new Set([...retired, ...items.flatMap(({ earlier }) => earlier)]);
  const before = own.filter((memory) => isOurs(memory) && memory.status === "ACTIVE");
  const gone = before.filter((memory) => !handled.has(memory) && !current.has(memory.id));
  // With no id, an edited row looks like one that left and one that came. A key settles itself.
  const edited = gone.filter(
    (memory) => !memory.key && metadataOf(memory).importedId === undefined,
  );
  // A file with several rows, most of them new, is a new batch under an old name and replaces nothing.
  const isSameFile = gone.length * 2 <= before.length || (before.length === 1 && rows.length > 0);
  const isEdit = isWhole && report.refused.length === 0 && isSameFile;
  if (isEdit) await archiveAll(hub, edited, placeOf, report);
  // If every row that came is private, so is any of them that was edited.
  const came = items.filter(({ earlier }) => earlier.length === 0);
  if (isEdit && came.length > 0 && came.every(({ input }) => input.scope === "AGENT"))
    for (const memory of edited) limits.set(memory, "AGENT");
  const left = own.filter(({ id }) => !current.has(id));
  await forgetWider(hub, left, (memory) => limits.get(memory), placeOf, report);
  const staying = gone.filter(({ key }) => !key).length - (isEdit ? edited.length : 0);
  if (staying > 0 && isWhole) {
    report.note(
      { file },
      `It no longer has ${counted(staying, "row")} of an earlier import. Those stay in use.`,
    );
  }
}

async function rowsIn(file: string, report: Report): Promise<PlacedRow[]> {
  const rows: PlacedRow[] = [];
  for (const { line, value } of recordsIn(await readText(file), file, report)) {
    const place = { file, line };
    try {
      for (const row of readRows(value)) rows.push({ ...row, place });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      report.refuse(place, error);
    }
  }
  const successors = rows.filter(({ retired }) => !retired);
  const replaced = new Map(
    successors.flatMap((row) => row.replaces.map((id) => [id, row] as const)),
  );
  for (const [id, sharing] of groupBy(rows, (row) => row.id)) {
    if (typeof id !== "string") continue;
    const successor = replaced.get(id);
    for (const row of sharing) {
      if (successor && successor.id !== id)
        row.retired ??= `line ${successor.place.line} supersedes it`;
      if (sharing.length === 1) continue;
      row.id = undefined;
      if (row === sharing[1])
        report.note(row.place, `Several rows have the id ${id}. All are kept.`);
    }
  }
  return rows;
}

/** Of the audiences that the command and the row name, the narrowest holds. */
function audienceOf(
  { input, limit, homeFleet }: Row,
  given: Destination,
  viewer: Viewer,
): { destination: Destination & Pick<RememberInput, "minTrust">; why?: string } {
  const wanted = scopeOf({ scope: input.scope ?? given.scope }, viewer);
  let scope = narrowest(wanted, given.scope, limit?.scope);
  let cause = scope === limit?.scope ? limit.field : "--share";
  let fleet = input.fleet ?? given.fleet;
  if (
    scope === "TEAM" &&
    homeFleet &&
    !input.fleet &&
    handleOf(homeFleet) !== fleetOf(given, viewer)
  ) {
    // Of agents, only the highest tier may write to another fleet.
    if ((viewer.actor.trust ?? "ADMIN") === "ADMIN") fleet = homeFleet;
    else [scope, cause] = ["AGENT", `it belongs to the fleet ${homeFleet}`];
  }
  const destination = { scope, fleet, project: input.project ?? given.project };
  // Where nothing names an audience, the hub chooses it, as for any other write.
  if (scope === wanted)
    return {
      destination: { ...destination, scope: input.scope ?? given.scope ?? (limit && scope) },
    };
  return {
    destination: {
      ...destination,
      fleet: scope === "AGENT" ? undefined : fleet,
      minTrust: undefined,
    },
    why: `It is kept at ${scope.toLowerCase()} scope (${cause}).`,
  };
}

function textKeyOf({ content, source }: RememberInput | Memory): string {
  return JSON.stringify([content.trim(), source?.trim()]);
}

/** The same words at another time or in another thread are another memory. */
function isSameEvent(memory: Memory, { input }: Row): boolean {
  // Release 0.1.0, which left no mark, didn't read dates such as `created_at`.
  const isUndated = !metadataOf(memory).importedFrom && memory.occurredAt === memory.createdAt;
  return (
    (input.thread?.trim() ?? null) === memory.thread &&
    (input.key?.trim() ?? null) === memory.key &&
    (isUndated || +new Date(input.occurredAt ?? memory.occurredAt) === +new Date(memory.occurredAt))
  );
}
