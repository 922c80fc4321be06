import type { Span } from "./kinds.js";
import { findSpans, LETTERS, type Surroundings } from "./spans.js";

const CHARACTER = String.raw`${LETTERS}\d`;
const EMAIL = new RegExp(
  `(?<![${CHARACTER}_])[${CHARACTER}_][${CHARACTER}_.%+'-]{0,63}@` +
    String.raw`(?:[${CHARACTER}-]{1,63}\.){1,6}[a-z]{2,24}(?![a-z\d])`,
  "gi",
);

const FILE_OR_UNIT = /\.(?:png|jpe?g|gif|svg|webp|js|ts|json|service|socket|timer)$/i;
const LOGIN = /(?::\/\/[^\s/]*|\b(?:ssh|scp|sftp|rsync) (?:-\w(?: \S+)? )*)$/;

export function findEmails(text: string): Span[] {
  if (!text.includes("@")) return [];
  return findSpans(text, EMAIL, isMailbox);
}

function isMailbox(value: string, { before }: Surroundings): boolean {
  return !value.startsWith("git@") && !FILE_OR_UNIT.test(value) && !LOGIN.test(before);
}
