"use client";

import { QueryClientProvider, useQuery } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { Suspense, type ReactNode } from "react";
import { cache } from "@/hub/cache";
import { hasCode, hub } from "@/hub/client";
import { useLiveRefresh } from "@/hub/use-live-refresh";
import { useReloadOnNewRole, ViewerContext } from "@/hub/viewer";
import { MemoryPane } from "@/memories/memory-pane";
import { OverlayProvider } from "@/ui/overlays";
import { Failure, Notice } from "@/ui/states";
import { Sidebar } from "./sidebar";

export function Shell({ children }: { children: ReactNode }): ReactNode {
  return (
    <QueryClientProvider client={cache}>
      <Suspense>
        <NuqsAdapter>
          <SignedIn>{children}</SignedIn>
        </NuqsAdapter>
      </Suspense>
    </QueryClientProvider>
  );
}

function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const viewer = useQuery({ queryKey: ["viewer"], queryFn: () => hub().viewer() });
  const start = useQuery({
    queryKey: ["start"],
    queryFn: () => hub().feedCursor(),
    staleTime: "static",
  });
  if (viewer.data && start.data) {
    return (
      <ViewerContext value={viewer.data}>
        <OverlayProvider>
          <Frame since={start.data}>{children}</Frame>
        </OverlayProvider>
      </ViewerContext>
    );
  }
  const error = viewer.error ?? start.error;
  return (
    <main className="doorway">
      {error && !hasCode(error, "UNAUTHENTICATED") ? (
        <Failure error={error} retry={() => location.reload()} />
      ) : (
        <span className="spinner" role="status" aria-label="Loading" />
      )}
    </main>
  );
}

function Frame({ since, children }: { since: string; children: ReactNode }): ReactNode {
  const { state, error } = useLiveRefresh(since);
  useReloadOnNewRole();
  return (
    <div className="shell">
      <a className="button skip" href="#content">
        Skip to the content
      </a>
      <Sidebar stream={state} />
      <div className="stage">
        {state === "reconnecting" && (
          <Notice tone="warning" icon={Unplug}>
            Disconnected from the hub, and trying again. What you see may be out of date.
          </Notice>
        )}
        {error && (
          <Notice tone="warning" icon={Unplug}>
            Live updates have stopped. {error.message}
          </Notice>
        )}
        <div className="workspace">
          {children}
          <MemoryPane />
        </div>
      </div>
    </div>
  );
}
