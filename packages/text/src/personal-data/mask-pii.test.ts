import { describe, expect, it } from "vitest";
import { findPii } from "./find-pii.js";
import { maskPii } from "./find-pii.js";

describe("maskPii", () => {
  const text = "📞 Olivia Holt is on +44 20 7946 0321 or olivia@example.com.";

  it("replaces each span with its kind", () => {
    expect(maskPii(text, findPii(text))).toBe("📞 [PERSON] is on [PHONE] or [EMAIL].");
  });

  it("masks only the spans that it is given", () => {
    const phones = findPii(text).filter(({ kind }) => kind === "PHONE");
    expect(maskPii(text, phones)).toBe("📞 Olivia Holt is on [PHONE] or olivia@example.com.");
  });

  it("leaves nothing of spans that overlap or come out of order", () => {
    const spans = [
      { kind: "ADDRESS", start: 4, end: 8 },
      { kind: "PERSON", start: 1, end: 6 },
    ] as const;
    expect(maskPii("0123456789", spans)).toBe("0[PERSON]89");
  });
});
