import isIdentityCard from "validator/lib/isIdentityCard.js";
import isTaxID from "validator/lib/isTaxID.js";
import type { Span } from "./kinds.js";
import { isLabelledAsAnId } from "./labels.js";
import { findSpans } from "./spans.js";

interface IdFormat {
  layout: RegExp;
  isValid: (compact: string) => boolean;
  /** Words that name the id. */
  cue: RegExp;
  /** The layout that is distinctive enough to need no cue. */
  unmistakable?: RegExp;
}

const FORMATS: IdFormat[] = [
  {
    layout: /\d{3}([ .-]?)\d{2}\1\d{4}/,
    // The Social Security Administration issues none of these areas, groups and serials.
    isValid: (ssn) => /^(?!000|666|9)\d{3}(?!00)\d{2}(?!0000)\d{4}$/.test(ssn),
    cue: /ssn|social security|(?:tax|national) id/i,
    unmistakable: /-/,
  },
  {
    layout: /\d{6} ?\d{8} ?\d{3}[\dXx]/,
    isValid: (id) => isIdentityCard.default(id, "zh-CN"),
    cue: /身份证|\bid\b/i,
    unmistakable: /./,
  },
  {
    layout: /\d{3}\.?\d{3}\.?\d{3}-?\d{2}/,
    isValid: (cpf) => isTaxID.default(cpf, "pt-BR"),
    cue: /cpf|(?:tax|national) id/i,
    unmistakable: /\..*-/,
  },
  {
    layout: /(?:\d{8}|[XYZ]-?\d{7})-?[A-Z]/,
    isValid: (dni) => isIdentityCard.default(dni, "ES"),
    cue: /\b(?:dni|nie|nif)\b|national id/i,
  },
  {
    layout: /\d{4}([ -]?)\d{4}\1\d{4}/,
    isValid: (aadhaar) => isIdentityCard.default(aadhaar, "IN"),
    cue: /aadhaa?r/i,
  },
  {
    layout: /[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]/,
    isValid: (nino) => /^(?!BG|GB|KN|NK|NT|TN|ZZ)[^DFIQUV][^DFIOQUV]/.test(nino),
    cue: /national insurance|\bni(?:no)?\b/i,
  },
];

const RULES = FORMATS.map((format) => ({
  ...format,
  pattern: new RegExp(String.raw`(?<![\w+]|\w[.-])${format.layout.source}(?!\w|[.-]\d)`, "g"),
}));

export function findNationalIds(text: string): Span[] {
  return RULES.flatMap(({ pattern, isValid, cue, unmistakable }) =>
    findSpans(text, pattern, (value, { before, after }) => {
      const isLikely =
        cue.test(before) ||
        cue.test(after.slice(0, 24)) ||
        (unmistakable?.test(value) === true && !isLabelledAsAnId(before.replace(/\bid\b/i, "")));
      return isLikely && isValid(value.replace(/[ .-]/g, "").toUpperCase());
    }),
  );
}
