import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { graphql } from "@/generated";
import type { WaitingQuery } from "@/generated/graphql";
import { ask } from "@/hub/client";

const Waiting = graphql(`
  query Waiting {
    all: reviews(status: OPEN, first: 5) {
      totalCount
      nodes {
        id
        kind
        createdAt
        memory {
          fullTitle
        }
        skillVersion {
          name
        }
      }
    }
  }
`);

export function useWaiting(): UseQueryResult<WaitingQuery> {
  return useQuery({ queryKey: ["waiting"], queryFn: () => ask(Waiting) });
}
