import { entityKey } from "../entity-key.js";
import type { EntityKind } from "../entity-kinds.js";
import { isOrdinaryWord } from "../lexicon/dictionary.js";
import { isFunctionWord } from "../lexicon/function-words.js";
import { BUSINESS_AREAS } from "../lexicon/nouns.js";
import { TOOLS } from "../lexicon/tools.js";
import { isOpaque, type Token, nameTokens } from "../prose/tokens.js";
import { identifierAt } from "./identifiers.js";
import { kindOfName } from "./kind-of-name.js";
import { type Mention, WEIGHT } from "./mention.js";

const SYMBOL = /^[@#.~/]{0,2}[\p{L}_][\p{L}\d_./:+#-]*$/u;
const LITERAL = /^(?:true|false|null|nil|none|undefined|string|number|boolean|int|async|await)$/i;
const COMMAND =
  /^(?:\$ )?(?:sudo )?(?:\.\/)?([a-z][\w.-]*)( (?:run )?[a-z][a-z:-]*(?= |$))?(?= |$)/;
const KEYWORD = /^(?:const|var|def|class|function|import|export|return|new|async|await|type)$/;

/** The names inside one pair of backticks, the main one first. */
export function codeMentions({ text }: Token, at: number): Mention[] {
  const span = { from: at, to: at + 1 };
  const code = text.trim();
  if (code.includes(" ")) return commandNames(code).map((found) => ({ ...found, ...span }));
  const name = code.replace(/\(.*\)$|=.*$|[/:]+$/, "");
  if (name.length < 2 || isOpaque(name) || !SYMBOL.test(name)) return [];
  if (LITERAL.test(name) || isFunctionWord(name.toLowerCase())) return [];
  const kind = kindOfName(name);
  return [
    { name, kind: kind === "PERSON" ? undefined : kind, weight: weightOf(name, kind), ...span },
  ];
}

/** An ordinary word in backticks is more often a field or a value than a name. */
function weightOf(name: string, kind: EntityKind | undefined): number {
  if (kind === "TOOL" || kind === "SERVICE" || BUSINESS_AREAS.has(name)) return WEIGHT.certainName;
  return isOrdinaryWord(name.toLowerCase()) ? WEIGHT.plainNoun : WEIGHT.symbol;
}

/** `deployctl rollback auth-service` names a command, its program and its argument. */
function commandNames(code: string): Omit<Mention, "from" | "to">[] {
  const [, program = "", subcommand = ""] = COMMAND.exec(code) ?? [];
  const tokens = nameTokens(code);
  const services = tokens
    .flatMap((_, at) => identifierAt(tokens, at) ?? [])
    .filter(({ kind }) => kind === "SERVICE");
  if (!isProgram(program, code)) return services;
  const takesName = services.some(({ name }) => name === subcommand.trim());
  const names = new Set([takesName ? program : program + subcommand, program]);
  if (isOrdinaryWord(program) && !TOOLS.has(program) && subcommand !== "") names.delete(program);
  return [
    ...[...names].map((name) => ({ name, kind: "TOOL" as const, weight: WEIGHT.symbol })),
    ...services,
  ];
}

function isProgram(word: string, code: string): boolean {
  if (word.length < 2 || isOpaque(word) || isFunctionWord(word) || KEYWORD.test(word)) return false;
  if (TOOLS.has(entityKey(word)) || word === "make" || word === "go") return true;
  // Ordinary words are a quoted message, and an operator shows an expression.
  return !/^\S+ [=<>+*({]/.test(code) && (!isOrdinaryWord(word) || / --?[a-z]/.test(code));
}
