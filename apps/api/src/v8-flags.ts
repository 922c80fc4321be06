import { setFlagsFromString } from "node:v8";
import type { HubConfig } from "@memhub/core";

/** Keeps V8 from spending memory where that buys the hub no speed. */
export function limitV8Memory({ storage }: HubConfig): void {
  // On a large machine, it would let garbage grow to three times what is in use.
  setFlagsFromString("--heap-growing-percent=30");
  // Under a burst, it concludes that what a request makes lives long. From then on each request's
  // rows would wait for a full collection.
  setFlagsFromString("--no-allocation-site-pretenuring");
  if (storage.kind === "embedded") return;
  // Optimising Prisma's WebAssembly takes tens of MiB that are never given back, and no frequent
  // statement goes through it. The embedded database is WebAssembly too, and needs the optimiser.
  setFlagsFromString("--no-wasm-tier-up");
  setFlagsFromString("--no-wasm-dynamic-tiering");
}
