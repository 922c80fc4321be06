import { vi } from "vitest";
import { HubError } from "../src/kernel/errors.js";

/** "OK", or the code of the refusal. Any other fault fails the test. */
export function outcomeOf(attempt: Promise<unknown>) {
  return attempt.then(
    () => "OK",
    (error: unknown) => {
      if (error instanceof HubError) return error.code;
      throw error;
    },
  );
}

export function eventually<T>(check: () => T | Promise<T>) {
  return vi.waitFor(check, { timeout: 60_000, interval: 50 });
}

export function idsOf(rows: readonly { id: string }[]) {
  return rows.map(({ id }) => id);
}
