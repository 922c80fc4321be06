import { asHubError, HubError, type Hub } from "@memhub/core";
import { identify, signIn, signInByLink, signOut } from "@memhub/core/identity";
import { parse } from "cookie";
import { json, Router, type CookieOptions, type ErrorRequestHandler, type Request } from "express";
import { traceOf } from "../monitoring/trace.js";
import { refuse } from "./refuse.js";

/** Browsers share cookies between ports, and two hubs on one machine must not sign each other out. */
function cookieName({ config }: Hub, { headers }: Request): string {
  return `memhub_session${/:(\d+)$/.exec(config.publicUrl ?? headers.host ?? "")?.[1] ?? ""}`;
}

/** Another site can make a browser send the cookie, but not a header of its own: the hub allows no CORS. */
function isFromConsole(request: Request): boolean {
  const site = request.get("sec-fetch-site") ?? "same-origin";
  return request.get("x-memhub-console") !== undefined && site === "same-origin";
}

export function sessionIn(hub: Hub, request: Request): string | undefined {
  return isFromConsole(request)
    ? parse(request.get("cookie") ?? "")[cookieName(hub, request)]
    : undefined;
}

function cookieOptions({ config }: Hub, request: Request): CookieOptions {
  // Each proxy of a chain may add its own scheme; the first is the browser's.
  const secure = /^https/i.test(config.publicUrl ?? request.get("x-forwarded-proto") ?? "");
  return { httpOnly: true, sameSite: "strict", secure };
}

/** Signs a person in to the console by key or by one-time link, and out again. */
export function sessionRoute(hub: Hub): Router {
  const refuseFault: ErrorRequestHandler = (error, _request, response, _next) => {
    const unreadable = ((error as { status?: number }).status ?? 500) < 500;
    const refusal = unreadable ? malformed() : asHubError(error);
    if (!refusal)
      hub.log.error({ err: error, requestId: traceOf(response).requestId }, "A sign-in failed");
    refuse(response, refusal ?? new HubError("UNAVAILABLE", "Can't sign in just now. Try again."));
  };
  return Router()
    .use((request, _response, next) => {
      if (isFromConsole(request)) return next();
      throw new HubError("FORBIDDEN", "Only the hub's own console may do this. Open it there.");
    })
    .post("/", json({ limit: "4kb" }), async (request, response) => {
      const { key, token } = (request.body ?? {}) as Record<string, unknown>;
      if (typeof (token ?? key) !== "string") throw malformed();
      const { token: session, expiresAt } = await (typeof token === "string"
        ? signInByLink(hub, token)
        : signIn(hub, await identify(hub, { key: String(key).trim() })));
      response.cookie(cookieName(hub, request), session, {
        ...cookieOptions(hub, request),
        expires: expiresAt,
      });
      response.status(204).end();
    })
    .delete("/", async (request, response) => {
      await signOut(hub, sessionIn(hub, request) ?? "");
      response.clearCookie(cookieName(hub, request), cookieOptions(hub, request)).status(204).end();
    })
    .use(refuseFault);
}

function malformed(): HubError {
  return new HubError("BAD_USER_INPUT", 'Send {"key": "…"} or {"token": "…"} as JSON.');
}
