import type { Span } from "./kinds.js";
import { findSpans, LETTERS, type Surroundings } from "./spans.js";

const CHARACTER = String.raw`${LETTERS}\d`;
// People write "[at]" and "[dot]" to hide an address from crawlers, and Markdown may escape the @.
const AT = String.raw`(?:\\?@| ?[[(]at[\])] ?)`;
const DOT = String.raw`(?:\.| ?[[(]dot[\])] ?)`;
const EMAIL = new RegExp(
  `(?<![${CHARACTER}_])[${CHARACTER}_][${CHARACTER}_.%+'-]{0,63}${AT}` +
    String.raw`(?:[${CHARACTER}-]{1,63}${DOT}){1,6}[a-z]{2,24}(?![a-z\d])`,
  "gi",
);

const FILE_OR_UNIT = /\.(?:png|jpe?g|gif|svg|webp|js|ts|json|service|socket|timer)$|@v?\d+\.\d+\./i;
const LOGIN = /(?::\/\/[^\s/?#&=,;|"'<>()]*|\b(?:ssh|scp|sftp|rsync) (?:-\w(?: \S+)? )*)$/;
/** In `smtp://jo@example.com:…@host`, the user's name is itself an address. */
const HOST_FOLLOWS = /^(?::[^\s/@]*)?@/;

export function findEmails(text: string): Span[] {
  return /@|[[(]at[\])]/i.test(text) ? findSpans(text, EMAIL, isMailbox) : [];
}

function isMailbox(value: string, { before, after }: Surroundings): boolean {
  if (value.startsWith("git@") || FILE_OR_UNIT.test(value)) return false;
  return !LOGIN.test(before) || HOST_FOLLOWS.test(after);
}
