import { pipeline } from "node:stream/promises";
import { Option, type Command } from "commander";
import { writeTo } from "../backup/files.js";
import { connect, connectWithLongTimeout, hubCommand, type HubOptions } from "../connect.js";
import { tableOf } from "../display/table.js";
import { exitCodeOf } from "../failure.js";
import { moment } from "../input/moment.js";
import { wholeNumber } from "../input/numbers.js";
import { notBlank, readWith, repeatable } from "../input/options.js";
import { readText } from "../input/text.js";
import { oneLine, printResult } from "../terminal.js";

export function addAudit(program: Command): void {
  const audit = program.command("audit").description("read and check the audit trail");
  addAuditList(audit);
  addAuditVerify(audit);
}

interface ListOptions extends HubOptions {
  limit: number;
  after?: string;
  action?: string[];
  target?: string;
  since?: string;
}

function addAuditList(audit: Command): void {
  hubCommand(audit, "list", "audit list --action memory.forgotten --since 2026-03-01")
    .description("list the hub's changes, newest first; for people")
    .option("--action <action>", "such as memory.created; repeat for any", repeatable(String))
    .option("--target <id>", "done to this memory, agent or other record")
    .option("--since <date>", "at or after this moment", readWith(moment))
    .option("--limit <number>", "the most to show", readWith(wholeNumber(1, 500)), 50)
    .option("--after <cursor>", "go on where an earlier list ended")
    .action(list);
}

async function list(options: ListOptions): Promise<void> {
  const { limit: first, after, action: actions, target: targetId, since } = options;
  const hub = await connect(options);
  const filter = { actions, targetId, since };
  const page = await hub.auditEvents({ first, after, filter, newestFirst: true });
  const rows = page.nodes.map(({ sequence, at, action, targetId, target, actor }) =>
    [String(sequence), at, action, targetId ?? "-", actor.name, target?.name ?? "-"].map(oneLine),
  );
  const next = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
  const table = tableOf(["#", "WHEN", "ACTION", "TARGET", "BY", "TARGET'S NAME"], rows);
  const text = next ? `${table}\nFor more, pass --after ${next}` : table;
  const data = { events: page.nodes, total: page.totalCount, next };
  printResult(options, data, rows.length > 0 ? text : "No events.");
}

type VerifyOptions = HubOptions & { head?: string; headFile?: string; saveHead?: string };

function addAuditVerify(audit: Command): void {
  hubCommand(audit, "verify", "audit verify --head-file head.txt --save-head head.txt")
    .description("check every link of the audit chain, and that it still has a saved hash")
    .addOption(new Option("--head <hash>", "a head hash saved earlier").conflicts("headFile"))
    .option("--head-file <file>", "a file that holds one", notBlank)
    .option("--save-head <file>", "if the chain is intact, write its head hash here", notBlank)
    .action(verify);
}

async function verify(options: VerifyOptions): Promise<void> {
  const { head, headFile, saveHead } = options;
  const savedHash = headFile ? await readText(headFile) : head;
  const verdict = await (await connectWithLongTimeout(options)).verifyAudit({ savedHash });
  const { intact, events, headHash, savedAt, problem } = verdict;
  const lines = [
    `The chain is intact: ${events.toLocaleString("en")} events.`,
    savedAt
      ? `Event ${savedAt} has the saved hash.`
      : "Keep its head hash elsewhere to catch a rewrite.",
    `Head: ${headHash}`,
  ];
  printResult(options, verdict, intact ? lines.join("\n") : `The chain is broken. ${problem}`);
  if (!intact) process.exitCode = exitCodeOf("CHECK_FAILED");
  else if (saveHead) await writeTo(saveHead, (sink) => pipeline([`${headHash}\n`], sink));
}
