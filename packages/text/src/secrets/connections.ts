import { findValues, type SecretFinding } from "./finding.js";
import { isPlaceholder } from "./placeholders.js";
import { isLiteral, looksGenerated, looksLikePassword } from "./values.js";

// The password runs to the last @ before the host, because people seldom escape one inside it.
const URL_PASSWORD =
  /:\/\/(?<user>[^\s:/?#"'`]{0,128}):(?<value>(?!\d{1,5}[/?#,])[^\s/"'`]{1,256})@(?=[\w[$<{])/dg;
// A slash usually ends the host, but generated passwords have them too.
const URL_BASE64_PASSWORD =
  /:\/\/[\w.-]{0,128}:(?!\d{1,5}\/)(?<value>[A-Za-z\d+/]{16,256}={0,2})@/dg;
const URL_SIGNATURE = /[?&](?:sig|X-Amz-Signature|X-Goog-Signature)=(?<value>[\w%+/=-]{32,})/dgi;
const URL_KEY = /[?&](?:key|auth|appid|code|pass|pw)=(?<value>[\w%+/=.~-]{16,})/dgi;
// A token alone in the place of a user, as Git hosts take it.
const URL_TOKEN = /:\/\/(?<value>[\w-]{20,256})@(?!\S{0,80}sentry)/dg;
const COOKIES =
  /(?:\bcookies?["'`]? ?[:=]|--cookie| -b) ?["'`]?(?:[\w.-]{1,64}=[^\s;"'`]{0,4096}(?:; ?)?){1,40}/gi;
const COOKIE = /(?<name>[\w.-]{1,64})=(?<value>[^\s;"'`]{16,})/dg;
const TRACKING_COOKIE = /^(?:_g|_fb|_hj|__utm|ajs_|amp_|mp_)|[cx]srf|consent/i;
const SESSION_COOKIE =
  /(?:\b(?:sid|jsessionid|phpsessid|sessionid|session)|_session|\.NET_SessionId)=(?<value>[\w%+/=.-]{16,}[\w=])/dgi;
/** Logs name a session by its UUID, which signs nobody in. */
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const BEARER =
  /(?:\bBearer|\bAuthorization["']? {0,2}[:=] {0,2}["']?(?:(?:Token|ApiKey|Bot) )?) {0,2}(?!Bearer|Basic)(?<value>[\w~+/-]{4}[\w.~+/-]*[\w~+/-]={0,2})/dgi;
const BASIC = /\bBasic (?<value>[A-Za-z\d+/]{8,}={0,2})/dg;
const CURL_USER =
  /\bcurl\b[^\n|]{0,300}? (?:-u ?|--user[ =])["']?(?<user>[^\s:]{1,128}):(?<value>[^\s"'`]{1,256})/dg;
// A user and a password as code passes them, as in `auth=("bob", "…")` or `BasicAuth("bob", "…")`.
const USER_AND_PASSWORD =
  /(?:auth|credentials?)["']?(?: ?[=:] ?)?\(\s{0,40}["'][^"'\n]{0,128}["'],\s{0,40}["'](?<value>[^\s"']{1,256})["']/dgi;
const SHORT_FLAG =
  /(?:\b(?:mysql(?:dump|admin)?|mariadb)\b[^\n|;]{0,200}? -p|\b(?:sshpass|docker login|mongosh)\b[^\n|;]{0,200}? -p ?|\bredis-cli\b[^\n|;]{0,200}? -a )["']?(?<value>[^\s"'`]{1,256})/dg;
const SQL_PASSWORD =
  /\b(?:IDENTIFIED BY|(?:WITH|LOGIN|ENCRYPTED) PASSWORD) '(?<value>[^'\n]{1,256})'/dgi;

/** Credentials in URLs, HTTP headers and the commands that open a connection. */
export function findConnectionSecrets(text: string): SecretFinding[] {
  return [
    ...findValues(text, URL_PASSWORD, "password in a URL", isUsersPassword),
    ...findValues(text, URL_BASE64_PASSWORD, "password in a URL", looksGenerated),
    ...findValues(text, URL_SIGNATURE, "URL signature", looksGenerated),
    ...findValues(text, URL_KEY, "key in a URL", looksGenerated),
    ...findValues(text, URL_TOKEN, "key in a URL", looksGenerated),
    ...findValues(
      text,
      SESSION_COOKIE,
      "session cookie",
      (id) => looksGenerated(id) && !UUID.test(id),
    ),
    ...findCookies(text),
    ...findValues(text, BEARER, "authorization header", isBearerToken),
    ...findValues(text, BASIC, "authorization header", isBasicCredential),
    ...findValues(text, CURL_USER, "password", isUsersPassword),
    ...findValues(text, USER_AND_PASSWORD, "password", looksLikePassword),
    ...findValues(text, SHORT_FLAG, "password", isLiteral),
    ...findValues(text, SQL_PASSWORD, "password", isLiteral),
  ];
}

function findCookies(text: string): SecretFinding[] {
  const isSecret = (value: string, { groups }: RegExpExecArray): boolean =>
    !TRACKING_COOKIE.test(groups?.name ?? "") && looksGenerated(value);
  return [...text.matchAll(COOKIES)].flatMap(({ 0: header, index }) =>
    findValues(header, COOKIE, "session cookie", isSecret).map(({ kind, start, end }) => ({
      kind,
      start: index + start,
      end: index + end,
    })),
  );
}

/** `postgres:postgres` and `guest:guest` are published defaults, common in set-up notes. */
function isUsersPassword(password: string, match: RegExpExecArray): boolean {
  const isVariable = /^[A-Z]+(?:_[A-Z]+)+$/.test(password);
  return password !== match.groups?.user && !isVariable && !isPlaceholder(password);
}

function isBearerToken(token: string, match: RegExpExecArray): boolean {
  const isCutShort = match.input.startsWith("...", match.index + match[0].length);
  return !isCutShort && looksGenerated(token.slice(0, 512));
}

function isBasicCredential(encoded: string): boolean {
  const password = /^[ -9;-~]*:([ -~]+)$/.exec(Buffer.from(encoded, "base64").toString())?.[1];
  return password !== undefined && !isPlaceholder(password.slice(0, 512));
}
