import { createClient } from "@memhub/client";
import { Option, type Command } from "commander";
import { wholeNumber } from "../input/numbers.js";
import { notBlank, readWith } from "../input/options.js";
import { saveLocalProfile } from "../server/local-profile.js";
import { showDownload, watchModel } from "../server/model-notices.js";
import { endAfter, untilStopped } from "../server/signals.js";
import { createProgress, print, printEvent, printResult, warn } from "../terminal.js";
import { consoleLink } from "./console.js";

interface Options {
  port: number;
  host: string;
  dataDir?: string;
  standalone?: boolean;
  demo?: boolean;
  jobs: boolean;
  init: boolean;
  json?: boolean;
}

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("run a hub")
    .option("--port <number>", "0 takes any free port", readWith(wholeNumber(0, 65_535)), 8000)
    .option("--host <address>", "the address to listen on", notBlank, "127.0.0.1")
    .option("--data-dir <folder>", "where the embedded database lives", notBlank)
    .option("--standalone", "accept the key `standalone` as admin, on loopback only")
    .option("--demo", "also fill a tenant named demo with a sample company")
    .option("--no-jobs", "leave background jobs to `memhub worker`")
    .addOption(
      new Option(
        "--no-init",
        "leave the first tenant to `memhub keys init`, and print no key",
      ).conflicts(["standalone", "demo"]),
    )
    .addHelpText("after", "\nExample:\n  memhub serve --port 8000 --data-dir ./hub")
    .action(serve);
}

async function serve({
  port,
  host,
  dataDir,
  standalone,
  demo,
  jobs,
  init,
  json,
}: Options): Promise<void> {
  const stopped = untilStopped();
  // Otherwise graphql checks each value that it resolves for a second copy of itself.
  process.env.NODE_ENV ??= "production";
  const { readSettings, startServer } = await import("@memhub/api");
  const { bridgeRoutes } = await import("@memhub/mcp");
  const { consoleRoute } = await import("../server/console-route.js");
  const config = { ...readSettings(process.env, dataDir), standalone, runsJobs: jobs };
  endAfter(stopped, config.drainSeconds);
  // In a terminal, a line for each request would push the admin key out of sight.
  if (process.stderr.isTTY && !process.env.MEMHUB_LOG_LEVEL) config.logLevel = "warn";
  const progress = createProgress();
  showDownload(config, progress);

  const server = await startServer({
    host,
    port,
    config,
    init,
    mount: (app, gateway) => app.use(bridgeRoutes(gateway, config.publicUrl), consoleRoute()),
  });
  try {
    const key = server.founded?.adminKey.secret;
    progress.clear();
    if (key) printResult({ json }, { adminKey: key }, `Admin key (shown only once): ${key}`);
    if (init) await saveLocalProfile(config, { url: server.url, key });
    if (dataDir && config.storage.kind === "server") {
      warn("DATABASE_URL is set, so --data-dir is not used.");
    }
    if ((await Promise.race([stopped, watchModel(server.hub.embedder, progress)])) !== "stopped") {
      progress.clear();
      const { url } = server;
      const front = config.publicUrl ?? url;
      const link = key && (await consoleLink(front, createClient({ url, key })));
      if (link && !json) print(`Console (this link works once): ${link}`);
      const demoAdmin = demo ? await (await import("../demo/seed.js")).openDemo(server) : undefined;
      const demoLink = demoAdmin && (await consoleLink(front, demoAdmin));
      if (demoLink && !json) print(`Demo console (this link works once): ${demoLink}`);
      printEvent({ json }, { url, adminKey: key, link, demoLink }, `Memhub is ready at ${url}`);
      await stopped;
    }
  } finally {
    await server.close();
  }
}
