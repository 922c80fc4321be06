import type { Reader } from "./options.js";

export const fraction: Reader<number> = {
  expected: "a number from 0 to 1",
  read: (text) =>
    text.trim() && Number(text) >= 0 && Number(text) <= 1 ? Number(text) : undefined,
};

export function wholeNumber(least: number, most: number): Reader<number> {
  return {
    expected: `a whole number from ${least} to ${most}`,
    read: (text) =>
      /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most
        ? Number(text)
        : undefined,
  };
}
