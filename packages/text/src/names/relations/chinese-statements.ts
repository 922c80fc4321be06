import { CHINESE_FUNCTION_WORDS } from "../lexicon/chinese.js";
import { chineseKind } from "../mentions/chinese-names.js";
import { kindOfName } from "../mentions/kind-of-name.js";
import { WEIGHT } from "../mentions/mention.js";
import { isOpaque } from "../prose/tokens.js";
import { unspacedWords } from "../../words/tokeniser.js";
import { CHINESE_PREDICATES } from "./predicates.js";
import { type Argument, type Statement, statement } from "./statement.js";

const CLAUSE = new RegExp(`^(.*?)(${[...CHINESE_PREDICATES.keys()].join("|")})(.+)$`);
const OWNED_BY = /^(.*?)[由归](.+?)(?:负责|维护|管理)/;
const DENIED_OR_SUPPOSED = /[不没未无別别]|是否|如果|假如|可能|曾经|以前|计划|将/;
const LEADING_FILLER = /^(?:我们的?|目前|现在|并且?|而且?|同时|它)/;
const TRAILING_FILLER = /(?:目前|现在|主要|也|还|都|上|中|了)$/;
const LATIN_NAME = /^[A-Za-z][\w.+#-]*(?: [A-Z]\w*)?/;
const MAX_CLAUSES = 20;
const MAX_CLAUSE_LENGTH = 80;
const MAX_NAME_LENGTH = 8;

/** With no spaces to show where a name ends, only short clauses are read: X 依赖 Y, X 由 Y 负责. */
export function chineseStatements(sentence: string): Statement[] {
  const statements: Statement[] = [];
  let topic: Argument[] = [];
  for (const clause of sentence.replaceAll("`", "").split(/[，。；：！,;]/, MAX_CLAUSES)) {
    if (clause.length > MAX_CLAUSE_LENGTH || DENIED_OR_SUPPOSED.test(clause)) continue;
    const parts = splitClause(clause);
    if (parts === undefined) continue;
    const left = parts.left.trim().replace(LEADING_FILLER, "").replace(TRAILING_FILLER, "");
    const subjects = left === "" ? topic : argumentsIn(left);
    for (const object of argumentsIn(parts.right)) {
      const trusted = subjects.filter(
        (subject) => Math.max(subject.weight, object.weight) > WEIGHT.plainNoun,
      );
      statements.push(...trusted.map((s) => statement(s, parts.predicate, object, parts.backward)));
    }
    topic = subjects;
  }
  return statements;
}

function splitClause(
  clause: string,
): { left: string; right: string; predicate: string; backward: boolean } | undefined {
  const [, owned, owner] = OWNED_BY.exec(clause) ?? [];
  if (owned !== undefined && owner !== undefined) {
    return { left: owned, right: owner, predicate: "owned by", backward: false };
  }
  const [, left = "", verb = "", right = ""] = CLAUSE.exec(clause) ?? [];
  const meaning = CHINESE_PREDICATES.get(verb);
  return meaning && { left, right, ...meaning };
}

function argumentsIn(phrase: string): Argument[] {
  return phrase.split(/以及|[和与及、]/, 4).flatMap((item): Argument[] => {
    const name = item.trim().replace(TRAILING_FILLER, "").trim();
    const latin = LATIN_NAME.exec(name)?.[0].replace(/\.$/, "");
    if (latin !== undefined) {
      return isOpaque(name) || isOpaque(latin)
        ? []
        : [{ name: latin, kind: kindOfName(latin), weight: WEIGHT.symbol }];
    }
    if (name.length > MAX_NAME_LENGTH || !/^\p{sc=Han}{2,}$/u.test(name)) return [];
    if (unspacedWords(name).some((word) => CHINESE_FUNCTION_WORDS.has(word))) return [];
    const kind = chineseKind(name);
    return [{ name, kind, weight: kind === undefined ? WEIGHT.plainNoun : WEIGHT.properNoun }];
  });
}
