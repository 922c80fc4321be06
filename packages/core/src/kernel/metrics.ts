import type { JobEnd } from "@memhub/db";
import { Histogram, Registry } from "prom-client";

/** Labels come from the source, never from a request, so no metric says anything of one tenant. */
export interface Metrics {
  registry: Registry;
  embedding: Histogram<"purpose">;
  jobEnded(end: JobEnd): void;
}

export function createMetrics(): Metrics {
  const registry = new Registry();
  const jobs = new Histogram({
    name: "memhub_job_duration_seconds",
    help: "Attempts at jobs that this process has ended.",
    labelNames: ["queue", "outcome"],
    buckets: [0.05, 0.25, 1, 5, 30, 120],
    registers: [registry],
  });
  return {
    registry,
    embedding: new Histogram({
      name: "memhub_embedding_duration_seconds",
      help: "Calls that the embedder answered, with their wait for it.",
      labelNames: ["purpose"],
      registers: [registry],
    }),
    jobEnded: ({ queue, outcome, seconds }) => jobs.observe({ queue, outcome }, seconds),
  };
}
