import { dirname } from "node:path";
import { listAll, type Client, type RememberInput } from "@memhub/client";
import { findProject } from "@memhub/workspace/project";
import { badInput } from "../../failure.js";
import { isSameWorkflow } from "../../input/names.js";
import { warn } from "../../terminal.js";
import { placeOf, projectHere } from "../../workspace/place.js";
import { isAt, type ImportOptions } from "../destination.js";
import type { Report } from "../report.js";
import { isRefusal, store, type Item } from "../store.js";
import { readRecords, type Importing, type UmemRecord } from "./records.js";
import { importSkills } from "./skills.js";
import type { Store } from "./stores.js";

const SOURCE = "umem:";
const RETIRED = { skipped: "UMem has retired it." };
/** With these tags, UMem puts a fact first. */
const PREFERENCE_TAGS = ["preferences", "core-behavior"];

export async function importUmem(
  hub: Client,
  stores: Store[],
  options: ImportOptions,
  report: Report,
): Promise<void> {
  const holder =
    stores[0]?.kind === "global" ? undefined : findProject(dirname(stores[0]?.folder ?? "."));
  const { scope, project: named } = placeOf(options, () => holder?.name);
  let project = named;
  const importing: Importing = {
    hub,
    report,
    destinationOf({ isGlobal, isPrivate, isLocal }) {
      const isEverywhere = isGlobal || options.scope === "GLOBAL";
      // No option shares what UMem kept private.
      const audience = isPrivate
        ? "AGENT"
        : (scope ?? (isGlobal || (isLocal && !options.fleet) ? "AGENT" : undefined));
      return {
        scope: audience,
        fleet: audience === "AGENT" ? undefined : options.fleet,
        project: isEverywhere ? undefined : (project ??= projectHere()),
      };
    },
    async attempt(place, work) {
      try {
        const outcome = await work();
        if (typeof outcome === "object") report.skip(place, outcome.skipped);
        else if (outcome) report.count(outcome);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        report.refuse(place, error);
      }
    },
  };
  await importFacts(importing, await readRecords(stores, "facts", report));
  await importRules(importing, await readRecords(stores, "rules", report));
  await importWorkflows(importing, await readRecords(stores, "workflows", report));
  if (stores.some(({ only }) => only)) return;
  const registry = await readRecords(stores, "skills", report);
  await importSkills(importing, stores, registry, holder ?? findProject(process.cwd()), options);
}

function contentOf({ content }: UmemRecord): string {
  if (content?.trim()) return content.trim();
  throw badInput("content is missing.");
}

async function importFacts(importing: Importing, facts: UmemRecord[]): Promise<void> {
  const { hub, report } = importing;
  const earlier = await listAll(hub.memories, {
    first: 500,
    filter: {
      authorIds: [(await hub.viewer()).actor.id],
      sourcePrefix: SOURCE,
      statuses: ["ACTIVE", "HELD", "SUPERSEDED", "EXPIRED", "ARCHIVED"],
    },
  });
  const bySource = new Map(earlier.map((memory) => [`${memory.project} ${memory.source}`, memory]));
  const fresh: Item[] = [];
  for (const fact of facts) {
    await importing.attempt(fact.place, async () => {
      const [destination, source] = [importing.destinationOf(fact), SOURCE + fact.id];
      const known = bySource.get(`${destination.project ?? null} ${source}`);
      if (known && known.status !== "ACTIVE") return "unchanged";
      if (fact.isRetired) {
        if (!known) return RETIRED;
        await hub.archiveMemory({ id: known.id, reason: "UMem has retired it." });
        return "archived";
      }
      const content = contentOf(fact);
      if (known && fact.isPrivate && known.scope !== "AGENT") {
        await hub.forgetMemory({ id: known.id, reason: "UMem has made it private." });
      } else if (known) {
        if (known.content === content || known.masked) return "unchanged";
        const { heldEdit } = await hub.updateMemory({ id: known.id, content });
        return heldEdit ? { skipped: "its new text waits for a review." } : "updated";
      }
      fresh.push({
        place: fact.place,
        input: { ...destination, ...described(fact), content, source },
      });
      return undefined;
    });
  }
  report.expect(fresh.length);
  await store(hub, fresh, report);
}

function described({ tags, createdat }: UmemRecord): Partial<RememberInput> {
  const isPreference = tags?.some((tag) => PREFERENCE_TAGS.includes(tag.toLowerCase()));
  return {
    tags: tags?.length ? tags : undefined,
    type: isPreference ? "PREFERENCE" : undefined,
    occurredAt: createdat,
  };
}

/** A rule has no source, so an earlier import of it is known by its text or its name. */
async function importRules(importing: Importing, rules: UmemRecord[]): Promise<void> {
  if (rules.length === 0) return;
  const { hub, report } = importing;
  const viewer = await hub.viewer();
  const inForce = await listAll(hub.memories, {
    first: 500,
    filter: { authorIds: [viewer.actor.id], types: ["RULE"], statuses: ["ACTIVE"] },
  });
  const current = new Set(
    rules.filter((rule) => !rule.isRetired).map(({ content }) => content?.trim()),
  );
  for (const rule of rules) {
    await importing.attempt(rule.place, async () => {
      const title = rule.metadata?.title || rule.name || undefined;
      const destination = importing.destinationOf(rule);
      const outdated = inForce.filter(
        (known) =>
          isAt(known, destination, viewer) &&
          !current.has(known.content) &&
          (known.content === rule.content?.trim() || known.title === title),
      );
      const endOutdated = async (): Promise<void> => {
        for (const known of outdated) {
          inForce.splice(inForce.indexOf(known), 1);
          await hub.archiveMemory({ id: known.id, reason: "UMem has retired or changed it." });
          report.note(rule.place, `The earlier rule ${known.id} is archived.`);
        }
      };
      if (rule.isRetired)
        return outdated.length > 0 ? endOutdated().then(() => "archived") : RETIRED;
      const input = { ...destination, title, content: contentOf(rule) };
      const { duplicate, review } = await importing.hub.setRule(input);
      if (review)
        warn(`${rule.place.file}:${rule.place.line}: The rule waits for review ${review.id}.`);
      else await endOutdated();
      return duplicate ? "unchanged" : "added";
    });
  }
}

/** Each counts once, with UMem's evidence as its note, so an import alone proposes no skill. */
async function importWorkflows(importing: Importing, latent: UmemRecord[]): Promise<void> {
  const { hub } = importing;
  const known = latent.length > 0 ? await listAll(hub.workflows, { first: 500 }) : [];
  for (const workflow of latent) {
    await importing.attempt(workflow.place, async () => {
      if (workflow.status !== "proposed") return { skipped: "UMem no longer proposes it." };
      const { name, description, metadata } = workflow;
      if (!name || !description) throw badInput("name and description are both needed.");
      const destination = importing.destinationOf(workflow);
      const isSame = (other: (typeof known)[number]): boolean =>
        other.project === (destination.project ?? null) &&
        (isSameWorkflow(other.name, name) || other.description === description.trim());
      if (known.some(isSame)) return "unchanged";
      const note = metadata?.evidence?.at(-1)?.summary || undefined;
      await hub.trackWorkflow({ ...destination, name, description, note });
      return "added";
    });
  }
}
