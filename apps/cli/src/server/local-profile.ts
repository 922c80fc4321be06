import { realpath } from "node:fs/promises";
import type { HubConfig } from "@memhub/api";
import { readProfiles, saveProfile, type Profile } from "../profiles.js";
import { warn } from "../terminal.js";

/** A hub must run even where the home folder can't be written, as in many containers. */
export async function saveLocalProfile(
  { storage }: HubConfig,
  access: Pick<Profile, "url" | "key">,
): Promise<void> {
  try {
    const hub = await placeOf(storage);
    const file = await saveProfile(hub, access);
    const [current] = await readProfiles();
    if (current?.hub !== hub) {
      const login = `memhub login ${access.url ?? "URL"}`;
      warn(`The memhub command stays with the hub that you chose. To switch, run \`${login}\`.`);
    } else if (access.key) warn(`The memhub command will use this key. It is saved in ${file}`);
  } catch (error) {
    warn(`Can't save the profile, so set MEMHUB_URL and MEMHUB_KEY. ${(error as Error).message}`);
  }
}

export async function placeOf(storage: HubConfig["storage"]): Promise<string> {
  if (storage.kind === "embedded") return realpath(storage.dataDir);
  const { hostname, port, pathname } = new URL(storage.url);
  return `postgres://${hostname}:${port || 5432}${pathname}`;
}
