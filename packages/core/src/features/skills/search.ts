import { intersection } from "es-toolkit";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { optional, parse, text } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";
import { masked } from "../../kernel/personal-data.js";
import { seesPersonalData } from "../../kernel/rights.js";
import { inRead } from "../../ledger/change.js";
import { embedQuestion } from "../../search/embeddings.js";
import { inCatalogue } from "./catalogue.js";
import { project } from "./inputs.js";
import { distinctTerms, headingOf, similarityTo } from "./meaning.js";
import { deliverVersions } from "./receipts.js";
import { among, selectVersions } from "./rows.js";
import { skillAt, type Skill } from "./skill.js";

/** A hit comes this close in meaning, or has this share of the question's words. */
const FLOOR = { similarity: 0.3, coverage: 0.3 };
/** Below this, the model reads the question as noise. */
const LEAST_FAMILIARITY = 0.3;
/** What a word in the instructions counts for, beside one in the name or the description. */
const BODY_WEIGHT = 0.5;
const MEANING_WEIGHT = 0.6;

const search = z.object({
  query: text(LIMITS.question),
  limit: optional(z.int().min(1).max(LIMITS.hits)),
  project,
});

export interface SkillHit {
  skill: Skill;
  score: number;
}

interface Candidate {
  id: string;
  personal: boolean;
  similarity: number | null;
  inHead: string[];
  inBody: string[];
}

/** A caller has hundreds of skills at most, so each is compared exactly and none needs an index. */
export async function searchSkills(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof search>,
): Promise<SkillHit[]> {
  const { query, limit = 5, project } = parse(search, input);
  const terms = distinctTerms(query);
  const question = await embedQuestion(hub, query);
  const understood = question && question.familiarity >= LEAST_FAMILIARITY ? question : null;

  return inRead(hub, caller, async (read) => {
    const stored = await read.tx.$queryRaw<Candidate[]>`
      SELECT id, pii <> '{}' AS personal, ${similarityTo(understood)} AS similarity,
             ARRAY(SELECT unnest(terms) INTERSECT SELECT unnest(${terms}::text[])) AS "inHead",
             ARRAY(SELECT unnest(body_terms) INTERSECT SELECT unnest(${terms}::text[])) AS "inBody"
      FROM skill_versions v WHERE ${inCatalogue(caller, project)} ORDER BY name`;
    const candidates = seesPersonalData(caller) ? stored : await onceMasked(read, stored);
    const scores = new Map(rank(candidates, terms).slice(0, limit));
    const versions = await selectVersions(read.tx, caller, among("v.id", [...scores.keys()]));
    return (await deliverVersions(read, caller, "DESCRIPTION", versions))
      .map((version) => ({ skill: skillAt(version), score: scores.get(version.id) ?? 0 }))
      .toSorted((a, b) => b.score - a.score);
  });
}

/** A skill with personal data then matches only by the words that are left, and not by meaning. */
async function onceMasked({ tx }: Change, candidates: readonly Candidate[]): Promise<Candidate[]> {
  const matched = candidates.filter(
    (each) => each.personal && each.inHead.length + each.inBody.length > 0,
  );
  const texts = await tx.skillVersion.findMany({
    where: { id: { in: matched.map(({ id }) => id) } },
    select: { id: true, name: true, description: true, body: true },
  });
  return candidates.map((candidate) => {
    if (!candidate.personal) return candidate;
    const {
      name = "",
      description = "",
      body = "",
    } = texts.find(({ id }) => id === candidate.id) ?? {};
    return {
      ...candidate,
      similarity: null,
      inHead: intersection(
        candidate.inHead,
        distinctTerms(headingOf({ name, description: masked(description) })),
      ),
      inBody: intersection(candidate.inBody, distinctTerms(masked(body))),
    };
  });
}

function rank(candidates: readonly Candidate[], terms: readonly string[]): [string, number][] {
  const presence = ({ inHead, inBody }: Candidate, term: string): number =>
    inHead.includes(term) ? 1 : BODY_WEIGHT * +inBody.includes(term);
  const weighted = terms.map((term) => {
    const holders = candidates.filter((candidate) => presence(candidate, term) > 0).length;
    return { term, rarity: Math.log(1 + candidates.length / Math.max(holders, 1)) };
  });
  const whole = weighted.reduce((sum, { rarity }) => sum + rarity, 0) || 1;

  return candidates
    .flatMap((candidate): [string, number][] => {
      const { id, similarity } = candidate;
      const coverage =
        weighted.reduce((sum, { term, rarity }) => sum + rarity * presence(candidate, term), 0) /
        whole;
      if (coverage < FLOOR.coverage && (similarity ?? 0) < FLOOR.similarity) return [];
      const meaning = Math.max(similarity ?? coverage, 0);
      return [[id, MEANING_WEIGHT * meaning + (1 - MEANING_WEIGHT) * coverage]];
    })
    .toSorted((a, b) => b[1] - a[1]);
}
