import { useQuery } from "@tanstack/react-query";
import {
  parseAsArrayOf,
  parseAsNativeArrayOf,
  parseAsString,
  parseAsStringLiteral,
  useQueryStates,
} from "nuqs";
import type { ReactNode } from "react";
import type { MemoryFilter } from "@/generated/graphql";
import { hub } from "@/hub/client";
import { useActorOptions, useFleetOptions } from "@/hub/directory";
import { useRights } from "@/hub/viewer";
import { optionsOf, PII_KINDS, SCOPES, STATUSES, TYPES } from "@/hub/vocabulary";
import { AnyOf, ClearFilters, DateRange, Exactly, momentsOf, OneOf, SearchBox } from "@/ui/filters";

const PII_CHOICES = ["ANY", "NONE", ...PII_KINDS] as const;

const PARAMETERS = {
  q: parseAsString.withDefault(""),
  // A fleet's name may have a comma in it.
  fleet: parseAsNativeArrayOf(parseAsString),
  author: parseAsArrayOf(parseAsString).withDefault([]),
  type: parseAsArrayOf(parseAsStringLiteral(TYPES)).withDefault([]),
  scope: parseAsArrayOf(parseAsStringLiteral(SCOPES)).withDefault([]),
  status: parseAsArrayOf(parseAsStringLiteral(STATUSES)).withDefault([]),
  pii: parseAsStringLiteral(PII_CHOICES),
  project: parseAsString,
  endUser: parseAsString,
  from: parseAsString,
  to: parseAsString,
};

type Facet = Exclude<keyof typeof PARAMETERS, "to">;

/** The API's filter for what the URL asks. It has only the conditions that are set. */
export function useMemoryFilter(): {
  filter: MemoryFilter;
  narrowed: boolean;
  clear: () => unknown;
} {
  const [chosen, choose] = useQueryStates(PARAMETERS);
  const { pii, project } = chosen;
  const { since, until } = momentsOf(chosen);
  const conditions = Object.entries({
    searchPrefixes: chosen.q.trim() || null,
    fleets: chosen.fleet,
    authorIds: chosen.author,
    types: chosen.type,
    scopes: chosen.scope,
    statuses: chosen.status,
    hasPii: pii && pii !== "NONE",
    piiKinds: PII_KINDS.filter((kind) => kind === pii),
    project,
    onlyProject: project ? true : null,
    endUser: chosen.endUser || null,
    hasEndUser: chosen.endUser ? true : null,
    createdSince: since,
    createdBefore: until,
  } satisfies MemoryFilter).filter(([, value]) =>
    Array.isArray(value) ? value.length > 0 : value != null,
  );
  return {
    filter: Object.fromEntries(conditions),
    narrowed: conditions.length > 0,
    clear: () => choose(null),
  };
}

export function MemoryFilters({ without = [] }: { without?: Facet[] }): ReactNode {
  const [chosen, choose] = useQueryStates(PARAMETERS);
  const { narrowed, clear } = useMemoryFilter();
  const { inspect } = useRights();
  const fleets = useFleetOptions();
  const authors = useActorOptions();
  const projects = useQuery({
    queryKey: ["projects"],
    queryFn: () => hub().memoryCounts({ by: "PROJECT" }),
  });
  const projectOptions = (projects.data ?? []).flatMap(({ value }) =>
    value ? [{ value, label: value }] : [],
  );
  const statuses = STATUSES.filter((status) => inspect || status !== "DELETED");
  const has = (facet: Facet): boolean => !without.includes(facet);

  return (
    <>
      {has("q") && (
        <SearchBox label="Search memories" value={chosen.q} onChange={(q) => choose({ q })} />
      )}
      <AnyOf
        label="Fleet"
        options={fleets}
        value={chosen.fleet}
        onChange={(fleet) => choose({ fleet })}
      />
      <AnyOf
        label="Author"
        options={authors}
        value={chosen.author}
        onChange={(author) => choose({ author })}
      />
      <AnyOf
        label="Type"
        options={optionsOf(TYPES)}
        value={chosen.type}
        onChange={(type) => choose({ type })}
      />
      <AnyOf
        label="Scope"
        options={optionsOf(SCOPES)}
        value={chosen.scope}
        onChange={(scope) => choose({ scope })}
      />
      {has("status") && (
        <AnyOf
          label="Status"
          options={optionsOf(statuses)}
          value={chosen.status}
          onChange={(status) => choose({ status })}
        />
      )}
      <OneOf
        label="PII"
        options={optionsOf(PII_CHOICES)}
        value={chosen.pii}
        onChange={(pii) => choose({ pii })}
      />
      <OneOf
        label="Project"
        options={projectOptions}
        value={chosen.project}
        onChange={(project) => choose({ project })}
      />
      <Exactly
        label="End user"
        field="End user's id"
        value={chosen.endUser}
        onChange={(endUser) => choose({ endUser })}
      />
      {has("from") && <DateRange from={chosen.from} to={chosen.to} onChange={choose} />}
      {narrowed && <ClearFilters onClick={clear} />}
    </>
  );
}
