import { stemmer } from "stemmer";
import { englishWords } from "../../english/dictionary.js";
import { words } from "./lists.js";

const COMPUTING = words(`
  admin api app async auth autoscale backend backup browser changelog cli codebase config cpu cron
  dashboard database dataset db dev docs download email endpoint failover frontend github http infra
  internet kubernetes laptop latency login metadata metrics namespace offline onboard on-call online
  org payload plugin prod repo repository rollback rollout runbook runtime scheduler sdk signup standup
  sync timeout timestamp token ui upload url username webhook website wifi wiki workflow workspace`);

let verbStems: ReadonlySet<string> | undefined;

/** A word outside the dictionary is most likely what someone named a service, tool or person. */
export function isOrdinaryWord(word: string): boolean {
  const forms = [word, word.replace(/^(re|un|pre|sub)|(s|ed|ing)$/g, "")];
  return forms.some((form) => englishWords("everyday").has(form) || COMPUTING.has(form));
}

/** The dictionary has no parts of speech, but only verbs have a form in "-ing". */
export function canBeVerb(stem: string): boolean {
  verbStems ??= new Set(
    [...englishWords("everyday")]
      .filter((word) => word.endsWith("ing"))
      .map((word) => stemmer(word)),
  );
  return verbStems.has(stem) || COMPUTING.has(stem);
}
