import { expect, test } from "vitest";
import { findPersonal, masked } from "./personal-data.js";
import { unmasked } from "./unmask.js";

const [ANN, BOB] = ["ann@example.org", "bob@example.org"];
const STEPS = `1. Mail ${ANN} about biling.\n2. Mail ${BOB} about contracts.`;

function meant(stored: unknown, edited: unknown) {
  return unmasked(edited, stored, { field: "body", elsewhere: findPersonal({ stored }) });
}

test.each<[string, unknown, unknown, unknown]>([
  [
    "a typo is fixed",
    STEPS,
    "1. Mail [EMAIL] about billing.\r\n2. Mail [EMAIL] about contracts.",
    `1. Mail ${ANN} about billing.\r\n2. Mail ${BOB} about contracts.`,
  ],
  [
    "steps change places",
    STEPS,
    "1. Mail [EMAIL] about contracts.\n2. Mail [EMAIL] about biling.",
    `1. Mail ${BOB} about contracts.\n2. Mail ${ANN} about biling.`,
  ],
  [
    "a step is dropped",
    STEPS,
    "Mail [EMAIL] about all contracts.",
    `Mail ${BOB} about all contracts.`,
  ],
  [
    "a marker is written over",
    STEPS,
    "1. Mail the desk about biling.\n2. Mail [EMAIL] about contracts.",
    `1. Mail the desk about biling.\n2. Mail ${BOB} about contracts.`,
  ],
  [
    "a list stays as it is",
    `Ask:\n- ${ANN}\n- ${BOB}`,
    "Ask both:\n- [EMAIL]\n- [EMAIL]",
    `Ask both:\n- ${ANN}\n- ${BOB}`,
  ],
  [
    "the only address is repeated",
    `Mail ${ANN}.`,
    "Mail [EMAIL]. Thank [EMAIL].",
    `Mail ${ANN}. Thank ${ANN}.`,
  ],
  [
    "a marker is itself stored",
    `Mail [EMAIL] or ${ANN}`,
    "Ask [EMAIL] or [EMAIL] at [PHONE]",
    `Ask [EMAIL] or ${ANN} at [PHONE]`,
  ],
  [
    "JSON gains a member",
    { to: [ANN, BOB], [ANN]: `cc ${BOB}` },
    { to: ["desk", "[EMAIL]", "[EMAIL]"], "[EMAIL]": "bcc [EMAIL]", n: 1 },
    { to: ["desk", ANN, BOB], [ANN]: `bcc ${BOB}`, n: 1 },
  ],
])("markers get their values back when %s", (_, stored, edited, result) => {
  expect(meant(stored, edited)).toEqual(result);
});

test.each<[unknown, unknown]>([
  [`Mail ${ANN} and ${BOB}.`, "Mail [EMAIL]."],
  [`- ${ANN}\n- ${BOB}`, "- [EMAIL]"],
  [STEPS, `${masked(STEPS)}\n3. Thank [EMAIL].`],
  [[ANN, BOB], ["[EMAIL]"]],
])("an edit of %j to %j is refused, as it could mean either address", (stored, edited) => {
  expect(() => meant(stored, edited)).toThrow(/^body was shown to you masked/);
});
