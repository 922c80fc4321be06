function wordsOf(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** Software and vendors, many of them named like people. Alone, none is taken for a person. */
export const PRODUCTS: string[] = wordsOf(`
  ada airflow alertmanager alexa ansible apache argo athena aurora azure bert cassandra celery
  claude cloudflare copilot cortex datadog django docker elasticsearch envoy etcd fargate flink
  gemini git github gitlab grafana haskell helm hudson hugo istio jaeger jasmine java jenkins jira julia
  kafka kibana kinesis kubelet kubernetes lambda linux loki maven mimir nagios nginx okta pascal
  phoenix postgres prisma prometheus pulumi python redis redshift salesforce sentry siri splunk
  terraform thanos travis twilio ubuntu vercel watson webpack zendesk`);

/** Everyday words of engineering and office work that the dictionary lacks. */
export const WORKING_WORDS: string[] = wordsOf(`
  admin analytics api app async auth autoscaler backend backup bot browser changelog codebase config
  cron dataset dev docs endpoint failover frontend hotfix infra ingress login metadata middleware
  min namespace onboarding ops plugin postmortem redis repo rollback rollout runbook runtime schema
  shard sidecar signup sync timeline timeout timestamp webhook workflow workspace`);

/** Common given names from the regions that compromise's word list covers thinly. */
export const GIVEN_NAMES: string[] = wordsOf(`
  aarav abhishek adebayo aditi aditya aiko aisha akash akira alexei amara amir amit ananya anastasia
  anders anil anjali ankit arjun ashok astrid beatriz bilal bjorn camila chidi chinedu deepa deepak
  divya dmitri emeka farah fatima femi freya gaurav giulia hamza haruto hassan henrik hiroshi ifeoma
  imran ingrid ishaan jiho jing joao karim karthik katarzyna kavya kenji khalid kiran kofi kwame
  lakshmi lars layla linh manish mateo meera mehmet mei minh minjun mustafa naoko nasser neha ngozi
  niamh nikhil oksana oluwaseun omar piotr pooja pradeep priya priyanka rahul raj rajesh ramesh
  rania ravi reza rohan rohit sakura sandeep sanjay satoshi sergei shreya siobhan sipho sneha soren
  sunil suresh svetlana takeshi tariq thabo thanh thiago tomasz tunde varun vijay vikram vivek
  wanjiru xiao xin yasmin youssef yuki yusuf zainab zeynep`);

/** Names that are everyday English words as well: they need a surname or a cue. */
export const WORD_NAMES: string[] = wordsOf(`
  amber april aria art august bill bob buddy chase clay curt dawn dean don drew earl faith frank
  gene genesis grace grant guy harmony heath hope iris ivy jack jan joy june lily marina mark max
  may miles pat penny ray rich rob rose ruby sierra skip sky sue summer victor will willow`);
