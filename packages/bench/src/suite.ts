import type { Scratch } from "./hub/scratch.js";
import type { Hub } from "./hub/serve.js";
import type { Table } from "./table.js";

export interface Options {
  data: string;
  pairs?: string;
  /** The folder of the logs that are kept with the benchmark. */
  notes?: string;
  rerank?: boolean;
  conversations?: boolean;
  fit?: boolean;
  size: number;
  seed: number;
  seeds: number;
}

export interface Bench {
  scratch: Scratch;
  /** Starts a hub on the scratch data. It is stopped when the run ends. */
  startHub: () => Promise<Hub>;
}

export type Suite = (bench: Bench, options: Options) => Promise<Table[]>;
