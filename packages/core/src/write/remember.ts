import type { Caller } from "../kernel/actors.js";
import type { Hub, SqlChange } from "../kernel/hub.js";
import { parse } from "../kernel/input.js";
import { withoutAnswer } from "../kernel/language-model.js";
import { refuseSecrets } from "../kernel/refuse-secrets.js";
import { assertCanWrite } from "../kernel/rights.js";
import { inRoutineChange } from "../ledger/change.js";
import type { DeliveredMemory } from "../store/deliver.js";
import { newDraft } from "../store/draft.js";
import type { Memory } from "../store/memory.js";
import { lockReadableMemory } from "../store/rows.js";
import { audienceOfWrite } from "./address.js";
import { consult } from "./consult.js";
import { requestRelease } from "./holds.js";
import { attemptOf, earlierResult, keepResult, type Attempt } from "./idempotency.js";
import { rememberInput, type RememberInput } from "./inputs.js";
import { prepareScreened, type Prepared } from "./prepare.js";
import { lockNamed, takeTurnOnKey } from "./rivals.js";
import { insertMemory } from "./save.js";
import { screen, type Screened } from "./screen.js";
import { deliverSettled, settle, type Settled } from "./settle.js";
import { findTwins } from "./twins.js";

export interface Remembered extends Settled<DeliveredMemory> {
  duplicate: boolean;
}

/** A write that has passed every check, and only waits for the models and its commit. */
export interface AcceptedWrite {
  screened: Screened;
  attempt: Attempt | null;
  supersedes: string[];
  /** Whether the reply waits for the language model. */
  strong: boolean;
}

export async function remember(
  hub: Hub,
  caller: Caller,
  input: RememberInput,
): Promise<Remembered> {
  const write = await accept(hub, caller, input);
  return commit(hub, caller, write, await prepareScreened(hub, write.screened));
}

export async function accept(
  hub: Hub,
  caller: Caller,
  input: RememberInput,
): Promise<AcceptedWrite> {
  const given = parse(rememberInput, input);
  const audience = await audienceOfWrite(hub, caller, given);
  assertCanWrite(caller, audience);
  await refuseSecrets({ idempotencyKey: given.idempotencyKey });
  const draft = newDraft({ ...given, ...audience, authorId: caller.id });
  const screened = await screen(hub, caller.tenant.id, draft);
  return {
    screened,
    attempt: attemptOf(given),
    supersedes: [...new Set(given.supersedes)],
    strong: given.mode === "STRONG",
  };
}

export async function commit(
  hub: Hub,
  caller: Caller,
  write: AcceptedWrite,
  local: Prepared,
): Promise<Remembered> {
  const { attempt, supersedes: named } = write;
  // If the model fails, the write goes on without it and a job asks again.
  const improved = write.strong && (await consult(hub, caller, local).catch(withoutAnswer));
  const prepared = improved || local;

  return inRoutineChange(hub, caller, async (change) => {
    const earlier = attempt && (await earlierResult(change, caller, attempt));
    if (earlier) {
      const settled = { memory: earlier, superseded: [], possibleConflicts: [] };
      return { ...deliverSettled(change, caller, settled), duplicate: true };
    }

    await takeTurnOnKey(change, prepared.draft);
    const { memory: found, duplicate } = await insertOnce(change, prepared);
    await lockNamed(change, caller, named, found.id);
    const relinks = duplicate && named.length > 0;
    const memory = relinks ? await lockReadableMemory(change.tx, caller, found.id) : found;
    if (attempt) await keepResult(change, attempt, memory);
    if (memory.status === "HELD" && !duplicate) await requestRelease(change, memory, named);

    const { embedding, suspected } = prepared;
    const leads = duplicate ? { named } : { named, suspected, detect: { embedding } };
    const settled = await settle(change, caller, memory, leads);
    return { ...deliverSettled(change, caller, settled), duplicate };
  });
}

export async function insertOnce(
  change: SqlChange,
  prepared: Prepared,
  status?: "HELD",
): Promise<{ memory: Memory; duplicate: boolean }> {
  const memory = await insertMemory(change, prepared, status);
  if (memory) return { memory, duplicate: false };
  const twin = (await findTwins(change, [prepared.fingerprint])).get(prepared.fingerprint);
  // Without a twin, what stood in the way has just expired or been forgotten.
  return twin ? { memory: twin, duplicate: true } : insertOnce(change, prepared, status);
}
