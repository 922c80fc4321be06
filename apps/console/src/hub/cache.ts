import { QueryCache, QueryClient } from "@tanstack/react-query";
import { hasCode } from "./client";
import { leaveForSignIn } from "./session";

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error) => hasCode(error, "UNAUTHENTICATED") && leaveForSignIn(),
  }),
  defaultOptions: {
    queries: {
      staleTime: 30_000,
      // A hub on this machine answers even when the browser thinks that it is offline.
      networkMode: "always",
      retry: (failures, error) => failures < 1 && hasCode(error, "UNAVAILABLE"),
    },
    mutations: { networkMode: "always" },
  },
});

/** Queries under this key read a week of receipts, so they are polled and don't follow each new memory. */
export const WEEKLY = "weekly";
cache.setQueryDefaults([WEEKLY], { refetchInterval: 60_000 });
// Each reading of the questions is audited.
cache.setQueryDefaults([WEEKLY, "questions"], { refetchInterval: false });

/** Reads again whatever is on screen. Almost any change can touch any list or count. */
export function refresh(): Promise<void> {
  return cache.invalidateQueries();
}
