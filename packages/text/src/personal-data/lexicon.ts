import { readFileSync } from "node:fs";
import { englishWords } from "../english/dictionary.js";
import { wordSet } from "../words/lists.js";

/** A word can be in several lists. `common` has the best-known given names, `role` has "nurse". */
type List = "common" | "given" | "family" | "place" | "product" | "role" | "ordinary";

/** `ambiguous` is a given name that is also a word, a place or a product. */
export type WordClass =
  "common" | "given" | "family" | "ambiguous" | "product" | "place" | "ordinary" | "unknown";

/** Software and vendors, many of them named like people. Alone, none is taken for a person. */
const PRODUCTS = wordSet(`
  accenture ada airflow alertmanager alexa ansible apache apollo argo asana astro athena aurora aws
  azure babel bert bing bulma cassandra celery chai cilium claude cloudflare copilot cortex datadog
  deloitte deno dex django docker elasticsearch envoy eslint etcd fargate fedora figma firefox flink
  gartner gatsby gemini git github gitlab grafana haskell helm hudson hugo istio jaeger jasmine java
  jekyll jenkins jinja jira julia kafka karma keda keras kibana kinesis koa kong kotlin kubelet
  kubernetes kyverno lambda lerna linux loki lua luxon maven mimir mistral mocha mongo mozilla
  nagios nginx nomad nova numpy okta ollama otel pascal perl phoenix pino postgres prisma prometheus
  pulumi python rancher redis redshift rego salesforce saml sass selenium sentry sinon siri solr
  sonar splunk tailwind terraform tesla thanos travis trino twilio ubuntu vega velero vercel vite
  watson webpack yaml zendesk zig zod`);

/** Surnames that methods are known by. With no given name beside them, they mean the method. */
export const EPONYMS = wordSet(`
  adleman aho bayes bellman bernoulli bessel black blum boltzmann bonferroni boyer brotli carlo cauchy
  chebyshev cholesky clarke conway corasick cox damerau delaunay diffie dijkstra dirichlet doppler dunning
  euler faraday fibonacci fisher floyd ford fourier fulkerson gantt gauss gibbs golay hamming hastings
  hellman hilbert huffman jacobi jaro kalman kaplan karp knuth kolmogorov kruger kruskal kullback kutta
  lagrange lamport laplace leibler lempel levenshtein lloyd lorenz luhn mann markov meier mersenne merkle
  metropolis monte moore morris navier neumann newton nyquist oxley pareto pearson poisson pratt rabin
  raphson reed riemann rivest runge sarbanes savitzky scholes shamir shannon shapiro smirnov solomon
  spearman stokes turing viterbi von voronoi wallis warshall weibull welch whitney wilcoxon wilk winkler
  yates ziv`);

/** Everyday words of engineering and office work that the dictionary lacks. */
const WORKING_WORDS = wordSet(`
  admin analytics api app async auth autoscaler backend backup bot browser changelog codebase config
  cron dataset dev docs endpoint failover frontend hotfix infra ingress login meta metadata
  middleware min namespace onboarding ops plugin postmortem redis repo rollback rollout runbook
  runtime schema shard sidecar signup sync tech timeline timeout timestamp webhook workflow
  workspace`);

/** Common given names from the regions that compromise's word list covers thinly. */
const GIVEN_NAMES = wordSet(`
  aarav abhishek adebayo aditi aditya aiko aisha akash akira alexei amara amir amit ananya anastasia
  anders anil anjali ankit arjun ashok astrid beatriz bilal bjorn camila chidi chinedu deepa deepak
  divya dmitri emeka farah fatima femi freya gaurav giulia hamza haruto hassan henrik hiroshi ifeoma
  imran ingrid ishaan jiho jing joao karim karthik katarzyna kavya kenji khalid kiran kofi kwame
  lakshmi lars layla linh manish mateo meera mehmet mei minh minjun mustafa naoko nasser neha ngozi
  niamh nikhil oksana oluwaseun omar piotr pooja pradeep priya priyanka rahul raj rajesh ramesh
  rania ravi reza rohan rohit sakura sandeep sanjay satoshi sergei shreya siobhan sipho sneha soren
  sunil suresh svetlana takeshi tariq thabo thanh thiago tomasz tunde varun vijay vikram vivek
  wanjiru xiao xin yasmin youssef yuki yusuf zainab zeynep`);

/** Given names that are everyday English words as well: they need a surname or a cue. */
const WORD_NAMES = wordSet(`
  amber april aria art august autumn bella bill bob brandy buddy chase christian clay crystal curt
  daisy dawn dean don drew earl faith frank gene genesis ginger grace grant guy harmony hazel heath
  holly hope hunter iris ivy jack jade jan jay jean joy june lily marina mark max may maya miles
  misty olive pat pearl penny randy ray rich rob robin rose ruby rusty sandy sierra skip sky sue
  summer terry victor violet wade warren will willow`);

/** Common surnames that are everyday English words as well. */
const WORD_SURNAMES = wordSet(`
  baker banks barber bell berry bird bishop bond booth brewer bridges brooks burns bush butler cannon
  carpenter chambers cook cooper cross drake farmer fields fletcher fowler fox frost gardener gates
  hall hart hill holder hood hope hunt knight lamb lane manning marsh mason miller mills moody moss
  page palmer parks payne porter potter powers price rice rivers rose sharp shepherd singer skinner
  snow sparks stone swift tanner tucker turner walker wall walls ward waters weaver weeks wells west
  wheeler wise wolf wood woods wright young`);

// The build writes this file, and the path leads to it from src as well as from dist.
const LISTS_FILE = new URL("../../dist/name-lists.json", import.meta.url);
let lists: Record<List, ReadonlySet<string>> | undefined;

function keyOf(word: string): string {
  const lower = word.toLowerCase();
  return /^[ -~]*$/.test(lower) ? lower : lower.normalize("NFD").replace(/\p{M}/gu, "");
}

/** The lists are loaded on first use, to keep them out of the hub's start. */
function has(list: List, key: string): boolean {
  lists ??= JSON.parse(readFileSync(LISTS_FILE, "utf8"), (_, value: unknown) =>
    Array.isArray(value) ? new Set(value) : value,
  ) as Record<List, ReadonlySet<string>>;
  return lists[list].has(key);
}

/** Places and products are also listed as phrases, such as "Sri Lanka". */
export function isListed(list: List, words: string): boolean {
  return has(list, keyOf(words));
}

export function isSurname(word: string): boolean {
  const key = keyOf(word);
  return WORD_SURNAMES.has(key) || has("family", key);
}

export function classify(word: string): WordClass {
  const key = keyOf(word);
  if (PRODUCTS.has(key)) return "product";
  if (WORD_NAMES.has(key)) return "ambiguous";
  if (GIVEN_NAMES.has(key)) return "common";
  if (WORKING_WORDS.has(key)) return "ordinary";
  if (has("common", key)) return "common";
  // An accent sets "Máté" apart from "mate".
  if (isOrdinary(word.toLowerCase())) return "ordinary";
  if (has("product", key)) return has("given", key) ? "ambiguous" : "product";
  if (has("place", key)) return has("given", key) ? "ambiguous" : "place";
  if (has("given", key)) return "given";
  if (has("family", key)) return "family";
  const isPlural =
    key.endsWith("s") && (WORKING_WORDS.has(key.slice(0, -1)) || isOrdinary(key.slice(0, -1)));
  return isPlural || englishWords("rare").has(key) || isCompound(key) ? "ordinary" : "unknown";
}

/** Such as "checkbox" and "callback". */
function isCompound(key: string): boolean {
  const words = englishWords("everyday");
  for (let cut = 4; cut <= key.length - 3; cut++) {
    if (words.has(key.slice(0, cut)) && words.has(key.slice(cut))) return true;
  }
  return false;
}

function isOrdinary(key: string): boolean {
  return (
    has("ordinary", key) ||
    has("role", key) ||
    (englishWords("everyday").has(key) && !has("place", key))
  );
}
