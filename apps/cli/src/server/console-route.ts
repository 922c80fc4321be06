import { readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { isOnPath } from "@memhub/workspace";
import express, { Router, type Response } from "express";

const EXPORT = fileURLToPath(new URL("dist/", import.meta.resolve("@memhub/console/package.json")));

interface Page {
  file: string;
  scriptHashes: string[];
}

/** Serves the exported console, and leaves every request that isn't for it to the next route. */
export function consoleRoute(): Router {
  const pages = JSON.parse(readFileSync(join(EXPORT, "pages.json"), "utf8")) as Page[];
  const router = Router();
  for (const page of pages) {
    const path = page.file === "index.html" ? "/" : `/${basename(page.file, ".html")}`;
    router.get(path, (_request, response) => sendPage(response, page));
  }

  const launcher = findLauncher();
  router.get("/launcher.json", (_request, response) => void response.json(launcher));

  const hashedAssets = express.static(join(EXPORT, "_next/static"), {
    immutable: true,
    maxAge: "1y",
  });
  // A page that is reached by its file's name gets a policy too, and one that lets no script start.
  const otherFiles = express.static(EXPORT, {
    index: false,
    redirect: false,
    setHeaders: (response) => response.setHeader("content-security-policy", policyAllowing([])),
  });
  const notFound = pages.find(({ file }) => file === "404.html");
  return router
    .use("/_next/static", hashedAssets)
    .use(otherFiles)
    .get("/{*path}", (request, response, next) => {
      if (!notFound || request.accepts("json", "html") !== "html") return next();
      sendPage(response.status(404), notFound);
    });
}

/** How the console's sample commands start. Anyone may read it, so it names no folder above this one. */
function findLauncher(): string {
  if (isOnPath("memhub")) return "memhub";
  const script = relative(process.cwd(), process.argv[1] ?? "");
  return /^\w[\w./-]*$/.test(script) ? `node ${script}` : "npx --no-install memhub";
}

function sendPage(response: Response, { file, scriptHashes }: Page): void {
  response
    .set("content-security-policy", policyAllowing(scriptHashes))
    .set("referrer-policy", "no-referrer")
    .set("cache-control", "no-store")
    .sendFile(file, { root: EXPORT });
}

function policyAllowing(scriptHashes: string[]): string {
  return [
    "default-src 'none'",
    ["script-src 'self'", ...scriptHashes.map((hash) => `'${hash}'`)].join(" "),
    "style-src 'self'",
    "connect-src 'self'",
    "font-src 'self'",
    "img-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}
