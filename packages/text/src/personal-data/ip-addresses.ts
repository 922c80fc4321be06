import { isIPv4, isIPv6 } from "node:net";
import type { Span } from "./kinds.js";
import { findSpans, type Surroundings } from "./spans.js";

const IPV4 = /(?<!\w|\w\.)\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\w|[-+][a-z])/gi;
const IPV6 =
  /(?<!\w|\b[\da-f]{1,4}:|::)(?:[\da-f]{0,4}:){2,7}(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{1,4})(?!\w|:[\w:])/gi;

/** Unspecified, loopback and mask addresses are the same on every machine. */
const NOBODYS = /^(?:0|127|255)\./;
const VERSION_LABEL =
  /(?:\b(?:v|ver|version|release|build|firmware|kernel|driver|section|clause|paragraph|chapter|article|rule|oracle|oid|chrome|edge)\.?["']?(?: is| was)?[ :=]{1,3}["']?|版本号?[ :是为]{0,2}|[a-z]\/|==|[a-z]-)$/i;
const VERSION_CHANGE =
  /(?:\b(?:upgrad|downgrad|bump|patch|pinn|version|releas|install)|升级)(?:[^.,;]|\.\d)*$/i;
const VERSION_AFTER =
  /^(?:\+| (?:or|and) (?:later|newer|above|higher|earlier|older|below)\b| (?:is|was) (?:out|released)\b)/;
const NETWORK_NEAR =
  /\b(?:ip(?:s|v4)?|addr\w*|hosts?|dns|nameservers?|resol\w+|gateway|ping\w*|ssh|curl|connect\w*|firewall|block\w*|allow\w*|traffic|login|requests?|client|peer)\b|\/\/$/i;
const NETWORK_WORD = /\b(?:ip|address|host|server|dns|resolver|gateway|at|on)\W{0,3}(?:to )?$/i;

const SMALL_PART = 12;

export function findIpAddresses(text: string): Span[] {
  return [...findSpans(text, IPV4, isIpv4Host), ...findSpans(text, IPV6, isIpv6Host)];
}

function isIpv4Host(value: string, { before, after }: Surroundings): boolean {
  if (!isIPv4(value) || NOBODYS.test(value)) return false;
  const isNetwork = value.endsWith(".0") && /^\/\d/.test(after);
  return !isNetwork && !isVersion(value, { before, after });
}

function isVersion(value: string, { before, after }: Surroundings): boolean {
  if (VERSION_LABEL.test(before) || VERSION_AFTER.test(after)) return true;
  if (!/^(?!10\.)\d\d?\.\d\d?\./.test(value)) return false;
  if (VERSION_CHANGE.test(before) && !NETWORK_WORD.test(before)) return true;
  // Hardly any host's address ends in 0 or has only small parts, as most versions do.
  const parts = value.split(".").map(Number);
  const hasVersionShape = parts[3] === 0 || parts.filter((part) => part <= SMALL_PART).length >= 3;
  return (
    hasVersionShape &&
    !/^:\d/.test(after) &&
    !NETWORK_NEAR.test(before) &&
    !NETWORK_NEAR.test(after)
  );
}

/** `a::b` and `::1` are valid too, but are code or loopback; eight pairs are a fingerprint. */
function isIpv6Host(value: string): boolean {
  const hasFullGroup = /^(?:[\da-f]{4}:|::ffff:)/i.test(value);
  return isIPv6(value) && hasFullGroup && /\d/.test(value);
}
