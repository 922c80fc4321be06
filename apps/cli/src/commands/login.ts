import { text } from "node:stream/consumers";
import { createClient } from "@memhub/client";
import type { Command } from "commander";
import { localCommand, profileFor, rootOf, type HubOptions } from "../connect.js";
import { enrolAdmin } from "../enrol.js";
import { badInput } from "../failure.js";
import { askSecret, canAsk } from "../input/ask.js";
import { notBlank } from "../input/options.js";
import { PERSONAL, saveProfile, type Profile } from "../profiles.js";
import { printResult, warn } from "../terminal.js";
import { addAnswers, type FileOptions } from "../workspace/files.js";

interface Options extends HubOptions, FileOptions {
  personal?: boolean;
  fleet?: string;
}

export function addLogin(program: Command): void {
  addAnswers(localCommand(program, "login", "login https://memhub.example.com"))
    .description("use a team's hub from now on, in every project and agent")
    .argument("[url]", "the hub")
    .option("--url <url>", "the same as the argument")
    .option("--key <key>", "`-` reads it from standard input (else MEMHUB_KEY, else it is asked)")
    .option("--fleet <name>", "with an admin's key, the fleet of the agent made for you", notBlank)
    .option("--personal", "go back to your personal hub")
    .action((url: string | undefined, options: Options) =>
      options.personal
        ? usePersonalHub(url ?? options.url, options)
        : logIn(url ?? options.url, options),
    );
}

async function usePersonalHub(url: string | undefined, options: Options): Promise<void> {
  if (url) throw badInput("Give a URL or --personal, not both.");
  const { dryRun = false } = options;
  if (!dryRun) await saveProfile(PERSONAL, { chosenAt: Date.now() });
  const verb = dryRun ? "Would use" : "Using";
  printResult(options, { hub: PERSONAL, dryRun }, `${verb} your personal hub.`);
}

async function logIn(given: string | undefined, options: Options): Promise<void> {
  const { dryRun = false } = options;
  const named = rootOf(given ?? process.env.MEMHUB_URL ?? "");
  if (!named) throw badInput("Give the hub's URL, or --personal.");
  const profile = await profileFor(named);
  const url = profile?.url ?? named;
  const key = await keyFor(options, profile);
  const hub = createClient({ url, key });
  const { actor, tenant } = await hub.viewer();

  let keys: Pick<Profile, "key" | "agentKey"> = { agentKey: key };
  if (actor.kind !== "AGENT") {
    const earlier = profile?.agentKey;
    const stays = earlier && (await tenantOf(url, earlier)) === tenant.id;
    const agentKey = stays || dryRun ? earlier : await enrolAdmin(hub, options.fleet);
    keys = { key, agentKey: agentKey ?? key };
    if (!agentKey && !dryRun) warn("To remember, also log in with an agent's key. Ask an admin.");
  } else if (profile?.key && (await tenantOf(url, profile.key)) !== tenant.id) {
    keys = { key, agentKey: key };
  }
  if (!dryRun) await saveProfile(profile?.hub ?? url, { url, ...keys, chosenAt: Date.now() });
  printResult(
    options,
    { hub: url, actor, tenant, dryRun },
    `${dryRun ? "Would log" : "Logged"} in to ${url} as ${actor.name}, in tenant ${tenant.name}.`,
  );
}

function tenantOf(url: string, key: string): Promise<string | undefined> {
  return createClient({ url, key })
    .viewer()
    .then(
      ({ tenant }) => tenant.id,
      () => undefined,
    );
}

async function keyFor({ key }: Options, profile: Profile | undefined): Promise<string> {
  if (key === "-") return (await text(process.stdin)).trim();
  const known = key ?? (process.env.MEMHUB_KEY || undefined) ?? profile?.key ?? profile?.agentKey;
  if (known !== undefined) return known.trim();
  if (canAsk()) return askSecret("Key: ");
  throw badInput("There is no terminal to ask in. Pass --key, or set MEMHUB_KEY.");
}
