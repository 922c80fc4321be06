import { useEffect, useState } from "react";

/** How a terminal on the hub's machine starts the command. A clone has no `memhub` on its path. */
export function useLauncher(): string | null {
  const [launcher, setLauncher] = useState<string | null>(null);
  useEffect(() => {
    void fetch("/launcher.json")
      .then((response) => response.json() as Promise<string>)
      .catch(() => "memhub")
      .then(setLauncher);
  }, []);
  return launcher;
}
