import { wordSet } from "../../words/lists.js";

/** Words that stand before a colon, where a speaker's name could. */
export const LINE_LABELS = wordSet(`
  action agent answer assistant bot bug build caller cause caveat client customer decision done edit
  error fact fix goal gotcha hint human idea impact info issue lead lesson next note notes owner plan
  query reason repro reply result review risk rule scope status step style system task test tests
  ticket tip title todo topic update usage user warning
  atenção aviso decisão nota observação plano tarefa hinweis achtung remarque tarea
`);
