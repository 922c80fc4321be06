import { wordSet } from "../../words/lists.js";

export const TEAM_NOUNS = wordSet("team squad guild department dept committee");

/** With a word before it, one of these names a service even in lower case: "billing queue". */
export const SERVICE_NOUNS = wordSet("service api database db cluster gateway queue pipeline");

/** As a part of an identifier or the end of a name, one of these marks a service. */
export const COMPONENT_NOUNS = wordSet(`
  service services svc api database db cluster gateway gw queue pipeline server worker workers proxy
  cache bucket topic app agent bot job cron daemon controller operator exporter scheduler consumer
  producer broker backend frontend web ui store engine indexer ingester router replica primary lb
  manager prod staging dev portal dashboard sync
`);

/** Parts of a product or a company that go by a plain word. */
export const BUSINESS_AREAS = wordSet(`
  accounts analytics auth billing build cart catalog checkout compliance data design engineering finance
  fraud growth identity infra infrastructure ingestion inventory invoicing ledger legal login marketing
  messaging mobile networking notifications onboarding ops orders payments payroll platform pricing
  procurement product production qa release reporting review sales search security shipping signup
  sre staging storage support test email deploy upload
`);

/** Too vague to be an entity alone. */
export const VAGUE_NOUNS = wordSet(`
  alert amount app application approach area bit case cases cause change changes charge code command
  company component content context customer customers data default detail details end error example
  fact file files function idea information issue issues item job kind level life line list lot lots
  luck matter member method mind moment name need note number option order others part people person
  place point problem process project purpose reason request result rest section service services set
  side situation size sort state step stuff system task team thing things time top type use user users
  value values version way work world server database cluster api
`);

/** Words that describe a thing without naming it. */
export const DESCRIPTIVE_WORDS = wordSet(`
  able additional affected amazing appropriate available awesome bad best better big broken certain
  common complete cool correct current customer dedicated different due entire existing external
  fantastic favorite favourite full given good great hard healthy high important incredible internal
  large latest little local long low main multiple new nice old original particular possible previous
  proper public ready real relevant responsible right second separate shared similar single slow small
  special specific strong sure third underlying various whole wonderful community military
`);

/** Abbreviations of common nouns, which name nothing in particular. */
export const GENERIC_ACRONYMS = wordSet(`
  ai api apis asap btw ci cd cli cpu cpus db eta faq fixme fyi http https id ids ip ips nb ok os pr prs
  ps sdk sdks tbd tl tldr tv ui url urls usd eur gbp gb mb kb tb gib mib ceo cto cfo vp wip diy rip
`);

/** In a hyphenated word, one of these marks plain English: `read-only`, `long-running`. */
export const COMPOUND_PARTS = wordSet(`
  anti auto co cross de e ex free friendly full half high inter level like local long low mid multi
  native non open post pre proof re ready real safe scale self semi short side specific sub super term
  third time well wide wise party end line hand case purpose aware agnostic style quality class
`);
