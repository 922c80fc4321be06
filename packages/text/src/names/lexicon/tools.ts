import { wordSet } from "../../words/lists.js";

/** Entity keys. Those that are also ordinary words count only when capitalised. */
export const TOOLS = wordSet(`
  airflow alertmanager android angular ansible apache argocd asana astro athena aurora auth0 aws azure
  babel bash bazel bigquery biome bitbucket buildkite bun c# c++ caddy cargo cassandra celery chrome
  circleci clickhouse cloudflare cloudfront cloudwatch confluence consul containerd coredns curl cypress
  databricks datadog dbt debian deno django docker dockercompose dynamodb ec2 eks elasticsearch elixir
  envoy esbuild eslint etcd excel fastapi fastly figma firebase firefox flask flink freshdesk gcp git
  github githubactions gitlab gke gmail golang gradle grafana graphql grpc haproxy helm heroku hubspot
  intercom ios istio jaeger java javascript jenkins jest jira junit kafka keycloak kibana kotlin kubectl
  kubelet kubernetes kustomize lambda launchdarkly linear linux loki looker macos mailchimp mariadb
  marketo maven memcached mongodb mypy mysql nats neo4j netlify netsuite nextjs nginx nodejs notion npm
  npx numpy okta openai opensearch openshift opentelemetry opsgenie oracle outlook pagerduty pandas paypal
  pgbouncer php pip playwright pnpm podman poetry postgresql postman prettier prisma prometheus pulumi
  puppet pydantic pytest python pytorch quickbooks rabbitmq rails rds react redis redshift ruby ruff rust
  s3 safari salesforce scala sendgrid sentry servicenow shopify slack snowflake sns spark splunk sqlite
  sqs stripe supabase svelte swift systemd tableau tailwind temporal tensorflow terraform thanos traefik
  trello tsc tsup turborepo twilio typescript ubuntu uv vault vercel vim vite vitest vscode vue webpack
  whatsapp windows workday yarn zapier zendesk zookeeper zoom zsh
`);
