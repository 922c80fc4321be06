import { hostNamed, HOSTS, type Host } from "@memhub/workspace/hosts";
import type { Reader } from "./options.js";

export const host: Reader<Host> = {
  expected: `one of ${HOSTS.map(({ id }) => id).join(", ")}`,
  read: hostNamed,
};
