import { MemhubError, type ErrorCode, type TrustTier } from "@memhub/client";
import { CONSOLE_HEADERS } from "./client";

export type Credential = { key: string } | { token: string };

export async function signIn(credential: Credential): Promise<void> {
  await callSession("POST", "", credential);
}

export async function signOut(): Promise<void> {
  await callSession("DELETE");
  sessionStorage.clear();
  // A full load, so that nothing that this person saw stays in memory.
  location.assign("/sign-in");
}

export function leaveForSignIn(): void {
  sessionStorage.clear();
  const here = location.pathname + location.search;
  location.replace(here === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next: here })}`);
}

/** Where the visitor was going, unless that is on another site. */
export function destination(): string {
  const next = new URLSearchParams(location.search).get("next") ?? "/";
  const url = URL.canParse(next, location.origin) ? new URL(next, location.origin) : null;
  return url?.origin === location.origin ? url.href : "/";
}

export interface SignInOptions {
  singleSignOn: boolean;
  asksTenant: boolean;
}

export async function readSignInOptions(): Promise<SignInOptions> {
  return (await callSession("GET")).json();
}

export interface Consent {
  assistant: string;
  publisher: string | null;
  host: string;
  homes: { fleet: { id: string; name: string }; trust: TrustTier }[];
  days: number;
  person: string;
  tenant: string;
}

/** The assistant's request is this page's query. */
export async function readConsent(): Promise<Consent> {
  return (await callSession("GET", `/consent${location.search}`)).json();
}

export async function answerConsent(answer: {
  allow: boolean;
  fleetId?: string;
  readOnly?: boolean;
}): Promise<{ url: string }> {
  return (await callSession("POST", `/consent${location.search}`, answer)).json();
}

async function callSession(method: string, path: string = "", body?: object): Promise<Response> {
  const response = await fetch(`/session${path}`, {
    method,
    headers: { ...CONSOLE_HEADERS, "content-type": "application/json" },
    body: JSON.stringify(body),
  }).catch((cause: unknown) => {
    throw new MemhubError("UNAVAILABLE", "Can't reach the hub. Check that it is running.", {
      cause,
    });
  });
  if (response.ok) return response;
  const reply = (await response.json().catch(() => ({}))) as {
    errors?: { message: string; extensions?: { code: ErrorCode } }[];
  };
  const { message, extensions } = reply.errors?.[0] ?? {};
  throw new MemhubError(
    extensions?.code ?? "UNAVAILABLE",
    message ?? `The hub answered with HTTP ${response.status}.`,
  );
}
