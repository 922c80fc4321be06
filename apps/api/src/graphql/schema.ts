import "reflect-metadata";
import { takeTurns } from "./admission.js";
import { getNamedType, printSchema, type GraphQLObjectType, type GraphQLSchema } from "graphql";
import { buildSchemaSync, type PubSub } from "type-graphql";
import { ExposureResolver } from "../audit/exposure-resolver.js";
import { AuditResolver, ReceiptResolver, RefusalResolver } from "../audit/resolvers.js";
import { ConversationResolver } from "../conversations/resolver.js";
import { EnrichmentResolver } from "../enrichment/resolver.js";
import { FeedResolver } from "../feed/resolver.js";
import { SubscriptionResolver } from "../feed/subscriptions.js";
import { EntityResolver, MentionResolver, RelationResolver } from "../graph/resolvers.js";
import { AgentResolver } from "../identity/agent-resolver.js";
import { FleetResolver } from "../identity/fleet-resolver.js";
import { GroupResolver } from "../identity/group-resolver.js";
import { KeyResolver } from "../identity/key-resolver.js";
import { PersonResolver } from "../identity/person-resolver.js";
import { TenantResolver } from "../identity/tenant-resolver.js";
import { BootstrapResolver } from "../learning/bootstrap-resolver.js";
import { CrystallisationResolver } from "../learning/crystallisation-resolver.js";
import { DoubtResolver } from "../learning/doubt-resolver.js";
import { InsightResolver } from "../learning/insight-resolver.js";
import { OutcomeResolver, TrackRecordResolver } from "../learning/outcome-resolver.js";
import { ProfileResolver } from "../learning/profile-resolver.js";
import { RuleResolver } from "../learning/rule-resolver.js";
import { ForgetResolver } from "../memories/forget-resolver.js";
import { ReadResolver } from "../memories/read-resolver.js";
import { UndoResolver } from "../memories/undo-resolver.js";
import { WriteResolver } from "../memories/write-resolver.js";
import { OverviewResolver } from "../overview/resolver.js";
import { PrivacyResolver } from "../privacy/resolver.js";
import { QuotaResolver } from "../quotas/resolver.js";
import { RecallResolver } from "../recall/resolver.js";
import { EndUserResolver } from "../retention/end-user-resolver.js";
import { RetentionResolver } from "../retention/policy-resolver.js";
import { SubjectResolver } from "../retention/subject-resolver.js";
import { ReviewResolver } from "../reviews/resolver.js";
import { SkillReceiptResolver, SkillResolver } from "../skills/read-resolver.js";
import { SkillReviewResolver } from "../skills/review-resolver.js";
import { SkillFileResolver, SkillVersionResolver } from "../skills/version-resolver.js";
import { WorkflowEvidenceResolver, WorkflowResolver } from "../skills/workflow-resolver.js";
import { SkillWriteResolver } from "../skills/write-resolver.js";
import { SupersessionResolver } from "../supersession/resolver.js";
import { QuarantineResolver } from "../trust/quarantine-resolver.js";
import { AgentRecordResolver } from "../trust/record-resolver.js";
import { VettingResolver } from "../trust/vetting-resolver.js";
import { WebhookResolver } from "../webhooks/resolver.js";

export const schema: GraphQLSchema = buildSchemaSync({
  // Core validates every input, whichever transport it came by.
  validate: false,
  skipCheck: true,
  // type-graphql asks for one, though every subscription here reads the log by itself.
  pubSub: {} as PubSub,
  resolvers: [
    RecallResolver,
    WriteResolver,
    ConversationResolver,
    ReadResolver,
    ForgetResolver,
    UndoResolver,
    SupersessionResolver,
    BootstrapResolver,
    OutcomeResolver,
    TrackRecordResolver,
    RuleResolver,
    ProfileResolver,
    CrystallisationResolver,
    InsightResolver,
    DoubtResolver,
    ReviewResolver,
    VettingResolver,
    AgentRecordResolver,
    QuarantineResolver,
    SkillResolver,
    SkillWriteResolver,
    SkillVersionResolver,
    SkillFileResolver,
    SkillReviewResolver,
    SkillReceiptResolver,
    WorkflowResolver,
    WorkflowEvidenceResolver,
    EntityResolver,
    RelationResolver,
    MentionResolver,
    PrivacyResolver,
    RetentionResolver,
    SubjectResolver,
    EndUserResolver,
    EnrichmentResolver,
    FeedResolver,
    SubscriptionResolver,
    WebhookResolver,
    GroupResolver,
    QuotaResolver,
    OverviewResolver,
    ExposureResolver,
    TenantResolver,
    AgentResolver,
    FleetResolver,
    PersonResolver,
    KeyResolver,
    AuditResolver,
    ReceiptResolver,
    RefusalResolver,
  ],
});

takeTurns(schema);
describeRoot(schema.getQueryType(), "What a key can read.");
describeRoot(schema.getMutationType(), "What a key can change, unless it is read-only.");
describeRoot(
  schema.getSubscriptionType(),
  "What a key can follow, over graphql-ws or graphql-sse.",
);

/** type-graphql can't describe a root type. An `input` argument is what its type says it is. */
function describeRoot(root: GraphQLObjectType | null | undefined, description: string): void {
  if (!root) return;
  root.description = description;
  for (const argument of Object.values(root.getFields()).flatMap(({ args }) => args)) {
    if (argument.name === "input") argument.description ??= getNamedType(argument.type).description;
  }
}

/** What `schema.graphql` must hold. */
export function schemaText(): string {
  return `# Generated from the resolvers by \`npm run schema\`.\n\n${printSchema(schema)}\n`;
}
