import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect } from "react";
import { graphql } from "@/generated";
import { ask, hub } from "@/hub/client";

const ErasuresSince = graphql(`
  query ErasuresSince($after: String) {
    auditEvents(
      first: 1
      after: $after
      filter: { actions: ["memory.erased", "memory.masked", "revision.masked", "records.erased"] }
    ) {
      nodes {
        sequence
      }
    }
  }
`);

/** For a read that leaves a record, so it isn't repeated whenever the hub changes, but only when text was destroyed. */
export function useReadOnce<Data>(
  key: unknown[],
  read: () => Promise<Data>,
  enabled: boolean,
): UseQueryResult<{ found: Data; after: string }> {
  const query = useQuery({
    queryKey: key,
    queryFn: async () => ({ after: await hub().feedCursor(), found: await read() }),
    enabled,
    staleTime: "static",
    gcTime: 0,
  });
  const after = query.data?.after;
  const { data: outdated } = useQuery({
    queryKey: ["erasures", after],
    queryFn: async () => (await ask(ErasuresSince, { after })).auditEvents.nodes.length > 0,
    enabled: !!after,
  });
  const { refetch } = query;
  useEffect(() => {
    if (outdated) void refetch();
  }, [outdated, refetch]);
  return query;
}
