import { HEDGES, isNegation } from "../lexicon/function-words.js";
import type { Token } from "../prose/tokens.js";

const CLAUSE_TOKENS = 24;
const CONDITION_OR_END = /^(?:if|unless|[,;:—–(-])$/;
const CLAUSE_BREAK = /^(?:[;:—–-]|but|because|so|while|whereas|although)$/;
const OPENING_HEDGE =
  /^(?:if|unless|suppose|assuming|maybe|perhaps|apparently|hypothetically|in theory|idea|proposal|unconfirmed|todo|plan)[ ,:]/i;
const CLOSING_HEDGE =
  /\b(?:I (?:think|guess|believe)|maybe|probably|apparently|not sure|unconfirmed|is (?:false|wrong|not true))\W*$/i;
const ASKS_BY_WORD_ORDER = /^(?:does|did|is|are|can|who|what|which|why)$/;
const ASKS_FOR = /^(?:check|verify|confirm|ensure|make|let)$/;

export function isQuestion(text: string, tokens: readonly Token[]): boolean {
  if (/(?:[?？][!"'”)]{0,3}|吗。?)$/.test(text.slice(-5))) return true;
  return ASKS_BY_WORD_ORDER.test(tokens[0]?.lower ?? "") && !text.endsWith(".");
}

/** A hedge that opens or closes a sentence covers all its clauses. */
export function isSupposed(text: string): boolean {
  return OPENING_HEDGE.test(text) || CLOSING_HEDGE.test(text.slice(-40));
}

/** Whether nothing in its clause denies or supposes what is said at a token. */
export function isAsserted(tokens: readonly Token[], at: number): boolean {
  const ending = tokens
    .slice(at, at + CLAUSE_TOKENS)
    .find(({ lower }) => CONDITION_OR_END.test(lower));
  if (ending?.type === "word") return false;
  for (let before = at - 1; before >= Math.max(0, at - CLAUSE_TOKENS); before--) {
    const { type = "mark", text = "", lower = "" } = tokens[before] ?? {};
    if (type === "code") continue;
    if (CLAUSE_BREAK.test(lower) || (lower === "," && !inList(tokens, before, at))) return true;
    if (isNegation(lower) || ASKS_FOR.test(lower)) return false;
    if (HEDGES.has(lower) && !(before > 0 && /^(?:May|Will)$/.test(text))) return false;
  }
  return true;
}

/** In "none of A, B or C uses D" a comma doesn't end the denial. */
function inList(tokens: readonly Token[], comma: number, at: number): boolean {
  return tokens.slice(comma, at).some(({ lower }) => lower === "or" || lower === "nor");
}
